"""Finds a table in a file: its header, its separator and its units."""

import csv
import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from railwear.errors import InputError
from railwear.files.tables.sheets import MAX_TABLE_BYTES, read_sheets
from railwear.files.tables.table import Table, split_rows
from railwear.files.text import fold, parse_number

MAX_TITLE_LINES = 500
_MAX_HEADER_CHARACTERS = 20_000
_SEPARATORS = (";", "\t", ",", "|", " ")
_UNIT_WORDS = {
    "m": ("metre", "metres", "meter", "meters", "米"),
    "km": ("kilometres", "kilometers", "公里", "千米"),
    "mm": ("millimetres", "millimeters", "毫米"),
    "ft": ("feet", "foot"),
    "in": ("inch", "inches"),
    "mile": ("miles",),
}


class NoHeaderError(InputError):
    """The file is not the kind of table that was asked for."""


def read_table(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, Iterable[str]] | None = None,
    units: Collection[str] = (),
    max_bytes: int = MAX_TABLE_BYTES,
) -> Table:
    """The table under the header that has all `required` columns and the most `optional` ones.

    A heading matches a name or one of its `aliases`, perhaps followed by one of the `units` (there or in
    the row below), whatever its case, spaces and punctuation. Titles, empty rows and other columns are
    passed over. In a workbook, the first visible sheet with such a header is read.
    """
    names = [*required, *optional]
    unit_words = {fold(word): unit for unit in units for word in (unit, *_UNIT_WORDS.get(unit, ()))}
    spellings = {
        fold(alias) + word: (name, unit)
        for word, unit in [*unit_words.items(), ("", "")]
        for name in names
        for alias in [name, *(aliases or {}).get(name, ())]
    }
    nearest: list[str] = []
    for lines, sheet in read_sheets(path, max_bytes):
        found, end, separator, headings = max(
            (
                ([spellings.get(fold(cell), ("", "")) for cell in row], end, separator, row)
                for end, separator, row in _headers(lines)
            ),
            key=lambda header: len({name for name, _ in header[0]} - {""}),
            default=([], 0, "", []),
        )
        present = [name for name, _ in found if name]
        nearest = max(nearest, present, key=len)
        if not present or not set(required) <= set(present):
            continue
        for name in present:
            if present.count(name) > 1:
                both = [repr(text) for text, (other, _) in zip(headings, found, strict=True) if other == name]
                raise InputError(f"{path}, line {end}: {both[0]} and {both[1]} both give {name}; rename or remove one")
        columns = {name: i for i, (name, _) in enumerate(found) if name}
        stated = {name: unit for name, unit in found if unit}
        below = next((row for _, s, row in _first_rows(lines[end : end + 1]) if s == separator), [])
        if _is_unit_row(below, (i for name, i in columns.items() if name not in stated), unit_words):
            end += 1
            for (name, _), cell in zip(found, below, strict=False):
                if name and (unit := unit_words.get(fold(cell))) and stated.setdefault(name, unit) != unit:
                    raise InputError(f"{path}, line {end}: {name} is in {stated[name]} and in {unit}; keep one unit")
        table = Table(path, sheet, headings, columns, lines[end:], end, separator, stated)
        if not len(table):
            raise InputError(f"{path}: no rows under the header; is it the right file?")
        return table
    missing = [name for name in required or names if name not in nearest]
    raise NoHeaderError(f"{path}: no header with the columns {', '.join(missing)}; add or rename them")


def read_columns(path: Path, names: Sequence[str]) -> np.ndarray:
    """The columns with these `names`, as a (rows, columns) array of finite numbers."""
    table = read_table(path, names)
    return np.column_stack([table.numbers(name) for name in names])


def read_numbers(path: Path, max_bytes: int = MAX_TABLE_BYTES) -> tuple[list[str], np.ndarray]:
    """The lines above the first row of two or more numbers, and the (rows, columns) array from there on."""
    for lines, sheet in read_sheets(path, max_bytes):
        starts = []
        for end, separator, row in _first_rows(lines):
            filled = [i for i, cell in enumerate(row) if cell]
            if len(filled) > 1 and all(math.isfinite(parse_number(row[i])) for i in filled):
                starts.append((end - 1, separator, filled))
        if starts:
            start, separator, filled = min(starts, key=lambda first: first[0])
            if separator == "\t" and (start, " ", filled) in starts:
                separator = " "  # which takes tabs too, as where the two are mixed
            columns = {f"column {i + 1}": i for i in filled}
            table = Table(path, sheet, [""] * (filled[-1] + 1), columns, lines[start:], start, separator)
            return lines[:start], np.column_stack([table.numbers(name) for name in columns])
    raise NoHeaderError(f"{path}: no rows of numbers; is it the right file?")


def _is_unit_row(cells: list[str], unitless: Iterable[int], units: Collection[str]) -> bool:
    """It has no number, and nothing but a unit or a dash under the headings that lack a unit."""
    words = {i: fold(cell) for i, cell in enumerate(cells) if fold(cell)}
    return (
        any(cells)
        and not any(math.isfinite(parse_number(cell)) for cell in cells)
        and all(words[i] in units for i in unitless if i in words)
        and (not words or any(word in units for word in words.values()))
    )


def _first_rows(lines: list[str]) -> Iterator[tuple[int, str, list[str]]]:
    """Every way to split the lines where a header may be: line number, separator and cells."""
    top = [line[:_MAX_HEADER_CHARACTERS].lstrip("# ") for line in lines[:MAX_TITLE_LINES]]
    for separator in _SEPARATORS:
        try:
            for end, row in split_rows(top, separator):
                yield end, separator, [cell.strip() for cell in row]
        except csv.Error:
            continue


def _headers(lines: list[str]) -> Iterator[tuple[int, str, list[str]]]:
    """The same, but spaces split a header only if as many values follow: titles and headings have spaces too."""
    splits = list(_first_rows(lines))
    for index, (end, separator, row) in enumerate(splits):
        below = (cells for _, _, cells in splits[index + 1 : index + 3] if len(cells) == len(row))
        if separator != " " or any(math.isfinite(parse_number(cell)) for cells in below for cell in cells):
            yield end, separator, row
