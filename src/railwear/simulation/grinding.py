"""Grinding a laid rail to a template. Metal is only ever removed. SI units."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from pydantic import Field
from scipy.ndimage import gaussian_filter1d, label

from railwear.files.settings import Settings
from railwear.profiles import Profile, polyline
from railwear.profiles.rail_wear import gauge_face

_HEAD_DEPTH = 0.030  # below the top; the outline beyond is the head's underside
_SHIFTS = 21
_FAR = 0.1
_ROUNDING, _TIGHTEST = 0.7e-3, 0.010  # [E] edges sharper than this radius are rounded over that length


class GrindingZone(Settings):
    """Where the stones work. The defaults are estimates [E] for a grinding train."""

    gauge_deg: float = Field(60, ge=5, le=70, description="The steepest surface ground on the gauge side.")
    field_deg: float = Field(15, ge=5, le=45, description="The same on the field side.")
    reach_mm: float = Field(
        15, ge=0, le=30, description="The template must be reached from the gauge end to this far beyond the middle."
    )


def head_top(rail: Profile) -> slice:
    """The points that can be seen from above."""
    head = rail.z < rail.z.min() + _HEAD_DEPTH
    return slice(int(np.argmin(np.where(head, rail.y, np.inf))), int(np.argmax(np.where(head, rail.y, -np.inf))) + 1)


def surface_angle(y: np.ndarray, z: np.ndarray) -> np.ndarray:
    """In rad, positive on the gauge side."""
    return np.arctan2(-np.gradient(z), np.gradient(y))


@dataclass(frozen=True)
class Template:
    """A target's heights `z` over rising `y`. Beyond its ends the outermost stones leave flat facets."""

    y: np.ndarray
    z: np.ndarray
    zone: GrindingZone
    reach: float
    """The y, fixed in the track, up to which the stones must touch."""

    @classmethod
    def of(cls, outline: Profile, zone: GrindingZone, middle: float) -> "Template":
        """The part of an outline between the zone's angles; `middle` is the y of the new head's middle."""
        angle, crown = np.degrees(surface_angle(outline.y, outline.z)), int(np.argmin(outline.z))
        first = max(np.flatnonzero(angle[:crown] >= zone.gauge_deg), default=0)
        stop = crown + min(np.flatnonzero(angle[crown:] <= -zone.field_deg), default=angle.size)
        return cls(outline.y[first:stop], outline.z[first:stop], zone, middle + 1e-3 * zone.reach_mm)

    def moved(self, shift: float, drop: float) -> "Template":
        return replace(self, y=self.y + shift, z=self.z + drop)

    def surface(self, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The height at `y`, and the cosine of the surface's angle."""
        ends = np.radians([self.zone.gauge_deg, self.zone.field_deg])
        beyond = self.z[[0, -1]] + _FAR * np.tan(ends)
        places = np.concatenate([self.y[:1] - _FAR, self.y, self.y[-1:] + _FAR])
        heights = np.interp(y, places, np.concatenate([beyond[:1], self.z, beyond[1:]]))
        return heights, np.cos(np.interp(y, self.y, surface_angle(self.y, self.z), *ends))


def place(template: Template, rail: Profile, depths: np.ndarray) -> tuple[float, float]:
    """The shift to the field side and the drop that take off the least metal, but `depths` at each point.

    The template may follow a worn gauge face. `depths` count throughout the zone, and beyond it on the field side
    wherever they are above their least.
    """
    top = head_top(rail)
    y, z, depths = rail.y[top], rail.z[top], depths[top]
    worn_back = gauge_face(rail, rail.z.min() + template.z[0] - template.z.min()) - template.y[0]
    span = 0.0, max(float(worn_back), 0) + depths.max()
    for _ in range(2):
        shifts = np.linspace(*span, _SHIFTS)[:, None]
        heights, cosines = template.surface(y - shifts)
        needed = (y - shifts >= template.y[0]) & ((y <= template.reach) | (depths > depths.min()))
        drops = np.where(needed, z + depths / cosines - heights, -np.inf).max(axis=1, keepdims=True)
        best = int(np.argmin(np.trapezoid(np.maximum(heights + drops - z, 0), y, axis=1)))
        span = shifts[max(best - 1, 0), 0], shifts[min(best + 1, _SHIFTS - 1), 0]
    return float(shifts[best, 0]), float(drops[best, 0])


class Cut(NamedTuple):
    """What a grinding left."""

    rail: Profile
    depths: np.ndarray
    """Along the normal, at the points that the rail had before."""
    origins: np.ndarray
    """For each new point, its place among the old ones, as a fractional index."""


def cut(template: Template, rail: Profile) -> Cut:
    """Take off all that stands above a template that has been put in its place."""
    heights, cosines = template.surface(rail.y)
    stretches = label(heights > rail.z)[0]
    above = np.isin(stretches, stretches[head_top(rail)]) & (stretches > 0)  # a facet may go on below the head's top
    index = np.arange(rail.y.size)
    if not above.any():
        return Cut(rail, np.zeros(index.size), index)
    points = np.column_stack([rail.y, np.where(above, heights, rail.z)])
    # A lip that overhangs what the stones have cut falls away, so the ground outline never doubles back.
    reached = np.maximum.accumulate(np.where(above, rail.y, -np.inf))
    kept = ~above | ((rail.y >= reached) & (rail.y <= rail.y[above][-1]))
    arc = polyline.arc_length(points[kept])
    even = arc[-1] * polyline.even_steps(arc[-1])
    y, z, origins = (np.interp(even, arc, values[kept]) for values in (*points.T, index))
    return Cut(_rounded(replace(rail, y=y, z=z)), above * (heights - rail.z) * cosines, origins)


def _rounded(rail: Profile) -> Profile:
    """Without the edges that the outermost stones leave, which the first wheels would flatten."""
    y, z = (gaussian_filter1d(values, _ROUNDING / polyline.STEP, mode="nearest") for values in (rail.y, rail.z))
    angle = surface_angle(y, z)
    inward = (y - rail.y) * np.sin(angle) + (z - rail.z) * np.cos(angle)
    inward = np.maximum(inward - _ROUNDING**2 / (2 * _TIGHTEST), 0)
    return replace(rail, y=rail.y + inward * np.sin(angle), z=rail.z + inward * np.cos(angle))
