"""A track recording car's table, as evenly spaced alignment, vertical, cross-level and gauge errors."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field

from railwear.errors import InputError
from railwear.files.settings import Settings
from railwear.files.tables import NoHeaderError, Table, read_table
from railwear.track.chainage import CHAINAGE_HEADINGS, METRES_PER, read_chainage

CHANNELS = ("alignment", "vertical", "cross_level", "gauge")
# Alone, "level" may be vertical or cross-level, and "line" the line's name, so they count only with a side.
_NAMES = {
    "alignment": ("alignment", "align", "lateral", "line", "horizontal", "richtung", "轨向", "方向"),
    "vertical": (
        *("vertical", "level", "longitudinal level", "top", "profile", "surface", "längshöhe"),
        *("高低", "高程"),
    ),
    "cross_level": ("cross level", "xlevel", "cant deviation", "querhöhe", "水平"),
    "gauge": ("gauge", "gage", "gauge deviation", "gauge error", "spurweite", "轨距"),
}
_SIDES = {"left": ("left", "l", "left rail", "links", "左"), "right": ("right", "r", "right rail", "rechts", "右")}
_ALIASES = {
    "chainage": [*CHAINAGE_HEADINGS, "s"],
    "km": ["kilometre", "kilometer", "kilometres", "kilometers", "公里"],
    "m": ["metre", "meter", "metres", "meters", "米"],
    **{channel: [n for n in names if n not in ("level", "line")] for channel, names in _NAMES.items()},
    **{
        f"{side}_{channel}": [spelt for n in _NAMES[channel] for w in words for spelt in (w + n, n + w)]
        for channel in CHANNELS[:2]
        for side, words in _SIDES.items()
    },
}
_POSITIONS = ("chainage", "km", "m")
_LEAST_ROWS = 10
_STEPS_M = (0.005, 5.0)
_LONGEST_GAP_M = 5.0


@dataclass(frozen=True)
class Record:
    """In the order of the rows, positive to the right, down, with the right rail lower, and wider."""

    chainage_m: np.ndarray
    step_m: float
    channels: dict[str, np.ndarray]
    """[m], of the CHANNELS that the table has or that follow from both rails'."""
    unitless: list[str]
    """The headings of the columns that state no unit."""
    warnings: list[str]

    @property
    def length_m(self) -> float:
        return self.step_m * (len(self.chainage_m) - 1)

    @property
    def missing(self) -> list[str]:
        return [channel for channel in CHANNELS if channel not in self.channels]


class RecordFormat(Settings):
    """What a table may leave unsaid. Left and right are as seen in the order of the rows."""

    unit: Literal["mm", "m", "in"] | None = Field(default=None, description="Where headings state none.")
    vertical_positive: Literal["up", "down"] = "up"
    lateral_positive: Literal["right", "left"] = "right"
    cross_level_positive: Literal["left_high", "right_high"] = "left_high"

    def sign(self, name: str) -> int:
        """Turns a column's values into a Record's."""
        flipped = {
            "vertical": self.vertical_positive == "up",
            "alignment": self.lateral_positive == "left",
            "cross_level": self.cross_level_positive == "right_high",
        }
        return -1 if flipped.get(name.removeprefix("left_").removeprefix("right_")) else 1


def read_record(path: Path, form: RecordFormat) -> Record:
    """Read a record. Channels that have no unit at all are read as millimetres, and listed."""
    not_a_record = NoHeaderError(
        f"{path}: a record needs a chainage_m column, and one or more of alignment_mm, vertical_mm, "
        "cross_level_mm and gauge_mm; the first two may be given as left_ and right_"
    )
    try:
        table = read_table(path, [], list(_ALIASES), _ALIASES, list(METRES_PER))
    except NoHeaderError:
        raise not_a_record from None
    names = [name for name in table.columns if name not in _POSITIONS]
    if not names or len(names) == len(table.columns):
        raise not_a_record
    if len(table) < _LEAST_ROWS:
        raise InputError(f"{path}: a record needs at least {_LEAST_ROWS} rows; is it the right file?")
    warnings = table.warnings
    chainage = _chainage(table, "in" in (form.unit, *table.units.values()), warnings)
    rows, distance, step = _travel(chainage, path, warnings)
    even = step * np.arange(round(distance[-1] / step) + 1)

    read = {}
    for name in names:
        values = table.numbers(name, blanks=True)[rows] * METRES_PER[table.units.get(name, form.unit or "mm")]
        known = ~np.isnan(values)
        if known.sum() < len(values) / 2 or not np.ptp(values[known]) + np.abs(values[known][0]):
            warnings.append(f"{name} is mostly empty or all 0, and counts as missing")
            continue
        if not known.all():
            gap = np.diff(distance[known], prepend=0, append=distance[-1]).max()
            warnings.append(f"{name} has {np.sum(~known)} empty cells, which are interpolated over up to {gap:g} m")
        read[name] = np.interp(even, distance[known], form.sign(name) * values[known])
    if not read:
        raise InputError(f"{path}: every channel is mostly empty or all 0; is it the right file?")
    unitless = [table.headings[table.columns[name]] for name in read if name not in table.units and not form.unit]
    return Record(np.interp(even, distance, chainage[rows]), step, _centre_line(read, warnings), unitless, warnings)


