"""Wheels worn by simulation, against the distance that they run until they are reprofiled."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from pydantic import Field

from railwear.dynamics.setup import Run
from railwear.files.settings import Settings
from railwear.profiles import Profile
from railwear.simulation.request import Arrays, Request
from railwear.simulation.stability import HUNTING_AMPLITUDE, residual_amplitude
from railwear.simulation.wheel_duty import Condition
from railwear.simulation.wheel_limits import Measures, WheelLimits, first_limit, measure_wheel
from railwear.simulation.wheel_removal import wear_steps
from railwear.wear.passage import RunFailed
from railwear.wear.settings import WearSettings

FLEET_AGES = (1 / 6, 1 / 2, 5 / 6)
"""The middles of three equal parts of the distance between reprofilings."""
_MOST_SHORTENINGS, _BISECTIONS = 10, 3  # of a life in which the vehicle hunts


class WheelWear(Settings):
    """A wheel is worn by simulation on the study's rails, on straight track and in curves."""

    depth_mm: float = Field(ge=0.05, le=5, description="The deepest wear, along the normal.")
    curve_share: float = Field(0.1, ge=0, le=1, description="[E] Of the distance run.")
    radius_m: float | None = Field(None, ge=100, description="Of those curves; unset, the tightest for the speed.")


def wheel_at(history: Arrays, new: Profile, distance_km: float) -> Profile:
    """The wheel at any distance of what a `WheelWearing` gave, named and noted as synthetic."""
    distances = history["distance_km"]
    weights = np.array([np.interp(distance_km, distances, unit) for unit in np.eye(distances.size)])
    note = f"Synthetic: worn by simulation, not measured. {new.note}".strip()
    name = f"{new.name} after {distance_km:,.0f} km"
    return replace(new, name=name, note=note, y=weights @ history["y"], z=weights @ history["z"])


class _Life:
    """The shapes and the measures of the run's wheel so far."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._wheels: list[Profile] = []
        self.rows: list[Measures] = []
        self.add(0.0, run.wheel)

    def add(self, distance_km: float, wheel: Profile) -> None:
        self._wheels.append(wheel)
        self.rows.append({"distance_km": distance_km} | measure_wheel(replace(self._run, wheel=wheel), self._run.wheel))

    def end_at(self, distance_km: float) -> None:
        wheel = wheel_at(self.arrays(), self._run.wheel, distance_km)
        kept = sum(row["distance_km"] < distance_km for row in self.rows)
        del self._wheels[kept:], self.rows[kept:]
        self.add(distance_km, wheel)

    def end_before_hunting(self) -> bool:
        """Shorten the life until the vehicle is steady at the fleet's ages and at its end; say if that was needed.

        Reprofiling is no cure for a vehicle that hunts on new wheels, so its life stays.
        """
        for shortenings in range(_MOST_SHORTENINGS):
            distances = self.rows[-1]["distance_km"] * np.array([0, *FLEET_AGES, 1])
            onset = next((span for span in pairwise(distances) if self._hunts_at(span[1])), None)
            if onset is None or (shortenings == 0 and self._hunts_at(0.0)):
                return shortenings > 0
            steady_km, hunting_km = onset
            for _ in range(_BISECTIONS):
                middle_km = (steady_km + hunting_km) / 2
                steady_km, hunting_km = (steady_km, middle_km) if self._hunts_at(middle_km) else (middle_km, hunting_km)
            self.end_at(steady_km or hunting_km)
        return True

    def arrays(self) -> Arrays:
        measures = {name: np.array([row[name] for row in self.rows]) for name in self.rows[0]}
        return measures | {axis: np.array([getattr(wheel, axis) for wheel in self._wheels]) for axis in "yz"}

    def _hunts_at(self, distance_km: float) -> bool:
        wheel = wheel_at(self.arrays(), self._run.wheel, distance_km)
        return residual_amplitude(replace(self._run, wheel=wheel)) > HUNTING_AMPLITUDE


@dataclass(frozen=True)
class WheelWearing(Request):
    """The run's wheel, worn over a duty until it reaches a limit, or until a depth [mm] whatever the limits.

    It gives `distance_km`, the measures and the points `y` and `z` at each step, and the name of the `limit`.
    """

    vehicle_run: Run
    duty: tuple[Condition, ...]
    wear: WearSettings
    until: WheelLimits | float

    def run(self) -> Arrays:
        life = _Life(self.vehicle_run)
        if isinstance(self.until, WheelLimits):
            limit = self._wear_out(life, self.until.for_wheel(life.rows[0], round(3.6 * self.vehicle_run.speed, 6)))
            if life.end_before_hunting():
                limit = "hunting"
        else:
            limit = self._wear_out(life, {"deepest_wear_mm": self.until})
        return life.arrays() | {"limit": np.array(limit)}

    def _wear_out(self, life: _Life, limits: Measures) -> str:
        steps = wear_steps(self.vehicle_run, self.duty, self.wear)
        while True:
            try:
                distance, wheel = next(steps)
            except RunFailed as failure:
                if failure.outcome == "derailed" and isinstance(self.until, WheelLimits) and len(life.rows) > 2:
                    life.end_at(life.rows[-2]["distance_km"])
                    return "derailment"
                raise
            life.add(distance / 1e3, wheel)
            before, after = life.rows[-2:]
            if reached := first_limit(before, after, limits):
                share, limit = reached
                life.end_at(before["distance_km"] + share * (after["distance_km"] - before["distance_km"]))
                return limit
