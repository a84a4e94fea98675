"""Tables with one row per curve, and perhaps per straight and transition."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from unicodedata import normalize

import numpy as np

from railwear.errors import InputError
from railwear.files.tables import UserTable
from railwear.files.text import fold, parse_number, printable
from railwear.track.chainage import METRES_PER
from railwear.track.routes.curve_places import read_places
from railwear.track.routes.curve_rows import CurveRow, lay_out
from railwear.track.routes.gauge import GAUGES_MM, STANDARD_GAUGE_MM
from railwear.track.routes.layout import STRAIGHT_FROM_M, Layout, Listing
from railwear.track.sections import LEAST_RADIUS_M

_CHORD_M = 100 * METRES_PER["ft"]  # on which North American railways measure the degree of curve
_DEGREES = re.compile(r"(\d+) ?[°d-] ?(?:(\d\d?) ?['\u2032m-]? ?(?:(\d\d?(?:\.\d+)?) ?[\"\u2033s]?)?)?")
_FRACTION = re.compile(r"(?:(\d+)[ -])?(\d\d?)/(2|4|8|16)")
_NINES = (99_999, 999_999, 9_999_999)  # radii that stand for a straight
_LEAST_CANT_MM = 10
_LEAST_SPEED_KM_H = 2


def list_curve_tables(tables: Sequence[UserTable], warnings: list[str]) -> Listing:
    """One track for each sheet, and in it for each line, track and running direction."""
    listing = [(table, *track) for table in tables for track in _tracks(table, warnings)]
    names = [name for _, name, _ in listing]
    by_sheet = len(tables) > 1 and len(set(names) - {""}) < len(names)
    names = [f"{table.sheet * by_sheet} {name}".strip() or table.path.stem for table, name, _ in listing]
    return [(name, partial(read, name)) for name, (_, _, read) in zip(names, listing, strict=True)]


def _tracks(table: UserTable, file_warnings: list[str]) -> list[tuple[str, Callable[[str], Layout]]]:
    warnings = file_warnings + table.left_out
    rows, rounding_m = _rows(table, warnings)
    tracks: dict[str, list[CurveRow]] = {}
    parts = [_filled_down(table.text(name)) for name in ("route", "track", "bound") if name in table]
    for row, *names in zip(rows, *parts, strict=True):
        tracks.setdefault(" ".join(filter(None, names)), []).append(row)
    return [(name, partial(lay_out, table, rows, rounding_m, warnings)) for name, rows in tracks.items()]


def _filled_down(cells: list[str]) -> list[str]:
    """An empty cell repeats the one above, and a name keeps the letter case and spacing that it first had."""
    spellings: dict[str, str] = {}
    name = ""
    keys = {cell: "".join(printable(normalize("NFKC", cell)).casefold().split()).rstrip(".") for cell in set(cells)}
    return [name := spellings.setdefault(keys[cell], cell) or name for cell in cells]


def _rows(table: UserTable, warnings: list[str]) -> tuple[list[CurveRow], float]:
    """The rows, and how far their chainage may be off by rounding [m]."""
    elements = table.meanings("element")
    is_ramp = elements == "transition"
    if is_ramp.any() or (elements == "straight").any():
        table.refuse(elements == "?", "element", "write straight, curve or transition")
    curvature = _curvatures(table, elements, warnings)
    is_curve = curvature != 0
    if not is_curve.any():
        raise InputError(f"{table.cells.source}: every row is a straight; check the radii")
    entry, leaving = _transitions(table, is_curve, is_ramp.any(), warnings)
    places = read_places(table, entry + leaving, is_curve, warnings)
    cant, (first, last), speed, gauge = _all_of(
        partial(read_cant, table, warnings, blanks=True),
        partial(read_gradients, table),
        partial(_speeds, table),
        partial(read_gauges, table, warnings),
    )
    is_canted = ~is_curve & (elements == "") & (np.abs(cant) > 0) & (table.meanings("turn") != "straight")
    table.refuse(is_canted, None, "it has cant but no radius; give the radius, or say in a type column what the row is")
    direction = np.nan_to_num(np.sign(places.end - places.start))
    cross_level = np.where(is_curve, np.sign(curvature) * cant, np.nan)
    columns = (places.start, direction, curvature, is_ramp, entry, places.circle, leaving, cross_level)
    values = (column.tolist() for column in (*columns, first, last, speed, gauge))
    return list(
        map(CurveRow._make, zip(range(len(table)), table.text("name"), *values, strict=True))
    ), places.rounding_m


def _all_of(*readers: Callable[[], np.ndarray]) -> list[np.ndarray]:
    """What each gives, or the faults of them all, so that one correction will do."""
    values, faults = [], []
    for read in readers:
        try:
            values.append(read())
        except InputError as error:
            faults.append(str(error))
    if faults:
        raise InputError("\n".join(faults))
    return values


def _curvatures(table: UserTable, elements: np.ndarray, warnings: list[str]) -> np.ndarray:
    """[1/m], positive turning right; 0 on the rows of straights and transitions."""
    turns = table.meanings("turn")
    name = "radius" if "radius" in table else "degree_of_curve"
    words = table.kind.columns["turn"].meanings
    parse = parse_number if name == "radius" else _parse_degrees
    values = table.quantity(name, True, lambda cell: 0.0 if _is_straight(cell, words) else parse(cell))
    no_curve = np.isin(elements, ("straight", "transition"))
    is_empty = np.isnan(values) & ~no_curve & (turns != "straight")
    if "turn" in table:
        is_empty &= turns != ""
    table.refuse(is_empty, name, "it is empty; give it, or 0 for a straight")
    radius = np.nan_to_num(values)
    if name == "degree_of_curve":
        radius = np.divide(_CHORD_M / 2, np.sin(np.radians(radius) / 2), out=np.zeros(len(table)), where=radius != 0)
        warnings.append("the degree of curve is taken over a chord of 100 ft")
    is_curve = (radius != 0) & (np.abs(radius) < STRAIGHT_FROM_M) & ~np.isin(np.abs(radius), _NINES)
    table.refuse(is_curve & (elements == "straight"), name, "a straight has a radius; correct the row")
    table.refuse(~is_curve & (elements == "curve"), name, "a curve has no radius; correct the row")
    is_curve &= ~no_curve
    if is_curve.any() and name == "radius" and np.abs(radius[is_curve]).max() < LEAST_RADIUS_M:
        raise table.unit_error(name, f"every radius is under {LEAST_RADIUS_M} m", "km")
    table.refuse(
        is_curve & (np.abs(radius) < LEAST_RADIUS_M), name, f"give {LEAST_RADIUS_M} m or more, or 0 for a straight"
    )
    if "turn" in table:
        table.refuse(is_curve & ~np.isin(turns, ("left", "right")), "turn", "write left or right")
        radius = np.where(turns == "left", -1, 1) * np.abs(radius)
    else:
        warnings.append("there is no turn column; a positive radius is taken to turn right")
    return np.divide(1, radius, out=np.zeros(len(table)), where=is_curve)


def _is_straight(cell: str, meanings: dict[str, str]) -> bool:
    return meanings.get(fold(cell)) == "straight" or fold(cell).startswith("inf") or "\u221e" in cell


def _parse_degrees(cell: str) -> float:
    """Also from degrees, minutes and seconds, such as 4°30' or 4-30."""
    if parts := _DEGREES.fullmatch(cell):
        return sum(float(part or 0) / 60**power for power, part in enumerate(parts.groups()))
    return parse_number(cell.removesuffix("°"))


