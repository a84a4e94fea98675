"""The joint fit of parameters and conditions, from runs that every record under the same declared conditions shares."""

import logging

import numpy as np

from railwear.errors import InputError
from railwear.search.design import sobol_design
from railwear.studies.suspension.emulator import Emulator
from railwear.studies.suspension.inference import Evidence, Posterior, infer
from railwear.studies.suspension.study import SuspensionStudy

_RUNS_AT_ONCE = 64

_log = logging.getLogger(__name__)


def fit(study: SuspensionStudy) -> Posterior:
    """In a unit cube whose axes are the parameters, and then the uncertain conditions."""
    settings, parameters = study.settings, len(study.variables)
    count, record_m = settings.objective.runs, study.record_m
    points = sobol_design(count, parameters + len(study.conditions.names), settings.seed)
    tracks, stretches = study.tracks.fresh(count, record_m)
    rides = [
        study.wagon.ride(point[:parameters], study.conditions.at(point[parameters:]), track)
        for point, track in zip(points, tracks, strict=True)
    ]
    samples = []
    for first in range(0, count, _RUNS_AT_ONCE):
        samples += study.cache.get_all(rides[first : first + _RUNS_AT_ONCE])
        _log.info("%d of the fit's %d runs are done", len(samples), count)
    ran = np.array([not sample.failure for sample in samples])
    if ran.mean() < max(1 - settings.max_failed_share, 0.5):
        raise InputError(
            f"study {study.name}: {np.sum(~ran)} of the fit's {count} runs failed. In the first, "
            f"{samples[ran.argmin()].failure}. Narrow objective.uncertainty or the parameters' factors"
        )
    spectra, halves = (np.array([s.arrays[name] for s in samples if not s.failure]) for name in ("spectra", "halves"))

    evidence = []
    for direction, mismatch in enumerate(study.tracks.mismatch(count, record_m)):
        emulator = Emulator(points[ran], study.band.pooled_levels(spectra, direction), stretches[ran])
        covariance = emulator.covariance + mismatch * scatter(study.band.pooled_levels(halves, direction))
        # Few runs understate a covariance in some directions.
        covariance += np.diag(covariance.diagonal()) * len(covariance) / ran.sum()
        evidence.append(Evidence(study.band.pooled_levels(study.record["spectra"], direction), emulator, covariance))
    return infer(evidence, points.shape[1], settings.seed)


def scatter(halves: np.ndarray) -> np.ndarray:
    """The covariance of a run's levels from one random track to the next, from the levels of its two halves."""
    departures = np.tanh((halves[:, 0] - halves[:, 1]) / 2)  # of either half's power from the whole run's
    return departures.T @ departures / len(halves)
