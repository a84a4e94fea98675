"""A locomotive that pulls a train, and a vehicle that is pulled."""

from dataclasses import replace

import numpy as np
import pytest

from railwear.dynamics.settings import TrailingLoad
from railwear.validation.runs import catalogue_run, curve, straight
from railwear.wear.passage import RunFailed, record_passage

G, SPEED = 9.81, 20
TRAIN = TrailingLoad(mass_t=800)
TRAIN_RESISTANCE = 800 * (9 + 0.17 * SPEED + 0.02 * SPEED**2)


def steady(name, sections, **changes):
    run = replace(catalogue_run(name, "60E1", 3.6 * SPEED, sections), **changes)
    samples = record_passage(run, contact_details=True)[1]
    assert samples["speed"][-1] == pytest.approx(SPEED, rel=1e-3)
    return run.vehicle, samples[-1]


def own_demand(vehicle, gradient):
    drive = vehicle.drive
    resistance = drive.resistance_n + drive.resistance_n_s_m * SPEED + drive.resistance_n_s2_m2 * SPEED**2
    return resistance + vehicle.mass_kg * G * gradient / 1e3


@pytest.mark.parametrize("name", ["loco_bobo", "loco_coco"])
@pytest.mark.parametrize("gradient", [0, 12, -12])
def test_a_locomotive_pulls_its_train_but_does_not_brake_it(name, gradient):
    vehicle, sample = steady(name, straight(400, gradient_permille=gradient), trailing_load=TRAIN)
    pull = max(TRAIN_RESISTANCE + 800e3 * G * gradient / 1e3, 0)
    assert sample["X"].sum() == pytest.approx(pull + own_demand(vehicle, gradient), rel=0.005)
    assert np.all(sample["creep_x"] * sample["X"] < 0)


def test_the_pull_at_coupler_height_moves_load_to_the_rear():
    vehicle, sample = steady("loco_bobo", straight(400), trailing_load=TrailingLoad(mass_t=4000))
    stations = np.repeat([7.23, 4.23, -4.23, -7.23], 2)
    moment = 5 * TRAIN_RESISTANCE * 1.05 + own_demand(vehicle, 0) * 1.8
    assert -sample["Q"] @ stations == pytest.approx(moment, rel=0.03)


def test_the_pull_draws_the_locomotive_towards_the_inside_of_a_curve():
    sections = curve(600, 100, 60, 400)
    vehicle, alone = steady("loco_bobo", sections)
    _, pulling = steady("loco_bobo", sections, trailing_load=TrailingLoad(mass_t=4000))

    def across_the_car(sample):
        return sample["Y"].sum() + sample["X"] @ np.repeat([7.23, 4.23, -4.23, -7.23], 2) / 600

    inwards = 5 * TRAIN_RESISTANCE * vehicle.coupler_offset_m / 600
    assert across_the_car(pulling) - across_the_car(alone) == pytest.approx(-inwards, rel=0.1)


def test_a_train_too_heavy_for_the_friction_is_a_physical_failure():
    with pytest.raises(RunFailed, match=r"Bo-Bo locomotive lost adhesion.*axle \d spins") as raised:
        steady("loco_bobo", straight(400, gradient_permille=35), trailing_load=TRAIN)
    assert raised.value.physical


@pytest.mark.parametrize(("name", "hauled"), [("c80", False), ("y25_empty", False), ("metro_a", True)])
def test_a_hauled_vehicle_rolls_freely_uphill_and_brakes_itself_downhill(name, hauled):
    vehicle, uphill = steady(name, straight(400, gradient_permille=20), hauled=hauled)
    assert abs(uphill["X"].sum()) < 0.005 * own_demand(vehicle, 20)
    _, downhill = steady(name, straight(400, gradient_permille=-20), hauled=hauled)
    assert downhill["X"].sum() == pytest.approx(own_demand(vehicle, -20), rel=0.01)
