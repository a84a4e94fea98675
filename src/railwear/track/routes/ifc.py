"""Alignments from IFC 4.3, through ifcopenshell."""

import math
import re
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from railwear.errors import InputError
from railwear.track.chainage import METRES_PER, Chainage, Equation
from railwear.track.routes.gauge import GAUGES_MM, STANDARD_GAUGE_MM, gauge_under_heads
from railwear.track.routes.layout import Diagram, Layout, Listing
from railwear.track.routes.segments import Horizontal, segment_layout

_SCHEMA = re.compile(r"FILE_SCHEMA\s*\(\s*\(\s*'([^']*)'", re.IGNORECASE)
# Some drafts end IfcAlignmentHorizontal with a start chainage, which the released schema drops.
_DRAFT_START = re.compile(r"#(\d+) ?= ?IFCALIGNMENTHORIZONTAL ?\([^;]{0,999}, ?(-?\d+\.\d*(?:E[+-]?\d+)?)\);")
_SAME_STATION_M = 0.01
_POINT_REFERENTS = ("POSITION", "SUPERELEVATIONEVENT", "WIDTHEVENT")
# What ifcopenshell raises on entities that break the schema.
_MALFORMED = (AttributeError, IndexError, KeyError, RuntimeError, TypeError, ValueError)


def list_ifc(text: str, path: Path, cant_unit: str | None) -> Listing:
    """The alignments that have horizontal segments."""
    try:
        import ifcopenshell
    except ImportError:
        raise InputError(f"{path}: reading IFC needs ifcopenshell; run: pip install ifcopenshell") from None

    label = _SCHEMA.search(text)
    if label is None or not label[1].upper().startswith("IFC4X3"):
        found = repr(label[1][:20]) if label else "not stated"
        raise InputError(f"{path}: its schema is {found}; export it as IFC 4.3 or LandXML")
    if "IFCALIGNMENT2DHORIZONTAL" in text:
        raise InputError(f"{path}: its alignments follow an early draft of IFC 4.3; export IFC4X3_ADD2 or LandXML")
    if "END-ISO-10303-21" not in text[-1000:].upper():
        raise InputError(f"{path}: it is cut short, with no END-ISO-10303-21; export it again")
    try:
        # The drafts of IFC 4.3 lay out alignment segments as the released schema does.
        model = ifcopenshell.file.from_string(f"{text[: label.start(1)]}IFC4X3_ADD2{text[label.end(1) :]}")
        alignments = [
            (str(alignment.Name or number), alignment)
            for number, alignment in enumerate(model.by_type("IfcAlignment"), 1)
            if _segments(alignment, "IfcAlignmentHorizontal")
            and not any(_reuses_plan(child) for child in _related(alignment.IsDecomposedBy, "IfcAlignment"))
        ]
    except (ifcopenshell.Error, *_MALFORMED) as error:
        raise InputError(f"{path}: not readable as IFC 4.3 ({error}); export it again") from None
    starts = {int(number): float(start) for number, start in _DRAFT_START.findall(text)}
    return [(name, partial(_read, model, alignment, name, path, starts, cant_unit)) for name, alignment in alignments]


def _related(relations: Any, kind: str) -> list[Any]:
    return [item for relation in relations for item in relation.RelatedObjects or () if item and item.is_a(kind)]


def _parents(alignment: Any) -> list[Any]:
    return [
        r.RelatingObject for r in alignment.Decomposes if r.RelatingObject and r.RelatingObject.is_a("IfcAlignment")
    ]


def _reuses_plan(alignment: Any) -> bool:
    return not _related(alignment.IsNestedBy, "IfcAlignmentHorizontal")


def _layouts(alignment: Any, kind: str) -> list[Any]:
    """An alignment's layouts of one kind, and then its parent's, which it takes if it has none."""
    return [layout for owner in [alignment, *_parents(alignment)] for layout in _related(owner.IsNestedBy, kind)]


def _segments(alignment: Any, kind: str) -> list[Any]:
    """The design parameters of the first such layout."""
    layouts = _layouts(alignment, kind)
    return [s.DesignParameters for s in _related(layouts[0].IsNestedBy, "IfcAlignmentSegment")] if layouts else []


