"""The curves on which wear was measured: from the table's own columns, or from a route by their names."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from railwear.contact.settings import Lubrication
from railwear.errors import InputError
from railwear.files.tables import UserTable
from railwear.files.text import fold
from railwear.studies.alignment.geometry import Geometry
from railwear.studies.alignment.simulation import CurveSimulator, Stretch
from railwear.studies.register.entries import Conditions, Entry
from railwear.studies.register.places import RouteCurve, cant_doubt, check_curve
from railwear.studies.register.rows import Facts, read_facts
from railwear.track.routes.curve_table import read_cant, read_gradients
from railwear.track.sections import LEAST_RADIUS_M


@dataclass(eq=False)
class MeasuredCurve:
    """A measured curve."""

    name: str
    radius_m: float
    stretch: Stretch
    entry: Entry


def sites_of_table(table: UserTable, simulator: CurveSimulator, warnings: list[str]) -> list[MeasuredCurve | None]:
    """One for each row. Rows with the same name, geometry and speed share it."""
    for name in ("radius", "cant"):
        if name not in table:
            raise table.missing_error(f"there is no {name}; add it, or give the curves' route with --route", name)
    settings, found = simulator.settings, {}
    speeds = table.quantity("speed", blanks=True)
    table.refuse((speeds < 2) | (speeds > 600), "speed", "the speed must be 2 to 600 km/h")
    line_speeds = [None if np.isnan(speed) else float(speed) for speed in speeds]
    fastest = np.array([max(simulator.stock.speeds_km_h(speed)) for speed in line_speeds])
    geometries = np.column_stack(_geometry(table, simulator, fastest, warnings))
    conditions = map(_conditions, read_facts(table, settings, date.max.year, warnings))
    keys = list(zip(table.text("name"), map(tuple, geometries), line_speeds, conditions, strict=True))
    for row, key in enumerate(keys):
        if key not in found:
            name, geometry, speed, own = key
            stretch = Stretch.of_design(Geometry(*geometry), settings.track.vertical_radius_m)
            stretch = stretch._replace(line_speed_km_h=speed)
            found[key] = MeasuredCurve(name or f"row {row + 1}", geometry[0], stretch, Entry(own))
    return [found[key] for key in keys]


def sites_of_route(
    table: UserTable, curves: Sequence[RouteCurve], gauge_mm: float, warnings: list[str]
) -> list[MeasuredCurve | None]:
    """One for each row, or None where the route has no usable curve of that name."""
    if "name" not in table:
        raise table.missing_error("there are no names of curves, by which to find them on the route", "name")
    by_name: dict[str, list[RouteCurve]] = defaultdict(list)
    for curve in curves:
        by_name[_name_key(curve.curve.name)].append(curve)
    names, found = table.text("name"), {}
    for key, name in {_name_key(name): name for name in names if name}.items():
        if len(by_name[key]) > 1:
            place = by_name[key][0].route.layout.place
            raise InputError(f"{place}: several curves are named {name!r}; choose a track with --name, or rename them")
        if not by_name[key]:
            warnings.append(f"curve {name} is passed over, since the route has no curve of that name")
        elif doubt := cant_doubt(by_name[key][0]):
            warnings.append(f"curve {name} is passed over: {doubt} in the route's file")
        else:
            check_curve(row := by_name[key][0], gauge_mm)
            found[key] = MeasuredCurve(
                row.curve.name, row.curve.radius_m, Stretch.of_route(row.route, row.curve), row.entry
            )
    return [found.get(_name_key(name)) for name in names]


def _name_key(name: str) -> str:
    """Curve 12, C012 and 12 are one name."""
    return re.sub(r"^(?:curve|c)?0*(?=\d)", "", fold(name))


def _conditions(facts: Facts) -> Conditions:
    """As in a register, only the outer rail is greased."""
    outer = facts.get(("", "lubrication"))
    inner = outer and Lubrication(kind="friction_modifier" if "modifier" in outer.kind else "dry")
    return Conditions(grades=(facts.get(("", "grade")),) * 2, lubrication=(outer, inner))


def _geometry(table: UserTable, simulator: CurveSimulator, speeds_km_h: np.ndarray, warnings: list[str]) -> Geometry:
    """What the table leaves out is the shortest transition allowed, a long circle, and level."""

    def column(name: str, default: np.ndarray | float) -> np.ndarray:
        values = table.quantity(name, blanks=True)
        return np.where(np.isnan(values), default, values)

    radius, cant = np.abs(table.quantity("radius")), read_cant(table, warnings)
    if adverse := np.sum(cant < 0):
        warnings.append(f"a negative cant is taken as adverse, with the inner rail raised, in {adverse} row(s)")
    least = simulator.settings.rules.least_transition(np.abs(cant), speeds_km_h)
    transition = np.minimum(*(column(f"{end}_transition", column("transition", least)) for end in ("entry", "exit")))
    circle = column("circle_length", simulator.settings.longest_circle_m)
    gradients = np.nan_to_num(read_gradients(table))
    for name, values, low, high, unit in (
        ("radius", radius, LEAST_RADIUS_M, 1e5, "m"),
        ("cant", cant, -200, 200, "mm"),
        ("transition", transition, 0, 2000, "m"),
        ("circle_length", circle, 10, 2e4, "m"),
        ("gradient", np.abs(gradients).max(axis=0), 0, 100, "per mille"),
    ):
        table.refuse((values < low) | (values > high), name, f"the {name} must be {low:g} to {high:g} {unit}")
    return Geometry(radius, circle, np.where(transition > 0, transition, least), cant, *gradients)
