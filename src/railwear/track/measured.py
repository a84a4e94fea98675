"""Measured irregularities laid along a track."""

import math
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field, field_validator

from railwear.errors import InputError
from railwear.files.settings import NameOrFile
from railwear.track.irregularity import Irregularity, generate_irregularity
from railwear.track.record import CHANNELS, Record, RecordFormat, read_record
from railwear.track.spectra import SPECTRA

_LARGEST_ERROR_M = 0.05  # [E] beyond any track in service
_ABSOLUTE_GAUGE_M = 0.4
_MIRRORED = np.array([-1, 1, -1, 1])


class MeasuredIrregularity(RecordFormat):
    """A recording car's table, and what to do where it does not settle the track."""

    file: NameOrFile
    from_m: float | None = Field(default=None, description="The record's chainage at the track's start.")
    reverse: bool = Field(default=False, description="Run against the order of the rows.")
    missing_channels: str | None = Field(default=None, description="zero, or a spectrum to draw them from.")
    short_record: Literal["mirror", "smooth"] | None = Field(
        default=None, description="Past the record's end: run it back and forth, or go on over smooth track."
    )
    seed: int = Field(default=0, ge=0, description="For the channels that are drawn from a spectrum.")
    scale: float = Field(default=1, ge=0, le=100, description="Multiplies the amplitudes.")

    @field_validator("missing_channels")
    @classmethod
    def _is_known(cls, name: str | None) -> str | None:
        if name not in (None, "zero", *SPECTRA):
            raise ValueError(f"choose from zero, {', '.join(SPECTRA)}")
        return name

    def read(self) -> Record:
        return read_record(Path(self.file), self)


def seen_in_reverse(errors: np.ndarray) -> np.ndarray:
    """The four channels as a train in the other direction meets them."""
    return errors[::-1] * _MIRRORED


def lay_record(
    record: Record, measured: MeasuredIrregularity, length_m: float, gauge_m: float
) -> tuple[np.ndarray, float]:
    """The errors [m] from s = 0 to at least `length_m`, as from `generate_irregularity`, and their step."""
    if record.unitless:
        raise InputError(f"{measured.file}: no unit for {', '.join(record.unitless)}; set unit to mm, m or in")
    if record.missing and measured.missing_channels is None:
        raise InputError(
            f"{measured.file}: it has no {' or '.join(record.missing)}; set missing_channels to zero, "
            f"or to one of the spectra {', '.join(SPECTRA)}"
        )
    errors, chainage, step = _errors(record, measured, gauge_m), record.chainage_m, record.step_m
    if measured.reverse:
        errors, chainage = seen_in_reverse(errors), chainage[::-1]
    if measured.from_m is not None:
        first = int(np.abs(chainage - measured.from_m).argmin())
        if abs(chainage[first] - measured.from_m) > step or first > len(chainage) - len(CHANNELS):
            raise InputError(
                f"{measured.file}: it runs from {chainage[0]:.2f} to {chainage[-1]:.2f} m; set from_m within that"
            )
        errors = errors[first:]

    rows = max(math.ceil(length_m / step) + 1, len(CHANNELS))
    lacking = max(rows - len(errors), 0)
    if lacking > 1 and measured.short_record is None:
        raise InputError(
            f"{measured.file}: it covers {step * (len(errors) - 1):.0f} m of the track's {length_m:.0f} m; "
            "shorten the track, or set short_record to mirror or smooth"
        )
    errors = np.pad(errors[:rows], ((0, lacking), (0, 0)), "reflect" if measured.short_record == "mirror" else "edge")
    if record.missing and measured.missing_channels in SPECTRA:
        spectrum = Irregularity(spectrum=measured.missing_channels, seed=measured.seed)
        missing = [CHANNELS.index(name) for name in record.missing]
        errors[:, missing] = generate_irregularity(spectrum, rows * step, step)[:rows, missing]
    return measured.scale * errors, step


def _errors(record: Record, measured: MeasuredIrregularity, gauge_m: float) -> np.ndarray:
    errors = np.zeros((len(record.chainage_m), len(CHANNELS)))
    for name, values in record.channels.items():
        if name in CHANNELS[:2]:
            values = values - values.mean()
        elif name == "gauge" and np.median(values) > _ABSOLUTE_GAUGE_M:
            values = values - gauge_m
        worst = np.abs(values).argmax()
        if abs(values[worst]) > _LARGEST_ERROR_M:
            raise InputError(
                f"{measured.file}: {name} is {abs(values[worst]) * 1e3:.0f} mm off at "
                f"{record.chainage_m[worst]:.2f} m, over the limit of {_LARGEST_ERROR_M * 1e3:g} mm; check the "
                "unit, and give deviations from the design, without cant, curves or markers for bad readings"
            )
        errors[:, CHANNELS.index(name)] = values
    return errors
