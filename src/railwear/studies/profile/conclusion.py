"""Decides between a profile study's best crown and the original rail, and exports the one that it recommends."""

from pathlib import Path
from typing import Any

import numpy as np

from railwear.files.atomic import replacing
from railwear.files.tables import write_table
from railwear.pipeline.laws import under_other_laws
from railwear.pipeline.verification import Trial, Verification, after_verification
from railwear.profiles import write_profile
from railwear.simulation.stability import HUNTING_AMPLITUDE, residual_amplitude
from railwear.studies.profile.comparison import NOT_SIGNIFICANT, changes, compare, fresh_samples, mean_measures
from railwear.studies.profile.crown import check
from railwear.studies.profile.study import ProfileStudy

_FORMATS = ("csv", "prr", "ban", "dxf")
_ROOM = 0.02  # of a limit; more than other draws usually move the wear or the pressure
_SCATTERING_GUARDS = ("peak wear", "lost area", "contact pressure", "wheel wear")
_TABLE_STEP = 1e-3


@after_verification
def conclude(study: ProfileStudy, verification: Verification, exports: Path) -> dict[str, Any]:
    """A crown stands only if it also beats the original, within the same guards, on fresh draws."""
    tried: list[tuple[Trial, dict[str, Any]]] = []
    for trial in _finalists(verification):
        tried.append((trial, found := _confirm(study, trial.candidate, study.in_service)))
        # Trying crowns until one is significant by chance would void the interval.
        if not found["faults"] or NOT_SIGNIFICANT in found["faults"]:
            break
    optimum = next((trial for trial, found in tried if not found["faults"]), verification.baseline)
    record = verification.record(optimum) | _export(study, optimum.candidate, exports)
    searched = changes(study.original, study.measure(study.sample(optimum.candidate).arrays))
    record |= {"searched_track": searched, "verdict": "Keep the original rail: no crown within the guards beat it."}
    if not tried:
        return record

    best, found = tried[0] if optimum is verification.baseline else tried[-1]
    other = _confirm(study, best.candidate, not study.in_service)
    in_service, single_pass = (found, other) if study.in_service else (other, found)
    crown = {"point": best.candidate.tolist(), "in_service": in_service, "single_pass": single_pass}
    if any(len(wheels) > 1 for wheels in study.simulator.stock.wheels):
        crown["change_with_new_wheels_pct"] = _change_with_new_wheels(study, best.candidate)
    record |= {"best_crown": crown | _cut(study, best.candidate), "verdict": _verdict(study, found, in_service)}
    _save_for_report(study, best.candidate, exports)
    if record["improved"]:
        record["fresh_tracks"] = found
        record["other_laws"] = under_other_laws(study, lambda law: _objectives(law, best.candidate, law.in_service))
    return record


def _finalists(verification: Verification) -> list[Trial]:
    """The optimum and, since that may lie on a limit that other draws tip it over, two with room."""
    optimum, baseline = verification.optimum, verification.baseline
    if optimum is baseline:
        return []
    roomy = [
        trial
        for trial in verification.trials
        if trial is not optimum and not trial.broken and trial.rank < baseline.rank
        if all(excess < -_ROOM for name, excess in trial.excesses.items() if name.startswith(_SCATTERING_GUARDS))
    ]
    return [optimum, *sorted(roomy, key=lambda trial: trial.rank)[:2]]


def _confirm(study: ProfileStudy, point: np.ndarray, in_service: bool) -> dict[str, Any]:
    """The comparison on fresh draws. A wheel that hunts on the crown, and not on the original, is a further fault."""
    found, simulator = compare(study, point, in_service), study.simulator
    before, after = (
        simulator.as_given(design) + (simulator.fleet(design) if in_service else [])
        for design in (study.baseline, point)
    )
    hunting = [
        f"{new.run.vehicle.name} hunts on it"
        for old, new in zip(before, after, strict=True)
        if residual_amplitude(new.run) > HUNTING_AMPLITUDE >= residual_amplitude(old.run)
    ]
    return found | {"faults": found["faults"] + list(dict.fromkeys(hunting))}


def _verdict(study: ProfileStudy, found: dict[str, Any], in_service: dict[str, Any]) -> str:
    if found["faults"]:
        return f"Keep the original rail. The best crown failed the final checks: {'; '.join(found['faults'])}."
    if study.in_service:
        return "Grind to the optimised crown."
    if faults := "; ".join(in_service["faults"]):
        return f"The optimised crown lowers equation 1, but keep the original rail on a line. In service {faults}."
    return "The optimised crown lowers equation 1, and gains in service too."


def _objectives(study: ProfileStudy, point: np.ndarray, in_service: bool) -> tuple[float, float] | None:
    pair = [fresh_samples(study, design, in_service, most=1) for design in (study.baseline, point)]
    if any(sample.failure for samples in pair for sample in samples):
        return None
    return mean_measures(study, pair[0])["objective"], mean_measures(study, pair[1])["objective"]


def _change_with_new_wheels(study: ProfileStudy, point: np.ndarray) -> float | None:
    """Of the peak wear in service [%], had no wheel aged: how much of a gain rests on the simulated worn wheels."""
    simulation = study.settings.simulation.model_copy(update={"wheel_ages": "new"})
    settings = study.settings.model_copy(update={"simulation": simulation})
    pair = _objectives(ProfileStudy(study.name, settings, study.results, study.threads), point, in_service=True)
    return 100 * (pair[1] / pair[0] - 1) if pair else None


def _cut(study: ProfileStudy, point: np.ndarray) -> dict[str, float]:
    rail = study.simulator.rail
    depth = study.space.profile(point).z - rail.z
    return {"max_depth_mm": 1e3 * float(depth.max()), "removed_area_mm2": 1e6 * float(np.trapezoid(depth, rail.y))}


def _export(study: ProfileStudy, point: np.ndarray, exports: Path) -> dict[str, float]:
    """Write the rail and its grinding depths, and return the size of its cut."""
    original, rail, crown = study.simulator.rail, study.space.profile(point), study.settings.simulation.crown
    if faults := check(original, rail, crown):
        raise RuntimeError(f"the optimised crown is {'; '.join(faults)}")
    for suffix in _FORMATS:
        write_profile(original if np.array_equal(point, study.baseline) else rail, exports / f"rail.{suffix}")
    half_width, zone = crown.half_width_mm / 1e3, study.space.zone
    y = np.arange(-half_width, half_width + _TABLE_STEP / 2, _TABLE_STEP)
    depths = np.interp(y, rail.y[zone], (rail.z - original.z)[zone], 0, 0)
    write_table(exports / "grinding_depth.csv", {"y_mm": (1e3 * y).round(3), "depth_mm": (1e3 * depths).round(4)})
    return _cut(study, point)


def _save_for_report(study: ProfileStudy, point: np.ndarray, exports: Path) -> None:
    """Arrays by original and crown: those of single passes, and the means of those in service as `service_...`."""
    pairs: dict[str, Any] = {}
    for in_service in (False, True):
        pair = [fresh_samples(study, design, in_service) for design in (study.baseline, point)]
        if any(sample.failure for samples in pair for sample in samples):
            continue
        for name in pair[0][0].arrays:
            if in_service:
                pairs[f"service_{name}"] = [np.mean([s.arrays[name] for s in samples], axis=0) for samples in pair]
            else:
                pairs[name] = [samples[0].arrays[name] for samples in pair]
    with replacing(exports / "comparison.npz") as temporary:
        np.savez(temporary, **pairs)
