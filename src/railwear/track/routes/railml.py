"""Tracks from the infrastructure of railML 2."""

import math
import re
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element as Node

from railwear.errors import InputError
from railwear.files.text import parse_number
from railwear.track.chainage import Chainage, Equation
from railwear.track.routes.gauge import GAUGES_MM, stated_gauge
from railwear.track.routes.layout import Diagram, Layout, Listing, Piece, curvature, plan_elements, transition_warnings

# Where a spiral (S) begins after a tangent (T), a circle (C) or another spiral; or the name of its shape.
_BEGINS_TRANSITION = re.compile(
    r"^(?:other:)?[TCS]S(?![a-z])|clot|klot|parab|bloss|wiener|sinus|doucine", re.IGNORECASE
)
_SHAPE = re.compile(r"^(?:other:)?(?:[TCS]S(?![a-z])_?)?", re.IGNORECASE)
_FASTEST_KM_H = 600


class _Point(NamedTuple):
    """A radiusChange. Its values hold up to the next one, unless a transition begins at it."""

    distance_m: float
    curvature: float
    cant_mm: float
    """NaN where a curve has none."""
    description: str


def list_railml(root: Node, path: Path) -> Listing:
    """The tracks that have radii."""
    if root.get("version", "").startswith("3"):
        raise InputError(f"{path}: it is railML 3, which railwear does not read; export railML 2, LandXML or IFC 4.3")
    tracks = [track for track in root.findall("track") if track.find(".//radiuschange") is not None]
    if not tracks:
        raise InputError(f"{path}: no track of this railML file has a radiusChange; export it with the track geometry")
    names = [track.get("name") or track.get("code") or track.get("id") or "track" for track in tracks]
    return [(name, partial(_read, track, name, path)) for name, track in zip(names, tracks, strict=True)]


def _number(node: Node, key: str, place: str, default: float | None = None) -> float:
    text = node.get(key, "").strip()
    if not text and default is not None:
        return default
    if not math.isfinite(value := parse_number(text)):
        raise InputError(f"{place}: a {node.tag} has {key}={text[:40]!r}; give a number")
    return value


def _read(track: Node, name: str, path: Path) -> Layout:
    place = f"{path}, track {name!r}"
    begin, end = track.find(".//trackbegin"), track.find(".//trackend")
    if begin is None or end is None:
        raise InputError(f"{place}: it lacks its trackBegin or trackEnd; export it again")
    origin = _number(begin, "pos", place)
    length = _number(end, "pos", place) - origin
    warnings = []

    def changes(tag: str) -> list[tuple[float, Node]]:
        """By distance, those that hold for a train that runs towards rising `pos`."""
        nodes = track.findall(f".//{tag}")
        ahead = [(_number(node, "pos", place) - origin, node) for node in nodes if node.get("dir") != "down"]
        if nodes and not ahead:
            warnings.append(f"its {tag} elements hold only against the track's direction, and are not used")
        return sorted(ahead, key=lambda change: change[0])

    def steps(found: list[tuple[float, Node]], key: str) -> Diagram:
        return Diagram.in_steps([(distance, _number(node, key, place)) for distance, node in found], length)

    points = [_point(distance, node, place) for distance, node in changes("radiuschange")]
    if not points or points[0].distance_m < 0 or points[-1].distance_m > length + 1:
        raise InputError(f"{place}: its radii must be given in its direction, between its begin and its end")
    layout = Layout(name, (path,), [], _chainage(track, begin, end, origin, place), warnings=warnings)
    _lay_plan(layout, points, length)
    layout.gradient_permille = steps(changes("gradientchange"), "slope")
    layout.speed_km_h = _speeds(changes("speedchange"), length, warnings)
    gauges = steps(changes("gaugechange"), "value").pieces
    if any(not GAUGES_MM[0] <= gauge <= GAUGES_MM[1] for *_, gauge in gauges):
        raise InputError(f"{place}: a gaugeChange is outside {GAUGES_MM[0]} to {GAUGES_MM[1]} mm; correct it")
    layout.gauge_mm = Diagram((a, b, stated_gauge(gauge), stated_gauge(gauge)) for a, b, gauge, _ in gauges)
    return layout


