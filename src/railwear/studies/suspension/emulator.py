"""The levels of one direction as a smooth function of the unit cube, learnt from noisy runs.

Each leading principal component gets a Gaussian process (Higdon, Gattiker, Williams and Rightley, 2008 [R]).
"""

import numpy as np

from railwear.surrogates.forms import matern
from railwear.surrogates.gaussian_process import GaussianProcess

_COMPONENTS = 14
_MOST_SEARCHED_ROWS = 256  # for the length scales, at a cost that grows with their cube
_TO_UNIT_VARIANCE = np.sqrt(12)
_OPTIMISM = 1.5  # a process underrates its error, since its length scales were fitted to the same rows
_LEAST_ERROR_SHARE = 0.1


class Emulator:
    """`levels` has a row for each of the `points`. Runs with the same number in `stretches` share their track's ripple.

    It predicts the levels of all those stretches together. `covariance` is that of its error, without the runs' noise.
    """

    def __init__(self, points: np.ndarray, levels: np.ndarray, stretches: np.ndarray) -> None:
        x = _TO_UNIT_VARIANCE * (points - 0.5)
        member = stretches[:, None] == np.unique(stretches)
        offsets = np.linalg.lstsq(np.hstack([member, x]), levels, rcond=None)[0][: member.shape[1]]

        left, sizes, right = np.linalg.svd(levels - member @ offsets, full_matrices=False)
        scores, self._shapes = left * np.sqrt(len(x)), sizes[:, None] * right / np.sqrt(len(x))
        self._processes = [_process(x, score) for score in scores.T[:_COMPONENTS]]
        misses, error_shares = scores.copy(), np.full(len(sizes), _LEAST_ERROR_SHARE)
        for component, process in enumerate(self._processes):
            misses[:, component], error_shares[component] = _left_out(process)
        errors, noise = (misses * np.sqrt(shares) @ self._shapes for shares in (error_shares, 1 - error_shares))
        self.covariance = errors.T @ errors / len(x)
        # A long record averages powers, and the mean of their logarithms falls short of that by half its variance.
        self._mean = np.log(np.exp(offsets).mean(axis=0)) + noise.var(axis=0) / 2

    def __call__(self, points: np.ndarray) -> np.ndarray:
        scores = np.transpose([process.predict(_TO_UNIT_VARIANCE * (points - 0.5)) for process in self._processes])
        return self._mean + scores @ self._shapes[: len(self._processes)]


def _process(x: np.ndarray, y: np.ndarray) -> GaussianProcess:
    searched = GaussianProcess(warm_start=True).fit(x[:_MOST_SEARCHED_ROWS], y[:_MOST_SEARCHED_ROWS])
    return searched.set_params(max_iterations=1).fit(x, y)


def _left_out(process: GaussianProcess) -> tuple[np.ndarray, float]:
    """Each row's miss when left out (Rasmussen and Williams, 2006, eq. 5.12), and the share of it that is not noise."""
    correlation, _ = matern(process.points_, process.points_)
    variances = 1 / np.linalg.inv(correlation + process.noise_ratio_ * np.eye(len(correlation))).diagonal()
    share = np.clip(_OPTIMISM * (1 - process.noise_ratio_ / variances.mean()), _LEAST_ERROR_SHARE, 1)
    return process.weights_ * variances, share
