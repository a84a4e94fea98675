"""Rails that vary along the track: each wheel meets a blend of the cross-sections behind and ahead of it."""

from collections.abc import Sequence

import numpy as np

from railwear.contact.records import RAIL, Contact
from railwear.contact.surfaces import rail_surfaces
from railwear.kernels.compiled import Record, kernel
from railwear.kernels.lanes import WIDTH, load, store
from railwear.kernels.layout import aligned_zeros
from railwear.profiles import Profile

_STEPS_PER_REFRESH = 16  # only the height near the wheel changes fast enough to be blended at every step


def with_varying_rails(contact: Contact, stations: np.ndarray, rails: Sequence[tuple[Profile, Profile]]) -> Contact:
    """The workspace on a left and a right rail for each of the rising `stations` [m]. Left wheels are even."""
    count, wheels = len(rails), contact.wheels
    surfaces = aligned_zeros(2 * count + wheels.size, RAIL)
    for side, sections in enumerate(zip(*rails, strict=True)):
        along = surfaces[side * count : (side + 1) * count]
        along[:] = rail_surfaces(sections, contact.rules["scan_step"][0], one_grid=True)
        along["station"], along["points"] = stations, along["points"].max()
        surfaces[2 * count + side :: 2] = along[0]
        wheels["behind"][side::2], wheels["last_rail"][side::2] = side * count, (side + 1) * count - 1
    wheels["rail"] = 2 * count + np.arange(wheels.size)
    return contact._replace(rails=surfaces)


@kernel
def _blend(blend: np.ndarray, behind: np.ndarray, ahead: np.ndarray, share: float, start: int, stop: int) -> None:
    for i in range(start, stop, WIDTH):
        store(blend, i, load(behind, i) + (load(ahead, i) - load(behind, i)) * share)


@kernel
def follow_rail(wheel: Record, rails: np.ndarray, station: float, steps: int) -> None:
    """Give the wheel the rail at `station` [m]. The first and the last cross-section continue beyond the ends."""
    if wheel.last_rail == 0:
        return
    while wheel.behind + 1 < wheel.last_rail and station > rails[wheel.behind + 1].station:
        wheel.behind += 1
    rail, behind, ahead = rails[wheel.rail], rails[wheel.behind], rails[wheel.behind + 1]
    share = min(max((station - behind.station) / (ahead.station - behind.station), 0.0), 1.0)
    if steps % _STEPS_PER_REFRESH:
        _blend(rail.inward, behind.inward, ahead.inward, share, wheel.scan_start, wheel.scan_stop)
    else:
        _blend(rail.inward, behind.inward, ahead.inward, share, 0, rail.points)
        _blend(rail.slope, behind.slope, ahead.slope, share, 0, rail.points)
        _blend(rail.cosine, behind.cosine, ahead.cosine, share, 0, rail.points)
        _blend(rail.stretch, behind.stretch, ahead.stretch, share, 0, rail.points)
        _blend(rail.arc, behind.arc, ahead.arc, share, 0, rail.points)
        rail.gauge_corner_y = behind.gauge_corner_y + share * (ahead.gauge_corner_y - behind.gauge_corner_y)
