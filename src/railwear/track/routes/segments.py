"""IFC 4.3 alignment segments, from a model or from tables of their attributes."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from railwear.errors import InputError
from railwear.files.tables import NoHeaderError, read_table
from railwear.files.text import fold, parse_number
from railwear.track.chainage import Chainage, Equation
from railwear.track.routes.layout import (
    Diagram,
    Element,
    Layout,
    Listing,
    Piece,
    curvature,
    plan_elements,
    transition_warnings,
)

_HEADING_RAD = 1e-3
_MOST_CANT_M = 1.0
_PART = re.compile("horizontal|vertical|cant", re.IGNORECASE)
_ALIASES = {"SegmentLength": ["Length"], "PredefinedType": ["Type"]}
_RADII = ("StartRadiusOfCurvature", "EndRadiusOfCurvature")
_SPAN = ("StartDistAlong", "HorizontalLength")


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
    heights = _ends(cant[:, 2:4]) - _ends(cant[:, 4:6])
    if (np.abs(heights) > _MOST_CANT_M).any():
        layout.warnings.append(f"cant values up to {np.nanmax(np.abs(heights)):g} m are read as mm")
        heights /= 1e3
    layout.cross_level_mm = Diagram(_pieces(cant, (1e3 * heights).round(6)))
    return layout


def _elements(segment: Horizontal, place: str) -> list[Element]:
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


def list_segment_tables(path: Path) -> Listing:
    """One track from NAME_horizontal and, where they lie beside it, NAME_vertical and NAME_cant."""
    plan = _sibling(path, "horizontal") or path
    try:
        table = read_table(plan, ["SegmentLength", *_RADII], ["PredefinedType", "StartDirection"], _ALIASES, ["m"])
    except NoHeaderError:
        raise NoHeaderError(
            f"{plan}: not a route; give LandXML, IFC, a table of curves with a radius_m column, or a table "
            f"of segments with SegmentLength, {' and '.join(_RADII)}"
        ) from None
    kinds = table.text("PredefinedType")
    if any(kinds) and not all(kinds):
        raise InputError(f"{table.place(kinds.index(''), 'PredefinedType')}: it is empty; fill it in or remove the row")
    radii = (np.nan_to_num(table.numbers(name, blanks=True, parse=_radius)).tolist() for name in _RADII)
    rows = zip(
        kinds,
        table.numbers("SegmentLength").tolist(),
        *radii,
        table.numbers("StartDirection", blanks=True).tolist(),
        strict=True,
    )
    horizontal = [Horizontal(*row) for row in rows]
    slopes, cants = _sibling(plan, "vertical"), _sibling(plan, "cant")
    vertical = _values(slopes, ["StartGradient", "EndGradient"])
    cant = _values(cants, ["StartCantLeft", "EndCantLeft", "StartCantRight", "EndCantRight"])
    name = _PART.sub("", plan.stem).strip(" _-.") or plan.stem
    files = tuple(file for file in (plan, slopes, cants) if file)
    return [(name, lambda: segment_layout(name, files, horizontal, vertical, cant, Chainage([Equation(0, 0)])))]


def _radius(text: str) -> float:
    return 0.0 if fold(text).startswith("inf") else parse_number(text)


def _sibling(path: Path, part: str) -> Path | None:
    """The file whose name has `part` where this one's names a part."""
    names = list(_PART.finditer(path.name))
    if not names or not path.is_file():
        return None
    wanted = (path.name[: names[-1].start()] + part + path.name[names[-1].end() :]).lower()
    return next((file for file in sorted(path.parent.iterdir()) if file.name.lower() == wanted), None)


def _values(path: Path | None, names: list[str]) -> np.ndarray:
    if path is None:
        return np.empty((0, 2 + len(names)))
    table = read_table(path, [*_SPAN, *names], units=["m"])
    return np.column_stack([table.numbers(name, blanks=name.startswith("End")) for name in [*_SPAN, *names]])
