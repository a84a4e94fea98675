"""The curves that a user asks about: read, chosen, checked, and held against the design rules."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from railwear.errors import InputError
from railwear.files.text import fold
from railwear.studies.alignment.geometry import DesignRules, Geometry
from railwear.track.routes import FAULT_TEXTS, CantChoice, Curve, Route, read_route, read_routes

_MOST_GAUGE_DIFFERENCE_MM = 40  # a widened gauge takes the same vehicles


class RouteCurve(NamedTuple):
    label: str
    """Its route's name, with the file's before it if several files share that."""
    route: Route
    curve: Curve


def read_tracks(
    files: Sequence[str | Path], names: Sequence[str], cant: CantChoice, columns: Sequence[str]
) -> dict[str, Route]:
    """By label, every track of the files, or those that are named."""
    found = [
        (Path(file), route)
        for file in files
        for route in ([read_route(file, name, columns) for name in names] if names else read_routes(file, columns))
    ]
    if cant.cant_mm and len(found) > 1:
        raise InputError("cant by curve number needs a single track; choose one by name")
    clash = len({route.name for _, route in found}) < len(found)
    return {f"{file}: {route.name}" if clash else route.name: route.with_cant(cant) for file, route in found}


def chosen_curves(
    routes: dict[str, Route], names: Sequence[str] = (), from_m: float | None = None, to_m: float | None = None
) -> list[RouteCurve]:
    """All curves, or those with these names or numbers, that reach into the range of chainage."""
    found = [RouteCurve(label, route, curve) for label, route in routes.items() for curve in route.curves]
    places = ", ".join(route.layout.place for route in routes.values())
    if names:
        known = {fold(row.curve.name) for row in found}
        chosen = set()
        for name in names:  # a number counts only where no curve has it as its name
            matches = [i for i, row in enumerate(found) if fold(name) == fold(_key(row.curve, fold(name) in known))]
            if not matches:
                raise InputError(f"{places}: no curve is named or numbered {name!r}; railwear inspect lists them")
            chosen.update(matches)
        found = [found[i] for i in sorted(chosen)]
    least, most = sorted((-np.inf if from_m is None else from_m, np.inf if to_m is None else to_m))
    found = [row for row in found if max(ends := (row.curve.start_m, row.curve.end_m)) > least and min(ends) < most]
    if not found:
        raise InputError(f"{places}: there is no curve{' in that range of chainage' * bool(from_m or to_m)}")
    return found


def _key(curve: Curve, by_name: bool) -> str:
    return curve.name if by_name else str(curve.number)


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


def geometry_of(curves: Sequence[Curve]) -> Geometry:
    """With the shorter transition, and NaN for doubtful cant. Unknown gradients are level."""
    rows = [
        (
            curve.radius_m,
            curve.circle_length_m,
            min(curve.entry_transition_m, curve.exit_transition_m),
            np.nan if curve.cant_faults else curve.cant_mm,
            *(curve.gradients_permille or (0, 0)),
        )
        for curve in curves
    ]
    return Geometry(*np.array(rows, float).T)


def broken_rules(rules: DesignRules, curves: Sequence[Curve], speeds: np.ndarray, gauges: np.ndarray) -> np.ndarray:
    """A text for each curve. `speeds` [km/h] has a row for each, with every vehicle's."""
    straights = np.array([(curve.straight_before_m, curve.straight_after_m) for curve in curves], float)
    broken = rules.broken(geometry_of(curves), speeds.max(axis=1), speeds.min(axis=1), gauges)
    broken[f"straight under {rules.min_straight_m:g} m"] = np.any(straights.round(2) < rules.min_straight_m, axis=1)
    wording = np.array(list(broken))
    return np.array(["; ".join(wording[row]) for row in np.transpose([*broken.values()])], object)
