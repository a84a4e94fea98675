"""A curve's geometry, the design rules, and the map from the unit cube onto the curves that obey them."""

from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import AfterValidator, Field, NonNegativeFloat, PositiveFloat, model_validator

from railwear.errors import InputError
from railwear.files.settings import Settings, with_preset
from railwear.track import equilibrium_cant_mm

VARIABLES = ("curvature", "circle_length", "transition_above_least", "cant_in_band", "entry_gradient", "exit_gradient")
_SHORTEST_TRANSITION_M = 1.0
_ROUNDING = 0.05  # mm, m or per mille by which a drawn value may pass a limit


def _rises(bounds: tuple[float, float]) -> tuple[float, float]:
    if bounds[0] >= bounds[1]:
        raise ValueError("give [least, most], the first below the second")
    return bounds


Range = Annotated[tuple[PositiveFloat, PositiveFloat], AfterValidator(_rises)]


class Geometry(NamedTuple):
    """Curves between two straights, with a value for each. The gradient changes in mid-circle."""

    radius_m: np.ndarray
    circle_length_m: np.ndarray
    transition_m: np.ndarray
    cant_mm: np.ndarray
    entry_gradient_permille: np.ndarray
    exit_gradient_permille: np.ndarray

    @property
    def gradient_change_permille(self) -> np.ndarray:
        return self.exit_gradient_permille - self.entry_gradient_permille


PRESETS: dict[str, dict[str, float]] = {
    "metro": {},
    "main_line": {
        "min_radius_m": 150,
        "max_cant_mm": 160,
        "max_deficiency_mm": 153,
        "max_excess_mm": 110,
        "max_ramp_permille": 2.5,
        "min_transition_m": 0,
        "transition_m_per_km_h": 0,
        "transition_m_per_km_h_mm": 1 / (3.6 * 60),  # cant changes by at most 60 mm a second
        "min_circle_m": 0,
        "min_straight_m": 0,
    },
}
"""`main_line` has the limits of EN 13803 for mixed traffic, as recalled [R]."""


class DesignRules(Settings):
    """The defaults are GB 50157's for Type A metro cars at difficult sites, as recalled [R]: not for compliance."""

    preset: Literal["metro", "main_line"] = Field("metro", description="Gives the values left out; EN 13803 [R].")
    min_radius_m: PositiveFloat = 300
    max_cant_mm: float = Field(120, gt=0, le=200)
    max_deficiency_mm: NonNegativeFloat = 75
    max_excess_mm: NonNegativeFloat = Field(50, description="From the main-line code; the metro rules give none.")
    max_ramp_permille: PositiveFloat = 2.5
    min_transition_m: NonNegativeFloat = 20
    transition_m_per_km_h: NonNegativeFloat = 0.37
    transition_m_per_km_h_mm: NonNegativeFloat = Field(0.007, description="Times the speed and the cant.")
    min_circle_m: NonNegativeFloat = 25
    min_straight_m: NonNegativeFloat = Field(25, description="Between two curves of a route.")
    max_gradient_permille: PositiveFloat = 35
    max_gradient_change_permille: PositiveFloat = 70

    @model_validator(mode="before")
    @classmethod
    def _from_preset(cls, value: object) -> object:
        return with_preset(value, PRESETS)

    def cant_band(self, radius_m: np.ndarray, speed_km_h: float, gauge_mm: float) -> tuple[np.ndarray, np.ndarray]:
        """The least and the most cant [mm]."""
        balance = equilibrium_cant_mm(radius_m, speed_km_h, gauge_mm)
        return np.maximum(balance - self.max_deficiency_mm, 0), np.minimum(
            balance + self.max_excess_mm, self.max_cant_mm
        )

    def least_transition(self, cant_mm: np.ndarray, speed_km_h: np.ndarray | float) -> np.ndarray:
        """In m."""
        per_mm = np.maximum(1 / self.max_ramp_permille, self.transition_m_per_km_h_mm * speed_km_h)
        return np.maximum(np.maximum(self.min_transition_m, self.transition_m_per_km_h * speed_km_h), per_mm * cant_mm)

    def broken(
        self, curves: Geometry, speed_km_h: np.ndarray | float, slowest_km_h: np.ndarray | float, gauge_mm: Any
    ) -> dict[str, np.ndarray]:
        """By each rule's wording, which curves break it, for the fastest and the slowest vehicle. NaN breaks none."""
        deficiency = equilibrium_cant_mm(curves.radius_m, speed_km_h, gauge_mm) - curves.cant_mm
        excess = curves.cant_mm - equilibrium_cant_mm(curves.radius_m, slowest_km_h, gauge_mm)
        steepest = np.maximum(np.abs(curves.entry_gradient_permille), np.abs(curves.exit_gradient_permille))
        excesses = {
            f"radius under {self.min_radius_m:g} m": self.min_radius_m - curves.radius_m,
            f"cant over {self.max_cant_mm:g} mm": curves.cant_mm - self.max_cant_mm,
            f"deficiency over {self.max_deficiency_mm:g} mm": deficiency - self.max_deficiency_mm,
            f"excess cant over {self.max_excess_mm:g} mm": excess - self.max_excess_mm,
            "transition too short": self.least_transition(np.nan_to_num(np.abs(curves.cant_mm)), speed_km_h)
            - curves.transition_m,
            f"circle under {self.min_circle_m:g} m": self.min_circle_m - curves.circle_length_m,
            f"gradient over {self.max_gradient_permille:g} per mille": steepest - self.max_gradient_permille,
            f"gradient change over {self.max_gradient_change_permille:g} per mille": np.abs(
                curves.gradient_change_permille
            )
            - self.max_gradient_change_permille,
        }
        return {rule: beyond > _ROUNDING for rule, beyond in excesses.items()}


