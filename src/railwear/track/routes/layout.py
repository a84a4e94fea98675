"""What every route file boils down to: plan elements, and cant, gradient and speed against distance."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from railwear.errors import InputError
from railwear.files.tables import UserTable
from railwear.files.text import fold
from railwear.track.chainage import Chainage

STRAIGHT_FROM_M = 1e7  # some programs write a huge radius for a straight
_LEAST_RADIUS_M = 0.01
_LONGEST_ELEMENT_M = 1e7
_ROUNDING_M = 0.05
_LINEAR = ("clothoid", "cubic", "linear", "radioid", "klothoid")
_S_SHAPED = ("bloss", "biquadratic", "helmert", "schramm", "sin", "cos", "vienn", "wien", "weiner")


class PlanElement(NamedTuple):
    """A straight, an arc or a transition. Curvatures [1/m] are positive turning right."""

    length_m: float
    start_curvature: float = 0.0
    end_curvature: float = 0.0
    s_shaped: bool = False


Piece = tuple[float, float, float, float]
"""Start and end distance [m], and the values there."""


class Diagram:
    """A quantity that is linear in pieces, and unknown between and beyond them."""

    def __init__(self, pieces: Iterable[Piece] = ()) -> None:
        self.pieces: list[Piece] = []
        reached = -math.inf
        for piece in sorted(pieces):
            if piece[1] >= reached and piece[1] >= piece[0]:
                self.pieces.append(piece if piece[0] >= reached else (reached, *piece[1:]))
                reached = piece[1]
        self._starts = [piece[0] for piece in self.pieces]
        self._ends = [piece[1] for piece in self.pieces]

    @classmethod
    def through(cls, points: Iterable[tuple[float, float]]) -> "Diagram":
        """Straight lines through (distance, value) points."""
        ordered = sorted(points, key=lambda point: point[0])
        return cls((a, b, first, last) for (a, first), (b, last) in pairwise(ordered))

    @classmethod
    def in_steps(cls, points: Iterable[tuple[float, float]], end: float) -> "Diagram":
        """Each value holds from its distance up to the next, and the last up to `end`."""
        ordered = sorted(points, key=lambda point: point[0])
        return cls((a, b, value, value) for (a, value), (b, _) in pairwise([*ordered, (end, 0.0)]))

    def between(self, start: float, end: float) -> list[Piece]:
        """The pieces, cut to this stretch."""
        cut: list[Piece] = []
        if end <= start:
            return cut
        for a, b, first, last in self.pieces[bisect_right(self._ends, start) : bisect_left(self._starts, end)]:
            if a < start:
                a, first = start, first + (last - first) * (start - a) / (b - a)
            if b > end:
                b, last = end, first + (last - first) * (end - a) / (b - a)
            if b > a:
                cut.append((a, b, first, last))
        return cut

    def at(self, distance: float) -> float | None:
        """The value, or None. Gaps that come from rounding are bridged."""
        index = (bisect_right(self._starts, distance) or 1) - 1
        if not self.pieces or not self._starts[index] - _ROUNDING_M <= distance <= self._ends[index] + _ROUNDING_M:
            return None
        a, b, first, last = self.pieces[index]
        return (
            first + (last - first) * (distance - a) / (b - a) if a < distance < b else last if distance >= b else first
        )

    @property
    def largest(self) -> float | None:
        """The largest absolute value."""
        return max((abs(value) for piece in self.pieces for value in piece[2:]), default=None)


@dataclass
class Layout:
    """One track of a file. Distances count from its start, along the plan."""

    name: str
    files: tuple[Path, ...]
    elements: list[PlanElement]
    chainage: Chainage
    cross_level_mm: Diagram = field(default_factory=Diagram)
    """Height of the left rail above the right."""
    gradient_permille: Diagram = field(default_factory=Diagram)
    speed_km_h: Diagram = field(default_factory=Diagram)
    gauge_mm: Diagram = field(default_factory=Diagram)
    labels: dict[int, str] = field(default_factory=dict)
    """The user's names for curves, by the index of an element."""
    table: UserTable | None = None
    """The curve table that it was read from."""
    rows: dict[int, int] = field(default_factory=dict)
    """That table's rows, by the index of an element."""
    warnings: list[str] = field(default_factory=list)

    @cached_property
    def joints(self) -> list[float]:
        """The distance at which each element starts, and the last one ends."""
        return list(accumulate((element.length_m for element in self.elements), initial=0.0))

    @property
    def place(self) -> str:
        return f"{self.files[0]}, track {self.name!r}"


Listing = list[tuple[str, Callable[[], Layout]]]
"""A file's tracks by name, each read on demand, so that one faulty track does not bar the others."""


def curvature(radius_m: float, place: str) -> float:
    """1 / radius, where a radius of 0 or infinity is a straight."""
    if math.isnan(radius_m) or 0 < abs(radius_m) < _LEAST_RADIUS_M:
        raise InputError(f"{place}: {radius_m:g} is no radius; correct it")
    return 1 / radius_m if 0 < abs(radius_m) < STRAIGHT_FROM_M else 0.0


def plan_elements(length_m: float, start: float, end: float, kind: str, place: str) -> list[PlanElement]:
    """The element: nothing if it has no length, and two halves if its curvature changes sign."""
    if not 0 <= length_m <= _LONGEST_ELEMENT_M:
        raise InputError(f"{place}: the length must be 0 to {_LONGEST_ELEMENT_M:g} m, not {length_m:g}")
    if length_m == 0:
        return []
    if math.isclose(start, end, rel_tol=1e-6):
        return [PlanElement(length_m, start, start)]
    if start * end < 0:
        first = length_m * start / (start - end)
        return [PlanElement(first, start, 0.0), PlanElement(length_m - first, 0.0, end)]
    return [PlanElement(length_m, start, end, any(word in fold(kind) for word in _S_SHAPED))]


def transition_warnings(kinds: Iterable[str]) -> list[str]:
    """What was assumed for the transition types that the simulator does not have."""
    return [
        f"transitions of type {kind!r} are taken as "
        + ("Bloss curves" if any(word in fold(kind) for word in _S_SHAPED) else "clothoids")
        for kind in sorted(set(kinds))
        if not fold(kind).removeprefix("curve").startswith((*_LINEAR, "bloss"))
    ]
