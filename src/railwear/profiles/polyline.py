"""Dense polylines along the arc of a plane curve. Points are (n, 2) arrays of y and z in metres."""

from itertools import pairwise

import numpy as np

STEP = 0.05e-3  # chords of this length stay within 0.04 um of an 8 mm radius, the smallest on a new rail

# The thresholds below are estimates [E].
_COINCIDENT = 0.02e-3  # between closer points, rounding decides the direction
_LEAST_CORNER = np.radians(1)  # the 1:40 to 1:15 taper change of a wheel turns by 2.4 degrees
_CERTAIN_CORNER = np.radians(35)  # a chamfer turns by about 40 degrees
_CORNER_CONTRAST = 10  # adjoining arcs of a standard profile differ in curvature by up to about 6 times
_LONG_CHORD = 3


def arc_length(points: np.ndarray) -> np.ndarray:
    """Distance [m] along the chords from the first point."""
    return np.concatenate([[0.0], np.cumsum(np.hypot(*np.diff(points, axis=0).T))])


def inclined(points: np.ndarray, angle: float) -> np.ndarray:
    """The points turned about the origin by `angle` [rad], which lowers the side at negative y."""
    cos, sin = np.cos(angle), np.sin(angle)
    return points @ np.array([[cos, -sin], [sin, cos]])


def mirrored(points: np.ndarray) -> np.ndarray:
    """The points with y reversed, in the opposite order."""
    return points[::-1] * (-1, 1)


def even_steps(length: float) -> np.ndarray:
    """Fractions from 0 to 1 that divide `length` [m] into equal parts no longer than STEP."""
    return np.linspace(0, 1, max(int(np.ceil(length / STEP)), 1) + 1)


def join(pieces: list[np.ndarray]) -> np.ndarray:
    """One polyline from pieces that each start where the one before ends."""
    return np.concatenate([pieces[0], *(piece[1:] for piece in pieces[1:])])


def distinct(points: np.ndarray) -> np.ndarray:
    """The points without repeated and nearly coincident ones. Both ends stay."""
    arc = arc_length(points).tolist()
    kept = [0]
    for i, distance in enumerate(arc):
        if min(distance - arc[kept[-1]], arc[-1] - distance) >= _COINCIDENT:
            kept.append(i)
    return points[[*kept, -1]]


def interpolate(points: np.ndarray) -> np.ndarray:
    """A cubic spline in chord length through distinct points, broken at corners."""
    breaks = [0, *_corners(points), len(points) - 1]
    return join([_spline(points[start : end + 1]) for start, end in pairwise(breaks)])


def _spline(points: np.ndarray) -> np.ndarray:
    from scipy.interpolate import CubicSpline  # slow to import, and the catalogue does without it

    arc = arc_length(points)
    chords = np.diff(arc)
    # A long last chord is a straight side given by its ends; not-a-knot would carry the curve on into it.
    ends = [
        "natural" if len(end) > 1 and end[0] > _LONG_CHORD * end[1] else "not-a-knot" for end in (chords, chords[::-1])
    ]
    return CubicSpline(arc, points, bc_type=ends)(arc[-1] * even_steps(arc[-1]))


def _corners(points: np.ndarray) -> np.ndarray:
    """Indices of points that turn far more sharply than their neighbours.

    A corner that lies between two points shares its turn between them, so pairs count too.
    """
    dy, dz = np.diff(points, axis=0).T
    chords = np.hypot(dy, dz)
    turn = np.abs(np.diff(np.unwrap(np.arctan2(dz, dy))))
    curvature = 2 * turn / (chords[:-1] + chords[1:])
    corner = turn > _CERTAIN_CORNER
    around = np.pad(np.where(corner, 0, curvature), 2)
    far_before, before, after, far_after = around[:-4], around[1:-3], around[3:-1], around[4:]
    background = np.minimum.reduce(
        [np.maximum(before, after), np.maximum(far_before, after), np.maximum(before, far_after)]
    )
    corner |= (turn > _LEAST_CORNER) & (curvature > _CORNER_CONTRAST * background)
    return np.flatnonzero(corner) + 1
