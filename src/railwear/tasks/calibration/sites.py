"""The curves on which wear was measured: from the table's own columns, or from a route by their names."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from railwear.errors import InputError
from railwear.files.settings import validate
from railwear.files.tables import UserTable
from railwear.files.tables.cells import is_blank
from railwear.files.text import fold
from railwear.simulation.rails import RailCare
from railwear.studies.alignment.geometry import Geometry
from railwear.studies.alignment.simulation import CurveSimulator, Stretch
from railwear.tasks.prediction.curves import RouteCurve, cant_doubt, check_curve
from railwear.track.routes.curve_table import read_cant, read_gradients
from railwear.track.sections import LEAST_RADIUS_M

_LUBRICATION_WORDS = {"yes": "grease", "y": "grease", "true": "grease", "no": "dry", "n": "dry", "none": "dry"}


@dataclass(eq=False)
class Site:
    """A measured curve."""

    name: str
    radius_m: float
    stretch: Stretch
    care: dict[str, Any] = field(default_factory=dict)
    """Its `rail_grade` and `lubrication`, where they take the place of the study's."""
    on_route: RouteCurve | None = None


def sites_of_table(table: UserTable, simulator: CurveSimulator, warnings: list[str]) -> list[Site | None]:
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
    keys = list(zip(table.text("name"), map(tuple, geometries), line_speeds, _care_cells(table), strict=True))
    for row, key in enumerate(keys):
        if key not in found:
            name, geometry, speed, cells = key
            stretch = Stretch.of_design(Geometry(*geometry), settings.track.vertical_radius_m)
            care = _care(*cells, table.place(row))
            found[key] = Site(name or f"row {row + 1}", geometry[0], stretch._replace(line_speed_km_h=speed), care)
    return [found[key] for key in keys]


def sites_of_route(
    table: UserTable, curves: Sequence[RouteCurve], gauge_mm: float, warnings: list[str]
) -> list[Site | None]:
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
            check_curve(by_name[key][0], gauge_mm)
            found[key] = _site_on_route(by_name[key][0])
    return [found.get(_name_key(name)) for name in names]


def _name_key(name: str) -> str:
    """Curve 12, C012 and 12 are one name."""
    return re.sub(r"^(?:curve|c)?0*(?=\d)", "", fold(name))


def _site_on_route(row: RouteCurve) -> Site:
    route, curve = row.route, row.curve
    care = _care(*_care_cells(route.table)[curve.rows[0]], route.table.place(curve.rows[0])) if route.table else {}
    return Site(curve.name, curve.radius_m, Stretch.of_route(route, curve), care, row)


def _care_cells(table: UserTable) -> list[tuple[str, str]]:
    return list(zip(table.text("rail_grade"), table.text("lubrication"), strict=True))


def _care(grade: str, lubrication: str, place: str) -> dict[str, Any]:
    given: dict[str, Any] = {} if is_blank(grade) else {"rail_grade": grade}
    if kind := _LUBRICATION_WORDS.get(fold(lubrication), "" if is_blank(lubrication) else lubrication):
        given["lubrication"] = kind if "modifier" in kind.lower() else {"outer": kind}
    checked = validate(RailCare, given, place)
    return {name: getattr(checked, name) for name in given}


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
