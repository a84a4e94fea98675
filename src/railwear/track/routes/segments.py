"""IFC 4.3 alignment segments, from a model or from tables of their attributes."""

import math
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from railwear.errors import InputError
from railwear.files.tables import UserTable
from railwear.files.tables.vocabulary import table_kind
from railwear.files.text import fold, parse_number
from railwear.track.chainage import Chainage, Equation
from railwear.track.routes.layout import (
    Diagram,
    Layout,
    Listing,
    Piece,
    PlanElement,
    curvature,
    plan_elements,
    transition_warnings,
)

SEGMENT_KINDS = ("horizontal_segments", "vertical_segments", "cant_segments")
_HEADING_RAD = 1e-3
_MOST_CANT_M = 1.0
_USUAL_CANT_M = (0.005, 0.3)
_PART = re.compile("horizontal|vertical|cant", re.IGNORECASE)
_RADII = ("StartRadiusOfCurvature", "EndRadiusOfCurvature")


class Horizontal(NamedTuple):
    """Radii [m] are positive turning left, and the direction [rad] grows to the left."""

    kind: str
    length_m: float
    start_radius_m: float
    end_radius_m: float
    direction: float


def segment_layout(
    name: str,
    files: tuple[Path, ...],
    horizontal: Sequence[Horizontal],
    vertical: np.ndarray,
    cant: np.ndarray,
    chainage: Chainage,
) -> Layout:
    """Rows of `vertical` hold start, length, and start and end gradient; rows of `cant` hold start, length,
    and the start and end height of the left and then the right rail. Lengths are in metres, and an end
    that is NaN is as the start.
    """
    layout = Layout(name, files, [], chainage)
    doubtful, distance = [], 0.0
    for number, segment in enumerate(horizontal, 1):
        elements = _elements(segment, f"{layout.place}, segment {number}")
        turning = -sum(e.length_m * (e.start_curvature + e.end_curvature) / 2 for e in elements)
        if number < len(horizontal) and abs(turning) > _HEADING_RAD:
            turned = horizontal[number].direction - segment.direction
            if abs(math.remainder(turned + turning, math.tau)) < abs(math.remainder(turned - turning, math.tau)):
                doubtful.append(f"{chainage.at(distance):.0f}")
        layout.elements += elements
        distance += segment.length_m
    if doubtful:
        layout.warnings.append(
            f"the sign of the radius disagrees with the change of heading at {', '.join(doubtful[:8])} m"
            f"{' and further on' * (len(doubtful) > 8)}; the sign is used, so check the turn and the cant"
        )
    layout.warnings += transition_warnings(
        s.kind for s in horizontal if fold(s.kind) not in ("line", "circulararc", "")
    )

    vertical, cant = _from_start(vertical, layout, "profile"), _from_start(cant, layout, "cant")
    layout.gradient_permille = Diagram(_pieces(vertical, 1e3 * _ends(vertical[:, 2:4])))
    heights = _rail_heights(cant[:, 2:4], "left", layout) - _rail_heights(cant[:, 4:6], "right", layout)
    layout.cross_level_mm = Diagram(_pieces(cant, (1e3 * heights).round(6)))
    return layout


def _rail_heights(pairs: np.ndarray, side: str, layout: Layout) -> np.ndarray:
    """[m]. Exporters mistake the unit, even for one rail alone, but only one unit makes the values a railway's cant."""
    heights = _ends(pairs)
    sizes = np.abs(np.nan_to_num(heights))
    largest = sizes.max(initial=0)
    if largest > _MOST_CANT_M:
        if ((sizes[:, 0] == sizes[:, 1]) & (sizes[:, 0] > _USUAL_CANT_M[0]) & (sizes[:, 0] < _USUAL_CANT_M[1])).any():
            raise InputError(f"{layout.place}: the {side} rail's cant is partly in m and partly in mm; export it again")
        layout.warnings.append(f"the {side} rail's cant values up to {largest:g} m are read as mm")
        return heights / 1e3
    if _USUAL_CANT_M[0] < 1e3 * largest < _USUAL_CANT_M[1]:
        layout.warnings.append(f"the {side} rail's cant values up to {1e3 * largest:g} mm are read as m")
        return heights * 1e3
    return heights