def _transitions(
    table: UserTable, is_curve: np.ndarray, have_rows: bool, warnings: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """The lengths of the entry and exit transitions [m]."""
    names = [own if own in table else "transition" for own in ("entry_transition", "exit_transition")]
    if not any(name in table for name in names):
        if not have_rows:
            warnings.append(
                "there are no transitions; each curve is taken as a circle from end to end, entered abruptly, "
                "so add transition_m if it has any"
            )
        return np.zeros(len(table)), np.zeros(len(table))
    lengths = []
    for name, own in zip(names, ("entry_transition", "exit_transition"), strict=True):
        if name not in table:
            raise table.missing_error(f"only one end's transition is given; add {own}_m, where 0 means none", own)
        lengths.append(np.where(is_curve, table.quantity(name, blanks=True), 0))
    if (is_empty := np.isnan(lengths).any(axis=0)).any():
        warnings.append(
            f"{is_empty.sum()} curves have an empty transition, which is taken as none; the first is at "
            f"{table.place(int(is_empty.argmax()))}"
        )
    return np.nan_to_num(lengths[0]), np.nan_to_num(lengths[1])


def read_cant(table: UserTable, warnings: list[str], blanks: bool = False) -> np.ndarray:
    """[mm], positive where the outer rail is raised. Inches may be fractions, such as 2 1/2."""

    def parse(cell: str) -> float:
        parts = _FRACTION.fullmatch(cell) if table.units.get("cant") == "in" else None
        return int(parts[1] or 0) + int(parts[2]) / int(parts[3]) if parts else parse_number(cell)

    cant = table.quantity("cant", blanks, parse)
    largest = np.abs(np.nan_to_num(cant)).max()
    if 0 < largest < (1 if "cant" in table.units else _LEAST_CANT_MM):
        raise table.unit_error("cant", f"a cant of at most {largest:g} mm is too small", "m" if largest < 0.3 else "in")
    if 0 < largest < _LEAST_CANT_MM:
        warnings.append(f"the cant is at most {largest:g} mm; check its unit")
    return cant


def read_gradients(table: UserTable) -> np.ndarray:
    """Two rows: at the curves' entry and exit [per mille]. Where one is empty, it is as the other."""
    first, last = (
        table.quantity(own if own in table else "gradient", blanks=True) for own in ("entry_gradient", "exit_gradient")
    )
    return np.array([np.where(np.isnan(first), last, first), np.where(np.isnan(last), first, last)])


def _speeds(table: UserTable) -> np.ndarray:
    speed = table.quantity("speed", blanks=True)
    too_slow = (speed > 0) & (speed < _LEAST_SPEED_KM_H)
    table.refuse(too_slow, "speed", f"give at least {_LEAST_SPEED_KM_H} km/h, or none; check the value and its unit")
    return speed


def read_gauges(table: UserTable, warnings: list[str]) -> np.ndarray:
    """[mm]. Of millimetres, metres and inches, only one makes a number a railway's gauge, so it needs no unit."""
    least, most = GAUGES_MM
    if "gauge" in table.units:
        gauge = table.quantity("gauge", blanks=True)
    else:
        gauge = table.numbers("gauge", blanks=True)
        gauge = gauge * np.select([gauge <= most / 1e3, (gauge >= 36) & (gauge <= most / 25.4)], [1e3, 25.4], 1)
    table.refuse((gauge < least) | (gauge > most), "gauge", f"give the whole gauge, {least} to {most} mm, or none")
    widening = np.nan_to_num(table.quantity("gauge_widening", blanks=True))
    if (is_assumed := np.isnan(gauge) & (widening > 0)).any():
        warnings.append(f"gauge widening is added to {STANDARD_GAUGE_MM} mm; add gauge_mm if the gauge is another")
    return (np.where(is_assumed, STANDARD_GAUGE_MM, gauge) + widening).round(1)
