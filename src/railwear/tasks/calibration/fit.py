"""The two scales that fit the readings best, and how well each curve is foretold by the others.

The curves are simulated again until the best scales lie close to a pair that was simulated. Around that pair, a
common factor is read off the histories, and the wear is linear in the ratio of the two scales.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import t as student

from railwear.tasks.calibration.history import REACH, TrialWear
from railwear.tasks.calibration.measured import GAUGE_ERROR_MM

FURTHEST = 100
"""No scale is tried that is more than so many times above or below its default."""

_STEP = 0.01  # in the logarithm, between two factors that are tried
_FACTORS = REACH * np.exp(-np.arange(0, np.log(1000), _STEP))[::-1]
_RATIOS = np.exp(2 * _STEP * np.arange(-70, 71))
_NEAR_FACTOR, _NEAR_RATIO = 1.2, 1.3
_OTHER_RATIOS = (1.5, 4.5)  # how far from a trial's ratio another's must lie to give the slope
_LEAST_RESPONSE = 0.15  # [E] of some reading's logarithm to that of the ratio, which the common factor cannot mimic
_PULL = 0.002  # towards the default ratio: it decides only between ratios that fit equally well
_MOST_ROUNDS = 12


class NoFitError(Exception):
    """No plausible scales fit the readings."""


@dataclass(frozen=True)
class Fit:
    scales: np.ndarray
    """On top and on the gauge face."""
    left_out_scales: np.ndarray
    """A row of the same for each curve, from a fit to all the others."""
    tells_ratio: bool
    fitted_mm: np.ndarray
    """By reading: the metal lost since the first visit."""
    left_out_mm: np.ndarray
    """The same, from the fit without that reading's curve."""

    def intervals(self, shared_error: float = 0.0) -> np.ndarray:
        """By scale, at 95 %: the jackknife's, with a standard deviation of log wear that all the curves share."""
        count = len(self.left_out_scales)
        spread = student.ppf(0.975, count - 1) * np.sqrt((count - 1) * np.log(self.left_out_scales).var(axis=0))
        half_widths = np.maximum(np.hypot(spread, 1.96 * shared_error), 2 * _STEP)
        return self.scales[:, None] * np.exp(np.outer(half_widths, [-1, 1]))


