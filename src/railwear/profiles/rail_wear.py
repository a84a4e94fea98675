"""Wear as a track inspector measures it, against the unworn rail in the same place.

The measuring points are those of the Chinese maintenance rules, second-hand from the alignment paper.
"""

from typing import NamedTuple

import numpy as np

from railwear.profiles.profile import Profile

SIDE_DEPTH = 0.016
"""m below the top of the unworn rail."""


class RailWear(NamedTuple):
    """Numbers for one cross-section, or arrays for several. SI units."""

    side: np.ndarray
    vertical: np.ndarray
    area: np.ndarray

    @property
    def total(self) -> np.ndarray:
        """W = side / 2 + vertical."""
        return self.side / 2 + self.vertical


def measure_wear(unworn: Profile, worn: Profile) -> RailWear:
    """Side wear 16 mm down, vertical wear a third of the head from the gauge face, and lost area, of laid rails."""
    level = unworn.z.min() + SIDE_DEPTH
    face = gauge_face(unworn, level)
    third = face + (unworn.y.max() - face) / 3
    y, z = np.append(unworn.y, worn.y[::-1]) - face, np.append(unworn.z, worn.z[::-1])
    area = (y[:-1] @ z[1:] - z[:-1] @ y[1:] + y[-1] * z[0] - z[-1] * y[0]) / 2
    return RailWear(gauge_face(worn, level) - face, _top(worn, third) - _top(unworn, third), area)


def gauge_face(rail: Profile, level: float) -> np.ndarray:
    """y where the outline, coming up the gauge side, first rises above `level`; its top's if it never does."""
    if rail.z.min() >= level:
        return rail.y[rail.z.argmin()]
    above = max(int(np.argmax(rail.z < level)), 1)
    return np.interp(level, rail.z[[above, above - 1]], rail.y[[above, above - 1]])


def _top(rail: Profile, y: np.ndarray) -> np.ndarray:
    """z of the running surface at `y`."""
    last = np.flatnonzero((rail.y[:-1] <= y) & (rail.y[1:] > y))[-1]
    return np.interp(y, rail.y[last : last + 2], rail.z[last : last + 2])
