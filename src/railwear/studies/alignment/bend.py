"""The curves that turn a line by one angle, compared between the same two end points."""

import numpy as np

from railwear.errors import InputError
from railwear.studies.alignment.geometry import CurveSpace, Geometry, between
from railwear.studies.alignment.settings import AlignmentObjective


def tangent_length(radius: np.ndarray, transition: np.ndarray, deflection: float) -> np.ndarray:
    """From the straights' intersection to the start of a clothoid [m], by the usual series; `deflection` in rad."""
    shift = transition**2 / (24 * radius) - transition**4 / (2688 * radius**3)
    return (radius + shift) * np.tan(deflection / 2) + transition / 2 - transition**3 / (240 * radius**2)


class Bend:
    """A cube of curvature, transition and cant, every point of which obeys the rules and the bounds."""

    def __init__(self, space: CurveSpace, settings: AlignmentObjective) -> None:
        self.space, self.settings, self.deflection = space, settings, np.radians(settings.deflection_deg)
        if abs(settings.gradient_permille) > space.steepest:
            raise InputError(f"objective.gradient_permille is beyond the sampled {space.steepest:g}; lower it")
        self.circles = _overlap(settings.circle_length_m, space.circles)
        least, most = _overlap(settings.radius_m, space.radii)
        radii = np.linspace(least, most, 2001)
        shortest, longest = self._transitions(radii, space.cant_band(radii)[1])
        possible = radii[(shortest <= longest) & (least < most)]
        if possible.size < 2:
            raise InputError(
                f"no curve within the rules, the sampled ranges and the objective's bounds turns by "
                f"{settings.deflection_deg:g} degrees; widen its radius_m or circle_length_m, or the ranges"
            )
        self.radii = (possible[0], possible[-1])
        widest = self.geometry(np.column_stack([1 - np.linspace(0, 1, 201), np.ones((201, 2))]))
        self.reach = float(tangent_length(widest.radius_m, widest.transition_m, self.deflection).max())
        """From the intersection to each end point [m]: just enough for the longest curve."""

    def _transitions(self, radius: np.ndarray, cant: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The circle and one transition together are radius times deflection long."""
        turning = radius * self.deflection
        least = self.space.least_transition(cant)
        return (
            np.maximum(least, turning - self.circles[1]),
            np.minimum(self.space.ranges.max_transition_m, turning - self.circles[0]),
        )

    def geometry(self, candidates: np.ndarray) -> Geometry:
        curvature, transition, cant = candidates.T
        radius = 1 / between(1 / self.radii[1], 1 / self.radii[0], curvature)
        cant = between(*self.space.cant_band(radius), cant)
        transition = between(*self._transitions(radius, cant), transition)
        gradient = np.full(len(candidates), float(self.settings.gradient_permille))
        return Geometry(radius, radius * self.deflection - transition, transition, cant, gradient, gradient)

    def lengths(self, candidates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Of the curve with its transitions, and of the two straights together [m]."""
        curves = self.geometry(candidates)
        straight = self.reach - tangent_length(curves.radius_m, curves.transition_m, self.deflection)
        return curves.circle_length_m + 2 * curves.transition_m, 2 * straight


def _overlap(one: tuple[float, float], other: tuple[float, float]) -> tuple[float, float]:
    return max(one[0], other[0]), min(one[1], other[1])
