"""The table of measured wear: a row for each visit to a curve, or, as `railwear measure` writes it, to a rail."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from railwear.errors import InputError
from railwear.files.tables import UserTable, read_known_table
from railwear.files.text import fold
from railwear.studies.register.entries import BY_SIDE, Conditions, Simulators
from railwear.studies.register.places import RouteCurve
from railwear.tasks.calibration.sites import MeasuredCurve, sites_of_route, sites_of_table
from railwear.tasks.calibration.tonnage import carried_tonnes

GAUGE_ERROR_MM = 0.2
"""[E] About a wear gauge's error."""

_PARTS = ("side", "vertical", "wear")
_MOST_ROWS, _MOST_CURVES, _MAX_BYTES = 20_000, 1000, 10_000_000
_DEEPEST_MM = 30
_NOT_FIXED = ("false", "no", "0", "falsch", "faux")  # a spreadsheet saves False in its own language
_MOST_REGAINED_MM = 1.0  # [E] a reading that is lower than at the first visit by more is of another rail


@dataclass(frozen=True)
class Measured:
    sites: list[MeasuredCurve]
    readings: pd.DataFrame
    """A row for each figure: its `site`, as an index, `rail`, `part` (side, vertical, or wear for W), `tonnes`,
    `measured_mm`, `first_mm` when those tonnes began, and `ground_mm` off the top since then, NaN unless stated."""
    notes: list[str]


def read_measured(
    path: Path,
    simulators: Simulators,
    columns: Sequence[str] = (),
    route: Sequence[RouteCurve] = (),
    tonnage_mt: float | None = None,
    at_middle: bool = False,
) -> Measured:
    """The arguments are those of `calibrate`. What the table leaves out comes from the `route` and the study."""
    table = read_known_table(path, "measured_wear", columns, _MAX_BYTES)
    if len(table) > _MOST_ROWS:
        raise InputError(f"{path}: over the limit of {_MOST_ROWS} rows; keep a few visits to each curve")
    warnings = table.notes if "datum_fixed" in table else table.warnings  # the other columns are railwear's own
    if route:
        sites = sites_of_route(table, route, simulators.settings.track.gauge_mm, warnings)
    else:
        sites = sites_of_table(table, simulators[Conditions()], warnings)
    by_rail = not any(f"{rail}_{part}" in table for rail in BY_SIDE for part in _PARTS)
    rails = table.meanings("rail") if by_rail else np.full(len(table), "outer")
    loose = np.array([fold(cell) in _NOT_FIXED for cell in table.text("datum_fixed")])
    unplaced = ~loose & (np.isin(rails, ("", "?")) | (bool(route) & (np.array(table.text("name")) == "")))
    for rows, cause in (
        (loose, "whose datum is not fixed"),
        (unplaced, "that name no curve or no outer or inner rail"),
    ):
        warnings += [f"{rows.sum()} row(s) {cause} are passed over"] * bool(rows.any())
    sites = [None if is_out else site for site, is_out in zip(sites, loose | unplaced, strict=True)]

    numbers = {site: number for number, site in enumerate(dict.fromkeys(filter(None, sites)))}
    site_numbers = [numbers[site] if site else -1 for site in sites]

    def read(prefix: str, rails: list[str]) -> pd.DataFrame:
        tonnes = carried_tonnes(table, sites, rails, simulators, tonnage_mt, warnings)
        return _readings(table, pd.DataFrame({"site": site_numbers, "rail": rails, "tonnes": tonnes}), prefix)

    if by_rail:
        readings = read("", rails.tolist())
    else:
        readings = pd.concat([read(f"{rail}_", [rail] * len(table)) for rail in BY_SIDE])
    dated = readings[readings["tonnes"] >= 0]
    if by_rail:  # several profiles of one rail
        alike = dated.groupby(["site", "rail", "part", "tonnes"], as_index=False)
        dated = alike.agg({"measured_mm": "mean" if at_middle else "max", "ground_mm": "mean", "row": "min"})
    used = _since_first_visit(dated, table)
    if lost := len(set(readings["row"]) - set(_rows_like(used, readings))):
        warnings.append(f"{lost} row(s) are passed over for want of a tonnage, or of a second visit")
    notes = [f"{path.name}: {warning}." for warning in dict.fromkeys(warnings)]
    _check_enough(used, path, notes)
    kept, index = np.unique(used["site"], return_inverse=True)
    listed = list(numbers)
    return Measured([listed[i] for i in kept], used.assign(site=index).drop(columns="row"), notes)


