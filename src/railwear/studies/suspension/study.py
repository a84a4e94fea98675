"""The suspension study: which parameters make a simulated body vibrate like the record."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from railwear.errors import InputError
from railwear.pipeline.simulated import SimulatedStudy
from railwear.pipeline.study import Output, Values
from railwear.simulation.case import notes
from railwear.simulation.request import Arrays, Request
from railwear.studies.suspension.levels import Band
from railwear.studies.suspension.record import passes_needed, read_record, synthesise
from railwear.studies.suspension.settings import SuspensionSettings
from railwear.studies.suspension.signals import DIRECTIONS, analyse, correlation
from railwear.studies.suspension.wagon import Wagon

if TYPE_CHECKING:
    pass

SYNTHETIC = (
    "SYNTHETIC record: simulated with hidden parameters, other irregularities and sensor noise. "
    "It tests the method, and says nothing about any real wagon."
)
_SYNTHETIC_TRACKS, _TRACKS_PER_SEED = 2**40, 2**10  # seeds that no other run uses


class SuspensionStudy(SimulatedStudy[SuspensionSettings]):
    """A sample stores its spectra. All that depends on the record is derived from them, so a new one is cheap."""

    screens = True

    def __init__(self, name: str, settings: SuspensionSettings, results: Path, threads: int = 1) -> None:
        super().__init__(name, settings, results, threads)
        self.wagon = Wagon(settings.simulation)
        self.variables = self.wagon.names
        self.outputs = {f"rho_{d}": Output(f"Correlation, {d}") for d in DIRECTIONS}
        self.outputs["spectral_distance_db"] = Output("Distance [dB]")
        self.hidden: np.ndarray | None = None
        """The point behind a synthetic record."""
        if settings.objective.record:
            _ = self.band  # a faulty record stops the run before any job
        else:
            self.hidden = np.random.default_rng(settings.objective.synthetic.seed).random(len(self.variables))

    @cached_property
    def accelerations(self) -> np.ndarray:
        """The record, at 100 Hz."""
        source, synthetic = self.settings.objective.record, self.settings.objective.synthetic
        if source:
            return read_record(source, self.settings.simulation.speed_km_h)
        assert self.hidden is not None
        count = passes_needed(synthetic.duration_s, self.wagon.run.track.length_m / self.wagon.run.speed)
        first = _SYNTHETIC_TRACKS + _TRACKS_PER_SEED * synthetic.seed
        passes = [run["history"] for run in self.run_on(self.hidden, range(first, first + count), history=True)]
        return synthesise(passes, synthetic.duration_s, synthetic.noise_m_s2, first)

    @cached_property
    def record(self) -> Arrays:
        return analyse(self.accelerations)

    @cached_property
    def band(self) -> Band:
        source = self.settings.objective.record
        label = source.file if source else "objective.synthetic"
        return Band(self.record["spectra"], self.wagon.excited_hz, label)

    def run_on(self, point: np.ndarray, tracks: range, **variant: Any) -> list[Arrays]:
        """One vehicle on fresh irregularities with these seeds."""
        samples = self.samples((point, {"track": track, **variant}) for track in tracks)
        if failure := next((sample.failure for sample in samples if sample.failure), None):
            raise InputError(
                f"study {self.name}: on a fresh track {failure}; "
                "check the speed, the load and the track's quality, or narrow the parameters' factors"
            )
        return [sample.arrays for sample in samples]

    def describe(self, points: np.ndarray) -> dict[str, np.ndarray]:
        return dict(zip(self.variables, self.wagon.values(points).T, strict=True))

    def request(self, point: np.ndarray, track: int | None = None, history: bool = False) -> Request:
        return self.wagon.request(point, track, history)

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
            "The intervals hold if the vehicle model, speed, load and track quality are as stated.",
            "The parameters' ranges, and the choice of three of the default eight, are assumptions.",
            *notes(self.wagon.run),
        ]
