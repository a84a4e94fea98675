"""Chainage, the user's name for a place, against distance along the track."""

import math
import re
from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from railwear.files.tables import UserTable, unit_sizes
from railwear.files.text import parse_number

METRES_PER = unit_sizes("length")
_POSTED = re.compile(r"[A-Za-z]{0,4}\s*(-?)(\d+)\s*\+\s*(\d{3}(?:[.,]\d*)?)")
_STATION = re.compile(r"[A-Za-z.]{0,4}\s*(-?\d+)\s*\+\s*(\d{2}(?:[.,]\d*)?)")
_MILES = re.compile(r"(\d+) ?m(?:i|iles?)? ?(\d+(?:\.\d+)?) ?(c|y)(?:h|hains?|ds?|ards?)?", re.IGNORECASE)
_THREE_DECIMALS = re.compile(r"\d+[.,]\d{3}")
_TOLERANCE_M = 0.01


def read_chainage(table: UserTable, name: str, unit: str, blanks: bool = False) -> np.ndarray:
    """A column [m] whose plain numbers are in `unit`.

    It may also hold posts such as K12+345.6 or 12m 34ch or, if in feet, stations such as 12+34.56.
    """

    def parse(text: str) -> float:
        if unit == "ft" and (station := _STATION.fullmatch(text)):
            return parse_number(station[1] + station[2])
        if unit not in ("ft", "mile") and (posted := _POSTED.fullmatch(text)):
            return (-1 if posted[1] else 1) * (1e3 * float(posted[2]) + parse_number(posted[3])) / METRES_PER[unit]
        if miles := _MILES.fullmatch(text):
            part = METRES_PER["chain" if miles[3] in "cC" else "yd"]
            return (float(miles[1]) * METRES_PER["mile"] + float(miles[2]) * part) / METRES_PER[unit]
        return parse_number(text)

    # With an end beside it, 12,300 comes to the same whether it is kilometres or grouped metres.
    is_km = name not in table.units and "end" in table and all(map(_THREE_DECIMALS.fullmatch, table.text(name)))
    return table.numbers(name, blanks, parse, is_km or unit in ("km", "mile")) * METRES_PER[unit]


class Equation(NamedTuple):
    """From this distance along the track, the chainage counts on from `chainage_m`."""

    distance_m: float
    chainage_m: float
    direction: int = 1


class Chainage:
    """The start chainage and the station equations after it."""

    def __init__(self, equations: list[Equation]) -> None:
        self.equations = sorted(equations, key=lambda equation: equation.distance_m)
        self._distances = [equation.distance_m for equation in self.equations]

    def at(self, distance_m: float, arriving: bool = False) -> float:
        """The chainage [m]. On an equation it is the one ahead, or when `arriving` the one behind."""
        index = bisect_right(self._distances, distance_m + (-_TOLERANCE_M if arriving else _TOLERANCE_M))
        start, chainage, direction = self.equations[max(index - 1, 0)]
        return chainage + direction * (distance_m - start)

    def distances(self, chainage_m: float, length_m: float = math.inf) -> list[float]:
        """Every distance that bears this chainage: none in a gap, several in an overlap."""
        found: list[float] = []
        for (start, chainage, direction), end in zip(self.equations, [*self._distances[1:], length_m], strict=True):
            distance = start + direction * (chainage_m - chainage)
            is_new = not found or distance - found[-1] > _TOLERANCE_M
            if start - _TOLERANCE_M <= distance <= end + _TOLERANCE_M and is_new:
                found.append(min(max(distance, start), end))
        return found