def _readings(table: UserTable, visits: pd.DataFrame, prefix: str) -> pd.DataFrame:
    """One rail's figures, each in a row. W stays only where neither side nor vertical wear is given beside it."""
    usable = (visits["site"] >= 0).to_numpy()
    wear = {part: table.quantity(prefix + part, blanks=True) for part in _PARTS}
    for part, values in wear.items():
        remedy = f"wear must be -1 to {_DEEPEST_MM} mm; check the value and its unit"
        table.refuse(usable & ((values < -1) | (values > _DEEPEST_MM)), prefix + part, remedy)
    side, vertical, total = wear.values()
    wear = {
        "side": np.where(np.isnan(side), 2 * (total - vertical), side),
        "vertical": np.where(np.isnan(vertical), total - side / 2, vertical),
        "wear": np.where(np.isnan(side) & np.isnan(vertical), total, np.nan),
    }
    ground = table.quantity(f"{prefix}ground" if f"{prefix}ground" in table else "ground", blanks=True)
    rows = visits.assign(ground_mm=ground, row=range(len(table)), **wear)[usable]
    rows = rows.melt([*visits.columns, "ground_mm", "row"], _PARTS, "part", "measured_mm").dropna(subset="measured_mm")
    return rows.assign(measured_mm=rows["measured_mm"].clip(lower=0))


def _since_first_visit(readings: pd.DataFrame, table: UserTable) -> pd.DataFrame:
    """A reading at no tonnage is the first visit's. Where that found worn rails, later ones count only from it."""
    keys = ["site", "rail", "part"]
    first = readings[readings["tonnes"] == 0].groupby(keys, as_index=False)[["measured_mm", "ground_mm"]].mean()
    first.columns = [*keys, "first_mm", "first_ground_mm"]
    later = readings[readings["tonnes"] > 0].merge(first, "left", keys)
    was_worn = later["site"].isin(first["site"][first["first_mm"] > GAUGE_ERROR_MM])
    later = later[later["first_mm"].notna() | ~was_worn].fillna({"first_mm": 0.0, "first_ground_mm": 0.0})
    renewed = later["row"][later["measured_mm"] < later["first_mm"] - _MOST_REGAINED_MM]
    remedy = "the wear is less than at the first visit; if the rail was renewed, leave out the visits before that"
    table.refuse(np.isin(range(len(table)), renewed), None, remedy)
    later["ground_mm"] = (later["ground_mm"] - later.pop("first_ground_mm")).clip(lower=0)
    return later.sort_values(["site", "tonnes", "rail", "part"], ascending=[True, True, False, True], ignore_index=True)


def _rows_like(used: pd.DataFrame, readings: pd.DataFrame) -> pd.Series:
    """The table's rows that gave a reading which is used, or the first visit before one."""
    keys = ["site", "rail", "part", "tonnes"]
    return readings.merge(pd.concat([used[keys], used[keys].assign(tonnes=0.0)]).drop_duplicates())["row"]


def _check_enough(readings: pd.DataFrame, path: Path, notes: list[str]) -> None:
    count = readings["site"].nunique()
    if not 2 <= count <= _MOST_CURVES:
        cause = (
            f"{count} curve(s) have a tonnage and a measurement; give 2 to {_MOST_CURVES}, so that each can be left "
            "out of the fit in turn. A tonnage comes from the column tonnage_mt, --tonnage-mt, a --route with "
            "year_laid or carried_mt, or the dates of two visits."
        )
    elif (readings["measured_mm"] - readings["first_mm"]).max() <= GAUGE_ERROR_MM:
        cause = (
            f"no rail has worn by more than a gauge's error of {GAUGE_ERROR_MM} mm; check the unit, or measure later."
        )
    else:
        return
    raise InputError("\n".join([f"{path}: {cause}", *notes[:20]]))
