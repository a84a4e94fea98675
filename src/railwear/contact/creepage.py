"""What a wheel's motion does at its patches: their load, creepages and friction."""

from railwear.contact.strips import load_patch
from railwear.kernels.compiled import Record, kernel
from railwear.kernels.lanes import exp, maximum, minimum, sqrt

HYSTERESIS = 1.5
"""s/m. Normal force = elastic force * (1 + this * closing speed), after Hunt and Crossley (1975).
An estimate: it gives 1e5 N s/m under a 67 kN wheel, the usual contact damping of multibody programs."""
_LEAST_FORCE = 1e-3  # N; a wheel that leaves faster than the steel recovers does not pull
_FACE_SINES = (0.26, 0.57)  # [E] the gauge face begins between contact angles of 15 and 35 degrees


@kernel
def axle_direction(wheel: Record) -> tuple[float, float, float]:
    """Unit vector along the axle, after rolling and then yawing."""
    return -wheel.sin_yaw, wheel.cos_yaw * wheel.cos_roll, wheel.cos_yaw * wheel.sin_roll


@kernel
def set_creepage(patch: Record, wheel: Record) -> None:
    """Load the patch, and set its rolling speed and creepages."""
    x, y, z, sin, cos = patch.x, patch.y, patch.z, patch.sin_angle, patch.cos_angle
    carried_x = wheel.velocity_x - wheel.yaw_rate * y
    carried_y = wheel.velocity_y + wheel.yaw_rate * x - wheel.roll_rate * z
    carried_z = wheel.velocity_z + wheel.roll_rate * y
    normal_force = patch.elastic_force * (1 + HYSTERESIS * (carried_y * sin + carried_z * cos))
    load_patch(patch, maximum(normal_force, _LEAST_FORCE))

    axle_x, axle_y, axle_z = axle_direction(wheel)
    rim_x = -wheel.spin * (axle_y * z - axle_z * y)
    rim_y = -wheel.spin * (axle_z * x - axle_x * z)
    rim_z = -wheel.spin * (axle_x * y - axle_y * x)
    patch.rolling_speed = speed = 0.5 * (abs(carried_x) + abs(rim_x))
    patch.creep_x = (carried_x + rim_x) / speed
    patch.creep_y = ((carried_y + rim_y) * cos - (carried_z + rim_z) * sin) / speed
    patch.spin_creep = (wheel.yaw_rate * cos - wheel.spin * (axle_y * sin + axle_z * cos)) / speed


@kernel
def set_friction(patch: Record, wheel: Record, rules: Record) -> None:
    """The dry friction, less what lubricants take, falling with the slip speed as in Polach (2005)."""
    patch.on_face = minimum(maximum((patch.sin_angle - _FACE_SINES[0]) / (_FACE_SINES[1] - _FACE_SINES[0]), 0), 1)
    lubrication = wheel.top_lubrication + patch.on_face * (wheel.face_lubrication - wheel.top_lubrication)
    patch.friction = wheel.friction * (1 - lubrication)
    if rules.sliding_friction_ratio < 1:
        decay = exp(-rules.friction_decay * patch.rolling_speed * sqrt(patch.creep_x**2 + patch.creep_y**2))
        patch.friction *= rules.sliding_friction_ratio + (1 - rules.sliding_friction_ratio) * decay
