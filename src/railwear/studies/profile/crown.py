"""A map from the unit cube onto the crowns that can be ground from a rail.

A crown is feasible if it is convex, nowhere above the original, and not too deep. Its height is a natural
cubic spline with knots at the design points and both ends on the original. The spline carries the height
rather than the grinding depth, which would leave the original's curvature jumps in every design.

A B-spline is convex if its control polygon is, and sinks wherever a vertex does (de Boor, 1978, A Practical
Guide to Splines, chapter XI). So the map builds a convex polygon below that of the unground rail, from the
centre outwards, each variable taking a share of the room that the earlier ones leave:

    centre_depth            0 leaves the centre unground; 1 grinds it as deep as is feasible
    centre_tilt             0 slopes the centre down to the gauge side, 1 down to the field side
    gauge_bend_2mm, ...     0 runs on as straight as is feasible past that point; 1 turns there as sharply
    field_bend_2mm, ...     as is feasible. The outermost point takes the bend that remains

No such spline follows a curvature jump exactly, so the unground polygon's passes up to 0.02 mm above
the rail, and grinding removes only the metal above a spline. The greater of two convex functions is convex,
so this keeps the crown convex, at the joins too, and makes the unground rail itself a design.

Lengths are in metres; y points to the field side and z down, so convex means that dz/dy never falls.
"""

from dataclasses import replace

import numpy as np
from pydantic import Field
from scipy.interpolate import BSpline, make_interp_spline
from scipy.optimize import isotonic_regression, linprog

from railwear.errors import InputError
from railwear.files.settings import Settings
from railwear.profiles import Profile

_MM = 1e-3
_TOLERANCE = 1e-7
_CHECK_STEP = 1e-5


class CrownSettings(Settings):
    """The design points sit at the centres of equal strips across the ground zone."""

    half_width_mm: float = Field(20, ge=5, le=35, description="The ground zone ends this far from the centre.")
    points: int = Field(10, ge=4, le=30, multiple_of=2, description="Design points, and so design variables.")
    max_depth_mm: float = Field(2, gt=0, le=10, description="The deepest grinding allowed.")


