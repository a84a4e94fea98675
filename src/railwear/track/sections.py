"""Straights, transitions and curves, and the vertical curves between their gradients."""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from railwear.files.settings import Settings

LEAST_RADIUS_M = 10
MAX_LENGTH_M = 200_000
VERTICAL_RADIUS_M = 10_000  # GB 50090, up to 120 km/h [R]
_ONLY_FOR = {"radius_m": "curve", "turn": "curve", "cant_mm": "curve", "shape": "transition"}


class Section(Settings):
    """One element of the alignment.

    A transition joins the curvature and cant of its neighbours. An end of the track counts as
    straight, and so does the point where two transitions meet.
    """

    kind: Literal["straight", "transition", "curve"]
    length_m: float = Field(ge=0.001)
    radius_m: float | None = Field(default=None, ge=LEAST_RADIUS_M)
    turn: Literal["left", "right"] = "right"
    cant_mm: float = Field(default=0, ge=-200, le=200, description="positive raises the outer rail")
    gradient_permille: float | None = Field(
        default=None, ge=-100, le=100, description="positive uphill; carried on where not given"
    )
    end_gradient_permille: float | None = Field(
        default=None, ge=-100, le=100, description="makes the whole section a vertical curve that ends at this gradient"
    )
    shape: Literal["linear", "cubic"] = Field(default="linear", description="cubic is 3u^2 - 2u^3")

    @model_validator(mode="after")
    def _keys_suit_kind(self) -> Self:
        if self.kind == "curve" and self.radius_m is None:
            raise ValueError("a curve needs radius_m")
        for key, kind in _ONLY_FOR.items():
            if self.kind != kind and getattr(self, key) != Section.model_fields[key].default:
                raise ValueError(f"{key} belongs to a {kind}; remove it from this {self.kind}")
        return self

    @property
    def curvature_1_m(self) -> float:
        """Positive turning right; zero unless this is a curve."""
        return self._side / self.radius_m if self.radius_m else 0.0

    @property
    def cross_level_m(self) -> float:
        """Depth of the right rail below the left; zero unless this is a curve."""
        return self._side * self.cant_mm / 1e3

    @property
    def _side(self) -> int:
        return 1 if self.turn == "right" else -1


def slope_diagram(sections: Sequence[Section], vertical_radius_m: float) -> tuple[np.ndarray, np.ndarray]:
    """Stations [m] and slopes between which the slope is linear.

    Each change of gradient is rounded by a parabola of length radius x change, centred on the joint.
    The stations fall out of order where such curves do not fit.
    """
    slope = (sections[0].gradient_permille or 0.0) / 1e3
    stations, slopes = [0.0], [slope]
    joint = 0.0
    for section in sections:
        following = slope if section.gradient_permille is None else section.gradient_permille / 1e3
        if following != slope:
            half_length = vertical_radius_m * abs(following - slope) / 2
            stations += [joint - half_length, joint + half_length]
            slopes += [slope, following]
        slope = following
        if section.end_gradient_permille is not None:
            slope = section.end_gradient_permille / 1e3
            stations += [max(joint, stations[-1]), joint + section.length_m]
            slopes += [following, slope]
        joint += section.length_m
    return np.array([*stations, joint]), np.array([*slopes, slope])
