"""What a depot measures on a wheel, and the limits at which it is reprofiled."""

import numpy as np
from pydantic import Field, PositiveFloat

from railwear.dynamics.setup import Run
from railwear.files.settings import Settings
from railwear.profiles import Profile
from railwear.profiles.wheel_shape import flange_dimensions, tread_height
from railwear.simulation.case import conicity_of

_FALLING = ("flange_thickness_mm", "flange_qr_mm")
_CONICITY_BY_SPEED_KM_H = ((120, 0.40), (160, 0.35), (230, 0.30), (np.inf, 0.25))
"""The values in service of the European infrastructure TSI, Regulation 1299/2014 [R]."""
_LEAST_CONICITY_RISE = 0.1  # [E] for a wheel that is near the limit when new
_FLANGE_CHANGE_MM = 5.0  # [E] depots reprofile before EN 15313's 22 mm of thickness and 36 mm of height [R]
_LEAST_QR_MM = 6.5  # EN 15313 [R]
_LEAST_QR_SHARE = 0.8  # [E] for a flange that is near the limit when new


class WheelLimits(Settings):
    """A wheel is reprofiled at the first of these that it reaches, or when the vehicle starts to hunt."""

    flange_thickness_mm: PositiveFloat | None = Field(None, description="The least; unset, 5 below the new wheel's.")
    flange_height_mm: PositiveFloat | None = Field(None, description="The most; unset, 5 above the new wheel's.")
    flange_qr_mm: PositiveFloat | None = Field(None, description="The least; unset, 6.5.")
    hollow_mm: PositiveFloat = Field(2, description="[E] The most.")
    conicity: PositiveFloat | None = Field(None, description="The most; unset, 0.40 to 0.25 by the speed.")
    distance_km: PositiveFloat = Field(1e6, description="[E] The most.")

    def for_wheel(self, new: dict[str, float], speed_km_h: float) -> dict[str, float]:
        """Every limit by the name of its measure, for a wheel that has the measures `new`."""
        conicity = next(limit for top_speed, limit in _CONICITY_BY_SPEED_KM_H if speed_km_h <= top_speed)
        return {
            "flange_thickness_mm": new["flange_thickness_mm"] - _FLANGE_CHANGE_MM,
            "flange_height_mm": new["flange_height_mm"] + (1 if speed_km_h > 230 else 3),
            "flange_qr_mm": min(_LEAST_QR_MM, _LEAST_QR_SHARE * new["flange_qr_mm"]),
            "conicity": max(conicity, new["conicity"] + _LEAST_CONICITY_RISE),
        } | self.model_dump(exclude_none=True)


def measure_wheel(run: Run, new: Profile) -> dict[str, float]:
    """The measures of the run's wheel, which was worn from `new`. A flange too low for one of them gives NaN."""
    points = run.wheel.points_mm
    flange = {name: np.nan if value is None else value for name, value in flange_dimensions(points).items()}
    return {
        "tread_wear_mm": (tread_height(new.points_mm) or 0.0) - (tread_height(points) or 0.0),
        "deepest_wear_mm": float(np.hypot(*(points - new.points_mm).T).max()),
        **flange,
        "hollow_mm": hollowness(points),
        "conicity": conicity_of(run),
    }


def hollowness(points_mm: np.ndarray) -> float:
    """How far the tread rises again towards the field side [mm]: the gap under a straightedge parallel to the axle."""
    z = points_mm[np.argmax(points_mm[:, 1]) :, 1]
    return float(np.max(z - np.minimum.accumulate(z)))


def first_limit(
    before: dict[str, float], after: dict[str, float], limits: dict[str, float]
) -> tuple[float, str] | None:
    """The share of a step of wear at which a limit is first reached, and its name; None if none is."""
    reached = [
        ((limit - before[name]) / (after[name] - before[name]), name)
        for name, limit in limits.items()
        if is_reached(name, after[name], limit)
    ]
    return min(reached, default=None)


def is_reached(name: str, value: float, limit: float) -> bool:
    return value <= limit if name in _FALLING else value >= limit
