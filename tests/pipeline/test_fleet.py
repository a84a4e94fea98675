from dataclasses import replace

import numpy as np
import pytest

from railwear.files.settings import validate
from railwear.pipeline.cache import Cache
from railwear.pipeline.fleet import fleet_wheels, worn_wheel
from railwear.simulation.case import Case, conicity_of, prepare_run
from railwear.simulation.stability import HUNTING_AMPLITUDE, residual_amplitude
from railwear.simulation.wheel_limits import measure_wheel
from railwear.simulation.wheels import WheelWear


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return Cache(tmp_path_factory.mktemp("results"))


def run_of(vehicle, rail="60N", speed_km_h=300, case=None, **track):
    track = {"sections": [{"kind": "straight", "length_m": 100}]} | track
    keys = {"vehicle": vehicle, "rail": rail, "speed_km_h": speed_km_h, "track": track} | (case or {})
    return prepare_run(validate(Case, keys, "test"))


def loss_mm(wheel, new):
    return np.hypot(*(wheel.points_mm - new.points_mm).T)


@pytest.mark.parametrize("vehicle", ["crh380a", "crh380b", "crh5"])
def test_high_speed_wheels_hollow_and_gain_conicity_without_hunting(vehicle, cache):
    new = run_of(vehicle, irregularity={"spectrum": "chinese_ballastless"})
    runs = [replace(new, wheel=wheel, speed=new.vehicle.service_speed_km_h / 3.6) for wheel in fleet_wheels(new, cache)]
    assert np.all(np.diff([conicity_of(run) for run in (new, *runs)]) > 0.01)
    assert all(residual_amplitude(run) <= HUNTING_AMPLITUDE for run in runs)
    assert all("Synthetic" in run.wheel.note for run in runs)
    # Ye et al., Railway Engineering Science 30 (2022) 96-116: the wear lies within 25 mm of the tape circle.
    loss = loss_mm(runs[-1].wheel, new.wheel)
    assert loss[np.abs(new.wheel.y) < 0.025].sum() > 0.95 * loss.sum()


def test_one_fleet_serves_every_curve_speed_seed_and_setting(cache):
    first = fleet_wheels(run_of("crh380b", irregularity={"spectrum": "chinese_ballastless"}), cache)
    simulated = cache.simulated
    other = run_of(
        "crh380b",
        speed_km_h=120,
        case={"contact": {"friction": 0.2}, "numerics": {"time_step_ms": 0.5}},
        irregularity={"spectrum": "chinese_ballastless", "seed": 7},
        sections=[{"kind": "curve", "length_m": 50, "radius_m": 2000}],
    )
    assert np.array_equal(fleet_wheels(other, cache)[1].z, first[1].z)
    assert cache.simulated == simulated


@pytest.mark.parametrize("gauge_mm", [1000, 1668])
def test_other_gauges_have_a_fleet(gauge_mm, cache):
    run = run_of("metro_a", "CHN60", 60, gauge_mm=gauge_mm)
    run = replace(run, vehicle=run.vehicle.model_copy(update={"back_to_back_mm": gauge_mm - 82}))
    tread = [measure_wheel(replace(run, wheel=wheel), run.wheel)["tread_wear_mm"] for wheel in fleet_wheels(run, cache)]
    assert 0.1 < tread[0] < tread[1] < tread[2] < 3


def test_a_wheel_wears_to_its_depth_and_on_good_track_only_curves_wear_its_flange(cache):
    run, on_flange = run_of("metro_a", "CHN60", 60, irregularity={"spectrum": "chinese_ballastless"}), []
    for curve_share in (1, 0):
        wheel = worn_wheel(run, WheelWear(depth_mm=0.15, curve_share=curve_share), cache)
        loss = loss_mm(wheel, run.wheel)
        assert loss.max() == pytest.approx(0.15, rel=0.02)
        assert np.all(wheel.z <= run.wheel.z + 1e-9)
        on_flange.append(loss[run.wheel.y < -0.035].max())
    assert on_flange[0] > 0.05
    assert on_flange[1] < 0.01
