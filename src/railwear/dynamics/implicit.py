"""The contact's share of each Newton correction.

Contact stiffness and creep damping are far too stiff for an explicit step on a light rail. They act on
four motions per wheel, so each axle needs only an 8 x 8 system beside the vehicle's constant matrix. Where the
suspension is so stiff that one axle's change of force moves another within a step, as on a three-piece bogie, those
systems are solved again with that motion added (block Jacobi sweeps).
"""

import numpy as np

from railwear.contact.creepage import HYSTERESIS
from railwear.contact.fastsim import SPIN_ARM
from railwear.contact.records import MAX_WHEELS, Contact
from railwear.contact.solver import most_patches, patch_force
from railwear.dynamics.records import BDF2, WHEEL_MOTIONS
from railwear.dynamics.sparse import add_product
from railwear.kernels.compiled import Record, kernel
from railwear.kernels.lanes import HALF_WIDTH, Lanes, bits, load_half, load_partners, maximum, sqrt, store, where
from railwear.kernels.layout import columns

FORCE_TOLERANCE = 0.05
"""Of the static wheel load."""
_TRAVEL_TOLERANCE = 2e-5  # m; a fraction of the contact's approach
_SATURATED_SOFTENING = 0.8  # of the secant, along the slip of a sliding patch; all of it would be exact
_SMALLEST_APPROACH = 1e-7
_N = WHEEL_MOTIONS


@kernel
def set_resistance(coupling: Record, contact: Contact, state: Record, secant: bool) -> None:
    """Set each wheel's force per unit velocity [N s/m] within a step.

    The creep force is linearised by its tangent, which is more accurate, or its secant, which is safer.
    """
    for w in range(0, coupling.wheels, HALF_WIDTH):
        wheel = columns(coupling, w)
        wheel.creep_damping = 0
        for i in range(_N):
            for j in range(_N):
                store(coupling.resistance[i, j], w, wheel.creep_damping)
    ranks, has_islands = most_patches(contact), False
    for w in range(contact.wheels.size):
        has_islands |= contact.wheels[w].patches > contact.wheels[w].overlaps
    for rank in range(ranks):
        for w in range(0, contact.wheels.size, HALF_WIDTH):
            patch, wheel = columns(contact.patches[rank], w), columns(contact.motion[0], w)
            _add_patch(coupling, w, patch, wheel, wheel.patches > rank, state, 0.0 if secant else _SATURATED_SOFTENING)
            if has_islands:
                _add_load_shift(coupling, w, contact.patches[:ranks], rank, wheel, state)


@kernel
def _with_moment(along: Lanes, across: Lanes, down: Lanes, y: Lanes, z: Lanes) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    return along, across, down, y * down - z * across


@kernel
def _lever(patch: Record, wheel: Record, state: Record) -> tuple[Lanes, Lanes]:
    """The patch lies off the middle of the rail, so a roll moves it: the fourth entry of each direction."""
    return wheel.y - state.rail_pivot_y + patch.y, patch.z - state.wheel_radius


@kernel
def _add_patch(
    coupling: Record, w: int, patch: Record, wheel: Record, touches: Lanes, state: Record, softening_share: float
) -> None:
    limit = patch.friction * patch.normal_force
    creepage = patch.creep_x**2 + patch.creep_y**2 + (SPIN_ARM * patch.a * patch.spin_creep) ** 2
    creep = 1 / (patch.rolling_speed * sqrt(1 / patch.linear_slope**2 + creepage / limit**2))
    softening = softening_share * creep * (creep * patch.rolling_speed / limit) ** 2
    squeeze = 1.5 * BDF2 * state.step / maximum(patch.approach, _SMALLEST_APPROACH) + HYSTERESIS  # of the load

    y, z = _lever(patch, wheel, state)
    turn = _with_moment(0 * y, -z, y, y, z)
    fx, fy, fz = patch_force(patch)
    force = _with_moment(fx, fy, fz, y, z)
    normal = _with_moment(0 * y, patch.sin_angle, patch.cos_angle, y, z)
    slip = _with_moment(patch.creep_x, patch.creep_y * patch.cos_angle, -patch.creep_y * patch.sin_angle, y, z)
    # Sideways motion shifts the load across a curved patch, and so turns its mean normal against that motion.
    tangent = _with_moment(0 * y, patch.cos_angle, -patch.sin_angle, y, z)
    cradling = (
        BDF2 * state.step * patch.normal_force * patch.normal_turn**2 / (8 * maximum(patch.excess, _SMALLEST_APPROACH))
    )
    columns(coupling, w).creep_damping += where(touches, creep, 0)
    for i in range(_N):
        for j in range(_N):
            sticking = creep * (1.0 if i == j else 0.0) if max(i, j) < 3 else creep * turn[min(i, j)]
            entry = sticking - (squeeze * force[i] + creep * normal[i]) * normal[j] - softening * slip[i] * slip[j]
            entry += cradling * tangent[i] * tangent[j]
            store(coupling.resistance[i, j], w, load_half(coupling.resistance[i, j], w) + where(touches, entry, 0))


@kernel
def _island_stiffness(patch: Record) -> Lanes:
    """Per unit of load [1/m], beyond its overlap's. An island's load grows as the 1.5th power of its own depth.

    It is never negative: weights of both signs could cancel, and the share of each would then be unbounded.
    """
    own, overlaps = maximum(patch.excess, _SMALLEST_APPROACH), maximum(patch.approach, _SMALLEST_APPROACH)
    return maximum(1.5 / own - 1.5 / overlaps, 0)


