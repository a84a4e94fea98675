from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from railwear.contact.settings import Lubrication
from railwear.dynamics.route import Path, tabulate_alignment
from railwear.files.settings import validate
from railwear.profiles.rail_wear import measure_wear
from railwear.simulation.case import Case, prepare_run
from railwear.simulation.evolution import Evolution, StepSettings, Traffic
from railwear.simulation.limits import WearLimits
from railwear.simulation.removal import remove_wear, smooth_wear
from railwear.simulation.service import serve
from railwear.simulation.zones import one_zone, zones_over
from railwear.wear.bins import BIN, bin_count
from railwear.wear.passage import RunFailed, record_passage, simulate_passage
from railwear.wear.settings import WearSettings

FIELD = WearSettings(scale=0.06)


def curve_run(circle=60, turn="right", gradients=(0, 0)):
    arc = {"kind": "curve", "length_m": circle, "radius_m": 400, "cant_mm": 80, "turn": turn}
    sections = [
        {"kind": "transition", "length_m": 40, "gradient_permille": gradients[0]},
        arc | {"end_gradient_permille": gradients[1]},
        {"kind": "transition", "length_m": 40},
    ]
    case = {"vehicle": "metro_a", "rail": "CHN60", "speed_km_h": 60, "track": {"sections": sections}}
    return prepare_run(validate(Case, case, "test"))


RUN = curve_run()
RAIL = RUN.rails[0]


def zones_along(track):
    return zones_over([(section.kind, section.length_m) for section in track.sections], 90)


def evolution(*traffic, zones=None):
    return Evolution(traffic, zones or zones_along(traffic[0].run.track), FIELD, StepSettings())


def areas(passage):
    return passage.mean_rail_wear.sum(axis=1) * BIN


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.integers(40, 280), st.floats(0.5e-3, 4e-3))
def test_smoothing_and_removal_keep_the_area(place, width):
    depths = np.zeros(bin_count(RAIL))
    depths[place] = 2e-4
    assert measure_wear(RAIL, remove_wear(RAIL, smooth_wear(depths, width))).area == pytest.approx(2e-4 * BIN, rel=0.01)


def test_wear_levels_a_ripple_that_is_too_short_for_the_smoothed_depths():
    ripple = 5e-5 * np.sin(2 * np.pi * RAIL.arc / 1.5e-3)
    rough, smooth = replace(RAIL, y=RAIL.y + ripple), RAIL
    for _ in range(20):
        rough, smooth = (remove_wear(rail, np.full(bin_count(RAIL), 1e-4)) for rail in (rough, smooth))
    face = (RAIL.arc > 0.01) & (RAIL.arc < 0.03)
    assert np.ptp((rough.y - smooth.y)[face]) < 0.2 * np.ptp(ripple)


def test_even_wear_recedes_along_the_normal():
    worn = RAIL
    for _ in range(20):
        worn = remove_wear(worn, np.where(np.arange(bin_count(worn)) * BIN < 0.08, 1e-4, 0))
    wear = measure_wear(RAIL, worn)
    assert (wear.side, wear.vertical, wear.total) == pytest.approx((2e-3, 2e-3, 3e-3), rel=0.01)


def test_the_nearest_limit_counts():
    wear = measure_wear(RAIL, replace(RAIL, y=RAIL.y + 7e-3))
    assert WearLimits().used(wear) == pytest.approx(7 / 14)


def test_identical_zones_wear_as_one_rail():
    varying = replace(RUN, varying_rails=(np.array([20.0, 70, 100]), [RUN.rails] * 3))
    assert areas(simulate_passage(varying)) == pytest.approx(areas(simulate_passage(RUN)), rel=1e-3)


def test_a_lower_rail_is_reached_without_a_jolt():
    lower = tuple(replace(rail, z=rail.z + 2e-3) for rail in RUN.rails)
    _, plain = record_passage(RUN)
    _, ramp = record_passage(replace(RUN, varying_rails=(np.array([20.0, 60]), [RUN.rails, lower])))
    assert 0 < np.abs(ramp["Q"][:4000] - plain["Q"][:4000]).max() < 0.03 * plain["Q"].mean()


