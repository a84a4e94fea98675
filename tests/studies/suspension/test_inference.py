"""Against models whose answers are known."""

import numpy as np
import pytest

from railwear.search.design import sobol_design
from railwear.studies.suspension.emulator import Emulator
from railwear.studies.suspension.fit import scatter
from railwear.studies.suspension.inference import Evidence, infer
from railwear.studies.suspension.signals import analyse

LINES = 20
SLOPES = np.random.default_rng(0).normal(0, 0.5, (LINES, 3)) * [1, 1, 0]
NOISE = 0.03 * (np.eye(LINES) + 0.3)
TRUTH = np.array([0.3, 0.6, 0.9])


def fit(seed, slopes=SLOPES, error=0.0):
    record = slopes @ TRUTH + np.random.default_rng(seed).standard_normal(LINES) @ NOISE + error
    return infer([Evidence(record, lambda points: points @ slopes.T, NOISE @ NOISE)], 3, seed)


def test_spread_is_that_of_least_squares_and_an_idle_parameter_keeps_its_range():
    posterior, whitened = fit(1), np.linalg.solve(NOISE, SLOPES[:, :2])
    expected = np.sqrt(np.diag(np.linalg.inv(whitened.T @ whitened)))
    assert posterior.draws.std(axis=0)[:2] == pytest.approx(expected, rel=0.25)
    assert np.all(np.abs(posterior.point - TRUTH)[:2] < 3 * expected)
    assert posterior.interval[:, 2] == pytest.approx([0.025, 0.975], abs=0.03)


def test_intervals_cover_the_truth():
    intervals = np.array([fit(seed).interval[:, :2] for seed in range(12)])
    assert np.mean((intervals[:, 0] < TRUTH[:2]) & (TRUTH[:2] < intervals[:, 1])) >= 0.85


def test_a_condition_that_imitates_a_parameter_adds_its_range_to_that_interval():
    imitating = np.column_stack([SLOPES[:, :2], 0.3 * SLOPES[:, 0]])
    lower, upper = fit(1, imitating).interval[:, 0]
    assert lower < TRUTH[0] < upper
    assert upper - lower == pytest.approx(0.3, abs=0.04)


def test_a_record_that_the_model_cannot_make_shows_as_misfit_and_widens_the_intervals():
    good, bad = fit(1), fit(1, error=0.1 * (-1) ** np.arange(LINES))
    assert good.misfits[0] < 3 < bad.misfits[0]
    assert np.all(bad.draws.std(axis=0)[:2] > 2 * good.draws.std(axis=0)[:2])


def curved(points):
    return points @ SLOPES.T + np.sin(4 * points[:, 2:] + np.linspace(0, 2, LINES))


def test_a_strongly_curved_model_is_followed():
    posterior = infer([Evidence(curved(TRUTH[None])[0], curved, NOISE @ NOISE)], 3, 1)
    assert posterior.point == pytest.approx(TRUTH, abs=0.03)


def test_the_emulator_averages_out_noise_and_the_ripple_of_each_stretch_and_knows_its_error():
    random, points, stretches = np.random.default_rng(1), sobol_design(128, 3, 0), np.arange(128) // 16
    ripples = random.normal(0, 0.3, (8, LINES))
    emulator = Emulator(points, curved(points) + ripples[stretches] + random.normal(0, 0.1, (128, LINES)), stretches)
    others = random.random((200, 3))
    error = np.sqrt(np.mean((emulator(others) - curved(others) - np.log(np.exp(ripples).mean(axis=0))) ** 2))
    assert error < 0.06
    assert np.sqrt(emulator.covariance.diagonal().mean()) == pytest.approx(error, rel=0.5)


def test_two_halves_show_how_a_whole_run_scatters():
    runs = [analyse(noise) for noise in np.random.default_rng(0).normal(size=(60, 2, 3300))]
    whole, halves = (np.log([run[name][..., 0, 10:100] for run in runs]) for name in ("spectra", "halves"))
    assert scatter(halves).diagonal().mean() == pytest.approx(whole.var(axis=0, ddof=1).mean(), rel=0.15)
