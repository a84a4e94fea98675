import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from railwear.validation.runs import catalogue_run, curve, straight
from railwear.wear.bins import on_profile
from railwear.wear.indices import Indices
from railwear.wear.passage import simulate_passage
from railwear.wear.samples import SAMPLE
from railwear.wear.settings import WearSettings

RUN = catalogue_run("metro_a", "CHN60", 60, straight(60) + curve(300, 120, 60, 120))


def test_wheels_and_rails_lose_volume_in_inverse_ratio_to_their_resistance():
    passage = simulate_passage(RUN, WearSettings(rail_hardness_gpa=4, wheel_hardness_gpa=3))
    off_rails = passage.mean_rail_wear.sum() * RUN.track.length_m
    off_wheels = passage.wheel_wear.sum() * 2 * np.pi * RUN.vehicle.wheel_radius_m
    assert off_rails / off_wheels == pytest.approx(3 / (4**2 / 2.94), rel=1e-3)


def test_stretches_add_up_and_the_curve_wears_the_outer_gauge_corner():
    parts = simulate_passage(RUN, edges=(0, 50, 150, 240))
    whole = simulate_passage(RUN).mean_rail_wear
    assert parts.mean_rail_wear == pytest.approx(whole, abs=2e-3 * whole.max())
    on_straight, _, (outer, inner) = parts.rail_wear
    assert on_straight.sum() < 0.02 * outer.sum()
    rail = RUN.rails[0]
    assert rail.z[on_profile(outer, rail).argmax()] > 3e-3
    assert rail.z[on_profile(inner, rail).argmax()] < 1e-3


def test_a_seed_repeats_and_another_differs():
    runs = [
        catalogue_run("crh5", "60N", 300, straight(300), {"irregularity": {"spectrum": "german_low", "seed": seed}})
        for seed in (1, 1, 2)
    ]
    first, again, other = (simulate_passage(run).rail_wear for run in runs)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.lists(st.integers(0, 100), max_size=5))
def test_indices_are_sliding_means_however_the_samples_arrive(cuts):
    samples = np.zeros(100, SAMPLE)
    samples["Q"] = 50e3
    samples["Y"][40:45, 2] = -20e3  # for 1 m, half the window
    samples["Q"][70, 5] = 10e3
    indices = Indices(np.full(8, 50e3), 0.2)
    for block in np.split(samples, sorted(cuts)):
        indices.add(block)
    peaks = [
        indices.summary()[f"peak_{name}"] for name in ("y_over_q", "axle_force_kn", "lateral_force_kn", "unloading")
    ]
    assert peaks == pytest.approx([0.2, 10, 20, 0.8])
    assert indices.histograms["unloading"].sum() == 800


def test_the_scalar_build_of_the_kernels_gives_the_same_wear(tmp_path):
    script = "import numpy, runpy, sys; m = runpy.run_path(sys.argv[1]); "
    script += "numpy.save(sys.argv[2], m['simulate_passage'](m['RUN']).rail_wear)"
    words = [sys.executable, "-c", script, __file__, tmp_path / "wear.npy"]
    subprocess.run(words, env=os.environ | {"RAILWEAR_LANES": "1"}, check=True)
    wear = simulate_passage(RUN).rail_wear
    assert np.load(tmp_path / "wear.npy") == pytest.approx(wear, abs=2e-3 * wear.max())
