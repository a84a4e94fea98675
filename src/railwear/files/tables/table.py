"""A user's table, with its columns by name and in our units."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from railwear.errors import InputError
from railwear.files.tables.cells import Cells, is_blank, is_comment
from railwear.files.tables.header import Header, has_number
from railwear.files.tables.mapping import IGNORE
from railwear.files.tables.vocabulary import TableKind
from railwear.files.text import fold, parse_number

_IMPERIAL = {"ft": "feet", "in": "inches", "yd": "yards", "chain": "chains", "mile": "miles"}
_IMPERIAL_FOR = {"m": "ft", "mm": "in", "km/h": "mph"}
_LISTED = 8


@dataclass
class UserTable:
    """The rows under a header. Columns go by the names of their kind of table."""

    path: Path
    sheet: str
    """Its name, where a workbook has several."""
    header: Header
    cells: Cells
    columns: dict[str, int]
    units: dict[str, str]
    """For the columns whose unit the file or the user states."""

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def kind(self) -> TableKind:
        return self.header.kind

    @property
    def headings(self) -> list[str]:
        """As the user wrote them."""
        return self.header.headings

    @property
    def unused(self) -> list[str]:
        """The headings of the columns that were not asked for, and that the user did not set aside."""
        used = {*self.columns.values(), *self.header.chosen.values()}
        return [text for i, text in enumerate(self.headings) if text and i not in used]

    @property
    def imperial_unit(self) -> str | None:
        """The name of an imperial unit of length that a column states."""
        return next((_IMPERIAL[unit] for unit in self.units.values() if unit in _IMPERIAL), None)

    @property
    def warnings(self) -> list[str]:
        """What else the file holds."""
        return [f"only the sheet {self.sheet!r} is read"] * bool(self.sheet) + self.left_out

    @property
    def left_out(self) -> list[str]:
        """What else the sheet holds."""
        return [f"columns not used: {', '.join(self.unused)}"] * bool(self.unused) + self.notes

    @property
    def notes(self) -> list[str]:
        """A warning about the rows that were passed over, unless they are plainly comments."""
        notes = [
            f"{line} ({next(cell for cell in row if cell.strip())[:30]!r})"
            for line, row in self.cells.passed_over
            if not is_comment(row) or has_number(row)
        ]
        listed = ", ".join(notes[:_LISTED]) + ", ..." * (len(notes) > _LISTED)
        return [f"lines{f' of sheet {self.sheet!r}' * bool(self.sheet)} passed over as notes: {listed}"] * bool(notes)

    def heading(self, name: str) -> str:
        return self.headings[self.columns[name]] or name

    def place(self, row: int, name: str | None = None) -> str:
        """File, line and column of a cell, to begin a message with."""
        return self.cells.place(row) + (f", {self.heading(name)}" if name and name in self else "")

    def text(self, name: str) -> list[str]:
        """A column as text; an absent column is all empty."""
        return self.cells.text(self.columns[name]) if name in self else [""] * len(self)

    def meanings(self, name: str) -> np.ndarray:
        """What each cell of a column of `words` means: empty where it is blank, and "?" where it is another word."""
        cells, known = self.text(name), self.kind.columns[name].meanings
        found = {cell: "" if is_blank(cell) else known.get(fold(cell), "?") for cell in set(cells)}
        return np.array([found[cell] for cell in cells])

    def numbers(
        self,
        name: str,
        blanks: bool = False,
        parse: Callable[[str], float] = parse_number,
        three_decimals: bool = False,
    ) -> np.ndarray:
        """A column as finite numbers, as written; see `Cells.numbers`. An absent column gives NaN."""
        if name not in self:
            return np.full(len(self), np.nan)
        in_per_cent = fold(self.heading(name)).endswith(("pct", "percent")) or self.units.get(name) == "%"
        read = (lambda cell: parse(cell.removesuffix("%"))) if in_per_cent else parse
        return self.cells.numbers(self.columns[name], blanks, read, three_decimals or self.units.get(name) == "km")

    def quantity(self, name: str, blanks: bool = False, parse: Callable[[str], float] = parse_number) -> np.ndarray:
        """A column in the unit that the vocabulary gives it, refused outside its range; all NaN if it is absent.

        A column that states no unit is taken to be in that one, unless others are imperial or it is a gradient.
        """
        column = self.kind.columns[name]
        if name not in self:
            return self.numbers(name)
        if "one_in" in column.sizes:
            values = self._gradients(name, blanks)
        else:
            values = self.numbers(name, blanks, parse)
            likely = self.imperial_unit and _IMPERIAL_FOR.get(column.unit)
            if likely and name not in self.units and np.nan_to_num(values).any():
                raise self.unit_error(name, f"other columns are in {self.imperial_unit}", likely)
            values = values * (column.sizes[self.units.get(name, column.unit)] / column.sizes[column.unit])
        if column.range:
            low, high = column.range
            if (wrong := (values < low) | (values > high)).any():
                row = int(wrong.argmax())
                raise InputError(
                    f"{self.place(row, name)}: {values[row]:g} is outside {low:g} to {high:g} {column.unit}; "
                    "check the value and its unit"
                )
        return values

    def refuse(self, wrong: np.ndarray, name: str | None, remedy: str) -> None:
        """Raise an error about the first row that is `wrong`, if any is."""
        if wrong.any():
            raise InputError(f"{self.place(int(wrong.argmax()), name)}: {remedy}")

    def unit_error(self, name: str, cause: str, likely: str) -> InputError:
        """Asks for a column's unit, with the line that states the `likely` one."""
        column = self.kind.columns[name]
        return InputError(
            f"{self.cells.source}, {self.heading(name)}: {cause}. State its unit, in the heading or as one of "
            f"{', '.join(map(column.label, column.sizes))} (or {IGNORE}), such as:"
            + self.header.offer((self.columns[name], column.label(likely)))
        )

    def missing_error(self, cause: str, *names: str) -> InputError:
        """Asks for any one of these columns, with the line that names the nearest unknown heading."""
        return InputError(f"{self.cells.source}: {cause}.{self.header.remedy([names])}")

    def _gradients(self, name: str, blanks: bool) -> np.ndarray:
        column, cells = self.kind.columns[name], self.text(name)
        unit = self.units.get(name, column.unit if column.unit == "ratio" else None)
        worded = np.array([worded_gradient(cell) for cell in cells])
        values = self.numbers(name, blanks, lambda cell: parse_number(cell) if math.isnan(worded_gradient(cell)) else 0)
        values[~np.isnan(worded)] = 0
        if unit == "one_in":
            values = np.divide(1e3, values, out=np.zeros(len(values)), where=values != 0)
        elif unit:
            values = values * column.sizes[unit]
        elif np.nan_to_num(values).any():
            likely = "one_in" if np.nanmax(np.abs(values)) > 60 else "%" if self.imperial_unit else "permille"
            raise self.unit_error(name, "a gradient may be in per mille, per cent or 1 in X", likely)
        return np.where(np.isnan(worded), values, worded) / column.sizes[column.unit]


def worded_gradient(cell: str) -> float:
    """[per mille] from a cell that states its own unit, such as 1 in 200, -1:80, 1.5% or level; otherwise NaN."""
    if cell.endswith(("%", "\u2030")):
        return parse_number(cell[:-1]) * (10 if cell[-1] == "%" else 1)
    if ratio := re.fullmatch(r"([+-]?1) ?(?:in|:|/) ?(-?\d+(?:\.\d+)?)", cell, re.IGNORECASE):
        return 1e3 * float(ratio[1]) / (float(ratio[2]) or math.nan)
    return 0.0 if cell.casefold() in ("level", "flat") else math.nan