def _point(distance: float, node: Node, place: str) -> _Point:
    bend = curvature(_number(node, "radius", place), place)
    cant = _number(node, "superelevation", place, math.nan if bend else 0.0)
    return _Point(distance, bend, cant, node.get("geometryelementdescription", ""))


def _lay_plan(layout: Layout, points: list[_Point], length: float) -> None:
    """A positive radius turns right, and a positive superelevation raises the outer rail."""
    if points[0].distance_m > 0:
        layout.warnings.append(f"its first {points[0].distance_m:g} m have no radius, and are taken as straight")
        points = [_Point(0.0, 0.0, 0.0, ""), *points]
    cant: list[Piece] = []
    shapes: list[str] = []
    reached = points[0]
    for point, following in pairwise([*points, points[-1]._replace(distance_m=max(length, points[-1].distance_m))]):
        first = last = point
        shape = ""
        if _BEGINS_TRANSITION.search(point.description):
            # Some exporters give a transition the radius that it leads to.
            first, last = reached if point.curvature == following.curvature else point, following
            shape = _SHAPE.sub("", point.description) or (shapes[-1] if shapes else "clothoid")
            shapes.append(shape)
        start, stop, reached = point.distance_m, following.distance_m, last
        layout.elements += plan_elements(stop - start, first.curvature, last.curvature, shape, layout.place)
        sides = (first.curvature or last.curvature, last.curvature or first.curvature)
        if all(sides) and not math.isnan(first.cant_mm + last.cant_mm):
            cant.append(
                (start, stop, math.copysign(1, sides[0]) * first.cant_mm, math.copysign(1, sides[1]) * last.cant_mm)
            )
    layout.cross_level_mm = Diagram(cant)
    layout.warnings += transition_warnings(shapes)
    if not shapes and any(point.curvature for point in points):
        layout.warnings.append("there are no transitions; each radius holds up to the next, and is entered abruptly")
    if 0 < (layout.cross_level_mm.largest or 0) < 1:
        raise InputError(f"{layout.place}: its superelevation is under 1 mm throughout; railML gives it in mm")


def _speeds(changes: list[tuple[float, Node]], length: float, warnings: list[str]) -> Diagram:
    """Of the first speed profile. A vMax of "end", or of 999, leaves the speed unknown."""
    profiles = list(dict.fromkeys(node.get("profileref") for _, node in changes))
    if len(profiles) > 1:
        warnings.append(f"of {len(profiles)} speed profiles, the first is used: {profiles[0]!r}")
    speeds = [(at, parse_number(node.get("vmax", ""))) for at, node in changes if node.get("profileref") == profiles[0]]
    return Diagram.in_steps([(at, speed if 0 < speed <= _FASTEST_KM_H else 0.0) for at, speed in speeds], length)


def _chainage(track: Node, begin: Node, end: Node, origin: float, place: str) -> Chainage:
    """From the `absPos` of the track's begin and of each mileageChange; the next such point shows the direction."""
    marks = sorted([begin, *track.findall(".//mileagechange"), end], key=lambda node: _number(node, "pos", place))
    equations = []
    for mark, following in pairwise(marks):
        distance = _number(mark, "pos", place) - origin
        chainage = _number(mark, "abspos", place, origin + distance)
        arrival = _number(following, "abspos" if following is end else "absposin", place, math.nan)
        stated = mark.get("absdir") or mark.get("dir")
        falls = stated in ("falling", "down") if math.isnan(arrival) or arrival == chainage else arrival < chainage
        equations.append(Equation(distance, chainage, -1 if falls else 1))
    return Chainage(equations)
