"""Fitted values with intervals: judged, confirmed on fresh tracks and, unless the fit is poor, exported."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from railwear.files.tables import write_table
from railwear.pipeline.verification import Verification, after_verification
from railwear.simulation.request import Arrays
from railwear.studies.suspension.conditions import RunningConditions
from railwear.studies.suspension.fit import fit
from railwear.studies.suspension.inference import Posterior
from railwear.studies.suspension.signals import DIRECTIONS, FREQUENCIES_HZ, RATE_HZ
from railwear.studies.suspension.study import SuspensionStudy

Rows = dict[str, dict[str, Any]]

_WIDEST_DETERMINED = 0.5  # of a range
_NEAR_END = 0.03
_LARGEST_MISFIT = 3.0
_LARGEST_MISFIT_AT_AN_END = 1.5  # above it, the end is what keeps the fit from the record


@after_verification
def conclude(study: SuspensionStudy, verification: Verification, exports: Path) -> dict[str, Any]:
    return calibrate(study, exports)


def calibrate(study: SuspensionStudy, exports: Path) -> dict[str, Any]:
    """The entries for summary.json. Writes the tables, a synthetic record, and vehicle.yaml if the fit is accepted."""
    posterior, count = fit(study), len(study.variables)
    point, fitted_conditions = posterior.point[:count], study.conditions.at(posterior.point[count:])
    compared = {
        "record": study.record,
        "before": _mean_ride(study, study.baseline, fitted_conditions),
        "after": _mean_ride(study, point, fitted_conditions),
    }
    confirmation = {name: study.measure(arrays) for name, arrays in compared.items()}
    parameters, conditions = _estimates(study, posterior)
    at_ends = _at_ends(parameters, "widen its factors") + _at_ends(conditions, "correct it or objective.uncertainty")
    faults = _misfits(posterior) + (at_ends if posterior.misfits.max() > _LARGEST_MISFIT_AT_AN_END else [])
    if faults:
        for row in (*parameters.values(), *conditions.values()):
            row["determined"] = False
    warnings = faults or at_ends + _warnings(parameters, confirmation)

    label = "supplied" if study.hidden is None else "synthetic"
    for file, name, found in (("parameters", "parameter", parameters), ("conditions", "condition", conditions)):
        if rows := [{name: key} | row | {"record": label, "accepted": not faults} for key, row in found.items()]:
            write_table(exports / f"{file}.csv", {key: [row[key] for row in rows] for key in rows[0]})
    spectra = {
        f"{label if name == 'record' else name}_{direction}_m2_s4_hz": spectrum
        for name, arrays in compared.items()
        for direction, spectrum in zip(DIRECTIONS, arrays["spectra"], strict=True)
    }
    write_table(exports / "spectra.csv", {"frequency_hz": FREQUENCIES_HZ} | spectra)
    if not faults:
        _write_vehicle(study, point, exports, label, warnings)
    if study.hidden is not None:
        columns = dict(zip((f"{d}_m_s2" for d in DIRECTIONS), study.accelerations.round(5).tolist(), strict=True))
        times = np.arange(study.accelerations.shape[1]) / RATE_HZ
        write_table(exports / "synthetic_record.csv", {"time_s": times.tolist()} | columns)
    return {
        "calibration": {
            "accepted": not faults,
            "record": label,
            "record_duration_s": float(study.record["duration"]),
            "band_hz": dict(zip(DIRECTIONS, study.band.limits_hz, strict=True)),
            "parameters": parameters,
            "conditions": conditions,
            "misfit": float(posterior.misfits.max()),
            "confirmation": confirmation,
            "warnings": warnings,
        }
    }


def _mean_ride(study: SuspensionStudy, point: np.ndarray, conditions: RunningConditions) -> Arrays:
    rides = [study.wagon.ride(point, conditions, track) for track in study.tracks.confirming(study.record_m)]
    study.cache.get_all(rides)
    runs = [study.cache.needed(ride, f"study {study.name}, confirming the fit") for ride in rides]
    return {name: np.mean([run[name] for run in runs], axis=0) for name in runs[0]}


def _estimates(study: SuspensionStudy, posterior: Posterior) -> tuple[Rows, Rows]:
    """Of the parameters, and of the uncertain conditions."""
    wagon, conditions, point, (lower, upper) = study.wagon, study.conditions, posterior.point, posterior.interval
    low, high = (
        np.r_[wagon.low, conditions.on_axes(conditions.low)],
        np.r_[wagon.high, conditions.on_axes(conditions.high)],
    )
    # An interval that an end of the range cuts short would have reached as far on that side as on the other.
    cut_short = (lower < _NEAR_END) | (upper > 1 - _NEAR_END)
    width = np.where(cut_short, 2 * np.maximum(upper - point, point - lower), upper - lower)
    columns = {
        "before": np.r_[wagon.nominal, conditions.on_axes(conditions.declared)],
        "fitted": low + point * (high - low),
        "lower_95": low + lower * (high - low),
        "upper_95": low + upper * (high - low),
        "range_low": low,
        "range_high": high,
        "determined": width < _WIDEST_DETERMINED,
        "at_range_end": np.abs(point - 0.5) > 0.5 - _NEAR_END,
    }
    if study.hidden is not None:
        columns["hidden"] = np.r_[wagon.values(study.hidden.point), conditions.on_axes(study.hidden.conditions)]
    rows = [
        (name, {key: column[i].item() for key, column in columns.items()})
        for i, name in enumerate([*wagon.names, *conditions.names])
    ]
    return dict(rows[: len(wagon.names)]), dict(rows[len(wagon.names) :])


def _misfits(posterior: Posterior) -> list[str]:
    return [
        f"No vehicle within the ranges explains the {direction} record: the misfit is {misfit:.1f} times what chance "
        "gives. Check the speed, load, track quality, units, sensor and vehicle."
        for direction, misfit in zip(DIRECTIONS, posterior.misfits, strict=True)
        if misfit > _LARGEST_MISFIT
    ]


def _at_ends(rows: Rows, remedy: str) -> list[str]:
    return [
        f"{name} is at an end of its range, so the truth may lie beyond; {remedy}."
        for name, row in rows.items()
        if row["at_range_end"]
    ]


def _warnings(parameters: Rows, confirmation: Rows) -> list[str]:
    warnings = []
    if confirmation["after"]["spectral_distance_db"] > confirmation["before"]["spectral_distance_db"]:
        warnings.append("On fresh tracks the fitted vehicle matches the record no better than the original does.")
    if names := [name for name, row in parameters.items() if not row["determined"]]:
        warnings.append(f"The record does not determine {', '.join(names)}: the values mostly reflect the ranges.")
    return warnings


def _write_vehicle(study: SuspensionStudy, point: np.ndarray, exports: Path, label: str, warnings: list[str]) -> None:
    """At the declared load, in a file that stands by itself: a wheel profile that it names is copied beside it."""
    vehicle = study.wagon.vehicle(point, study.settings.simulation.gross_mass_t)
    fitted = f"Fitted to a {label} record at {vehicle.mass_kg / 1e3:.1f} t: {', '.join(study.variables)}."
    data = vehicle.model_dump(mode="json", exclude_defaults=True) | {
        "name": f"{study.wagon.run.vehicle.name}, calibrated",
        "note": " ".join([fitted, *warnings, *([f"Before that: {vehicle.note}"] if vehicle.note else [])]),
    }
    if (wheel := Path(vehicle.wheel)).is_file():
        data["wheel"] = f"wheel{wheel.suffix}"
        shutil.copyfile(wheel, exports / data["wheel"])
    text = yaml.safe_dump(data, sort_keys=False, default_flow_style=None, width=120, allow_unicode=True)
    (exports / "vehicle.yaml").write_text(text, encoding="utf-8")
