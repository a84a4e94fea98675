"""The rails of a stretch of track as they lose metal.

A surface that recedes by d along its normal recedes by d / cos(angle) in any one fixed direction. Each rail is kept
on the grid of the gap scan and moves in that scan's inward direction, so its points can never cross, however deep the
gauge corner wears. Arrays run over zone, side and place on the grid. SI units.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
import scipy  # loads its modules on first use, which one passage never makes

from railwear.contact.blending import RailSections
from railwear.contact.records import SCAN_ANGLE, SCAN_COS, SCAN_SIN
from railwear.contact.surfaces import ScanGrid, scan_axes
from railwear.profiles import Profile
from railwear.profiles.rail_wear import RailWear, measure_wear
from railwear.wear.bins import BIN

Pair = tuple[Profile, Profile]
"""The left and the right rail, laid."""

_SPARSE, _COARSE = 16, 3  # every so many points of an outline, and of the grid, serve to find the deepest wear
_LEAST_COSINE = 0.2  # steeper parts are on the field side, where no wheel reaches
_REACH, _RIPPLE = 1.5e-3, 0.6e-3  # below the width of any contact
_NOTCH = 0.9
_LEVELLING_DEPTH = 0.05e-3  # a shallower step levels in proportion


def smooth_wear(depths: np.ndarray, width: float) -> np.ndarray:
    """Bins along the last axis under a Gaussian of standard deviation `width` [m]. The area is kept."""
    return scipy.ndimage.gaussian_filter1d(depths, width / BIN, mode="reflect")


class WearingRails:
    """The same `start` at each of the `stations` [m], or each one's `own`. They stay where they are in the track."""

    def __init__(self, start: Pair, stations: np.ndarray, scan_step: float, own: Sequence[Pair] = ()) -> None:
        self.start, self.stations = start, stations
        self.lowered = np.zeros(2)
        """By side: how far the whole shape has been ground down. Wheels meet the same shape, so the grid stays."""
        self.grid = ScanGrid.over([*start, *chain(*own)], scan_step)
        self._start_inward = np.array([self.grid.scan(rail)[0] for rail in start])
        self._corner = int(self._start_inward[0].argmin())
        self._places = [self._place_on_grid(rail) for rail in start]
        scanned = [[self.grid.scan(rail)[0] for rail in pair] for pair in own]
        self.move_to(np.array(scanned) if own else np.tile(self._start_inward, (stations.size, 1, 1)))

    def move_to(self, inward: np.ndarray) -> None:
        """Give the surfaces these places."""
        self.inward = inward
        self._slope = np.gradient(inward, self.grid.step, axis=2)
        arc = self.grid.step * np.cumsum(np.sqrt(1 + self._slope**2), axis=2)
        # Counted from the gauge corner, the arcs of neighbouring zones agree best where wheels touch.
        at_corner = arc[..., self._corner, None]
        self.sections = RailSections(self.grid, self.stations, inward, arc - at_corner + at_corner.max())

    @property
    def cosine(self) -> np.ndarray:
        """Of the angle between the surface's normal and the inward direction."""
        return 1 / np.sqrt(1 + self._slope**2)

    @property
    def angle(self) -> np.ndarray:
        """Of the surface [rad], positive on the gauge side."""
        return SCAN_ANGLE - np.arctan(self._slope)

    @property
    def upward(self) -> np.ndarray:
        """The depth along the normal that is taken off where the shape is lowered by 1."""
        return np.maximum(np.cos(self.angle), 0)

    @property
    def lost_area(self) -> np.ndarray:
        """By zone and side, since the start."""
        widths = np.array([np.ptp(rail.y) for rail in self.start])
        return self.grid.step * (self.inward - self._start_inward).sum(axis=2) + self.lowered * widths

    def from_bins(self, bins: np.ndarray) -> np.ndarray:
        """Values on bins of the arc, as a passage over `sections` gives them, at the grid's places."""
        below, fraction = np.divmod(np.clip(self.sections.arc / BIN - 0.5, 0, bins.shape[2] - 1.001), 1)
        before, after = (np.take_along_axis(bins, below.astype(int) + k, axis=2) for k in (0, 1))
        return before + fraction * (after - before)

    def remove(self, depths: np.ndarray) -> None:
        """Take off smooth `depths` along the normal."""
        # Normals taken over a few millimetres set a floor, without which the wall of a notch would dig itself in.
        reach = round(_REACH / self.grid.step)
        padded = np.pad(self.inward, ((0, 0), (0, 0), (reach, reach)), "edge")
        chord = (padded[..., 2 * reach :] - padded[..., : -2 * reach]) / (2 * reach * self.grid.step)
        cosine = np.maximum(np.maximum(self.cosine, _NOTCH / np.sqrt(1 + chord**2)), _LEAST_COSINE)
        self.move_to(self.inward + depths / cosine + self._levelling(depths))

    def _levelling(self, depths: np.ndarray) -> np.ndarray:
        """Moves, of at most `depths`, that shift wear from the troughs of short ripples to their crests.

        Smoothed wear cannot level them, and they would grow until they seize. The filter is applied to its own
        result, so that an arc keeps its radius, and the moves take off no area.
        """
        width = _RIPPLE / self.grid.step
        margin = int(8 * width) + 1
        padded = np.pad(self.inward, ((0, 0), (0, 0), (margin, margin)), "reflect", reflect_type="odd")
        moves = scipy.ndimage.gaussian_filter1d(padded, width) - padded
        moves = (moves - scipy.ndimage.gaussian_filter1d(moves, width))[..., margin:-margin]
        moves *= np.minimum(depths / np.maximum(np.abs(moves), _LEVELLING_DEPTH), 1)
        return moves - depths * moves.sum(axis=2, keepdims=True) / np.maximum(depths.sum(axis=2, keepdims=True), 1e-300)

    def _place_on_grid(self, rail: Profile) -> np.ndarray:
        """Of each of its points. Those round the field side are hidden from the scan, and get a place beyond it."""
        across = scan_axes(rail.y - self.grid.origin_y, rail.z)[0]
        return np.where(np.arange(across.size) <= across.argmax(), across, np.inf)

    def profile(self, zone: int, side: int) -> Profile:
        """One rail, with the points of its start."""
        start, receded = self.start[side], self.inward[zone, side] - self._start_inward[side]
        moved = np.interp(self._places[side], self.grid.across, receded, right=0)
        return replace(start, y=start.y + moved * SCAN_SIN, z=start.z + moved * SCAN_COS + self.lowered[side])

    def measure(self, unworn: Pair) -> RailWear:
        """Wear by zone and side, against the `unworn` rails."""
        zones = range(self.stations.size)
        values = [[measure_wear(unworn[side], self.profile(zone, side)) for side in range(2)] for zone in zones]
        return RailWear(*np.array(values).transpose(2, 0, 1))

    def deepest(self, unworn: Pair) -> np.ndarray:
        """By zone and side, the greatest distance of the surface from that of the `unworn` rails."""
        y, z = self.grid.outline(self.inward)
        depths = np.zeros(self.inward.shape[:2])
        for side, laid in enumerate(unworn):
            rail = replace(laid, z=laid.z - self.lowered[side])
            surface = self.grid.scan(rail)[0]
            receded = self.inward[:, side] - surface
            # Two bounds from above: the distance to the tangent is close for slight wear, and that to the nearest
            # of a few points for deep wear.
            to_tangent = receded / np.hypot(1, np.gradient(surface, self.grid.step))
            few = np.column_stack([rail.y, rail.z])[::_SPARSE]
            to_points = scipy.spatial.KDTree(few).query(np.stack([y[:, side], z[:, side]], axis=2)[:, ::_COARSE])[0]
            for zone, place in enumerate(_COARSE * np.minimum(to_tangent[:, ::_COARSE], to_points).argmax(axis=1)):
                if receded[zone, place] > 0:
                    depths[zone, side] = _distance(rail, y[zone, side, place], z[zone, side, place])
        return depths


def _distance(rail: Profile, y: float, z: float) -> float:
    """From a point to the rail's outline, across the segment that follows its nearest point."""
    k = min(int(np.argmin((rail.y - y) ** 2 + (rail.z - z) ** 2)), rail.y.size - 2)
    dy, dz = rail.y[k + 1] - rail.y[k], rail.z[k + 1] - rail.z[k]
    return float(abs((z - rail.z[k]) * dy - (y - rail.y[k]) * dz) / np.hypot(dy, dz))
