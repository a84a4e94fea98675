"""A track's irregularity, as the table of each rail's errors that a run reads. Metres."""

from typing import NamedTuple

import numpy as np

from railwear.dynamics.route import APPROACH, OVERRUN, Path, ease
from railwear.track import Irregularity, Track, generate_irregularity
from railwear.track.measured import seen_in_reverse

_POINTS_PER_WAVE = 20
_RUN_OUT = 3.0  # over which a record's last slope dies away; a kink there would strike the wheels
_TO_RAILS = np.array([[1, 0, 1, 0], [0, 1, 0, 1], [0, -0.5, 0, 0.5], [-0.5, 0, 0.5, 0]])


class TrackErrors(NamedTuple):
    """Rows of alignment, vertical, cross-level and gauge, `step` apart from the station `start` on."""

    channels: np.ndarray
    step: float
    start: float = 0.0

    @property
    def stations(self) -> np.ndarray:
        return self.start + self.step * np.arange(len(self.channels))


def track_errors(track: Track, path: Path | None = None, given: TrackErrors | None = None) -> TrackErrors:
    """The errors along a run from -APPROACH on: those that are `given`, else the track's own."""
    if given:
        return given if given.start == -APPROACH else _with_approach(given)
    if record := track.measured_errors():
        errors = TrackErrors(*record)
        if path and path.is_reversed:
            errors = TrackErrors(seen_in_reverse(errors.channels), errors.step, path.track[0] - errors.stations[-1])
        return _with_approach(errors)
    length = APPROACH + track.length_m + OVERRUN
    if not isinstance(track.irregularity, Irregularity):
        return TrackErrors(np.zeros((4, 4)), length, -APPROACH)
    step = track.irregularity.band_m[0] / _POINTS_PER_WAVE
    return TrackErrors(generate_irregularity(track.irregularity, length, step), step, -APPROACH)


def _with_approach(errors: TrackErrors) -> TrackErrors:
    """Beyond either end, the errors run out smoothly to their values at that end."""
    from scipy.interpolate import make_interp_spline  # slow to import

    known, step = errors.stations, APPROACH / round(APPROACH / errors.step)
    s = np.arange(-APPROACH, known[-1] + OVERRUN, step)
    spline, nearest = make_interp_spline(known, errors.channels), np.clip(s, known[0], known[-1])
    beyond = (s - nearest)[:, None]
    slope = spline(known[[0, -1]], nu=1)[(s > known[0]).astype(int)]
    return TrackErrors(spline(nearest) + slope * beyond * np.exp(-((beyond / _RUN_OUT) ** 2)), step, -APPROACH)


def rail_errors(errors: TrackErrors, fade: tuple[float, float]) -> np.ndarray:
    """Lateral and vertical errors of the left and the right rail, grown over the stations `fade`."""
    return errors.channels @ _TO_RAILS * ease((errors.stations - fade[0]) / (fade[1] - fade[0]))[:, None]
