"""Kind, unit and axis directions from the shape of an outline. Points are (n, 2) arrays in millimetres.

The bounds are generous estimates [E] that tell shapes apart; they are not maintenance limits.
"""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from railwear.errors import InputError
from railwear.profiles.formats import Outline
from railwear.profiles.polyline import arc_length, inclined
from railwear.profiles.profile import Kind
from railwear.profiles.scans import crown_tilt, without_dropouts
from railwear.profiles.source import MM_PER_UNIT, ProfileFile

SIGNS = {"-y": -1, "+y": 1}
HEAD_WIDTH_DEPTH = 14

_LEAST_POINTS = 10
_RAIL_WIDTH = (38, 100)
_WHEEL_WIDTH = (85, 200)
_FLANGE_HEIGHT = (12, 50)
_SECTION_HEIGHT = (60, 220)  # of a rail with its web
_OVERHANG, _UNDERSIDE = 4, 19  # inward from the side of a head: what a wheel may meet, and what stops short of the web
_TIP_TO_TREAD = 50
_LONGEST_OUTLINE = 1200  # all round a whole rail it is about 700
_ROUGH_POINTS = 1000
_GROOVE_DEPTH, _GROOVE_WIDTH = 12, (15, 80)


class NotAProfileError(InputError):
    """The points have the shape of neither a rail nor a wheel."""


@dataclass(frozen=True)
class Shape:
    """An outline in millimetres with z down and y rising from its first point to its last."""

    kind: Kind
    points: np.ndarray
    mm_per_unit: float
    z_up: bool
    mirrored: bool
    """A wheel's y was reversed to bring its flange to negative y."""
    notes: list[str]
    whole: np.ndarray
    """The same points, with a rail head's undersides."""
    tilt: float = 0.0
    """The angle [rad] that was taken off a head that was scanned askew."""


def recognise(outline: Outline, settings: ProfileFile, kind: Kind | None) -> Shape:
    """The one reading of the outline, within the settings, that gives a rail head or a wheel."""
    points = outline.points if outline.stamp else without_dropouts(outline.points)
    if len(points) < _LEAST_POINTS:
        raise NotAProfileError(f"{settings.file}: it has {len(points)} points; a profile needs at least 10")
    dropped = len(outline.points) - len(points)
    notes = [f"dropouts and stray points were left out ({dropped})"] if dropped else []
    points = points[np.append(True, np.diff(points, axis=0).any(axis=1))]
    if outline.stamp:  # its angle is known, so it is not to be levelled
        settings = settings.model_copy(update={"inclination": "as_laid"})
    stated = MM_PER_UNIT[settings.units] if settings.units else outline.mm_per_unit
    scales = [stated] if stated else list(MM_PER_UNIT.values())
    if any(_is_grooved(points * (scale, sign * scale)) for scale, sign in product(scales, (1, -1))):
        raise InputError(
            f"{settings.file}: it has the shape of a grooved rail, or of a rail with a check rail or a switch blade "
            "beside it; these are not supported, so give the head of a plain rail"
        )
    for scale, sign in product([stated] if stated else [MM_PER_UNIT["mm"], MM_PER_UNIT["m"]], (1, -1)):
        if (np.ptp(points, axis=0) * scale < (_RAIL_WIDTH[0], _SECTION_HEIGHT[0])).all():  # too narrow for any rail
            _refuse_blade(rising(points * (scale, sign * scale)), settings)
    shapes = _readings(points, scales, settings) or _readings(points[:, ::-1], scales, settings, swapped=True)
    wanted = kind or outline.kind
    fitting = [shape for shape in shapes if wanted in (shape.kind, None)]
    if len(fitting) == 1:
        if fitting[0].kind == "rail":
            _refuse_blade(fitting[0].points, settings)
        return replace(fitting[0], notes=notes + fitting[0].notes)
    if fitting:
        raise InputError(f"{settings.file}: its shape can be read in several ways; set units and z_direction")
    if shapes:
        raise InputError(f"{settings.file}: not a {wanted} profile: it has the shape of a {shapes[0].kind}")
    unset = ProfileFile(file=settings.file)
    if others := _readings(points, list(MM_PER_UNIT.values()), unset):
        unit = next(name for name, scale in MM_PER_UNIT.items() if scale == others[0].mm_per_unit)
        flange = f", gauge_side: {'+y' if others[0].mirrored else '-y'}" if others[0].kind == "wheel" else ""
        raise InputError(
            f"{settings.file}: its shape contradicts what the file or its settings state; it is a {others[0].kind} "
            f"with the settings units: {unit}, z_direction: {'up' if others[0].z_up else 'down'}{flange}"
        )
    width, height = np.ptp(points, axis=0)
    raise NotAProfileError(
        f"{settings.file}: not a {wanted or 'rail or wheel'} profile: its points span {width:.4g} by {height:.4g}, and "
        f"in no unit make a rail head ({_RAIL_WIDTH[0]} to {_RAIL_WIDTH[1]} mm wide) or a flange with its tread "
        f"({_WHEEL_WIDTH[0]} to {_WHEEL_WIDTH[1]} mm); list the points of one of these in order along the outline. "
        "Switch blades and crossing noses are not supported"
    )


