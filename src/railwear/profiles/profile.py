"""The cross-section of a rail head or of a wheel's tread and flange."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from railwear.errors import InputError
from railwear.profiles import polyline

Kind = Literal["rail", "wheel"]
Side = Literal["left", "right"]
SideBasis = Literal["stated", "custom", "guess"]

_OUTLINE_LENGTH_M = (0.001, 1.0)


@dataclass(frozen=True, eq=False)
class Head:
    """All that is known of a rail's head, with its undersides and with nothing added or smoothed."""

    points_mm: np.ndarray
    """In the axes and order of `Profile`."""
    gauge_side: SideBasis = "stated"
    """What put the gauge side at -y. Wear may overrule a format's custom or a guess."""


@dataclass(frozen=True, eq=False)
class Profile:
    """A right-hand profile in metres, with y towards the field side and z down.

    The points lie about 0.05 mm apart and run from the gauge face or flange back to the field side.
    A rail's origin is its crown, a wheel's the tape circle. `note` warns of a stand-in or a doubtful
    shape. The arrays are read-only. `inclination` [rad] is what a rail's points already hold; it is None
    for a rail that lies as in the track, at whatever angle. A rail from the catalogue or a file also has
    its `head`; a copy made by `dataclasses.replace` has none, since its shape may differ.
    """

    name: str
    kind: Kind
    y: np.ndarray
    z: np.ndarray
    note: str = ""
    inclination: float | None = 0.0
    head: Head | None = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "y", _read_only(self.y))
        object.__setattr__(self, "z", _read_only(self.z))

    @cached_property
    def arc(self) -> np.ndarray:
        """Arc length [m] from the first point."""
        return _read_only(polyline.arc_length(np.column_stack([self.y, self.z])))

    @property
    def points_mm(self) -> np.ndarray:
        """Rows of y and z in millimetres."""
        return np.column_stack([self.y, self.z]) * 1e3

    def with_head(self, head: Head) -> "Profile":
        """A copy that knows the whole head."""
        copy = replace(self)
        object.__setattr__(copy, "head", Head(_read_only(head.points_mm), head.gauge_side))
        return copy

    @classmethod
    def from_points(cls, name: str, kind: Kind, y: ArrayLike, z: ArrayLike) -> "Profile":
        """Interpolate points [m] that follow the outline in either direction. Noise is not smoothed."""
        points = np.column_stack([np.asarray(y, float), np.asarray(z, float)])
        shortest, longest = _OUTLINE_LENGTH_M
        length = polyline.arc_length(points)[-1]
        if not shortest <= length <= longest:
            raise InputError(
                f"{name}: the outline is {length:.3g} m long, outside {shortest:g} to {longest:g} m; "
                "check the unit and the order of the points"
            )
        if points[0, 0] > points[-1, 0]:
            points = points[::-1]
        dense = polyline.interpolate(polyline.distinct(points))
        return cls(name, kind, dense[:, 0], dense[:, 1])


def _read_only(values: np.ndarray) -> np.ndarray:
    copy = np.array(values, dtype=float)
    copy.flags.writeable = False
    return copy
