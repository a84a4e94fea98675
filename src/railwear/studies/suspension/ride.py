"""What a sensor on the car body reads during one passage."""

from dataclasses import dataclass

import numpy as np

from railwear.dynamics.setup import Run
from railwear.simulation.request import Arrays, Request
from railwear.studies.suspension.signals import analyse, resample, tilt_reading
from railwear.vehicles.schema import Point
from railwear.wear.passage import record_passage


@dataclass(frozen=True)
class Ride(Request):
    """The readings' spectra and indices or, with `history`, the readings themselves."""

    code = ("studies/suspension/ride.py", "studies/suspension/signals.py")

    vehicle_run: Run
    sensor: Point
    history: bool

    def run(self) -> Arrays:
        accelerations = self.accelerations()
        return {"history": accelerations} if self.history else analyse(accelerations)

    def accelerations(self) -> np.ndarray:
        """Vertical and lateral readings [m/s2] at 100 Hz."""
        x, y, height = self.sensor
        sensors = [(x, y, height), (x, y + 1, height)]  # a metre apart, their difference is the roll's acceleration
        samples = record_passage(self.vehicle_run, sensors=sensors)[1]
        lateral, vertical, _, beside = samples["acceleration"][:, :4].T
        rate = 1 / (samples["time"][1] - samples["time"][0])
        return resample(np.array([vertical, lateral + tilt_reading(beside - vertical, rate)]), rate)
