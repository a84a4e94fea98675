"""Choosing between plans by their lives, on the whole range of crack growth.

Lives are arrays by rate of growth and by draw. Two plans meet the same draws, so their lives are compared in pairs.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.stats import t as student

UNTOUCHED = "untouched"
"""The name of the plan that leaves the rails alone."""

_CONFIDENCE = 0.95
_LEAST_GAIN = 1.02
"""[E] The length of the simulation's steps moves a life by about this, and no draws show that."""


class LifeRatio(NamedTuple):
    """The geometric mean of one plan's life over another's, with its 95 % interval."""

    ratio: float
    low: float
    high: float

    @classmethod
    def of(cls, ratios: np.ndarray) -> "LifeRatio":
        """From the ratio in each of at least two draws, by Student's t on their logarithms."""
        logs = np.log(ratios)
        half = student.ppf((1 + _CONFIDENCE) / 2, logs.size - 1) * logs.std(ddof=1) / np.sqrt(logs.size)
        return cls(*np.exp(logs.mean() + np.array([0, -half, half])).tolist())


def typical(lives: np.ndarray, axis: int | None = None) -> np.ndarray:
    """The geometric mean."""
    return np.exp(np.log(lives).mean(axis=axis))


def objection(lives: np.ndarray, other: np.ndarray, other_is_untouched: bool = False) -> str:
    """Why `lives` do not beat the `other` plan's; empty if they gain significantly and lose at no rate of growth.

    Rails left alone often last longest if cracks grow slowly, and fail early if they grow fast. Against them a plan
    may therefore lose at one rate, if it gains more at another.
    """
    ratios = typical(lives / other, axis=1)
    if ratios.min() < (1 / ratios.max() if other_is_untouched else 1):
        return "loses within the range of crack growth"
    gain = LifeRatio.of(typical(lives / other, axis=0))
    return "" if gain.low > 1 and gain.ratio >= _LEAST_GAIN else "gains too little to be told from chance"


def best_of(lives: Mapping[str, np.ndarray]) -> str:
    """The name of the plan to follow. They come in order of effort, and each must beat the one that holds so far."""
    holding, *others = lives
    for name in others:
        if not objection(lives[name], lives[holding], holding == UNTOUCHED):
            holding = name
    return holding


def least_regret(lives: np.ndarray) -> int:
    """Of plans by rate of growth, the one that falls least short of the best plan at its own worst rate."""
    return int((lives / lives.max(axis=0)).min(axis=1).argmax())
