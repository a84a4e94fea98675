"""The places of a route that have rails of their own: its curves, and the straights between them."""

import math
from bisect import bisect_left
from typing import NamedTuple

from railwear.errors import InputError
from railwear.studies.register.entries import Entry
from railwear.track.routes import FAULT_TEXTS, Curve, Route
from railwear.track.routes.curves import TOUCHING_M

_MOST_GAUGE_DIFFERENCE_MM = 40  # a widened gauge takes the same vehicles


class RouteCurve(NamedTuple):
    label: str
    """Its route's name, with the file's before it if several files share that."""
    route: Route
    curve: Curve
    entry: Entry = Entry()


def is_straight(place: Curve) -> bool:
    return math.isinf(place.radius_m)


def places_of(route: Route, with_straights: bool = True) -> list[Curve]:
    """In order along the track. A straight is a curve of infinite radius whose left rail counts as the outer."""
    if not with_straights:
        return route.curves
    places = []
    for number, (before, after) in enumerate(zip([None, *route.curves], [*route.curves, None], strict=True)):
        start = before.distance_m + before.length_m if before else 0.0
        end = after.distance_m if after else route.length_m
        if end - start >= TOUCHING_M:
            places.append(_straight(route, number, start, end, [curve for curve in (before, after) if curve]))
        if after:
            places.append(after)
    return places


def _straight(route: Route, number: int, start: float, end: float, beside: list[Curve]) -> Curve:
    """It is named after the number of the curve before it. With no speed of its own, it has its faster neighbour's."""
    layout, middle = route.layout, (start + end) / 2
    slopes = layout.gradient_permille.between(start, end)
    known = sum(b - a for a, b, _, _ in slopes)
    gradient = sum((b - a) * (u + v) / 2 for a, b, u, v in slopes) / known if known else None
    elements = range(bisect_left(layout.joints, start - 1e-6), bisect_left(layout.joints, end - 1e-6))
    return Curve(
        number=0,
        name=f"straight {number}",
        start_m=layout.chainage.at(start),
        end_m=layout.chainage.at(end, arriving=True),
        distance_m=start,
        length_m=end - start,
        turn="right",
        radius_m=math.inf,
        entry_transition_m=0.0,
        exit_transition_m=0.0,
        cant_mm=0.0,
        cant_faults=(),
        gradients_permille=None if gradient is None else (gradient, gradient),
        mean_gradient_permille=gradient,
        speed_km_h=layout.speed_km_h.at(middle) or max((curve.speed_km_h or 0 for curve in beside), default=0) or None,
        gauge_mm=layout.gauge_mm.at(middle),
        rows=tuple(dict.fromkeys(layout.rows[index] for index in elements if index in layout.rows)),
        arcs=(),
        compound=False,
        even_cant=False,
    )


def check_curve(row: RouteCurve, gauge_mm: float) -> None:
    """Refuse a speed or a gauge that the study's vehicles cannot have."""
    place, curve = f"{row.route.layout.place}, curve {row.curve.name}", row.curve
    if curve.gauge_mm and abs(curve.gauge_mm - gauge_mm) > _MOST_GAUGE_DIFFERENCE_MM:
        raise InputError(
            f"{place} has a gauge of {curve.gauge_mm:g} mm; "
            "give a config whose study has that simulation.track.gauge_mm and a vehicle to suit"
        )
    if curve.speed_km_h is not None and not 2 <= curve.speed_km_h <= 600:
        raise InputError(f"{place}: the speed must be 2 to 600 km/h, not {curve.speed_km_h:g}")


def cant_doubt(row: RouteCurve) -> str:
    """Why the curve cannot be simulated until the user chooses a cant; empty if it can."""
    route, curve = row.route, row.curve
    if curve.cant_faults:
        return " and ".join(FAULT_TEXTS[fault] for fault in curve.cant_faults) + "; choose a cant"
    touching = [route.curves[curve.number - 2]] if curve.touches_previous else []
    touching += [route.curves[curve.number]] if curve.touches_next else []
    return next((f"it joins curve {other.name}, which needs a cant" for other in touching if other.cant_faults), "")
