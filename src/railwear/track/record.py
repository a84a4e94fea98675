"""A track recording car's table, as evenly spaced alignment, vertical, cross-level and gauge errors."""

from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field

from railwear.errors import InputError
from railwear.files.settings import Settings
from railwear.files.tables import UserTable, read_known_table
from railwear.files.tables.setting import Columns
from railwear.track.chainage import METRES_PER, read_chainage

CHANNELS = ("alignment", "vertical", "cross_level", "gauge")
_SIDES = ("left", "right")
_POSITIONS = ("chainage", "km", "m", "mile", "ft", "yd")
"""Each but the first is named for its unit."""
_POST_UNITS = {"m": "km", "ft": "mile", "yd": "mile"}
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
    columns: Columns = ()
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
    table = read_known_table(path, "irregularity", form.columns)
    names = [name for name in table.columns if name not in _POSITIONS]
    if "level" in table and not any("vertical" in name or name == "cross_level" for name in names):
        raise InputError(
            f"{path}: {table.heading('level')!r} may be the vertical or the cross_level. Say which, such as:"
            + table.header.offer((table.columns["level"], "vertical"))
        )
    if len(table) < _LEAST_ROWS:
        raise InputError(f"{path}: a record needs at least {_LEAST_ROWS} rows; is it the right file?")
    warnings = table.warnings
    chainage = _chainage(table, "in" in (form.unit, *table.units.values()), warnings)
    rows, distance, step = _travel(chainage, path, warnings)
    even = step * np.arange(round(distance[-1] / step) + 1)

    read, unitless = {}, []
    for name in names:
        values = table.numbers(name, blanks=True)[rows] * METRES_PER[table.units.get(name, form.unit or "mm")]
        known = ~np.isnan(values)
        if known.sum() < len(values) / 2 or not np.ptp(values[known]) + np.abs(values[known][0]):
            warnings.append(f"{name} is mostly empty or all 0, and counts as missing")
            continue
        if not known.all():
            gap = np.diff(distance[known], prepend=0, append=distance[-1]).max()
            warnings.append(f"{name} has {np.sum(~known)} empty cells, which are interpolated over up to {gap:g} m")
        channel = _level_is(table, warnings) if name == "level" else name
        if channel:
            read[channel] = np.interp(even, distance[known], form.sign(channel) * values[known])
            unitless += [table.heading(name)] * (name not in table.units and not form.unit)
    if not read:
        raise InputError(f"{path}: every channel is mostly empty or all 0; is it the right file?")
    return Record(np.interp(even, distance, chainage[rows]), step, _centre_line(read, warnings), unitless, warnings)


def _level_is(table: UserTable, warnings: list[str]) -> str | None:
    """A column called "level" is whichever of the vertical and the cross-level the table otherwise lacks."""
    has_vertical = any("vertical" in name for name in table.columns)
    channel = "vertical" if not has_vertical else None if "cross_level" in table else "cross_level"
    warnings.append(f"{table.heading('level')!r} is {f'taken as the {channel}' if channel else 'not used'}")
    return channel


def _chainage(table: UserTable, in_inches: bool, warnings: list[str]) -> np.ndarray:
    """[m], from whole posts and the distance past them, or from one column, whose spacing shows any unstated unit."""
    given = [name for name in _POSITIONS if name in table]
    for whole, part in permutations(given, 2):
        part_unit = table.units.get(part, "m" if part == "chainage" else part)
        post = _POST_UNITS.get(part_unit)
        if post and table.units.get(whole, post if whole == "chainage" else whole) == post:
            posts, past = read_chainage(table, whole, post) / METRES_PER[post], read_chainage(table, part, part_unit)
            if (
                np.allclose(posts, posts.round(), rtol=0, atol=1e-9)
                and np.ptp(past)
                and past.max() < 2 * METRES_PER[post]
            ):
                return METRES_PER[post] * posts + past
    name = given[0]
    unit = table.units.get(name, name if name != "chainage" else None)
    values = read_chainage(table, name, unit or "m")
    if unit:
        return values
    if in_inches:
        raise table.unit_error(name, "channels are in inches and it has no unit", "ft")
    if (np.median(np.abs(np.diff(values))) or np.ptp(values) / len(values)) >= 1.01 * _STEPS_M[0]:
        return values
    warnings.append(
        f"{table.heading(name)!r} has no unit and is read as km; if it is in miles, add that to the heading"
    )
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
    if (gaps := ~jumps & (steps > 1.75 * step) & (np.mean(steps > 1.75 * step) < 0.1)).any():
        warnings.append(
            f"rows are missing in {gaps.sum()} places, first at {chainage[rows[gaps.argmax()]]:.2f} m; "
            f"they are interpolated over up to {steps[gaps].max():.3g} m"
        )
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
