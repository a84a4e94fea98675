"""From the surrogates' optimum to fitted values with intervals, confirmed on fresh tracks and exported."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from railwear.files.tables import write_table
from railwear.pipeline.verification import Verification, after_verification
from railwear.simulation.request import Arrays
from railwear.studies.suspension.inference import LevelModel, Posterior, infer
from railwear.studies.suspension.signals import DIRECTIONS, FREQUENCIES_HZ, RATE_HZ
from railwear.studies.suspension.study import SuspensionStudy

_FRESH_TRACKS = 2**39  # seeds that no other run uses
_WIDEST_DETERMINED = 0.5  # of a parameter's range
_NEAR_END = 0.03
_LARGEST_MISFIT = 3.0


@after_verification
def conclude(study: SuspensionStudy, verification: Verification, exports: Path) -> dict[str, Any]:
    return calibrate(study, verification.optimum.candidate, exports)


def calibrate(study: SuspensionStudy, start: np.ndarray, exports: Path) -> dict[str, Any]:
    """The entries for summary.json. Writes vehicle.yaml, parameters.csv, spectra.csv and a synthetic record."""
    count = study.settings.objective.fresh_tracks
    fitting = range(_FRESH_TRACKS, _FRESH_TRACKS + count)
    posterior = _posterior(study, start, fitting)
    checking = range(fitting.stop, fitting.stop + min(count // 4, 8))
    compared = {
        "record": study.record,
        "before": _mean(study.run_on(study.baseline, checking)),
        "after": _mean(study.run_on(posterior.point, checking)),
    }
    parameters = _parameters(study, posterior)
    confirmation = {name: study.measure(arrays) for name, arrays in compared.items()}
    warnings = _warnings(parameters, posterior, confirmation)

    label = "supplied" if study.hidden is None else "synthetic"
    rows = [{"parameter": name} | row | {"record": label} for name, row in parameters.items()]
    write_table(exports / "parameters.csv", {key: [row[key] for row in rows] for key in rows[0]})
    spectra = {
        f"{label if name == 'record' else name}_{direction}_m2_s4_hz": spectrum
        for name, arrays in compared.items()
        for direction, spectrum in zip(DIRECTIONS, arrays["spectra"], strict=True)
    }
    write_table(exports / "spectra.csv", {"frequency_hz": FREQUENCIES_HZ} | spectra)
    _write_vehicle(study, posterior.point, exports, label, warnings)
    if study.hidden is not None:
        columns = dict(zip((f"{d}_m_s2" for d in DIRECTIONS), study.accelerations.round(5).tolist(), strict=True))
        times = np.arange(study.accelerations.shape[1]) / RATE_HZ
        write_table(exports / "synthetic_record.csv", {"time_s": times.tolist()} | columns)
    return {
        "calibration": {
            "record": label,
            "record_duration_s": float(study.record["duration"]),
            "band_hz": dict(zip(DIRECTIONS, study.band.limits_hz, strict=True)),
            "parameters": parameters,
            "misfit": posterior.misfit,
            "confirmation": confirmation,
            "warnings": warnings,
        }
    }


def _posterior(study: SuspensionStudy, anchor: np.ndarray, tracks: range) -> Posterior:
    """A few tracks bring the anchor near the answer, where all of them then measure the mean and the scatter."""
    band, points = study.band, study.points()
    samples = study.samples((point, {}) for point in points)
    spectra = np.array([sample.arrays["spectra"] for sample in samples if not sample.failure])
    ran = points[[not sample.failure for sample in samples]]
    model, earlier = LevelModel(ran, band.levels(spectra), band.record, band.smoothing), None
    for seeds in (tracks[: max(len(tracks) // 6, 4)], tracks):
        runs = study.run_on(anchor, seeds)
        levels = band.levels(np.array([run["spectra"] for run in runs]))
        ratio = float(runs[0]["duration"] / study.record["duration"])
        moves = None if earlier is None else levels[: len(earlier)] - earlier
        posterior = infer(model, band.record, anchor, levels, ratio, study.settings.seed, moves)
        anchor, earlier = posterior.point, levels
    return posterior


def _mean(runs: list[Arrays]) -> Arrays:
    return {name: np.mean([run[name] for run in runs], axis=0) for name in runs[0]}


def _parameters(study: SuspensionStudy, posterior: Posterior) -> dict[str, dict[str, Any]]:
    wagon, (lower, upper) = study.wagon, posterior.interval
    # An interval that an end of the range cuts short would have reached as far on that side as on the other.
    cut_short = (lower < _NEAR_END) | (upper > 1 - _NEAR_END)
    width = np.where(cut_short, 2 * np.maximum(upper - posterior.point, posterior.point - lower), upper - lower)
    columns = {
        "before": wagon.nominal,
        "fitted": wagon.values(posterior.point),
        "lower_95": wagon.values(lower),
        "upper_95": wagon.values(upper),
        "range_low": wagon.low,
        "range_high": wagon.high,
        "determined": width < _WIDEST_DETERMINED,
        "at_range_end": np.abs(posterior.point - 0.5) > 0.5 - _NEAR_END,
    }
    if study.hidden is not None:
        columns["hidden"] = wagon.values(study.hidden)
    return {name: {key: column[i].item() for key, column in columns.items()} for i, name in enumerate(wagon.names)}


def _warnings(parameters: dict[str, Any], posterior: Posterior, confirmation: dict[str, Any]) -> list[str]:
    warnings = []
    if posterior.misfit > _LARGEST_MISFIT:
        warnings.append(
            f"No vehicle within the ranges explains the record: the misfit is {posterior.misfit:.1f} times what chance "
            "gives. Do not use these values before checking the speed, load, track quality, units and vehicle."
        )
    if confirmation["after"]["spectral_distance_db"] > confirmation["before"]["spectral_distance_db"]:
        warnings.append("On fresh tracks the fitted vehicle matches the record no better than the original does.")
    if names := [name for name, row in parameters.items() if row["at_range_end"]]:
        warnings.append(f"At an end of its range, so the truth may lie beyond; widen its factors: {', '.join(names)}.")
    if names := [name for name, row in parameters.items() if not row["determined"]]:
        warnings.append(f"The record does not determine {', '.join(names)}: the values mostly reflect the ranges.")
    return warnings


def _write_vehicle(study: SuspensionStudy, point: np.ndarray, exports: Path, label: str, warnings: list[str]) -> None:
    """A file that stands by itself: a wheel profile that it names is copied beside it."""
    vehicle = study.wagon.vehicle(point)
    fitted = f"Fitted to a {label} record at {vehicle.mass_kg / 1e3:.1f} t: {', '.join(study.variables)}."
    data = vehicle.model_dump(mode="json", exclude_defaults=True) | {
        "name": f"{vehicle.name}, calibrated",
        "note": " ".join([fitted, *warnings, *([f"Before that: {vehicle.note}"] if vehicle.note else [])]),
    }
    if (wheel := Path(vehicle.wheel)).is_file():
        data["wheel"] = f"wheel{wheel.suffix}"
        shutil.copyfile(wheel, exports / data["wheel"])
    text = yaml.safe_dump(data, sort_keys=False, default_flow_style=None, width=120, allow_unicode=True)
    (exports / "vehicle.yaml").write_text(text, encoding="utf-8")