def _elements(segment: Horizontal, place: str) -> list[PlanElement]:
    kind = fold(segment.kind)
    radii = (0.0, 0.0) if kind == "line" else (segment.start_radius_m, segment.end_radius_m)
    start, end = (-curvature(radius, place) for radius in radii)
    if kind == "circulararc":
        if segment.length_m and not any(radii):
            raise InputError(f"{place}: the arc has no radius; give it one, or make it a LINE")
        start = end = start or end
    return plan_elements(segment.length_m, start, end, kind, place)


def _from_start(segments: np.ndarray, layout: Layout, what: str) -> np.ndarray:
    """Some exporters give stations for distances; then only a shift by the start chainage fits the plan."""
    if not len(segments):
        return segments
    first, last = segments[:, 0].min(), (segments[:, 0] + segments[:, 1]).max()
    start = layout.chainage.at(0)
    overrun, shifted = (max(shift - first, 0) + max(last - shift - layout.joints[-1], 0) for shift in (0, start))
    if shifted < 1 < overrun:
        layout.warnings.append(f"its {what} is placed by chainage, as it does not fit the plan by distance")
        return np.column_stack([segments[:, 0] - start, segments[:, 1:]])
    if overrun > 1:
        layout.warnings.append(f"its {what} runs {overrun:.1f} m beyond its plan")
    return segments


def _ends(pairs: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(pairs), pairs[:, :1], pairs)


def _pieces(segments: np.ndarray, values: np.ndarray) -> list[Piece]:
    rows = np.column_stack([segments[:, 0], segments[:, 0] + segments[:, 1], values])
    return [tuple(row) for row in rows[np.isfinite(rows).all(axis=1) & (segments[:, 1] > 0)].tolist()]


def list_segment_tables(tables: Sequence[UserTable], warnings: list[str]) -> Listing:
    """A track for each horizontal table. The vertical and cant tables belong to it if there is only one."""
    plans = [table for table in tables if table.kind.name == SEGMENT_KINDS[0]]
    parts = [[table for table in tables if table.kind.name == kind] for kind in SEGMENT_KINDS[1:]]
    if any(len(found) * len(plans) > 1 for found in parts):
        raise InputError(
            f"{tables[0].path}: it is unclear which vertical or cant sheet goes with which plan; "
            "keep one track in a workbook"
        )
    vertical, cant = (_values(found, kind) for found, kind in zip(parts, SEGMENT_KINDS[1:], strict=True))
    files = tuple(dict.fromkeys(table.path for table in tables))

    def read(name: str, plan: UserTable) -> Layout:
        layout = segment_layout(name, files, _horizontal(plan), vertical, cant, Chainage([Equation(0, 0)]))
        layout.warnings += warnings + [note for table in (plan, *parts[0], *parts[1]) for note in table.notes]
        return layout

    stems = [plan.sheet if len(plans) > 1 else plan.path.stem for plan in plans]
    names = [_PART.sub("", stem).strip(" _-.") or stem for stem in stems]
    return [(name, partial(read, name, plan)) for name, plan in zip(names, plans, strict=True)]


def segment_files(path: Path) -> list[Path]:
    """NAME_horizontal, NAME_vertical and NAME_cant, those that exist, if `path` is one of them."""
    names = list(_PART.finditer(path.name))
    if not names or not path.is_file():
        return []
    beside = {file.name.lower(): file for file in sorted(path.parent.iterdir(), reverse=True)}
    before, after = path.name[: names[-1].start()], path.name[names[-1].end() :]
    return [beside[name] for part in _PART.pattern.split("|") if (name := (before + part + after).lower()) in beside]


def _horizontal(table: UserTable) -> list[Horizontal]:
    kinds = table.text("PredefinedType")
    if any(kinds) and not all(kinds):
        raise InputError(f"{table.place(kinds.index(''), 'PredefinedType')}: it is empty; fill it in or remove the row")
    radii = (np.nan_to_num(table.quantity(name, blanks=True, parse=_radius)) for name in _RADII)
    columns = (table.quantity("SegmentLength"), *radii, table.quantity("StartDirection", blanks=True))
    return [Horizontal(*row) for row in zip(kinds, *(column.tolist() for column in columns), strict=True)]


def _radius(text: str) -> float:
    return 0.0 if fold(text).startswith("inf") else parse_number(text)


def _values(tables: Sequence[UserTable], kind: str) -> np.ndarray:
    """The columns of the one table, if there is one, in the order of the vocabulary."""
    names = list(table_kind(kind).columns)
    if not tables:
        return np.empty((0, len(names)))
    return np.column_stack([tables[0].quantity(name, blanks=name.startswith("End")) for name in names])
