"""Telling a worn rail from a new or a ground one, without knowing its section. Thresholds are estimates [E]."""

import numpy as np

from railwear.profiles.catalogue import RAILS, build_profile
from railwear.profiles.measured import head_of, trace_of
from railwear.profiles.profile import Profile
from railwear.profiles.registration import lay_over
from railwear.profiles.trace import Trace

_FACE_DEPTHS_MM = 17, 27  # below the corner of any new rail
_MOST_TAPER_DEG = 10.0  # between the two sides; a new head has up to 6.7
_MOST_FACE_DEG = 8.0  # from the vertical, where the other side is missing
_LEAST_LIP_MM = 0.5
_DEEPEST_GRINDING_MM = 2.5
_SAME_WIDTH_MM = 0.5


def plain_wear(rail: Profile) -> str | None:
    """What shows that a rail is plainly worn, as a phrase; None for a new rail, or one ground by up to 2 mm.

    The signs are a gauge face worn to a slope, a lip, and more metal gone than grinding takes from every catalogue
    section that the rail could have been. Lighter wear cannot be told from grinding.
    """
    if rail.name in RAILS and rail is build_profile(rail.name):
        return None
    trace = Trace.of(head_of(rail).points_mm)
    depths, angles = trace.depths, trace.angles
    faces = [
        (depths > _FACE_DEPTHS_MM[0]) & (depths < _FACE_DEPTHS_MM[1]) & (np.abs(sign * angles - 75) < 30)
        for sign in (-1, 1)
    ]
    slopes = [90 - np.abs(angles[face]).mean() for face in faces if trace.length(face) > 3]
    if sum(slopes) > (_MOST_TAPER_DEG if len(slopes) == 2 else _MOST_FACE_DEG):
        return f"one side is worn to {max(slopes):.0f} degrees from the vertical"
    if (lip := _lip(trace)) > _LEAST_LIP_MM:
        return f"metal has flowed into a lip of {lip:.1f} mm"
    losses = {name: loss for name in RAILS if np.isfinite(loss := _deepest_loss(trace, trace_of(build_profile(name))))}
    if losses and min(losses.values()) > _DEEPEST_GRINDING_MM:
        nearest = min(losses, key=lambda name: losses[name])
        return f"it lies {losses[nearest]:.1f} mm inside the nearest new section, {nearest}"
    return None


def _lip(trace: Trace) -> float:
    """How far the upper part of either side overhangs the part below it, beyond what a tilt would give."""
    lips = [0.0]
    for side in (trace, trace.mirrored()):
        flank = side.points[np.argmin(side.depths) :]
        flank = flank[flank.imag - flank.imag[0] < 20]
        reach = flank.real + 0.05 * flank.imag
        lips.append(float(np.max(np.maximum.accumulate(reach) - reach)))
    return max(lips)


def _deepest_loss(trace: Trace, new: Trace) -> float:
    """NaN unless both sides of the head lie on those of this section, as they do when only its top has worn."""
    overlay = lay_over(trace, new, "stated")
    index, inside = new.nearest(overlay.trace.points)
    gauge_face = (new.depths[index] > 20) & (np.abs(new.angles[index] + 87) < 5)
    if overlay.datum == "none" or not overlay.fits or not gauge_face.any():
        return np.nan
    return (
        float(inside[np.abs(new.angles[index]) < 90].max())
        if abs(inside[gauge_face]).min() < _SAME_WIDTH_MM
        else np.nan
    )
