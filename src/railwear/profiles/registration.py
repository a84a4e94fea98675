"""Laying a measured rail head over a new one by the parts that no wheel touches.

The field side fixes the lateral place and the tilt, and the undersides fix the height. Lengths are in millimetres
and angles in degrees; thresholds are estimates [E].
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from railwear.profiles.profile import SideBasis
from railwear.profiles.trace import Trace

Datum = Literal["underside", "lower edge", "field side", "none"]

_UNTOUCHED_DEPTH = 15  # below the new rail's top; above it lie the corner and any lip
_LEAST_SIDE, _LEAST_UNDERSIDE = 5.0, 2.0
_SIDE_ANGLES = 75, 100
_EDGE_ANGLE, _UNDERSIDE_ANGLE = 110, 150
_SAME_DIRECTION = 20
_EDGE_WEIGHT = 0.1  # the radius of the lower edge is the least certain of a head's dimensions
_CUT_OFFS = (2.0, 1.0, 0.5, 0.25, 0.12, 0.06, 0.06)
_CUT_OFF_PER_NOISE = 2.5
_FITS = 0.2
"""A point this near the new rail lies on it."""
_TOLERANCE = 0.4  # of rolling, by which an unworn part may miss the new rail
_LEAST_FITTING_SHARE = 0.6
_CLEAR_SIDE_WEAR = 0.15
_LEVER = -35 + 8j
"""From the top of the head to the gauge corner, where the uncertainty is stated."""


@dataclass(frozen=True)
class Overlay:
    """A measured head in the new rail's axes. A point p of the file, perhaps mirrored, lies at p * turn + shift."""

    trace: Trace
    mirrored: bool
    turn: complex = 1
    shift: complex = 0
    datum: Datum = "none"
    """The best of the unworn parts that were measured. With the field side alone, the head lies as high as it can."""
    fits: bool = True
    """Whether those parts have the new rail's shape."""
    uncertainty_mm: float = np.nan
    """Two standard deviations of the gauge corner's place, from the noise alone."""
    misfit_mm: float = np.nan
    """Their mean distance from the new rail."""
    side_guessed: bool = False
    """Neither the file nor the wear of a face shows which is the gauge side."""

    def moved(self, turn: complex, shift: complex) -> "Overlay":
        return replace(
            self, trace=self.trace.moved(turn, shift), turn=self.turn * turn, shift=self.shift * turn + shift
        )


def lay_over(measured: Trace, new: Trace, gauge_side: SideBasis) -> Overlay:
    """The measured head on the new one.

    Unless the gauge side is stated, it is the side whose face is worn. Where neither is, the format's custom holds,
    and without one it is the side whose corner has lost more.
    """
    given = _placed(Overlay(measured, False), new)
    if gauge_side == "stated":
        return given
    mirrored = _placed(Overlay(measured.mirrored(), True), new)
    best, other = sorted((given, mirrored), key=lambda overlay: _agreement(overlay, new), reverse=True)
    face, corner = _gauge_side_surplus(best.trace, new)
    if best.datum == "none" or np.isnan(face):  # a lone side is not shown to be the field side
        return given
    if abs(face) > _CLEAR_SIDE_WEAR:
        return best if face > 0 else other
    chosen = given if gauge_side == "custom" else best if corner > 0 else other
    return replace(best if chosen.datum == "none" else chosen, side_guessed=gauge_side == "guess")


def _agreement(overlay: Overlay, new: Trace) -> float:
    """The length that lies on the new rail, less that which stands outside it."""
    trace, inside = overlay.trace, new.nearest(overlay.trace.points)[1]
    agreement = trace.length(np.abs(inside) < _FITS) - trace.length(inside < -_FITS)
    return -np.inf if overlay.datum == "none" else agreement