def _refuse_blade(head: np.ndarray, settings: ProfileFile) -> None:
    width = head_width(head, HEAD_WIDTH_DEPTH)
    if width is not None and 0 < width < _RAIL_WIDTH[0]:
        raise InputError(
            f"{settings.file}: its head is {width:.1f} mm wide, as a switch blade's or a crossing nose's; these "
            f"are not supported, so give a plain rail with a head of {_RAIL_WIDTH[0]} to {_RAIL_WIDTH[1]} mm"
        )


def _readings(points: np.ndarray, scales: list[float], settings: ProfileFile, swapped: bool = False) -> list[Shape]:
    shapes = []
    notes = ["the vertical coordinate comes first in the file"] if swapped else []
    directions = [settings.z_direction == "up"] if settings.z_direction else [False, True]
    for scale, z_up in product(scales, directions):
        if not _RAIL_WIDTH[0] <= np.ptp(points[:, 0]) * scale <= _WHEEL_WIDTH[1]:
            continue
        scaled = points * (scale, -scale if z_up else scale)
        if arc_length(scaled[:: len(scaled) // _ROUGH_POINTS + 1])[-1] > _LONGEST_OUTLINE:
            continue  # a cloud of points, in which some short run always looks like a rail
        tilt = 0.0 if settings.inclination is not None else crown_tilt(scaled[:: len(scaled) // _ROUGH_POINTS + 1])
        level = inclined(scaled, -tilt) if tilt else scaled
        head = _rail_head(level, _OVERHANG)
        if _is_rail(head):
            changes = ["only the head of the section is used"] if np.ptp(level[:, 1]) > _SECTION_HEIGHT[0] else []
            changes += [f"it was tilted by about {abs(np.degrees(tilt)):.0f} degrees, and was turned back"] * bool(tilt)
            shapes.append(Shape("rail", head, scale, z_up, False, notes + changes, _rail_head(level, _UNDERSIDE), tilt))
        for sign in [SIGNS[settings.gauge_side]] if settings.gauge_side else SIGNS.values():
            wheel = rising(scaled * (-sign, 1))
            if _is_wheel(wheel):
                shapes.append(Shape("wheel", wheel, scale, z_up, sign > 0, notes, wheel))
    return shapes


def rising(points: np.ndarray) -> np.ndarray:
    """The points in the order that ends at the greater y."""
    return points[::-1] if points[0, 0] > points[-1, 0] else points


def crossing(points: np.ndarray, column: int, level: float) -> float | None:
    """The other coordinate where a polyline first passes `level` in `column`, if it does."""
    beyond = (points[:, column] - level) * np.sign(level - points[0, column]) >= 0
    if not beyond.any():
        return None
    i = int(np.argmax(beyond))
    if i == 0:
        return float(points[0, 1 - column])
    before, after = points[i - 1], points[i]
    return float((before + (after - before) * (level - before[column]) / (after - before)[column])[1 - column])


def flanks(rail: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A rail from its top to its first point, and from its top to its last, with z counted from the top."""
    top = int(np.argmin(rail[:, 1]))
    lowered = rail - (0, rail[top, 1])
    return lowered[top::-1], lowered[top:]


def head_width(rail: np.ndarray, depth: float) -> float | None:
    """The width at `depth` below the top, where both sides reach it."""
    first, last = (crossing(flank, 1, depth) for flank in flanks(rail))
    return None if first is None or last is None else last - first


def _rail_head(points: np.ndarray, most_inward: float) -> np.ndarray:
    """The outline without its web, its foot, the line that closes a contour, and what lies further under the head."""
    depth = points[:, 1] - points[:, 1].min()
    closed = np.hypot(*(points[0] - points[-1])) < _RAIL_WIDTH[0] / 2
    if depth.max() > _SECTION_HEIGHT[1]:
        return rising(points)
    if depth.max() > 100 and np.ptp(points[depth < 50, 0]) > 1.2 * np.ptp(points[depth > depth.max() - 50, 0]) > 60:
        return rising(points)  # the foot is uppermost
    if closed or (depth.max() > _SECTION_HEIGHT[0] and max(depth[0], depth[-1]) < 5):
        points = np.roll(points, -int(np.argmax(points[:, 1])), axis=0)
        points = np.vstack([points, points[0]])
    depth = points[:, 1] - points[:, 1].min()
    top = int(np.argmin(depth))
    ends = []
    for order in (np.arange(top, -1, -1), np.arange(top, len(points))):
        reach = points[order, 0] - points[top, 0]
        reach *= np.sign(reach[np.argmax(np.abs(reach) > 1)])
        inward = np.maximum.accumulate(reach) - reach
        under = (depth[order] > 55) | ((depth[order] > 10) & (inward > most_inward))
        kept = int(np.argmax(under)) if under.any() else len(order)
        ends.append(order[kept - 1])
    return rising(points[ends[0] : ends[1] + 1])


def _is_rail(points: np.ndarray) -> bool:
    width = np.ptp(points[:, 0])
    if not _RAIL_WIDTH[0] <= width <= _RAIL_WIDTH[1] or len(points) < _LEAST_POINTS or not _in_order(points):
        return False
    if np.abs(np.diff(points[:, 0])).max() > width / 2:  # the line that closes a contour is no crown
        return False
    sides = flanks(points)
    falls = [side[-1, 1] for side in sides]
    edges = [crossing(side, 1, min(3, side[-1, 1])) or 0.0 for side in sides]
    if max(falls) > 50 and min(falls) < 30:  # a head that lies on its side: the long fall is its crown
        return False
    # A crown that slopes steeply is narrow just below its top.
    broad = edges[1] - edges[0] > 0.4 * width or (head_width(points, 8) or 0) > 0.7 * width
    return min(falls) > 0.1 and 0.5 < max(falls) < _SECTION_HEIGHT[0] and broad


def _is_grooved(points: np.ndarray) -> bool:
    """Seen from above, it has one deep groove between two flat tops. Behind a wheel's flange there is no such top."""
    rough = points[:: len(points) // _ROUGH_POINTS + 1]
    arc = arc_length(rough)
    if not 60 <= np.ptp(rough[:, 0]) <= 260 or arc[-1] > _LONGEST_OUTLINE or arc[-1] < 100:
        return False
    y, z = (np.interp(np.arange(0, arc[-1], 0.5), arc, column) for column in rough.T)
    top = np.full(int(np.ptp(y)) + 1, np.inf)  # a height for each millimetre
    np.minimum.at(top, (y - y.min()).astype(int), z)
    banks = np.maximum(np.minimum.accumulate(top), np.minimum.accumulate(top[::-1])[::-1])
    groove = np.flatnonzero(top - banks > _GROOVE_DEPTH / 2)
    if (top - banks).max() < _GROOVE_DEPTH or groove.size != np.ptp(groove) + 1:
        return False
    flat = (np.abs(np.gradient(top)) < 0.35) & (top < min(banks[groove[0]] + 3, top.min() + 30))
    tops = sorted([flat[: groove[0]].sum(), flat[groove[-1] :].sum()])
    return bool(_GROOVE_WIDTH[0] <= groove.size <= _GROOVE_WIDTH[1] and tops[0] >= 5 and 20 <= tops[1] <= 75)


def _is_wheel(points: np.ndarray) -> bool:
    if not _WHEEL_WIDTH[0] <= np.ptp(points[:, 0]) <= _WHEEL_WIDTH[1] or not _in_order(points):
        return False
    front = points[np.argmax(points[:, 1]) :]
    tip_y, tip_z = front[0]
    tread, further = (crossing(front, 0, tip_y + _TIP_TO_TREAD + more) for more in (0, 10))
    if tread is None or further is None or tip_y - points[:, 0].min() > 40:
        return False
    toe, face = ((crossing(front, 1, z) or 0.0) - tip_y for z in (tip_z - 2, (tip_z + tread) / 2))
    flange = _FLANGE_HEIGHT[0] <= tip_z - tread <= _FLANGE_HEIGHT[1] and toe > 1.5 and 4 < face < 30
    return flange and abs(further - tread) < 2


def _in_order(points: np.ndarray) -> bool:
    """The outline neither jumps about nor doubles back."""
    arc = arc_length(points)
    coarse = points[np.unique(arc // 2, return_index=True)[1]]
    steps = np.diff(coarse, axis=0) @ (1, 1j)
    steps = steps[np.abs(steps) > 1]
    reversals = np.abs(np.angle(steps[1:] / steps[:-1])) > np.radians(160)
    return bool(np.abs(steps).sum() < 3.5 * np.ptp(points[:, 0]) and not reversals.any())
