"""How far a grinder misses its target."""

import numpy as np
from scipy.interpolate import CubicSpline

_SPACING = 0.010  # m; [E] the widest facet that a stone leaves


def grinding_error(arc: np.ndarray, tolerance: float, random: np.random.Generator) -> np.ndarray:
    """A smooth random error of shape, along the normal [m]; positive where too much is ground off.

    It is a cubic spline through uniform random values one facet apart, scaled so that it just reaches the
    `tolerance` [m] somewhere on the rising arc lengths `arc` [m]. This form is an estimate [E], not a measurement.
    """
    knots = arc[0] + _SPACING * (np.arange(-1, np.ptp(arc) / _SPACING + 3) - random.random())
    error = CubicSpline(knots, random.uniform(-1, 1, knots.size))(arc)
    return tolerance * error / np.abs(error).max()
