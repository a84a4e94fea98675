"""Hunting: whether a vehicle's lateral oscillation dies away once the track that excited it turns smooth."""

from dataclasses import replace

import numpy as np

from railwear.dynamics.setup import Run
from railwear.dynamics.track_errors import TrackErrors
from railwear.track import Irregularity, Section, generate_irregularity
from railwear.wear.passage import RunFailed, record_passage

HUNTING_AMPLITUDE = 0.1e-3
"""m. A wheelset still swinging by this much is hunting; EN 14363 practice takes a like figure [R]."""

_EXCITATION = Irregularity(spectrum="german_high", max_wavelength_m=50)  # throws wheelsets to their flanges
_EXCITED_LENGTH = 150.0
_DECAY_TIME, _LEAST_DECAY_LENGTH = 8.0, 300.0
_STRETCHES = (1, 3, 9)
_SUSTAINED = 0.9
_SPACING = 0.05
_DYING_AWAY = 0.7  # [E] of its amplitude 4 s before
_AMPLITUDE_RANGE = (2e-5, 0.02)  # beyond these a wheelset is simply still, or simply hunting


def residual_amplitude(run: Run) -> float:
    """The largest wheelset amplitude [m] that persists on smooth straight track after rough track ends.

    It uses the run's vehicle, profiles, speed, support and friction. A derailment gives infinity.
    A swing that is still dying away after 8 s is followed further, so that slow decay is not taken for hunting.
    """
    for stretch in _STRETCHES:
        earlier, last = decay(run, stretch)
        if last <= HUNTING_AMPLITUDE or last >= _SUSTAINED * earlier:
            break
    return last


def decay(run: Run, stretch: int = 1) -> tuple[float, float]:
    """The largest amplitudes [m] over the second and the last quarter of `stretch` times 8 s of smooth track."""
    decay_length = stretch * max(_DECAY_TIME * run.speed, _LEAST_DECAY_LENGTH)
    straight = Section(kind="straight", length_m=_EXCITED_LENGTH + decay_length)
    track = run.track.model_copy(update={"sections": [straight], "repeat": 1, "irregularity": None})
    channels = generate_irregularity(_EXCITATION, _EXCITED_LENGTH, _SPACING)
    channels *= np.sin(np.linspace(0, np.pi, len(channels)))[:, None] ** 2
    excited = replace(run, track=track, irregularity=TrackErrors(channels, _SPACING), coasting=False, path=None)
    try:
        samples = record_passage(excited)[1]
    except RunFailed as failure:
        if failure.outcome != "derailed":
            raise
        return np.inf, np.inf
    quarter = np.minimum(4 * (samples["distance"] - _EXCITED_LENGTH) // decay_length, 3)
    earlier, last = (float(np.ptp(samples["shift"][quarter == k], axis=0).max() / 2) for k in (1, 3))
    return earlier, last


def hunting_share(decays: np.ndarray) -> float:
    """From rows of `decay`, the worst run's share of the limit: steady if little swing is left or it is dying away."""
    earlier, last = np.clip(decays, *_AMPLITUDE_RANGE).T
    return float(np.minimum(last / HUNTING_AMPLITUDE, last / earlier / _DYING_AWAY).max())


def critical_speed(run: Run, highest: float = 600 / 3.6, step: float = 10.0, tolerance: float = 0.5) -> float | None:
    """The lowest speed [m/s] at which hunting, once started, goes on; None if there is none up to `highest`."""

    def hunts(speed: float) -> bool:
        return residual_amplitude(replace(run, speed=speed)) > HUNTING_AMPLITUDE

    # Upwards in steps, since a car body can hunt in a band of speeds and be steady above it.
    unstable = next((speed for speed in (*np.arange(step, highest, step), highest) if hunts(speed)), None)
    if unstable is None:
        return None
    stable = max(unstable - step, 0.0)
    while unstable - stable > tolerance:
        middle = (stable + unstable) / 2
        stable, unstable = (stable, middle) if hunts(middle) else (middle, unstable)
    return float(unstable)
