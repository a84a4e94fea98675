"""Rails that vary along the track: each wheel meets a blend of the cross-sections behind and ahead of it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from railwear.contact.records import RAIL, Contact
from railwear.contact.surfaces import ScanGrid, fill_rails
from railwear.kernels.compiled import Record, kernel
from railwear.kernels.lanes import WIDTH, load, store
from railwear.kernels.layout import aligned_zeros
from railwear.profiles import Profile

_STEPS_PER_REFRESH = 16  # only the height near the wheel changes fast enough to be blended at every step


class RailSections(NamedTuple):
    """Cross-sections at rising `stations` [m], by station, side and place on the `grid`, as `ScanGrid.scan` gives."""

    grid: ScanGrid
    stations: np.ndarray
    inward: np.ndarray
    arc: np.ndarray

    @classmethod
    def of(cls, stations: np.ndarray, rails: Sequence[tuple[Profile, Profile]], scan_step: float) -> "RailSections":
        """From a laid left and right rail for each station."""
        grid = ScanGrid.over([rail for pair in rails for rail in pair], scan_step)
        inward, arc = np.array([[grid.scan(rail) for rail in pair] for pair in rails]).transpose(2, 0, 1, 3)
        return cls(grid, stations, inward, arc)

    def reversed(self, length: float) -> "RailSections":
        """As a vehicle meets them from the other end of a run of this `length` [m]."""
        return RailSections(self.grid, length - self.stations[::-1], self.inward[::-1, ::-1], self.arc[::-1, ::-1])


def with_varying_rails(contact: Contact, sections: RailSections) -> Contact:
    """The workspace on these rails. Left wheels are even. A single cross-section needs no blending."""
    count, wheels = sections.stations.size, contact.wheels
    surfaces = aligned_zeros(2 * count + (wheels.size if count > 1 else 0), RAIL)
    for side in range(2):
        along = surfaces[side * count : (side + 1) * count]
        fill_rails(along, sections.grid, sections.inward[:, side], sections.arc[:, side])
        along["station"] = sections.stations
        if count > 1:
            surfaces[2 * count + side :: 2] = along[0]
            wheels["behind"][side::2], wheels["last_rail"][side::2] = side * count, (side + 1) * count - 1
    wheels["rail"] = 2 * count + np.arange(wheels.size) if count > 1 else np.arange(wheels.size) % 2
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
