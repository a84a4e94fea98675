from pathlib import Path

import numpy as np
import pytest

from railwear.profiles import RAILS, WHEELS, load_profile

REFERENCE = Path(__file__).parents[3] / "shared" / "reference"
RECALLED = ("54E1", "49E1", "R65", "CHN75")
ALL = [(name, "rail") for name in RAILS] + [(name, "wheel") for name in WHEELS]


def turns_deg(profile):
    return np.degrees(np.diff(np.unwrap(np.arctan2(np.diff(profile.z), np.diff(profile.y)))))


@pytest.mark.parametrize(("name", "kind"), ALL)
def test_profiles_are_dense_and_pass_through_the_origin(name, kind):
    profile = load_profile(name.swapcase(), kind)
    assert (profile.name, profile.kind) == (name, kind)
    assert np.diff(profile.arc) == pytest.approx(0.05e-3, rel=0.02)
    assert np.all(np.diff(profile.y) > 0)
    assert np.interp(0, profile.y, profile.z) == pytest.approx(0, abs=1e-8)
    assert bool(profile.note) == (name in ("XP55", "LM-type", *RECALLED))
    assert ("[R]" in profile.note) == (name in RECALLED)


def test_the_shared_catalogue_cannot_be_changed_by_a_caller():
    with pytest.raises(ValueError, match="read-only"):
        load_profile("60N", "rail").z[0] = 0


@pytest.mark.parametrize(
    ("name", "width_mm", "depth_mm", "crown_radius_mm"),
    [
        ("60N", 70.8, 14.2, 200),
        ("CHN60", 70.8, 14.2, 300),
        ("60E1", 72, 14.3, 300),
        ("60E2", 72, 14.3, 200),
        ("54E1", 70, 14.1, 300),
        ("49E1", 67, 14, 300),
        ("R65", 72.995, 15.672, 500),
        ("CHN75", 71.95, 15.57, 500),
    ],
)
def test_rails_are_convex_with_their_head_width_and_crown_radius(name, width_mm, depth_mm, crown_radius_mm):
    rail = load_profile(name, "rail")
    y, z = rail.y[rail.y >= 0] * 1e3, rail.z[rail.y >= 0] * 1e3
    assert 2 * np.interp(depth_mm, z, y) == pytest.approx(width_mm, abs=0.002)
    assert 7**2 / (2 * np.interp(7, y, z)) == pytest.approx(crown_radius_mm, rel=0.002)
    assert rail.z == pytest.approx(rail.z[::-1])
    assert turns_deg(rail).min() > -1e-9
    assert turns_deg(rail).max() < 0.4


@pytest.mark.parametrize(
    ("name", "width_mm"),
    [
        ("60N", 73),
        ("CHN60", 73),
        ("60E1", 74.3),
        ("60E2", 74.3),
        ("54E1", 72.2),
        ("49E1", 70),
        ("R65", 75),
        ("CHN75", 75),
    ],
)
def test_a_head_carries_the_running_surface_on_to_undersides_that_close_on_its_width(name, width_mm):
    rail = load_profile(name, "rail")
    y, z = rail.head.points_mm[len(rail.head.points_mm) // 2 :].T
    side, under = (z > 20) & (z < 30), (z > 30) & (y < 30)
    assert np.interp(z[side], 1e3 * rail.z[rail.y > 0], 1e3 * rail.y[rail.y > 0]) == pytest.approx(y[side], abs=1e-6)
    (edge,) = np.roots(np.polyfit(y[side], z[side], 1) - np.polyfit(y[under], z[under], 1))
    assert 2 * edge == pytest.approx(width_mm, abs=0.1)
    assert np.abs(np.diff(np.unwrap(np.arctan2(np.diff(z), np.diff(y))))).max() < 0.03


def test_60n_matches_published_crown_heights():
    rail = load_profile("60N", "rail")
    heights = np.interp([2, 6, 10, 14, 18], rail.y * 1e3, rail.z * 1e3)
    assert heights == pytest.approx([0.010, 0.088, 0.257, 0.633, 1.292], abs=0.0055)


@pytest.mark.parametrize(
    ("name", "height", "thickness", "qr", "corners"),
    [
        ("S1002", 28.00, 32.50, 10.79, 1),
        ("LMA", 28.00, 32.90, 9.74, 2),
        ("XP55", 28.99, 32.56, 10.98, 2),
        ("LM-type", 27.79, 33.49, 10.82, 1),
    ],
)
def test_wheels_have_their_flange_dimensions_and_only_real_corners(name, height, thickness, qr, corners):
    wheel = load_profile(name, "wheel")
    y, z = wheel.y * 1e3, wheel.z * 1e3
    tip = np.argmax(z)
    at_10_mm, near_tip = np.interp([-10, 2 - z[tip]], -z[tip:], y[tip:])
    assert (y[0], y[-1]) == pytest.approx((-70, 65))
    tolerance = 0.06 if wheel.note else 0.011  # the fitted wheels only approximate their source points
    assert (z[tip], at_10_mm + 70, at_10_mm - near_tip) == pytest.approx((height, thickness, qr), abs=tolerance)
    assert np.sum(np.abs(turns_deg(wheel)) > 0.5) == corners


@pytest.mark.parametrize(
    ("name", "kind", "file", "span_mm", "tolerance_mm"),
    [
        ("S1002", "wheel", "contact/wheel_MBench_S1002_v3.csv", 69, 0.001),
        ("LM-type", "wheel", "vehicle/wheel_profile.csv", 63, 0.03),
        ("60E1", "rail", "vehicle/rail_profile.csv", 34, 0.05),
    ],
)
def test_profiles_match_the_points_of_other_codes(name, kind, file, span_mm, tolerance_mm):
    if not (REFERENCE / file).exists():
        pytest.skip(f"{file} belongs to another project and is not distributed with this one")
    ours, theirs = load_profile(name, kind), load_profile(REFERENCE / file, kind)
    normal_gap = (np.interp(theirs.y, ours.y, ours.z) - theirs.z) * np.gradient(theirs.y, theirs.arc)
    assert np.abs(normal_gap[np.abs(theirs.y) < span_mm / 1e3]).max() < tolerance_mm / 1e3
