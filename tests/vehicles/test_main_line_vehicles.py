import numpy as np
import pytest

from railwear.dynamics.multibody import Multibody
from railwear.errors import InputError
from railwear.files.settings import validate
from railwear.simulation.stability import HUNTING_AMPLITUDE, residual_amplitude
from railwear.validation.runs import catalogue_run, curve, straight
from railwear.vehicles import Vehicle, load_vehicle
from railwear.wear.passage import record_passage

AXLE_LOADS_T = {
    "loco_bobo": 19.5,
    "loco_coco": 21,
    "regional_emu": 12.6,
    "y25_laden": 22.5,
    "y25_empty": 5.5,
    "wagon_32t": 32.4,
}


@pytest.mark.parametrize("name", AXLE_LOADS_T)
@pytest.mark.parametrize("inclination", ["1:40", "1:20"])
def test_each_is_stable_at_its_service_speed(name, inclination):
    track = {"support": "ballasted", "rail_inclination": inclination}
    run = catalogue_run(name, "60E1", load_vehicle(name).service_speed_km_h, straight(1), track)
    assert residual_amplitude(run) < HUNTING_AMPLITUDE


@pytest.mark.parametrize(("name", "axle_load_t"), AXLE_LOADS_T.items())
def test_each_balances_its_forces_in_a_sharp_curve_and_is_led_by_its_outer_flange(name, axle_load_t):
    run = catalogue_run(name, "60E1", 60, curve(300, 100, 60, 200), {"support": "ballasted"})
    passage, samples = record_passage(run, contact_details=True)
    samples, weight = samples[samples["distance"] > 180], 9810 * axle_load_t * run.vehicle.axles
    roll, inwards = np.arcsin(100 / 1500), (60 / 3.6) ** 2 / 300 / 9.81
    lateral, vertical = samples["Y"].mean(axis=0), samples["Q"].mean(axis=0)
    assert vertical.sum() == pytest.approx(weight * (np.cos(roll) + inwards * np.sin(roll)), rel=0.005)
    assert lateral.sum() == pytest.approx(weight * (inwards * np.cos(roll) - np.sin(roll)), rel=0.03)
    assert 0.15 < lateral[0] / vertical[0] <= passage.indices.summary()["peak_y_over_q"] < 0.6
    assert samples["work"].mean(axis=0).argmax() == 0
    assert np.degrees(samples["contact_angle"][:, 0].mean()) > 20


def test_a_three_axle_bogie_has_its_middle_axle_at_its_centre():
    multibody = Multibody(load_vehicle("loco_coco"))
    axles = [7.95, 6, 4.05, -4.05, -6, -7.95]
    assert [wheelset.station for wheelset in multibody.wheelsets] == pytest.approx(axles)

    def places(name):
        return sorted({link.point[0] for link in multibody.links if link.name == name}, reverse=True)

    assert places("primary_spring") == pytest.approx(axles)
    assert places("end_axle_guide") == pytest.approx([7.95, 4.05, -4.05, -7.95])
    assert places("middle_axle_stop") == pytest.approx([6, -6])


def test_only_a_three_axle_bogie_has_a_middle_axle():
    with pytest.raises(InputError, match="on_axles needs axles_per_bogie: 3"):
        validate(Vehicle, load_vehicle("loco_coco").model_dump() | {"axles_per_bogie": 2}, "mine.yaml")
