"""Seeded random track irregularity with a given spectrum."""

import math
from typing import Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from railwear.files.settings import Settings
from railwear.track.spectra import SPECTRA

_KNOTS_PER_WAVE = 12  # a cubic spline then follows the shortest wave to 0.02 % of its amplitude
_LONGEST_WAVES_PER_PERIOD = 16  # resolves the long-wave end of the spectrum on a short track too


class Irregularity(Settings):
    """A spectrum, a band of wavelengths (by default the spectrum's usual one) and a seed."""

    spectrum: str
    seed: int = Field(default=0, ge=0)
    min_wavelength_m: float | None = Field(default=None, ge=0.5)
    max_wavelength_m: float | None = Field(default=None, le=1000)
    scale: float = Field(default=1, ge=0, le=100, description="multiplies the amplitudes")
    random_amplitudes: bool = Field(default=False, description="scatter about the spectrum, as a real track does")

    @property
    def band_m(self) -> tuple[float, float]:
        """The shortest and the longest wavelength in use."""
        shortest, longest = SPECTRA[self.spectrum].band_m
        return (
            shortest if self.min_wavelength_m is None else self.min_wavelength_m,
            longest if self.max_wavelength_m is None else self.max_wavelength_m,
        )

    def reseeded(self, number: int) -> Self:
        """The `number`th other realisation."""
        return self.model_copy(update={"seed": int(np.random.SeedSequence([self.seed, number]).generate_state(1)[0])})

    @field_validator("spectrum")
    @classmethod
    def _is_known(cls, name: str) -> str:
        if name not in SPECTRA:
            raise ValueError(f"unknown spectrum; choose from {', '.join(SPECTRA)}")
        return name

    @model_validator(mode="after")
    def _band_is_open(self) -> Self:
        shortest, longest = self.band_m
        if shortest >= longest:
            raise ValueError(f"min_wavelength_m ({shortest:g}) must be below max_wavelength_m ({longest:g})")
        return self


def generate_irregularity(
    irregularity: Irregularity, length_m: float, step_m: float, period_m: float | None = None
) -> np.ndarray:
    """Irregularity [m] at s = i * step_m, up to at least `length_m`, with shape (n, 4).

    The columns are alignment (right +), vertical (down +), cross-level (right rail lower +) and gauge
    (wider +). Each is a sum of cosines with amplitudes sqrt(2 S df) and independent random phases,
    whose period is longer than the track unless it is given. An inverse FFT turns the sum into a cubic
    spline on knots of its own, so the step only decides where that one curve is sampled.
    """
    shortest, longest = irregularity.band_m
    period = period_m or _power_of_two(max(length_m + longest, _LONGEST_WAVES_PER_PERIOD * longest))
    knots = _power_of_two(_KNOTS_PER_WAVE * period / shortest)

    # Each line carries the variance of the part of the band that is nearest to it.
    lines = np.arange(math.ceil(period / shortest) + 1)
    low, high = (np.clip((lines + side) / period, 1 / longest, 1 / shortest) for side in (-0.5, 0.5))
    density = SPECTRA[irregularity.spectrum].density((low + high) / 2)
    amplitudes = irregularity.scale * np.sqrt(2 * density * (high - low)[:, None])
    generator = np.random.default_rng(irregularity.seed)
    phases = generator.uniform(0, 2 * np.pi, amplitudes.shape)
    if irregularity.random_amplitudes:  # which makes the process Gaussian
        amplitudes *= generator.rayleigh(np.sqrt(0.5), amplitudes.shape)
    spline_gain = (2 + np.cos(2 * np.pi * lines / knots)) / 3
    spectra = (amplitudes * np.exp(1j * phases)).T * (knots / 2 / spline_gain)

    position = np.arange(math.ceil(length_m / step_m) + 1) * (step_m * knots / period)
    knot = position.astype(int)
    weights = _cubic_b_spline(position - knot)
    channels = np.empty((position.size, len(spectra)))
    for channel, spectrum in zip(channels.T, spectra, strict=True):
        coefficients = np.fft.irfft(spectrum, knots)
        channel[:] = sum(w * coefficients.take(knot + i, mode="wrap") for i, w in enumerate(weights, -1))
    return channels


def _power_of_two(at_least: float) -> int:
    return 2 ** math.ceil(math.log2(at_least))


def _cubic_b_spline(u: np.ndarray) -> tuple[np.ndarray, ...]:
    """Weights of knots -1, 0, 1 and 2 at the fraction `u` of the way from knot 0 to knot 1."""
    v = 1 - u
    return v * v * v / 6, 2 / 3 - u * u * (1 - u / 2), 2 / 3 - v * v * (1 - v / 2), u * u * u / 6
