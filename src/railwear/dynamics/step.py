"""One time step: the second-order backward difference, solved by Newton's method from an extrapolation.

The method is L-stable, so the creep damping at walking pace does not ring. One correction is nearly always
enough; a flange impact or a reversal of slip takes a few.

A correction knows only the patches that touch. On a worn rail, which fits the wheel closely, it can clear the flange
by driving the tread deep into the rail, and the next would do the reverse. A line search therefore cuts back any
correction that overshoots.

References
----------
Hairer and Wanner, Solving Ordinary Differential Equations II, Springer, 1996, section V.1.
Matthies and Strang, International Journal for Numerical Methods in Engineering 14 (1979) 1613-1626.
"""

import numpy as np

from railwear.contact.blending import follow_rail
from railwear.contact.records import MAX_WHEELS, Contact
from railwear.contact.solver import solve_wheels
from railwear.dynamics import implicit, wheelsets
from railwear.dynamics.drive import drive
from railwear.dynamics.elements import element_forces, slider_forces, start_elements
from railwear.dynamics.multibody import Y
from railwear.dynamics.records import BDF2, DERAILED, DIVERGED, SLIPPED, STALLED, Model
from railwear.dynamics.route import move_frames, read_track
from railwear.dynamics.sparse import add_product, multiply
from railwear.kernels.compiled import Record, kernel
from railwear.kernels.layout import column

SLOWEST = 0.2
"""m/s; steady rolling contact means nothing below this."""
# The tolerance of each correction. It widens because the contact forces jump a little where patches part, and
# there no number of corrections would do better.
_SLACK = (1.0, 1.0, 1.0, 2.0, 4.0, *(8.0,) * 11)
_SEARCHES = 6  # along one correction, at most
_NEAR_BALANCE = 0.5  # of the unbalanced power at a correction's start; a search ends within it
_LARGEST_VELOCITY = 200.0  # m/s or rad/s relative to the frame; only a diverging run gets here


