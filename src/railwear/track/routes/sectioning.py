"""A stretch of a real track as the simulator's sections."""

import math
from bisect import bisect_left, bisect_right
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from railwear.files.settings import validate
from railwear.track.routes.layout import Layout, Piece
from railwear.track.sections import Section

_RUN_OFF_M_PER_MM = 0.4  # a step in cant becomes a ramp of 1 in 400, the usual steepest [R]
_SNAP_M = 0.1
_SHORTEST_M = 0.01
_ANCHOR_M = 0.001
_CANTED_STRAIGHT_RADIUS_M = 1e9
_CHORDS = 8


class _State(NamedTuple):
    curvature: float
    cross_level_mm: float

    def matches(self, other: "_State") -> bool:
        return self[1] == other[1] and math.isclose(self[0], other[0], rel_tol=1e-3)


_LEVEL = _State(0.0, 0.0)


class _Stretch(NamedTuple):
    length_m: float
    start: _State
    end: _State
    gradients: tuple[float, float]
    s_shaped: bool


def cut_sections(layout: Layout, start: float, end: float, vertical_radius_m: float) -> list[Section]:
    """Sections between two distances, cut wherever curvature, cant or gradient changes its course.

    A transition takes its end states from its neighbours, so a 1 mm section holds any state that they lack.
    """
    stretches = _stretches(layout, start, end, vertical_radius_m)
    sections: list[dict[str, Any]] = []
    held = _LEVEL
    for stretch, following in zip(stretches, [*stretches[1:], None], strict=True):
        first, last = stretch.gradients
        slope = {"gradient_permille": first, "end_gradient_permille": None if last == first else last}
        if stretch.start == stretch.end:
            sections.append(_steady(stretch.start, stretch.length_m) | slope)
            held = stretch.end
            continue
        ahead = following.start if following else _LEVEL
        is_given = following is None or following.start == following.end or ahead == _LEVEL
        lead, trail = not held.matches(stretch.start), not (is_given and ahead.matches(stretch.end))
        if lead:
            sections.append(_steady(stretch.start, _ANCHOR_M) | {"gradient_permille": first})
        length = stretch.length_m - _ANCHOR_M * (lead + trail)
        shape = "cubic" if stretch.s_shaped else "linear"
        sections.append({"kind": "transition", "length_m": length, "shape": shape} | slope)
        if trail:
            sections.append(_steady(stretch.end, _ANCHOR_M))
        held = stretch.end
    return [validate(Section, section, f"{layout.place} cannot be simulated") for section in sections]


def _steady(state: _State, length_m: float) -> dict[str, Any]:
    if state == _LEVEL:
        return {"kind": "straight", "length_m": length_m}
    side = math.copysign(1, state.curvature or state.cross_level_mm)
    return {
        "kind": "curve",
        "length_m": length_m,
        "radius_m": round(side / state.curvature, 6) if state.curvature else _CANTED_STRAIGHT_RADIUS_M,
        "turn": "right" if side > 0 else "left",
        "cant_mm": side * state.cross_level_mm + 0.0,
    }


def _stretches(layout: Layout, start: float, end: float, vertical_radius_m: float) -> list[_Stretch]:
    joints = layout.joints
    inside = np.array([start, *joints[bisect_right(joints, start) : bisect_left(joints, end)], end])
    cant = _continuous(_level_in_gaps(layout.cross_level_mm.between(start, end), start, end), inside, _RUN_OFF_M_PER_MM)
    slope = _continuous(layout.gradient_permille.between(start, end), inside, vertical_radius_m / 1e3)

    cuts = np.unique(np.concatenate([inside, cant[0], slope[0]]))
    chords = []
    for index in range(bisect_right(joints, start) - 1, min(bisect_left(joints, end), len(layout.elements))):
        a, b = joints[index : index + 2]
        if layout.elements[index].s_shaped and np.diff(np.searchsorted(cuts, [a + _SHORTEST_M, b - _SHORTEST_M])):
            chords.append(np.linspace(a, b, _CHORDS + 1))
    cuts = np.unique(np.concatenate([cuts, *chords]))
    cuts = cuts[(cuts > start + _SHORTEST_M) & (cuts < end - _SHORTEST_M)]
    cuts = np.concatenate([[start], cuts[np.diff(cuts, prepend=start) > _SHORTEST_M], [end]])

    stretches = []
    points = zip(
        cuts.tolist(), np.interp(cuts, *cant).round(3).tolist(), np.interp(cuts, *slope).round(4).tolist(), strict=True
    )
    for (a, cant_a, slope_a), (b, cant_b, slope_b) in pairwise(points):
        index = min(bisect_right(joints, (a + b) / 2), len(layout.elements)) - 1
        length, first, last, s_shaped = layout.elements[index]
        ends = []
        for past in (a - joints[index], b - joints[index]):
            u = 0.0 if past < _SHORTEST_M else 1.0 if past > length - _SHORTEST_M else past / length
            ends.append(first + (last - first) * (u * u * (3 - 2 * u) if s_shaped else u))
        whole = s_shaped and b - a > length - 2 * _SHORTEST_M
        stretches.append(_Stretch(b - a, _State(ends[0], cant_a), _State(ends[1], cant_b), (slope_a, slope_b), whole))
    return stretches


def _level_in_gaps(pieces: list[Piece], start: float, end: float) -> list[Piece]:
    edges = [start, *(distance for piece in pieces for distance in piece[:2]), end]
    gaps = [(a, b, 0.0, 0.0) for a, b in zip(edges[::2], edges[1::2], strict=True) if b - a > _SNAP_M]
    return sorted([*pieces, *gaps])


def _continuous(pieces: list[Piece], joints: np.ndarray, metres_per_unit: float) -> tuple[np.ndarray, np.ndarray]:
    """The corners of a diagram, moved onto joints close by, with each step spread into a centred ramp."""
    if not pieces:
        return joints[:1], np.zeros(1)
    table = np.array(pieces)
    s, values = table[:, :2].ravel(), table[:, 2:].ravel()
    nearest = joints[np.searchsorted((joints[1:] + joints[:-1]) / 2, s)]
    s = np.where(np.abs(s - nearest) < _SNAP_M, nearest, s)
    steps = np.where(np.diff(s, prepend=-np.inf) < _SHORTEST_M, np.diff(values, prepend=0), 0)
    sudden = np.abs(steps) > 1e-6
    ramps = s[sudden, None] + np.outer(np.maximum(np.abs(steps[sudden]) * metres_per_unit / 2, _SNAP_M), [-1, 1])
    corners = np.unique(np.concatenate([s, ramps.ravel()]))
    heights = np.interp(corners, s, values - np.cumsum(steps * sudden))
    for ramp, step in zip(ramps, steps[sudden], strict=True):
        heights += np.interp(corners, ramp, [0, step])
    rates = np.diff(heights) / np.diff(corners)
    bends = np.abs(np.diff(rates, prepend=0, append=0)) > 1e-7
    return (corners[bends], heights[bends]) if bends.any() else (corners[:1], heights[:1])
