"""A user's table of accelerations."""

import math
import re
from pathlib import Path

import numpy as np
from scipy.interpolate import make_interp_spline

from railwear.errors import InputError
from railwear.files.tables import NoHeaderError, UserTable, read_known_table, unit_sizes
from railwear.files.text import parse_number
from railwear.studies.suspension.settings import SHORTEST_S, RecordFile
from railwear.studies.suspension.signals import BAND_HZ, DIRECTIONS, resample
from railwear.vehicles.schema import GRAVITY

_CLOCK = re.compile(r"(?<![\d:+])(?:(\d\d?):)?(\d\d?):(\d\d)(?:[.,:](\d+))?")
_HALF_DAY_S, _HOUR_S = 43_200, 3600
_AXES = ("z", "y", "x")
_LOWEST_RATE = 2 * BAND_HZ[1]
_GAP = 1.75  # usual intervals
_BRIDGED_S, _BRIDGED_SHARE = 0.1, 0.01  # [E] the longest gap, and all gaps together, that leave a spectrum as it is
_PLAUSIBLE_RMS = (0.005, 5.0)  # m/s2 [E]; a wagon's limits for peaks are 0.5 to 0.7 g
_WILD = 30  # [E] times the swing that 95 % of the readings keep within
_STILL_S, _STILL = 5.0, 0.1  # [E] a stretch this long with under this share of the whole record's RMS
_SPEED_TOLERANCE = 0.05


def read_record(source: RecordFile, speed_km_h: float) -> np.ndarray:
    """Vertical and lateral acceleration [m/s2] at RATE_HZ."""
    table = _read(source)
    times, missing_rows = _times(table)
    accelerations = np.array(
        [
            _accelerations(table, name, direction, source, times)
            for direction, name in zip(DIRECTIONS, _axes(table, source), strict=True)
        ]
    )
    _check_speed(table, speed_km_h)
    rows = np.arange(times.size)
    interval, start = np.polyfit(rows, times, 1)
    is_uneven = np.abs(times - start - interval * rows).max() > 0.55 * np.diff(times).max()  # beyond rounding
    if is_uneven or missing_rows:
        even, interval = np.linspace(0, times[-1], times.size + missing_rows, retstep=True)
        apart = np.diff(times, prepend=-np.inf) > interval / 2  # a spline through bunched rows would magnify noise
        accelerations = make_interp_spline(times[apart], accelerations[:, apart], axis=1)(even)
    return resample(accelerations, 1 / float(interval))


def _read(source: RecordFile) -> UserTable:
    named = {"time": source.time_column, "vertical": source.vertical_column, "lateral": source.lateral_column}
    columns = [*(f"{heading}={name}" for name, heading in named.items() if heading), *source.columns]
    try:
        return read_known_table(Path(source.file), "accelerations", columns)
    except NoHeaderError as error:
        if columns or error.recognised:
            raise
        raise InputError(
            f"{source.file}: no columns of time and of vertical and lateral acceleration; head them like time_s, "
            'vertical_m_s2, lateral_m_s2, or name them like columns: ["CH1=vertical_g"]'
        ) from None


def _axes(table: UserTable, source: RecordFile) -> list[str]:
    """The columns of the DIRECTIONS. A sensor's z and y stand for them only where it has no x."""
    names = [name if name in table else axis for name, axis in zip(DIRECTIONS, _AXES, strict=False)]
    if all(name in table for name in names) and not ("x" in table and set(names) & set(_AXES)):
        return names
    axes = {axis: table.numbers(axis, blanks=True) for axis in _AXES if axis in table}
    wanted = [name for name in DIRECTIONS if name not in table]
    if len(axes) < len(wanted):
        raise table.missing_error("it needs a vertical and a lateral acceleration", *wanted)
    # Gravity shows the vertical, if it was not filtered out, and a body sways more than it surges.
    upright = [axis for axis, values in axes.items() if abs(np.nanmean(values)) > 3 * np.nanstd(values)]
    likely = [*(upright or list(axes))[: "vertical" in wanted], *sorted(axes, key=lambda axis: -np.nanstd(axes[axis]))]
    sizes = ", ".join(f"{table.heading(axis)!r} {np.nanstd(values):.3g}" for axis, values in axes.items())
    raise InputError(
        f"{source.file}: which axis is {' and which is '.join(wanted)} depends on how the sensor lay (RMS: {sizes}). "
        "Say which under record, such as:"
        + table.header.offer(*zip((table.columns[axis] for axis in dict.fromkeys(likely)), wanted, strict=False))
    )