class CrownSpace:
    """The feasible crowns of `rail`. A design is a point of the unit cube, its entries named by `names`.

    `depths` and `slopes` take any array of designs along its last axis. Half of all designs grind the centre by
    less than the share `median_depth` of what is feasible.
    """

    def __init__(self, rail: Profile, settings: CrownSettings, median_depth: float = 0.3) -> None:
        self.rail, self.settings, self._median_depth = rail, settings, median_depth
        half_width = settings.half_width_mm * _MM
        self.design_y = half_width * np.arange(1 - settings.points, settings.points, 2) / settings.points
        self.names = ["centre_depth", "centre_tilt"] + [
            f"{side}_bend_{y / _MM:.3g}mm"
            for side in ("gauge", "field")
            for y in self.design_y[settings.points // 2 : -1]
        ]
        self.unground = np.array([0.0, 0.5] + [0.0] * (settings.points - 2))

        head = _head(rail, half_width)
        if check(rail, rail, settings):
            raise InputError(
                f"rail {rail.name} is not convex within {settings.half_width_mm:g} mm of its centre; "
                "smooth it, or narrow half_width_mm"
            )
        self.zone = head[np.abs(rail.y[head]) < half_width]
        """The indices of the rail's points that may be ground."""
        self._knots = np.concatenate([[-half_width], self.design_y, [half_width]])
        self._original_at_knots = np.interp(self._knots, rail.y[head], rail.z[head])
        self._vertex_y, self._basis = _natural_basis(self._knots)
        self._basis_at_knots = self._basis(self._knots).T
        fit_y = np.union1d(rail.y[self.zone], self._knots)
        self._unground_polygon = self._closest_polygon(fit_y, np.interp(fit_y, rail.y[head], rail.z[head]))

    def profile(self, design: np.ndarray) -> Profile:
        """The ground rail for one design, on the original's y points."""
        z = self.rail.z.copy()
        spline = self._basis(self.rail.y[self.zone]) @ self._polygons(design)
        z[self.zone] = np.maximum(spline, z[self.zone])
        return replace(self.rail, name=f"{self.rail.name} ground", z=z)

    def heights(self, designs: np.ndarray, points: np.ndarray) -> np.ndarray:
        """The ground z at some of the original's `points`, given by index."""
        inside = np.isin(points, self.zone)
        z = np.tile(self.rail.z[points], (*np.shape(designs)[:-1], 1))
        z[..., inside] = np.maximum(
            self._polygons(designs) @ self._basis(self.rail.y[points[inside]]).T, z[..., inside]
        )
        return z

    def depths(self, designs: np.ndarray) -> np.ndarray:
        """The grinding depth at each of `design_y`."""
        return (self._knot_heights(designs) - self._original_at_knots)[..., 1:-1]

    def slopes(self, designs: np.ndarray) -> np.ndarray:
        """The mean slope between neighbouring knots. Slope decides where wheels touch."""
        return np.diff(self._knot_heights(designs)) / np.diff(self._knots)

    def _knot_heights(self, designs: np.ndarray) -> np.ndarray:
        return np.maximum(self._polygons(designs) @ self._basis_at_knots, self._original_at_knots)

    def _closest_polygon(self, y: np.ndarray, z: np.ndarray) -> np.ndarray:
        """The convex polygon whose spline shares the ends of (y, z) and lies closest without cutting it."""
        basis = self._basis(y)
        slopes = np.diff(np.eye(self._vertex_y.size), axis=0) / np.diff(self._vertex_y / _MM)[:, None]
        bends = np.diff(slopes, axis=0)
        # In micrometres, so that the solver's tolerance is negligible.
        heights = z * 1e6
        fit = linprog(
            -basis.sum(axis=0),
            A_ub=np.vstack([basis, -bends]),
            b_ub=np.concatenate([heights, np.zeros(len(bends))]),
            A_eq=basis[[0, -1]],
            b_eq=heights[[0, -1]],
            bounds=(None, None),
        )
        return fit.x / 1e6

    def _polygons(self, designs: np.ndarray) -> np.ndarray:
        """The z of each control vertex, ends included."""
        designs = np.asarray(designs, dtype=float)
        if designs.shape[-1] != len(self.names) or not np.all((designs >= 0) & (designs <= 1)):
            raise ValueError(f"a crown design is {len(self.names)} numbers between 0 and 1")
        y, top, limit = self._vertex_y, self._unground_polygon, self.settings.max_depth_mm * _MM
        z = np.tile(top, (*designs.shape[:-1], 1))
        middle = y.size // 2
        z[..., middle - 1], z[..., middle] = self._centre(designs[..., 0], designs[..., 1])

        gauge_shares, field_shares = np.split(designs[..., 2:], 2, axis=-1)
        for shares, first, step, end in ((gauge_shares, middle - 1, -1, 0), (field_shares, middle, 1, -1)):
            for count in range(shares.shape[-1]):
                at = first + step * count
                inner, outer = at - step, at + step
                run = y[outer] - y[at]
                straight_on = z[..., at] + run * (z[..., at] - z[..., inner]) / (y[at] - y[inner])
                straight_to_end = z[..., at] + run * (top[end] - z[..., at]) / (y[end] - y[at])
                highest = np.maximum(straight_on, top[outer])
                room = np.maximum(np.minimum(straight_to_end, top[outer] + limit) - highest, 0)
                # A typical design leaves most of the bend to the points further out, as real rails do.
                median = 1 / (2 * (shares.shape[-1] - count))
                z[..., outer] = highest + room * _skew(shares[..., count], median)

        # Convexity can force a vertex past the depth limit; a blend with the unground polygon stays convex.
        deepest = np.max(z - top, axis=-1, keepdims=True)
        return top + (z - top) * limit / np.maximum(deepest, limit)

    def _centre(self, depth_share: np.ndarray, tilt_share: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The two middle vertices: below the unground ones, on a line that passes above both ends."""
        y, top, limit = self._vertex_y, self._unground_polygon, self.settings.max_depth_mm * _MM
        middle = y.size // 2
        gauge, field, arm = top[middle - 1], top[middle], y[middle]
        unground, chord = (gauge + field) / 2, (top[0] + top[-1]) / 2
        z = unground + min(chord - unground, limit) * _skew(depth_share, self._median_depth)
        least_slope = np.maximum((field - z) / arm, (z - top[0]) / y[-1])
        greatest_slope = np.minimum((z - gauge) / arm, (top[-1] - z) / y[-1])
        # The steepest tilts put every wheel on one shoulder, so they get less of the cube.
        lean = 2 * tilt_share - 1
        slope = least_slope + (greatest_slope - least_slope) * (2 + lean + lean**3) / 4
        return z - slope * arm, z + slope * arm


def check(original: Profile, ground: Profile, settings: CrownSettings) -> list[str]:
    """What makes `ground` infeasible by more than 0.1 micrometre; empty if nothing does.

    It reads only the two polylines, every 0.01 mm across the zone and on past both joins.
    """
    half_width = settings.half_width_mm * _MM
    before, after = _head(original, half_width), _head(ground, half_width)
    first, last = original.y[before[[0, -1]]]
    y = np.linspace(first, last, round((last - first) / _CHECK_STEP) + 1)
    z = np.interp(y, ground.y[after], ground.z[after])
    depth = z - np.interp(y, original.y[before], original.z[before])
    # The isotonic regression of a curve's increments gives its convex hull.
    hull = z[0] + np.append(0, np.cumsum(isotonic_regression(np.diff(z)).x))
    # The segment that spans a join may slope, so the unground part starts at its outer point.
    outside = original.y[before][np.abs(original.y[before]) >= half_width]
    unground = (y <= outside[outside < 0].max()) | (y >= outside[outside > 0].min())
    excesses = {
        "hollow": z - hull,
        "above the original": -depth,
        "too deep": depth - settings.max_depth_mm * _MM,
        "ground outside the zone": np.where(unground, depth, 0),
    }
    return [
        f"{fault} by {excess.max() / _MM:.4f} mm at y = {y[excess.argmax()] / _MM:.1f} mm"
        for fault, excess in excesses.items()
        if excess.max() > _TOLERANCE
    ]


def _head(rail: Profile, half_width: float) -> np.ndarray:
    """The indices of the points across the zone, with up to three more beyond each join."""
    crown = int(np.argmin(rail.z))
    gauge_side = np.flatnonzero(rail.y[:crown] <= -half_width)
    field_side = crown + np.flatnonzero(rail.y[crown:] >= half_width)
    if not (gauge_side.size and field_side.size):
        raise InputError(f"rail {rail.name} is narrower than the ground zone; reduce half_width_mm")
    return np.arange(gauge_side[-3:][0], field_side[:3][-1] + 1)


def _natural_basis(knots: np.ndarray) -> tuple[np.ndarray, BSpline]:
    """The y of the control vertices of natural cubic splines on `knots`, and the spline of each vertex."""
    clamped = np.pad(knots, 3, mode="edge")
    greville = np.convolve(clamped[1:-1], np.ones(3) / 3, mode="valid")
    # No curvature at an end puts the vertex beside it on a straight line, so that vertex is not free.
    vertex_y = np.delete(greville, [1, -2])
    return vertex_y, BSpline(clamped, make_interp_spline(vertex_y, np.eye(knots.size), k=1)(greville), 3)


def _skew(share: np.ndarray, median: float) -> np.ndarray:
    """A smooth rising map of [0, 1] onto itself that sends one half to `median`."""
    return share * median / (share * median + (1 - share) * (1 - median))
