import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from railwear.errors import InputError
from railwear.files.settings import validate
from railwear.pipeline.cache import Cache
from railwear.simulation.operation import Tonnage
from railwear.studies.alignment.settings import CurveSimulation
from railwear.studies.alignment.simulation import CurveSimulator, Stretch
from railwear.vehicles import load_vehicle

LOCO_T, WAGON_T = (load_vehicle(name).mass_kg / 1e3 for name in ("loco_bobo", "y25_laden"))
FREIGHT = [{"vehicle": "loco_bobo", "count": 2}, {"vehicle": "y25_laden", "count": 20}]


@pytest.fixture
def simulator(tmp_path):
    def make(**keys):
        return CurveSimulator(validate(CurveSimulation, {"wheel_ages": "new"} | keys, "test"), Cache(tmp_path))

    return make


def flows(simulator, line_speed_km_h=None):
    return simulator.request(Stretch.of_straight(0, line_speed_km_h)).scenario.flows


def metro(*parts):
    return [{"vehicle": "metro_a"} | part for part in parts]


def test_each_kind_has_its_own_load_speed_friction_and_direction(simulator):
    mix = metro({"axle_load_t": 10, "share": 3}, {"speed_km_h": 36, "friction": 0.2, "reverse": True})
    light, slow = flows(simulator(traffic=mix))
    assert light.run.vehicle.axle_load_n == pytest.approx(98.1e3)
    assert (slow.run.speed, slow.run.contact.friction, slow.reverse) == (10, 0.2, True)
    assert (light.run.contact.friction, light.reverse) == (0.35, False)
    assert [light.share, slow.share] == pytest.approx([0.75 * 40, 0.25 * 64])


@pytest.mark.parametrize(("line", "speeds"), [(None, [60, 80]), (50, [50, 50]), (80, [80, 80]), (130, [130, 80])])
def test_a_vehicle_runs_at_the_lesser_of_its_own_speed_and_the_lines(simulator, line, speeds):
    found = flows(simulator(traffic=metro({}, {"speed_km_h": 80})), line)
    assert [3.6 * flow.run.speed for flow in found] == pytest.approx(speeds)


def test_locomotives_share_their_train_and_wagons_are_hauled(simulator):
    line = simulator(trains=[{"consist": FREIGHT, "trains_per_day": 10, "direction": "both", "speed_km_h": 50}])
    found = flows(line)
    assert [(flow.run.hauled, flow.reverse) for flow in found] == [(h, r) for r in (0, 1) for h in (0, 1)]
    assert found[0].run.trailing_load.mass_t == pytest.approx(10 * WAGON_T)
    assert found[1].run.trailing_load is None
    assert found[0].share / found[1].share == pytest.approx(2 * LOCO_T / (20 * WAGON_T))
    assert line.tonnage.a_year == pytest.approx(3650 * (2 * LOCO_T + 20 * WAGON_T))


def test_a_multiple_unit_pulls_nothing_and_a_tonnage_is_taken_as_given(simulator):
    line = simulator(trains=[{"consist": [{"vehicle": "regional_emu", "count": 4}], "mt_per_year": 3}])
    (flow,) = flows(line)
    assert (flow.run.hauled, flow.run.trailing_load, line.tonnes) == (False, None, pytest.approx(30e6))


def test_a_lubricator_that_fails_leaves_its_share_of_the_traffic_dry(simulator):
    lubrication = {"outer": {"kind": "grease", "working_share": 0.8}, "inner": "Friction modifier"}
    found = flows(simulator(lubrication=lubrication))
    kinds = [[side.kind for side in flow.run.lubrication] for flow in found]
    assert kinds == [["grease", "friction_modifier"], ["dry", "friction_modifier"]]
    assert found[0].share / found[1].share == pytest.approx(4)


def test_the_fleet_has_three_ages_of_wheel_by_default(simulator):
    found = flows(simulator(wheel_ages="fleet"))
    new = flows(simulator())[0].run.wheel
    losses = [np.hypot(flow.run.wheel.y - new.y, flow.run.wheel.z - new.z).max() for flow in found]
    assert 0 < losses[0] < losses[1] < losses[2]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"traffic": metro({"axle_load_t": 3})}, "running gear"),
        ({"traffic": metro({}), "trains": [{"consist": FREIGHT, "mt_per_year": 1}]}, "either traffic or trains"),
        ({"trains": [{"consist": FREIGHT}]}, "either trains_per_day or mt_per_year"),
        ({"rail_grade": "R999"}, "choose from R200"),
        ({"rail_grade": "r350 ht", "wear": {"rail_hardness_gpa": 4}}, "not both"),
    ],
)
def test_traffic_that_cannot_be_is_refused(simulator, keys, cause):
    with pytest.raises(InputError, match=cause):
        simulator(**keys)


@settings(derandomize=True, deadline=None)
@given(st.floats(-0.1, 0.1).map(lambda growth: round(growth, 4)), st.floats(0.1, 99))
def test_years_and_tonnes_are_inverses_under_any_growth(growth, years):
    tonnage = Tonnage(5e6, growth)
    assert tonnage.years_for(np.array(tonnage.after(years))) == pytest.approx(years)
    assert np.isinf(tonnage.years_for(np.array(1.001 * tonnage.after(100))))
