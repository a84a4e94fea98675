from dataclasses import replace

import numpy as np
import pytest

from railwear.dynamics.track_errors import TrackErrors
from railwear.simulation.stability import HUNTING_AMPLITUDE, critical_speed, residual_amplitude
from railwear.validation.closed_forms import cone
from railwear.validation.runs import catalogue_run, curve, straight
from railwear.vehicles import Vehicle
from railwear.wear.passage import RunFailed, record_passage

G = 9.81


def history(*arguments, **keys):
    run = catalogue_run(*arguments, **keys)
    return run.vehicle, record_passage(run)[1]


def resistance(vehicle, speed):
    drive = vehicle.drive
    return drive.resistance_n + drive.resistance_n_s_m * speed + drive.resistance_n_s2_m2 * speed**2


def rolling_mass(vehicle):
    return vehicle.mass_kg + 4 * vehicle.bodies["wheelset"].inertia_kg_m2[1] / vehicle.wheel_radius_m**2


@pytest.mark.parametrize("speed", [4, 30, 160, 400])
@pytest.mark.parametrize("support", ["rigid", "high_speed_slab", "ballasted"])
def test_running_is_steady_from_walking_pace_to_400_km_h(speed, support):
    track = {"support": support, "irregularity": {"spectrum": "chinese_ballastless"}}
    vehicle, samples = history("crh380a", "60N", speed, straight(2 * speed), track)
    assert samples["speed"] == pytest.approx(speed / 3.6, rel=0.01)
    assert samples["Q"].mean() == pytest.approx(vehicle.axle_load_n / 2, rel=0.005)
    assert np.abs(samples["shift"]).max() < 0.008
    ringing = np.diff(samples["Q"], 2, axis=0).std() / samples["Q"].mean()
    assert ringing < 0.1 * (speed / 400) ** 2 + 1e-3


@pytest.mark.parametrize("gradient", [30, -30])
def test_torque_holds_the_speed_against_gradient_and_resistance(gradient):
    vehicle, samples = history("metro_a", "CHN60", 72, straight(400, gradient_permille=gradient))
    pull = vehicle.mass_kg * G * np.sin(np.arctan(gradient / 1e3)) + resistance(vehicle, 20)
    assert samples["X"][-1].sum() == pytest.approx(pull, rel=0.005)
    assert samples["speed"][-1] == pytest.approx(20, rel=1e-4)


def test_only_motored_axles_pull():
    run = catalogue_run("metro_a", "CHN60", 72, straight(300, gradient_permille=30))
    keys = run.vehicle.model_dump()
    keys["drive"]["motored_axles"] = [1, 3]
    pulls = record_passage(replace(run, vehicle=Vehicle.model_validate(keys)))[1]["X"][-1].reshape(4, 2).sum(axis=1)
    assert pulls / pulls.sum() == pytest.approx([0.5, 0, 0.5, 0], abs=0.005)


@pytest.mark.parametrize(
    "sections", [straight(400), straight(400, gradient_permille=-20), curve(200, 100, 50, 350)], ids=str
)
def test_a_coasting_car_keeps_its_energy_account(sections):
    vehicle, samples = history("metro_a", "CHN60", 50, sections, {"support": "rigid"}, coasting=True)
    samples = samples[samples["distance"] > 150]
    speed, slope = samples["speed"], sections[0].get("gradient_permille", 0) / 1e3
    losses = resistance(vehicle, speed) + samples["work"].sum(axis=1) + vehicle.mass_kg * G * slope
    kinetic = rolling_mass(vehicle) * (speed[0] ** 2 - speed[-1] ** 2) / 2
    assert kinetic == pytest.approx(np.trapezoid(losses, samples["distance"]), rel=0.01)


@pytest.mark.parametrize("sag", [1, -1])
def test_a_vertical_curve_presses_with_v_squared_over_r(sag):
    sections = straight(300, gradient_permille=-20 * sag) + straight(300, gradient_permille=20 * sag)
    vehicle, samples = history("crh380a", "60N", 200, sections, {"vertical_radius_m": 10_000})
    middle, extra = samples[np.abs(samples["distance"] - 380) < 60], sag * (200 / 3.6) ** 2 / 10_000
    assert middle["Q"].sum(axis=1).mean() / vehicle.mass_kg - G == pytest.approx(extra, rel=0.02)
    assert -middle["acceleration"][:, 1].mean() == pytest.approx(extra, rel=0.02)


def test_wheels_lift_over_a_hump_and_land_again():
    run, errors = catalogue_run("crh380a", "60N", 300, straight(300)), np.zeros((1000, 4))
    errors[500:560, 1] = -4e-3 * np.sin(np.linspace(0, np.pi, 60)) ** 2
    passage, samples = record_passage(replace(run, irregularity=TrackErrors(errors, 0.05)))
    lifted = samples["patches"] == 0
    assert lifted.any(axis=0).all()
    assert not samples["Q"][lifted].any()
    assert passage.indices.summary()["peak_unloading"] == 1
    assert samples["Q"][-1] == pytest.approx(run.vehicle.axle_load_n / 2, rel=0.01)


@pytest.mark.parametrize("friction", [0.1, 0.2, 0.4, 0.6])
@pytest.mark.parametrize("support", ["rigid", "ballasted"])
def test_conformal_flange_contact_settles_at_any_friction(friction, support):
    track, contact = {"support": support, "gauge_mm": 1437}, {"friction": friction}
    _, samples = history("manchester_1", "60E1", 16, curve(150, 100, 30, 50), track, contact=contact)
    inner = samples[-500:]["Y"][:, 1].mean() / samples[-500:]["Q"][:, 1].mean()
    assert -inner == pytest.approx(friction, abs=0.05)  # the leading inner wheel slides across its rail


def test_a_car_that_coasts_to_a_stop_says_so():
    with pytest.raises(RunFailed, match=r"stalled at \d"):
        history("metro_a", "CHN60", 15, straight(200, gradient_permille=30), coasting=True)


def test_the_critical_speed_parts_decay_from_hunting():
    run = catalogue_run("manchester_1", "60E1", 100, straight(1), {"support": "rigid"})
    speed = critical_speed(run, step=30, tolerance=2)
    assert residual_amplitude(replace(run, speed=speed - 5)) < HUNTING_AMPLITUDE / 2
    assert residual_amplitude(replace(run, speed=speed + 5)) > 10 * HUNTING_AMPLITUDE
    assert critical_speed(run, highest=30, step=30) is None


def test_slow_kinematic_decay_is_not_hunting():
    run = replace(catalogue_run("metro_a", "CHN60", 40, straight(1)), wheel=cone(0.01))
    assert residual_amplitude(run) < HUNTING_AMPLITUDE
