"""The irregularities that the wagon is run on: drawn from a spectrum, or stretches of the record's measured track."""

import math
import sys
from dataclasses import replace

import numpy as np

from railwear.dynamics.route import APPROACH, OVERRUN
from railwear.dynamics.setup import Run
from railwear.dynamics.track_errors import TrackErrors
from railwear.errors import InputError
from railwear.files.paths import with_values
from railwear.files.settings import validate
from railwear.track import Irregularity, MeasuredIrregularity, Track
from railwear.track.measured import lay_record

_CONFIRMING_SEEDS, _FRESH_SEEDS, _SYNTHETIC_SEEDS = 2**38, 2**39, 2**40  # that no other run uses
_CONFIRMING_TRACKS = 4
_LEAST_RUNS_PER_STRETCH = 8
_MEASURED_BAND_M = (3.0, 25.0)  # D1 of EN 13848-1 [R], which every recording car covers
_ROWS_PER_WAVE = 4
_UNMEASURED_SHARE = 0.1  # [E] of the scatter between tracks, left by errors of measurement, position and speed
_CHANNELS_FELT = ({"vertical"}, {"alignment", "cross_level"})  # vertically, laterally


class RandomTracks:
    """Only the spectrum of the record's track is known."""

    def __init__(self, run: Run, irregularity: Irregularity) -> None:
        self.usual = run
        """The run of every sample."""
        self.band_m = irregularity.band_m
        self._irregularity = irregularity

    def fresh(self, count: int, record_m: float) -> tuple[list[Run], np.ndarray]:
        """Tracks for the fit, and a number that those on one stretch share. These all have the very same spectrum."""
        return [self._drawn(self.usual, _FRESH_SEEDS + number) for number in range(count)], np.zeros(count)

    def confirming(self, record_m: float) -> list[Run]:
        """Tracks on which to compare a vehicle with the record."""
        return [self._drawn(self.usual, _CONFIRMING_SEEDS + number) for number in range(_CONFIRMING_TRACKS)]

    def synthetic(self, seed: int, record_m: float) -> Run:
        """The track of a synthetic record, which scatters about its spectrum as a real one does."""
        return self._drawn(_lengthened(self.usual, record_m), _SYNTHETIC_SEEDS + seed, random_amplitudes=True)

    def mismatch(self, count: int, record_m: float) -> np.ndarray:
        """By direction: the variance between the record's track and the `fresh` ones, over that of one random run."""
        return np.full(2, self.usual.length / record_m)

    def _drawn(self, run: Run, seed: int, random_amplitudes: bool = False) -> Run:
        irregularity = self._irregularity.model_copy(update={"seed": seed, "random_amplitudes": random_amplitudes})
        return replace(run, track=run.track.model_copy(update={"irregularity": irregularity}))


class MeasuredTracks:
    """As RandomTracks, for a record that starts where the measured irregularity does."""

    def __init__(self, run: Run, measured: MeasuredIrregularity) -> None:
        record, self._file = measured.read(), measured.file
        chainage = record.chainage_m[:: -1 if measured.reverse else 1]
        skipped = 0 if measured.from_m is None else int(np.abs(chainage - measured.from_m).argmin())
        self._measured_m = record.length_m - skipped * record.step_m
        laid_m, gauge_m = max(self._measured_m, run.length), run.track.gauge_mm / 1e3
        self._errors, self._step = lay_record(record, measured, laid_m, gauge_m)
        self._is_known = np.array([felt <= record.channels.keys() for felt in _CHANNELS_FELT])
        self.band_m = max(_MEASURED_BAND_M[0], _ROWS_PER_WAVE * self._step), _MEASURED_BAND_M[1]
        self.usual = self._from(replace(run, track=run.track.model_copy(update={"irregularity": None})), 0)

    def fresh(self, count: int, record_m: float) -> tuple[list[Run], np.ndarray]:
        starts = self._starts(record_m, count // _LEAST_RUNS_PER_STRETCH)
        stretches = np.arange(count) * starts.size // count
        return [self._from(self.usual, starts[stretch]) for stretch in stretches], stretches

    def confirming(self, record_m: float) -> list[Run]:
        return [self._from(self.usual, start) for start in self._starts(record_m)]

    def synthetic(self, seed: int, record_m: float) -> Run:
        if record_m > self._measured_m:
            raise InputError(
                f"{self._file}: it covers {self._measured_m:.0f} m of the synthetic record's {record_m:.0f} m; "
                f"set objective.synthetic.duration_s to {int(self._measured_m / self.usual.speed)} or less"
            )
        return self._from(_lengthened(self.usual, record_m), 0)

    def mismatch(self, count: int, record_m: float) -> np.ndarray:
        """Each metre of track adds the square of the difference between its weights in the runs and in the record."""
        starts, length = self._starts(record_m, count // _LEAST_RUNS_PER_STRETCH), self.usual.length
        metres = np.arange(max(record_m, length))
        in_runs = np.mean([(start <= metres) & (metres < start + length) for start in starts], axis=0) / length
        in_record = (metres < record_m) / record_m
        known = np.sum((in_runs - in_record) ** 2) + _UNMEASURED_SHARE / record_m
        return length * np.where(self._is_known, known, np.sum(in_runs**2 + in_record**2))

    def _starts(self, record_m: float, most: int = sys.maxsize) -> np.ndarray:
        """Of stretches that together cover the measured part of the record's run [m]."""
        spare = max(min(self._measured_m, record_m) - self.usual.length, 0)
        return np.linspace(0, spare, min(round(spare / self.usual.length) + 1, most))

    def _from(self, run: Run, start_m: float) -> Run:
        row, before, after = (round(metres / self._step) for metres in (start_m, APPROACH, run.length + OVERRUN))
        first = max(row - before + 1, 0)
        errors = TrackErrors(self._errors[first : row + after], self._step, (first - row) * self._step)
        return replace(run, irregularity=errors)


def tracks_of(run: Run) -> RandomTracks | MeasuredTracks:
    """By the irregularity that the run's track states."""
    irregularity = run.track.irregularity
    assert irregularity is not None
    return (
        RandomTracks(run, irregularity) if isinstance(irregularity, Irregularity) else MeasuredTracks(run, irregularity)
    )


def _lengthened(run: Run, length_m: float) -> Run:
    repeat = run.track.repeat * math.ceil(length_m / run.length)
    track = validate(Track, with_values(run.track, {"repeat": repeat}), "the track of the synthetic record")
    return replace(run, track=track)
