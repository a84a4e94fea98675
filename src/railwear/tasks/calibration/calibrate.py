"""From a table of measured wear to the two scales of the wear law, with their errors."""

import itertools
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from railwear.errors import InputError
from railwear.pipeline.cache import Cache
from railwear.pipeline.progress import Progress, no_progress
from railwear.studies.alignment.scatter import record_scatter
from railwear.studies.alignment.settings import CurveSimulation
from railwear.studies.calibration import with_wear
from railwear.studies.register.entries import Conditions, Simulators
from railwear.studies.register.reading import Register
from railwear.tasks.calibration.fit import FURTHEST, Fit, NoFitError, fit_scales, places, worn_by_place
from railwear.tasks.calibration.history import SiteHistories, ground_mm
from railwear.tasks.calibration.measured import GAUGE_ERROR_MM, Measured, read_measured
from railwear.tasks.calibration.outputs import UNTYPED, CalibrationFiles
from railwear.tasks.prediction.curves import chosen_curves, read_tracks
from railwear.tasks.prediction.project import choose_study
from railwear.track.routes import CantChoice
from railwear.wear.calibration import Calibration

_POOR_CURVES_PCT, _POOR_PART_PCT = 30, 50  # [E] errors of curves left out: in the mean, and of the face or top alone
_USUAL_TRIALS = 3
_WEAR_AT = {"top": "vertical", "face": "side"}


@dataclass(frozen=True)
class Calibrated:
    """What `calibrate` returns; its docstring explains the fields."""

    scales: pd.DataFrame
    fit: pd.DataFrame
    left_out_error_pct: float
    calibrated: bool
    notes: list[str]


