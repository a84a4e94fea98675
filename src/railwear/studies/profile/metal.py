"""What a crown costs and saves in metal, on a rail that is ground back to its shape at a fixed interval.

Each grinding restores the shape, so every interval wears as the first one does, and lowers the rail by its deepest
wear and a finishing cut. The crown itself costs height once. Wear of the gauge face, which no grinder restores, and
fatigue are left out: the grinding study has them.
"""

import numpy as np

from railwear.studies.profile.crown import CrownSpace
from railwear.studies.profile.settings import ProfileSettings

_POINT_STRIDE = 10


class MetalAccount:
    """Depths are in millimetres and traffic in million gross tonnes. All methods take arrays."""

    def __init__(self, space: CrownSpace, settings: ProfileSettings) -> None:
        self._space, self._objective, self._interval_mt = space, settings.objective, settings.simulation.interval_mt
        rail = space.rail
        self._points, width = space.zone[::_POINT_STRIDE], np.ptp(rail.y)
        self._measuring_point = np.abs(rail.y[self._points] - (rail.y.min() + width / 3)).argmin()
        self._weights = np.gradient(rail.y[self._points]) / width

    def first_cut_mm(self, designs: np.ndarray) -> np.ndarray:
        """The greater of a crown's depth where vertical wear is measured, and its area over the head's width."""
        depths = 1e3 * (self._space.heights(designs, self._points) - self._space.rail.z[self._points])
        return np.maximum(depths[..., self._measuring_point], depths @ self._weights)

    def life_mt(self, wear_mm: np.ndarray, first_cut_mm: np.ndarray) -> np.ndarray:
        """Until the limit of vertical wear, for the deepest wear of one interval."""
        allowed = np.maximum(self._objective.limits.vertical_mm - first_cut_mm, 0)
        return self._interval_mt * allowed / (wear_mm + self._objective.finishing_cut_mm)

    def payback_mt(self, saving_mm: float, first_cut_mm: float) -> float:
        """When the wear that is saved in each interval has made up for the first cut; infinity if none is saved."""
        return self._interval_mt * first_cut_mm / saving_mm if saving_mm > 0 else np.inf
