"""Settles which column is which, from the header and the cells, and asks where that is in doubt."""

import math
import re
from pathlib import Path

from railwear.errors import InputError
from railwear.files.tables.cells import Cells, is_blank, is_comment
from railwear.files.tables.header import Header, first_rows, has_number
from railwear.files.tables.mapping import IGNORE, label_for
from railwear.files.tables.sheets import Sheet
from railwear.files.tables.table import UserTable, worded_gradient
from railwear.files.tables.vocabulary import KnownColumn
from railwear.files.text import fold, parse_number

_NUMBERED_NAME = re.compile(r"# \d+\w?")
_TOTALS = re.compile(
    r"\s*(?:(?:sub|grand )?tot(?:als?)?\b.*|sum|summe|gesamt|average|mean|[合总小共]\s*计|平均)[\s:]*", re.IGNORECASE
)
_VALUE = re.compile(r"\W{0,2}(?:[A-Za-z]{1,3}\W{0,2})?\d[^a-z]{0,30}[a-z ]{0,6}(?:\d+ ?[a-z]{0,6})?")
"""A number, however it is dressed: 12,5 or K12+300 or R 400 m."""


def table_under(header: Header, sheet: Sheet, path: Path) -> UserTable:
    """The table of a sheet whose header has the columns that its kind needs."""
    source = f"{path}, sheet {sheet.name!r}" if sheet.name else str(path)
    unit_row = _unit_row(header, sheet.lines)
    start = header.line + bool(unit_row)
    measured = [i for i in range(len(header.headings)) if any(column.unit for column in _candidates(header, i))]
    is_passed_over = _Notes(measured, header.kind.ends_at_total) if header.kind.note_rows else is_comment
    cells = Cells(source, sheet.lines[start:], start, header.separator, header.headings, is_passed_over)
    if not len(cells):
        raise InputError(f"{source}: no rows under the header; is it the right file?")
    table = UserTable(path, sheet.name, header, cells, {}, {})
    chosen = set(header.chosen.values())
    for index in sorted(range(len(header.headings)), key=lambda i: i not in chosen):
        name, unit = _reading(header, cells, index)
        if name in table:
            gives_way = index not in chosen and (table.columns[name] in chosen or header.kind.columns[name].repeats)
            if not gives_way and not (table.text(name) == cells.text(index) and unit in ("", table.units.get(name))):
                raise InputError(
                    f"{source}, line {header.line}: {table.heading(name)!r} and {header.headings[index]!r} both give "
                    f"{name}; remove one, or set it aside with:{header.offer((index, IGNORE))}"
                )
        elif name != IGNORE:
            table.columns[name] = index
            if unit := _unit(table, name, unit, "".join(unit_row[index : index + 1])):
                table.units[name] = unit
    _ask_about_unknown_columns(table)
    return table


def _candidates(header: Header, index: int) -> list[KnownColumn]:
    readings = header.readings[index] if index < len(header.readings) else []
    return [header.kind.columns[name] for name, _ in readings if name != IGNORE]


def _unit_row(header: Header, lines: list[str]) -> list[str]:
    """The row under the header, if it has no number, and units or nothing but dashes."""
    below = first_rows(lines[header.line : header.line + 1])
    cells = next((row for _, separator, row in below if separator == header.separator), [])
    words = {i: fold(cell) for i, cell in enumerate(cells) if fold(cell)}
    has_unit = any(
        word in column.unit_spellings or (column.unit and cells[i][0] in "([\uff08")
        for i, word in words.items()
        for column in _candidates(header, i)
    )
    return cells if any(cells) and not has_number(cells) and (has_unit or not words) else []


