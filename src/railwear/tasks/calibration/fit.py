"""One factor on the wear coefficients, from curves whose simulated wear is known against the tonnage.

Wear depends on the coefficient and the tonnage only through their product, so one history serves every factor.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.stats import t as student

FLOOR_MM = 0.2
"""[E] About a wear gauge's error. Differences count as ratios well above it, and absolutely below it."""

LOG_SCALES = np.log(10) * np.linspace(-5, 2, 7001)
"""The scales that are tried, 0.23 % apart."""


@dataclass(frozen=True)
class Fit:
    scale: float
    interval: tuple[float, float]
    """At 95 %, from the jackknife over the curves and the error that they share."""
    left_out_scales: np.ndarray
    """By curve: fitted to all the others."""


def fit_scale(
    predict: Callable[[int, np.ndarray], np.ndarray], measured: np.ndarray, curve: np.ndarray, shared_error: float = 0.0
) -> Fit:
    """Least squares in log(wear + FLOOR_MM), with the same weight for each curve however often it was measured.

    `measured` has rows of wear [mm], NaN where unknown, and `predict(row, scales)` gives such a row for each scale.
    `shared_error` is the standard deviation of an error in log wear that all predictions have in common.
    """
    count, scales = curve.max() + 1, np.exp(LOG_SCALES)
    costs = np.zeros((count, scales.size))
    for row, (values, number) in enumerate(zip(measured, curve, strict=True)):
        costs[number] += np.nansum(np.log((predict(row, scales) + FLOOR_MM) / (values + FLOOR_MM)) ** 2, axis=1)
    costs /= np.bincount(curve, np.isfinite(measured).sum(axis=1))[:, None]
    total = costs.sum(axis=0)
    best, left_out = LOG_SCALES[total.argmin()], LOG_SCALES[(total - costs).argmin(axis=1)]
    half_width = np.hypot(student.ppf(0.975, count - 1) * np.sqrt((count - 1) * left_out.var()), 1.96 * shared_error)
    low, high = np.exp(best + np.array([-1, 1]) * max(half_width, LOG_SCALES[1] - LOG_SCALES[0]))
    return Fit(float(np.exp(best)), (float(low), float(high)), np.exp(left_out))
