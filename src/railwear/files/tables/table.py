"""The rows under a header, as columns of text or of numbers."""

import csv
import math
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from railwear.errors import InputError
from railwear.files.tables.writing import FORMULA_STARTS
from railwear.files.text import fold, parse_number

MAX_TABLE_CELLS = 50_000_000
_BLANKS = {"", "-", "--", "\u2013", "\u2014", "na", "n/a", "#n/a", "nan", "null", "none"}
_THOUSANDS_OR_DECIMAL = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


@dataclass
class Table:
    """The rows under a header. Columns go by the names that `read_table` was given."""

    path: Path
    sheet: str
    """Its name, where a workbook has several."""
    headings: list[str]
    """As the user wrote them."""
    columns: dict[str, int]
    _lines: list[str]
    _first_line: int
    _separator: str
    units: dict[str, str] = field(default_factory=dict)
    """For the columns whose heading ends in one of the units asked for."""

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    def __len__(self) -> int:
        return len(self._cells[0] if self._plain is None else self._plain)

    @property
    def unused(self) -> list[str]:
        """The headings of the columns that were not asked for."""
        return [text for i, text in enumerate(self.headings) if text and i not in self.columns.values()]

    @property
    def warnings(self) -> list[str]:
        """What else the file holds."""
        sheets = [f"only the sheet {self.sheet!r} is read"] if self.sheet else []
        return sheets + ([f"columns not used: {', '.join(self.unused)}"] if self.unused else [])

    def place(self, row: int, name: str | None = None) -> str:
        """File, line and column of a cell, to begin a message with."""
        column = f", {self.headings[self.columns[name]] or name}" if name and name in self else ""
        return self._line(self._cells[0][row]) + column

    def text(self, name: str) -> list[str]:
        """A column as text; an absent column is all empty."""
        if name not in self:
            return [""] * len(self)
        cells = map(str.strip, self._cells[1][self.columns[name] :: len(self.headings)])
        return [c[1:] if c[:1] == "'" and c[1:].startswith(FORMULA_STARTS) else c for c in cells]

    def numbers(self, name: str, blanks: bool = False, parse: Callable[[str], float] = parse_number) -> np.ndarray:
        """A column as finite numbers. With `blanks`, empty cells and an absent column give NaN."""
        if name not in self:
            return np.full(len(self), np.nan)
        if self._plain is not None:
            return self._plain[:, self.columns[name]].copy()
        cells = self.text(name)
        if fold(self.headings[self.columns[name]]).endswith(("pct", "percent")) or self.units.get(name) == "%":
            cells = [cell.removesuffix("%").rstrip() for cell in cells]
        if self._decimal_marks == {"."} and "_" not in "".join(cells):
            with suppress(ValueError):
                values = np.array(cells, dtype=float)
                if np.isfinite(values).all():
                    return values
        # Kilometres are given to the metre, so their three decimals are no thousands.
        marks = self._decimal_marks or ({".", ","} if self.units.get(name) == "km" else set())
        known = {cell: parse(cell) for cell in dict.fromkeys(cells)}
        for cell, value in known.items():
            if not math.isfinite(value) and not (blanks and cell.lower() in _BLANKS):
                fault = "is not a number; give one, with any unit in the heading, or remove the row"
            elif _THOUSANDS_OR_DECIMAL.fullmatch(cell) and cell[-4] not in marks:
                fault = "may be decimal or thousands; use one decimal mark and no thousands separators"
            else:
                continue
            raise InputError(f"{self.place(cells.index(cell), name)}: {cell[:40]!r} {fault}")
        return np.array([known[cell] for cell in cells])

    def _line(self, number: int) -> str:
        return f"{self.path}{f', sheet {self.sheet!r}' if self.sheet else ''}, line {number}"

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """The mark that the table's unambiguous numbers use; none where they use both.

        Where no number shows it, it is the point, except between semicolons: those go with thousands points.
        """
        marks = {
            mark
            for mark in ".,"
            if any(_is_decimal_mark(mark, cell.strip()) for cell in self._cells[1] if mark in cell)
        }
        if not marks and self._separator != ";":
            return {"."}
        return marks if len(marks) == 1 else set()

    @cached_property
    def _plain(self) -> np.ndarray | None:
        """The whole table at once, if it holds nothing but plainly written numbers."""
        lines = self._lines
        if self._separator != "," and any("," in line for line in lines):
            if any("." in line for line in lines) or not _shows_early(",", lines):
                return None
            lines = [line.replace(",", ".") for line in lines]
        elif self._separator == ";" and "." in "".join(lines) and not _shows_early(".", lines):
            return None
        try:
            with warnings.catch_warnings(action="error"):
                values = np.loadtxt(lines, delimiter=self._separator.strip(" ") or None, comments=None, ndmin=2)
        except (ValueError, UserWarning):
            return None
        return values if values.shape[1] == len(self.headings) and np.isfinite(values).all() else None

    @cached_property
    def _cells(self) -> tuple[list[int], list[str]]:
        """Each row's line number, and all cells, row after row."""
        numbers, cells, width = [], [], len(self.headings)
        previous = 0
        try:
            for number, row in split_rows(self._lines, self._separator):
                if number - previous > 1:
                    self._refuse_swallowed_rows(previous, number)
                previous = number
                if row[0].startswith("# ") or row == self.headings:
                    continue
                if len(row) > width and "".join(row[width:]).strip():
                    place = self._line(self._first_line + number)
                    raise InputError(f"{place}: more values than columns; check the separators")
                numbers.append(self._first_line + number)
                cells += row[:width] + [""] * (width - len(row))
                if len(cells) > MAX_TABLE_CELLS:
                    raise InputError(f"{self.path}: over the limit of {MAX_TABLE_CELLS} cells; split it")
        except csv.Error as error:
            raise InputError(f"{self.path}: not a table ({error}); save it as UTF-8 CSV") from None
        return numbers, cells

    def _refuse_swallowed_rows(self, start: int, stop: int) -> None:
        """These lines make one row. A quoted cell may hold line breaks, but not whole rows."""
        separator, least = self._separator, max(len(self.headings) - 1, 1)
        lines = enumerate(self._lines[start:stop], self._first_line + start + 1)
        whole = [number for number, line in lines if line.count(separator) >= least and fold(line)]
        if len(whole) > 1:
            raise InputError(f"{self._line(whole[0])}: a quotation mark is not closed; close or remove it")


def split_rows(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, each with the number of its last line."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return ((reader.line_num, row) for row in reader if "".join(row).strip())


def _shows_early(mark: str, lines: list[str]) -> bool:
    """Whether the first lines have this mark where it cannot separate thousands."""
    return bool(re.search(rf"\b0[{mark}]|[{mark}](?!\d{{3}}\b)", " ".join(lines[:99])))


def _is_decimal_mark(mark: str, cell: str) -> bool:
    """Whether the cell is a number in which this can only be the decimal mark."""
    is_last = cell.count(mark) == 1 and mark == max(".,", key=cell.rfind)
    return is_last and not _THOUSANDS_OR_DECIMAL.fullmatch(cell) and math.isfinite(parse_number(cell))