def _unit(table: UserTable, name: str, stated: str, below: str) -> str:
    """The unit that the user, the heading or the cell `below` it states."""
    column, index = table.kind.columns[name], table.columns[name]
    if not fold(below) or not column.sizes or (stated and index in table.header.chosen.values()):
        return stated
    unit = column.unit_spellings.get(fold(below), "")
    if not unit and not stated:
        raise table.unit_error(name, f"its unit {below[:20]!r} is unknown", next(iter(column.sizes)))
    if unit and stated and unit != stated:
        place = f"{table.cells.source}, line {table.header.line + 1}"
        raise InputError(f"{place}: {name} is in {stated} and in {unit}; keep one unit")
    return stated or unit


class _Notes:
    """Tells a table's comments, notes and totals from its data, row by row from the top."""

    def __init__(self, measured: list[int], ends_at_total: bool) -> None:
        self._measured, self._ends_at_total = measured, ends_at_total
        self._after_total = self._has_ended = False

    def __call__(self, row: list[str]) -> bool:
        """A note has one cell of text, or no value in the measured columns. "# 12" may be a row's name."""
        if self._has_ended or (
            is_comment(row) and (0 in self._measured or not _NUMBERED_NAME.fullmatch(row[0].strip()))
        ):
            return True
        first, *others = (cell for cell in row if cell.strip())
        has_value = any(_VALUE.fullmatch(row[i].strip()) for i in self._measured if i < len(row))
        is_note = not has_value or not (others or has_number([first]))
        self._has_ended = self._ends_at_total and self._after_total and is_note
        self._after_total = bool(_TOTALS.fullmatch(first))
        return is_note or self._after_total


def _filled(cells: Cells, index: int) -> set[str]:
    return {cell for cell in set(cells.text(index)) if not is_blank(cell)}


def _reading(header: Header, cells: Cells, index: int) -> tuple[str, str]:
    """The first of a heading's readings that suits its cells."""
    readings = header.readings[index]
    if len(readings) < 2:
        return readings[0] if readings else (IGNORE, "")
    filled = _filled(cells, index)
    for column, reading in zip(_candidates(header, index), readings, strict=True):
        if column.words:
            suits = 2 * sum(fold(cell) in column.meanings for cell in filled) > len(filled)
        else:
            suits = not column.unit or any(
                math.isfinite(parse_number(c)) or worded_gradient(c) > -math.inf for c in filled
            )
        if suits:
            return reading
    return IGNORE, ""


def _may_be(column: KnownColumn, is_hinted: bool, filled: set[str]) -> bool:
    words = {column.meanings.get(fold(cell)) for cell in filled} if column.words else {None}
    if None not in words and words - {"curve", "straight"}:
        return True
    if not is_hinted:
        return False
    if column.unit:
        return any(character.isdigit() for cell in filled for character in cell)
    return bool(column.words) or len(filled) > 1


def _ask_about_unknown_columns(table: UserTable) -> None:
    """A column that may hold something which the table otherwise lacks is never passed over."""
    kind, header = table.kind, table.header
    lacking = [
        column
        for column in kind.columns.values()
        if (column.hints or column.words) and not any(name in table for name in (column.name, *column.covered_by))
    ]
    settled = {*table.columns.values(), *header.chosen.values()}
    doubts: dict[int, KnownColumn] = {}
    for index, heading in enumerate(table.headings):
        suspects = [column for column in lacking if column.words or kind.hints_at(column, heading)]
        if index not in settled and suspects and (filled := _filled(table.cells, index)):
            found = [column for column in suspects if _may_be(column, kind.hints_at(column, heading), filled)]
            if found:  # "Line speed" is a speed and no line, so quantities come first
                doubts[index] = max(found, key=lambda column: (bool(column.unit), bool(column.words)))
    if doubts:
        causes = [f"{table.headings[i] or f'column {i + 1}'!r} may hold the {c.name}" for i, c in doubts.items()]
        first = {column.name: index for index, column in reversed(doubts.items())}
        targets = [(i, label_for(table.headings[i], c) if first[c.name] == i else IGNORE) for i, c in doubts.items()]
        raise InputError(
            f"{table.cells.source}: {', and '.join(causes)}. Say what it holds, or write {IGNORE} after the = "
            f"if it is something else:{header.offer(*targets)}"
        )
