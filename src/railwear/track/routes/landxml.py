"""Alignments from LandXML 1.x and its national dialects."""

import math
from functools import partial
from itertools import pairwise
from pathlib import Path
from xml.etree.ElementTree import Element as Node

from railwear.errors import InputError
from railwear.files.tables.mapping import as_options
from railwear.files.text import fold, parse_number
from railwear.track.chainage import METRES_PER, Chainage, Equation
from railwear.track.routes.gauge import GAUGES_MM, stated_gauge
from railwear.track.routes.layout import (
    Diagram,
    Layout,
    Listing,
    PlanElement,
    curvature,
    plan_elements,
    transition_warnings,
)

_METRES = {
    "millimeter": METRES_PER["mm"],
    "centimeter": METRES_PER["cm"],
    "meter": 1.0,
    "kilometer": METRES_PER["km"],
    "foot": METRES_PER["ft"],
    "feet": METRES_PER["ft"],
    "internationalfoot": METRES_PER["ft"],
    "ussurveyfoot": 1200 / 3937,
    "inch": METRES_PER["in"],
    "mile": METRES_PER["mile"],
}
_SIDES = {"cw": 1, "ccw": -1}
_MISMATCH_M = 0.1
_LARGEST_COORDINATE = 1e12


def list_landxml(root: Node, path: Path, cant_unit: str | None) -> Listing:
    """The alignments that have a plan, from a root that holds the units, alignments and points."""
    file = _File(root, path, cant_unit)
    named = ((node.get("name") or str(number), node) for number, node in enumerate(file.alignments, 1))
    return [(name, _Alignment(file, node, name).read) for name, node in named]


def _straight(gap_m: float, place: str) -> list[PlanElement]:
    return plan_elements(gap_m, 0, 0, "", place) if gap_m > _MISMATCH_M else []


class _File:
    """What the alignments of a file share."""

    def __init__(self, root: Node, path: Path, stated_cant_unit: str | None) -> None:
        self.path, self.stated_cant_unit = path, stated_cant_unit
        self.alignments = [node for node in root.findall("alignment") if node.find("coordgeom/*") is not None]
        self.points = {node.get("name"): node.text for node in root.findall("cgpoint")}
        units = root.find("units/*[@linearunit]")
        self.imperial = units is not None and units.tag == "imperial"
        stated = {} if units is None else {k: fold(v).replace("metre", "meter") for k, v in units.items()}
        if self.alignments and stated.get("linearunit") not in _METRES:
            raise InputError(f"{path}: Units gives no known linearUnit; use one of {', '.join(_METRES)}")
        self.metres = _METRES.get(stated.get("linearunit", ""), 1.0)
        # The schema's default elevationUnit is the metre, which exporters also write into files in feet.
        self.elevation_metres = (
            self.metres if self.imperial else _METRES.get(stated.get("elevationunit", ""), self.metres)
        )
        cants = (abs(parse_number(node.get("appliedcant", ""))) for node in root.iter("cantstation"))
        self.largest_cant = max((cant for cant in cants if math.isfinite(cant)), default=0.0)

    @property
    def cant_unit(self) -> str:
        """Exporters disagree on it, but only one unit makes the largest value a railway's cant."""
        if self.imperial:
            return "ft" if self.largest_cant < 0.7 else "in" if self.largest_cant < 10 else "mm"
        return "m" if self.largest_cant < 0.7 else "mm"


