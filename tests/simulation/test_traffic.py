import numpy as np
import pytest

from railwear.errors import InputError
from railwear.files.settings import validate
from railwear.simulation.case import notes
from railwear.simulation.traffic import by_tonnage, unstored, with_worn_wheels
from railwear.studies.alignment.settings import AlignmentSimulation
from railwear.studies.alignment.simulation import WearSimulator
from railwear.studies.profile.settings import ProfileSimulation
from railwear.studies.profile.simulation import CrownSimulator
from railwear.wear.bins import BIN


def simulator(*traffic):
    settings = {"traffic": [{"vehicle": "metro_a"} | part for part in traffic], "numerics": {"time_step_ms": 2}}
    return WearSimulator(validate(AlignmentSimulation, settings, "test"))


def test_each_kind_has_its_own_load_speed_friction_and_direction():
    mix = simulator({"axle_load_t": 10, "share": 3}, {"speed_km_h": 36, "friction": 0.2, "reverse": True})
    light, slow = kinds = by_tonnage(mix.settings.traffic, mix.runs)
    assert light.run.vehicle.axle_load_n == pytest.approx(98.1e3)
    assert (slow.run.speed, slow.run.contact.friction, slow.reverse) == (10, 0.2, True)
    assert (light.run.contact.friction, light.reverse) == (0.35, False)
    assert [kind.share for kind in kinds] == pytest.approx([0.75 * 40, 0.25 * 64])


def test_a_load_below_that_of_the_running_gear_is_refused():
    with pytest.raises(InputError, match="running gear"):
        simulator({"axle_load_t": 3})


def test_a_wheel_wears_to_its_depth_on_the_flange_in_curves_and_on_the_tread_on_straights():
    mix = simulator(*({"wheel_wear": {"depth_mm": 0.15, "curve_share": share}} for share in (1, 0)))
    new, places = mix.runs[0].wheel, []
    for run in with_worn_wheels(mix.settings.traffic, mix.runs, mix.settings.wear, unstored):
        loss = np.hypot(run.wheel.y - new.y, run.wheel.z - new.z)
        assert loss.max() == pytest.approx(0.15e-3, rel=0.01)
        assert np.all(run.wheel.z <= new.z)
        assert "Synthetic" in " ".join(notes(run))
        places.append(new.y[loss.argmax()])
    assert places[0] < -0.03 < places[1]


def test_the_profile_kind_wears_the_same_outer_rail_in_both_directions():
    curve = {"kind": "curve", "length_m": 40, "radius_m": 400, "cant_mm": 100}
    traffic = [{"vehicle": "metro_a", "reverse": reverse} for reverse in (False, True)]
    settings = {"rail": "60N", "speed_km_h": 60, "traffic": traffic, "track": {"sections": [curve]}}
    crowns = CrownSimulator(validate(ProfileSimulation, settings, "test"))
    forward, backward = BIN * crowns.simulate(crowns.space.unground, fresh=1)["rail_wear"].sum(axis=-1)
    assert forward[0] > 2 * forward[1]
    assert backward == pytest.approx(forward, rel=0.02)
