"""The wear of a measured rail against a new one. Thresholds are estimates [E]."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from railwear.profiles import rail_shape
from railwear.profiles.catalogue import build_profile
from railwear.profiles.dimensions import UNDERSIDES
from railwear.profiles.profile import Head, Profile
from railwear.profiles.rail_wear import SIDE_DEPTH, RailWear, measure_wear
from railwear.profiles.registration import Overlay, lay_over
from railwear.profiles.trace import Trace

_MOST_UNCERTAINTY_MM = 0.2
_CLOSE_FIT_MM, _FAR_BETTER = 0.03, 3
_LEAST_FLOW_MM = 0.1
_WORN_AT_END_MM = 0.5
_LEAST_LOSS_MM2 = 10  # below it, the choice of the gauge side changes no figure
_MOST_LEDGE_MM = 3  # that flow can push out beyond the lower part of a head
_ABOVE_NEW_MM = 0.5  # about the rolling tolerance of a rail's height
_CENTRE_DEPTH_MM = 26  # every part of a head that is still fit for service can be seen from here
_RAYS = np.radians(np.arange(-150, 150.1, 0.25))
_SETTLED_BY_OVERLAY = re.compile("inclin|gauge_side")
_DOUBTS = {
    "none": "too little of the head was measured to fix the datum: neither the field side nor an underside is there",
    "field side": "too little of the head was measured to fix the datum: no underside is there, so the head was laid "
    "as high as it fits, and the wear may be greater",
    "lower edge": "too little of the head was measured to fix the datum: only the edge of an underside is there",
}


@dataclass(frozen=True)
class HeadWear:
    """What a measured head has lost. A figure is NaN where the part that it needs was not measured."""

    overlay: Overlay
    wear: RailWear
    """In SI units. Its area is the metal lost, without any that has flowed."""
    corner_mm: float
    """Along the normal, where the new gauge corner slopes at 45 degrees."""
    flow_mm: float
    """How far metal stands outside the new rail."""
    flow_mm2: float
    doubts: list[str]
    """Why the datum is not fixed; empty if it is."""
    notes: list[str]

    @property
    def datum_fixed(self) -> bool:
        return not self.doubts


@dataclass(frozen=True)
class RegisteredRail:
    """A measured rail in the axes of a new one, with its sides completed so that it can be simulated."""

    rail: Profile
    wear: RailWear
    """Of the upright rail, in SI units; NaN if nothing unworn was measured."""
    datum_fixed: bool
    doubts: list[str]


def register_rail(measured: Profile, new: Profile) -> RegisteredRail:
    """Lay a measured rail over the new one by its unworn parts.

    Parameters
    ----------
    measured, new : Profile
        As `load_profile` gives them: laying or changing a rail discards the undersides that fix the datum.

    Returns
    -------
    RegisteredRail
        Its `rail` has the axes and the inclination of `new`. Turning and shifting both alike keeps the wear.
        If nothing unworn was measured, it keeps its own inclination, and its place is only a guess.
    """
    found = measure_head(head_of(measured), new)
    overlay, points = found.overlay, measured.points_mm @ (1, 1j)
    points = (-points[::-1].conj() if overlay.mirrored else points) * overlay.turn + overlay.shift
    rows, added = rail_shape.extended(np.column_stack([points.real, points.imag]))
    still_true = [note for note in measured.note.split("; ") if note and not _SETTLED_BY_OVERLAY.search(note)]
    note = "; ".join([*still_true, *found.doubts, *added])
    inclination = measured.inclination if overlay.datum == "none" else new.inclination
    rail = replace(measured, y=rows[:, 0] / 1e3, z=rows[:, 1] / 1e3, note=note, inclination=inclination)
    return RegisteredRail(rail, found.wear, found.datum_fixed, found.doubts)


def head_of(rail: Profile) -> Head:
    """The whole head where it is known, and otherwise the running surface."""
    return rail.head or Head(rail.points_mm)


@lru_cache(maxsize=16)
def trace_of(rail: Profile) -> Trace:
    """The outline of a rail that many are compared with."""
    return Trace.of(head_of(rail).points_mm)


def measure_head(head: Head, new: Profile) -> HeadWear:
    """The wear of a head that was measured in any place and at any tilt, as `measure_wear` defines it."""
    unworn = trace_of(new)
    overlay = lay_over(Trace.of(head.points_mm), unworn, head.gauge_side)
    trace = overlay.trace
    if overlay.datum == "none" or trace.angles.min() > -30:
        unknown = np.array(np.nan)
        doubt = _DOUBTS["none"] if overlay.datum == "none" else "the gauge corner was not measured"
        return HeadWear(overlay, RailWear(unknown, unknown, unknown), np.nan, np.nan, np.nan, [doubt], [])

    side, vertical, _ = measure_wear(new, Profile("", "rail", *(trace.rows.T / 1e3)))
    if trace.points[0].imag < 1e3 * (new.z.min() + SIDE_DEPTH):
        side = np.array(np.nan)
    lost, flow_mm2, flow_mm = _areas(trace, unworn)
    wear = RailWear(side, vertical, np.array(lost / 1e6))
    ends_worn = unworn.nearest(trace.points[:1])[1][0] > _WORN_AT_END_MM and trace.angles[0] > -100
    notes = ["the scan ends on the worn gauge face, so more area is lost than is counted"] if ends_worn else []
    if overlay.side_guessed and lost > _LEAST_LOSS_MM2:
        notes.append("neither face is worn, so the lower corner was taken for the gauge corner (setting: gauge_side)")
    doubts = _doubts(overlay, new, unworn)
    return HeadWear(overlay, wear, _corner_wear(trace, unworn), flow_mm, flow_mm2, doubts, notes)


def _doubts(overlay: Overlay, new: Profile, unworn: Trace) -> list[str]:
    doubts = []
    if overlay.datum == "field side" and np.abs(unworn.angles).max() < 150:
        doubts.append(
            f"the new rail {new.name} has no underside to fix the datum, so the head was laid as high as it fits, "
            "and the wear may be greater; give a catalogue rail or a whole section"
        )
    elif overlay.datum != "underside":
        doubts.append(_DOUBTS[overlay.datum])
    elif overlay.uncertainty_mm > _MOST_UNCERTAINTY_MM:
        doubts.append(
            f"the unworn parts are too short for the noise: the datum is within {overlay.uncertainty_mm:.1f} mm"
        )
    trace = overlay.trace
    index, inside = unworn.nearest(trace.points)
    low = (unworn.depths[index] > _CENTRE_DEPTH_MM) & (index > 0) & (index < unworn.points.size - 1)
    too_large = np.median(inside[np.abs(trace.angles) < 10]) < -_ABOVE_NEW_MM or (inside[low] < -_MOST_LEDGE_MM).any()
    if better := _better_section(overlay):
        doubts.append(f"its unworn parts do not fit a new {new.name} as well as a {better}; check the section")
    elif too_large or not overlay.fits:
        doubts.append(f"its unworn parts do not fit a new {new.name}; check the section")
    return doubts


def _better_section(overlay: Overlay) -> str | None:
    """A catalogue rail that fits far better. A section of nearly the same width can pass for a worn one of another."""
    noise = overlay.trace.noise
    if overlay.datum != "underside" or not overlay.misfit_mm > _CLOSE_FIT_MM + noise / 2:
        return None
    misfits = {}
    for name in {underside: name for name, underside in reversed(UNDERSIDES.items())}.values():
        other = lay_over(overlay.trace, trace_of(build_profile(name)), "stated")
        misfits[name] = other.misfit_mm if other.datum == "underside" and other.fits else np.inf
    best = min(misfits, key=misfits.__getitem__)
    return best if _FAR_BETTER * misfits[best] < overlay.misfit_mm else None


def _corner_wear(trace: Trace, new: Trace) -> float:
    corner = np.flatnonzero((new.angles[:-1] < -45) & (new.angles[1:] >= -45))[-1:] + np.array([[0], [1]])
    if not corner.size:
        return np.nan
    origin = np.interp(-45, new.angles[corner[:, 0]], new.points[corner[:, 0]])
    local = (trace.points - origin) * np.exp(0.25j * np.pi)  # along the corner's tangent, and into the rail
    crossings = np.flatnonzero((local.real[:-1] < 0) & (local.real[1:] >= 0))
    if not crossings.size:
        return np.nan
    pair = local[crossings[-1] : crossings[-1] + 2]
    return float(np.interp(0, pair.real, pair.imag))


def _areas(trace: Trace, new: Trace) -> tuple[float, float, float]:
    """Over the part that was measured: the area lost, the area outside the new rail, and how far that stands out."""
    centre = complex(new.points.real.mean(), new.points.imag.min() + _CENTRE_DEPTH_MM)
    radii = []
    for outline in (new, trace):
        rays = (outline.points - centre) * 1j  # the angle counts from straight up, towards the field side
        radii.append(np.interp(_RAYS, np.maximum.accumulate(np.angle(rays)), np.abs(rays), np.nan, np.nan))
    wedges = np.nan_to_num(radii[0] ** 2 - radii[1] ** 2) / 2 * (_RAYS[1] - _RAYS[0])
    outside = -new.nearest(centre - 1j * np.nan_to_num(radii[1]) * np.exp(1j * _RAYS))[1]
    # Noise lies on both sides of the outline, so it is left to cancel in the area lost.
    flowed = (wedges < 0) & (outside > max(_LEAST_FLOW_MM, 2 * trace.noise)) & (np.abs(_RAYS) < np.pi / 2)
    return float(wedges[~flowed].sum()), float(np.abs(wedges[flowed].sum())), float(outside[flowed].max(initial=0))