def _gauge_side_surplus(trace: Trace, new: Trace) -> tuple[float, float]:
    """How much further the gauge side has receded than the field side: at the face, and at the corner with any lip."""
    index, inside = new.nearest(trace.points)
    angles, depths = new.angles[index], trace.points.imag - new.points.imag.min()
    parts = ((depths > 12) & (depths < 20), np.maximum(inside, 0)), ((np.abs(angles) > 20) & (depths < 20), inside)
    surplus = []
    for part, receded in parts:
        gauge, field = receded[part & (angles < 0)], receded[part & (angles > 0)]
        surplus.append(float(gauge.mean() - field.mean()) if gauge.size and field.size else np.nan)
    return surplus[0], surplus[1]


def _placed(overlay: Overlay, new: Trace) -> Overlay:
    level = _levelled(overlay, new)
    side, new_side = _field_side(level.trace), _field_side(new)
    if min(level.trace.length(side), new.length(new_side)) < _LEAST_SIDE:
        return _without_datum(overlay, new)
    overlay = level.moved(
        np.exp(1j * np.radians(np.median(new.angles[new_side]) - np.median(level.trace.angles[side]))), 0
    )
    overlay = overlay.moved(1, -1j * (overlay.trace.points.imag.min() - new.points.imag.min()))
    down = np.exp(1j * np.radians(np.median(new.angles[new_side])))
    offset = np.median(((overlay.trace.points[side] - new.points[new_side].mean()) / down).imag)
    overlay = overlay.moved(1, -1j * down * offset)

    trace, below = overlay.trace, np.arange(side.size) > np.flatnonzero(side)[-1]
    under = trace.seen & (trace.depths > _UNTOUCHED_DEPTH)
    under &= (below & (trace.angles > _EDGE_ANGLE)) | (trace.angles < -_UNDERSIDE_ANGLE)
    if trace.length(under) >= 1 and new.length(np.abs(new.angles) > _UNDERSIDE_ANGLE) >= _LEAST_UNDERSIDE:
        drop = _drop_to_underside(trace, under, new)
        if np.isfinite(drop):
            return _fitted(overlay.moved(1, down * drop), new, with_underside=True)
    for _ in range(2):
        overlay = _fitted(_just_inside(overlay, new, down), new, with_underside=False)
    return _just_inside(overlay, new, down)


def _levelled(overlay: Overlay, new: Trace) -> Overlay:
    """With its crown level, and its top and middle at the new rail's."""
    for _ in range(2):
        crown = np.abs(overlay.trace.angles) < 35
        overlay = overlay.moved(np.exp(-1j * np.radians(np.median(overlay.trace.angles[crown]))), 0)
    return _centred(overlay, new)


def _centred(overlay: Overlay, new: Trace) -> Overlay:
    here, there = (
        complex((points.real.min() + points.real.max()) / 2, points.imag.min())
        for points in (overlay.trace.points, new.points)
    )
    return overlay.moved(1, there - here)


def _field_side(trace: Trace) -> np.ndarray:
    """The points of the straight part below the field corner."""
    steep = (trace.angles > _SIDE_ANGLES[0]) & (trace.angles < _SIDE_ANGLES[1])
    return steep & trace.seen & (trace.points.real > trace.points.real.max() - 6)  # and not the web


def _drop_to_underside(trace: Trace, under: np.ndarray, new: Trace) -> float:
    """How far the head must go down for the points under it to meet the new rail's."""
    flat = under & (np.abs(trace.angles) > _UNDERSIDE_ANGLE)
    lower = new.points[np.argmax(new.points.real) :][::-1]
    if trace.length(flat) >= _LEAST_UNDERSIDE:
        middle = (new.points.real.min() + new.points.real.max()) / 2
        points = trace.points[flat]
        heights = np.interp(middle + np.abs(points.real - middle), lower.real, lower.imag)
    else:
        points = trace.points[under]
        angles = new.angles[np.argmax(new.points.real) :]
        heights = np.interp(np.abs(trace.angles[under]), np.maximum.accumulate(angles), lower.imag[::-1])
    return float(np.median(heights - points.imag))


def _just_inside(overlay: Overlay, new: Trace, down: complex) -> Overlay:
    """Moved in the direction `down` until its top touches the new rail's from within."""
    for _ in range(2):
        trace = overlay.trace
        top = trace.points[np.abs(trace.angles) < 45]
        gaps = top.imag - new.heights(top.real)
        on_top = np.isfinite(gaps) & (new.heights(top.real) < new.points.imag.min() + 8)  # a lip stands outside it
        if on_top.any():
            overlay = overlay.moved(1, -down * (gaps[on_top].min() + trace.noise / 4))
    return overlay


