"""Where the rows of a curve table lie, and how long they are."""

from typing import NamedTuple

import numpy as np

from railwear.files.tables import UserTable
from railwear.files.text import fold
from railwear.track.chainage import METRES_PER, read_chainage

_ROUNDING_M = 2.0  # of lengths given in whole metres
_SHORT_CURVE_M = 10.0
_CROWDED = 0.1  # of the curves' lengths; chainage in kilometres spans far less
_LONGEST_M = 1e6


class Places(NamedTuple):
    """By row, in metres; NaN where the table does not say."""

    start: np.ndarray
    end: np.ndarray
    circle: np.ndarray
    rounding_m: float
    """How far the chainage may be off through its number of decimals."""


def read_places(table: UserTable, transitions: np.ndarray, is_curve: np.ndarray, warnings: list[str]) -> Places:
    """From chainage, from lengths, or from both, which then check each other."""
    circle, total, length = (table.quantity(n, blanks=True) for n in ("circle_length", "total_length", "length"))
    disagrees = np.abs(total - circle - transitions) > _ROUNDING_M
    table.refuse(disagrees & is_curve, "total_length", "it is not the circle plus the transitions; correct one of them")
    total = np.where(np.isnan(circle), total, circle + transitions)
    start, end, rounding = _chainage(table, np.where(np.isnan(total), length, total), is_curve, warnings)
    span = np.abs(end - start)
    if (uses_length := np.isnan(total) & ~np.isnan(length)).any():
        includes = _includes_transitions(table, (span - length)[uses_length], transitions[uses_length], warnings)
        total = np.where(uses_length, length + (0 if includes else transitions), total)
    if (differs := np.abs(span - total) > rounding).any():
        warnings.append(
            f"{differs.sum()} curves are not as long as from their start to their end, the first at "
            f"{start[differs.argmax()]:.0f} m; the lengths are used, so check them unless the chainage breaks there"
        )
    total = np.where(np.isnan(total), span, total)
    if np.isnan(total[is_curve]).all():
        cause = "the curves have no length; add circle_length_m, or total_length_m, or start_m and end_m"
        raise table.missing_error(cause, "end", "total_length", "circle_length", "length")
    table.refuse(np.isnan(total), None, "the row has no length; give its length, or its start and end")
    circle = total - transitions
    # Transitions that meet may seem to overlap where the chainage is rounded.
    wrong = (circle < -np.where(total == span, rounding, 1e-6)) | (is_curve & (total < 0.1)) | (circle > _LONGEST_M)
    table.refuse(wrong, None, "the circle must be 0 to 1000 km long, and the curve over 0.1 m; check the lengths")
    return Places(start, end, np.maximum(circle, 0).round(6), rounding)


def _includes_transitions(table: UserTable, surplus: np.ndarray, transitions: np.ndarray, warnings: list[str]) -> bool:
    """Whether a column called "length" is the whole curve's. `surplus` is the span of chainage less that length."""
    if not transitions.any():
        return True
    index, column = table.columns["length"], table.kind.columns["total_length"]
    line = table.header.option((index, column.label(table.units.get("length", "m"))))
    if np.isnan(surplus).all():
        warnings.append(
            f"{table.heading('length')!r} is taken as the circle's; if it includes the transitions, add {line}"
        )
        return False
    return bool(np.nansum(np.abs(surplus)) <= np.nansum(np.abs(surplus - transitions)))


def _chainage(
    table: UserTable, lengths: np.ndarray, is_curve: np.ndarray, warnings: list[str]
) -> tuple[np.ndarray, np.ndarray, float]:
    """Start, end and their rounding [m]. A unit that is stated for one of the two holds for both."""
    stated = table.units.get("start") or table.units.get("end")
    start, end = _read_in(table, stated or "m")
    unit = stated or _unit_from_spacing(table, start, end, lengths, warnings)
    if unit != (stated or "m"):
        start, end = _read_in(table, unit)
    spans = np.abs(end - start)[is_curve]
    if 0 < np.nan_to_num(spans).max() < _SHORT_CURVE_M or not 0.2 < _ratio(lengths, np.abs(end - start)) < 5:
        raise table.unit_error("start", f"read in {unit}, the curves' starts and ends do not fit their lengths", "km")
    table.refuse(np.abs(start) > 1e8, "start", "it is over 100,000 km; check the value and its unit")
    hundredths = np.nan_to_num([start, end]) / METRES_PER[unit] * 100
    step = METRES_PER[unit] * (0.01 if np.allclose(hundredths, hundredths.round(), rtol=0, atol=1e-4) else 0.001)
    return start, end, max(_ROUNDING_M, step)


def _read_in(table: UserTable, unit: str) -> tuple[np.ndarray, np.ndarray]:
    start, end = (read_chainage(table, n, table.units.get(n, unit), blanks=n == "end") for n in ("start", "end"))
    return start.round(6), end.round(6)


def _ratio(lengths: np.ndarray, spans: np.ndarray) -> float:
    """The usual length over the span from start to end; 1 where no row has both."""
    both = (lengths > 0) & (spans > 0)
    return float(np.median(lengths[both] / spans[both])) if both.any() else 1.0


def _unit_from_spacing(
    table: UserTable, start: np.ndarray, end: np.ndarray, lengths: np.ndarray, warnings: list[str]
) -> str:
    """Metres, unless the curves would then be far too short or lie on top of each other."""
    if "start" not in table:
        return "m"
    heading, spans = table.heading("start"), np.abs(end - start)
    if table.imperial_unit:
        likely = "mile" if np.nan_to_num(spans).max() < _SHORT_CURVE_M else "ft"
        raise table.unit_error("start", f"other columns are in {table.imperial_unit}", likely)
    if "end" in table:
        is_crowded = 0 < np.nan_to_num(spans).max() < _SHORT_CURVE_M
    else:
        is_crowded = 0 < np.ptp(start) < _CROWDED * np.nansum(np.sort(lengths)[:-1])
    if not is_crowded:
        return "m"
    ratio = _ratio(lengths, spans)
    if "end" not in table or ratio > 1200 or 1 < ratio < 500 or (ratio == 1 and "mile" in fold(heading)):
        cause = "in metres the curves would lie on top of each other, or they are on several tracks"
        raise table.unit_error("start", cause, "mile" if ratio > 1200 or "mile" in fold(heading) else "km")
    if ratio == 1:
        line = table.header.option(*((table.columns[name], f"{name}_mile") for name in ("start", "end")))
        warnings.append(f"the chainage has no unit and is read as km; if it is in miles, add {line}")
    else:
        warnings.append("the chainage has no unit and is read as km, which fits the lengths")
    return "km"
