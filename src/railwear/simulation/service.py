"""Years of traffic on rails that are never ground, until the tonnage has passed or the rails are worn out."""

from dataclasses import dataclass

import numpy as np

from railwear.profiles.rail_wear import RailWear
from railwear.simulation.evolution import Evolution
from railwear.simulation.limits import WearLimits


@dataclass(frozen=True)
class Service:
    """The wear after the full tonnage. That of a rail which reached its limit continues at its mean rate."""

    wear: RailWear
    """By zone and side."""
    limit_tonnes: np.ndarray
    """By side: when the rail reached its limit, or NaN."""


def serve(evolution: Evolution, tonnes: float, limits: WearLimits, least_steps: int) -> Service:
    """Step a new evolution to `tonnes`. However slow the wear, `least_steps` stretches of irregularity are met."""
    limit_tonnes = np.full(2, np.nan)
    before = evolution.measure()
    final = np.array(before)
    while (wearing := np.isnan(limit_tonnes)).any() and evolution.tonnes < tonnes * (1 - 1e-9):
        step = evolution.step(min(tonnes - evolution.tonnes, tonnes / least_steps), (wearing[0], wearing[1]))
        after = evolution.measure()
        final[..., wearing] = np.array(after)[..., wearing]
        was, now = (limits.used(wear).max(axis=0) for wear in (before, after))
        for side in np.flatnonzero(wearing & (now >= 1)):
            beyond = (now[side] - 1) / (now[side] - was[side])
            limit_tonnes[side] = evolution.tonnes - beyond * step.tonnes
            final[..., side] += beyond * (np.array(before) - after)[..., side]
            final[..., side] *= tonnes / limit_tonnes[side]
        before = after
    return Service(RailWear(*final), limit_tonnes)
