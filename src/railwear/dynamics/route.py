"""The track as the moving vehicle meets it: the motion of frames that follow it, and its irregularities."""

from typing import NamedTuple

import numpy as np

from railwear.dynamics.records import CONTROLS, FRAME_SIGNALS
from railwear.kernels.compiled import Record, kernel
from railwear.kernels.layout import record
from railwear.track import Track, sample_alignment
from railwear.vehicles.schema import GRAVITY

ALIGNMENT_STEP = 0.5
APPROACH = 400.0
"""m of track before its start, over which a run may settle."""
OVERRUN = 100.0
_ROUNDING = np.array([1, 2, 2, 2, 2, 2, 1]) / 12  # a rail cannot kink: corners are rounded over 3 m

ALIGNMENT = record(
    turning=("f8", 3),  # roll, pitch and yaw of the track frame per metre
    turning_change=("f8", 3),
    angle=("f8", 3),  # integral of turning
    drift=("f8", 3),  # integral of angle
    gravity=("f8", 3),  # in the track frame, less that on level track
)


class Path(NamedTuple):
    """Stations [m] of a run, from 0, and those of the track that they stand for, with straight lines between.

    The track's stations fall for a run in the reverse direction. Where they change faster than the run's, a
    long uniform stretch is abridged: its gradients are all met, and its vertical curves keep their radius.
    """

    run: np.ndarray
    track: np.ndarray

    @property
    def length(self) -> float:
        return float(self.run[-1])

    @property
    def is_reversed(self) -> bool:
        return bool(self.track[-1] < self.track[0])

    def reversed(self) -> "Path":
        return Path(self.length - self.run[::-1], self.track[::-1])


def ease(fraction: np.ndarray) -> np.ndarray:
    """From 0 to 1 with no step in slope or curvature."""
    u = np.clip(fraction, 0, 1)
    return u**3 * (10 - 15 * u + 6 * u**2)


def _rounded(values: np.ndarray) -> np.ndarray:
    return np.convolve(np.pad(values, _ROUNDING.size // 2, "edge"), _ROUNDING, "valid")


def tabulate_alignment(track: Track, fade: tuple[float, float], path: Path) -> np.ndarray:
    """ALIGNMENT rows from -APPROACH on. The track's first curve and gradient grow over the stations `fade`."""
    h = ALIGNMENT_STEP
    s = np.arange(-APPROACH, path.length + OVERRUN, h)
    on_track = np.interp(s, path.run, path.track)
    direction = -1 if path.is_reversed else 1
    grown = ease((s - fade[0]) / (fade[1] - fade[0]))
    curvature, roll, slope = (_rounded(direction * values * grown) for values in sample_alignment(track, on_track))
    pitch = np.arctan(slope)
    pitching = np.gradient(pitch, h) / _rounded(np.maximum(np.abs(np.gradient(on_track, h)), 1))
    table = np.zeros(s.size, ALIGNMENT)
    turning, change, angle = table["turning"], table["turning_change"], table["angle"]
    turning[:, 0] = np.gradient(roll, h) - curvature * np.sin(pitch)
    turning[:, 1] = pitching * np.cos(roll) + curvature * np.cos(pitch) * np.sin(roll)
    turning[:, 2] = curvature * np.cos(pitch) * np.cos(roll) - pitching * np.sin(roll)
    change[:-1] = np.diff(turning, axis=0) / h
    angle[1:] = np.cumsum(turning * h + change * h**2 / 2, axis=0)[:-1]
    table["drift"][1:] = np.cumsum(angle * h + turning * h**2 / 2 + change * h**3 / 6, axis=0)[:-1]
    down = [-np.sin(pitch), np.cos(pitch) * np.sin(roll), np.cos(pitch) * np.cos(roll) - 1]
    table["gravity"] = GRAVITY * np.transpose(down)
    return table


@kernel
def _locate(alignment: np.ndarray, s: float) -> tuple[int, float]:
    row = min(max(int((s + APPROACH) / ALIGNMENT_STEP), 0), alignment.size - 2)
    return row, s + APPROACH - row * ALIGNMENT_STEP


@kernel
def _integrals(row: Record, axis: int, past: float) -> tuple[float, float, float]:
    """Turning, angle and drift about one axis, `past` [m] beyond a row."""
    turning, change = row.turning[axis], row.turning_change[axis]
    return (
        turning + past * change,
        row.angle[axis] + past * (turning + past * change / 2),
        row.drift[axis] + past * (row.angle[axis] + past * (turning / 2 + past * change / 6)),
    )


@kernel
def move_frames(state: Record, alignment: np.ndarray, stations: np.ndarray, signals: np.ndarray) -> None:
    """Write the motion of the track frame at each station, relative to the tangent at the car's middle."""
    speed = state.speed
    row, past = _locate(alignment, state.distance)
    state.uphill = -alignment[row].gravity[0] / GRAVITY
    roll_0 = _integrals(alignment[row], 0, past)[1]
    _, pitch_0, rise_0 = _integrals(alignment[row], 1, past)
    _, yaw_0, drift_0 = _integrals(alignment[row], 2, past)
    for k in range(stations.size):
        row, past = _locate(alignment, state.distance + stations[k])
        here, ahead = alignment[row], alignment[row + 1]
        twist, roll, _ = _integrals(here, 0, past)
        pitching, pitch, rise = _integrals(here, 1, past)
        curvature, yaw, drift = _integrals(here, 2, past)
        frame = signals[CONTROLS + FRAME_SIGNALS * k :]
        frame[1], frame[2] = drift - drift_0 - yaw_0 * stations[k], pitch_0 * stations[k] - rise + rise_0
        frame[3], frame[4], frame[5] = roll - roll_0, pitch - pitch_0, yaw - yaw_0
        frame[7], frame[8] = speed * frame[5], -speed * frame[4]
        frame[9], frame[10], frame[11] = speed * twist, speed * pitching, speed * curvature
        frame[12], frame[13], frame[14] = state.acceleration, speed * frame[11], -speed * frame[10]
        for axis in range(3):
            gravity = here.gravity[axis] + past / ALIGNMENT_STEP * (ahead.gravity[axis] - here.gravity[axis])
            frame[12 + axis] -= gravity
            frame[15 + axis] = speed**2 * here.turning_change[axis] + state.acceleration * here.turning[axis]


@kernel
def read_track(axle: Record, state: Record, alignment: np.ndarray, irregularity: np.ndarray) -> None:
    """Set the curvature under an axle, and its rails' errors and slopes by Catmull-Rom interpolation."""
    s = state.distance + axle.offset
    row, past = _locate(alignment, s)
    axle.twist = _integrals(alignment[row], 0, past)[0]
    axle.curvature = _integrals(alignment[row], 2, past)[0]

    position = (s + state.position[axle.freedom] + APPROACH) / state.irregularity_step
    i = min(max(int(position), 1), irregularity.shape[0] - 3)
    t = min(max(position - i, 0.0), 1.0)
    for c in range(4):
        before, start = irregularity[i - 1, c], irregularity[i, c]
        end, after = irregularity[i + 1, c], irregularity[i + 2, c]
        linear = (end - before) / 2
        square = before - 2.5 * start + 2 * end - after / 2
        cube = 1.5 * (start - end) + (after - before) / 2
        axle.irregularity[c] = start + t * (linear + t * (square + t * cube))
        axle.irregularity_slope[c] = (linear + t * (2 * square + 3 * t * cube)) / state.irregularity_step
