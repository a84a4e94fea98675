from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from railwear.contact.blending import RailSections
from railwear.contact.settings import Lubrication
from railwear.dynamics.route import Path, tabulate_alignment
from railwear.files.settings import validate
from railwear.profiles.rail_wear import measure_wear
from railwear.simulation.case import Case, prepare_run
from railwear.simulation.evolution import Evolution, Flow, Scenario, StepSettings
from railwear.simulation.limits import WearLimits
from railwear.simulation.removal import WearingRails, smooth_wear
from railwear.simulation.zones import zones_over
from railwear.track import Irregularity
from railwear.wear.bins import BIN, bin_count
from railwear.wear.passage import RunFailed, record_passage, simulate_passage
from railwear.wear.settings import WearSettings
from railwear.wear.steels import Steel

SCAN_STEP = 0.16e-3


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


def worn_by(tonnes, *flows, **options):
    scenario = Scenario(flows, zones_along(flows[0].run.track), WearSettings(), StepSettings(), **options)
    return Evolution(scenario).advance(tonnes).depths


def one_section(rail=RAIL):
    return WearingRails((rail, rail), np.zeros(1), SCAN_STEP)


def areas(passage):
    return passage.mean_rail_wear.sum(axis=1) * BIN


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.integers(60, 280), st.floats(0.5e-3, 4e-3))
def test_smoothing_and_removal_keep_the_area(place, width):
    rails = one_section()
    depths = np.zeros((1, 2, bin_count(rails.sections)))
    depths[..., place] = 2e-4
    rails.remove(rails.from_bins(smooth_wear(depths, width)))
    assert rails.measure(rails.start).area == pytest.approx(2e-4 * BIN, rel=0.01)


def evenly_worn(rail):
    rails = one_section(rail)
    for _ in range(20):
        rails.remove(np.interp(rails.sections.arc, [0.07, 0.09], [1e-4, 0]))
    return rails


def test_wear_levels_a_ripple_that_is_too_short_for_the_smoothed_depths():
    ripple = 5e-5 * np.sin(2 * np.pi * RAIL.arc / 1.5e-3)
    rails = evenly_worn(replace(RAIL, y=RAIL.y + ripple))
    face = rails.inward[0, 0][(rails.sections.arc[0, 0] > 0.005) & (rails.sections.arc[0, 0] < 0.015)]
    places = np.arange(face.size)
    assert np.ptp(face - np.polyval(np.polyfit(places, face, 3), places)) < 0.2 * np.ptp(ripple)


def test_even_wear_recedes_along_the_normal():
    rails = evenly_worn(RAIL)
    wear = rails.measure(rails.start)
    found = np.array([wear.side, wear.vertical, wear.total, rails.deepest(rails.start)])[:, 0, 0]
    assert found == pytest.approx((2e-3, 2e-3, 3e-3, 2e-3), rel=0.02)


def test_the_nearest_limit_counts():
    wear = measure_wear(RAIL, replace(RAIL, y=RAIL.y + 7e-3))
    assert WearLimits().used(wear) == pytest.approx(7 / 14)


def test_identical_zones_wear_as_one_rail():
    varying = replace(RUN, varying_rails=RailSections.of(np.array([20.0, 70, 100]), [RUN.rails] * 3, SCAN_STEP))
    assert areas(simulate_passage(varying)) == pytest.approx(areas(simulate_passage(RUN)), rel=1e-3)


def test_a_lower_rail_is_reached_without_a_jolt():
    lower = tuple(replace(rail, z=rail.z + 2e-3) for rail in RUN.rails)
    _, plain = record_passage(RUN)
    _, ramp = record_passage(
        replace(RUN, varying_rails=RailSections.of(np.array([20.0, 60]), [RUN.rails, lower], SCAN_STEP))
    )
    assert 0 < np.abs(ramp["Q"][:4000] - plain["Q"][:4000]).max() < 0.03 * plain["Q"].mean()


def test_reverse_traffic_wears_the_mirror_image():
    forward = worn_by(1e4, Flow(curve_run(turn="left", gradients=(-20, 10))))
    backward = worn_by(1e4, Flow(curve_run(gradients=(-10, 20)), reverse=True))
    assert backward[::-1, ::-1] == pytest.approx(forward, abs=0.01 * forward.max())