@kernel
def advance(model: Model, contact: Contact) -> None:
    """Take one step, or set the state's outcome to the reason why none can be taken."""
    state = model.state[0]
    drive(state, model.axles, model.signals)
    if state.speed < SLOWEST:
        state.outcome = STALLED
        return
    _extrapolate(state)
    start_elements(model.elements, model.sliders)
    move_frames(state, model.alignment, model.stations, model.signals)
    multiply(model.frame_map, model.signals, state.frame_motion)
    for a in range(model.axles.size):
        read_track(model.axles[a], state, model.alignment, model.irregularity)
    for w in range(contact.wheels.size):
        follow_rail(contact.wheels[w], contact.rails, state.distance + model.axles[w // 2].offset, state.steps)

    state.steps += 1
    if _settle(model, contact, state):
        _check_wheels(model.axles, contact, state)
    else:
        state.outcome = DIVERGED


@kernel
def _settle(model: Model, contact: Contact, state: Record) -> bool:
    """Correct the velocities until the forces balance; False if they never do."""
    corrections, searches = 0, _SEARCHES
    start_power, share, short, long = 0.0, 1.0, 0.0, 1.0  # `short` and `long` bracket the share of a correction
    while corrections < len(_SLACK):
        _suspension_forces(model, state)
        _contact_forces(model.axles, model.coupling[0], contact, state, corrections > 0)
        if searches < _SEARCHES:
            power = _unbalanced_power(state)
            overshot = power < -_NEAR_BALANCE * start_power
            if overshot or (searches > 0 and power > _NEAR_BALANCE * start_power):
                short, long = (short, share) if overshot else (share, long)
                _move(state, (short + long) / 2 - share)
                share, searches = (short + long) / 2, searches + 1
                continue
        settled = _correct(model, state, _SLACK[corrections])
        if _is_absurd(state):
            return False
        if settled:
            return True
        corrections += 1
        start_power, share, short, long = _unbalanced_power(state), 1.0, 0.0, 1.0
        searches = 0 if start_power > 0 else _SEARCHES
    return False


@kernel
def _unbalanced_power(state: Record) -> float:
    """Of the unbalanced forces along the last correction [W]. It falls through zero at the best share of that."""
    power = 0.0
    for i in range(state.size):
        power += state.correction[i] * state.unbalanced[i]
    return power


@kernel
def _move(state: Record, share: float) -> None:
    """Add a share of the correction."""
    lag = BDF2 * state.step
    for i in range(state.size):
        state.velocity[i] += share * state.correction[i]
        state.position[i] += share * lag * state.correction[i]


@kernel
def _is_absurd(state: Record) -> bool:
    """Judged on the velocities' bit patterns, which fast maths cannot reason away; NaN and infinity are the largest."""
    largest = np.uint32(0)
    for i in range(state.size):
        largest = max(largest, np.uint32(np.float32(abs(state.velocity[i])).view(np.uint32)))
    return bool(largest > np.float32(_LARGEST_VELOCITY).view(np.uint32))


@kernel
def _check_wheels(axles: np.ndarray, contact: Contact, state: Record) -> None:
    """Only a settled step is judged: the trials on the way to it are not motions of the vehicle."""
    for w in range(contact.wheels.size):
        wheel = contact.wheels[w]
        if wheelsets.has_left_rail(wheel, contact.shapes[wheel.shape], contact.rails[wheel.rail], axles[w // 2]):
            state.outcome, state.failed_wheel = DERAILED, w
        elif not state.outcome and wheelsets.has_lost_adhesion(wheel, state):
            state.outcome, state.failed_wheel = SLIPPED, w


@kernel
def _extrapolate(state: Record) -> None:
    lag = BDF2 * state.step
    for i in range(state.size):
        position, velocity = state.position[i], state.velocity[i]
        state.position_base[i] = (4 * position - state.position_before[i]) / 3
        state.velocity_base[i] = (4 * velocity - state.velocity_before[i]) / 3
        state.velocity[i] = 2 * velocity - state.velocity_before[i]
        state.position[i] = state.position_base[i] + lag * state.velocity[i]
        state.position_before[i], state.velocity_before[i] = position, velocity


@kernel
def absolute_motion(state: Record, signals: np.ndarray) -> None:
    """Write the bodies' displacements, velocities and accelerations, their frames' included."""
    size, lag = np.uint64(state.size), BDF2 * state.step
    motion = signals[state.body_signals :]
    for i in range(size):
        acceleration = (state.velocity[i] - state.velocity_base[i]) / lag
        motion[i] = state.position[i] + state.frame_motion[i]
        motion[size + i] = state.velocity[i] + state.frame_motion[size + i]
        motion[size + size + i] = acceleration + state.frame_motion[size + size + i]


@kernel
def _suspension_forces(model: Model, state: Record) -> None:
    absolute_motion(state, model.signals)
    multiply(model.deflection_map, model.signals, model.deflections)
    element_forces(model.elements, model.deflections, model.signals[state.element_signals :])
    first = model.elements.size
    slider_forces(model.sliders, model.deflections[first:], model.signals[state.element_signals + first :])
    multiply(model.force_map, model.signals, state.unbalanced)


@kernel
def _contact_forces(axles: np.ndarray, coupling: Record, contact: Contact, state: Record, secant: bool) -> None:
    for w in range(contact.wheels.size):
        wheelsets.place_wheel(contact.wheels[w], axles[w // 2], w % 2, state)
    state.evaluations += 1
    state.patches = solve_wheels(contact)
    implicit.set_resistance(coupling, contact, state, secant)
    for a in range(axles.size):
        wheelsets.add_gyroscopic_moments(axles[a], state)
        for side in range(2):
            wheelsets.add_wheel_forces(column(contact.motion[0], 2 * a + side), axles[a], side, state)


@kernel
def _correct(model: Model, state: Record, slack: float) -> bool:
    """Remove the unbalanced forces; True if that changed so little that the contact and stiff elements still hold."""
    lag, coupling = BDF2 * state.step, model.coupling[0]
    for i in range(state.size):
        state.correction[i], state.to_balance[i] = 0, state.unbalanced[i]
    add_product(model.mobility, state.to_balance, state.correction)
    multiply(model.wheel_map, state.correction, coupling.free)
    implicit.solve_change(coupling, model.cross_mobility)
    add_product(model.wheel_mobility, coupling.change, state.correction)
    # The recorded forces take their change too. A left wheel's was found for its mirror image.
    for a in range(model.axles.size):
        for i in range(3):
            left, right = coupling.change[MAX_WHEELS * i + 2 * a], coupling.change[MAX_WHEELS * i + 2 * a + 1]
            model.axles[a].force[i] += -left if i == Y else left
            model.axles[a].force[3 + i] += right

    _move(state, 1.0)
    multiply(model.stiff_map, state.correction, model.unsettled)
    for e in range(model.unsettled.size):
        if abs(model.unsettled[e]) > slack:
            return False
    return implicit.is_settled(coupling, lag, slack)
