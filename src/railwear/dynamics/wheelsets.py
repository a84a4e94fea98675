"""Between the bodies and the contact: each wheel's motion on its rail, and the forces that come back.

Wheels are numbered left, right, from the front. A left wheel is solved as its mirror image.
"""

from railwear.contact.creepage import axle_direction
from railwear.contact.search import sin_cos
from railwear.dynamics.multibody import PITCH, ROLL, YAW, X, Y, Z
from railwear.kernels.compiled import Record, kernel

_LARGEST_DROP = 0.03  # m; beyond these a wheel has fallen between the rails or its flange is clear of them
_LARGEST_LIFT = 0.05
_GROSS_SLIP = (2.0, 0.1)  # [E] m/s, plus this share of the speed: far beyond the creepage of any curve


@kernel
def place_wheel(wheel: Record, axle: Record, side: int, state: Record) -> None:
    """Express the wheelset's motion in the frame of one displaced rail; `side` is 0 for left, 1 for right."""
    sign = 2 * side - 1
    q, v = state.position[axle.freedom :], state.velocity[axle.freedom :]
    rail_q, rail_v = state.position[axle.rail_freedom[side] :], state.velocity[axle.rail_freedom[side] :]
    lateral_slope, vertical_slope = axle.irregularity_slope[2 * side], axle.irregularity_slope[2 * side + 1]
    cross_level = (axle.irregularity[3] - axle.irregularity[1]) / state.rail_spacing

    axle.rail_roll[side] = rail_roll = sign * (rail_q[2] + cross_level)
    sin, cos = sin_cos(rail_roll)
    pivot_shift = rail_q[0] + axle.irregularity[2 * side] - cross_level * state.rail_pivot_z
    y = sign * (q[Y] - pivot_shift) - state.rail_pivot_y
    z = axle.rest_z + q[Z] - rail_q[1] - axle.irregularity[2 * side + 1] - state.rail_pivot_z
    axle.rail_lever[side, 0], axle.rail_lever[side, 1] = cos * y + sin * z, cos * z - sin * y
    wheel.y = state.rail_pivot_y + axle.rail_lever[side, 0]
    wheel.z = state.rail_pivot_z + axle.rail_lever[side, 1]
    wheel.roll = sign * q[ROLL] - rail_roll
    wheel.yaw = sign * (q[YAW] - lateral_slope)

    forward = state.speed * (1 - axle.curvature * q[Y]) + v[X]
    across = sign * (v[Y] - rail_v[0] - forward * lateral_slope + rail_v[2] * z)
    down = v[Z] - rail_v[1] - forward * vertical_slope - sign * rail_v[2] * y
    wheel.velocity[0], wheel.velocity[1] = forward, cos * across + sin * down
    wheel.velocity[2] = cos * down - sin * across
    wheel.roll_rate = sign * (v[ROLL] - rail_v[2])
    wheel.yaw_rate = sign * (v[YAW] + state.speed * axle.curvature)
    wheel.spin = state.speed / state.wheel_radius - v[PITCH]


@kernel
def has_left_rail(wheel: Record, shape: Record, rail: Record, axle: Record) -> bool:
    """Whether the flange tip has climbed onto the head, or the wheel has dropped or lifted clear."""
    tip_y = wheel.y + shape.flange_tip_y - wheel.roll * shape.pivot_z
    drop = wheel.z - axle.rest_z + wheel.roll * shape.pivot_y
    return tip_y > rail.gauge_corner_y or drop > _LARGEST_DROP or drop < -_LARGEST_LIFT


@kernel
def has_lost_adhesion(wheel: Record, state: Record) -> bool:
    """Whether the wheel spins or slides under more torque than the friction can take."""
    return abs(wheel.spin * state.wheel_radius - state.speed) > _GROSS_SLIP[0] + _GROSS_SLIP[1] * state.speed


@kernel
def add_gyroscopic_moments(axle: Record, state: Record) -> None:
    """A spinning wheelset couples its roll and its yaw."""
    v, unbalanced = state.velocity[axle.freedom :], state.unbalanced[axle.freedom :]
    momentum = axle.spin_inertia * (v[PITCH] - state.speed / state.wheel_radius)
    unbalanced[ROLL] += momentum * (v[YAW] + state.speed * axle.curvature)
    unbalanced[YAW] -= momentum * (v[ROLL] + state.speed * axle.twist)


@kernel
def add_wheel_forces(wheel: Record, axle: Record, side: int, state: Record) -> None:
    """Put the contact's force and moments on the wheelset, and their reaction on the rail."""
    sign = 2 * side - 1
    fx, fy, fz = wheel.force_x, wheel.force_y, wheel.force_z
    roll_moment, pitch_moment, yaw_moment = wheel.roll_moment, wheel.pitch_moment, wheel.yaw_moment
    axle_x, axle_y, axle_z = axle_direction(wheel)
    about_pivot = roll_moment + axle.rail_lever[side, 0] * fz - axle.rail_lever[side, 1] * fy

    # From the rail's frame, which rolls and follows the irregularities' slopes, to the track's.
    sin, cos = sin_cos(axle.rail_roll[side])
    lateral_slope, vertical_slope = axle.irregularity_slope[2 * side], axle.irregularity_slope[2 * side + 1]
    across, down = sign * (cos * fy - sin * fz), sin * fy + cos * fz
    forward = fx - lateral_slope * across - vertical_slope * down
    across, down = across + lateral_slope * fx, down + vertical_slope * fx
    axle.force[3 * side], axle.force[3 * side + 1], axle.force[3 * side + 2] = forward, across, down

    on_wheelset, on_rail = state.unbalanced[axle.freedom :], state.unbalanced[axle.rail_freedom[side] :]
    on_wheelset[X] += forward + axle.curvature * sign * yaw_moment  # moving along a curve also turns it
    on_wheelset[Y] += across
    on_wheelset[Z] += down
    on_wheelset[ROLL] += sign * (roll_moment + vertical_slope * yaw_moment)
    on_wheelset[PITCH] += roll_moment * axle_x + pitch_moment * axle_y + yaw_moment * axle_z
    on_wheelset[YAW] += sign * (yaw_moment - vertical_slope * roll_moment)
    on_rail[0] -= across
    on_rail[1] -= down
    on_rail[2] -= sign * about_pivot
