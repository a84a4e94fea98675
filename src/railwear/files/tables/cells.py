"""The cells under a header, as text or as numbers."""

import csv
import math
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from railwear.errors import InputError
from railwear.files.tables.writing import FORMULA_STARTS
from railwear.files.text import fold, parse_number

MAX_TABLE_CELLS = 50_000_000
_BLANKS = {"", "-", "--", "/", "\u2013", "\u2014", "na", "n/a", "#n/a", "nan", "null", "none"}
_THOUSANDS_OR_DECIMAL = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


def is_blank(cell: str) -> bool:
    return cell.lower() in _BLANKS


def is_comment(row: list[str]) -> bool:
    return row[0].startswith("# ")


@dataclass
class Cells:
    """The rows of a sheet below its header. Columns go by index."""

    source: str
    """The file and sheet, for messages."""
    _lines: list[str]
    _first_line: int
    _separator: str
    _headings: list[str]
    _is_passed_over: Callable[[list[str]], bool] = is_comment

    def __len__(self) -> int:
        return len(self._cells[0] if self._plain is None else self._plain)

    @property
    def passed_over(self) -> list[tuple[int, list[str]]]:
        """The comments and notes, each with its line number."""
        return self._cells[2] if self._plain is None else []

    def place(self, row: int) -> str:
        return self._line(self._cells[0][row])

    def text(self, index: int) -> list[str]:
        cells = map(str.strip, self._cells[1][index :: len(self._headings)])
        return [c[1:] if c[:1] == "'" and c[1:].startswith(FORMULA_STARTS) else c for c in cells]

    def first(self, index: int) -> str:
        """A column's first cell, which is quick where the table is all numbers."""
        return self._cells[1][index].strip() if self._plain is None else str(self._plain[0, index])

    def numbers(
        self,
        index: int,
        blanks: bool = False,
        parse: Callable[[str], float] = parse_number,
        three_decimals: bool = False,
    ) -> np.ndarray:
        """A column as finite numbers, or with `blanks` as NaN where empty.

        With `three_decimals`, 12,300 is a decimal number unless the table's other numbers speak against it.
        """
        if self._plain is not None:
            return self._plain[:, index].copy()
        cells = self.text(index)
        if self._decimal_marks == {"."} and "_" not in "".join(cells):
            with suppress(ValueError):
                values = np.array(cells, dtype=float)
                if np.isfinite(values).all():
                    return values
        marks = self._decimal_marks or ({".", ","} if three_decimals else set())
        known = {cell: parse(cell) for cell in dict.fromkeys(cells)}
        for cell, value in known.items():
            if not math.isfinite(value) and not (blanks and is_blank(cell)):
                fault = "is not a number; give one, with any unit in the heading, or remove the row"
            elif _THOUSANDS_OR_DECIMAL.fullmatch(cell) and cell[-4] not in marks:
                fault = "may be decimal or thousands; use one decimal mark and no thousands separators"
            else:
                continue
            column = self._headings[index] or f"column {index + 1}"
            raise InputError(f"{self.place(cells.index(cell))}, {column}: {cell[:40]!r} {fault}")
        return np.array([known[cell] for cell in cells])

    def _line(self, number: int) -> str:
        return f"{self.source}, line {number}"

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
        return values if values.shape[1] == len(self._headings) and np.isfinite(values).all() else None

    @cached_property
    def _cells(self) -> tuple[list[int], list[str], list[tuple[int, list[str]]]]:
        """Each row's line number; all cells, row after row; and the rows that are passed over."""
        numbers, cells, passed_over, width = [], [], [], len(self._headings)
        previous = 0
        try:
            for number, row in split_rows(self._lines, self._separator):
                if number - previous > 1:
                    self._refuse_swallowed_rows(previous, number)
                previous = number
                if row == self._headings:
                    continue
                if self._is_passed_over(row):
                    passed_over.append((self._first_line + number, row))
                    continue
                if len(row) > width and "".join(row[width:]).strip():
                    place = self._line(self._first_line + number)
                    raise InputError(f"{place}: more values than columns; check the separators")
                numbers.append(self._first_line + number)
                cells += row[:width] + [""] * (width - len(row))
                if len(cells) > MAX_TABLE_CELLS:
                    raise InputError(f"{self.source}: over the limit of {MAX_TABLE_CELLS} cells; split it")
        except csv.Error as error:
            raise InputError(f"{self.source}: not a table ({error}); save it as UTF-8 CSV") from None
        return numbers, cells, passed_over

    def _refuse_swallowed_rows(self, start: int, stop: int) -> None:
        """These lines make one row. A quoted cell may hold line breaks, but not whole rows."""
        separator, least = self._separator, max(len(self._headings) - 1, 1)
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
