"""Confirms a profile study's optimum on irregularities that the search never saw, and exports the rail."""

from pathlib import Path
from typing import Any

import numpy as np

from railwear.files.atomic import replacing
from railwear.files.tables import write_table
from railwear.pipeline.cache import Sample
from railwear.pipeline.verification import Trial, Verification, after_verification
from railwear.profiles import write_profile
from railwear.simulation.stability import HUNTING_AMPLITUDE, residual_amplitude
from railwear.studies.profile.crown import check
from railwear.studies.profile.study import ProfileStudy
from railwear.track import Irregularity

_FORMATS = ("csv", "prr", "ban", "dxf")
_ROOM = 0.02  # of a limit; more than other irregularities move the wear or the pressure
_PEAK_SCATTER_PCT = 5  # [E] of a run's single highest pressure from one irregularity to the next
_TABLE_STEP = 1e-3


@after_verification
def conclude(study: ProfileStudy, verification: Verification, exports: Path) -> dict[str, Any]:
    """The optimum stands only if it also beats the original, within the same limits, on fresh track."""
    original = _on_fresh_tracks(study, study.baseline)
    optimum, ground = verification.baseline, original
    verdict = "No design within the constraints beat the original rail."
    for place, finalist in enumerate(_finalists(verification)):
        trial = verification.close_in_on(finalist) if place else finalist
        samples, runs = _on_fresh_tracks(study, trial.candidate), study.simulator.runs_on(trial.candidate)
        hunting = [f"{run.vehicle.name} hunts" for run in runs if residual_amplitude(run) > HUNTING_AMPLITUDE]
        if faults := _faults(study, original, samples) + hunting:
            verdict = f"The best design was not confirmed by the final checks: {', '.join(faults)}."
        else:
            optimum, ground, verdict = trial, samples, ""
            break

    rail = study.space.profile(optimum.candidate)
    if faults := check(study.simulator.rail, rail, study.settings.simulation.crown):
        raise RuntimeError(f"the optimised crown is {'; '.join(faults)}")
    for suffix in _FORMATS:
        write_profile(study.simulator.rail if verdict else rail, exports / f"rail.{suffix}")
    depth = rail.z - study.simulator.rail.z
    half_width = study.settings.simulation.crown.half_width_mm / 1e3
    y, zone = (
        np.arange(-half_width, half_width + _TABLE_STEP / 2, _TABLE_STEP),
        np.abs(rail.y) <= half_width + _TABLE_STEP,
    )
    table = {"y_mm": (1e3 * y).round(3), "depth_mm": (1e3 * np.interp(y, rail.y[zone], depth[zone])).round(4)}
    write_table(exports / "grinding_depth.csv", table)

    record = verification.record(optimum) | {
        "verdict": f"{verdict} The original is exported."
        if verdict
        else "The optimised crown beats the original rail.",
        "max_depth_mm": 1e3 * float(depth.max()),
        "removed_area_mm2": 1e6 * float(np.trapezoid(depth, rail.y)),
    }
    searched = [study.sample(point) for point in (study.baseline, optimum.candidate)]
    record["searched_track"] = _compare(study, searched[:1], searched[1:])
    if not any(sample.failure for sample in original):
        random = isinstance(study.settings.simulation.track.irregularity, Irregularity)
        record["fresh_tracks"] = {"count": len(original) if random else 0} | _compare(study, original, ground)
        with replacing(exports / "comparison.npz") as temporary:
            pairs: dict[str, Any] = {
                name: [original[0].arrays[name], ground[0].arrays[name]] for name in original[0].arrays
            }
            np.savez(temporary, **pairs)
    return record


def _finalists(verification: Verification) -> list[Trial]:
    """The optimum and, since that may lie on a limit that other irregularities tip it over, two with room."""
    optimum, baseline = verification.optimum, verification.baseline
    if optimum is baseline:
        return []
    roomy = [
        trial
        for trial in verification.trials
        if trial is not optimum and not trial.broken and trial.rank < baseline.rank
        if max(trial.excesses["peak wear"], trial.excesses["contact pressure"]) < -_ROOM
    ]
    return [optimum, *sorted(roomy, key=lambda trial: trial.rank)[:2]]


def _on_fresh_tracks(study: ProfileStudy, point: np.ndarray) -> list[Sample]:
    """The first has the detail for the report. A measured or smooth track has no other realisation."""
    random = isinstance(study.settings.simulation.track.irregularity, Irregularity)
    count = study.settings.objective.fresh_tracks if random else 1
    return study.samples((point, {"fresh": number, "detail": number == 1}) for number in range(1, count + 1))


def _compare(study: ProfileStudy, original: list[Sample], ground: list[Sample]) -> dict[str, Any]:
    """Each measure before and after, as the mean over the tracks; safety by the worst of them."""
    before, after = ([study.measure(sample.arrays) for sample in samples] for samples in (original, ground))
    comparison = {}
    for name in before[0]:
        old, new = (
            float((np.max if name == "safety_share" else np.mean)([row[name] for row in rows]))
            for rows in (before, after)
        )
        comparison[name] = {"baseline": old, "optimised": new, "change_pct": 100 * (new / old - 1)}
    return comparison


def _faults(study: ProfileStudy, original: list[Sample], ground: list[Sample]) -> list[str]:
    if failures := [f"a run {sample.failure}" for sample in original + ground if sample.failure]:
        return failures[:1]
    comparison = _compare(study, original, ground)
    risen = {"objective": "the objective", "peak_wear_mm": "peak wear", "pressure_mpa": "contact pressure"}
    faults = [f"{label} rose" for name, label in risen.items() if comparison[name]["change_pct"] > 0]
    if comparison["peak_pressure_mpa"]["change_pct"] > _PEAK_SCATTER_PCT:
        faults.append("peak pressure rose")
    return faults + (["a safety limit was broken"] if comparison["safety_share"]["optimised"] > 1 else [])
