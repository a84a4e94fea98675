"""Curvature, roll and slope along the centre line."""

import numpy as np
from numpy.typing import ArrayLike

from railwear.track.cant import rail_spacing_m
from railwear.track.sections import slope_diagram
from railwear.track.track import Track


def sample_alignment(track: Track, s: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Curvature [1/m], roll [rad] and slope at stations `s` [m]; the end states continue off the track.

    Curvature is positive turning right, roll (about the centre line) lowering the right side, and
    slope uphill.
    """
    s = np.asarray(s, dtype=float)
    sections = track.sections * track.repeat
    lengths = np.array([section.length_m for section in sections])
    starts = np.cumsum(lengths) - lengths
    is_transition = np.array([section.kind == "transition" for section in sections])
    is_cubic = np.array([section.shape == "cubic" for section in sections])

    index = np.maximum(np.searchsorted(starts, s, side="right") - 1, 0)
    u = np.clip((s - starts[index]) / lengths[index], 0, 1)
    u = np.where(is_cubic[index], u * u * (3 - 2 * u), u)

    def blend(values: list[float]) -> np.ndarray:
        padded = np.pad(values, 1)
        first = np.where(is_transition, padded[:-2], values)
        last = np.where(is_transition, padded[2:], values)
        return first[index] + (last - first)[index] * u

    curvature = blend([section.curvature_1_m for section in sections])
    roll = np.arcsin(blend([section.cross_level_m for section in sections]) / rail_spacing_m(track.gauge_mm))
    return curvature, roll, np.interp(s, *slope_diagram(sections, track.vertical_radius_m))
