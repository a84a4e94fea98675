"""Taking wear off a wheel, a step at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from railwear.contact.surfaces import wheel_surfaces
from railwear.dynamics.setup import Rig, Run
from railwear.profiles import Profile
from railwear.simulation.removal import smooth_wear
from railwear.simulation.wheel_duty import Condition, duty_runs
from railwear.wear.bins import BIN, on_profile
from railwear.wear.passage import simulate_passage
from railwear.wear.settings import WearSettings

_FIRST_STEP, _LARGEST_STEP = 0.06e-3, 0.25e-3  # the deepest wear between two simulations
_STEP_GROWTH = 0.12  # of the depth so far: a new wheel changes its contact fastest
_SMOOTHING = 4e-3  # [E] also stands for the differences between the wheelsets of a fleet
_MEMORY = 0.5
"""The share of the last step's rate that is kept. It damps the swing of the contact from one side of a fresh hollow to
the other, and the scatter of short runs."""


def wear_steps(run: Run, duty: Sequence[Condition], wear: WearSettings) -> Iterator[tuple[float, Profile]]:
    """The distance [m] and the wheel after each step of wear, without end.

    All wheels of the car wear as their mean, since over a line they lead and trail, in curves of both hands.
    """
    shares, runs = zip(*duty_runs(run, duty), strict=True)
    rigs = [Rig(part) for part in runs]
    wheel, distance, worn, rate = run.wheel, 0.0, 0.0, None
    for step in count(1):
        rates = [
            _wear_rate(replace(part, wheel=wheel, track=part.track.reseeded(step)), rig, wear)
            for part, rig in zip(runs, rigs, strict=True)
        ]
        latest = on_profile(smooth_wear(np.average(rates, axis=0, weights=shares), _SMOOTHING), wheel)
        rate = latest if rate is None else _MEMORY * rate + (1 - _MEMORY) * latest
        depth = min(_FIRST_STEP + _STEP_GROWTH * worn, _LARGEST_STEP)
        length = depth / rate.max()
        wheel, distance, worn = _less(wheel, rate * length), distance + length, worn + depth
        yield distance, wheel


def _wear_rate(run: Run, rig: Rig, wear: WearSettings) -> np.ndarray:
    """Depth for each metre run, by bin. The rig, which is slow to build, is given the run's wheel."""
    vehicle, scan_step = run.vehicle, run.contact.scan_step_mm * 1e-3
    rig.shapes = wheel_surfaces([run.wheel], vehicle.tape_circle_half_spacing_m, vehicle.wheel_radius_m, scan_step)
    return simulate_passage(run, wear, rig=rig).wheel_wear.mean(axis=0) / run.length


def _less(wheel: Profile, loss: np.ndarray) -> Profile:
    """The wheel with `loss` [m] taken off each point, along its normal."""
    # Normals are taken over several bins, since an explicit step would amplify any shorter ripple.
    dy, dz = (
        np.interp(wheel.arc + 4 * BIN, wheel.arc, values) - np.interp(wheel.arc - 4 * BIN, wheel.arc, values)
        for values in (wheel.y, wheel.z)
    )
    length = np.hypot(dy, dz)
    return replace(wheel, y=wheel.y + loss * dz / length, z=wheel.z - loss * dy / length)
