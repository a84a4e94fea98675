"""Peaks, means and histograms of a run, summed a block of samples at a time so that memory stays level."""

import numpy as np

from railwear.contact.records import MAX_WHEELS
from railwear.kernels.compiled import Record, entry_point, kernel
from railwear.kernels.layout import record

SLIDING_LENGTH = 2.0
"""m over which Y/Q and the axle force are averaged, as in EN 14363 [R]."""

HISTOGRAM_STEPS = {"vertical_force_kn": 1.0, "lateral_force_kn": 0.25, "y_over_q": 0.005, "unloading": 0.02}
"""Bin widths. Each histogram runs from -HISTOGRAM_BINS to HISTOGRAM_BINS of them; the ends take what is beyond."""
HISTOGRAM_BINS = 300

_PEAKS = (
    *HISTOGRAM_STEPS,
    "patch_area_mm2",
    "pressure_mpa",
    "axle_force_kn",
    "body_lateral_m_s2",
    "body_vertical_m_s2",
)
_AREA, _PRESSURE, _AXLE_FORCE, _BODY = range(4, 8)
_MEANS = ("patch_area_mm2", "pressure_mpa", "friction_work_j_m")
_PER_BIN = tuple(1 / step for step in HISTOGRAM_STEPS.values())

_PRESSURE_STEP_MPA = 20.0
_SUSTAINED_SHARE = 0.25  # of the distance that one wheel rolls

_TALLY = record(
    peaks=("f8", len(_PEAKS)),
    sums=("f8", len(_MEANS)),
    sliding=("f8", (MAX_WHEELS, 2)),  # means of Y and Q over the window
    counts=("i8", (len(HISTOGRAM_STEPS), 2 * HISTOGRAM_BINS)),
    pressure_counts=("i8", HISTOGRAM_BINS),
    samples="i8",
)


class Indices:
    """Safety and contact figures over all wheels, in the units that their names carry."""

    def __init__(self, wheel_loads: np.ndarray, sample_spacing: float) -> None:
        """`wheel_loads` [N] are static; `sample_spacing` [m] is the distance between samples."""
        self._loads, self._tally = np.array(wheel_loads, float), np.zeros(1, _TALLY)
        self._window = np.zeros((max(round(SLIDING_LENGTH / sample_spacing), 1), wheel_loads.size, 2))
        self.histograms = dict(zip(HISTOGRAM_STEPS, self._tally["counts"][0], strict=True))

    def add(self, samples: np.ndarray) -> None:
        """Take in the next SAMPLE records."""
        if samples.size and not self._tally["samples"][0]:  # the first sample stands in for those before it
            wheels = self._loads.size
            first = np.transpose([samples["Y"][0, :wheels], samples["Q"][0, :wheels]])
            self._window[:] = self._tally["sliding"][0, :wheels] = first
        _add_samples(self._tally, self._window, self._loads, samples)

    def summary(self) -> dict[str, float]:
        """Every figure, named peak_* or mean_*."""
        tally = self._tally[0]
        means = tally["sums"] / (tally["samples"] * self._loads.size)
        names = [*(f"peak_{name}" for name in _PEAKS), *(f"mean_{name}" for name in _MEANS)]
        return dict(zip(names, np.append(tally["peaks"], means).tolist(), strict=True))

    @property
    def sustained_pressure_mpa(self) -> float:
        """What is exceeded for a quarter of one wheel's distance. Unlike the peak, it does not hang on one bump."""
        above = np.cumsum(self._tally["pressure_counts"][0, ::-1])
        highest = np.searchsorted(above, _SUSTAINED_SHARE * self._tally["samples"][0])
        return float(_PRESSURE_STEP_MPA * (HISTOGRAM_BINS - 0.5 - highest))


@entry_point
def _add_samples(tallies: np.ndarray, window: np.ndarray, loads: np.ndarray, samples: np.ndarray) -> None:
    tally, per_sample = tallies[0], 1 / len(window)
    for k in range(samples.size):
        sample, oldest = samples[k], window[tally.samples % len(window)]
        tally.samples += 1
        for w in range(loads.size):
            y, q, sliding = sample.Y[w], sample.Q[w], tally.sliding[w]
            sliding[0] += (y - oldest[w, 0]) * per_sample
            sliding[1] += (q - oldest[w, 1]) * per_sample
            oldest[w, 0], oldest[w, 1] = y, q
            y_over_q = abs(sliding[0]) / max(sliding[1], 0.01 * loads[w])
            for i, value in enumerate((1e-3 * q, 1e-3 * abs(y), y_over_q, 1 - q / loads[w])):
                _raise_peak(tally, i, value)
                place = min(max(value * _PER_BIN[i] + HISTOGRAM_BINS, 0.0), 2 * HISTOGRAM_BINS - 1.0)
                tally.counts[i, np.uint32(place)] += 1
            area, pressure = 1e6 * sample.area[w], 1e-6 * sample.pressure[w]
            _raise_peak(tally, _AREA, area)
            _raise_peak(tally, _PRESSURE, pressure)
            tally.pressure_counts[np.uint32(min(pressure / _PRESSURE_STEP_MPA, HISTOGRAM_BINS - 1.0))] += 1
            for i, value in enumerate((area, pressure, sample.work[w])):
                tally.sums[i] += value
        for w in range(0, loads.size, 2):
            _raise_peak(tally, _AXLE_FORCE, 1e-3 * abs(tally.sliding[w, 0] + tally.sliding[w + 1, 0]))
        for i in range(sample.acceleration.size):
            _raise_peak(tally, _BODY + i % 2, abs(sample.acceleration[i]))


@kernel
def _raise_peak(tally: Record, index: int, value: float) -> None:
    tally.peaks[index] = max(tally.peaks[index], value)
