"""A track's curves, and what is doubtful about their cant."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from typing import Literal, NamedTuple

from railwear.track.routes.layout import Layout, Piece

TOUCHING_M = 1.0
"""A shorter straight counts as none."""
MOST_CANT_MM = 200
_UNCOVERED_M = 1.0
_HAIR_M = 1e-6
_ADVERSE_MM = 1.0
_EVEN_MM = 5.0
_NOTICEABLE_MM = 20.0
_STEADY_M = 10.0
_SAME_RADIUS = 1e-3
_FAR_M = 100.0

CantFault = Literal["missing", "adverse", "misplaced", "excessive"]
FAULT_TEXTS: dict[CantFault, str] = {
    "missing": "cant is missing",
    "adverse": "cant reads as adverse (inner rail raised)",
    "misplaced": "cant reads as misplaced (its ramps do not lie on the transitions)",
    "excessive": f"cant is above {MOST_CANT_MM} mm",
}


class Arc(NamedTuple):
    """A stretch of one radius. It has no length where two transitions meet at their sharpest."""

    distance_m: float
    length_m: float
    radius_m: float
    cant_mm: float | None


@dataclass(slots=True)
class Curve:
    """A run of curvature to one side. A compound curve is one curve, and a reverse curve two."""

    number: int
    """From 1 along the track."""
    name: str
    start_m: float
    """Chainage, as is `end_m`."""
    end_m: float
    distance_m: float
    """From the start of the track to the start of the curve."""
    length_m: float
    turn: Literal["left", "right"]
    radius_m: float
    """The smallest."""
    entry_transition_m: float
    exit_transition_m: float
    cant_mm: float | None
    """In the middle of the sharpest arc; positive raises the outer rail."""
    cant_faults: tuple[CantFault, ...]
    """While there are any, the curve cannot be simulated; see `Route.with_cant`."""
    gradients_permille: tuple[float, float] | None
    """At the start and the end; positive uphill."""
    mean_gradient_permille: float | None
    speed_km_h: float | None
    """At the sharpest arc, as is `gauge_mm`; None where the file has none."""
    gauge_mm: float | None
    rows: tuple[int, ...]
    """Its rows of `Route.table`, that of its sharpest arc first; none unless it comes from a curve table."""
    arcs: tuple[Arc, ...]
    compound: bool
    """It has several radii, or the track starts or ends in one of its transitions."""
    even_cant: bool
    """The cant is the same all along the circle."""
    straight_before_m: float | None = None
    """To the neighbouring curve; None if there is no such curve."""
    straight_after_m: float | None = None

    @property
    def circle_length_m(self) -> float:
        """All that lies between the entry and the exit transition."""
        return max(round(self.length_m - self.entry_transition_m - self.exit_transition_m, 6), 0.0)

    @property
    def touches_previous(self) -> bool:
        return self.straight_before_m is not None and self.straight_before_m < TOUCHING_M

    @property
    def touches_next(self) -> bool:
        return self.straight_after_m is not None and self.straight_after_m < TOUCHING_M

    @property
    def is_simple(self) -> bool:
        """One radius and one cant between two straights."""
        return self.even_cant and not (self.compound or self.touches_previous or self.touches_next)

    @property
    def side(self) -> int:
        return 1 if self.turn == "right" else -1


def find_curves(layout: Layout) -> list[Curve]:
    """The curves in order of distance."""
    spans: list[list[int]] = []
    reached = 0.0
    for index, (_, start, end, _) in enumerate(layout.elements):
        if start * reached > 0:
            spans[-1][1] = index + 1
        elif start or end:
            spans.append([index, index + 1])
        reached = end
    curves = [_curve(layout, number, *span) for number, span in enumerate(spans, 1)]
    for index in range(1, len(curves)):
        straight = layout.joints[spans[index][0]] - layout.joints[spans[index - 1][1]]
        curves[index - 1].straight_after_m = curves[index].straight_before_m = straight
    _disown_level_curves_beside_canted_straights(layout, curves)
    return curves


def _disown_level_curves_beside_canted_straights(layout: Layout, curves: list[Curve]) -> None:
    """Cant that has slid right off its curve leaves a 0 there, which is not the curve's cant."""
    for curve in curves:
        if curve.cant_mm != 0 or curve.cant_faults:
            continue
        start, end = curve.distance_m, curve.distance_m + curve.length_m
        before, after = (math.inf if s is None else s for s in (curve.straight_before_m, curve.straight_after_m))
        beside = layout.cross_level_mm.between(start - before, start) + layout.cross_level_mm.between(end, end + after)
        on_track = (p for p in beside if p[1] > 0 and p[0] < layout.joints[-1])
        if any(u == v and abs(u) >= _NOTICEABLE_MM and b - a > _STEADY_M for a, b, u, v in on_track):
            curve.cant_mm, curve.cant_faults = None, ("missing", "misplaced")
            curve.arcs = tuple(arc._replace(cant_mm=None) for arc in curve.arcs)


