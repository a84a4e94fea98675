import numpy as np
import pytest

from railwear.studies.grinding.choice import LifeRatio, best_of, least_regret


def lives(*by_growth, scatter=0.01, draws=4, seed=0):
    noise = np.random.default_rng([seed, *by_growth]).normal(0, scatter, (len(by_growth), draws))
    return np.array(by_growth)[:, None] * np.exp(noise)


def test_the_interval_covers_the_true_ratio_95_times_in_100():
    draws = 1.2 * np.exp(np.random.default_rng(1).normal(0, 0.1, (1000, 3)))
    assert np.mean([gain.low < 1.2 < gain.high for gain in map(LifeRatio.of, draws)]) == pytest.approx(0.95, abs=0.02)


@pytest.mark.parametrize(
    ("untouched", "baseline", "design", "best"),
    [
        ((200, 120, 70), (400, 350, 300), (600, 520, 450), "design"),
        ((200, 120, 70), (400, 350, 300), (900, 700, 280), "baseline"),  # it loses where cracks grow fast
        ((200, 120, 70), (927, 927, 927), (931, 931, 931), "baseline"),
        ((80, 80, 80), (60, 60, 60), (75, 75, 75), "untouched"),  # it beats only a plan that is worse than none
        ((80, 80, 80), (60, 60, 60), (95, 95, 95), "design"),
        ((80, 80, 80), (80, 80, 80), (80, 80, 80), "untouched"),
    ],
)
def test_the_choice(untouched, baseline, design, best):
    assert best_of({"untouched": lives(*untouched), "baseline": lives(*baseline), "design": lives(*design)}) == best


def test_scatter_alone_seldom_makes_a_winner():
    pairs = ({name: lives(300, 300, 300, scatter=0.1, seed=2 * n + name) for name in (0, 1)} for n in range(400))
    assert np.mean([best_of(pair) for pair in pairs]) < 0.04


def test_the_finalist_is_the_one_that_is_never_far_from_the_best():
    assert least_regret(np.array([[900, 600, 200], [700, 560, 440], [500, 480, 460]])) == 1