def calibrate(
    measured: str | Path,
    *,
    route: str | Path | None = None,
    register: str | Path | None = None,
    tracks: Sequence[str] = (),
    tonnage_mt: float | None = None,
    at_middle: bool = False,
    columns: Sequence[str] = (),
    config: str | Path | None = None,
    study: str | None = None,
    vehicle: str | None = None,
    out: str | Path | None = None,
    keep: bool = False,
    results: str | Path = "results",
    cores: int | None = None,
    progress: Progress = no_progress,
) -> Calibrated:
    r"""Fit the wear law's scales on top of the rail and on its gauge face to measured wear.

    Parameters
    ----------
    measured : str or Path
        A table of curves with their tonnage and wear, or the one that `railwear measure` writes.
    route : str or Path, optional
        A route on which the curves are found by name. It gives their geometry, and its columns may give more.
    register : str or Path, optional
        A table of the route's rails, as for `predict`: their age, section, steel, lubrication and traffic.
    tracks : sequence of str, optional
        Only the route's tracks with these names.
    tonnage_mt : float, optional
        Carried from new to the table's latest date [Mt], for rows that state no tonnage.
    at_middle : bool, default False
        The wear was measured in mid-curve, and not at the worst section.
    columns : sequence of str, optional
        What the headings of `measured` hold, as entries such as "Curve R=radius_ft".
    config : str or Path, optional
        Holds the study that gives the traffic and the track. By default config/config.yaml, and without that a
        metro's defaults.
    study : str, optional
        Its name, if the config has several studies of curves.
    vehicle : str, optional
        A catalogue name or a file, in place of the study's traffic.
    out : str or Path, optional
        A folder for calibration.json, fit.csv and config.yaml.
    keep : bool, default False
        Put a good fit in force for the config, as the command does.
    results : str or Path, default "results"
        The folder of the cache.
    cores : int, optional
        Simulations side by side; by default all cores.
    progress : callable, optional
        Is given the number of simulations that are done, and of those expected.

    Returns
    -------
    Calibrated
        * `scales`: a DataFrame with the rows `top_scale` and `face_scale` [-]. Its columns are `value`, the law's
          `default`, and `low` and `high` at 95 %, which are NaN for a scale that the measurements cannot tell.
        * `fit`: a DataFrame with the rows and columns of fit.csv [mm].
        * `left_out_error_pct`: the mean error on curves left out of the fit [%].
        * `calibrated`: False if the fit is too poor to use.
        * `notes`: the verdict, and then what was assumed.

    Notes
    -----
    The scales minimise

    .. math:: \sum_\text{curves} \operatorname{mean}_\text{readings} \ln^2 \frac{s + e}{m + e}

    where m [mm] is the metal lost since the tonnage began, s [mm] is the same by simulation, and e = 0.2 mm is an
    estimate of a gauge's error. The intervals are the jackknife's [1]_ over the curves. The search always starts
    from the law's defaults.

    References
    ----------
    .. [1] R. G. Miller, "The jackknife - a review", Biometrika 61(1), 1-15, 1974. :doi:`10.1093/biomet/61.1.1`
    """
    if tonnage_mt is not None and not 0 < tonnage_mt <= 10_000:
        raise InputError(f"the tonnage must be above 0 and at most 10000 Mt, not {tonnage_mt:g}")
    if (register or tracks) and not route:
        raise InputError("a register or a track belongs to a route; give --route too")
    path, chosen = Path(measured), choose_study(config, study, vehicle)
    settings = with_wear(chosen.settings, UNTYPED | {"calibration": None}).simulation
    simulators = Simulators(settings, Cache(Path(results), cores or os.cpu_count() or 1))
    routes = read_tracks([route], tracks, CantChoice(), ()) if route else {}
    on_record = Register(routes, [register] if register else [], settings)
    curves = list(map(on_record.applied_to, chosen_curves(routes))) if routes else []
    table = read_measured(path, simulators, columns, curves, tonnage_mt, at_middle)
    reading = [path, *chosen.files, *on_record.files, *(file for track in routes.values() for file in track.files)]
    files = CalibrationFiles(chosen, Path(out) if out else None, keep, reading)

    readings = table.readings.assign(
        lost_mm=(table.readings["measured_mm"] - table.readings["first_mm"]).clip(lower=0),
        ground_mm=ground_mm(table.readings, settings.grinding),
    )
    count, done = len(table.sites), itertools.count(1)

    def count_one() -> None:
        so_far = next(done)
        progress(so_far, count * max(_USUAL_TRIALS, -(-so_far // count)))

    try:
        fit = fit_scales(SiteHistories(table, simulators, at_middle, count_one).trial, readings, settings.wear.scales)
    except NoFitError:
        raise InputError(
            f"{path}: the fit does not settle within {FURTHEST} times the default scales; check the units "
            "of wear and tonnage, the traffic, the lubrication and the metal ground off"
        ) from None
    simulator = simulators[Conditions()]
    scatter = float(record_scatter(np.array([site.radius_m for site in table.sites]), simulator.cycle).mean())
    calibration = _calibration(fit, readings, settings, scatter, f"{count} curves of {path.name}")
    fault, compared = _fault(calibration, fit, readings), _compared(table, readings, fit)
    verdict = _verdict(calibration, fault, readings)
    assumed = [
        f"The traffic and the track are from {chosen.origin}.",
        *table.notes,
        *on_record.notes,
        *simulator.stock.notes(),
    ]
    verdict += files.write(calibration, not fault, compared, [*verdict, *assumed])
    scales = _scales(calibration, settings.wear.scales)
    return Calibrated(scales, compared, calibration.left_out_error_pct, not fault, [*verdict, *assumed])


def _error_pct(fit: Fit, readings: pd.DataFrame, groups: pd.Series) -> pd.Series:
    """By group: the summed misses of the fits that left each curve out, over the summed metal lost."""
    misses, lost = (readings["lost_mm"] - fit.left_out_mm).abs(), readings["lost_mm"].clip(lower=GAUGE_ERROR_MM)
    return 100 * misses.groupby(groups).sum() / lost.groupby(groups).sum()


def _calibration(
    fit: Fit, readings: pd.DataFrame, settings: CurveSimulation, scatter: float, fitted_on: str
) -> Calibration:
    """Where the ratio is not told, the scale that was fitted is the one with the deeper wear."""
    top, face = (tuple(interval) for interval in fit.intervals(scatter).tolist())
    on_face = worn_by_place(readings).idxmax() == "face"
    return Calibration(
        top_scale=fit.scales[0],
        face_scale=fit.scales[1],
        top_interval=top if fit.tells_ratio or not on_face else None,
        face_interval=face if fit.tells_ratio or on_face else None,
        left_out_error_pct=_error_pct(fit, readings, readings["site"]).mean(),
        fitted_on=fitted_on,
        fitted_with=settings.fitted_with(settings.contact, settings.wear),
    )


def _fault(calibration: Calibration, fit: Fit, readings: pd.DataFrame) -> str:
    """Why the fit is poor; empty if it is good. Deep side wear must not hide a bad fit of the top."""
    if calibration.left_out_error_pct > _POOR_CURVES_PCT:
        return f"that is over {_POOR_CURVES_PCT} %"
    errors = _error_pct(fit, readings, places(readings))[worn_by_place(readings) > GAUGE_ERROR_MM]
    if errors.max() > _POOR_PART_PCT:
        part = _WEAR_AT[str(errors.idxmax())]
        return f"their {part} wear is missed by {errors.max():.0f} %, which is over {_POOR_PART_PCT} %"
    return ""


def _verdict(calibration: Calibration, fault: str, readings: pd.DataFrame) -> list[str]:
    missed = f"left out of the fit in turn, are missed by {calibration.left_out_error_pct:.1f} % on average"
    if fault:
        lines = [
            f"NOT CALIBRATED: the {calibration.fitted_on}, {missed}; {fault}. The fit is not put in force.",
            "Look for misses that follow the radius or the rail, and check traffic, steel, lubrication and grinding.",
        ]
    else:
        lines = [f"Calibrated: the {calibration.fitted_on}, {missed}."]
    for place, interval in (("top", calibration.top_interval), ("face", calibration.face_interval)):
        name, part = f"{place}_scale", _WEAR_AT[place]
        if not interval:
            lines.append(
                f"The measurements cannot tell {name}, so it keeps its default ratio to the other scale. "
                f"It needs {part} wear by traffic, well above {GAUGE_ERROR_MM} mm, on two curves or more."
            )
        elif worn_by_place(readings)[place] <= GAUGE_ERROR_MM:
            lines.append(f"No {part} wear by traffic was found, so {name} is only an upper limit.")
    return lines


def _scales(calibration: Calibration, defaults: tuple[float, float]) -> pd.DataFrame:
    rows = {
        "top_scale": (calibration.top_scale, *(calibration.top_interval or (np.nan,) * 2), defaults[0]),
        "face_scale": (calibration.face_scale, *(calibration.face_interval or (np.nan,) * 2), defaults[1]),
    }
    return pd.DataFrame.from_dict(rows, "index", columns=["value", "low", "high", "default"])


def _compared(table: Measured, readings: pd.DataFrame, fit: Fit) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "curve": [table.sites[number].name for number in readings["site"]],
            "radius_m": [table.sites[number].radius_m for number in readings["site"]],
            "tonnage_mt": readings["tonnes"] / 1e6,
            "quantity": readings["rail"] + "_" + readings["part"],
            "measured_mm": readings["measured_mm"],
            "fitted_mm": readings["first_mm"] + fit.fitted_mm,
            "left_out_mm": readings["first_mm"] + fit.left_out_mm,
            "first_visit_mm": readings["first_mm"],
            "ground_mm": readings["ground_mm"],
        }
    ).round(3)