class _Nearby(NamedTuple):
    """The wear around a trial's scales. Another trial, with another ratio of top to face, gives its slope."""

    trial: TrialWear
    other: TrialWear | None = None

    def at(self, factors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """By reading and common factor: the wear [mm], and its rise [mm] if the ratio were doubled."""
        trial, other, wear = self.trial, self.other, self.trial.wear_mm(factors)
        if not other:
            return wear, np.zeros_like(wear)
        faces = np.minimum(factors * trial.face_scale, REACH * other.face_scale)  # that both trials reach
        rise = other.wear_mm(faces / other.face_scale) - trial.wear_mm(faces / trial.face_scale)
        return wear, rise / (_ratio_over(other, trial) - 1)


class _Readings(NamedTuple):
    site: np.ndarray
    lost_mm: np.ndarray
    ground_mm: np.ndarray


def fit_scales(
    simulate: Callable[[float, float], TrialWear], readings: pd.DataFrame, defaults: tuple[float, float]
) -> Fit:
    """Least squares in log(lost metal + the gauge's error), with the same weight for each curve.

    `readings` has the columns `site`, `rail`, `part`, `lost_mm`, and `ground_mm` for grinding's share of that.
    `simulate` is given the scales on top and on the gauge face, starting from the `defaults`.
    """
    known = _Readings(*(readings[name].to_numpy() for name in _Readings._fields))
    scales, trials = np.array(defaults), []
    tells_ratio = len(worn_by_place(readings)) == 2
    # Wear that was found nowhere gives a limit, for which one curve is enough.
    spared = np.unique(known.site) if worn_by_place(readings).min() > GAUGE_ERROR_MM else np.array([-1])
    for _ in range(_MOST_ROUNDS):
        if np.abs(np.log(scales / defaults)).max() > np.log(FURTHEST):
            break
        trials.append(trial := simulate(*_rounded(scales)))
        nearby = _Nearby(trial)
        costs = _costs(known, nearby, _FACTORS, np.ones(1))
        if (total := costs.sum(axis=0))[-1] <= total.min() * 1.001:  # also where the wear has not yet reached the gauge
            scales = scales * REACH**2
            continue
        factors, ratios, common = _FACTORS, np.ones(1), float(_FACTORS[total.argmin()])
        departure = scales[0] / scales[1] / (defaults[0] / defaults[1])
        if tells_ratio:
            other = _other_trial(trials)
            if not other:
                trials.append(other := simulate(*_rounded(scales * common * [2, 1])))
            nearby = _Nearby(trial, other)
            if tells_ratio := not np.isclose(departure, 1) or _can_tell_ratio(known, nearby, common, spared):
                factors, ratios = _FACTORS[np.abs(np.log(_FACTORS / common)) < np.log(2)], _RATIOS
                costs = _costs(known, nearby, factors, ratios)
        total = costs.sum(axis=0) + _PULL * np.log(departure * ratios) ** 2
        best = np.unravel_index([total.argmin(), *((total - own).argmin() for own in costs)], total.shape)
        factor, ratio = factors[best[0]], ratios[best[1]]
        found = scales * np.column_stack([factor * ratio, factor])
        if abs(np.log(factor[0])) <= np.log(_NEAR_FACTOR) and abs(np.log(ratio[0])) <= np.log(_NEAR_RATIO):
            lost = _lost(*nearby.at(factor), ratio, known.ground_mm[:, None])
            return Fit(found[0], found[1:], tells_ratio, lost[:, 0], lost[np.arange(len(lost)), 1 + known.site])
        scales = found[0]
    raise NoFitError


def places(readings: pd.DataFrame) -> pd.Series:
    """For each reading, "face" or "top": the scale that it follows more."""
    on_face = (readings["part"] == "side") | ((readings["part"] == "wear") & (readings["rail"] == "outer"))
    return on_face.map({True: "face", False: "top"})


def worn_by_place(readings: pd.DataFrame) -> pd.Series:
    """The deepest wear by traffic [mm], for each of the `places` that was measured."""
    return (readings["lost_mm"] - readings["ground_mm"]).groupby(places(readings)).max()


def _rounded(scales: np.ndarray) -> list[float]:
    """So that another processor asks the cache for the same histories."""
    return [float(f"{scale:.4g}") for scale in scales]


def _lost(wear_mm: np.ndarray, slope_mm: np.ndarray, ratio: np.ndarray, ground_mm: np.ndarray) -> np.ndarray:
    """With the ratio of top to face at `ratio` times the trial's."""
    return np.maximum(wear_mm + slope_mm * (ratio - 1), 0) + ground_mm


def _costs(known: _Readings, nearby: _Nearby, factors: np.ndarray, ratios: np.ndarray) -> np.ndarray:
    """By curve, factor and ratio."""
    costs = np.zeros((known.site.max() + 1, factors.size, ratios.size))
    for site, lost, ground, wear, slope in zip(*known, *nearby.at(factors), strict=True):
        costs[site] += (
            np.log((_lost(wear[:, None], slope[:, None], ratios, ground) + GAUGE_ERROR_MM) / (lost + GAUGE_ERROR_MM))
            ** 2
        )
    return costs / np.bincount(known.site)[:, None, None]


def _ratio_over(other: TrialWear, trial: TrialWear) -> float:
    return other.top_scale / other.face_scale / (trial.top_scale / trial.face_scale)


def _other_trial(trials: list[TrialWear]) -> TrialWear | None:
    """The latest one whose ratio differs enough from the last one's to give a slope."""
    least, most = np.log(_OTHER_RATIOS)
    return next((one for one in trials[::-1] if least <= abs(np.log(_ratio_over(one, trials[-1]))) <= most), None)


def _can_tell_ratio(known: _Readings, nearby: _Nearby, factor: float, spared: np.ndarray) -> bool:
    """Without any one of the `spared` curves, the ratio must move some reading as the common factor cannot."""
    wear, slopes = nearby.at(factor / np.array([_NEAR_RATIO, 1]))
    less, lost = wear.T + known.ground_mm + GAUGE_ERROR_MM
    by_factor, by_ratio = np.log(lost / less) / np.log(_NEAR_RATIO), slopes[:, 1] / lost
    for site in spared:
        common, own = by_factor[known.site != site], by_ratio[known.site != site]
        if np.abs(own - common * (common @ own) / (common @ common + 1e-12)).max() < _LEAST_RESPONSE:
            return False
    return True
