"""What is recorded as a run goes. Forces are the rail's on the wheel, in track axes; SI units."""

from functools import cache

import numpy as np

from railwear.contact.creepage import axle_direction
from railwear.contact.records import Contact, patch_of
from railwear.dynamics.multibody import ROLL, YAW, Y
from railwear.dynamics.records import MAX_AXLES, Model
from railwear.dynamics.sparse import multiply
from railwear.dynamics.step import absolute_motion
from railwear.kernels.compiled import Record, kernel
from railwear.kernels.layout import column, record

MAX_SENSORS = 4

_BY_AXLE = ("shift", "yaw", "roll")
_BY_WHEEL = (
    "X",  # forward
    "Y",  # to the right
    "Q",  # upwards
    "area",
    "pressure",  # the highest
    "work",  # frictional, per metre: T-gamma with spin
    "patches",
)
CONTACT_DETAILS = (
    "creep_x",  # of the wheel on the rail
    "creep_y",
    "spin_creep",
    "rail_y",  # from the track's centre line to that place on the rail as it was laid
    "wheel_y",  # from the tape circle
    "contact_angle",  # to the plane of the rail tops
    "t_gamma",
)
"""Of the patch that carries most of a wheel's load; NaN while it has none. A left wheel's are those of its mirror
image, so y points to the field side on both rails."""


@cache
def sample_type(axles: int, contact_details: bool) -> np.dtype:
    """The record of one instant, for a vehicle with so many axles."""
    return record(
        time="f8",
        distance="f8",  # of the middle of the car
        speed="f8",
        acceleration=("f8", 2 * MAX_SENSORS),  # each sensor's lateral and vertical, less gravity
        **dict.fromkeys(_BY_AXLE, ("f8", axles)),
        **dict.fromkeys(_BY_WHEEL + (CONTACT_DETAILS if contact_details else ()), ("f8", 2 * axles)),
    )


SAMPLE = sample_type(MAX_AXLES, contact_details=True)
"""What the kernels write to. It has room for any vehicle."""


def trimmed(samples: np.ndarray, kind: np.dtype) -> np.ndarray:
    """A copy of SAMPLE records with only the fields, axles and wheels of a `sample_type`."""
    copy = np.empty(samples.size, kind)
    for name in kind.names or ():
        copy[name] = samples[name][tuple(map(slice, copy[name].shape))]
        if name in CONTACT_DETAILS:
            copy[name][copy["patches"] == 0] = np.nan
    return copy


@kernel
def take_sample(sample: Record, model: Model, contact: Contact, sensor_map: np.ndarray) -> None:
    """Record the state after a step."""
    state = model.state[0]
    sample.time, sample.distance, sample.speed = state.steps * state.step, state.distance, state.speed
    for a in range(model.axles.size):
        axle = model.axles[a]
        q = state.position[axle.freedom :]
        sample.shift[a], sample.yaw[a], sample.roll[a] = q[Y], q[YAW], q[ROLL]
        for side in range(2):
            w = 2 * a + side
            sample.X[w], sample.Y[w] = axle.force[3 * side], axle.force[3 * side + 1]
            sample.Q[w] = max(-axle.force[3 * side + 2], 0.0)
            sample.area[w] = sample.pressure[w] = sample.work[w] = sample.patches[w] = 0.0
    for p in range(state.patches):
        patch, w = patch_of(contact, contact.strips[p]), contact.strips[p].wheel
        sample.area[w] += patch.area
        sample.pressure[w] = max(sample.pressure[w], patch.pressure_per_length * patch.longest)
        sample.work[w] += patch.work
        sample.patches[w] += 1
    absolute_motion(state, model.signals)
    multiply(sensor_map, model.signals, sample.acceleration)


@kernel
def take_contact_details(sample: Record, model: Model, contact: Contact) -> None:
    """Add the CONTACT_DETAILS of each wheel. They mean nothing for one that has lifted."""
    for w in range(contact.wheels.size):
        wheel, patch = contact.wheels[w], column(contact.patches[0], w)
        for rank in range(1, wheel.patches):
            if column(contact.patches[rank], w).normal_force > patch.normal_force:
                patch = column(contact.patches[rank], w)
        sample.creep_x[w], sample.creep_y[w], sample.spin_creep[w] = patch.creep_x, patch.creep_y, patch.spin_creep
        sample.rail_y[w] = wheel.y + patch.rail_y
        along_axle = axle_direction(column(contact.motion[0], w))
        from_centre = patch.x * along_axle[0] + patch.y * along_axle[1] + patch.z * along_axle[2]
        sample.wheel_y[w] = from_centre - model.state[0].tape_circle_y
        sample.contact_angle[w] = np.arctan2(patch.sin_angle, patch.cos_angle) - model.axles[w // 2].rail_roll[w % 2]
        sample.t_gamma[w] = abs(patch.force_x * patch.creep_x) + abs(patch.force_y * patch.creep_y)
