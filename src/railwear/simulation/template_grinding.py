"""Grinding each rail to a template at its own interval, as deep as the cracks that are found. SI units and tonnes.

Metal is only ever removed. Surfaces are given as `WearingRails` keeps them: how far inward they lie on its grid.
"""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np
from scipy.ndimage import binary_dilation, gaussian_filter1d, label

from railwear.contact.surfaces import ScanGrid, scan_axes
from railwear.profiles import Profile
from railwear.profiles.rail_wear import measure_wear
from railwear.simulation.cracks import CENTRAL, Cracks
from railwear.simulation.grinding import Template, head_top, place
from railwear.simulation.grinding_errors import grinding_error
from railwear.simulation.limits import WearLimits
from railwear.simulation.removal import Pair, WearingRails

Cut = Literal["band", "whole_head"]

_BAND_DAMAGE = 0.5  # [E] metal that has used this share of its life to a crack belongs to the cracked band
_STONE_REACH = 3e-3  # [E] a cut has the template's shape this far to either side of a crack, and then runs out flat
_ROUNDING, _TIGHTEST = 0.7e-3, 0.010  # [E] edges sharper than this radius are rounded over that length


@dataclass(frozen=True)
class TemplateGrinding:
    """An `Upkeep` that grinds at the start and then after every interval.

    A cut follows the cracks of one rate of growth, so the history of a service is true for that rate alone.
    A grinding that would take a rail past a limit of wear is left out.
    """

    reshapes: ClassVar[bool] = True

    templates: tuple[Template, Template]
    """As they lie on the `unworn` rails."""
    intervals: tuple[float, float]
    cut: Cut
    least_depth: float
    """Below the surface, or below the root of a crack."""
    unworn: Pair
    limits: WearLimits
    growth: int = CENTRAL
    """An index into the cracks' GROWTH_FACTORS."""
    tolerance: float = 0.0
    """Of the shape; every grinding has a new random error of this size."""
    seed: int = 0

    def due(self, side: int, number: int) -> float:
        return number * self.intervals[side]

    def grind(self, rails: WearingRails, cracks: Cracks, side: int, number: int) -> np.ndarray:
        before, cosine, after = rails.inward, rails.cosine, rails.inward.copy()
        random = np.random.default_rng([self.seed, side, number])
        error = grinding_error(rails.sections.arc[0, side], self.tolerance, random) / cosine[0, side]
        for zone in range(rails.stations.size):
            depths = cracks.depth[self.growth, zone, side] + self.least_depth
            if self.cut == "whole_head":
                surface = self._whole_head(rails, zone, side, depths, error)
            else:
                damaged = cracks.damage[self.growth, zone, side] >= _BAND_DAMAGE
                surface = self._band(rails, zone, side, depths * damaged, error)
            after[zone, side] = _rounded(before[zone, side], surface, rails.grid.step)
        rails.move_to(after)
        if self.limits.used(rails.measure(self.unworn))[:, side].max() >= 1:
            rails.move_to(before)
        return (rails.inward - before) * cosine

    def _whole_head(
        self, rails: WearingRails, zone: int, side: int, depths: np.ndarray, error: np.ndarray
    ) -> np.ndarray:
        """The template, set so deep that it takes `depths` off all along the zone, whatever its `error`."""
        template, inward = self.templates[side], rails.inward[zone, side]
        rail = Profile("", "rail", *rails.grid.outline(inward))
        placed = template.moved(*place(template, rail, depths))
        surface = _on_grid(placed, rails.grid) + error
        needed = ((rail.y >= placed.y[0]) & (rail.y <= placed.reach)) | (depths > self.least_depth)
        needed &= _stones_reach(rails, zone, side, template)
        return surface + (inward + depths / rails.cosine[zone, side] - surface)[needed].max(initial=0)

    def _band(self, rails: WearingRails, zone: int, side: int, depths: np.ndarray, error: np.ndarray) -> np.ndarray:
        """What stands above the template is taken off, and then each cracked place is cut by its own `depths`.

        For the first, the template follows the side wear and rests on the middle of the head, which keeps its height.
        It is left out unless it would cut more than the least depth.
        """
        inward, cosine, rail = rails.inward[zone, side], rails.cosine[zone, side], rails.profile(zone, side)
        template, top = self.templates[side], head_top(rail)
        shift = max(float(measure_wear(self.unworn[side], rail).side), 0)
        height = template.surface(np.array(template.middle - shift))[0]
        drop = np.interp(template.middle, rail.y[top], rail.z[top]) - height
        shape = _on_grid(template.moved(shift, float(drop)), rails.grid)
        reached = _stones_reach(rails, zone, side, template)
        stands_out = ((shape - inward) * cosine)[reached].max() > self.least_depth
        surface = shape + error if stands_out else inward

        if (cracked := np.flatnonzero(reached & (depths > 0))).size:
            stones = _stones_at(cracked, shape, round(_STONE_REACH / rails.grid.step)) + error
            deeper = (inward + depths / cosine - shape - error)[cracked]
            surface = np.maximum(surface, (stones + deeper[:, None]).max(axis=0))
        return surface


def _stones_reach(rails: WearingRails, zone: int, side: int, template: Template) -> np.ndarray:
    """The places between the angles of the template's zone."""
    angle, crown = np.degrees(rails.angle[zone, side]), rails.grid.outline(rails.inward[zone, side])[1].argmin()
    parts = label((angle <= template.zone.gauge_deg) & (angle >= -template.zone.field_deg))[0]
    return parts == parts[crown]


def _on_grid(template: Template, grid: ScanGrid) -> np.ndarray:
    y, z = template.with_facets()
    return np.interp(grid.across, *scan_axes(y - grid.origin_y, z))


def _stones_at(centres: np.ndarray, surface: np.ndarray, reach: int) -> np.ndarray:
    """For each centre a row: the surface within `reach` places of it, and beyond them flat facets."""
    places = np.arange(surface.size)
    nearest = np.clip(places, centres[:, None] - reach, centres[:, None] + reach)
    return surface[nearest] + np.gradient(surface)[nearest] * (places - nearest)


def _rounded(inward: np.ndarray, surface: np.ndarray, step: float) -> np.ndarray:
    """The rail cut down to a surface, without the edges that this leaves, which the first wheels would flatten."""
    ground = np.maximum(inward, surface)
    smooth = gaussian_filter1d(ground, _ROUNDING / step, mode="nearest")
    allowed = _ROUNDING**2 / (2 * _TIGHTEST) * (1 + np.gradient(smooth, step) ** 2) ** 1.5
    near_cut = binary_dilation(surface > inward, iterations=round(2 * _ROUNDING / step))
    return np.where(near_cut, np.maximum(ground, smooth - allowed), ground)
