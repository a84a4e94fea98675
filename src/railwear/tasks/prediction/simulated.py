"""Simulating the curves of a route."""

from collections.abc import Sequence
from typing import NamedTuple

from railwear.pipeline.cache import Sample
from railwear.pipeline.progress import Progress
from railwear.simulation.history import History
from railwear.studies.alignment.danger import dangers
from railwear.studies.alignment.measures import SIDE, curve_measures
from railwear.studies.alignment.simulation import MARGIN_M, CurveSimulator, Stretch
from railwear.studies.register.entries import BY_SIDE, RailPast, Simulators
from railwear.studies.register.places import RouteCurve, is_straight
from railwear.tasks.prediction.present import measures_from_today, worn_out_remark

_CURVES_AT_ONCE = 256  # so that only a few histories are in memory


class Outcome(NamedTuple):
    """One curve's measures, with what its user must know. A curve that failed has no measures."""

    measures: dict[str, float]
    danger: list[str]
    remarks: list[str]


def simulate_curves(
    simulators: Simulators, rows: Sequence[RouteCurve], speed_km_h: float | None, year: float, progress: Progress
) -> list[Outcome]:
    """Each curve's life from `year` on, from the cache where it is there. `speed_km_h` replaces the line's."""
    outcomes: list[Outcome] = []
    done = iter(range(1, len(rows) + 1))
    if rows:
        progress(0, len(rows))
    for first in range(0, len(rows), _CURVES_AT_ONCE):
        part = rows[first : first + _CURVES_AT_ONCE]
        requests = [simulators[row.entry.conditions].request(_stretch(row, speed_km_h)) for row in part]
        samples = simulators.cache.get_all(requests, lambda: progress(next(done), len(rows)))
        outcomes += [
            _outcome(simulators[row.entry.conditions], row, sample, year)
            for row, sample in zip(part, samples, strict=True)
        ]
    return outcomes


def _stretch(row: RouteCurve, speed_km_h: float | None) -> Stretch:
    curve = row.curve
    if not is_straight(curve):
        return Stretch.of_route(row.route, curve, speed_km_h)
    gradient = round(curve.mean_gradient_permille or 0)  # so that straights which are alike are simulated once
    return Stretch.of_straight(gradient, speed_km_h or curve.speed_km_h)._replace(gauge_mm=curve.gauge_mm)


def _outcome(simulator: CurveSimulator, row: RouteCurve, sample: Sample, year: float) -> Outcome:
    if sample.failure:
        if "distance" not in sample.arrays:
            return Outcome({}, [], [sample.failure])
        vehicle, outcome, detail, distance = (
            sample.arrays[key].item() for key in ("vehicle", "outcome", "detail", "distance")
        )
        start_m = row.curve.distance_m - row.route.margins(row.curve, MARGIN_M)[0]
        chainage = row.route.layout.chainage.at(start_m + distance)
        if outcome == "diverged":
            return Outcome({}, [], [f"not solved for {vehicle} at chainage {chainage:.0f} m: {detail}"])
        return Outcome({}, [f"{vehicle} {outcome} at chainage {chainage:.0f} m: {detail}"], [f"{vehicle} {outcome}"])
    history = History(sample.arrays)
    measures = curve_measures(history)
    remarks: list[str] = []
    for rail, past in zip(BY_SIDE, row.entry.pasts, strict=True):
        if past != RailPast():
            own, said = measures_from_today(history, rail, past, simulator, year)
            measures, remarks = measures | own, remarks + said
        elif (tonnes := history.worn_out(SIDE[rail])) < history.horizon:
            remarks.append(worn_out_remark(rail, tonnes))
    return Outcome(measures, dangers(history, simulator), remarks)
