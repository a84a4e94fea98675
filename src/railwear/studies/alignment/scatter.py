"""How far simulated wear depends on the one record of irregularities that all curves share."""

import numpy as np

from railwear.simulation.stretches import Cycle

# [E] The default metro traffic scatters by 1 % up to R600 and by 3 % at R1500, with 48 steps. The steps' own error, of
# about 2 %, is added to that.
_SHARP, _WIDE, _WIDE_M, _AT_STEPS = 0.022, 0.036, 1500, 48


def record_scatter(radius_m: np.ndarray, cycle: Cycle) -> np.ndarray:
    """The standard deviation of log W over records. It does not average out over curves."""
    return np.interp(radius_m, [0, _WIDE_M], [_SHARP, _WIDE]) * np.sqrt(_AT_STEPS / cycle.steps)
