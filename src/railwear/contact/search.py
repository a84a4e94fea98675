"""Where wheel and rail overlap: a scan of the gap across the whole rail head."""

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

from railwear.contact.records import SCAN_COS, SCAN_SIN, WHEEL_POINTS, YAW_LEVELS, YAW_STEP
from railwear.kernels.compiled import Record, kernel
from railwear.kernels.lanes import PADDING, WIDTH, Lanes, bits, following, load, store

_NEAR = 0.25e-3
# Bounds on how far any point of a wheel's outline advances, per unit of each motion.
_STEEPEST_OUTLINE = 1.5
_LONGEST_LEVER = 0.15  # m
_LARGEST_YAW_BULGE = 3.0  # m


@kernel
def sin_cos(small_angle: float) -> tuple[float, float]:
    """Series that are exact to 1e-7 up to 0.1 rad."""
    square = small_angle * small_angle
    return small_angle * (1 - square / 6), 1 - square * (0.5 - square / 24)


@kernel
def _outline(shape: Record, level: int, towards_next: float, roll: float, j: int) -> Lanes:
    """The wheel's outline from its point `j` on, between two tabulated yaw angles and rolled."""
    less, more = load(shape.inward[level], j), load(shape.inward[level + 1], j)
    return less + (more - less) * towards_next + load(shape.roll_lever, j) * roll


@kernel
def scan_gap(wheel: Record, shape: Record, rail: Record, step: float, penetration: np.ndarray) -> None:
    """Fill `penetration` [m] along the rail's normals, positive where the undeformed bodies overlap.

    It is filled from the wheel's `scan_start` to its `scan_stop`. That span is the whole head whenever the wheel
    may have moved far enough to touch outside it, and otherwise all that came within _NEAR at such a scan.
    """
    sin_roll, cos_roll = sin_cos(wheel.roll)
    reach = shape.pivot_y * sin_cos(wheel.yaw)[1]
    y = wheel.y + reach * cos_roll - shape.pivot_z * sin_roll - rail.origin_y
    z = wheel.z + reach * sin_roll + shape.pivot_z * cos_roll
    pivot_across = y * SCAN_COS - z * SCAN_SIN
    pivot_inward = y * SCAN_SIN + z * SCAN_COS

    # Both grids have the same spacing, so one offset and one fraction serve every point.
    wheel.scan_shift = shift = (rail.first_across - pivot_across - shape.first_across) / step
    start = min(max(int(shift), 0), WHEEL_POINTS - rail.points - PADDING)
    fraction = shift - start
    # The outline changes with the square of the yaw angle.
    yaw = abs(wheel.yaw) / YAW_STEP
    level = min(max(int(yaw), 0), YAW_LEVELS - 2)
    towards_next = min((yaw * yaw - level * level) / (2 * level + 1), 1.0)

    moved = (
        _STEEPEST_OUTLINE * abs(pivot_across - wheel.scanned[0])
        + abs(pivot_inward - wheel.scanned[1])
        + _LONGEST_LEVER * abs(wheel.roll - wheel.scanned[2])
        + _LARGEST_YAW_BULGE * abs(wheel.yaw**2 - wheel.scanned[3])
    )
    whole = moved > _NEAR or wheel.scans_left <= 0
    wheel.scans_left -= 1
    if whole:
        wheel.scan_start, wheel.scan_stop = 0, rail.points
    roll = wheel.roll
    ahead = _outline(shape, level, towards_next, roll, start + wheel.scan_start)
    for i in range(wheel.scan_start, wheel.scan_stop, WIDTH):
        here, ahead = ahead, _outline(shape, level, towards_next, roll, start + i + WIDTH)
        inward = here + (following(here, ahead) - here) * fraction + pivot_inward
        store(penetration, i, (inward - load(rail.inward, i)) * load(rail.cosine, i))
    if whole:
        wheel.scanned[0], wheel.scanned[1] = pivot_across, pivot_inward
        wheel.scanned[2], wheel.scanned[3] = wheel.roll, wheel.yaw**2
        wheel.scans_left = wheel.scans_per_whole
        first = first_where(penetration, 0, rail.points, -_NEAR, True)
        last = last_deeper(penetration, rail.points, -_NEAR) if first < rail.points else 0
        wheel.scan_start = max(first - 1, 0) // PADDING * PADDING
        wheel.scan_stop = min(((last + 1) // PADDING + 1) * PADDING, rail.points)


@kernel
def first_where(penetration: np.ndarray, start: int, stop: int, level: float, deeper: bool) -> int:
    """The first point from `start` that is deeper than `level`, or is not; `stop` if none comes before it."""
    skipped = start % WIDTH
    for i in range(start - skipped, stop, WIDTH):
        found = bits(load(penetration, i) > level) ^ (0 if deeper else 2**WIDTH - 1)
        found = found >> skipped << skipped
        if found:
            return min(i + trailing_zeros(found), stop)
        skipped = 0
    return stop


@kernel
def last_deeper(penetration: np.ndarray, stop: int, level: float) -> int:
    """The last point before `stop` that is deeper than `level`. There must be one."""
    i = (stop - 1) // WIDTH * WIDTH
    found = bits(load(penetration, i) > level) & ((1 << (stop - i)) - 1)
    while not found and i > 0:
        i -= WIDTH
        found = bits(load(penetration, i) > level)
    return i + 63 - leading_zeros(found)


@kernel
def at(values: np.ndarray, position: float) -> float:
    """Linear interpolation; `position` counts points and lies inside the array."""
    i = np.uint32(position)
    return values[i] + (position - i) * (values[i + np.uint32(1)] - values[i])