def _read(model: Any, alignment: Any, name: str, path: Path, starts: dict[int, float], cant_unit: str | None) -> Layout:
    from ifcopenshell.util.unit import calculate_unit_scale

    def table(kind: str, *attributes: str) -> np.ndarray:
        keys = ("StartDistAlong", "HorizontalLength", *attributes)
        rows = [[getattr(segment, key) for key in keys] for segment in _segments(alignment, kind)]
        return np.array(rows, dtype=float).reshape(-1, len(keys))

    try:
        metres, radians = calculate_unit_scale(model), calculate_unit_scale(model, "PLANEANGLEUNIT")
        horizontal = [
            Horizontal(
                s.PredefinedType or "",
                metres * s.SegmentLength,
                metres * (s.StartRadiusOfCurvature or 0),
                metres * (s.EndRadiusOfCurvature or 0),
                radians * (math.nan if s.StartDirection is None else s.StartDirection),
            )
            for s in _segments(alignment, "IfcAlignmentHorizontal")
        ]
        vertical = table("IfcAlignmentVertical", "StartGradient", "EndGradient") * [metres, metres, 1, 1]
        cant = table("IfcAlignmentCant", "StartCantLeft", "EndCantLeft", "StartCantRight", "EndCantRight")
        cant *= [metres, metres, *[METRES_PER[cant_unit] if cant_unit else metres] * 4]
        heads = [metres * float(layout.RailHeadDistance or 0) for layout in _layouts(alignment, "IfcAlignmentCant")]
        plans = _related(alignment.IsNestedBy, "IfcAlignmentHorizontal")
        chainage = _chainage(alignment, metres, starts.get(plans[0].id(), 0.0) if plans else 0.0)
    except _MALFORMED as error:
        raise InputError(f"{path}, track {name!r}: it breaks the IFC 4.3 schema ({error}); export it again") from None
    layout = segment_layout(name, (path,), horizontal, vertical, cant, chainage)
    if heads and heads[0]:
        _set_gauge(layout, heads[0])
    return layout


def _set_gauge(layout: Layout, rail_head_distance_m: float) -> None:
    """Exporters also write that distance in millimetres into a file in metres, and the reverse."""
    readings = (rail_head_distance_m * factor for factor in (1e3, 1, 1e6))
    distance = next((mm for mm in readings if GAUGES_MM[0] <= mm <= GAUGES_MM[1]), None)
    if distance is None:
        layout.warnings.append(f"its RailHeadDistance of {rail_head_distance_m:g} m is no railway's, and is not used")
        return
    gauge = gauge_under_heads(distance)
    layout.gauge_mm = Diagram.in_steps([(0.0, gauge)], layout.joints[-1])
    if gauge not in (STANDARD_GAUGE_MM, round(distance)):
        layout.warnings.append(f"its RailHeadDistance of {distance:.0f} mm is taken as a gauge of {gauge:g} mm")


def _chainage(alignment: Any, metres: float, start: float) -> Chainage:
    """From the referents' stations: each one that does not follow from those before it is an equation.

    A direction holds until a referent states another. Referents that only mark a point count if there are no others.
    """
    from ifcopenshell.util.element import get_pset

    marks: list[tuple[float, float, bool | None]] = []
    points: list[tuple[float, float, bool | None]] = []
    for referent in _layouts(alignment, "IfcReferent"):
        stationing = get_pset(referent, "Pset_Stationing") or {}
        location = getattr(getattr(referent.ObjectPlacement, "RelativePlacement", None), "Location", None)
        along = getattr(location, "DistanceAlong", None if marks or points else 0.0)
        if stationing.get("Station") is not None and along is not None:
            is_point = referent.PredefinedType in _POINT_REFERENTS and "IncomingStation" not in stationing
            distance, station = metres * getattr(along, "wrappedValue", along), metres * float(stationing["Station"])
            (points if is_point else marks).append((distance, station, stationing.get("HasIncreasingStation")))
    equations: list[Equation] = []
    direction = 1
    for distance, station, rises in sorted(marks or points, key=lambda mark: mark[0]):
        direction = direction if rises is None else 1 if rises else -1
        if not equations:
            equations.append(Equation(0.0, station - direction * distance, direction))
        elif (
            direction != equations[-1].direction
            or abs(station - Chainage(equations[-1:]).at(distance)) > _SAME_STATION_M
        ):
            equations.append(Equation(distance, station, direction))
    return Chainage(equations or [Equation(0.0, metres * start)])
