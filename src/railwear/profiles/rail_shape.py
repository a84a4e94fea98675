"""A rail head's gauge side, inclination and missing parts, from its shape.

Points are (n, 2) arrays in millimetres with z down and rising y; thresholds are estimates [E].
"""

import numpy as np

from railwear.profiles.catalogue import build_profile
from railwear.profiles.polyline import STEP, arc_length, inclined, mirrored
from railwear.profiles.recognition import flanks

CLEAR_LEAN = 0.015
"""A head that falls by this slope from one shoulder to the other has its gauge side at the lower one."""
FLANGE_REACH_MM = 40
"""Below the rail top; no flange is this high."""

_CLEAR_FACE_SLOPE = 0.04
_STEEPEST = 0.12
_SYMMETRY = 0.015  # root mean square
_USUAL_INCLINATIONS = np.arctan([0, 1 / 40, -1 / 40, 1 / 30, -1 / 30, 1 / 20, -1 / 20])
_USUAL_TAPERS = np.arctan([0, 1 / 40, 1 / 20])  # of a new head's sides
_ANGLE_TOLERANCE = 0.002
_GAUGE_FACE_DEPTH, _FIELD_SIDE_DEPTH = 27, 10  # gauge is taken up to 25 mm down
_STEEPEST_LEDGE = np.radians(60)
_LIP_RADIUS = 2


def _y_at(flank: np.ndarray, depths: np.ndarray) -> np.ndarray:
    return np.interp(depths, np.maximum.accumulate(flank[:, 1]), flank[:, 0])


def held_inclination(rail: np.ndarray) -> float | None:
    """The tilt [rad] of the head's axis, positive if -y is lower; None where wear or a short outline hides it."""
    tilt = _axis_of_symmetry(rail)
    if tilt is None:
        tilt = _axis_between_sides(rail)
    if tilt is None:
        return None
    usual = _USUAL_INCLINATIONS[np.argmin(np.abs(_USUAL_INCLINATIONS - tilt))]
    return float(usual if abs(usual - tilt) < _ANGLE_TOLERANCE else tilt)


def _axis_of_symmetry(rail: np.ndarray) -> float | None:
    """From shoulders and sides alone, so that a ground crown does not hide it."""
    from scipy.optimize import minimize_scalar

    def asymmetry(tilt: float) -> float:
        first, last = flanks(inclined(rail, -tilt))
        deepest = max(min(first[:, 1].max(), last[:, 1].max(), 28), 1e-3)
        depths = np.linspace(min(4, 0.3 * deepest), 0.98 * deepest, 50)
        left, right = _y_at(first, depths), _y_at(last, depths)
        middle = (left + right) / 2
        weight = 1 / (1 + np.gradient((right - left) / 2, depths[1] - depths[0]) ** 2)  # normal to the surface
        return float(np.sqrt(np.mean(weight * (middle - np.average(middle, weights=weight)) ** 2)))

    best = minimize_scalar(asymmetry, bounds=(-_STEEPEST, _STEEPEST), options={"xatol": 1e-6})
    first, last = flanks(inclined(rail, -best.x))
    ends = first[-1, 1], last[-1, 1]
    # A short stretch of arc is symmetric about any of its radii.
    both_corners = min(ends) > 8 or abs(ends[0] - ends[1]) < 0.1
    return float(best.x) if best.fun < _SYMMETRY and both_corners else None


def _axis_between_sides(rail: np.ndarray) -> float | None:
    """From two straight sides that still meet at the angle of a new rail's."""
    sides = flanks(rail)
    deepest = min(sides[0][:, 1].max(), sides[1][:, 1].max(), 28)
    if deepest < 24:
        return None
    depths = np.linspace(18, deepest, 30)
    across = np.column_stack([_y_at(side, depths) for side in sides])
    slopes, offsets = np.polyfit(depths, across, 1)
    crooked = np.std(across - offsets - np.outer(depths, slopes), axis=0).max()
    first, last = np.arctan(slopes)
    unworn = crooked < _SYMMETRY and np.abs(_USUAL_TAPERS - (last - first) / 2).min() < _ANGLE_TOLERANCE
    return float(first + last) / 2 if unworn and abs(first + last) / 2 < _STEEPEST else None


