"""Speed: of the frames, which keep up with the vehicle, and of the vehicle, which axle torque or a coupler holds."""

import numpy as np

from railwear.dynamics.records import (
    BRAKING,
    FRONT_PULL,
    FRONT_SIDE,
    REAR_PULL,
    REAR_SIDE,
    RESISTANCE,
    SPIN_UP,
    TRACTION,
)
from railwear.kernels.compiled import Record, kernel
from railwear.vehicles.schema import GRAVITY

_FRAME_RATE = 8.0  # rad/s; numerical only, it keeps the fore-aft displacements to millimetres
_DRIVER_RATE = 0.7  # rad/s; well below the suspension's modes, so the torque does not excite them
_TAKE_UP_TIME = 1.5  # s, within the settling length, over which the pull on a trailing load grows


@kernel
def drive(state: Record, axles: np.ndarray, signals: np.ndarray) -> None:
    """Advance the frames by a step, and set the running resistance and coupler forces [N] and the axle torque [N m]."""
    ahead, gaining = 0.0, 0.0
    for i in range(state.size):
        ahead += state.mass_share[i] * state.position[i]
        gaining += state.mass_share[i] * state.velocity[i]
    # Speed is measured at the axles, where the torque acts: fed back from elsewhere it can excite the suspension.
    speed = state.speed
    for a in range(axles.size):
        speed += state.velocity[axles[a].freedom] / axles.size
    state.acceleration = _FRAME_RATE * (_FRAME_RATE * ahead + 2 * gaining)
    state.distance += state.step * (state.speed + state.step * state.acceleration / 2)
    state.speed += state.step * state.acceleration
    signals[SPIN_UP] = state.acceleration / state.wheel_radius

    signals[RESISTANCE] = _running_resistance(state.resistance, speed)
    if state.coasting:
        signals[TRACTION] = signals[BRAKING] = signals[FRONT_PULL] = signals[REAR_PULL] = 0.0
    else:
        # A coupler acts on the body, so it holds the speed of the centre of mass.
        is_pulled = state.is_hauled and signals[BRAKING] == 0
        _hold_speed(state, state.speed + gaining if is_pulled else speed, signals)
    # A coupler pulls along the track, which in a curve has turned from the car's axis.
    signals[FRONT_SIDE] = signals[FRONT_PULL] * state.coupler_offset * axles[0].curvature
    signals[REAR_SIDE] = signals[REAR_PULL] * state.coupler_offset * axles[axles.size - 1].curvature


@kernel
def _running_resistance(terms: np.ndarray, speed: float) -> float:
    """Davis's formula, A + B v + C v^2 [N]."""
    return terms[0] + speed * (terms[1] + speed * terms[2])


@kernel
def _hold_speed(state: Record, speed: float, signals: np.ndarray) -> None:
    """Couplers only pull: where the train would run away, each vehicle brakes its own weight."""
    trailing = _running_resistance(state.trailing_resistance, state.target_speed)
    trailing += state.trailing_mass * GRAVITY * state.uphill
    taken_up = min(state.steps * state.step / _TAKE_UP_TIME, 1.0)
    signals[REAR_PULL] = max(trailing, 0.0) * taken_up**2 * (3 - 2 * taken_up)

    error = state.target_speed - speed
    state.speed_error_sum += state.step * error
    trim = _DRIVER_RATE * (2 * error + _DRIVER_RATE * state.speed_error_sum)
    needed = signals[RESISTANCE] + signals[REAR_PULL] + state.mass * (GRAVITY * state.uphill + trim)
    signals[BRAKING] = state.wheel_radius * max(-needed, 0.0)
    if state.is_hauled:
        signals[FRONT_PULL] = max(needed, 0.0)
    else:
        signals[TRACTION] = state.wheel_radius * max(needed, 0.0)
