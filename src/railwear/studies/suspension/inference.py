"""The points of the unit cube that could have given a record, under a uniform prior.

Even the true vehicle misses the record, by the scatter between tracks and by the emulator's error. Each direction's
miss is taken to follow Student's t with their joint covariance, so that a larger miss widens the result by itself.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

_FREEDOM = 10  # of the t distribution
_CHAINS, _ROUNDS, _STAGES, _STEPS_PER_STAGE = 250, 3, 16, 30
_RIDGE = 1e-4

Prediction = Callable[[np.ndarray], np.ndarray]
"""From rows of points to rows of levels."""


@dataclass(frozen=True)
class Evidence:
    """One direction's levels in the record, their prediction, and the covariance of the miss at the truth."""

    record: np.ndarray
    predict: Prediction
    covariance: np.ndarray

    def misses(self, points: np.ndarray) -> np.ndarray:
        """By point, in independent units of one standard deviation."""
        return np.linalg.solve(np.linalg.cholesky(self.covariance), (self.predict(points) - self.record).T).T


@dataclass(frozen=True)
class Posterior:
    """Draws from the unit cube."""

    draws: np.ndarray
    misfits: np.ndarray
    """By direction, the median over the draws of the mean square miss. About 1 is expected."""

    @property
    def point(self) -> np.ndarray:
        """The mean, rounded so that the last bits of the arithmetic do not decide what is simulated."""
        return self.draws.mean(axis=0).round(4)

    @property
    def interval(self) -> np.ndarray:
        """The lower and the upper ends of 95 % intervals."""
        return np.quantile(self.draws, [0.025, 0.975], axis=0)


def infer(evidence: Sequence[Evidence], dimensions: int, seed: int) -> Posterior:
    """Metropolis sampling in rounds. For speed, each runs on quadratics through the misses at the last one's draws."""
    random = np.random.default_rng(seed)
    draws = random.random((_CHAINS * _STAGES // 2, dimensions))
    for _ in range(_ROUNDS):
        misses = [_quadratic_through(draws, direction.misses(draws)) for direction in evidence]
        draws = _metropolis(misses, draws[-_CHAINS:], random)
    misfits = [np.median(np.mean(direction.misses(draws[-_CHAINS:]) ** 2, axis=1)) for direction in evidence]
    return Posterior(draws, np.array(misfits))


def _quadratic_through(points: np.ndarray, values: np.ndarray) -> Prediction:
    centre, (first, second) = points.mean(axis=0), np.triu_indices(points.shape[1] + 1)

    def terms(rows: np.ndarray) -> np.ndarray:
        factors = np.vstack([np.ones(len(rows)), (rows - centre).T])
        return (factors[first] * factors[second]).T

    x = terms(points)
    coefficients = np.linalg.solve(x.T @ x + _RIDGE * np.eye(first.size), x.T @ values)
    return lambda rows: terms(rows) @ coefficients


def _log_likelihood(misses: Sequence[Prediction], points: np.ndarray) -> np.ndarray:
    found = [direction(points) for direction in misses]
    terms = [(_FREEDOM + miss.shape[1]) * np.log1p(np.sum(miss**2, axis=1) / _FREEDOM) for miss in found]
    return -np.sum(terms, axis=0) / 2


def _metropolis(misses: Sequence[Prediction], points: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A chain from each of the `points`. At each stage, the proposal takes the shape of their spread."""
    current, stages = _log_likelihood(misses, points), []
    for _ in range(_STAGES):
        shape = np.linalg.cholesky(np.cov(points.T)).T * 1.5 / np.sqrt(points.shape[1])
        for _ in range(_STEPS_PER_STAGE):
            proposed = points + random.standard_normal(points.shape) @ shape * random.choice([0.2, 1], (_CHAINS, 1))
            proposed_likelihood = _log_likelihood(misses, proposed)
            taken = proposed_likelihood - current > -random.exponential(size=_CHAINS)
            taken &= (abs(proposed - 0.5) < 0.5).all(axis=1)
            points, current = np.where(taken[:, None], proposed, points), np.where(taken, proposed_likelihood, current)
        stages.append(points)
    return np.concatenate(stages[_STAGES // 2 :])
