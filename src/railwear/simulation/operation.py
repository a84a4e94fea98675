"""A railway in use: its rail, its trains, and how much they carry as the years pass."""

from typing import NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from railwear.files.settings import Settings
from railwear.profiles import ProfileSource
from railwear.simulation.physics import Speed
from railwear.simulation.rails import RailCare
from railwear.simulation.traffic import Movement, Traffic, Train, WheelAges, mix_movements, train_movements

LONGEST_LIFE_YEARS = 100
"""No rail is followed for longer."""


class Operation(RailCare):
    """What every study of rail wear is told. Give `traffic` or `trains`."""

    rail: ProfileSource = Field(description="As new.")
    speed_km_h: Speed = Field(description="Of vehicles that have none of their own, on curves that have none.")
    traffic: list[Traffic] = Field([], max_length=50)
    trains: list[Train] = Field([], max_length=20)
    wheel_ages: WheelAges = Field("fleet", description="A spread of wheels between two reprofilings, or new ones.")

    @model_validator(mode="after")
    def _has_one_kind_of_traffic(self) -> Self:
        if bool(self.traffic) == bool(self.trains):
            raise ValueError("give either traffic or trains")
        return self

    def movements(self) -> list[Movement]:
        """Every kind of vehicle in every direction."""
        if self.traffic:
            return mix_movements(self.traffic)
        return [movement for train in self.trains for movement in train_movements(train)]


class Timetable(Settings):
    """The amount of a `traffic` mix, and the years after which wear is reported. `trains` have their own amounts."""

    trains_per_day: float = Field(40, gt=0, le=2000)
    cars_per_train: float = Field(6, ge=1, le=500)
    mt_per_year: float | None = Field(None, gt=0, le=1000, description="In place of all other amounts.")
    growth_pct_per_year: float = Field(0, ge=-10, le=10, description="Of the tonnage.")
    years: float = Field(10, gt=0, le=LONGEST_LIFE_YEARS)

    def tonnage(self, operation: Operation, movements: list[Movement]) -> "Tonnage":
        tonnes = sum(movement.tonnes for movement in movements)
        if operation.traffic:
            tonnes *= 365 * self.trains_per_day * self.cars_per_train
        return Tonnage(1e6 * self.mt_per_year if self.mt_per_year else tonnes, self.growth_pct_per_year / 100)


class Tonnage(NamedTuple):
    """Gross tonnes against the years from now."""

    a_year: float
    """The rate today."""
    growth: float = 0.0
    """Its rise in a year, as a share."""

    def after(self, years: float) -> float:
        """The tonnes that will have passed."""
        rate = np.log1p(self.growth)
        return float(self.a_year * (np.expm1(rate * years) / rate if rate else years))

    def years_for(self, tonnes: np.ndarray) -> np.ndarray:
        """The years in which they pass; infinity beyond LONGEST_LIFE_YEARS."""
        rate, longest = np.log1p(self.growth), self.after(LONGEST_LIFE_YEARS)
        flat = np.minimum(tonnes, longest) / self.a_year
        return np.where(tonnes > longest, np.inf, np.log1p(rate * flat) / rate if rate else flat)
