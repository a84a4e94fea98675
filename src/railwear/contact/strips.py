"""A patch's outline, as strips along the rolling direction, and the pressure on them."""

import numpy as np

from railwear.contact.search import at, last_deeper
from railwear.kernels.compiled import Record, kernel
from railwear.kernels.lanes import WIDTH, Lanes, counting, each, interpolate, largest, maximum, sqrt, total, totals
from railwear.kernels.layout import columns


@kernel
def elliptical_strips(strips: Record, count: int, a: float, b: float) -> None:
    """Cut an ellipse about the reference point into `count` strips of equal width."""
    for j in range(0, count, WIDTH):
        strip, middle = columns(strips, j), (counting(j) + 0.5) * (2 / count) - 1
        strip.half_length, strip.offset, strip.width = a * sqrt(1 - middle**2), b * middle, 2 * b / count


@kernel
def _reach(inside: float, outside: float, level: float) -> float:
    """How far a patch extends towards the next scan point; half way where an island was cut in two."""
    return 0.5 if outside > level else (inside - level) / (inside - outside)


@kernel
def penetration_strips(
    strips: Record, count: int, patch: Record, rail: Record, penetration: np.ndarray, square_per_depth: float
) -> None:
    """Strips wherever the overlap exceeds the level, the square of each half-length in proportion to the excess."""
    level, first = patch.level, patch.start
    last = last_deeper(penetration, patch.stop, level)
    left = first - _reach(penetration[first], penetration[first - 1], level) if first else 0.0
    right = last + _reach(penetration[last], penetration[last + 1], level)
    # Strips are even across the scan. Along the arc, a parabola through both ends and the middle places them.
    arc = at(rail.arc, left)
    half, whole = at(rail.arc, (left + right) / 2) - arc, at(rail.arc, right) - arc
    linear, square = 4 * half - whole, 2 * whole - 4 * half
    for j in range(0, count, WIDTH):
        strip, fraction = columns(strips, j), (counting(j) + 0.5) * (1 / count)
        excess = interpolate(penetration, left + fraction * (right - left)) - level
        strip.half_length = sqrt(maximum(excess * square_per_depth, 1e-12))
        strip.offset = arc - patch.rail_arc + square / (4 * count**2) + fraction * (linear + square * fraction)
        strip.width = maximum((linear + 2 * square * fraction) * (1 / count), 1e-9)


@kernel
def measure_strips(strips: Record, count: int, patch: Record) -> None:
    """Set the patch's area, moments and longest half-length."""
    areas = seconds = fourths = longest = each(0)
    for j in range(0, count, WIDTH):
        strip = columns(strips, j)
        areas += 2 * strip.half_length * strip.width
        seconds += strip.half_length**2 * strip.width
        fourths += strip.half_length**4 * strip.width
        longest = maximum(longest, strip.half_length)
    patch.area, patch.second_moment, patch.fourth_moment, _ = totals(areas, seconds, fourths, fourths)
    patch.longest = largest(longest)


@kernel
def fit_ellipse(patch: Record) -> None:
    """Set the semi-axes of the ellipse whose strips have the same moments."""
    a_squared = 1.25 * patch.fourth_moment / patch.second_moment
    patch.a, patch.b = sqrt(a_squared), 0.75 * patch.second_moment / a_squared


@kernel
def load_spread(strips: Record, count: int, from_centre: float) -> float:
    """The second moment [m3] times the load's mean distance [m] from a centre; that is 3 b / 8 for an ellipse."""
    moments = each(0)
    for j in range(0, count, WIDTH):
        strip = columns(strips, j)
        moments += strip.half_length**2 * strip.width * abs(strip.offset + from_centre)
    return total(moments)


@kernel
def load_patch(patch: Record, normal_force: Lanes) -> None:
    """Spread `normal_force` [N] over the strips, as a semi-ellipse along each."""
    patch.normal_force = normal_force
    patch.pressure_per_length = normal_force / (np.pi / 2 * patch.second_moment)
