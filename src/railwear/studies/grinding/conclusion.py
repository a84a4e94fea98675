"""Chooses the design whose gain survives grinding errors, and confirms it on irregularities it never met."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from railwear.errors import InputError
from railwear.files.atomic import replacing
from railwear.files.tables import write_table
from railwear.pipeline.cache import Sample
from railwear.pipeline.verification import Trial, Verification, after_verification
from railwear.studies.grinding.deliverables import export
from railwear.studies.grinding.study import GrindingStudy
from railwear.studies.grinding.trade_offs import simulate_front, trade_offs
from railwear.track import Irregularity

# Each assumption, its factor, and the factors on the interval from which each design takes its best.
_ASSUMPTIONS = (
    ("growth_mm", 0.5, (1,)),
    ("growth_mm", 2, (1, 0.5)),
    ("layer_mm", 2, (1,)),
    ("least_depth_mm", 2, (1,)),
    ("limit_mm", 0.5, (1, 0.5)),
)
_WORTHWHILE = 1.01


@after_verification
def conclude(study: GrindingStudy, verification: Verification, exports: Path) -> dict[str, Any]:
    simulate_front(study, verification)
    chosen, finalists = _most_robust(study, verification)
    nominal = _best_nominal(study)
    lives = _on_fresh_tracks(study, (nominal, chosen.candidate))
    if failure := next((sample.failure for sample in lives[0] if sample.failure), ""):
        raise InputError(f"on the new profile and fresh track the traffic {failure}; check vehicles, speed and track")
    verdict = _objection(study, *lives) if chosen is not verification.baseline else "No design beat the new profile."
    if verdict:
        chosen, lives[1] = verification.baseline, lives[0]
    points = (nominal, nominal if verdict else chosen.candidate)

    write_table(exports / "trade_offs.csv", trade_offs(study, verification.data, points[1]))
    for name, samples in zip(("baseline", "optimised"), lives, strict=True):
        with replacing(exports / f"{name}_life.npz") as temporary:
            arrays: dict[str, Any] = samples[0].arrays
            np.savez(temporary, **arrays)
    measures = [[study.measure(sample.arrays) for sample in samples] for samples in lives]
    intervals = study.describe(study.nominal_scan[0])["interval_mt"]
    record = verification.record(chosen) | {
        "point": points[1].tolist(),
        "design": {name: float(value) for name, value in study.describe(points[1]).items()},
        "verdict": f"{verdict} Grind back to the new profile." if verdict else "The targets outlast the new profile.",
        "fresh_tracks": len(lives[0]) if _is_random(study) else 0,
        "life_mt": _pair([_mean_life(study, samples) for samples in lives]),
        "life_by_track_mt": _pair([[study.life_mt(s.arrays) for s in samples] for samples in lives]),
        "interval_mt": _pair([float(study.describe(point)["interval_mt"]) for point in points]),
        "measures": {
            name: _pair([float(np.mean([row[name] for row in rows])) for rows in measures]) for name in measures[0][0]
        },
        "baseline_scan": {"interval_mt": intervals.tolist(), "life_mt": study.nominal_scan[1].tolist()},
        "finalists": finalists,
        "removal": export(study, lives[1][0].arrays, exports),
    }
    if not verdict:
        record["robustness"] = _robustness(study, points)
        if study.settings.objective.vary_assumptions:
            record["assumptions"] = _assumptions(study, points)
    return record


def _pair(values: Sequence[Any]) -> dict[str, Any]:
    return dict(zip(("baseline", "optimised"), values, strict=True))


def _is_random(study: GrindingStudy) -> bool:
    return isinstance(study.settings.simulation.track.irregularity, Irregularity)


def _mean_life(study: GrindingStudy, samples: Sequence[Sample], **options: Any) -> float:
    """A run that failed counts as no life."""
    return float(np.mean([0.0 if sample.failure else study.life_mt(sample.arrays, **options) for sample in samples]))


def _on_fresh_tracks(study: GrindingStudy, points: Sequence[np.ndarray], **variant: Any) -> list[list[Sample]]:
    """By design and track."""
    count = study.settings.objective.fresh_tracks if _is_random(study) else 1
    samples = study.samples((point, {"fresh": n, **variant}) for point in points for n in range(1, count + 1))
    return [samples[first : first + count] for first in range(0, len(samples), count)]


def _best_nominal(study: GrindingStudy) -> np.ndarray:
    """The new profile at its own best interval, judged on the fresh tracks.

    The scan's best interval is compared with those half a step to either side, and the search goes on in the
    direction of the best for as long as that lengthens the life, beyond the range if need be.
    """

    def lives(points: Sequence[np.ndarray]) -> list[float]:
        return [_mean_life(study, samples) for samples in _on_fresh_tracks(study, points)]

    step = np.diff(study.nominal_scan[0][:2], axis=0)[0] / 2
    direction = int(np.argmax(lives([study.baseline + k * step for k in (-1, 0, 1)]))) - 1
    best = study.baseline + direction * step
    while direction and lives([best + direction * step])[0] > _WORTHWHILE * lives([best])[0]:
        best = best + direction * step
    return best


def _most_robust(study: GrindingStudy, verification: Verification) -> tuple[Trial, list[dict[str, Any]]]:
    """Of the best trials within the constraints, the longest-lived under errors of the first tolerance."""
    settings = study.settings.objective
    trials = sorted((trial for trial in verification.trials[1:] if not trial.broken), key=lambda trial: trial.simulated)
    exact = {id(trial): _mean_life(study, [study.sample(trial.candidate)]) for trial in trials}
    finalists = [trial for trial in trials if exact[id(trial)] > study.nominal_scan[1].max()][: settings.finalists]
    samples = study.samples((trial.candidate, {"error_mm": settings.tolerances_mm[0]}) for trial in finalists)
    lives = [_mean_life(study, [sample]) for sample in samples]
    rows = [
        {"point": trial.candidate.tolist(), "life_mt": exact[id(trial)], "life_with_errors_mt": life}
        for trial, life in zip(finalists, lives, strict=True)
    ]
    return finalists[np.argmax(lives)] if finalists else verification.baseline, rows


def _objection(study: GrindingStudy, nominal: list[Sample], designed: list[Sample]) -> str:
    if failure := next((sample.failure for sample in designed if sample.failure), ""):
        return f"On fresh track, a run on the best design {failure}."
    if max(study.measure(sample.arrays)["safety_share"] for sample in designed) > 1:
        return "On fresh track the best design broke a safety limit."
    if _mean_life(study, designed) <= _mean_life(study, nominal):
        return "On fresh track the best design did not outlast the new profile."
    return ""


def _robustness(study: GrindingStudy, points: Sequence[np.ndarray]) -> list[dict[str, Any]]:
    """Mean lives on the fresh tracks, without errors and then with the same ones for both designs."""
    rows = []
    for tolerance in (0, *study.settings.objective.tolerances_mm):
        variant = {"error_mm": tolerance} if tolerance else {}
        old, new = (_mean_life(study, samples) for samples in _on_fresh_tracks(study, points, **variant))
        if not tolerance:
            gain = new / old - 1
        kept = (new / old - 1) / gain if old else None
        rows.append({"tolerance_mm": tolerance, "life_mt": _pair([old, new]), "share_of_gain_left": kept})
    return rows


def _assumptions(study: GrindingStudy, points: Sequence[np.ndarray]) -> list[dict[str, Any]]:
    """Lives on the first fresh track with one assumption changed; the targets stay as they are."""
    rows = []
    for name, factor, stretches in (("", 1, (1,)), *_ASSUMPTIONS):
        limit_factor = factor if name == "limit_mm" else 1  # this one needs no simulation
        changes = [{name: factor / limit_factor, "interval_mt": stretch} for stretch in stretches]
        changes = [{key: value for key, value in change.items() if value != 1} for change in changes]
        samples = study.samples((p, {"fresh": 1} | ({"factors": c} if c else {})) for p in points for c in changes)
        lives = np.reshape([_mean_life(study, [s], crack_limit_factor=limit_factor) for s in samples], (2, -1))
        rows.append({"assumption": name, "factor": factor, "life_mt": _pair(lives.max(axis=1).tolist())})
    return rows
