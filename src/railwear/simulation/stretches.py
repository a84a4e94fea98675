"""The irregularities that a rail meets over the years: one closed record, shifted along for each step.

In a cycle of steps the record passes every place on the track once, and it has its spectrum exactly. All zones
of all designs therefore meet the same irregularities, and differ by their geometry alone.
"""

from typing import NamedTuple

import numpy as np

from railwear.dynamics.route import APPROACH, OVERRUN
from railwear.dynamics.track_errors import TrackErrors
from railwear.track import Irregularity, generate_irregularity

_POINTS_PER_WAVE = 10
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
        self.offsets = np.arange(-APPROACH, length + OVERRUN, self.spacing) - length / 2
        self.order = np.argsort(np.argsort(np.arange(cycle.steps) * _GOLDEN % 1))  # any run of steps is spread evenly

    def take(self, step: int, kind: int) -> TrackErrors:
        """For one kind of traffic. Later cycles fall between the places of the first."""
        cycles, turn = divmod(step, self.cycle.steps)
        shifts = self.order[turn] + cycles * _GOLDEN % 1 + kind * _GOLDEN**2 * self.cycle.steps
        rows, fraction = np.divmod((shifts * self.cycle.shift + self.offsets) / self.spacing, 1)
        before, after = (self.channels.take(rows.astype(int) + i, axis=0, mode="wrap") for i in (0, 1))
        return TrackErrors(before + fraction[:, None] * (after - before), self.spacing, -APPROACH)
