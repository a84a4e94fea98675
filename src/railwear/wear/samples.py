"""What is recorded as a run goes. Forces are the rail's on the wheel, in track axes; SI units."""

import numpy as np

from railwear.contact.records import MAX_WHEELS, Contact, patch_of
from railwear.dynamics.multibody import ROLL, YAW, Y
from railwear.dynamics.records import MAX_AXLES, Model
from railwear.dynamics.sparse import multiply
from railwear.dynamics.step import absolute_motion
from railwear.kernels.compiled import Record, kernel
from railwear.kernels.layout import record

MAX_SENSORS = 4

SAMPLE = record(
    time="f8",
    distance="f8",  # of the middle of the car
    speed="f8",
    shift=("f8", MAX_AXLES),
    yaw=("f8", MAX_AXLES),
    roll=("f8", MAX_AXLES),
    X=("f8", MAX_WHEELS),  # forward
    Y=("f8", MAX_WHEELS),  # to the right
    Q=("f8", MAX_WHEELS),  # upwards
    area=("f8", MAX_WHEELS),
    pressure=("f8", MAX_WHEELS),  # the highest
    work=("f8", MAX_WHEELS),  # frictional, per metre: T-gamma with spin
    patches=("f8", MAX_WHEELS),
    acceleration=("f8", 2 * MAX_SENSORS),  # each sensor's lateral and vertical, less gravity
)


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
