"""The curves that a user asks about: read, chosen, checked, and held against the design rules."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from railwear.errors import InputError
from railwear.files.text import fold
from railwear.studies.alignment.geometry import DesignRules, Geometry
from railwear.studies.register.places import RouteCurve, is_straight, places_of
from railwear.track.routes import CantChoice, Curve, Route, read_route, read_routes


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
    routes: dict[str, Route],
    names: Sequence[str] = (),
    from_m: float | None = None,
    to_m: float | None = None,
    straights: bool = False,
) -> list[RouteCurve]:
    """All curves, or those with these names or numbers, that reach into the range of chainage; and any `straights`."""
    found = [
        RouteCurve(label, route, place) for label, route in routes.items() for place in places_of(route, straights)
    ]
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
    wording, is_curve = np.array(list(broken)), np.array([not is_straight(curve) for curve in curves])
    return np.array(["; ".join(wording[row]) for row in np.transpose([*broken.values()] & is_curve)], object)
