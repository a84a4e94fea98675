"""Profiles resampled for the gap scan. Shapes only: no contact solution is tabulated."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from railwear.contact import records
from railwear.contact.records import SCAN_COS, SCAN_SIN
from railwear.errors import InputError
from railwear.kernels.compiled import entry_point
from railwear.kernels.lanes import PADDING
from railwear.kernels.layout import aligned_zeros
from railwear.profiles import Profile
from railwear.profiles.rail_shape import FLANGE_REACH_MM

_NO_WHEEL = -1.0  # m; an outline this far from the rail never touches
_LAST_FIELD_SLOPE = np.tan(np.radians(75))  # the scan stops where the head falls away by 40 degrees
_GAUGE_CORNER_DEPTH = 0.005
_LOWEST_REACH = FLANGE_REACH_MM / 1e3
_PIVOT = (-0.032, 0.005)


def scan_axes(y: np.ndarray, z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Across and inward."""
    return y * SCAN_COS - z * SCAN_SIN, y * SCAN_SIN + z * SCAN_COS


@entry_point
def _upper_envelope(
    position: np.ndarray, height: np.ndarray, arc: np.ndarray, heights: np.ndarray, arcs: np.ndarray
) -> None:
    """Raise `heights` to a polyline that may fold over itself; `position` counts grid points."""
    for k in range(position.size - 1):
        start, end = position[k], position[k + 1]
        if end > start:
            for i in range(max(int(np.ceil(start)), 0), min(int(np.floor(end)) + 1, heights.size)):
                fraction = (i - start) / (end - start)
                value = height[k] + fraction * (height[k + 1] - height[k])
                if value > heights[i]:
                    heights[i] = value
                    arcs[i] = arc[k] + fraction * (arc[k + 1] - arc[k])


def _resample(position: np.ndarray, height: np.ndarray, arc: np.ndarray, points: int) -> tuple[np.ndarray, np.ndarray]:
    heights, arcs = np.full(points, _NO_WHEEL), np.zeros(points)
    _upper_envelope(position, height, np.array(arc), heights, arcs)
    return heights, arcs


class ScanGrid(NamedTuple):
    """The places [m] across a rail at which the gap is scanned: `points` of them, `step` apart from `first` on."""

    origin_y: float
    first: float
    step: float
    points: int

    @classmethod
    def over(cls, rails: Sequence[Profile], step: float) -> "ScanGrid":
        """As much of the laid rails as a wheel can reach on every one of them."""
        origin_y = rails[0].y[rails[0].z < rails[0].z.min() + _GAUGE_CORNER_DEPTH].mean().round(2)
        reachable = [scan_axes(rail.y - origin_y, rail.z)[0][rail.z < rail.z.min() + _LOWEST_REACH] for rail in rails]
        first = np.ceil(max(across.min() for across in reachable) / step) * step
        points = int((min(across.max() for across in reachable) - first) / step)
        if points > records.RAIL_POINTS - PADDING:
            raise InputError(f"rail {rails[0].name} is too wide for the gap scan; raise contact.scan_step_mm")
        return cls(origin_y, first, step, points)

    @property
    def across(self) -> np.ndarray:
        return self.first + self.step * np.arange(self.points)

    def scan(self, rail: Profile) -> tuple[np.ndarray, np.ndarray]:
        """How far inward the rail's surface lies at each place, and its arc length there [m]."""
        across, inward = scan_axes(rail.y - self.origin_y, rail.z)
        raised, arc = _resample((across - self.first) / self.step, -inward, rail.arc, self.points)
        return -raised, arc

    def outline(self, inward: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """y and z [m] of surfaces along the last axis of `inward`."""
        across = self.across
        return self.origin_y + across * SCAN_COS + inward * SCAN_SIN, inward * SCAN_COS - across * SCAN_SIN


def fill_rails(surfaces: np.ndarray, grid: ScanGrid, inward: np.ndarray, arc: np.ndarray) -> None:
    """Set RAIL records from rows of what `ScanGrid.scan` gives. They get the same points, and so can be blended."""
    slope = np.gradient(inward, grid.step, axis=1)
    points = int(np.flatnonzero((slope < _LAST_FIELD_SLOPE).any(axis=0))[-1]) + 1
    stretch = np.sqrt(1 + slope**2)
    columns = {"inward": inward, "slope": slope, "cosine": 1 / stretch, "stretch": stretch, "arc": arc}
    for name, values in columns.items():
        surfaces[name][:, :points] = values[:, :points]
    beyond = {"inward": -_NO_WHEEL, "cosine": 1, "stretch": 1, "arc": arc[:, points - 1 : points]}
    for name, value in beyond.items():
        surfaces[name][:, points:] = value
    surfaces["points"] = (points // PADDING + 1) * PADDING
    surfaces["origin_y"], surfaces["first_across"] = grid.origin_y, grid.first
    y, z = grid.outline(inward)
    near_top = z < z.min(axis=1, keepdims=True) + _GAUGE_CORNER_DEPTH
    surfaces["gauge_corner_y"] = np.where(near_top, y, np.inf).min(axis=1)


def rail_surfaces(laid_rails: Sequence[Profile], step: float) -> np.ndarray:
    """RAIL records for right-hand rails in track coordinates, scanned every `step` [m]."""
    surfaces = aligned_zeros(len(laid_rails), records.RAIL)
    for index, rail in enumerate(laid_rails):
        grid = ScanGrid.over([rail], step)
        fill_rails(surfaces[index : index + 1], grid, *np.array(grid.scan(rail))[:, None])
    return surfaces


def wheel_surfaces(wheels: Sequence[Profile], half_spacing: float, radius: float, step: float) -> np.ndarray:
    """WHEEL_SHAPE records; `half_spacing` and `radius` [m] place the tape circle."""
    surfaces = aligned_zeros(len(wheels), records.WHEEL_SHAPE)
    first = -(records.WHEEL_POINTS // 2) * step
    grid = first + step * np.arange(records.WHEEL_POINTS)
    for surface, wheel in zip(surfaces, wheels, strict=True):
        tip = int(np.argmax(np.where(wheel.y < 0, wheel.z, -np.inf)))
        y, z, arc = wheel.y[tip:], wheel.z[tip:], wheel.arc[tip:]
        taper = np.tan(np.clip(np.arctan2(np.gradient(z), np.gradient(y)), -1.45, 1.45))
        for level in reversed(range(records.YAW_LEVELS)):
            # Seen along the rail, the outline of a yawed wheel lies ahead of or behind the axle.
            yaw = level * records.YAW_STEP
            lead = -taper * np.tan(yaw)
            across, inward = scan_axes(
                (y - _PIVOT[0]) * np.cos(yaw) + (radius + z) * lead * np.sin(yaw),
                (radius + z) * np.sqrt(1 - lead**2) - radius - _PIVOT[1],
            )
            outline, arcs = _resample((across - first) / step, inward, arc, grid.size)
            surface["inward"][level] = outline
        on_wheel = outline > _NO_WHEEL
        lever = grid[on_wheel] + outline[on_wheel] * np.gradient(outline[on_wheel], step)
        surface["roll_lever"] = np.interp(grid, grid[on_wheel], lever)
        surface["arc"] = np.interp(grid, grid[on_wheel], arcs[on_wheel])
        surface["first_across"] = first
        surface["pivot_y"], surface["pivot_z"] = half_spacing + _PIVOT[0], radius + _PIVOT[1]
        surface["flange_tip_y"] = half_spacing + y[0]
    return surfaces
