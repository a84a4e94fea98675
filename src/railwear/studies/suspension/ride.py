"""What a sensor on the car body reads during one passage."""

from dataclasses import dataclass, replace

import numpy as np

from railwear.dynamics.setup import Run
from railwear.dynamics.track_errors import TrackErrors, track_errors
from railwear.simulation.request import Arrays, Request
from railwear.studies.suspension.signals import TAPER_S, analyse, resample, tilt_reading
from railwear.track import Irregularity, generate_irregularity
from railwear.vehicles.schema import Point
from railwear.wear.passage import simulate_passage


@dataclass(frozen=True)
class Ride(Request):
    """The readings' spectra and indices or, with `history`, the readings themselves."""

    code = ("studies/suspension/ride.py", "studies/suspension/signals.py")

    vehicle_run: Run
    roughness: tuple[float, float, float, float]
    """Multiplies the alignment, vertical, cross-level and gauge errors."""
    sensor: Point
    history: bool

    def run(self) -> Arrays:
        accelerations = self.accelerations()
        return {"history": accelerations} if self.history else analyse(accelerations)

    def accelerations(self) -> np.ndarray:
        """Vertical and lateral readings [m/s2] at 100 Hz."""
        errors = self._errors()
        run = replace(self.vehicle_run, irregularity=errors._replace(channels=errors.channels * self.roughness))
        x, y, height = self.sensor
        sensors = [(x, y, height), (x, y + 1, height)]  # a metre apart, their difference is the roll's acceleration
        blocks: list[np.ndarray] = []
        simulate_passage(
            run,
            sensors=sensors,
            observe=lambda samples: blocks.append(np.column_stack([samples["time"], samples["acceleration"][:, :4]])),
        )
        times, lateral, vertical, _, beside = np.concatenate(blocks).T
        rate = 1 / (times[1] - times[0])
        return resample(np.array([vertical, lateral + tilt_reading(beside - vertical, rate)]), rate)

    def _errors(self) -> TrackErrors:
        """Waves of fixed amplitude repeat within the length that is analysed, so that it holds just their spectrum."""
        run, irregularity = self.vehicle_run, self.vehicle_run.track.irregularity
        errors = track_errors(run.track, given=run.irregularity)
        if not isinstance(irregularity, Irregularity) or irregularity.random_amplitudes:
            return errors
        period_m, length_m = run.length - TAPER_S * run.speed, float(np.ptp(errors.stations))
        return errors._replace(channels=generate_irregularity(irregularity, length_m, errors.step, period_m))
