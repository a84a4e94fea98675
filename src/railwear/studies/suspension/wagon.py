"""The vehicle for a point of the unit cube, and its ride under given conditions."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from railwear.dynamics.settings import Numerics
from railwear.dynamics.setup import Run
from railwear.errors import InputError
from railwear.files.paths import plain_path, value_at, with_values
from railwear.files.settings import validate
from railwear.pipeline.cache import Cache
from railwear.pipeline.fleet import wheel_life
from railwear.profiles import Profile
from railwear.simulation.case import Case, prepare_run
from railwear.simulation.rails import lay_on
from railwear.simulation.request import Arrays
from railwear.simulation.traffic import at_axle_load
from railwear.simulation.wheels import wheel_at
from railwear.studies.suspension.conditions import RunningConditions
from railwear.studies.suspension.ride import Ride
from railwear.studies.suspension.settings import SuspensionSimulation
from railwear.vehicles import Vehicle

_SENSOR_HEIGHT = 1.0  # m [E]; under the floor


class Wagon:
    """The vehicle, with its parameters spread evenly over their ranges."""

    def __init__(self, settings: SuspensionSimulation, cache: Cache) -> None:
        self.settings, self._cache = settings, cache
        numerics = Numerics(time_step_ms=settings.numerics.time_step_ms)  # sampled fast enough not to alias
        shared = {name: value for name, value in settings if name in Case.model_fields}
        self.run = prepare_run(Case(**shared | {"numerics": numerics}))
        """As declared, with the vehicle as its file has it."""
        self.names = list(settings.parameters)
        self._paths = [self._path(name) for name in self.names]
        if len(set(self._paths)) < len(self._paths):
            raise InputError("simulation.parameters: two of them set the same value; remove one")
        self.nominal = np.array([value_at(self.run.vehicle, path) for path in self._paths])
        self.low, self.high = self.nominal * np.transpose([p.factors for p in settings.parameters.values()])
        for corner in (0, 1):
            self.vehicle(np.full(len(self.names), corner), settings.gross_mass_t)

    @property
    def nominal_point(self) -> np.ndarray:
        return (self.nominal - self.low) / (self.high - self.low)

    def values(self, points: np.ndarray) -> np.ndarray:
        """The parameters in the vehicle file's units."""
        return self.low + points * (self.high - self.low)

    def vehicle(self, point: np.ndarray, gross_mass_t: float) -> Vehicle:
        data = with_values(self.run.vehicle, dict(zip(self._paths, self.values(point).tolist(), strict=True)))
        vehicle = validate(Vehicle, data, "simulation.parameters take the vehicle out of bounds")
        try:
            return at_axle_load(vehicle, gross_mass_t / vehicle.axles)
        except InputError as error:
            raise InputError(f"simulation.gross_mass_t: {error}") from None

    def ride(self, point: np.ndarray, conditions: RunningConditions, over: Run, history: bool = False) -> Ride:
        """On the track and the irregularities of the run `over`."""
        vehicle = self.vehicle(point, conditions.gross_mass_t)
        track = over.track.model_copy(update={"gauge_mm": conditions.gauge_mm})
        run = replace(
            over,
            vehicle=vehicle,
            wheel=self._wheel(conditions.wheel_age),
            rails=(lay_on(track, over.rails[0]), lay_on(track, over.rails[1])),
            track=track,
            contact=over.contact.model_copy(update={"friction": conditions.friction}),
        )
        second_axle = vehicle.bogie_centres_m / 2 - vehicle.bodies["wheelset"].centre_m[0]
        sensor = self.settings.sensor_m or (second_axle, 0, _SENSOR_HEIGHT)
        alignment = conditions.alignment_roughness
        roughness = alignment, conditions.vertical_roughness, conditions.cross_level_roughness, alignment
        return Ride(run, roughness, sensor, history)

    def _wheel(self, age: float) -> Profile:
        if not age:
            return self.run.wheel
        return wheel_at(self._wheel_life, self.run.wheel, age * self._wheel_life["distance_km"][-1])

    @cached_property
    def _wheel_life(self) -> Arrays:
        return wheel_life(self.run, self._cache)

    def _path(self, name: str) -> str:
        """From the vehicle to a parameter's value."""
        vehicle, sets = self.run.vehicle, self.settings.parameters[name].sets
        fault = f"simulation.parameters.{name}: vehicle {vehicle.name} has no positive number at '{sets}'"
        try:
            path = plain_path(vehicle, f"elements.{sets}")
        except InputError as error:
            raise InputError(f"{fault}. {error}") from None
        if not isinstance(value := value_at(vehicle, path), float) or value <= 0:
            raise InputError(f"{fault}; write element.key, or element.key.z for one of three values")
        return path
