"""The table of measured wear: a row for each visit to a curve."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from railwear.errors import InputError
from railwear.files.tables import UserTable, read_known_table
from railwear.studies.alignment.geometry import Geometry
from railwear.studies.alignment.settings import AlignmentSimulation
from railwear.track.routes.curve_table import read_cant, read_gradients
from railwear.track.sections import LEAST_RADIUS_M

_WEAR = tuple(f"{rail}_{part}" for rail in ("outer", "inner") for part in ("side", "vertical", "wear"))
QUANTITIES = tuple(f"{name}_mm" for name in _WEAR)
"""Side wear, vertical wear and W of each rail, named as in `curve_measures`."""

_MOST_ROWS, _MOST_CURVES, _MAX_BYTES = 20_000, 1000, 10_000_000


@dataclass(frozen=True)
class Measured:
    """By row. Rows with the same geometry and speed are one curve, since the model cannot tell them apart."""

    names: list[str]
    curve: np.ndarray
    """The index into `curves`."""
    curves: np.ndarray
    """Rows of a Geometry's fields, and the speed [km/h]."""
    tonnes: np.ndarray
    wear_mm: np.ndarray
    """A column for each of QUANTITIES; NaN where it was not measured."""
    notes: list[str]


def read_measured(path: Path, settings: AlignmentSimulation, columns: Sequence[str] = ()) -> Measured:
    """What the table leaves out of a curve's geometry comes from the study's `settings`.

    `columns` holds the user's HEADING=NAME entries.
    """
    table = read_known_table(path, "measured_wear", columns, _MAX_BYTES)
    if len(table) > _MOST_ROWS:
        raise InputError(f"{path}: over the limit of {_MOST_ROWS} rows; keep a few visits to each curve")
    warnings = table.warnings
    wear = np.column_stack([table.quantity(name, blanks=True) for name in _WEAR])
    if not np.any(wear > 0):
        raise InputError(f"{path}: no wear above 0; fill in any of the columns {', '.join(QUANTITIES)}")
    tonnes = _tonnes(table, warnings)

    used = (tonnes > 0) & ~np.isnan(wear).all(axis=1)
    curves, index = np.unique(_curves(table, settings, warnings)[used], axis=0, return_inverse=True)
    if not 2 <= len(curves) <= _MOST_CURVES:
        raise InputError(
            f"{path}: {len(curves)} different curve(s) have a tonnage and a measurement; give 2 to {_MOST_CURVES}, "
            "so that each can be left out of the fit in turn"
        )
    notes = [f"{path.name}: {warning}." for warning in warnings]
    if not used.all():
        notes.append(f"{np.sum(~used)} row(s) without traffic or without a measurement were passed over.")
    names = [name or f"row {row + 1}" for row, name in enumerate(table.text("name")) if used[row]]
    return Measured(names, index.ravel(), curves, tonnes[used], np.maximum(wear[used], 0), notes)


def _tonnes(table: UserTable, warnings: list[str]) -> np.ndarray:
    """MGT is millions of gross tonnes, except in North America, where the tons are short."""
    if table.units.get("tonnage") == "mgt":
        if table.imperial_unit:
            raise table.unit_error("tonnage", "MGT may be tonnes or short tons", "million_short_tons")
        line = table.header.option((table.columns["tonnage"], "tonnage_million_short_tons"))
        warnings.append(f"MGT is taken as millions of metric tonnes; if they are short tons, add {line}")
    return 1e6 * table.quantity("tonnage")


def _curves(table: UserTable, settings: AlignmentSimulation, warnings: list[str]) -> np.ndarray:
    def column(name: str, default: np.ndarray | float) -> np.ndarray:
        values = table.quantity(name, blanks=True)
        return np.where(np.isnan(values), default, values)

    radius, cant = np.abs(table.quantity("radius")), read_cant(table, warnings)
    if (cant < 0).any():
        warnings.append(
            f"a negative cant is taken as adverse, with the inner rail raised, in {np.sum(cant < 0)} row(s)"
        )
    speed = column("speed", settings.speed_km_h)
    least = settings.rules.least_transition(np.abs(cant), speed)
    transition = np.minimum(*(column(f"{end}_transition", column("transition", least)) for end in ("entry", "exit")))
    circle = column("circle_length", settings.longest_circle_m)
    gradients = np.nan_to_num(read_gradients(table))
    for name, values, low, high, unit in (
        ("radius", radius, LEAST_RADIUS_M, 1e5, "m"),
        ("cant", cant, -200, 200, "mm"),
        ("speed", speed, 2, 600, "km/h"),
        ("transition", transition, 0, 2000, "m"),
        ("circle_length", circle, 10, 2e4, "m"),
        ("gradient", np.abs(gradients).max(axis=0), 0, 100, "per mille"),
    ):
        table.refuse((values < low) | (values > high), name, f"the {name} must be {low:g} to {high:g} {unit}")
    transition = np.where(transition > 0, transition, least)
    return np.column_stack([*Geometry(radius, circle, transition, cant, *gradients), speed])