def _without_datum(overlay: Overlay, new: Trace) -> Overlay:
    """Not turned, with its gauge face on the new rail's unless the field corner was measured."""
    overlay = _centred(overlay, new)
    trace = overlay.trace
    end = -1 if trace.angles[-1] > 45 else 0
    flank = new.points[np.argmin(new.points.imag) :: -1 if end == 0 else 1]
    y = np.interp(trace.points[end].imag, np.maximum.accumulate(flank.imag), flank.real)
    return _just_inside(overlay.moved(1, y - trace.points[end].real), new, 1j)


def _fitted(overlay: Overlay, new: Trace, with_underside: bool) -> Overlay:
    """Point-to-line least squares on the unworn parts, with Tukey's weights and a shrinking cut-off."""
    untouched = (new.depths > _UNTOUCHED_DEPTH) & ((new.angles > 80) | (new.angles < -_UNDERSIDE_ANGLE))
    untouched &= with_underside | (np.abs(new.angles) < _SIDE_ANGLES[1])
    untouched[[0, -1]] = False  # nearest to whatever goes on beyond the new outline
    on_edge = (np.abs(new.angles) > _SIDE_ANGLES[1]) & (np.abs(new.angles) < _UNDERSIDE_ANGLE)
    trace = overlay.trace
    steep = trace.seen & (np.abs(trace.angles) > 70)
    points, tangents = trace.points[steep], trace.tangents[steep]
    top = new.points[np.argmin(new.points.imag)]
    free = [0, 1, 2] if with_underside else [0, 2]
    turn, shift = 1 + 0j, 0j
    for cut_off in _CUT_OFFS:
        moved = points * turn + shift
        index, inside = new.nearest(moved)
        aligned = np.abs(np.angle(tangents * turn / new.tangents[index])) < np.radians(_SAME_DIRECTION)
        datum = untouched[index] & aligned
        weights = np.maximum(1 - (inside / max(cut_off, _CUT_OFF_PER_NOISE * trace.noise)) ** 2, 0) ** 2
        weights *= datum * np.where(on_edge[index], _EDGE_WEIGHT, 1)
        slopes = _sensitivity(moved - top, new.tangents[index])[:, free]
        covariance = np.linalg.inv(slopes.T * weights @ slopes + 1e-3 * np.eye(len(free)))
        step = np.zeros(3)
        step[free] = -covariance @ (slopes.T @ (weights * inside))
        spin = np.exp(1j * step[2])
        turn, shift = turn * spin, (shift - top) * spin + top + complex(*step[:2])

    lever = _sensitivity(np.array([_LEVER]), np.exp([-0.25j * np.pi]))[0, free]
    fitting, flat = np.abs(inside) < _TOLERANCE, np.abs(new.angles[index]) > _UNDERSIDE_ANGLE
    kind: Datum = "field side"
    if with_underside:
        kind = "underside" if trace.length(datum & flat) >= _LEAST_UNDERSIDE else "lower edge"
    parts = [datum & part for part in (~flat, flat & (new.angles[index] > 0), flat & (new.angles[index] < 0))]
    parts = [part for part in parts if trace.length(part) >= _LEAST_UNDERSIDE]
    return replace(
        overlay.moved(turn, shift),
        datum=kind,
        fits=bool(parts) and all(np.sum(fitting & part) > _LEAST_FITTING_SHARE * part.sum() for part in parts),
        misfit_mm=float(np.abs(inside[datum]).mean()) if parts else np.nan,
        uncertainty_mm=float(2 * trace.noise * np.sqrt(lever @ covariance @ lever)),
    )


def _sensitivity(points: np.ndarray, tangents: np.ndarray) -> np.ndarray:
    """How a shift in y, a shift in z and a turn [rad] about the origin move each point into an outline."""
    return np.column_stack([(1 / tangents).imag, (1j / tangents).imag, (1j * points / tangents).imag])
