from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from railwear.profiles import lay_at, load_profile
from railwear.simulation.grinding_errors import grinding_error
from railwear.simulation.removal import WearingRails
from railwear.simulation.zones import zones_over
from railwear.studies.profile.comparison import ratio_interval
from railwear.studies.profile.crown import CrownSpace
from railwear.studies.profile.metal import MetalAccount
from railwear.studies.profile.scatter import Scatter, scattered_rails
from railwear.studies.profile.settings import ProfileSettings

RAIL = load_profile("60N", "rail")
LAID = lay_at(RAIL, 1 / 40, 1435, 16)


def moves(laid, scatter, fresh=1, zones=12):
    """By zone, side, y or z, and point."""
    pairs = scattered_rails(laid, RAIL, scatter, zones, fresh)
    return np.array([[(rail.y - laid.y, rail.z - laid.z) for rail in pair] for pair in pairs])


@settings(derandomize=True, deadline=None, database=None, max_examples=30)
@given(st.floats(0.005, 0.3), st.floats(0, 5e-4), st.integers(0, 1000))
def test_an_error_just_reaches_its_tolerance(length, tolerance, seed):
    error = grinding_error(np.linspace(0.02, 0.02 + length, 300), tolerance, np.random.default_rng(seed))
    assert np.abs(error).max() == pytest.approx(tolerance)


def test_errors_and_gauges_fill_their_ranges():
    errors = np.linalg.norm(moves(LAID, Scatter(gauge_mm=0)), axis=2).max(axis=2)
    assert errors.max() == pytest.approx(1e-4) and np.median(errors) > 0.9e-4
    widenings = moves(LAID, Scatter(grinding_error_mm=0))[:, :, 0, 0].sum(axis=1)
    assert -2e-3 <= widenings.min() < -1.5e-3 and 1.5e-3 < widenings.max() <= 2e-3


def test_every_design_meets_the_same_draws_and_fresh_ones_differ():
    other = replace(LAID, z=LAID.z + 1e-4 * np.sin(100 * LAID.y))
    assert moves(other, Scatter()) == pytest.approx(moves(LAID, Scatter()), abs=2e-6)
    assert np.abs(moves(LAID, Scatter(), fresh=2) - moves(LAID, Scatter())).max() > 1e-4


def test_the_errors_of_the_search_have_no_mean():
    assert moves(LAID, Scatter(gauge_mm=0), fresh=0).mean(axis=0) == pytest.approx(0, abs=1e-12)


def test_each_zone_starts_with_its_own_rails_and_keeps_them_along_it():
    zones = zones_over([("curve", 90)], 90)
    own = [(replace(LAID, z=LAID.z + drop),) * 2 for drop in (0, 1e-4, 2e-4)]
    rails = WearingRails((LAID, LAID), zones.stations, 0.16e-3, own)
    assert rails.measure((LAID, LAID)).vertical[:, 0] == pytest.approx([0, 1e-4, 2e-4], abs=1e-6)
    held = zones.held(rails.sections)
    assert held.stations == pytest.approx([2, 18, 25, 65, 72, 88])
    assert np.array_equal(held.inward[::2], rails.inward) and np.array_equal(held.inward[1::2], rails.inward)


def test_the_interval_covers_the_true_ratio():
    random, covered = np.random.default_rng(1), 0
    for _ in range(1000):
        before, noise = random.lognormal(0, 0.3, 20), random.lognormal(-0.02, 0.2, 20)
        _, least, greatest = ratio_interval(before, 0.8 * before * noise, random.uniform(1, 4, 20))
        covered += least < 0.8 < greatest
    assert 920 <= covered <= 985


def test_the_metal_account():
    track = {"sections": [{"kind": "straight", "length_m": 100}]}
    simulation = {"rail": "60N", "speed_km_h": 300, "traffic": [{"vehicle": "crh5"}], "track": track}
    study = ProfileSettings(kind="profile", samples=4, simulation=simulation, objective={"limits": "high_speed"})
    space = CrownSpace(RAIL, study.simulation.crown)
    metal, deep = MetalAccount(space, study), np.array([0.9, 0.5, *[0.5] * 8])
    assert metal.first_cut_mm(space.unground) == pytest.approx(0, abs=1e-6)
    assert metal.first_cut_mm(deep) == pytest.approx(1e3 * np.interp(-0.012, space.design_y, space.depths(deep)), 0.05)
    assert metal.life_mt(0.3, 0) == pytest.approx(20 * 40)
    # After the payback, both rails have lost the same height.
    intervals = metal.payback_mt(0.3 - 0.2, 0.5) / 40
    assert 0.5 + intervals * 0.2 == pytest.approx(intervals * 0.3)
    assert metal.payback_mt(-0.01, 0.5) == np.inf
