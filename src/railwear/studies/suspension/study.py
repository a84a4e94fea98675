"""The suspension study: which parameters make a simulated body vibrate like the record."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from railwear.dynamics.setup import Run
from railwear.pipeline.simulated import SimulatedStudy
from railwear.pipeline.study import Output, Values
from railwear.simulation.case import notes
from railwear.simulation.request import Arrays, Request
from railwear.studies.suspension.conditions import ConditionRanges, RunningConditions
from railwear.studies.suspension.levels import Band
from railwear.studies.suspension.record import read_record
from railwear.studies.suspension.settings import SuspensionSettings
from railwear.studies.suspension.signals import DIRECTIONS, RATE_HZ, analyse, correlation
from railwear.studies.suspension.tracks import tracks_of
from railwear.studies.suspension.wagon import Wagon

SYNTHETIC = (
    "SYNTHETIC record: simulated with hidden parameters and conditions, and with sensor noise. "
    "It tests the method, and says nothing about any real wagon."
)


class Hidden(NamedTuple):
    """What lies behind a synthetic record."""

    point: np.ndarray
    conditions: RunningConditions
    track: Run


class SuspensionStudy(SimulatedStudy[SuspensionSettings]):
    """A sample stores its spectra. All that depends on the record is derived from them, so a new one is cheap.

    The samples, which train the paper's surrogates, run under the declared conditions. The fit has runs of its own.
    """

    screens = True

    def __init__(self, name: str, settings: SuspensionSettings, results: Path, threads: int = 1) -> None:
        super().__init__(name, settings, results, threads)
        self.wagon = Wagon(settings.simulation, self.cache)
        self.tracks = tracks_of(self.wagon.run)
        self.conditions = ConditionRanges(settings.simulation, settings.objective.uncertainty, self.wagon.run.wheel)
        self.variables = self.wagon.names
        self.outputs = {f"rho_{d}": Output(f"Correlation, {d}") for d in DIRECTIONS}
        self.outputs["spectral_distance_db"] = Output("Distance [dB]")
        self.hidden: Hidden | None = None
        if settings.objective.record:
            _ = self.band  # a faulty record stops the run before any job
        else:
            synthetic = settings.objective.synthetic
            random = np.random.default_rng(synthetic.seed)
            self.hidden = Hidden(
                random.random(len(self.variables)),
                self.conditions.hidden(synthetic, random),
                self.tracks.synthetic(synthetic.seed, synthetic.duration_s * self.wagon.run.speed),
            )

    @cached_property
    def accelerations(self) -> np.ndarray:
        """The record, at 100 Hz."""
        source, synthetic = self.settings.objective.record, self.settings.objective.synthetic
        if source:
            return read_record(source, self.settings.simulation.speed_km_h)
        assert self.hidden is not None
        run = self.cache.needed(self.wagon.ride(*self.hidden, history=True), f"study {self.name}, the synthetic record")
        readings = run["history"][:, : round(synthetic.duration_s * RATE_HZ)]
        return readings + np.random.default_rng([synthetic.seed, 1]).normal(0, synthetic.noise_m_s2, readings.shape)

    @cached_property
    def record(self) -> Arrays:
        return analyse(self.accelerations)

    @property
    def record_m(self) -> float:
        """The distance run during the record."""
        return float(self.record["duration"]) * self.wagon.run.speed

    @cached_property
    def band(self) -> Band:
        source, speed, (shortest, longest) = self.settings.objective.record, self.wagon.run.speed, self.tracks.band_m
        label = source.file if source else "objective.synthetic"
        return Band(self.record["spectra"], (speed / longest, speed / shortest), label)

    def describe(self, points: np.ndarray) -> dict[str, np.ndarray]:
        return dict(zip(self.variables, self.wagon.values(points).T, strict=True))

    def request(self, point: np.ndarray) -> Request:
        return self.wagon.ride(point, self.conditions.declared, self.tracks.usual)

    def measure(self, arrays: Arrays) -> dict[str, float]:
        by_direction = {
            "rho_{}": correlation(arrays["spectra"], self.record["spectra"]),
            "rms_{}_m_s2": arrays["rms"],
            "sperling_{}": arrays["sperling"],
        }
        return {"spectral_distance_db": self.band.distance(arrays["spectra"])} | {
            name.format(direction): float(value)
            for name, values in by_direction.items()
            for direction, value in zip(DIRECTIONS, values, strict=True)
        }

    @property
    def baseline(self) -> np.ndarray:
        return self.wagon.nominal_point

    def objective(self, candidates: np.ndarray, values: Values) -> np.ndarray:
        """The distance [dB], raised by the share of correlation that each direction lacks."""
        return values["spectral_distance_db"] * (3 - values["rho_vertical"] - values["rho_lateral"])

    def notes(self) -> list[str]:
        return [
            *([] if self.hidden is None else [SYNTHETIC]),
            "The intervals hold if the vehicle model, the speed, the rails and the shape of the track's spectrum are "
            "as stated, and the other conditions lie within their ranges.",
            "All ranges, and the choice of three of the default eight parameters, are assumptions.",
            *(["The worn wheels are synthetic: worn by simulation."] if "wheel_age" in self.conditions.names else []),
            *notes(self.wagon.run),
        ]
