"""The dropouts and tilt of a raw scan. Points are (n, 2) arrays in any one unit; thresholds are estimates [E]."""

import re

import numpy as np

from railwear.profiles.polyline import arc_length

_LEAST_TILT = np.radians(8)  # more than inclination and wear together give a crown
_NO_READING = re.compile(r"0|9{3,}\d?|3276[78]|6553[56]")  # the digits of what sensors write in place of a value
_JUMP = 5  # times the steps beside it
_LONGEST_REFLECTION = 8  # points
_CROWN_SPREAD = np.radians(10)
_LEAST_CROWN_MM = 25


def without_dropouts(points: np.ndarray) -> np.ndarray:
    """The points but those at which the sensor gave no reading, or a false one far from the outline."""
    points = points[np.isfinite(points).all(axis=1)]
    for column in (1, 0):
        if len(points) > 2 * _LONGEST_REFLECTION:
            points = points[~_placeholders(points, column)]
    return points[~_reflections(points)] if len(points) > 2 * _LONGEST_REFLECTION else points


def _placeholders(points: np.ndarray, column: int) -> np.ndarray:
    """Runs of a value such as 0 or 999 that the outline jumps to."""
    values, steps = points[:, column], np.hypot(*np.diff(points, axis=0).T)
    usual = np.median(steps[steps > 0]) if steps.any() else 0
    starts = np.append(0, np.flatnonzero(np.diff(values)) + 1)
    dropped = np.zeros(len(points), bool)
    stops = np.append(starts[1:], len(points))
    rises = np.concatenate([[np.inf], np.abs(np.diff(values)), [np.inf]])
    jumps = np.minimum(rises[starts], rises[stops])
    apart = np.isfinite(jumps) & (jumps > 2 * usual)
    for start, stop, jump in zip(starts[apart], stops[apart], jumps[apart], strict=True):
        sides = [(i, i + way) for i, way in ((start - 1, -1), (stop, 1)) if 0 <= i < len(points)]
        if not _NO_READING.fullmatch(f"{abs(values[start]):.6f}".replace(".", "").strip("0") or "0"):
            continue
        # An outline of few points has long steps of its own; so has a straight side that is given by its ends.
        beyond = [steps[min(i, j)] for i, j in sides if 0 <= j < len(points) and values[j] != values[start]]
        if len(sides) == 1 and stop - start == 1:
            dropped[start:stop] = jump > np.ptp(np.delete(points, start, axis=0), axis=0).max() / 2
        else:
            between = abs(values[sides[0][0]] - values[sides[-1][0]])
            dropped[start:stop] = jump > max(2 * min(beyond, default=usual), between)
    return dropped


def _reflections(points: np.ndarray) -> np.ndarray:
    """A few points that the outline jumps out to and comes straight back from."""
    steps = np.hypot(*np.diff(points, axis=0).T)
    jumps = np.flatnonzero(steps > _JUMP * np.median(steps))
    dropped = np.zeros(len(points), bool)
    for number, out in enumerate(jumps):
        for back in jumps[number + 1 : number + 1 + _LONGEST_REFLECTION]:
            if dropped[out] or back - out > _LONGEST_REFLECTION:
                break
            if min(steps[out], steps[back]) > 2 * np.hypot(*(points[back + 1] - points[out])):
                dropped[out + 1 : back + 1] = True
                break
    return dropped


def crown_tilt(points_mm: np.ndarray) -> float:
    """The angle [rad] by which `inclined` has turned the longest flat part; 0 if that is short or nearly level."""
    coarse = points_mm[np.unique(arc_length(points_mm) // 2, return_index=True)[1]]
    steps = np.diff(coarse, axis=0) @ (1, 1j)
    opening = steps.sum()
    if abs(opening) > _LEAST_CROWN_MM:  # a worn gauge face is long and flat too, but does not lie across the head
        steps = steps[np.abs(np.angle(steps * opening.conjugate())) < np.radians(50)]
    if not steps.size:
        return 0.0
    alike = np.abs(np.angle(steps[:, None] * steps.conj())) < _CROWN_SPREAD
    crown = steps[alike[np.argmax(alike @ np.abs(steps))]].sum()
    length = abs(crown)
    for _ in range(8):
        crown = steps @ np.maximum(1 - (np.angle(steps * crown.conjugate()) / _CROWN_SPREAD) ** 2, 0)
    tilt = -float(np.angle(crown**2)) / 2
    return tilt if _LEAST_TILT < abs(tilt) < np.pi / 4 and length > _LEAST_CROWN_MM else 0.0
