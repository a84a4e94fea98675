"""Every copy of a vehicle's bodies and elements, placed in track axes: x forward, y right, z down."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from railwear.vehicles.schema import MIRRORS, Point, Vehicle

MIDDLE = 2
"""The `axle` of a corner at the middle axle of three."""


class Corner(NamedTuple):
    """Which copy: +1 for the front bogie, the outer axle and the right side; 0 where there is only one."""

    bogie: int
    axle: int
    side: int

    def within(self, per: str) -> "Corner":
        """The copy of something that repeats less often."""
        return Corner(*(sign if name in MIRRORS[per] else 0 for name, sign in self._asdict().items()))

    def meets(self, other: "Corner") -> bool:
        """Whether the two are at the same end, axle and side, as far as both say."""
        return all(own == theirs or 0 in (own, theirs) for own, theirs in zip(self, other, strict=True))

    @property
    def axes(self) -> np.ndarray:
        """The signs that turn the vehicle file's directions into track axes here."""
        return np.array([(self.bogie or 1) * (-1 if self.axle == -1 else 1), self.side or 1, -1])


def corners(per: str, axles_per_bogie: int = 2, on_axles: str = "all") -> Iterator[Corner]:
    """The copies of something that repeats `per`, from the front."""
    bogies, sides = ((1, -1) if name in MIRRORS[per] else (0,) for name in ("bogie", "side"))
    for bogie in bogies:
        axles = [0]
        if "axle" in MIRRORS[per]:
            axles = [bogie, MIDDLE, -bogie] if axles_per_bogie == 3 else [bogie, -bogie]
        for axle, side in product(axles, sides):
            if on_axles in ("all", "middle" if axle == MIDDLE else "end"):
                yield Corner(bogie, axle, side)


def position(vehicle: Vehicle, point: Point, corner: Corner) -> np.ndarray:
    """A point of the vehicle file [m], from the middle of the car at rail level."""
    x, y, height = point
    if corner.axle == MIDDLE:
        x -= vehicle.bodies["wheelset"].centre_m[0]
    elif corner.axle:
        x *= corner.axle
    if corner.bogie:
        x = corner.bogie * (vehicle.bogie_centres_m / 2 + x)
    return np.array([x, y * (corner.side or 1), -height])