class _Alignment:
    def __init__(self, file: _File, node: Node, name: str) -> None:
        self.file, self.node, self.name = file, node, name
        self.place = f"{file.path}, track {name!r}"
        self.warnings: list[str] = []

    def read(self) -> Layout:
        first = self.node.findall("coordgeom/*")[0]
        self.start = self._metres(self.node if "stastart" in self.node.attrib else first, "stastart", 0.0)
        elements = self._plan()
        self.length = sum(element.length_m for element in elements)
        self.chainage = self._chainage()
        declared = self._metres(self.node, "length", self.length)
        if abs(declared - self.length) > _MISMATCH_M:
            self.warnings.append(
                f"it declares a length of {declared:.3f} m, but its elements end at {self.length:.3f} m"
            )
        layout = Layout(self.name, (self.file.path,), elements, self.chainage, warnings=self.warnings)
        layout.gradient_permille = self._gradients()
        cant = self._first("cant", "cantstation")
        if cant is not None:
            layout.cross_level_mm = self._cross_level(cant, layout)
        cant = self.node.find("cant") if cant is None else cant
        if cant is not None:
            layout.speed_km_h = self._speeds(cant)
            if gauge := self._gauge(cant):
                layout.gauge_mm = Diagram.in_steps([(0.0, stated_gauge(gauge))], self.length)
        return layout

    def _number(self, node: Node, key: str, default: float | None = None) -> float:
        text = node.get(key, "").strip()
        if not text and default is not None:
            return default
        value = math.inf if key.startswith("radius") and fold(text).startswith("inf") else parse_number(text)
        if math.isnan(value) or (math.isinf(value) and not key.startswith("radius")):
            raise InputError(f"{self.place}: a {node.tag} has {key}={text[:40]!r}; give a number")
        return value

    def _metres(self, node: Node, key: str, default: float | None = None) -> float:
        scale = self.file.metres
        return scale * self._number(node, key, None if default is None else default / scale)

    def _pair(self, node: Node) -> tuple[float, float]:
        text = node.text if (node.text or "").strip() else self.file.points.get(node.get("pntref"))
        values = [parse_number(word) for word in (text or "").split()[:2]]
        if len(values) < 2 or not all(abs(value) < _LARGEST_COORDINATE for value in values):
            raise InputError(f"{self.place}: a {node.tag} holds {(text or '')[:40]!r}; give two numbers")
        return values[0], values[1]

    def _point(self, node: Node, tag: str) -> complex:
        """Northing + i easting [m], so that angles grow clockwise."""
        child = node.find(tag)
        if child is None:
            raise InputError(f"{self.place}: a {node.tag} has neither its dimensions nor a {tag} point")
        return complex(*self._pair(child)) * self.file.metres

    def _first(self, path: str, content: str) -> Node | None:
        found = [node for node in self.node.findall(path) if node.find(content) is not None]
        if len(found) > 1:
            self.warnings.append(f"of {len(found)} {found[0].tag} tables, the first is used: {found[0].get('name')!r}")
        return found[0] if found else None

    def _plan(self) -> list[PlanElement]:
        nodes = [node for node in self.node.findall("coordgeom/*") if node.tag != "feature"]
        # A plan by intersection points lists its curves alone, each with its station.
        curves_only = all(n.tag != "line" and n.get("stastart") and n.find("start") is None for n in nodes)
        elements, doubtful, reached = [], [], 0.0
        for number, node in enumerate(nodes, 1):
            place = f"{self.place}, element {number}"
            if self._turns_against_rot(node):
                doubtful.append(number)
            before = _straight(self._metres(node, "stastart") - self.start - reached, place) if curves_only else []
            added = before + plan_elements(*self._element(node, place), node.get("spitype", ""), place)
            elements += added
            reached += sum(element.length_m for element in added)
        if elements and curves_only:
            elements += _straight(self._metres(self.node, "length", 0.0) - reached, self.place)
        self.warnings += transition_warnings(n.get("spitype", "clothoid") for n in nodes if n.tag == "spiral")
        if doubtful:
            self.warnings.append(
                f"rot disagrees with the direction in which the points turn on {len(doubtful)} elements, the first "
                f"being element {doubtful[0]}; rot is used, so check the turn and the cant"
            )
        gaps = [
            number
            for number, (a, b) in enumerate(pairwise(nodes), 1)
            if a.findtext("end")
            and b.findtext("start")
            and abs(self._point(a, "end") - self._point(b, "start")) > _MISMATCH_M
        ]
        if gaps:
            self.warnings.append(f"its plan has {len(gaps)} gaps, the first after element {gaps[0]}; they are closed")
        return elements

    def _turns_against_rot(self, node: Node) -> bool:
        """The centre of an arc under half a circle lies on the side to which it turns, and a spiral's PI opposite."""
        third = "center" if node.tag == "curve" else "pi"
        if node.tag == "line" or not all((node.findtext(tag) or "").strip() for tag in ("start", third, "end")):
            return False
        start, other, end = (self._point(node, tag) for tag in ("start", third, "end"))
        if node.tag == "curve" and not 0 < self._metres(node, "length", 0.0) < 3 * abs(other - start):
            return False
        to_the_right = ((other - start) * (end - start).conjugate()).imag / (abs(end - start) or math.inf)
        side = _SIDES.get(fold(node.get("rot", "")), 0) * (1 if node.tag == "curve" else -1)
        return abs(end - start) > 1 and side * to_the_right < -_MISMATCH_M / 10

    def _element(self, node: Node, place: str) -> tuple[float, float, float]:
        """Length, and start and end curvature. Dimensions that are left out follow from the points."""
        point = partial(self._point, node)
        if node.tag == "line":
            return self._metres(node, "length") if node.get("length") else abs(point("end") - point("start")), 0, 0
        if node.tag not in ("curve", "spiral"):
            raise InputError(f"{place}: a {node.tag} has no curvature; export lines, curves and spirals")
        side = _SIDES.get(fold(node.get("rot", "")))
        if side is None:
            raise InputError(f"{place}: its rot must be cw or ccw")
        if node.tag == "spiral":
            if not (node.get("radiusstart") or node.get("radiusend")):
                raise InputError(f"{place}: the spiral has no radius; give radiusStart and radiusEnd")
            start, end = (abs(self._metres(node, key, math.inf)) for key in ("radiusstart", "radiusend"))
            return self._metres(node, "length"), side * curvature(start, place), side * curvature(end, place)
        if self._metres(node, "length", 1.0) == 0:
            return 0, 0, 0
        radius = abs(self._metres(node, "radius", 0.0) or point("start") - point("center"))
        if node.get("length"):
            length = self._metres(node, "length")
        else:
            turned = (point("end") - point("center")) * (point("start") - point("center")).conjugate()
            length = radius * (side * math.atan2(turned.imag, turned.real) % math.tau)
        return length, side * curvature(radius, place), side * curvature(radius, place)

    def _chainage(self) -> Chainage:
        equations = [Equation(0.0, self.start)]
        for node in self.node.findall("staequation"):
            if node.get("stainternal"):
                distance = self._metres(node, "stainternal") - self.start
            else:
                last = equations[-1]
                distance = last.distance_m + last.direction * (self._metres(node, "staback") - last.chainage_m)
            direction = -1 if fold(node.get("staincrement", "")) == "decreasing" else 1
            equations.append(Equation(distance, self._metres(node, "staahead"), direction))
        return Chainage(equations)

    def _distances(self, stations: list[float], what: str) -> list[float]:
        """Stations are internal ones, which ignore equations, unless they only fit the track as chainage."""
        internal = [station - self.start for station in stations]
        overrun = max(max(internal) - self.length, 0) + max(-min(internal), 0)
        if len(self.chainage.equations) > 1 and (overrun > _MISMATCH_M or internal != sorted(internal)):
            distances = [-math.inf]
            for station in stations:
                ahead = [d for d in self.chainage.distances(station, self.length + 1) if d >= distances[-1]]
                distances += ahead[:1]
            if len(distances) > len(stations):
                return distances[1:]
        if overrun > 1:
            self.warnings.append(f"its {what} runs {overrun:.1f} m beyond its plan")
        return internal

    def _gradients(self) -> Diagram:
        profile = self._first("profile/profalign", "pvi")
        nodes = [] if profile is None else [node for node in profile if node.tag != "feature"]
        if len(nodes) < 2:
            return Diagram()
        stations, heights = zip(*map(self._pair, nodes), strict=True)
        distances = self._distances([station * self.file.metres for station in stations], "profile")
        vertices = sorted(zip(distances, heights, nodes, strict=True), key=lambda vertex: vertex[0])
        points = []
        for (a, low, first), (b, high, last) in pairwise(vertices):
            if b - a > _MISMATCH_M / 10:
                gradient = 1e3 * (high - low) * self.file.elevation_metres / (b - a)
                out = abs(self._metres(first, "lengthout", self._metres(first, "length", 0.0) / 2))
                into = abs(self._metres(last, "lengthin", self._metres(last, "length", 0.0) / 2))
                fit = min(1, (b - a) / (out + into or 1))
                points += [(a + out * fit, gradient), (b - into * fit, gradient)]
        ends = [(vertices[0][0], points[0][1]), (vertices[-1][0], points[-1][1])] if points else []
        return Diagram.through([*ends[:1], *points, *ends[1:]])

    def _cross_level(self, cant: Node, layout: Layout) -> Diagram:
        nodes = cant.findall("cantstation")
        unit, usual = self.file.stated_cant_unit or self.file.cant_unit, "in" if self.file.imperial else "mm"
        if self.file.largest_cant and unit != usual and not self.file.stated_cant_unit:
            self.warnings.append(
                f"cant values up to {self.file.largest_cant:g} are read as {unit}; "
                f"if that is wrong, state the unit, as with {as_options([f'cant={usual}'])}"
            )
        plan = Diagram((a, b, e[1], e[2]) for (a, b), e in zip(pairwise(layout.joints), layout.elements, strict=True))
        points = []
        for node, distance in zip(
            nodes, self._distances([self._metres(n, "station") for n in nodes], "cant"), strict=True
        ):
            value = self._number(node, "appliedcant") * METRES_PER[unit] * 1e3
            if fold(node.get("adverse", "")) in ("true", "1"):
                value = -abs(value)
            around = (plan.at(distance - _MISMATCH_M) or 0) + (plan.at(distance + _MISMATCH_M) or 0)
            points.append((distance, value * _SIDES.get(fold(node.get("curvature", "")), math.copysign(1, around))))
        return Diagram.through(points)

    def _speeds(self, cant: Node) -> Diagram:
        """Each speed holds up to the next, whether a cant station or a speed station gives it."""
        scale = METRES_PER["mile"] / 1e3 if self.file.imperial else 1.0
        told, points = len(self.warnings), []
        for tag in ("cantstation", "speedstation"):
            nodes = cant.findall(f"{tag}[@speed]")
            distances = self._distances([self._metres(node, "station") for node in nodes], "speed") if nodes else []
            speeds = [round(scale * self._number(node, "speed", 0.0), 6) for node in nodes]
            # Beside speed stations, a cant station's 0 says nothing.
            is_silent = tag == "cantstation" and cant.find("speedstation") is not None
            points += [point for point in zip(distances, speeds, strict=True) if point[1] or not is_silent]
        del self.warnings[told:]
        return Diagram.in_steps(points, self.length)

    def _gauge(self, cant: Node) -> float | None:
        gauge = self._number(cant, "gauge", 0.0)
        readings = (
            gauge * 1e3 * metres for metres in (self.file.metres, METRES_PER["in"] if self.file.imperial else 1, 1e-3)
        )
        return next((round(mm, 1) for mm in readings if GAUGES_MM[0] <= mm <= GAUGES_MM[1]), None)