def _clock_seconds(text: str) -> float:
    """From a time of day such as 2026-05-01 10:00:01.25, whose date does not matter."""
    clock = _CLOCK.search(text)
    if not clock:
        return math.nan
    return _HOUR_S * int(clock[1] or 0) + 60 * int(clock[2]) + parse_number(f"{clock[3]}.{clock[4] or 0}")


def _times(table: UserTable) -> tuple[np.ndarray, int]:
    """Seconds from the first row, close enough together for the band; and how many rows are missing."""
    is_chosen = table.columns.get("time") in table.header.chosen.values()
    name = "seconds_elapsed" if "seconds_elapsed" in table and not is_chosen else "time"
    if name not in table:
        raise table.missing_error("no column of time; head it time_s or time_ms", "time")
    if clock := _CLOCK.search(table.cells.first(table.columns[name])):
        stamps = np.unwrap(table.numbers(name, parse=_clock_seconds), period=_HALF_DAY_S if clock[1] else _HOUR_S)
        times = stamps - stamps[0]
    else:
        stamps = table.numbers(name)
        times = (stamps - stamps[0]) * unit_sizes("time")[table.units.get(name, "s")]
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
    gaps = np.flatnonzero(steps > max(_GAP * usual, 1.001 / _LOWEST_RATE))
    if gaps.size and (steps.max() > _BRIDGED_S + usual or (steps[gaps] - usual).sum() > _BRIDGED_SHARE * times[-1]):
        raise InputError(
            f"{table.place(int(steps.argmax()) + 1, name)}: a gap of {steps.max():.3g} s where rows are {usual:.3g} s "
            f"apart ({gaps.size} in all); keep a stretch whose gaps are under {_BRIDGED_S:g} s and "
            f"{_BRIDGED_SHARE:.0%} of its time"
        )
    interval = np.delete(steps, gaps).mean()
    return times, round(times[-1] / interval) - steps.size


def _accelerations(table: UserTable, name: str, direction: str, source: RecordFile, times: np.ndarray) -> np.ndarray:
    place = f"{table.path}, {table.heading(name)}"
    unit = table.units.get(name, source.unit)
    if unit is None:
        raise table.unit_error(name, "the unit is unknown, and record.unit is not set", "m/s2")
    if source.unit not in (None, unit):
        raise InputError(f"{place}: the heading says {unit}, but record.unit says {source.unit}; correct one")
    values = table.numbers(name, blanks=True) * unit_sizes("acceleration")[unit]
    if (empty := np.isnan(values)).any():
        longest = np.diff(times[~empty], prepend=0, append=times[-1]).max()
        if empty.mean() > _BRIDGED_SHARE or longest > _BRIDGED_S:
            table.refuse(empty, name, f"{empty.sum()} cells are empty, for up to {longest:.3g} s; keep a full stretch")
        values = np.interp(times, times[~empty], values[~empty])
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
    if direction == "lateral" and steady > GRAVITY / 2:
        raise InputError(f"{place}: reads a steady {steady:.3g} m/s2, like gravity; are the axes swapped?")
    if direction == "vertical" and (abs(steady - 1) < 0.05 or steady > 2 * GRAVITY):
        raise InputError(f"{place}: reads a steady {steady:.3g} m/s2, not gravity or zero; check the unit ({unit})")
    stretches = np.array_split(np.arange(values.size), int(times[-1] / _STILL_S))
    quiet = _STILL * values.std()
    if still := [rows[0] for rows in stretches if values[rows].std() < quiet]:
        raise InputError(
            f"{table.place(still[0], name)}: nearly still for {_STILL_S:g} s from here, as at a stop or with a dead "
            "sensor; keep a stretch of steady running"
        )
    return values


def _check_speed(table: UserTable, speed_km_h: float) -> None:
    """A column of speeds in a known unit must agree with the stated one. Most of its cells may be blank."""
    if "speed" not in table.units:
        return
    speeds = np.abs(table.quantity("speed", blanks=True))
    if np.isnan(speeds).all():
        return
    slow, fast = np.nanpercentile(speeds, [5, 95])
    if max(fast - speed_km_h, speed_km_h - slow) > _SPEED_TOLERANCE * speed_km_h:
        raise InputError(
            f"{table.path}: the speed runs from {slow:.0f} to {fast:.0f} km/h, but speed_km_h is {speed_km_h:g}; "
            f"keep a stretch within {_SPEED_TOLERANCE:.0%} of one speed, and state that speed"
        )
