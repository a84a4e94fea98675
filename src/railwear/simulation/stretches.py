"""The irregularities that a rail meets over the years: one closed record, shifted along for each step.

In a cycle of steps the record passes every place on the track once, and it has its spectrum exactly. All zones
of all designs therefore meet the same irregularities, and differ by their geometry alone.
"""

from typing import NamedTuple

import numpy as np

from railwear.dynamics.route import APPROACH, OVERRUN
from railwear.dynamics.track_errors import TrackErrors
from railwear.track import Irregularity, generate_irregularity

_POINTS_PER_WAVE = 12
_GOLDEN = (np.sqrt(5) - 1) / 2


class Cycle(NamedTuple):
    """The record is `steps` times `shift` [m] long. No zone should be much shorter than the shift."""

    steps: int = 48
    shift: float = 40.0


class Stretches:
    """For a path of `length` [m] and its approach."""

    def __init__(self, irregularity: Irregularity, length: float, cycle: Cycle) -> None:
        self.cycle, period = cycle, cycle.steps * cycle.shift
        rows = int(np.ceil(period * _POINTS_PER_WAVE / irregularity.band_m[0]))
        self.spacing = period / rows
        self.channels = generate_irregularity(irregularity, period, self.spacing, period)[:rows]
        self.rows = np.arange(int((APPROACH + length + OVERRUN) / self.spacing))
        self.middle = (APPROACH + length / 2) / self.spacing
        self.order = np.argsort(np.argsort(np.arange(cycle.steps) * _GOLDEN % 1))  # any run of steps is spread evenly

    def take(self, step: int, vehicle: int) -> TrackErrors:
        """For one of the vehicles, each of which counts its own steps. Later cycles fall between the first one's."""
        cycles, turn = divmod(step, self.cycle.steps)
        shifts = self.order[turn] + (cycles + vehicle * _GOLDEN) * _GOLDEN * self.cycle.steps
        first = round(shifts * self.cycle.shift / self.spacing - self.middle)
        return TrackErrors(self.channels.take(first + self.rows, axis=0, mode="wrap"), self.spacing, -APPROACH)
