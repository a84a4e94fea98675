"""Simulating the curves of a route."""

from collections.abc import Sequence
from typing import NamedTuple

from railwear.pipeline.cache import Cache, Sample
from railwear.pipeline.progress import Progress
from railwear.simulation.history import History
from railwear.studies.alignment.danger import dangers
from railwear.studies.alignment.measures import RAILS, SIDE, curve_measures
from railwear.studies.alignment.simulation import MARGIN_M, CurveSimulator, Stretch
from railwear.tasks.prediction.curves import RouteCurve

_CURVES_AT_ONCE = 256  # so that only a few histories are in memory


class Outcome(NamedTuple):
    """One curve's measures, with what its user must know. A curve that failed has no measures."""

    measures: dict[str, float]
    danger: list[str]
    remarks: list[str]


def simulate_curves(
    simulator: CurveSimulator, cache: Cache, rows: Sequence[RouteCurve], speed_km_h: float | None, progress: Progress
) -> list[Outcome]:
    """Each curve's whole life, from the cache where it is there. `speed_km_h` takes the place of the line's."""
    outcomes: list[Outcome] = []
    done = iter(range(1, len(rows) + 1))
    if rows:
        progress(0, len(rows))
    for first in range(0, len(rows), _CURVES_AT_ONCE):
        part = rows[first : first + _CURVES_AT_ONCE]
        requests = [simulator.request(Stretch.of_route(row.route, row.curve, speed_km_h)) for row in part]
        samples = cache.get_all(requests, lambda: progress(next(done), len(rows)))
        outcomes += [_outcome(simulator, row, sample) for row, sample in zip(part, samples, strict=True)]
    return outcomes


def _outcome(simulator: CurveSimulator, row: RouteCurve, sample: Sample) -> Outcome:
    if sample.failure:
        if "distance" not in sample.arrays:
            return Outcome({}, [], [sample.failure])
        vehicle, outcome, detail, distance = (
            sample.arrays[key].item() for key in ("vehicle", "outcome", "detail", "distance")
        )
        chainage = row.route.layout.chainage.at(max(row.curve.distance_m - MARGIN_M, 0) + distance)
        if outcome == "diverged":
            return Outcome({}, [], [f"not solved for {vehicle} at chainage {chainage:.0f} m: {detail}"])
        return Outcome({}, [f"{vehicle} {outcome} at chainage {chainage:.0f} m: {detail}"], [f"{vehicle} {outcome}"])
    history = History(sample.arrays)
    remarks = [
        f"the {rail} rail is worn to its limit after {tonnes / 1e6:.3g} Mt, and its wear is given at that point"
        for rail in reversed(RAILS)
        if (tonnes := history.worn_out(SIDE[rail])) < history.horizon
    ]
    return Outcome(curve_measures(history), dangers(history, simulator), remarks)
