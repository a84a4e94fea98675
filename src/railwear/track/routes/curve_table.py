"""Tables with one row per curve."""

from functools import partial
from pathlib import Path
from unicodedata import normalize

import numpy as np

from railwear.errors import InputError
from railwear.files.tables import Table, read_table
from railwear.files.text import fold
from railwear.track.chainage import CHAINAGE_HEADINGS, METRES_PER, read_chainage
from railwear.track.routes.curve_rows import CurveRow, lay_out
from railwear.track.routes.layout import Listing
from railwear.track.sections import LEAST_RADIUS_M

MAX_CURVE_TABLE_BYTES = 50_000_000
_ROUNDING_M = 2.0  # of lengths given in whole metres
_SHORT_CURVE_M = 10.0
_TRANSITION = ("transition", "transition length", "spiral", "spiral length", "clothoid")
ALIASES = {
    "route": ["line", "track", "alignment", "线路", "线名"],
    "name": ["curve", "curve name", "curve id", "curve no", "id", "曲线编号"],
    "start": [*CHAINAGE_HEADINGS, "start chainage", "chainage start", "start station", "from", "起点里程"],
    "end": ["end chainage", "chainage end", "end station", "to", "终点里程"],
    "radius": ["r", "curve radius", "rayon", "半径", "曲线半径"],
    "turn": ["direction", "hand", "side", "rot", "转向", "曲线方向"],
    "circle_length": ["circle", "circular length", "circular curve length", "arc length", "圆曲线长", "圆曲线长度"],
    "total_length": ["曲线全长"],
    "length": ["curve length"],
    "transition": [*_TRANSITION, "transitions", "ls", "缓和曲线长", "缓和曲线长度"],
    "entry_transition": [
        *(f"{a} {b}" for t in _TRANSITION for a, b in (("entry", t), (t, "in"), (t, 1))),
        "前缓和曲线长",
    ],
    "exit_transition": [
        *(f"{a} {b}" for t in _TRANSITION for a, b in (("exit", t), (t, "out"), (t, 2))),
        "后缓和曲线长",
    ],
    "cant": ["superelevation", "applied cant", "überhöhung", "dévers", "超高"],
    "gradient": ["grade", "slope", "坡度"],
    "entry_gradient": ["gradient in", "gradient 1", "start gradient"],
    "exit_gradient": ["gradient out", "gradient 2", "end gradient"],
    "speed": ["design speed", "line speed", "速度"],
}
# Factors to metres, millimetres, per mille and km/h; the first unit of each is the default.
SCALES = {
    "length": METRES_PER,
    "cant": {unit: 1e3 * METRES_PER[unit] for unit in ("mm", "cm", "m", "in")},
    "gradient": {"permille": 1.0, "promille": 1.0, "mm/m": 1.0, "%": 10.0, "percent": 10.0},
    "speed": {"km/h": 1.0, "kph": 1.0, "mph": METRES_PER["mile"] / 1e3, "m/s": 3.6},
}
_TURNS = dict.fromkeys(["right", "r", "rh", "cw", "rechts", "droite", "右", "右偏"], 1) | dict.fromkeys(
    ["left", "l", "lh", "ccw", "links", "gauche", "左", "左偏"], -1
)


def list_curve_table(path: Path) -> Listing:
    """One track for each name in the route column."""
    units = [unit for scales in SCALES.values() for unit in scales]
    optional = [name for name in ALIASES if name != "radius"]
    table = read_table(path, ["radius"], optional, ALIASES, units, MAX_CURVE_TABLE_BYTES)
    warnings = table.warnings
    routes: dict[str, list[CurveRow]] = {}
    name = path.stem
    spellings: dict[str, str] = {}
    for cell, row in zip(table.text("route"), _rows(table, warnings), strict=True):
        name = spellings.setdefault(normalize("NFKC", cell).casefold(), cell) or name
        routes.setdefault(name, []).append(row)
    return [(name, partial(lay_out, name, path, rows, warnings)) for name, rows in routes.items()]


def read_column(table: Table, quantity: str, *names: str, blanks: bool = False) -> np.ndarray:
    """The first of these columns that is there, in our units; all NaN if none is."""
    name = next((name for name in names if name in table), names[0])
    scales = SCALES[quantity]
    unit = table.units.get(name, next(iter(scales)))
    if unit not in scales:
        raise InputError(f"{table.place(0, name)}: the unit must be one of {', '.join(scales)}")
    if name in table and name not in table.units and quantity != "gradient" and "ft" in table.units.values():
        raise InputError(f"{table.place(0, name)}: other columns are in feet; add this one's unit to its heading")
    if name in ("start", "end"):
        return read_chainage(table, name, unit, blanks) * scales[unit]
    return table.numbers(name, blanks) * scales[unit]


