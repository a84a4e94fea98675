"""Spectra as logarithmic levels, at the lines that the track excites and the sensor resolves."""

import numpy as np

from railwear.errors import InputError
from railwear.studies.suspension.signals import DIRECTIONS, FREQUENCIES_HZ

_QUIET = (FREQUENCIES_HZ >= 25) & (FREQUENCIES_HZ <= 35)  # a body barely moves here, and the filter still passes all
_ABOVE_NOISE = 4.0
_FEWEST_LINES = 8
_POOL_WIDTH = 0.12  # as a share of the frequency: a sixth of an octave


def _noise_floor(spectra: np.ndarray) -> np.ndarray:
    """The density that a spectrum falls to, which bounds a sensor's white noise."""
    return np.median(spectra[..., _QUIET], axis=-1, keepdims=True)


def _above_floor(spectra: np.ndarray) -> np.ndarray:
    """Records and simulations alike lose their floor before they are compared."""
    floor = _noise_floor(spectra)
    return np.maximum(spectra - floor, floor + 1e-30)


class Band:
    """The lines of both directions on which one record is matched."""

    def __init__(self, record: np.ndarray, excited_hz: tuple[float, float], source: str) -> None:
        excited = (excited_hz[0] <= FREQUENCIES_HZ) & (excited_hz[1] >= FREQUENCIES_HZ)
        self._used = excited & (record > _ABOVE_NOISE * _noise_floor(record))
        for direction, used in zip(DIRECTIONS, self._used, strict=True):
            if used.sum() < _FEWEST_LINES:
                raise InputError(
                    f"{source}: the {direction} spectrum stands above its noise at only {used.sum()} lines between "
                    f"{excited_hz[0]:.2g} and {excited_hz[1]:.2g} Hz, which this track excites at this speed; "
                    "check the columns, the speed and the track's wavelengths"
                )
        self.limits_hz = [FREQUENCIES_HZ[used][[0, -1]].tolist() for used in self._used]
        self._record = _above_floor(record)[self._used]

    def pooled_levels(self, spectra: np.ndarray, direction: int) -> np.ndarray:
        """The natural logarithm of the mean density in each pool of one direction's neighbouring lines."""
        used = self._used[direction]
        pools = np.floor(np.log(FREQUENCIES_HZ[used]) / _POOL_WIDTH)
        member = pools[:, None] == np.unique(pools)
        return np.log(_above_floor(spectra)[..., direction, used] @ member / member.sum(axis=0))

    def distance(self, spectra: np.ndarray) -> float:
        """The log-spectral distance to the record: the RMS over the lines of the ratio [dB]."""
        return float(10 * np.sqrt(np.mean(np.log10(_above_floor(spectra)[self._used] / self._record) ** 2)))
