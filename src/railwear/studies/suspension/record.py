"""The record to match: a user's table of accelerations, or a synthetic one."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.interpolate import make_interp_spline

from railwear.errors import InputError
from railwear.files.tables import NoHeaderError, UserTable, read_table
from railwear.studies.suspension.settings import SHORTEST_S, RecordFile
from railwear.studies.suspension.signals import BAND_HZ, DIRECTIONS, RATE_HZ, resample
from railwear.vehicles.schema import GRAVITY

_SECONDS = {"s": 1, "sec": 1, "seconds": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
_ACCELERATIONS = {"m/s2": 1, "g": GRAVITY, "mg": GRAVITY / 1e3, "cm/s2": 1e-2, "mm/s2": 1e-3}
_KM_H = {"km/h": 1, "ms": 3.6, "mph": 1.609344}  # headings lose their punctuation, so m/s reads as ms
_HEADINGS = {
    "time": ["t", "timestamp", "时间"],
    "seconds_elapsed": ["elapsed"],  # phone loggers write it beside a clock time
    "speed": ["速度"],
} | {
    name: [axis, chinese, f"{chinese}加速度"]
    + [text for a in ("a", "acc", "accel", "acceleration") for b in (name, axis) for text in (a + b, b + a)]
    for name, axis, chinese in (("vertical", "z", "垂向"), ("lateral", "y", "横向"))
}
_LOWEST_RATE = 2 * BAND_HZ[1]
_GAP = 1.75  # usual intervals
_PLAUSIBLE_RMS = (0.005, 5.0)  # m/s2 [E]; a wagon's limits for peaks are 0.5 to 0.7 g
_WILD = 30  # [E] times the swing that 95 % of the readings keep within
_STILL_S, _STILL = 5.0, 0.1  # [E] a stretch this long with under this share of the whole record's RMS
_SPEED_TOLERANCE = 0.05
_OVERLAP = 100  # samples over which one synthetic pass fades into the next


def read_record(source: RecordFile, speed_km_h: float) -> np.ndarray:
    """Vertical and lateral acceleration [m/s2] at RATE_HZ."""
    table = _read(source)
    times = _times(table)
    accelerations = np.array([_accelerations(table, name, source, times[-1]) for name in DIRECTIONS])
    _check_speed(table, speed_km_h)
    rows = np.arange(times.size)
    interval, start = np.polyfit(rows, times, 1)
    if np.abs(times - start - interval * rows).max() > 0.55 * np.diff(times).max():  # more than rounding explains
        even, interval = np.linspace(0, times[-1], times.size, retstep=True)
        apart = np.diff(times, prepend=-np.inf) > interval / 2  # a spline through bunched rows would magnify noise
        accelerations = make_interp_spline(times[apart], accelerations[:, apart], axis=1)(even)
    return resample(accelerations, 1 / float(interval))


def _read(source: RecordFile) -> UserTable:
    named = {"time": source.time_column, "vertical": source.vertical_column, "lateral": source.lateral_column}
    headings = _HEADINGS | {name: [heading] for name, heading in named.items() if heading}
    optional = ["time", "speed"] + ([] if source.time_column else ["seconds_elapsed"])
    try:
        return read_table(Path(source.file), DIRECTIONS, optional, headings, [*_SECONDS, *_ACCELERATIONS, *_KM_H])
    except NoHeaderError:
        raise InputError(
            f"{source.file}: no columns of vertical and lateral acceleration in a known unit "
            f"({', '.join(_ACCELERATIONS)}); head them like time_s, vertical_m_s2, lateral_m_s2, "
            "or name them as vertical_column and lateral_column"
        ) from None


def _times(table: UserTable) -> np.ndarray:
    """Seconds from the first row, close enough together for the band."""
    name = "seconds_elapsed" if "seconds_elapsed" in table else "time"
    if name not in table or table.units.get(name, "s") not in _SECONDS:
        raise InputError(f"{table.path}: no column of time; head it time_s or time_ms, or name it as time_column")
    stamps = table.numbers(name)
    times = (stamps - stamps[0]) * _SECONDS[table.units.get(name, "s")]
    steps = np.diff(times)
    if np.any(steps < 0):
        raise InputError(f"{table.place(int(np.argmax(steps < 0)) + 1, name)}: time runs backwards; keep one run")
    if times[-1] < SHORTEST_S:
        raise InputError(
            f"{table.path}: lasts {times[-1]:.3g} s; a spectrum needs {SHORTEST_S:g} s, a good fit minutes"
        )
    usual = np.median(steps[steps > 0])
    if min(usual, steps[steps > 0].mean()) * _LOWEST_RATE > 1.001:  # rounded stamps move the median, gaps the mean
        hint = "" if name in table.units or name != "time" else ", or head the time with its unit if not seconds"
        raise InputError(
            f"{table.path}: the sample rate of {1 / usual:.3g} Hz is too low for the band up to {BAND_HZ[1]:g} Hz; "
            f"record and time-stamp at {_LOWEST_RATE:g} Hz or more{hint}"
        )
    if (gaps := np.flatnonzero(steps > max(_GAP * usual, 1 / _LOWEST_RATE))).size:
        raise InputError(
            f"{table.place(gaps[0] + 1, name)}: a gap of {steps[gaps[0]]:.3g} s where rows are {usual:.3g} s apart "
            f"({gaps.size} in all); keep a stretch without gaps"
        )
    return times


def _accelerations(table: UserTable, name: str, source: RecordFile, duration_s: float) -> np.ndarray:
    place = f"{table.path}, {table.headings[table.columns[name]]}"
    unit = table.units.get(name, source.unit)
    if unit not in _ACCELERATIONS:
        raise InputError(f"{place}: the unit is unknown; set record.unit to one of {', '.join(_ACCELERATIONS)}")
    if source.unit not in (None, unit):
        raise InputError(f"{place}: the heading says {unit}, but record.unit says {source.unit}; correct one")
    values = table.numbers(name) * _ACCELERATIONS[unit]
    swing = np.abs(values - np.median(values))
    if swing.max() > max(_WILD * np.percentile(swing, 95), GRAVITY):
        raise InputError(
            f"{table.place(int(swing.argmax()), name)}: a spike of {swing.max():.3g} m/s2 would swamp the spectrum; "
            "correct it, or keep a stretch without it"
        )
    if not _PLAUSIBLE_RMS[0] < values.std() < _PLAUSIBLE_RMS[1]:
        raise InputError(f"{place}: an RMS of {values.std():.3g} m/s2 is no running body's; check the unit ({unit})")
    # A sensor reads gravity as a steady 1 g, unless that was filtered out.
    steady = abs(values.mean())
    if name == "lateral" and steady > GRAVITY / 2:
        raise InputError(f"{place}: reads a steady {steady:.3g} m/s2, like gravity; are the axes swapped?")
    if name == "vertical" and (abs(steady - 1) < 0.05 or steady > 2 * GRAVITY):
        raise InputError(f"{place}: reads a steady {steady:.3g} m/s2, not gravity or zero; check the unit ({unit})")
    stretches = np.array_split(np.arange(values.size), int(duration_s / _STILL_S))
    quiet = _STILL * values.std()
    if still := [rows[0] for rows in stretches if values[rows].std() < quiet]:
        raise InputError(
            f"{table.place(still[0], name)}: nearly still for {_STILL_S:g} s from here, as at a stop or with a dead "
            "sensor; keep a stretch of steady running"
        )
    return values


def _check_speed(table: UserTable, speed_km_h: float) -> None:
    """A column of speeds in a known unit must agree with the stated one. Most of its cells may be blank."""
    if (unit := table.units.get("speed")) not in _KM_H:
        return
    speeds = np.abs(table.numbers("speed", blanks=True)) * _KM_H[unit]
    if np.isnan(speeds).all():
        return
    slow, fast = np.nanpercentile(speeds, [5, 95])
    if max(fast - speed_km_h, speed_km_h - slow) > _SPEED_TOLERANCE * speed_km_h:
        raise InputError(
            f"{table.path}: the speed runs from {slow:.0f} to {fast:.0f} km/h, but speed_km_h is {speed_km_h:g}; "
            f"keep a stretch within {_SPEED_TOLERANCE:.0%} of one speed, and state that speed"
        )


def synthesise(passes: Sequence[np.ndarray], duration_s: float, noise: float, seed: int) -> np.ndarray:
    """Simulated passes joined at constant power, with white sensor noise of this RMS [m/s2]."""
    fade = np.sin(np.linspace(0, np.pi / 2, _OVERLAP))
    pieces = [np.array(piece[:, :-_OVERLAP], float) for piece in passes]
    for piece, before in zip(pieces[1:], passes, strict=False):
        piece[:, :_OVERLAP] = piece[:, :_OVERLAP] * fade + before[:, -_OVERLAP:] * fade[::-1]
    joined = np.concatenate(pieces, axis=1)[:, : round(duration_s * RATE_HZ)]
    return joined + np.random.default_rng(seed).normal(0, noise, joined.shape)


def passes_needed(duration_s: float, pass_s: float) -> int:
    return int(np.ceil(duration_s / (pass_s - _OVERLAP / RATE_HZ)))
