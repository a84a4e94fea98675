"""A rail head's outline as points y + iz [mm] with their directions, in the axes and order of `Profile`.

Thresholds are estimates [E].
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from railwear.profiles.polyline import arc_length
from railwear.profiles.smoothing import without_spikes

_SPACING = 0.25
_LONGEST_CHORD = 5.0  # anything longer is a gap in the scan
_DIRECTION_REACH = 1.0
_SMOOTHING = 0.3, 1.5  # the least and the greatest width of the filter
_WIDTH_PER_NOISE = 25


@dataclass(frozen=True, eq=False)
class Trace:
    """Evenly spaced points. `noise` [mm] is the standard deviation of one of them before it was smoothed."""

    points: np.ndarray
    tangents: np.ndarray
    """Of unit length."""
    seen: np.ndarray
    """False where a point only bridges a gap in the scan."""
    noise: float = 0.0

    @classmethod
    def of(cls, points_mm: np.ndarray) -> "Trace":
        """From a gauge's rows of y and z, less their strays and noise. Arcs keep their radii."""
        from scipy.interpolate import Akima1DInterpolator
        from scipy.ndimage import gaussian_filter1d

        rows = without_spikes(points_mm) if _scatter(points_mm @ (1, 1j)) < _SPACING / 5 else points_mm
        for _ in range(2):  # noise lengthens the arc between crowded points
            bins = np.unique(arc_length(rows) // (2 * _SPACING), return_inverse=True)[1]
            rows = np.column_stack([np.bincount(bins, column) / np.bincount(bins) for column in rows.T])
        rows = rows[np.append(True, np.diff(arc_length(rows)) > _SPACING / 10)]
        arc = arc_length(rows)
        even = np.linspace(0, arc[-1], int(arc[-1] / _SPACING) + 1)
        points = Akima1DInterpolator(arc, rows)(even) @ (1, 1j)
        noise = _scatter(rows @ (1, 1j)) * np.sqrt(np.median(np.diff(arc)) / _SPACING)

        width = np.clip(_WIDTH_PER_NOISE * noise, *_SMOOTHING) / _SPACING
        margin = min(int(4 * _SMOOTHING[1] / _SPACING), len(points) - 1)
        padded = np.pad(points, margin, "reflect", reflect_type="odd")
        smooth = gaussian_filter1d(padded, width)
        smooth += gaussian_filter1d(padded - smooth, width)
        tangents = gaussian_filter1d(padded, min(width, _DIRECTION_REACH / _SPACING), order=1)
        chords = np.diff(arc)[np.searchsorted(arc[1:-1], even)]
        inner = slice(margin, -margin)
        return cls(smooth[inner], np.exp(1j * np.angle(tangents[inner])), chords < _LONGEST_CHORD, noise)

    @cached_property
    def angles(self) -> np.ndarray:
        """In degrees: near -90 up the gauge face, 0 on the crown, 90 down the field side, and more under the head."""
        return np.degrees(np.angle(self.tangents))

    @property
    def depths(self) -> np.ndarray:
        """Below the highest point."""
        return self.points.imag - self.points.imag.min()

    @property
    def rows(self) -> np.ndarray:
        """The points as rows of y and z."""
        return np.column_stack([self.points.real, self.points.imag])

    def length(self, chosen: np.ndarray) -> float:
        """How much of the outline [mm] the points of a mask stand for."""
        return _SPACING * np.count_nonzero(chosen)

    def moved(self, turn: complex, shift: complex) -> "Trace":
        """Each point p at p * turn + shift."""
        return Trace(self.points * turn + shift, self.tangents * turn, self.seen, self.noise)

    def mirrored(self) -> "Trace":
        """With the two sides exchanged."""
        return Trace(-self.points[::-1].conj(), self.tangents[::-1].conj(), self.seen[::-1], self.noise)

    def nearest(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each of other points, the index of the nearest here, and how far [mm] it lies inside this outline."""
        index = self._tree.query(np.column_stack([points.real, points.imag]))[1]
        return index, ((points - self.points[index]) / self.tangents[index]).imag

    def heights(self, y: np.ndarray) -> np.ndarray:
        """The z of what is seen from above; NaN beside the head."""
        top = self.points[np.argmin(self.points.real) : np.argmax(self.points.real) + 1]
        return np.interp(y, np.maximum.accumulate(top.real), top.imag, np.nan, np.nan)

    @cached_property
    def _tree(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(self.rows)


def _scatter(points: np.ndarray) -> float:
    """The standard deviation across the outline, from third differences, in which arcs leave next to nothing."""
    across = (np.diff(points, 3) * np.exp(-1j * np.angle(points[3:] - points[:-3]))).imag
    return float(1.48 * np.median(np.abs(across)) / np.sqrt(20))
