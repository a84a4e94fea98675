"""Taking wear off a rail.

A surface that recedes by d along its normal recedes by d / cos(angle) in any one fixed direction. The points all
move in the inward direction of the gap scan, so they can never cross, however deep the gauge corner wears.
"""

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from railwear.contact.records import SCAN_COS, SCAN_SIN
from railwear.contact.surfaces import scan_axes
from railwear.profiles import Profile
from railwear.wear.bins import BIN, on_profile

_LEAST_COSINE = 0.2  # steeper parts are on the field side, where no wheel reaches
_REACH, _RIPPLE = 1.5e-3, 0.6e-3  # below the width of any contact
_NOTCH = 0.9
_LEVELLING_DEPTH = 0.05e-3  # a shallower step levels in proportion


def smooth_wear(depths: np.ndarray, width: float) -> np.ndarray:
    """Bins along the last axis under a Gaussian of standard deviation `width` [m]. The area is kept."""
    return gaussian_filter1d(depths, width / BIN, mode="reflect")


def remove_wear(rail: Profile, depths: np.ndarray) -> Profile:
    """The laid rail less smooth `depths` [m], given on bins of its arc. It stays where it is in the track."""
    # Normals are taken over a bin, since an explicit step would amplify any shorter ripple. Those taken over a
    # few millimetres set a floor, without which the wall of a notch would dig itself in.
    floor = np.maximum(_NOTCH * _cosine(rail, _REACH), _LEAST_COSINE)
    depth = on_profile(depths, rail)
    inward = depth / np.maximum(_cosine(rail, BIN), floor)
    dy, dz = _levelling(np.array([rail.y, rail.z]), _RIPPLE / np.diff(rail.arc).mean(), depth)
    return replace(rail, y=rail.y + inward * SCAN_SIN + dy, z=rail.z + inward * SCAN_COS + dz)


def _cosine(rail: Profile, reach: float) -> np.ndarray:
    """Of the angle between the inward direction and the normal of a chord that has this `reach` [m] each way."""
    arc = rail.arc
    dy, dz = (np.interp(arc + reach, arc, v) - np.interp(arc - reach, arc, v) for v in (rail.y, rail.z))
    return scan_axes(dy, dz)[0] / np.maximum(np.hypot(dy, dz), 1e-30)


def _levelling(points: np.ndarray, width: float, depth: np.ndarray) -> np.ndarray:
    """Moves, of at most `depth`, that shift wear from the troughs of short ripples to their crests.

    Smoothed wear cannot level them, and they would grow until they seize. The filter is applied to its own
    result, so that an arc keeps its radius.
    """
    margin = int(8 * width) + 1
    padded = np.pad(points, ((0, 0), (margin, margin)), "reflect", reflect_type="odd")
    moves = gaussian_filter1d(padded, width) - padded
    moves = (moves - gaussian_filter1d(moves, width))[:, margin:-margin]
    return moves * np.minimum(depth / np.maximum(np.hypot(*moves), _LEVELLING_DEPTH), 1)
