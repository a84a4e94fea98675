"""The traffic that each measured rail had carried: as stated, or from dates and the study's timetable."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from railwear.errors import InputError
from railwear.files.tables import UserTable
from railwear.files.tables.cells import is_blank
from railwear.simulation.operation import Tonnage
from railwear.tasks.calibration.sites import Site

_OTHER_DATE_FORMATS = ("%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y")


def carried_tonnes(
    table: UserTable,
    sites: Sequence[Site | None],
    rails: Sequence[str],
    traffic: Tonnage,
    tonnage_mt: float | None,
    warnings: list[str],
) -> np.ndarray:
    """By row, from the first of the sources below that gives it; NaN if none does, or if the row has no site.

    The timetable's traffic is that at the table's latest date.
    """
    tonnes, usable = _stated_tonnes(table, warnings), np.array([site is not None for site in sites])
    if not np.isnan(tonnes[usable]).any():
        return tonnes
    years = _years(table)
    latest = np.nanmax(years) if np.isfinite(years).any() else _as_years(pd.Series([pd.Timestamp.now()]))[0]

    def since_latest(years: np.ndarray) -> np.ndarray:
        return np.array([traffic.after(year - latest) for year in years])

    visit = since_latest(years)
    registered, laid = _register(sites, warnings)
    earliest = pd.Series(visit).groupby([list(map(id, sites)), list(rails)]).transform("min").to_numpy()
    by_timetable = f"at the study's {traffic.a_year / 1e6:.3g} Mt a year"
    sources = {
        "the one that was given, since new": 1e6 * (tonnage_mt or np.nan) + np.nan_to_num(visit),
        "the route's, since new": registered + np.nan_to_num(visit),
        f"counted from the middle of the year laid, {by_timetable}": np.nan_to_num(visit) - since_latest(laid + 0.5),
    }
    if "tonnage" not in table:
        sources[f"counted from the rail's first visit, {by_timetable}"] = visit - earliest
    for text, values in sources.items():
        if (taken := usable & np.isnan(tonnes) & np.isfinite(values)).any():
            tonnes = np.where(taken, values, tonnes)
            warnings.append(f"in {taken.sum()} row(s), the tonnage is {text}")
    return tonnes


def _stated_tonnes(table: UserTable, warnings: list[str]) -> np.ndarray:
    """MGT is millions of gross tonnes, except in North America, where the tons are short."""
    if table.units.get("tonnage") == "mgt":
        if table.imperial_unit:
            raise table.unit_error("tonnage", "MGT may be tonnes or short tons", "million_short_tons")
        line = table.header.option((table.columns["tonnage"], "tonnage_million_short_tons"))
        warnings.append(f"MGT is taken as millions of metric tonnes; if they are short tons, add {line}")
    return 1e6 * table.quantity("tonnage", blanks=True)


def _register(sites: Sequence[Site | None], warnings: list[str]) -> np.ndarray:
    """Two rows: the tonnes and the year laid that the route gives for each site, or NaN."""
    found, read = np.full((2, len(sites)), np.nan), {}
    for row, site in enumerate(sites):
        if site and site.on_route and (table := site.on_route.route.table):
            if id(table) not in read:
                laid = table.numbers("year_laid", blanks=True)
                table.refuse((laid < 1850) | (laid > 2200), "year_laid", "give a year, such as 2015")
                read[id(table)] = np.array([_stated_tonnes(table, warnings), laid])
            found[:, row] = read[id(table)][:, site.on_route.curve.rows[0]]
    return found


def _years(table: UserTable) -> np.ndarray:
    """Each row's date as a number of years; NaN where there is none."""
    cells = pd.Series([None if is_blank(cell) else cell for cell in table.text("date")], dtype=object)
    years = _as_years(pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True))
    if (rest := np.isnan(years) & cells.notna().to_numpy()).any():
        tried = (_as_years(pd.to_datetime(cells[rest], format=form, errors="coerce")) for form in _OTHER_DATE_FORMATS)
        readings = {tuple(reading) for reading in tried if np.isfinite(reading).all()}
        if len(readings) != 1:
            cause = "day and month may be either way" if readings else "not all dates can be read"
            raise InputError(f"{table.place(int(rest.argmax()), 'date')}: {cause}; write them like 2026-03-01")
        years[rest] = readings.pop()
    return years


def _as_years(dates: pd.Series) -> np.ndarray:
    return np.array(dates.dt.year + (dates.dt.day_of_year - 1) / 365.25, float)
