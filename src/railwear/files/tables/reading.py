"""Reads the tables of a file."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path

import numpy as np

from railwear.errors import InputError
from railwear.files.tables.cells import Cells
from railwear.files.tables.columns import table_under
from railwear.files.tables.header import Header, find_header, first_rows
from railwear.files.tables.mapping import IGNORE, ColumnChoice
from railwear.files.tables.sheets import MAX_TABLE_BYTES, Sheet, read_sheets
from railwear.files.tables.table import UserTable
from railwear.files.tables.vocabulary import TableKind, table_kind
from railwear.files.text import fold, parse_number


class NoHeaderError(InputError):
    """The file is not the kind of table that was asked for."""

    def __init__(self, message: str, recognised: int = 0) -> None:
        super().__init__(message)
        self.recognised = recognised
        """How many of that kind's columns it has."""


def read_table(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, Iterable[str]] | None = None,
    units: Collection[str] = (),
    max_bytes: int = MAX_TABLE_BYTES,
    columns: Sequence[str] = (),
) -> UserTable:
    """As `read_known_table`, for the header that has all `required` columns and the most `optional` ones.

    A heading matches a name or one of its `aliases`, perhaps followed by one of the `units`.
    """
    return _first_table(path, TableKind.of(required, optional, aliases or {}, units), columns, max_bytes)


def read_known_table(path: Path, kind: str, columns: Sequence[str] = (), max_bytes: int = MAX_TABLE_BYTES) -> UserTable:
    """A table of a `kind` that vocabulary.yaml lists, from the first visible sheet that has its header.

    Headings match whatever their case, spaces and punctuation, and their units may stand in the row below.
    Titles, empty rows and other columns are passed over. `columns` holds the user's HEADING=NAME entries.
    """
    return _first_table(path, table_kind(kind), columns, max_bytes)


def read_known_tables(
    path: Path, kinds: Sequence[str], columns: Sequence[str] = (), max_bytes: int = MAX_TABLE_BYTES
) -> tuple[list[UserTable], list[str]]:
    """Each sheet's table, as the first of the `kinds` whose header it has; and the names of the other sheets."""
    found = list(_headers(path, [table_kind(kind) for kind in kinds], columns, max_bytes))
    complete = [(header, sheet) for header, sheet in found if header.is_complete]
    _check([header for header, _ in complete or found], path)
    others = [sheet.name for header, sheet in found if not header.is_complete and any(map(str.strip, sheet.lines))]
    return [table_under(header, sheet, path) for header, sheet in complete], others


def read_columns(path: Path, names: Sequence[str]) -> np.ndarray:
    """The columns with these `names`, as a (rows, columns) array of finite numbers."""
    table = read_table(path, names)
    return np.column_stack([table.numbers(name) for name in names])


def read_numbers(path: Path, max_bytes: int = MAX_TABLE_BYTES) -> tuple[list[str], np.ndarray]:
    """The lines above the first row of two or more numbers, and the (rows, columns) array from there on."""
    for lines, sheet in read_sheets(path, max_bytes):
        starts = []
        for end, separator, row in first_rows(lines):
            filled = [i for i, cell in enumerate(row) if cell]
            if len(filled) > 1 and all(math.isfinite(parse_number(row[i])) for i in filled):
                starts.append((end - 1, separator, filled))
        if starts:
            start, separator, filled = min(starts, key=lambda first: first[0])
            if separator == "\t" and (start, " ", filled) in starts:
                separator = " "  # which takes tabs too, as where the two are mixed
            source = f"{path}, sheet {sheet!r}" if sheet else str(path)
            cells = Cells(source, lines[start:], start, separator, [""] * (filled[-1] + 1))
            return lines[:start], np.column_stack([cells.numbers(index) for index in filled])
    raise NoHeaderError(f"{path}: no rows of numbers; is it the right file?")


def _headers(
    path: Path, kinds: Sequence[TableKind], columns: Sequence[str], max_bytes: int
) -> Iterator[tuple[Header, Sheet]]:
    """For each sheet, the first kind's header that is complete, or else the nearest to it."""
    choices = [ColumnChoice.parse(text) for text in ([columns] if isinstance(columns, str) else columns)]
    for sheet in read_sheets(path, max_bytes):
        splits = list(first_rows(sheet.lines))
        headers = [find_header(splits, kind, choices) for kind in kinds]
        nearest = max(reversed(headers), key=lambda header: header.recognised)
        yield next((header for header in headers if header.is_complete), nearest), sheet


def _first_table(path: Path, kind: TableKind, columns: Sequence[str], max_bytes: int) -> UserTable:
    tried = []
    for header, sheet in _headers(path, [kind], columns, max_bytes):
        if header.is_complete:
            _check([header], path)
            return table_under(header, sheet, path)
        tried.append(header)
    raise _fault(tried, path) or NoHeaderError(f"{path}: it has no visible sheet; unhide one")


def _check(headers: list[Header], path: Path) -> None:
    if fault := _fault(headers, path):
        raise fault


def _fault(headers: list[Header], path: Path) -> NoHeaderError | None:
    """A choice of the user's that applies to no header, or the columns that the nearest header lacks."""
    if not headers:
        return None
    best = max(headers, key=lambda header: (header.recognised, len(header.headings)))
    for choice in best.choices:
        if not any(choice in header.chosen for header in headers):
            return NoHeaderError(f"{path}: {_unmet(choice, best)}", best.recognised)
    if best.is_complete:
        return None
    kind = best.kind
    needs = kind.lacks(best.names) or [[name] for name in kind.columns]
    missing = ", ".join(kind.columns[need[0]].label() for need in needs)
    purpose = f", which {kind.title} needs" if kind.title else ""
    return NoHeaderError(f"{path}: no header with the columns {missing}{purpose}.{best.remedy(needs)}", best.recognised)


def _unmet(choice: ColumnChoice, header: Header) -> str:
    """Why a choice applies to no column."""
    folded = {fold(heading): heading for heading in header.headings if heading}
    if fold(choice.heading) in folded or choice.heading.startswith("#"):
        labels = [column.label(unit) for column in header.kind.columns.values() for unit in column.sizes or [""]]
        near = get_close_matches(choice.target, [*labels, IGNORE])
        names = near or [column.label() for column in header.kind.columns.values()]
        return (
            f"in {choice.text!r}, {choice.target!r} is no name or unit for that column; choose from {', '.join(names)}"
        )
    if fold(choice.target) in folded:
        return f"in {choice.text!r}, the file's heading comes first; write {f'{choice.target}={choice.heading}'!r}"
    near = get_close_matches(fold(choice.heading), folded) or list(folded)[:30]
    return f"no column is headed {choice.heading!r}; choose from {', '.join(repr(folded[text][:60]) for text in near)}"
