"""The wear that ends a rail's life."""

from typing import Literal

import numpy as np
from pydantic import Field, model_validator

from railwear.files.settings import Settings, with_preset
from railwear.profiles.rail_wear import RailWear

PRESETS: dict[str, dict[str, float]] = {
    "metro": {},
    "main_line": {"total_mm": 16, "vertical_mm": 14, "side_mm": 18},
    "high_speed": {"total_mm": 9, "vertical_mm": 8, "side_mm": 10},
}
"""For 60 kg/m rail. `metro` and `high_speed` are the Chinese limits of light damage up to 120 and over 160 km/h, as
recalled [R]. `main_line` has the total and side wear of a Swedish inspection table, second-hand, and an estimate [E]
for the vertical wear."""


class WearLimits(Settings):
    """What ends a rail's life. The defaults are recalled [R]: light damage of 60 kg/m rail, up to 120 km/h."""

    preset: Literal["metro", "main_line", "high_speed"] = Field("metro", description="Gives the values left out.")
    total_mm: float = Field(14, gt=0, le=25, description="On W = vertical wear + half the side wear.")
    vertical_mm: float = Field(9, gt=0, le=15)
    side_mm: float = Field(14, gt=0, le=20)

    @model_validator(mode="before")
    @classmethod
    def _from_preset(cls, value: object) -> object:
        return with_preset(value, PRESETS)

    def shares(self, wear: RailWear) -> np.ndarray:
        """Of the limits on side, vertical and total wear, along a new first axis."""
        return 1e3 * np.array([wear.side / self.side_mm, wear.vertical / self.vertical_mm, wear.total / self.total_mm])

    def used(self, wear: RailWear) -> np.ndarray:
        """The share of the nearest limit that has been worn away."""
        return self.shares(wear).max(axis=0)
