"""Which stretches of a wheel's scan are its overlaps, and which islands within them are its patches."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from railwear.contact.records import MAX_PATCHES, Contact
from railwear.contact.search import first_where
from railwear.kernels.compiled import Record, kernel
from railwear.kernels.lanes import WIDTH, bits, load
from railwear.kernels.layout import column

_SHALLOWEST = 1e-8  # m; float32 resolves no smaller overlap
_WIDEST_TURN = float(np.tan(np.radians(30)))  # [E] of the normal across one patch


@kernel
def find_overlaps(contact: Contact, w: int) -> None:
    """Set the start and stop of each stretch in which the undeformed bodies overlap."""
    wheel, penetration, count = contact.wheels[w], contact.penetration[w], 0
    end = wheel.scan_stop
    start = first_where(penetration, wheel.scan_start, end, _SHALLOWEST, True)
    while start < end:
        stop = first_where(penetration, start, end, _SHALLOWEST, False) if count + 1 < MAX_PATCHES else end
        overlap = column(contact.overlaps[count], w)
        overlap.start, overlap.stop = start, stop
        count += 1
        start = first_where(penetration, stop, end, _SHALLOWEST, True)
    wheel.overlaps = count


@kernel
def find_patches(contact: Contact, w: int, count: int) -> int:
    """Add a wheel's patches to the `count` that are listed, and return the new count.

    Contact is wherever an overlap exceeds its level. Each such island is a patch with a normal of its own.
    """
    wheel, penetration, whole = contact.wheels[w], contact.penetration[w], contact.rules[0].elliptical
    rail, patches = contact.rails[wheel.rail], 0
    for rank in range(wheel.overlaps):
        overlap = column(contact.overlaps[rank], w)
        stop, floor = overlap.stop, 0.0 if whole else overlap.level
        level = floor + _SHALLOWEST
        last = MAX_PATCHES - wheel.overlaps + rank  # one patch is kept back for each overlap that follows
        start = first_where(penetration, overlap.start, stop, level, True)
        while start < stop:
            end = stop if whole or patches == last else _island_end(penetration, rail, start, stop, level)
            patch, strips = column(contact.patches[patches], w), contact.strips[count + patches]
            patch.start, patch.stop, patch.approach, patch.level = start, end, overlap.approach, floor
            first_slope, last_slope = rail.slope[start], rail.slope[end - 1]
            patch.normal_turn = abs(last_slope - first_slope) / max(1 + first_slope * last_slope, 1.0)
            strips.wheel, strips.rank, strips.overlap = w, patches, rank
            patches += 1
            start = first_where(penetration, end, stop, level, True)
    wheel.patches = patches
    return count + patches


@kernel
def _island_end(penetration: np.ndarray, rail: Record, start: int, stop: int, level: float) -> int:
    """Where the island ends, or has turned too far for a flat patch, as from a worn gauge face to the crown."""
    first_slope, skipped = rail.slope[start], start % WIDTH + 1
    for i in range(start - start % WIDTH, stop, WIDTH):
        slope = load(rail.slope, i)
        turned = bits(abs(slope - first_slope) > _WIDEST_TURN * (1 + slope * first_slope))
        found = (turned | bits(load(penetration, i) > level) ^ (2**WIDTH - 1)) >> skipped << skipped
        if found:
            return min(i + trailing_zeros(found), stop)
        skipped = 0
    return stop
