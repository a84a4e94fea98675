"""What a depot measures on a wheel, and the limits at which it is reprofiled."""

import numpy as np
from pydantic import Field, PositiveFloat

from railwear.dynamics.setup import Run
from railwear.errors import InputError
from railwear.files.settings import Settings
from railwear.profiles import Profile
from railwear.profiles.wheel_shape import flange_dimensions, tread_height
from railwear.simulation.case import conicity_of

Measures = dict[str, float]

_FALLING = ("flange_thickness_mm", "flange_qr_mm")
_MOST_CONICITY = 0.35  # [E] Regulation (EU) 1299/2014 has 0.25 to 0.40 in service, by the speed [R]
_LEAST_CONICITY_RISE = 0.2  # [E] for a wheel that is near the limit when new
_HIGH_SPEED_KM_H = 230
_FLANGE_GROWTH_MM, _HIGH_SPEED_GROWTH_MM = 3.0, 1.0  # [E] depots reprofile well before the 36 mm of EN 15313 [R]
_FLANGE_THINNING_MM = 4.0  # [E] likewise well before the 22 mm of EN 15313 [R]
_LEAST_QR_MM = 6.5  # EN 15313 [R]
_LEAST_QR_SHARE = 0.8  # [E] for a flange that is near the limit when new
_DEEPEST_WEAR_MM = 12.0  # beyond it, the points of a flange's tip would cross


class WheelLimits(Settings):
    """A wheel is reprofiled at the first of these that it reaches, or before the vehicle starts to hunt."""

    flange_thickness_mm: PositiveFloat | None = Field(None, description="The least; unset, 4 below the new wheel's.")
    flange_height_mm: PositiveFloat | None = Field(
        None, description="The most; unset, 3 above the new wheel's, or 1 at speeds over 230 km/h."
    )
    flange_qr_mm: PositiveFloat | None = Field(None, description="The least; unset, 6.5.")
    hollow_mm: PositiveFloat = Field(2, description="[E] The most.")
    conicity: PositiveFloat | None = Field(None, description="The most; unset, 0.35 or 0.2 above the new wheel's.")
    distance_km: PositiveFloat = Field(1e6, description="[E] The most.")

    def for_wheel(self, new: Measures, speed_km_h: float) -> Measures:
        """Every limit by the name of its measure, for a wheel that has the measures `new`."""
        growth_mm = _HIGH_SPEED_GROWTH_MM if speed_km_h > _HIGH_SPEED_KM_H else _FLANGE_GROWTH_MM
        limits = {
            "flange_thickness_mm": new["flange_thickness_mm"] - _FLANGE_THINNING_MM,
            "flange_height_mm": new["flange_height_mm"] + growth_mm,
            "flange_qr_mm": min(_LEAST_QR_MM, _LEAST_QR_SHARE * new["flange_qr_mm"]),
            "conicity": max(_MOST_CONICITY, new["conicity"] + _LEAST_CONICITY_RISE),
            "deepest_wear_mm": _DEEPEST_WEAR_MM,
        } | self.model_dump(exclude_none=True)
        for name, limit in limits.items():
            if _is_reached(name, new[name], limit):
                raise InputError(
                    f"the wheel starts with {name} {new[name]:.3g}, which is past the limit of {limit:g}; "
                    "ease that limit, or start from another wheel"
                )
        return limits


def measure_wheel(run: Run, new: Profile) -> Measures:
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
    """How far the tread's radius grows again towards the field side [mm], which is the height of a false flange."""
    z = points_mm[np.argmax(points_mm[:, 1]) :, 1]
    return float(np.max(z - np.minimum.accumulate(z)))


def first_limit(before: Measures, after: Measures, limits: Measures) -> tuple[float, str] | None:
    """The share of a step of wear at which a limit is first reached, and its name; None if none is."""
    reached = [
        ((limit - before[name]) / (after[name] - before[name]), name)
        for name, limit in limits.items()
        if _is_reached(name, after[name], limit)
    ]
    return min(reached, default=None)


def _is_reached(name: str, value: float, limit: float) -> bool:
    return value <= limit if name in _FALLING else value >= limit
