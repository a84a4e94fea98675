"""A grinding template, and where it is set on a rail. SI units."""

from dataclasses import dataclass, replace

import numpy as np
from pydantic import Field

from railwear.files.settings import Settings
from railwear.profiles import Profile
from railwear.profiles.rail_wear import gauge_face

_HEAD_DEPTH = 0.030  # below the top; the outline beyond is the head's underside
_SHIFTS = 21
_FAR = 0.1


class GrindingZone(Settings):
    """Where the stones work. The defaults are estimates [E] for a grinding train."""

    gauge_deg: float = Field(60, ge=5, le=70, description="The steepest surface ground on the gauge side.")
    field_deg: float = Field(15, ge=5, le=45, description="The same on the field side.")
    reach_mm: float = Field(
        15, ge=0, le=30, description="A whole-head cut reaches from the gauge end to this far beyond the middle."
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
    middle: float
    """The y of the new head's middle, which is fixed in the track."""

    @classmethod
    def of(cls, outline: Profile, zone: GrindingZone, middle: float) -> "Template":
        """The part of an outline between the zone's angles."""
        angle, crown = np.degrees(surface_angle(outline.y, outline.z)), int(np.argmin(outline.z))
        first = max(np.flatnonzero(angle[:crown] >= zone.gauge_deg), default=0)
        stop = crown + min(np.flatnonzero(angle[crown:] <= -zone.field_deg), default=angle.size)
        return cls(outline.y[first:stop], outline.z[first:stop], zone, middle)

    def moved(self, shift: float, drop: float) -> "Template":
        return replace(self, y=self.y + shift, z=self.z + drop)

    @property
    def reach(self) -> float:
        """The y up to which the stones must touch when the whole head is ground."""
        return self.middle + 1e-3 * self.zone.reach_mm

    def with_facets(self) -> tuple[np.ndarray, np.ndarray]:
        """y and z, carried on beyond either end."""
        beyond = self.z[[0, -1]] + _FAR * np.tan(np.radians([self.zone.gauge_deg, self.zone.field_deg]))
        return np.r_[self.y[0] - _FAR, self.y, self.y[-1] + _FAR], np.r_[beyond[0], self.z, beyond[1]]

    def surface(self, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The height at `y`, and the cosine of the surface's angle."""
        ends = np.radians([self.zone.gauge_deg, self.zone.field_deg])
        return np.interp(y, *self.with_facets()), np.cos(np.interp(y, self.y, surface_angle(self.y, self.z), *ends))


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
