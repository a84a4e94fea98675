"""Chainage, the user's name for a place, against distance along the track."""

import math
import re
from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from railwear.files.tables import Table
from railwear.files.text import parse_number

METRES_PER = {"m": 1.0, "km": 1e3, "mm": 1e-3, "cm": 1e-2, "ft": 0.3048, "in": 0.0254, "mile": 1609.344}
CHAINAGE_HEADINGS = (
    *("chainage", "station", "stationing", "distance", "dist", "position", "location", "mileage", "kp", "pk"),
    *("kilometrierung", "里程"),
)
_POSTED = re.compile(r"[A-Za-z]{0,4}\s*(-?)(\d+)\s*\+\s*(\d{3}(?:[.,]\d*)?)")
_STATION = re.compile(r"[A-Za-z.]{0,4}\s*(-?\d+)\s*\+\s*(\d{2}(?:[.,]\d*)?)")
_TOLERANCE_M = 0.01


def read_chainage(table: Table, name: str, unit: str, blanks: bool = False) -> np.ndarray:
    """A column in `unit`. It may hold posts such as K12+345.6 or, if in feet, stations such as 12+34.56."""

    def parse(text: str) -> float:
        if unit == "ft":
            station = _STATION.fullmatch(text)
            return parse_number(station[1] + station[2] if station else text)
        if posted := _POSTED.fullmatch(text):
            return (-1 if posted[1] else 1) * (1e3 * float(posted[2]) + parse_number(posted[3])) / METRES_PER[unit]
        return parse_number(text)

    return table.numbers(name, blanks, parse)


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
