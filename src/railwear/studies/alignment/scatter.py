"""How far simulated wear depends on the one record of irregularities that all curves share."""

import numpy as np

from railwear.simulation.stretches import Cycle

# [E] Fitted to the default metro case, whose scatter is in docs/alignment-study.md.
_WIDE_SCATTER, _AT_STEPS, _WIDE_M = 0.145, 24, 800


def record_scatter(radius_m: np.ndarray, cycle: Cycle) -> np.ndarray:
    """The standard deviation of log W over records. It does not average out over curves."""
    return _WIDE_SCATTER * np.minimum(radius_m / _WIDE_M, 1) * np.sqrt(_AT_STEPS / cycle.steps)
