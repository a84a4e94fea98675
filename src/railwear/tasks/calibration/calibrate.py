"""From a table of measured wear to the scale of the wear law, its errors, and a config that holds it."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from railwear.errors import InputError
from railwear.simulation.case import notes
from railwear.studies.alignment.scatter import record_scatter
from railwear.studies.alignment.source import open_source, project_config_with
from railwear.studies.config import read_config
from railwear.tasks.calibration.config import set_scale
from railwear.tasks.calibration.fit import LOG_SCALES, fit_scale
from railwear.tasks.calibration.history import wear_after, wear_history
from railwear.tasks.calibration.measured import QUANTITIES, read_measured
from railwear.wear.settings import Calibration


@dataclass(frozen=True)
class Calibrated:
    calibration: Calibration
    columns: dict[str, Any]
    """A row for each measurement, with what the fit gives for it and what the fit without its curve gives."""
    config: dict[str, Any]
    studies: list[str]
    """Those in `config` that took the scale."""
    notes: list[str]


def calibrate(
    measured: str | Path,
    *,
    at_middle: bool = False,
    vehicle: str | None = None,
    study: str = "alignment",
    config: str | Path | None = None,
    results: str | Path = "results",
    cores: int | None = None,
) -> Calibrated:
    """Fit the wear's scale under the traffic and track of an alignment `study`.

    That is the one in `config`, by default the project's; without either, the one that `predict_wear` would take.
    The wear was measured at each curve's worst section, or `at_middle`.
    """
    config = Path(config) if config else project_config_with(study)
    source = open_source(study, Path(results), config, vehicle)
    settings = source.study.settings
    rows = read_measured(Path(measured), settings.simulation)
    with ThreadPoolExecutor(cores or os.cpu_count()) as pool:
        histories = list(pool.map(partial(wear_history, source.study, rows, at_middle), range(len(rows.curves))))

    def predict(row: int, scales: np.ndarray) -> np.ndarray:
        return wear_after(histories[rows.curve[row]], rows.tonnes[row] * scales / settings.simulation.wear.scale)

    chance = float(record_scatter(rows.curves[:, 0], source.study.simulator.cycle).mean())
    fit = fit_scale(predict, rows.wear_mm, rows.curve, chance)
    if not LOG_SCALES[1] < np.log(fit.scale) < LOG_SCALES[-2]:
        raise InputError(f"{measured}: no plausible coefficient fits; check the units of the wear and the tonnage")
    both = np.array([predict(i, np.array([fit.scale, fit.left_out_scales[c]])) for i, c in enumerate(rows.curve)])
    row, quantity = np.nonzero(np.isfinite(rows.wear_mm))
    values, fitted, left_out = rows.wear_mm[row, quantity], both[row, 0, quantity], both[row, 1, quantity]
    misses, sums = (np.bincount(rows.curve[row], weights) for weights in (np.abs(left_out - values), values))
    calibration = Calibration(
        scale=fit.scale,
        interval=fit.interval,
        curves=len(rows.curves),
        left_out_error_pct=100 * float(np.mean(misses[sums > 0] / sums[sums > 0])),
        source=Path(measured).name,
    )
    columns = {
        "curve": [rows.names[i] for i in row],
        "radius_m": rows.curves[rows.curve[row], 0],
        "tonnage_mt": rows.tonnes[row] / 1e6,
        "quantity": [QUANTITIES[i].removesuffix("_mm") for i in quantity],
        "measured_mm": values,
        "fitted_mm": fitted.round(3),
        "left_out_mm": left_out.round(3),
    }
    studies = (read_config([config])["studies"] if config else {}) | {study: settings.model_dump(mode="json")}
    changed = set_scale(studies, study, calibration)
    remarks = [source.origin, *rows.notes, *notes(*source.study.simulator.runs)]
    return Calibrated(calibration, columns, {"studies": studies}, changed, remarks)
