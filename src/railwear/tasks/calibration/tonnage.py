"""The traffic that each measured rail had carried: as stated, or from dates and the traffic a year."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from railwear.errors import InputError
from railwear.files.tables import UserTable
from railwear.files.tables.cells import is_blank
from railwear.studies.alignment.measures import SIDE
from railwear.studies.register.entries import Simulators
from railwear.tasks.calibration.sites import MeasuredCurve

_OTHER_DATE_FORMATS = ("%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y")


def carried_tonnes(
    table: UserTable,
    sites: Sequence[MeasuredCurve | None],
    rails: Sequence[str],
    simulators: Simulators,
    tonnage_mt: float | None,
    warnings: list[str],
) -> np.ndarray:
    """By row, from the first of the sources below that gives it; NaN if none does, or if the row has no site.

    The traffic a year, and any tonnage that is not the row's own, are those at the table's latest date.
    """
    tonnes, usable = _stated_tonnes(table, warnings), np.array([site is not None for site in sites])
    if not np.isnan(tonnes[usable]).any():
        return tonnes
    years = _years(table)
    latest = np.nanmax(years) if np.isfinite(years).any() else _as_years(pd.Series([pd.Timestamp.now()]))[0]
    visit, registered, laid = np.full((3, len(table)), np.nan)  # tonnes; the visit's and the laying's from `latest`
    for row, (site, rail) in enumerate(zip(sites, rails, strict=True)):
        if site:
            traffic, past = simulators[site.entry.conditions].tonnage, site.entry.pasts[SIDE[rail]]
            carried_mt, year_laid = np.array([past.carried_mt, past.year_laid], float)
            visit[row], registered[row] = traffic.after(years[row] - latest), 1e6 * carried_mt
            laid[row] = traffic.after(year_laid + 0.5 * (year_laid % 1 == 0) - latest)
    sources = {
        "the one that was given, since new": 1e6 * (tonnage_mt or np.nan) + np.nan_to_num(visit),
        "the register's, since new": registered + np.nan_to_num(visit),
        "counted from the middle of the year laid, by the traffic a year": np.nan_to_num(visit) - laid,
    }
    if "tonnage" not in table:
        earliest = pd.Series(visit).groupby([list(map(id, sites)), list(rails)]).transform("min").to_numpy()
        sources["counted from the rail's first visit, by the traffic a year"] = visit - earliest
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