@kernel
def _add_load_shift(coupling: Record, w: int, patches: np.ndarray, rank: int, wheel: Record, state: Record) -> None:
    """Add the load that a patch takes from the other islands of its overlap, as it closes faster than they do.

    Islands are much shallower than their overlap, so this is several times the stiffness of separate patches.
    Without it, the load on a worn rail would jump between tread and flange from one step to the next.
    """
    patch = columns(patches[rank], w)
    y, z = _lever(patch, wheel, state)
    weights = across = down = roll = 0 * y
    for other_rank in range(patches.size):
        other = columns(patches[other_rank], w)
        same_overlap = abs(other.approach - patch.approach) < 1e-15  # its islands are all given its approach
        weight, touches = (
            where(same_overlap, other.normal_force * _island_stiffness(other), 0),
            wheel.patches > other_rank,
        )
        other_y, other_z = _lever(other, wheel, state)
        weights += where(touches, weight, 0)
        across += where(touches, weight * (patch.sin_angle - other.sin_angle), 0)
        down += where(touches, weight * (patch.cos_angle - other.cos_angle), 0)
        arm = y * patch.cos_angle - z * patch.sin_angle - other_y * other.cos_angle + other_z * other.sin_angle
        roll += where(touches, weight * arm, 0)
    closing = (across, down, roll)
    squeeze = BDF2 * state.step * _island_stiffness(patch) / maximum(weights, 1)
    fx, fy, fz = patch_force(patch)
    force = _with_moment(fx, fy, fz, y, z)
    for i in range(_N):
        for j in range(1, _N):
            entry = where(wheel.patches > rank, squeeze * force[i] * closing[j - 1], 0)
            store(coupling.resistance[i, j], w, load_half(coupling.resistance[i, j], w) - entry)


@kernel
def solve_change(coupling: Record, cross_mobility: np.ndarray) -> None:
    """Find the change in the contact forces. The free velocities gain what the other axles' changes add to them."""
    for sweep in range(coupling.sweeps):
        if sweep:
            for i in range(coupling.change.size):
                coupling.passed_on[i] = coupling.change[i] - (coupling.change_before[i] if sweep > 1 else 0)
                coupling.change_before[i] = coupling.change[i]
            add_product(cross_mobility, coupling.passed_on, coupling.free)
        _solve_axles(coupling)


@kernel
def _solve_axles(coupling: Record) -> None:
    """Solve (I + resistance mobility) change = -resistance free for each axle.

    Each wheel's change is first found in terms of its partner's, and then the partner's is put into that.
    """
    own, paired = coupling.own, coupling.paired
    for w in range(0, coupling.wheels, HALF_WIDTH):
        for i in range(_N):
            for j in range(2 * _N + 1):
                entry = _moved(coupling, 0, j, w) * load_half(coupling.resistance[i, 0], w)
                for k in range(1, _N):
                    entry += _moved(coupling, k, j, w) * load_half(coupling.resistance[i, k], w)
                store(own[i, j], w, entry + 1 if i == j else entry)
        _eliminate(own, w)
    for w in range(0, coupling.wheels, HALF_WIDTH):
        for i in range(_N):
            for j in range(_N + 1):
                entry = load_half(own[i, _N], w) * load_partners(own[0, _N + j], w)
                for k in range(1, _N):
                    entry += load_half(own[i, _N + k], w) * load_partners(own[k, _N + j], w)
                if j == _N:
                    store(paired[i, j], w, load_half(own[i, 2 * _N], w) - entry)
                else:
                    store(paired[i, j], w, 1 - entry if i == j else -entry)
        _eliminate(paired, w)
        for i in range(_N):
            store(coupling.change, MAX_WHEELS * i + w, load_half(paired[i, _N], w))


@kernel
def _moved(coupling: Record, i: int, j: int, w: int) -> Lanes:
    """An entry of the mobility, with the opposite of the free velocity as its last column."""
    return load_half(coupling.mobility[i, j], w) if j < 2 * _N else -load_half(coupling.free, MAX_WHEELS * i + w)


@kernel
def _eliminate(system: np.ndarray, w: int) -> None:
    """Gauss-Jordan elimination: multiply the further columns by the inverse of the leading square."""
    for pivot in range(_N):
        inverse = 1 / load_half(system[pivot, pivot], w)
        for j in range(pivot + 1, system.shape[1]):
            scaled = load_half(system[pivot, j], w) * inverse
            for i in range(_N):
                store(system[i, j], w, load_half(system[i, j], w) - load_half(system[i, pivot], w) * scaled)
            store(system[pivot, j], w, scaled)


@kernel
def is_settled(coupling: Record, lag: float, slack: float) -> bool:
    """Whether the correction changes forces and positions so little that the contact solution still holds."""
    unsettled = 0
    for w in range(0, coupling.wheels, HALF_WIDTH):
        wheel = columns(coupling, w)
        for i in range(3):
            velocity = load_half(coupling.free, MAX_WHEELS * i + w)
            for j in range(_N):
                velocity += load_half(coupling.mobility[i, j], w) * load_half(coupling.change, MAX_WHEELS * j + w)
                velocity += load_half(coupling.mobility[i, _N + j], w) * load_partners(
                    coupling.change, MAX_WHEELS * j + w
                )
            force = maximum(abs(load_half(coupling.change, MAX_WHEELS * i + w)), abs(wheel.creep_damping * velocity))
            unsettled |= bits(force > slack * wheel.force_tolerance)
            unsettled |= bits(abs(velocity) > slack * _TRAVEL_TOLERANCE / lag)
    return not unsettled