def refuse(table: Table, wrong: np.ndarray, name: str | None, remedy: str) -> None:
    if wrong.any():
        raise InputError(f"{table.place(int(wrong.argmax()), name)}: {remedy}")


def _rows(table: Table, warnings: list[str]) -> list[CurveRow]:
    radius = read_column(table, "length", "radius")
    refuse(
        table,
        (np.abs(radius) < LEAST_RADIUS_M) | (np.abs(radius) > 1e7),
        "radius",
        f"give {LEAST_RADIUS_M} m to 10,000 km, and no straights",
    )
    if "turn" in table:
        cells = table.text("turn")
        sides = {cell: _TURNS.get(fold(cell), 0) for cell in set(cells)}
        side = np.array([sides[cell] for cell in cells])
        refuse(table, side == 0, "turn", "write left or right")
    else:
        side = np.sign(radius)
        warnings.append("there is no turn column; a positive radius is taken to turn right")

    entry, leaving = (read_column(table, "length", f"{end}_transition", "transition") for end in ("entry", "exit"))
    if np.isnan(entry + leaving).any():
        raise InputError(f"{table.path}: add transition_m, or entry_transition_m and exit_transition_m; 0 means none")
    refuse(
        table, (np.minimum(entry, leaving) < 0) | (entry + leaving > 1e5), None, "transitions must be 0 to 50 km long"
    )
    start = read_column(table, "length", "start")
    end = read_column(table, "length", "end")
    if 0 < np.abs(end - start).max() < _SHORT_CURVE_M:
        raise InputError(
            f"{table.path}: every curve ends within {_SHORT_CURVE_M:g} m of its start; if the chainage is in "
            "kilometres, name its columns start_km and end_km"
        )
    circle = _circle_lengths(table, start, entry + leaving, warnings)
    refuse(table, np.abs(start) > 1e8, "start", "it is over 100,000 km; check the value and its unit")
    direction = np.where(end < start, -1.0, 1.0)

    cant = read_column(table, "cant", "cant", blanks=True)
    if "cant" not in table.units and 0 < np.abs(np.nan_to_num(cant)).max() < 10:
        raise InputError(
            f"{table.path}: the cant is too small for millimetres; name its column cant_mm, cant_m or cant_in"
        )
    first, last = (
        read_column(table, "gradient", f"{end}_gradient", "gradient", blanks=True) for end in ("entry", "exit")
    )
    if any("gradient" in name and name not in table.units for name in table.columns):
        warnings.append("gradients have no unit, and are read as per mille")
    speed = read_column(table, "speed", "speed", blanks=True)
    refuse(table, speed < 0, "speed", "give a positive speed, or none")
    first, last = np.where(np.isnan(first), last, first), np.where(np.isnan(last), first, last)
    columns = (side / np.abs(radius), entry, circle, leaving, side * cant, first, last, speed)
    places = (start.tolist(), direction.tolist(), table.text("name"))
    return list(map(CurveRow._make, zip(*places, *(column.tolist() for column in columns), strict=True)))


def _circle_lengths(table: Table, start: np.ndarray, transitions: np.ndarray, warnings: list[str]) -> np.ndarray:
    if "circle_length" in table:
        circle = read_column(table, "length", "circle_length")
    elif "total_length" in table:
        circle = read_column(table, "length", "total_length") - transitions
    elif "start" in table and "end" in table:
        circle = np.abs(read_column(table, "length", "end") - start) - transitions
    elif "length" in table:
        circle = read_column(table, "length", "length")
        warnings.append("length is taken as the circle's; call it total_length_m if it includes the transitions")
    else:
        raise InputError(f"{table.path}: add circle_length_m, or total_length_m, or start_m and end_m")
    wrong = (circle < -1e-6) | (circle + transitions < 0.1) | (circle > 1e6)
    refuse(table, wrong, None, "the circle must be 0 to 1000 km long, and the curve over 0.1 m; check the lengths")
    total = read_column(table, "length", "total_length", blanks=True)
    disagrees = np.abs(total - circle - transitions) > _ROUNDING_M
    refuse(table, disagrees, "total_length", "it is not the circle plus the transitions; correct one of them")
    span = np.abs(read_column(table, "length", "end") - start)
    if (differs := np.abs(span - circle - transitions) > _ROUNDING_M).any():
        warnings.append(
            f"{differs.sum()} curves are not as long as from their start to their end, the first at "
            f"{start[differs.argmax()]:.0f} m; the lengths are used, so check them unless the chainage breaks there"
        )
    return np.maximum(circle, 0).round(6)
