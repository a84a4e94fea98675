"""Speed: of the frames, which keep up with the vehicle, and of the vehicle, which axle torque holds."""

import numpy as np

from railwear.dynamics.records import BRAKING, RESISTANCE, SPIN_UP, TRACTION
from railwear.kernels.compiled import Record, kernel
from railwear.vehicles.schema import GRAVITY

_FRAME_RATE = 8.0  # rad/s; numerical only, it keeps the fore-aft displacements to millimetres
_DRIVER_RATE = 0.7  # rad/s; well below the suspension's modes, so the torque does not excite them


@kernel
def drive(state: Record, axles: np.ndarray, signals: np.ndarray) -> None:
    """Advance the frames by a step, and set the running resistance [N] and the total axle torque [N m]."""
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

    # Davis's formula.
    signals[RESISTANCE] = state.resistance[0] + speed * (state.resistance[1] + speed * state.resistance[2])
    if not state.coasting:
        error = state.target_speed - speed
        state.speed_error_sum += state.step * error
        trim = _DRIVER_RATE * (2 * error + _DRIVER_RATE * state.speed_error_sum)
        torque = state.wheel_radius * (signals[RESISTANCE] + state.mass * (GRAVITY * state.uphill + trim))
        signals[TRACTION], signals[BRAKING] = max(torque, 0.0), max(-torque, 0.0)
