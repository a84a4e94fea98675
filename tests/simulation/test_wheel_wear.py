from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from railwear.errors import InputError
from railwear.files.settings import validate
from railwear.profiles import load_profile
from railwear.simulation.case import Case, prepare_run
from railwear.simulation.wheel_duty import duty_runs, on_line, route_duty, usual_duty
from railwear.simulation.wheel_limits import WheelLimits, first_limit, hollowness, measure_wheel
from railwear.simulation.wheel_removal import wear_steps
from railwear.simulation.wheels import WheelWearing
from railwear.track import Track, equilibrium_cant_mm
from railwear.wear.bins import BIN
from railwear.wear.passage import RunFailed, simulate_passage
from railwear.wear.settings import WearSettings


@pytest.fixture(scope="module")
def run():
    track = {"sections": [{"kind": "straight", "length_m": 1}]}
    case = validate(Case, {"vehicle": "metro_a", "rail": "CHN60", "speed_km_h": 80, "track": track}, "test")
    return on_line(prepare_run(case), 80)


def test_a_step_takes_off_the_area_that_the_passages_wore(run):
    duty = usual_duty(80, 1435)
    distance, wheel = next(wear_steps(run, duty, WearSettings()))
    worn_per_metre = sum(
        share * BIN * simulate_passage(replace(part, track=part.track.reseeded(1))).wheel_wear.sum() / 8 / part.length
        for share, part in duty_runs(run, duty)
    )
    lost = np.trapezoid(run.wheel.z, run.wheel.y) - np.trapezoid(wheel.z, wheel.y)
    assert lost == pytest.approx(distance * worn_per_metre, rel=0.02)


def test_wearing_the_tread_evenly_raises_the_flange_by_as_much(run):
    lowered = np.interp(run.wheel.y, [-0.03, -0.02], [0, 1e-3])
    new = measure_wheel(run, run.wheel)
    worn = measure_wheel(replace(run, wheel=replace(run.wheel, z=run.wheel.z - lowered)), run.wheel)
    assert (worn["tread_wear_mm"], worn["deepest_wear_mm"]) == pytest.approx((1, 1))
    assert worn["flange_height_mm"] == pytest.approx(new["flange_height_mm"] + 1)


def test_hollowness_is_the_height_of_the_false_flange():
    points = load_profile("LMA", "wheel").points_mm
    assert hollowness(points) == pytest.approx(0, abs=1e-6)
    # The tread falls at 1:40 there, so the groove's far edge is 10 / 40 mm below the unworn tread at its middle.
    points[:, 1] -= np.interp(points[:, 0], [5, 15, 25], [0, 2, 0])
    assert hollowness(points) == pytest.approx(2 - 10 / 40, abs=0.01)


def test_the_limit_that_is_reached_first_within_a_step_ends_it():
    before, after = {"flange_qr_mm": 7, "hollow_mm": 1}, {"flange_qr_mm": 6, "hollow_mm": 3}
    assert first_limit(before, after, {"flange_qr_mm": 6.75, "hollow_mm": 2}) == (0.25, "flange_qr_mm")
    assert first_limit(before, after, {"flange_qr_mm": 6.25, "hollow_mm": 2}) == (0.5, "hollow_mm")
    assert first_limit(before, after, {"flange_qr_mm": 5, "hollow_mm": 4}) is None


def test_a_wheel_that_starts_past_a_limit_is_refused(run):
    with pytest.raises(InputError, match=r"flange_thickness_mm 32\.9"):
        WheelLimits(flange_thickness_mm=34).for_wheel({"distance_km": 0} | measure_wheel(run, run.wheel), 80)


def test_a_derailment_ends_the_life_a_step_before_the_wheel_that_derailed(run, monkeypatch):
    duty = usual_duty(80, 1435)
    steps = list(islice(wear_steps(run, duty, WearSettings()), 2))

    def derailing(*_):
        yield from steps
        raise RunFailed("derailed", 0, 0, "a wheel left its rail")

    monkeypatch.setattr("railwear.simulation.wheels.wear_steps", derailing)
    history = WheelWearing(run, duty, WearSettings(), WheelLimits()).run()
    assert history["limit"] == "derailment"
    assert history["distance_km"] == pytest.approx([0, steps[0][0] / 1e3])


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.floats(60, 50_000), st.floats(0, 150), st.sampled_from(["left", "right"])), max_size=6),
    st.floats(20, 350),
)
def test_a_routes_mix_keeps_its_length_and_turning_within_the_cant_deficiency(curves, speed_km_h):
    sections = [{"kind": "straight", "length_m": 300}]
    for radius_m, cant_mm, turn in curves:
        circle = {"kind": "curve", "length_m": 200, "radius_m": radius_m, "cant_mm": cant_mm, "turn": turn}
        sections += [{"kind": "transition", "length_m": 50}, circle, {"kind": "transition", "length_m": 50}]
    track = validate(Track, {"sections": sections}, "test")
    duty = route_duty(track, speed_km_h)
    curved = [condition for condition in duty if condition.radius_m]
    assert sum(condition.share for condition in duty) == pytest.approx(1)
    turning = sum(250 / radius_m for radius_m, *_ in curves) / track.length_m
    assert sum(part.share / part.radius_m for part in curved) == pytest.approx(turning, rel=0.01, abs=1 / 20_000)
    for part in curved:
        assert part.cant_mm >= 0
        assert part.speed_km_h <= speed_km_h
        assert equilibrium_cant_mm(part.radius_m, part.speed_km_h, 1435) - part.cant_mm < 90.01
