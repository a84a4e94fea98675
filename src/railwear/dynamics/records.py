"""The records that the dynamics kernels work on. SI units; x forward, y right, z down."""

from typing import NamedTuple

import numpy as np

from railwear.contact.records import MAX_WHEELS
from railwear.kernels.layout import record
from railwear.vehicles.schema import MAX_TABLE_POINTS

MAX_FREEDOMS = 208
MAX_AXLES = MAX_WHEELS // 2
BDF2 = 2 / 3
"""The second-order backward difference: x_new = x_base + BDF2 * step * rate_new."""

RUNNING, DERAILED, DIVERGED, STALLED, SLIPPED = range(5)

# Signals: everything that the forces depend on linearly, in one vector. First come the controls below, then
# the motion of each track frame, the nonlinear elements' forces, and the bodies' absolute motion.
ONE, TRACTION, BRAKING, RESISTANCE, SPIN_UP, FRONT_PULL, REAR_PULL, FRONT_SIDE, REAR_SIDE, CONTROLS = range(10)
FRAME_SIGNALS = 18
"""Per frame: six displacements, six velocities, and six accelerations less the change in gravity."""

STATE = record(
    position=("f8", MAX_FREEDOMS),  # of each degree of freedom, in its track frame
    velocity=("f8", MAX_FREEDOMS),
    position_base=("f8", MAX_FREEDOMS),
    velocity_base=("f8", MAX_FREEDOMS),
    position_before=("f8", MAX_FREEDOMS),
    velocity_before=("f8", MAX_FREEDOMS),
    frame_motion=("f8", 3 * MAX_FREEDOMS),
    unbalanced=("f8", MAX_FREEDOMS),
    mass_share=("f8", MAX_FREEDOMS),  # of each fore-aft freedom in the vehicle's centre of mass
    correction=("f4", MAX_FREEDOMS),  # to the velocity
    to_balance=("f4", MAX_FREEDOMS),
    size="i8",
    body_signals="i8",  # where each part of the signals starts
    element_signals="i8",
    step="f8",
    steps="i8",
    evaluations="i8",
    patches="i8",
    outcome="i8",
    failed_wheel="i8",
    distance="f8",  # of the frame at the middle of the car
    speed="f8",
    acceleration="f8",
    target_speed="f8",
    coasting="?",
    speed_error_sum="f8",
    uphill="f8",
    mass="f8",
    resistance=("f8", 3),
    is_hauled="?",
    trailing_mass="f8",
    trailing_resistance=("f8", 3),
    coupler_offset="f8",  # of either coupler from the middle of the car
    wheel_radius="f8",
    rail_spacing="f8",
    tape_circle_y="f8",
    rail_pivot_y="f8",  # the point that a rail rolls about
    rail_pivot_z="f8",
    irregularity_step="f8",
)

# The contact's linearised answer to a correction, with the wheels side by side. A wheel's motions are x, y, z and
# roll relative to the middle of its rail's top, those of a left wheel mirrored.
WHEEL_MOTIONS = 4
COUPLING = record(
    # Velocity per unit force within a step: on the wheel itself, then on its partner across the axle.
    mobility=("f4", (WHEEL_MOTIONS, 2 * WHEEL_MOTIONS, MAX_WHEELS)),
    resistance=("f4", (WHEEL_MOTIONS, WHEEL_MOTIONS, MAX_WHEELS)),  # force per unit velocity
    free=("f4", WHEEL_MOTIONS * MAX_WHEELS),  # velocity correction if the contact forces stayed as they are
    change=("f4", WHEEL_MOTIONS * MAX_WHEELS),  # in those forces
    change_before=("f4", WHEEL_MOTIONS * MAX_WHEELS),  # in the sweep before
    passed_on=("f4", WHEEL_MOTIONS * MAX_WHEELS),  # the part of the change that the other axles have yet to feel
    own=("f4", (WHEEL_MOTIONS, 2 * WHEEL_MOTIONS + 1, MAX_WHEELS)),  # room for the two stages of the solution
    paired=("f4", (WHEEL_MOTIONS, WHEEL_MOTIONS + 1, MAX_WHEELS)),
    creep_damping=("f4", MAX_WHEELS),
    force_tolerance=("f4", MAX_WHEELS),
    wheels="i8",
    sweeps="i8",
)

AXLE = record(
    force=("f8", 6),  # of the rail on the left wheel and on the right
    irregularity=("f8", 4),  # lateral and vertical of the left rail, then of the right
    irregularity_slope=("f8", 4),
    rail_roll=("f8", 2),
    rail_lever=("f8", (2, 2)),  # y and z from each rail's pivot to the wheelset's centre, as that rail sees it
    freedom="i8",  # the first of its six
    rail_freedom=("i8", 2),  # the first of lateral, vertical and roll
    offset="f8",  # ahead of the middle of the car
    rest_z="f8",
    spin_inertia="f8",
    wheel_load="f8",
    twist="f8",  # of the track here, per metre
    curvature="f8",
)

ELEMENT = record(
    travel=("f8", MAX_TABLE_POINTS + 1),
    force=("f8", MAX_TABLE_POINTS + 1),
    slope=("f8", MAX_TABLE_POINTS + 1),
    segments="i8",
    flows="?",  # a damper, whose piston keeps what it travelled
    one_sided="?",
    series_compliance="f8",
    piston="f8",
    piston_before="f8",
    piston_base="f8",
)

SLIDER = record(
    slip=("f8", 2),
    slip_before=("f8", 2),
    stiffness="f8",
    coefficient="f8",
    bias="f8",  # share by which the limit is higher when slipping along the first direction, and lower against it
    static_load="f8",
)


class Model(NamedTuple):
    """A vehicle on its track, ready to step."""

    state: np.ndarray
    axles: np.ndarray
    coupling: np.ndarray
    elements: np.ndarray
    sliders: np.ndarray
    signals: np.ndarray
    deflections: np.ndarray
    unsettled: np.ndarray  # what `stiff_map` gives
    stations: np.ndarray
    alignment: np.ndarray
    irregularity: np.ndarray
    frame_map: np.ndarray  # sparse: signals -> the bodies' motion that comes from their frames
    deflection_map: np.ndarray  # sparse: signals -> nonlinear elements' deflections, then the change in sliders' loads
    stiff_map: np.ndarray  # sparse: velocity correction -> stiff elements' change of force over its tolerance
    force_map: np.ndarray  # sparse: signals -> forces, inertia included and contact left out
    wheel_map: np.ndarray  # sparse: velocities -> motion of each wheel on its rail
    mobility: np.ndarray  # tiled: forces on the freedoms -> velocity correction
    cross_mobility: np.ndarray  # tiled: forces at the wheels -> motion of the other axles' wheels
    wheel_mobility: np.ndarray  # tiled: forces at the wheels -> velocity correction