def test_a_mix_wears_by_its_shares():
    slow = replace(RUN, speed=10)
    alone = [worn_by(1e3, Flow(run)).sum(axis=2) for run in (RUN, slow)]
    mixed = worn_by(1e3, Flow(RUN, 3), Flow(slow, 1)).sum(axis=2)
    assert mixed == pytest.approx(0.75 * alone[0] + 0.25 * alone[1], rel=0.02)


def test_each_rail_wears_by_the_square_of_its_own_hardness():
    plain, mixed = (worn_by(1e3, Flow(RUN), steels=(Steel.of(outer), Steel())) for outer in ("R260", "R350HT"))
    assert mixed.sum(axis=(0, 2)) / plain.sum(axis=(0, 2)) == pytest.approx([(300 / 390) ** 2, 1])


@pytest.mark.parametrize("dry", [0.35, 0.6])
@pytest.mark.parametrize("law", ["jendel", "usfd"])
def test_wear_depends_on_the_friction_at_the_contact_and_not_on_which_key_set_it(dry, law):
    def with_friction(value, **changes):
        run = replace(RUN, contact=RUN.contact.model_copy(update={"friction": value}), **changes)
        return areas(simulate_passage(run, WearSettings(law=law)))

    lubricated = with_friction(dry, lubrication=(Lubrication(top_friction=0.2),) * 2)
    assert lubricated == pytest.approx(with_friction(0.2), rel=1e-3, abs=0)


def test_an_abridged_circle_keeps_its_gradients_and_vertical_radius():
    track = curve_run(circle=400, gradients=(-20, 20)).track
    path = zones_along(track).path
    short = tabulate_alignment(track, (-50, -20), path)
    whole = tabulate_alignment(track, (-50, -20), Path(*[np.array([0, track.length_m])] * 2))
    assert path.length == pytest.approx(170)
    for table in ("turning", "gravity"):
        assert np.ptp(short[table][800:], axis=0) == pytest.approx(np.ptp(whole[table][800:], axis=0), rel=0.1)


def test_energy_law_removes_its_coefficient_times_the_frictional_work():
    passage, samples = record_passage(RUN, WearSettings(law="energy", scale=1))
    work = samples["work"].sum() * RUN.speed * 2e-3 / RUN.length
    assert areas(passage).sum() == pytest.approx(5e-4 / (0.3 * 2.94e9) * work, rel=0.02)


def test_usfd_in_its_mild_region_is_an_energy_law():
    gentle = replace(RUN, contact=RUN.contact.model_copy(update={"friction": 0.1}))
    same = WearSettings(law="energy", scale=1, energy_coefficient=5.3e-9 / 7850 * 0.3 * 2.94e9)
    inner = [areas(simulate_passage(gentle, law))[1] for law in (WearSettings(law="usfd", scale=1), same)]
    assert inner[0] == pytest.approx(inner[1], rel=0.01, abs=0)


def test_grease_spares_the_gauge_face_of_its_own_rail():
    grease, dry = Lubrication(gauge_face_friction=0.1), Lubrication()
    plain, outer, inner = (
        areas(simulate_passage(replace(RUN, lubrication=pair))) for pair in ((dry, dry), (grease, dry), (dry, grease))
    )
    assert outer[0] < 0.7 * plain[0]
    assert inner == pytest.approx(plain, rel=1e-3, abs=0)


@pytest.mark.parametrize("outcome", ["diverged", "derailed"])
def test_a_passage_that_cannot_be_solved_gives_way_to_another_but_a_derailment_stands(outcome, monkeypatch):
    rough = Flow(replace(RUN, track=RUN.track.model_copy(update={"irregularity": Irregularity(spectrum="fra_6")})))
    expected, failures = worn_by(1e3, rough).sum(), [RunFailed(outcome, 10, 1, "a wheel", "Coach")]

    def failing_once(run, *arguments, **options):
        if failures:
            raise failures.pop()
        return simulate_passage(run, *arguments, **options)

    monkeypatch.setattr("railwear.simulation.evolution.simulate_passage", failing_once)
    if outcome == "derailed":
        with pytest.raises(RunFailed, match=r"Coach derailed at 10.0 m: a wheel, at 60 km/h on rails worn by 0 Mt"):
            worn_by(1e3, rough)
    else:
        assert worn_by(1e3, rough).sum() == pytest.approx(expected, rel=0.2)