def test_reverse_traffic_wears_the_mirror_image():
    forward = evolution(Traffic(curve_run(turn="left", gradients=(-20, 10)))).step(1e5).depths
    backward = evolution(Traffic(curve_run(gradients=(-10, 20)), reverse=True)).step(1e5).depths
    assert backward[::-1, ::-1] == pytest.approx(forward, abs=0.01 * forward.max())


def test_a_mix_wears_by_its_shares():
    slow = replace(RUN, speed=10)
    alone = [evolution(Traffic(run)).step(1e4).depths for run in (RUN, slow)]
    mixed = evolution(Traffic(RUN, 3), Traffic(slow, 1)).step(1e4).depths
    assert mixed == pytest.approx(0.75 * alone[0] + 0.25 * alone[1], abs=1e-12)


def test_an_abridged_circle_keeps_its_gradients_and_vertical_radius():
    track = curve_run(circle=400, gradients=(-20, 20)).track
    path = zones_along(track).path
    short = tabulate_alignment(track, (-50, -20), path)
    whole = tabulate_alignment(track, (-50, -20), Path(*[np.array([0, track.length_m])] * 2))
    assert path.length == pytest.approx(170)
    for table in ("turning", "gravity"):
        assert np.ptp(short[table][800:], axis=0) == pytest.approx(np.ptp(whole[table][800:], axis=0), rel=0.1)


def test_energy_law_removes_its_coefficient_times_the_frictional_work():
    passage, samples = record_passage(RUN, WearSettings(law="energy"))
    work = samples["work"].sum() * RUN.speed * 2e-3 / RUN.length
    assert areas(passage).sum() == pytest.approx(5e-4 / (0.3 * 2.94e9) * work, rel=0.02)


def test_usfd_in_its_mild_region_is_an_energy_law():
    gentle = replace(RUN, contact=RUN.contact.model_copy(update={"friction": 0.1}))
    same = WearSettings(law="energy", energy_coefficient=5.3e-9 / 7850 * 0.1 * 2.94e9)
    inner = [areas(simulate_passage(gentle, law))[1] for law in (WearSettings(law="usfd"), same)]
    assert inner[0] == pytest.approx(inner[1], rel=0.01, abs=0)


def test_grease_spares_the_gauge_face_of_its_own_rail():
    grease, dry = Lubrication(gauge_face_friction=0.1), Lubrication()
    plain, outer, inner = (
        areas(simulate_passage(replace(RUN, lubrication=pair))) for pair in ((dry, dry), (grease, dry), (dry, grease))
    )
    assert outer[0] < 0.7 * plain[0]
    assert inner == pytest.approx(plain, rel=1e-3, abs=0)


def test_a_worn_out_rail_stops_and_keeps_its_mean_rate():
    limits = WearLimits(side_mm=0.2)
    stepper = evolution(Traffic(RUN), zones=one_zone(RUN.track))
    service = serve(stepper, 56e6, limits, least_steps=8)
    outer, inner = service.limit_tonnes
    assert outer < 56e6 and np.isnan(inner) and stepper.tonnes == pytest.approx(56e6)
    assert service.wear.side[0, 0] == pytest.approx(0.2e-3 * 56e6 / outer)
    assert stepper.measure().side[0, 0] < 0.2e-3 + 0.3e-3


@pytest.mark.parametrize("outcome", ["diverged", "derailed"])
def test_a_passage_that_diverges_is_tried_with_a_shorter_time_step_but_a_derailment_stands(outcome, monkeypatch):
    expected = evolution(Traffic(RUN)).step(1e4).depths.sum()

    def failing_at_the_usual_step(run, **options):
        if run.time_step == RUN.time_step:
            raise RunFailed(outcome, 10, 1, "")
        return simulate_passage(run, **options)

    monkeypatch.setattr("railwear.simulation.evolution.simulate_passage", failing_at_the_usual_step)
    if outcome == "derailed":
        with pytest.raises(RunFailed, match="derailed"):
            evolution(Traffic(RUN)).step(1e4)
    else:
        assert evolution(Traffic(RUN)).step(1e4).depths.sum() == pytest.approx(expected, rel=0.02)