class Ranges(Settings):
    """What is sampled, and so what the surrogates may be asked."""

    radius_m: Range = (300, 2000)
    circle_length_m: Range = (50, 500)
    max_transition_m: float = Field(140, gt=0, le=2000)
    max_gradient_permille: float = Field(30, gt=0, le=100, description="Up and down.")


def between(low: np.ndarray | float, high: np.ndarray | float, share: np.ndarray) -> np.ndarray:
    return low + share * (high - low)


class CurveSpace:
    """The curves within both the ranges and the rules, at one speed."""

    def __init__(self, ranges: Ranges, rules: DesignRules, speed_km_h: float, gauge_mm: float) -> None:
        self.ranges, self.rules, self.speed_km_h, self.gauge_mm = ranges, rules, speed_km_h, gauge_mm
        balanced = equilibrium_cant_mm(1.0, speed_km_h, gauge_mm) / (rules.max_cant_mm + rules.max_deficiency_mm)
        self.radii = (max(ranges.radius_m[0], rules.min_radius_m, balanced), ranges.radius_m[1])
        self.circles = (max(ranges.circle_length_m[0], rules.min_circle_m), ranges.circle_length_m[1])
        self.steepest = min(ranges.max_gradient_permille, rules.max_gradient_permille)
        for key, (least, most) in (("radius_m", self.radii), ("circle_length_m", self.circles)):
            if least >= most:
                raise InputError(f"at {speed_km_h:g} km/h the rules need a {key} of {least:.0f}; raise ranges.{key}")
        needed = rules.least_transition(self.cant_band(np.array(self.radii[0]))[1], speed_km_h)
        if needed >= ranges.max_transition_m:
            raise InputError(f"the rules need transitions of up to {needed:.0f} m; raise ranges.max_transition_m")

    def cant_band(self, radius_m: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The least and the most cant [mm]."""
        return self.rules.cant_band(radius_m, self.speed_km_h, self.gauge_mm)

    def least_transition(self, cant_mm: np.ndarray) -> np.ndarray:
        """In m. Some rules allow none, but a sampled curve always has one."""
        return np.maximum(self.rules.least_transition(cant_mm, self.speed_km_h), _SHORTEST_TRANSITION_M)

    def _exit_gradients(self, entry: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        change = self.rules.max_gradient_change_permille
        return np.maximum(entry - change, -self.steepest), np.minimum(entry + change, self.steepest)

    def geometry(self, points: np.ndarray) -> Geometry:
        """The curve for each point of the cube, whose axes are VARIABLES."""
        curvature, circle, transition, cant, entry, leaving = np.atleast_2d(points).T
        radius_m = 1 / between(1 / self.radii[1], 1 / self.radii[0], curvature)
        cant_mm = between(*self.cant_band(radius_m), cant)
        least = self.least_transition(cant_mm)
        entry = between(-self.steepest, self.steepest, entry)
        return Geometry(
            radius_m,
            between(*self.circles, circle),
            between(least, self.ranges.max_transition_m, transition),
            cant_mm,
            entry,
            between(*self._exit_gradients(entry), leaving),
        )

    def points(self, curves: Geometry) -> np.ndarray:
        """The inverse of `geometry`. Curves outside the space lie outside the cube."""
        least = self.least_transition(curves.cant_mm)
        axes = (
            (1 / curves.radius_m, 1 / self.radii[1], 1 / self.radii[0]),
            (curves.circle_length_m, *self.circles),
            (curves.transition_m, least, self.ranges.max_transition_m),
            (curves.cant_mm, *self.cant_band(curves.radius_m)),
            (curves.entry_gradient_permille, -self.steepest, self.steepest),
            (curves.exit_gradient_permille, *self._exit_gradients(curves.entry_gradient_permille)),
        )
        return np.column_stack([(value - low) / np.maximum(high - low, 1e-9) for value, low, high in axes])