def _chainage(table: Table, in_inches: bool, warnings: list[str]) -> np.ndarray:
    """From kilometres and metres in two columns, or from one column, whose spacing shows any unstated unit."""
    given = [name for name in _POSITIONS if name in table]
    unit = table.units.get(given[0], "km" if given[0] == "km" else None)
    values = read_chainage(table, given[0], unit or "m")
    if len(given) > 1:
        metres = table.numbers("m") if "m" in table else values
        kilometres = table.numbers("km") if "km" in table else values
        if np.all(kilometres == kilometres.round()) and 0 < np.ptp(metres) < 2000:
            return 1e3 * kilometres + metres
    if unit:
        return values * METRES_PER[unit]
    heading = table.headings[table.columns[given[0]]]
    if in_inches and given[0] == "chainage":
        raise InputError(f"{table.path}: channels are in inches and {heading!r} has no unit; add ft, mile, m or km")
    if (np.median(np.abs(np.diff(values))) or np.ptp(values) / len(values)) >= 1.01 * _STEPS_M[0]:
        return values
    warnings.append(f"{heading!r} has no unit and is read as km; if it is in miles, add that to the heading")
    return values * METRES_PER["km"]


def _travel(chainage: np.ndarray, path: Path, warnings: list[str]) -> tuple[np.ndarray, np.ndarray, float]:
    """The rows in which the car has moved on, the distance run to each, and the usual step."""
    steps = np.diff(chainage)
    rows = np.flatnonzero(np.concatenate([[True], steps != 0]))
    steps = steps[steps != 0]
    usual = round(float(np.median(steps)), 6) if len(rows) >= _LEAST_ROWS else 0.0
    steps, step = steps * np.sign(usual), abs(usual)
    jumps = (steps < 0) | (steps > max(_LONGEST_GAP_M, 2 * step))
    if not _STEPS_M[0] <= step <= _STEPS_M[1] or jumps.mean() > 0.1 or steps[~jumps].mean() > 4 * step:
        raise InputError(
            f"{path}: the rows must follow the track in even steps of {_STEPS_M[0]} to {_STEPS_M[1]:g} m, "
            f"but the usual step is {step:g} m; check the chainage's order and its unit"
        )
    if usual < 0:
        warnings.append("the chainage falls; the rows are taken in the order in which they were recorded")
    if len(rows) < len(chainage):
        warnings.append(f"{len(chainage) - len(rows)} rows repeat a chainage, and are left out")
    if jumps.any():
        warnings.append(
            f"the chainage jumps {jumps.sum()} times, first at {chainage[rows[jumps.argmax()]]:.2f} m; "
            "the rows on both sides are joined"
        )
    return rows, np.concatenate([[0], np.cumsum(np.where(jumps, step, steps))]), step


def _centre_line(read: dict[str, np.ndarray], warnings: list[str]) -> dict[str, np.ndarray]:
    """Two rails give their mean and their difference, unless the table has those channels itself."""
    channels = {}
    for mean, difference in (("alignment", "gauge"), ("vertical", "cross_level")):
        rails = [read[name] - read[name].mean() for side in _SIDES if (name := f"{side}_{mean}") in read]
        if rails:
            channels[mean] = np.mean(rails, axis=0)
        if len(rails) == 2:
            channels[difference] = rails[1] - rails[0]
        elif rails and mean not in read:
            warnings.append(f"{mean} is given for one rail, and is used for both")
    channels |= read
    return {name: channels[name] for name in CHANNELS if name in channels}
