"""Wear and life of every curve of a route: from surrogates that are good enough, and otherwise by simulation."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from railwear.errors import InputError
from railwear.pipeline.cache import Cache
from railwear.pipeline.laws import law_verdict
from railwear.pipeline.progress import Progress, no_progress
from railwear.studies.alignment.measures import MEASURES, RAILS
from railwear.studies.alignment.simulation import CurveSimulator
from railwear.studies.register.entries import PAST_NOTE, Conditions, Entry, Simulators
from railwear.studies.register.places import RouteCurve, cant_doubt, check_curve, is_straight
from railwear.studies.register.reading import Register
from railwear.tasks.prediction import curves as route_curves
from railwear.tasks.prediction.lives import life_pace, rail_columns
from railwear.tasks.prediction.present import TODAY
from railwear.tasks.prediction.project import ChosenStudy
from railwear.tasks.prediction.result import Prediction
from railwear.tasks.prediction.simulated import Outcome, simulate_curves
from railwear.tasks.prediction.surrogates import Surrogates, UnusableError
from railwear.track import equilibrium_cant_mm
from railwear.wear.settings import LAWS, UNCALIBRATED

_MOST_ROUTES_COMPARED = 8


def predict_curves(
    chosen: ChosenStudy,
    register: Register,
    rows: Sequence[RouteCurve],
    speed_km_h: float | None,
    results: Path,
    cores: int | None = None,
    progress: Progress = no_progress,
) -> Prediction:
    """The work of `predict`, once the study, the routes with their register, and the curves are chosen."""
    if speed_km_h is not None and not 2 <= speed_km_h <= 600:
        raise InputError(f"the speed must be 2 to 600 km/h, not {speed_km_h:g}")
    settings, cache = chosen.simulation, Cache(results, cores or os.cpu_count() or 1)
    simulators, rows = Simulators(settings, cache), [register.applied_to(row) for row in rows]
    simulator, own_simulators = simulators[Conditions()], [simulators[row.entry.conditions] for row in rows]
    for row in rows:
        check_curve(row, settings.track.gauge_mm)
    curves = [row.curve for row in rows]
    geometry = route_curves.geometry_of(curves)
    own_speeds = [
        own.stock.speeds_km_h(speed_km_h or curve.speed_km_h) for own, curve in zip(own_simulators, curves, strict=True)
    ]
    speeds = np.array([np.resize(own, len(simulator.stock.movements)) for own in own_speeds], float)
    gauges = np.array([curve.gauge_mm or settings.track.gauge_mm for curve in curves], float)
    doubts = [cant_doubt(row) for row in rows]
    outcomes = [Outcome({}, [], [doubt] if doubt else []) for doubt in doubts]
    usable = np.array([not doubt for doubt in doubts])

    vehicles = ", ".join(dict.fromkeys(movement.vehicle.name for movement in simulator.stock.movements))
    notes = [f"The traffic ({vehicles}), track and rules are from {chosen.origin}."]
    measures = {name: np.full(len(rows), np.nan) for name in MEASURES}
    measures |= {f"{rail}_{name}": np.full(len(rows), new) for rail in RAILS for name, new in TODAY.items()}
    covered, half_widths = np.zeros(len(rows), bool), {}
    try:
        surrogates = Surrogates.open(chosen, results)
        as_trained = np.isclose(speeds, simulator.stock.speeds_km_h(), rtol=1e-3).all(axis=1)
        as_trained &= np.array([row.entry == Entry() for row in rows], bool)
        covered, values = surrogates.predict(
            curves, geometry, usable & as_trained & (gauges == settings.track.gauge_mm)
        )
        for name in values.keys() & measures.keys():
            measures[name][covered] = values[name]
        half_widths = surrogates.half_widths
    except UnusableError as reason:
        notes.append(f"{reason}, so every curve is simulated.")
    direct = np.flatnonzero(usable & ~covered)
    simulated = simulate_curves(simulators, [rows[i] for i in direct], speed_km_h, register.year, progress)
    for i, outcomes[i] in zip(direct, simulated, strict=True):
        for name, value in outcomes[i].measures.items():
            measures[name][i] = value

    deficiency_mm = equilibrium_cant_mm(geometry.radius_m, speeds.max(axis=1), gauges) - geometry.cant_mm
    table = _places(rows) | {
        "cant_mm": geometry.cant_mm.round(1),
        "gauge_mm": gauges,
        "speed_km_h": speeds.max(axis=1).round(1),
        "speeds_used": list(map(_speeds_used, own_simulators, own_speeds)),
        "deficiency_mm": deficiency_mm.round(1),
    }
    table["mt_per_year"] = np.round([own.tonnage.a_year / 1e6 for own in own_simulators], 3)
    pace = np.maximum(*(life_pace(measures, rail) for rail in RAILS))
    table["rank"] = pd.Series(pace).rank(ascending=False, method="first").astype("Int64")
    for rail in reversed(RAILS):
        error = covered * half_widths.get(f"{rail}_wear_mm", 0.0)
        table |= _rail_columns(measures, rail, own_simulators, geometry.radius_m, error)
    table |= {
        "method": np.where(covered, "surrogate", np.where(np.isnan(pace), "", "simulated")),
        "danger": ["; ".join(outcome.danger) for outcome in outcomes],
        "broken_rules": route_curves.broken_rules(settings.rules, curves, speeds, gauges),
        "remark": [
            "; ".join([*outcome.remarks, *fast])
            for outcome, fast in zip(outcomes, map(_too_fast, own_simulators, own_speeds), strict=True)
        ],
    }
    notes += [PAST_NOTE.format(year=register.year)] * any(row.entry.pasts != Entry().pasts for row in rows)
    notes += [*register.notes, *_law_notes(simulators, rows, pace, speed_km_h, register.year)]
    notes += dict.fromkeys(note for own in simulators.values() for note in own.notes())
    routes = register.routes
    notes += [f"{name}: {warning}" for name, route in routes.items() for warning in route.warnings]
    calibrated = not settings.wear.note.startswith(UNCALIBRATED)
    return Prediction(pd.DataFrame(table), routes, simulator.tonnes / 1e6, settings.timetable.years, calibrated, notes)


def _rail_columns(
    measures: dict[str, np.ndarray],
    rail: str,
    simulators: Sequence[CurveSimulator],
    radius_m: np.ndarray,
    error: np.ndarray,
) -> dict[str, np.ndarray]:
    """As `rail_columns`, where each curve has its own simulator."""
    parts = []
    for simulator in dict.fromkeys(simulators):
        rows = np.flatnonzero([own is simulator for own in simulators])
        own = {name: column[rows] for name, column in measures.items()}
        parts.append(pd.DataFrame(rail_columns(own, rail, simulator, radius_m[rows], error[rows]), rows))
    return {str(name): column.to_numpy() for name, column in pd.concat(parts).sort_index().items()}


def _places(rows: Sequence[RouteCurve]) -> dict[str, Any]:
    curves = [row.curve for row in rows]
    return {
        "route": [row.label for row in rows],
        "number": [curve.number for curve in curves],
        "curve": [curve.name for curve in curves],
        "start_m": np.round([curve.start_m for curve in curves], 3),
        "end_m": np.round([curve.end_m for curve in curves], 3),
        "turn": ["" if is_straight(curve) else curve.turn for curve in curves],
        "radius_m": np.round([np.nan if is_straight(curve) else curve.radius_m for curve in curves], 3),
    }


def _speeds_used(simulator: CurveSimulator, speeds_km_h: Sequence[float]) -> str:
    pairs = zip(simulator.stock.movements, speeds_km_h, strict=True)
    return "; ".join(dict.fromkeys(f"{movement.vehicle.name}: {speed:.4g}" for movement, speed in pairs))


def _too_fast(simulator: CurveSimulator, speeds_km_h: Sequence[float]) -> list[str]:
    pairs = zip((movement.catalogued for movement in simulator.stock.movements), speeds_km_h, strict=True)
    return sorted(
        {
            f"{vehicle.name} runs above its rated {vehicle.service_speed_km_h:g} km/h"
            for vehicle, speed in pairs
            if speed > vehicle.service_speed_km_h
        }
    )


def _law_notes(
    simulators: Simulators, rows: Sequence[RouteCurve], pace: np.ndarray, speed_km_h: float | None, year: float
) -> list[str]:
    """Whether routes that are compared keep their order when each one's worst curve wears by the other laws."""
    worst: dict[str, RouteCurve] = {}
    for i in np.argsort(-pace)[: np.isfinite(pace).sum()]:
        worst.setdefault(rows[i].label, rows[i])
    if len(worst) < 2:
        return []
    if len(worst) > _MOST_ROUTES_COMPARED:
        return [f"To test the routes' ranking under the other wear laws, compare {_MOST_ROUTES_COMPARED} at most."]
    settings, found = simulators.settings, {}
    for law in sorted(LAWS.keys() - {settings.wear.law}):
        other = Simulators(settings.model_copy(update={"wear": settings.wear.under(law)}), simulators.cache)
        outcomes = simulate_curves(other, list(worst.values()), speed_km_h, year, no_progress)
        paces = [max(life_pace(o.measures, rail) for rail in RAILS) if o.measures else np.inf for o in outcomes]
        found[law] = {"survives": paces == sorted(paces, reverse=True)}
    return [f"Routes are ranked by the life of their worst curve. {law_verdict(found)}"]
