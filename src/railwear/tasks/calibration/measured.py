"""The table of measured wear: a row for each visit to a curve."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from railwear.errors import InputError
from railwear.files.tables import Table, read_table
from railwear.studies.alignment.geometry import Geometry
from railwear.studies.alignment.settings import AlignmentSimulation
from railwear.track.routes.curve_table import ALIASES, SCALES, read_column, refuse
from railwear.track.sections import LEAST_RADIUS_M

_RAILS = {"outer": ("outer", "high"), "inner": ("inner", "low")}
_PARTS = {
    "side": ("side wear", "side", "lateral wear"),
    "vertical": ("vertical wear", "vertical"),
    "wear": ("wear", "w"),
}
_WEAR_ALIASES = {
    f"{rail}_{part}": [
        f"{word}{middle} {spelling}" for word in words for middle in ("", " rail") for spelling in spellings
    ]
    for rail, words in _RAILS.items()
    for part, spellings in _PARTS.items()
}
QUANTITIES = tuple(f"{name}_mm" for name in _WEAR_ALIASES)
"""Side wear, vertical wear and W of each rail, named as in `curve_measures`."""

_GEOMETRY = ("name", "speed", "circle_length", "transition", "entry_transition", "exit_transition")
_GRADIENTS = ("gradient", "entry_gradient", "exit_gradient")
_TONNES_PER = {"mt": 1e6, "million t": 1e6, "t": 1.0}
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


def read_measured(path: Path, settings: AlignmentSimulation) -> Measured:
    """What the table leaves out of a curve's geometry comes from the study's `settings`."""
    units = [*(unit for scales in SCALES.values() for unit in scales), *_TONNES_PER]
    aliases = ALIASES | _WEAR_ALIASES | {"tonnage": ["traffic", "gross tonnage", "cumulative tonnage"]}
    optional = [*_GEOMETRY, *_GRADIENTS, *_WEAR_ALIASES]
    table = read_table(path, ["radius", "cant", "tonnage"], optional, aliases, units, _MAX_BYTES)
    if len(table) > _MOST_ROWS:
        raise InputError(f"{path}: over the limit of {_MOST_ROWS} rows; keep a few visits to each curve")
    wear = np.column_stack([read_column(table, "cant", name, blanks=True) for name in _WEAR_ALIASES])
    if not np.any(wear > 0):
        raise InputError(f"{path}: no wear above 0; fill in any of the columns {', '.join(QUANTITIES)}")
    for name, column in zip(_WEAR_ALIASES, wear.T, strict=True):
        refuse(table, (column < -1) | (column > 30), name, "wear must be -1 to 30 mm; check the value and its unit")
    if (unit := table.units.get("tonnage", "mt")) not in _TONNES_PER:
        raise InputError(f"{table.place(0, 'tonnage')}: the unit must be Mt or t")
    tonnes = table.numbers("tonnage") * _TONNES_PER[unit]
    refuse(table, (tonnes < 0) | (tonnes > 1e10), "tonnage", "must be 0 to 10000 Mt; check the value and its unit")

    used = (tonnes > 0) & ~np.isnan(wear).all(axis=1)
    curves, index = np.unique(_curves(table, settings)[used], axis=0, return_inverse=True)
    if not 2 <= len(curves) <= _MOST_CURVES:
        raise InputError(
            f"{path}: {len(curves)} different curve(s) have a tonnage and a measurement; give 2 to {_MOST_CURVES}, "
            "so that each can be left out of the fit in turn"
        )
    notes = [f"{path.name}: {warning}." for warning in table.warnings]
    if not used.all():
        notes.append(f"{np.sum(~used)} row(s) without traffic or without a measurement were passed over.")
    names = [name or f"row {row + 1}" for row, name in enumerate(table.text("name")) if used[row]]
    return Measured(names, index.ravel(), curves, tonnes[used], np.maximum(wear[used], 0), notes)


def _curves(table: Table, settings: AlignmentSimulation) -> np.ndarray:
    def column(quantity: str, names: tuple[str, ...], default: np.ndarray | float) -> np.ndarray:
        values = read_column(table, quantity, *names, blanks=True)
        return np.where(np.isnan(values), default, values)

    radius, cant = np.abs(read_column(table, "length", "radius")), np.abs(read_column(table, "cant", "cant"))
    if "cant" not in table.units and 0 < cant.max() < 10:
        raise InputError(f"{table.path}: the cant is too small for millimetres; name its column with its unit")
    speed = column("speed", ("speed",), settings.speed_km_h)
    least = settings.rules.least_transition(cant, speed)
    transition = np.minimum(*(column("length", (f"{e}_transition", "transition"), least) for e in ("entry", "exit")))
    circle = column("length", ("circle_length",), settings.longest_circle_m)
    gradients = [column("gradient", (f"{end}_gradient", "gradient"), 0) for end in ("entry", "exit")]
    for name, values, low, high, unit in (
        ("radius", radius, LEAST_RADIUS_M, 1e5, "m"),
        ("cant", cant, 0, 200, "mm"),
        ("speed", speed, 2, 600, "km/h"),
        ("transition", transition, 0, 2000, "m"),
        ("circle_length", circle, 10, 2e4, "m"),
        ("gradient", np.abs(gradients).max(axis=0), 0, 100, "per mille"),
    ):
        refuse(table, (values < low) | (values > high), name, f"the {name} must be {low:g} to {high:g} {unit}")
    transition = np.where(transition > 0, transition, least)
    return np.column_stack([*Geometry(radius, circle, transition, cant, *gradients), speed])
