"""Finds the header among a sheet's first lines."""

import csv
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from itertools import zip_longest

from railwear.files.tables.cells import split_rows
from railwear.files.tables.mapping import IGNORE, ColumnChoice, as_options, entry, label_for, likeness, offer
from railwear.files.tables.vocabulary import TableKind
from railwear.files.text import parse_number

MAX_TITLE_LINES = 500
_MAX_HEADER_CHARACTERS = 20_000
_SEPARATORS = (";", "\t", ",", "|", " ")
_NEAR = 0.55
_LISTED = 30

SplitLine = tuple[int, str, list[str]]
"""A line's number, a separator, and the cells that it gives."""


@dataclass(frozen=True)
class Header:
    """A row read as the header of a kind of table."""

    kind: TableKind
    line: int
    """The number of its last line."""
    separator: str
    headings: list[str]
    readings: list[list[tuple[str, str]]]
    """For each heading, the columns that it may be, with the unit that it states."""
    choices: Sequence[ColumnChoice] = ()
    chosen: dict[ColumnChoice, int] = field(default_factory=dict)
    """The column to which each of the user's `choices` applies."""

    @property
    def names(self) -> set[str]:
        return {name for readings in self.readings for name, _ in readings} - {IGNORE}

    @property
    def recognised(self) -> int:
        """How many different columns it has."""
        return len({readings[0][0] for readings in self.readings if readings} - {IGNORE})

    @property
    def is_complete(self) -> bool:
        return bool(self.names) and not self.kind.lacks(self.names)

    def offer(self, *targets: tuple[int, str]) -> str:
        """The lines to paste that give each of these columns, by index, a name."""
        return offer((entry(self.headings, index, target) for index, target in targets), self.choices)

    def option(self, *targets: tuple[int, str]) -> str:
        """The same as a few words within a warning."""
        return as_options(entry(self.headings, index, target) for index, target in targets)

    def remedy(self, needs: Sequence[Sequence[str]]) -> str:
        """How to supply a column of each list: by the nearest unknown headings, or after the template."""
        free = [i for i, readings in enumerate(self.readings) if not readings and self.headings[i]][:_LISTED]
        text = f" The unknown headings are {', '.join(repr(self.headings[i][:60]) for i in free)}." if free else ""
        text += f" {self.kind.template} shows the layout." if self.kind.template else ""
        near = []
        for need in needs:
            scored = [(likeness(self.headings[i], self.kind.columns[name]), i, name) for name in need for i in free]
            score, index, name = max(scored, key=lambda match: match[0], default=(0.0, 0, ""))
            if score >= _NEAR:
                near.append((index, label_for(self.headings[index], self.kind.columns[name])))
                free.remove(index)
        if near:
            return f"{text} If the nearest match is right, add:{self.offer(*near)}"
        wanted = [f"HEADING={self.kind.columns[need[0]].label()}" for need in needs[:1]]
        return f"{text} To name a column, fill in and add:{offer(wanted, self.choices)}" if free else text


def first_rows(lines: list[str]) -> Iterator[SplitLine]:
    """Every way to split the lines where a header may be."""
    top = [line[:_MAX_HEADER_CHARACTERS].lstrip("# ") for line in lines[:MAX_TITLE_LINES]]
    for separator in _SEPARATORS:
        try:
            for end, row in split_rows(top, separator):
                yield end, separator, [cell.strip() for cell in row]
        except csv.Error:
            continue


def has_number(cells: Sequence[str]) -> bool:
    return any(map(_is_number, cells))


@lru_cache(maxsize=8192)  # the same lines are searched for each kind's header
def _is_number(cell: str) -> bool:
    return math.isfinite(parse_number(cell))


def find_header(splits: list[SplitLine], kind: TableKind, choices: Sequence[ColumnChoice]) -> Header:
    """The row, or pair of rows, with the most of the kind's columns; failing any, the widest above numbers."""
    readings = cache(kind.readings)

    def read(line: int, separator: str, headings: list[str]) -> Header:
        found, chosen = [readings(heading) for heading in headings], {}
        for choice in choices if choices and (any(found) or not has_number(headings)) else ():
            for index, heading in enumerate(headings):
                if reading := choice.reading(kind, index, heading):
                    found[index], chosen[choice] = [reading], index
        return Header(kind, line, separator, headings, found, choices, chosen)

    def joined(above: SplitLine, below: SplitLine) -> Header:
        """A heading that spans several columns stands in the first of them."""
        headings, span = [], ""
        for top, bottom in zip_longest(above[2], below[2], fillvalue=""):
            span = top or span
            ways = [f"{span} {bottom}", f"{bottom} {span}", bottom] if bottom else []
            headings.append(next((way.strip() for way in ways if readings(way)), f"{top} {bottom}".strip()))
        return read(below[0], below[1], headings)

    best, best_rank, place = Header(kind, 0, "", [], []), (False, 0, False, 0), 0
    for index, (line, separator, row) in enumerate(splits):
        above_numbers = any(
            len(cells) == len(row) and has_number(cells) for _, _, cells in splits[index + 1 : index + 3]
        )
        if separator == " " and not above_numbers:  # titles and headings have spaces too
            continue
        header = read(line, separator, row)
        is_likely = not header.is_complete and above_numbers and separator != " " and not has_number(row)
        rank = (header.is_complete, header.recognised, is_likely, is_likely * len(row))
        if rank > best_rank:
            best, best_rank, place = header, rank, index
    for first in (place - 1, place) if kind.note_rows else ():
        pair = splits[max(first, 0) : first + 2]
        if len(pair) == 2 and all(s == best.separator != " " and not has_number(row) for _, s, row in pair):
            best = max(best, joined(*pair), key=lambda header: (header.is_complete, header.recognised))
    return replace(best, choices=choices)