def axis_of_side(rail: np.ndarray) -> float:
    """The tilt [rad] that the steeper side shows, if that is unworn and slopes at 1:20; 0 if both sides are short."""
    tapers = {}
    for sign, side in zip((-1, 1), flanks(rail), strict=True):
        deepest = min(side[:, 1].max(), 26)
        if deepest > 20:
            depths = np.linspace(deepest - 7, deepest - 1, 20)
            tapers[sign] = sign * np.arctan(np.polyfit(depths, _y_at(side, depths), 1)[0]) - _USUAL_TAPERS[-1]
    sign = min(tapers, key=lambda side: abs(tapers[side]), default=0)
    return float(sign * tapers[sign]) if sign and abs(tapers[sign]) < _STEEPEST else 0.0


def lean(rail: np.ndarray) -> float:
    """The slope from shoulder to shoulder, positive if -y is lower. Inclination and wear both lower the gauge side."""
    top = rail[rail[:, 1] < rail[:, 1].min() + 14]
    y = top[:, 0].min() + np.ptp(top[:, 0]) * np.array([0.12, 0.88])
    z = np.interp(y, np.maximum.accumulate(top[:, 0]), top[:, 1])
    return float((z[0] - z[1]) / (y[1] - y[0]))


def side_worn(rail: np.ndarray) -> int:
    """The side of y, -1 or 1, whose face is clearly worn to a slope, at whatever tilt; 0 if neither is."""
    sides = flanks(inclined(rail, -np.arctan(lean(rail))))
    deepest = min(sides[0][:, 1].max(), sides[1][:, 1].max(), 26)
    if deepest < 18:
        return 0
    depths = np.linspace(deepest - 10, deepest - 0.5, 20)
    surplus = sum(np.polyfit(depths, _y_at(side, depths), 1)[0] for side in sides)
    return int(np.sign(surplus)) if abs(surplus) > _CLEAR_FACE_SLOPE else 0


def crown(rail: np.ndarray, upright: bool) -> np.ndarray:
    """The point level with the top, in the middle of the head."""
    first, last = flanks(rail)
    depth = np.array([min(first[:, 1].max(), last[:, 1].max(), 20 if upright else 14)])
    return np.array([(_y_at(first, depth) + _y_at(last, depth))[0] / 2, rail[:, 1].min()])


def extended(rail: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """The head with sides deep enough for any wheel, and what was added."""
    notes = []
    for name, needed in (("gauge", _GAUGE_FACE_DEPTH), ("field", _FIELD_SIDE_DEPTH)):
        rail = mirrored(rail)
        depth = flanks(rail)[1][:, 1].max()
        if depth < needed:
            rail = np.vstack([rail, _continuation(rail, _GAUGE_FACE_DEPTH + 5 - depth)])
            notes.append(f"its {name} side ends {depth:.1f} mm below the top and was continued like a 60E1")
        elif name == "gauge" and depth < FLANGE_REACH_MM and _end_angle(rail) < _STEEPEST_LEDGE:
            rail = np.vstack([rail, _rounded_end(rail)])
            notes.append(f"its gauge side ends on a ledge {depth:.1f} mm below the top, which was rounded off")
    return rail, notes


def _end_angle(rail: np.ndarray) -> float:
    """The fall [rad] of the last 0.3 mm."""
    arc = arc_length(rail)
    dy, dz = rail[-1] - rail[np.searchsorted(arc, arc[-1] - 0.3)]
    return float(np.arctan2(dz, dy))


def _rounded_end(rail: np.ndarray) -> np.ndarray:
    """A lip that turns down from the end, where a flange would otherwise bear on a knife's edge."""
    step = STEP * 1e3
    angles = np.minimum(_end_angle(rail) + np.arange(0, 3, step / _LIP_RADIUS), np.pi / 2)
    return rail[-1] + step * np.cumsum(np.column_stack([np.cos(angles), np.sin(angles)]), axis=0)


def _continuation(rail: np.ndarray, drop: float) -> np.ndarray:
    """The side of a 60E1 from where it is as steep as the rail's end, down by `drop`."""
    new = build_profile("60E1").points_mm
    new = new[new[:, 0] > 10]
    steps = np.diff(new, axis=0)
    steps = steps[np.arctan2(steps[:, 1], steps[:, 0]) >= _end_angle(rail)]
    straight = np.tile((0, STEP * 1e3), (int(drop / (STEP * 1e3)), 1))
    added = np.cumsum(np.vstack([steps, straight]), axis=0)
    return rail[-1] + added[added[:, 1] <= drop]
