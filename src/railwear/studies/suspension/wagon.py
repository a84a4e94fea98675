"""The vehicle for a point of the unit cube, and its body accelerations."""

from dataclasses import replace
from typing import Any

import numpy as np

from railwear.dynamics.settings import Numerics
from railwear.errors import InputError
from railwear.files.settings import validate
from railwear.simulation.case import Case, prepare_run
from railwear.studies.suspension.ride import Ride
from railwear.studies.suspension.settings import SuspensionSimulation
from railwear.track import Irregularity
from railwear.vehicles import Vehicle

_SENSOR_HEIGHT = 1.0  # m [E]; under the floor
_AXES = {"x": 0, "y": 1, "z": 2}


class Wagon:
    """The vehicle at the stated load, with its parameters spread evenly over their ranges."""

    def __init__(self, settings: SuspensionSimulation) -> None:
        self.settings = settings
        numerics = Numerics(time_step_ms=settings.numerics.time_step_ms)  # sampled fast enough not to alias
        shared = {name: value for name, value in settings if name in Case.model_fields}
        self.run = prepare_run(Case(**shared | {"numerics": numerics}))
        assert isinstance(settings.track.irregularity, Irregularity)
        self._irregularity = settings.track.irregularity
        self.names = list(settings.parameters)
        data = self._loaded()
        places = [self._place(data, name) for name in self.names]
        if len({(id(holder), key) for holder, key in places}) < len(places):
            raise InputError("simulation.parameters: two of them set the same value; remove one")
        self.nominal = np.array([holder[key] for holder, key in places])
        self.low, self.high = self.nominal * np.transpose([p.factors for p in settings.parameters.values()])
        for corner in (0, 1):
            self.vehicle(np.full(len(places), corner))

    @property
    def nominal_point(self) -> np.ndarray:
        return (self.nominal - self.low) / (self.high - self.low)

    @property
    def excited_hz(self) -> tuple[float, float]:
        """The frequencies at which the track's longest and shortest waves pass."""
        shortest, longest = self._irregularity.band_m
        return self.run.speed / longest, self.run.speed / shortest

    def values(self, points: np.ndarray) -> np.ndarray:
        """The parameters in the vehicle file's units."""
        return self.low + points * (self.high - self.low)

    def vehicle(self, point: np.ndarray) -> Vehicle:
        data = self._loaded()
        for name, value in zip(self.names, self.values(point), strict=True):
            holder, key = self._place(data, name)
            holder[key] = float(value)
        return validate(Vehicle, data, "simulation.parameters take the vehicle out of bounds")

    def request(self, point: np.ndarray, seed: int | None = None, history: bool = False) -> Ride:
        """A `seed` draws a fresh track, with a real one's scatter."""
        track, vehicle = self.run.track, self.vehicle(point)
        if seed is not None:
            fresh = self._irregularity.model_copy(update={"seed": seed, "random_amplitudes": True})
            track = track.model_copy(update={"irregularity": fresh})
        second_axle = vehicle.bogie_centres_m / 2 - vehicle.bodies["wheelset"].centre_m[0]
        sensor = self.settings.sensor_m or (second_axle, 0, _SENSOR_HEIGHT)
        return Ride(replace(self.run, vehicle=vehicle, track=track), sensor, history)

    def _loaded(self) -> dict[str, Any]:
        vehicle = self.run.vehicle
        data = vehicle.model_dump(mode="json")
        body = data["bodies"]["car_body"]
        running_gear = vehicle.mass_kg - body["mass_kg"]
        factor = (1e3 * self.settings.gross_mass_t - running_gear) / body["mass_kg"]
        if factor <= 0:
            raise InputError(f"simulation.gross_mass_t: the running gear alone weighs {running_gear / 1e3:.1f} t")
        body["mass_kg"] *= factor
        body["inertia_kg_m2"] = [factor * inertia for inertia in body["inertia_kg_m2"]]
        return data

    def _place(self, data: dict[str, Any], name: str) -> tuple[Any, Any]:
        """The list or mapping that holds a parameter, and its key there."""
        path = self.settings.parameters[name].sets
        holder, (*parents, last) = data["elements"], path.split(".")
        try:
            for parent in parents:
                holder = holder[parent]
            key = _AXES[last] if isinstance(holder, list) else last
            if isinstance(holder[key], float) and holder[key] > 0:
                return holder, key
        except (KeyError, IndexError, TypeError):
            pass
        raise InputError(
            f"simulation.parameters.{name}: vehicle {data['name']} has no positive number at '{path}'; "
            f"write element.key or element.key.z, with an element from {', '.join(data['elements'])}"
        )
