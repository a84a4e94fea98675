"""The cells of a register, row by row, as the facts that they state."""

import math
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from railwear.contact.settings import Lubrication
from railwear.errors import InputError
from railwear.files.tables import UserTable
from railwear.files.tables.cells import is_blank
from railwear.files.text import fold, parse_number
from railwear.profiles import RAILS
from railwear.studies.alignment.settings import CurveSimulation
from railwear.studies.register.entries import BY_SIDE
from railwear.wear.steels import GRADES

Facts = dict[tuple[str, str], Any]
"""By rail and by what is stated. The rail is outer, inner, or empty for whichever the row is about."""

MEASURED = ("side_mm", "vertical_mm", "crack_mm", "profile")

_YEAR = re.compile(r"(?<!\d)(?:18|19|20|21)\d\d(?!\d)")
_LUBRICATION_WORDS = {
    "dry": "no n false 0 dry unlubricated nein 无 否",
    "grease": "yes y true 1 x grease greased lubricated lubricator gaugeface ja 有 是",
    "friction_modifier": "frictionmodifier modifier fm tor topofrail",
    "grease_and_friction_modifier": "greaseandfrictionmodifier greasefrictionmodifier greaseandmodifier",
}
_LUBRICATION = {
    word: Lubrication.model_validate(kind) for kind, words in _LUBRICATION_WORDS.items() for word in words.split()
}
_SECTIONS = {fold(name): name for name in RAILS}
_GRADES = {fold(name): name for name in GRADES}


def read_facts(table: UserTable, settings: CurveSimulation, year: float, notes: list[str]) -> list[Facts]:
    """For each row. No year may be later than `year`."""
    facts: list[Facts] = [{} for _ in range(len(table))]

    def numbers(column: str, rail: str, name: str) -> None:
        for row, value in enumerate(table.quantity(column, blanks=True).tolist() if column in table else ()):
            if not math.isnan(value):
                facts[row][rail, name] = max(value, 0.0)  # a gauge may read a little under 0

    def words(column: str, rail: str, name: str, read: Callable[[str], Any]) -> None:
        read = cache(read)
        for row, cell in enumerate(table.text(column)):
            if not is_blank(cell) or (name == "lubrication" and fold(cell) == "none"):
                try:
                    facts[row][rail, name] = read(cell)
                except ValueError as fault:
                    raise InputError(f"{table.place(row, column)}: found {cell[:60]!r}; {fault}") from None

    folder = table.path.parent
    for rail in ("", *BY_SIDE):
        own = f"{rail}_" * bool(rail)
        if rail or not _is_section_of_line(table, notes):
            words(f"{own}section", rail, "section", lambda cell: _section(cell, folder))
        words(f"{own}rail_grade", rail, "grade", _grade)
        words(f"{own}lubrication", rail, "lubrication", _lubrication)
        words(f"{own}year_laid", rail, "year_laid", lambda cell: _year(cell, year))
        words(f"{own}profile", rail, "profile", lambda cell: _file(cell, folder, "give a measured profile's path"))
        numbers(f"{own}carried", rail, "carried_mt")
        for name in ("side", "vertical", "crack"):
            numbers(f"present_{own}{name}", rail, f"{name}_mm")
    for column in ("date", "year_measured"):
        words(column, "", "year_measured", lambda cell: _year(cell, year))
    numbers("annual_tonnage", "", "mt_per_year")
    words("trains", "", "trains", lambda cell: _trains(cell, settings))
    return facts


def _is_section_of_line(table: UserTable, notes: list[str]) -> bool:
    """A column that is headed only "section", and names no rail, may well hold the sections of the line."""
    cells = {cell for cell in table.text("section") if not is_blank(cell)}
    if not cells or fold(table.heading("section")) != "section" or table.kind.name == "register":
        return False
    if any(fold(cell) in _SECTIONS or (table.path.parent / cell[:200]).is_file() for cell in cells):
        return False
    notes.append(f"{table.path}: the column {table.heading('section')!r} names no known rail, and is not used")
    return True


def _file(cell: str, folder: Path, remedy: str) -> str:
    path = folder / cell[:200].replace("\\", "/")
    if not path.is_file():
        raise ValueError(f"{remedy}, counted from the table's folder")
    return str(path)


def _section(cell: str, folder: Path) -> str:
    return _SECTIONS.get(fold(cell)) or _file(cell, folder, f"give one of {', '.join(RAILS)}, or a file's path")


def _grade(cell: str) -> str:
    if fold(cell) not in _GRADES:
        raise ValueError(f"give one of the grades {', '.join(GRADES)}")
    return _GRADES[fold(cell)]


def _lubrication(cell: str) -> Lubrication:
    if (word := "dry" if fold(cell) == "none" else fold(cell)) not in _LUBRICATION:
        raise ValueError(f"write {', '.join(_LUBRICATION_WORDS)}")
    return _LUBRICATION[word]


def _year(cell: str, latest: float) -> float:
    """From a year, which may have decimals, or from a date."""
    found, number = _YEAR.findall(cell), parse_number(cell)
    if len(found) != 1:
        raise ValueError("give a year in four digits, or a date that has one")
    year = number if int(found[0]) <= number < int(found[0]) + 1 else float(found[0])
    if year >= math.floor(latest) + 1:
        raise ValueError(f"that is after {latest:g}, the year from which lives are counted")
    return year


def _trains(cell: str, settings: CurveSimulation) -> tuple[str, ...] | None:
    """None where all run."""
    known = {fold(train.name): train.name for train in settings.trains if train.name}
    names = {fold(cell)} if fold(cell) in known else set(map(fold, re.split(r"[+,;&]| and ", cell)))
    if names != {"all"} and not names <= known.keys():
        raise ValueError(f"write all, or names of the study's trains with + between them ({', '.join(known.values())})")
    return None if names == {"all"} or len(names) == len(settings.trains) else tuple(sorted(names))