def _curve(layout: Layout, number: int, first: int, stop: int) -> Curve:
    head, tail = layout.elements[first], layout.elements[stop - 1]
    start, end = layout.joints[first], layout.joints[stop]
    side = 1 if head.start_curvature + head.end_curvature > 0 else -1
    entry = 0.0 if head.start_curvature else head.length_m
    leaving = 0.0 if tail.end_curvature else tail.length_m

    cant = layout.cross_level_mm.between(start + _HAIR_M, end - _HAIR_M)
    circle = layout.cross_level_mm.between(start + entry + _UNCOVERED_M, end - leaving - _UNCOVERED_M)
    levels = [level for piece in circle for level in piece[2:]]
    covered = sum([piece[1] - piece[0] for piece in cant])
    arcs, compound = _arcs(layout, first, stop, side, covered > max(end - start - _UNCOVERED_M, 0))
    sharpest = arcs[0] if len(arcs) == 1 else min(arcs, key=lambda arc: (arc.radius_m, -arc.length_m))
    faults: tuple[CantFault, ...] = (
        ("missing",) if sharpest.cant_mm is None else _cant_faults(cant, levels, arcs, entry, leaving)
    )
    if not faults and len(cant) == 1 and _is_passing_ramp(layout, start, end):
        faults = ("misplaced",)
    slopes = layout.gradient_permille.between(start + _HAIR_M, end - _HAIR_M)
    known = rise = 0.0
    for a, b, u, v in slopes:
        known, rise = known + b - a, rise + (b - a) * (u + v) / 2
    middle = sharpest.distance_m + sharpest.length_m / 2
    elements = (bisect_left(layout.joints, middle, first + 1, stop) - 1, *range(first, stop)) if layout.rows else ()
    return Curve(
        number=number,
        name=layout.labels.get(first) or str(number),
        start_m=layout.chainage.at(start),
        end_m=layout.chainage.at(end, arriving=True),
        distance_m=start,
        length_m=end - start,
        turn="right" if side > 0 else "left",
        radius_m=sharpest.radius_m,
        entry_transition_m=entry,
        exit_transition_m=leaving,
        cant_mm=sharpest.cant_mm,
        cant_faults=faults,
        gradients_permille=(round(slopes[0][2], 4), round(slopes[-1][3], 4)) if slopes else None,
        mean_gradient_permille=rise / known if slopes else None,
        speed_km_h=layout.speed_km_h.at(middle) or None,
        gauge_mm=layout.gauge_mm.at(middle),
        rows=tuple(dict.fromkeys(layout.rows[index] for index in elements)),
        arcs=tuple(arcs),
        compound=compound,
        even_cant=not levels or max(levels) - min(levels) <= _EVEN_MM,
    )


def _is_passing_ramp(layout: Layout, start: float, end: float) -> bool:
    """One ramp runs from far before the curve to far after it, as where a cant table lacks a point."""
    (a, b, first, last), *_ = layout.cross_level_mm.between(start - _FAR_M, end + _FAR_M)
    return (a, b) == (start - _FAR_M, end + _FAR_M) and abs(last - first) > _EVEN_MM


def _arcs(layout: Layout, first: int, stop: int, side: int, has_cant: bool) -> tuple[list[Arc], bool]:
    """The arcs of a curve, and whether it is compound."""
    places = []
    peak = peak_at = sharpest = 0.0
    compound = False
    for index in range(first, stop):
        length, a, b, _ = layout.elements[index]
        a, b = side * a, side * b
        if a == b:
            places.append((layout.joints[index], length, a))
            compound |= sharpest > 0 and not math.isclose(a, sharpest, rel_tol=_SAME_RADIUS)
            sharpest = max(sharpest, a)
            continue
        compound |= (a > 0 and b > 0) or (index == first and a > 0) or (index == stop - 1 and b > 0)
        if a > peak or b > peak:
            peak, peak_at = (a, layout.joints[index]) if a > b else (b, layout.joints[index + 1])
    if peak > sharpest * (1 + _SAME_RADIUS):
        compound |= bool(places)
        places = sorted([*places, (peak_at, 0.0, peak)])
    arcs = []
    for distance, length, curvature in places:
        level = layout.cross_level_mm.at(distance + length / 2) if has_cant else None
        cant = None if level is None else round(side * level, 6) + 0.0
        arcs.append(Arc(distance, length, round(1 / curvature, 6), cant))
    return arcs, compound


def _cant_faults(
    cant: list[Piece], levels: list[float], arcs: list[Arc], entry: float, leaving: float
) -> tuple[CantFault, ...]:
    """Cant is misplaced if it is up where a transition meets the straight, or down at an end of a lone circle."""
    faults: list[CantFault] = []
    peak = max([abs(level) for piece in cant for level in piece[2:]])
    if any([(arc.cant_mm or 0) < -_ADVERSE_MM for arc in arcs]):
        faults.append("adverse")
    if peak >= _NOTICEABLE_MM:
        for length, outside, end in ((entry, cant[0][2], 0), (leaving, cant[-1][3], -1)):
            is_up = abs(outside) > _NOTICEABLE_MM and abs(outside) > peak / 2
            if length and (is_up or (len(arcs) == 1 and levels and abs(levels[end]) < peak / 2)):
                faults.append("misplaced")
                break
    if peak > MOST_CANT_MM:
        faults.append("excessive")
    return tuple(faults)
