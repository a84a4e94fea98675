"""Wheels worn by simulation, for users who have measured none."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from railwear.dynamics.setup import Run
from railwear.profiles import Profile
from railwear.simulation.removal import smooth_wear
from railwear.wear.bins import BIN, on_profile
from railwear.wear.passage import simulate_passage
from railwear.wear.settings import WearSettings

_STEP = 0.1e-3  # the usual depth between two simulations [R]
_SMOOTHING = 2.5e-3


def wear_wheel(runs: Sequence[Run], shares: Sequence[float], wear: WearSettings, depth: float) -> Profile:
    """The runs' wheel once its deepest wear is `depth` [m], with `shares` of the distance on each run's track.

    All wheels of the car wear as their mean, since over a line they lead and trail, in curves of both hands.
    """
    wheel = runs[0].wheel
    worn, step = np.zeros(wheel.y.size), 0
    while worn.max() < depth * (1 - 1e-3):
        step += 1
        passages = [simulate_passage(replace(run, wheel=wheel, track=run.track.reseeded(step)), wear) for run in runs]
        rates = [passage.wheel_wear.mean(axis=0) / run.length for passage, run in zip(passages, runs, strict=True)]
        rate = on_profile(smooth_wear(np.average(rates, axis=0, weights=shares), _SMOOTHING), wheel) + 1e-30
        loss = rate * min(_STEP / rate.max(), np.min((depth - worn) / rate))
        # Normals are taken over several bins, since an explicit step would amplify any shorter ripple.
        dy, dz = (
            np.interp(wheel.arc + 4 * BIN, wheel.arc, values) - np.interp(wheel.arc - 4 * BIN, wheel.arc, values)
            for values in (wheel.y, wheel.z)
        )
        length = np.hypot(dy, dz)
        wheel = replace(wheel, y=wheel.y + loss * dz / length, z=wheel.z - loss * dy / length)
        worn += loss
    return wheel
