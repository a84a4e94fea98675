"""Body accelerations [m/s2] as the study compares them: at 100 Hz, band-passed, as spectra.

An array's first axis of length two is DIRECTIONS. The band and the Sperling index are those of GB/T 5599-2019,
known second-hand.
"""

import numpy as np

from railwear.vehicles.schema import GRAVITY

DIRECTIONS = ("vertical", "lateral")
RATE_HZ = 100.0
BAND_HZ = (0.4, 40.0)
_SEGMENT = 400  # samples of a Welch segment, for lines 0.25 Hz apart
TAPER_S = 3.0
"""Over so long at either end of a signal, the overlapping segments give it less than full weight."""
_LINES = np.fft.rfftfreq(_SEGMENT, 1 / RATE_HZ)
_IN_BAND = (BAND_HZ[0] <= _LINES) & (BAND_HZ[1] >= _LINES)
FREQUENCIES_HZ = _LINES[_IN_BAND]

_SPERLING_WINDOW = 500
_SPERLING_WEIGHTS = ((5.9, 0.325, 20.0, 400.0), (5.4, 0.8, 26.0, 650.0))  # up to f1: a f^2; up to f2: b / f^2; then 1


def resample(accelerations: np.ndarray, rate_hz: float) -> np.ndarray:
    """At RATE_HZ and without the mean. All that lies above the new Nyquist frequency is removed, not folded."""
    from scipy import signal  # slow to import, and planning a run does without it

    count = round(accelerations.shape[1] * RATE_HZ / rate_hz)
    return signal.resample(signal.detrend(accelerations, type="constant"), count, axis=1)


def tilt_reading(roll_acceleration: np.ndarray, rate_hz: float) -> np.ndarray:
    """What gravity adds to a lateral accelerometer [m/s2] on a body that rolls [rad/s2], right side down."""
    from scipy import signal

    # The unknown roll and roll rate at the start make a straight line.
    roll = signal.detrend(np.cumsum(np.cumsum(roll_acceleration))) / rate_hz**2
    return -GRAVITY * roll


def analyse(accelerations: np.ndarray) -> dict[str, np.ndarray]:
    """From accelerations at RATE_HZ: `spectra` [(m/s2)^2/Hz] at FREQUENCIES_HZ, `rms`, `sperling`, `duration` [s].

    `halves` holds the spectra of the first and the second half.
    """
    from scipy import signal

    band_pass = signal.butter(4, BAND_HZ, "bandpass", fs=RATE_HZ, output="sos")
    # Mirrored ends, since the usual padding rings at the lowest lines, the more so the shorter the signal.
    passed = signal.sosfiltfilt(band_pass, accelerations, padtype="even", padlen=_SEGMENT)
    whole, *halves = (
        signal.welch(part, RATE_HZ, nperseg=_SEGMENT, noverlap=3 * _SEGMENT // 4)[1][:, _IN_BAND]
        for part in (passed, *np.array_split(passed, 2, axis=1))
    )
    return {
        "spectra": whole,
        "halves": np.array(halves),
        "rms": passed.std(axis=1),
        "sperling": sperling_index(accelerations),
        "duration": np.array(passed.shape[1] / RATE_HZ),
    }


def sperling_index(accelerations: np.ndarray) -> np.ndarray:
    """W = 3.57 (sum of A^3 F(f) / f)^0.1 over the lines from 0.5 to 40 Hz, averaged over windows of 5 s."""
    whole = accelerations.shape[1] // _SPERLING_WINDOW * _SPERLING_WINDOW
    windows = accelerations[:, :whole].reshape(2, -1, _SPERLING_WINDOW)
    lines = np.fft.rfftfreq(_SPERLING_WINDOW, 1 / RATE_HZ)
    used = (lines >= 0.5) & (lines <= BAND_HZ[1])
    amplitudes, f = np.abs(np.fft.rfft(windows))[..., used] * 2 / _SPERLING_WINDOW, lines[used]
    weights = np.array([np.select([f < f1, f < f2], [a * f**2, b / f**2], 1) for f1, a, f2, b in _SPERLING_WEIGHTS])
    return 3.57 * np.mean(np.sum(amplitudes**3 * (weights / f)[:, None], axis=-1) ** 0.1, axis=1)


def correlation(spectra: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Pearson's coefficient between two spectra in each direction: the paper's equation 1."""
    return np.array([np.corrcoef(a, b)[0, 1] for a, b in zip(spectra, others, strict=True)])
