"""A region of the scan in which wheel and rail overlap: its size, its centre and its normal.

A region is judged by its moments. Its greatest depth would let one sharp corner decide the contact of a whole
flat stretch beside it.
"""

import numpy as np

from railwear.contact.records import SCAN_COS, SCAN_SIN
from railwear.contact.search import at
from railwear.kernels.compiled import Record, kernel
from railwear.kernels.lanes import WIDTH, Lanes, counting, each, load, maximum, sqrt, total, totals, where

_STEEPEST_COSINE = 0.05  # keeps a contact on a vertical face at a finite distance ahead of the axle


@kernel
def measure_region(region: Record, rail: Record, penetration: np.ndarray, level: float) -> None:
    """Take the moments, along the arc, of the excess over `level` between the region's start and stop."""
    start, stop = region.start, region.stop
    areas = squares = firsts = along = across = each(0)
    middle, reach = (start + stop - 1) / 2, (stop - start) / 2
    offset = counting(start - start % WIDTH - middle)
    for i in range(start - start % WIDTH, stop, WIDTH):
        excess = where(abs(offset) < reach, maximum(load(penetration, i) - level, 0), 0)
        along_arc = excess * load(rail.stretch, i)
        areas += along_arc
        squares += along_arc * excess
        firsts += along_arc * offset
        along += excess
        across -= excess * load(rail.slope, i)
        offset += WIDTH
    region.excess_area = area = total(areas)
    square, first, region.normal_along, region.normal_across = totals(squares, firsts, along, across)
    region.excess, region.centre = 1.25 * (square / area), middle + first / area


@kernel
def locate_region(region: Record, wheel: Record, rail: Record, step: float) -> None:
    """Find its centre on the rail."""
    across, inward = rail.first_across + region.centre * step, at(rail.inward, region.centre)
    region.rail_y = rail.origin_y + across * SCAN_COS + inward * SCAN_SIN - wheel.y
    region.rail_z = inward * SCAN_COS - across * SCAN_SIN - wheel.z


@kernel
def place_region(region: Record, wheel: Record) -> Lanes:
    """Set the reference point and its normal; return the wheel's radius of curvature along the track [m]."""
    tangent = region.normal_across / region.normal_along
    length = sqrt(1 + tangent**2)
    region.sin_angle = sin = (SCAN_SIN + tangent * SCAN_COS) / length
    region.cos_angle = cos = (SCAN_COS - tangent * SCAN_SIN) / length
    # On the undeformed wheel, whose radius sets the rolling speed.
    region.y = y = region.rail_y + region.approach * sin
    region.z = z = region.rail_z + region.approach * cos
    # The normal of a body of revolution meets its axis.
    cosine = maximum(cos * wheel.cos_roll - sin * wheel.sin_roll, _STEEPEST_COSINE)
    region.x = (z * sin - y * cos) * wheel.sin_yaw / (wheel.cos_yaw * cosine)
    return (z * wheel.cos_roll - y * wheel.sin_roll) / cosine
