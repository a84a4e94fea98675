"""The tangential problem: Kalker's FASTSIM on the strips of each patch.

The traction bound is friction times the semi-elliptical pressure. The three flexibilities of the linear
theory blend into one as the patch saturates, so that a sliding patch's traction opposes its slip.

References
----------
Kalker, Vehicle System Dynamics 11 (1982) 1-13.
Vollebregt, User guide for CONTACT, Vtech CMCC, for the blending.
Carter, Proceedings of the Royal Society A 112 (1926) 151-157.
"""

from typing import NamedTuple

import numpy as np

from railwear.contact.elasticity import CONTACT_MODULUS, SHEAR_MODULUS, flexibilities
from railwear.contact.records import Contact, patch_of
from railwear.kernels.compiled import Record, kernel
from railwear.kernels.lanes import WIDTH, Lanes, each, load, maximum, minimum, rough_inverse_sqrt, sqrt, store, totals
from railwear.kernels.layout import columns

SPIN_ARM = 3 * np.pi / 32
"""Times the semi-axis a and the spin: the creepage that weighs as much as that spin."""


class _Traction(NamedTuple):
    """At a node, in units of friction times the pressure at the strip's middle, and its sums up to there."""

    along: Lanes
    across: Lanes
    sum_along: Lanes
    sum_across: Lanes
    sum_turning: Lanes


@kernel
def set_build_up(patch: Record) -> None:
    """Find how fast each creepage builds up traction along a strip that sticks."""
    along, across, spin = flexibilities(patch.a, patch.b)
    x, y, q = patch.creep_x**2, patch.creep_y**2, (SPIN_ARM * patch.a * patch.spin_creep) ** 2 + 1e-20
    single = (x + y + q) / (x / along + y / across + q / spin)
    stiffness = 2 * SHEAR_MODULUS * patch.second_moment  # over a flexibility: force per unit creepage
    saturation = stiffness / (patch.friction * patch.normal_force) * sqrt((x + y) / (along**2 + across**2))
    blend = minimum(saturation / 3, 1)
    patch.linear_slope = stiffness / minimum(along, across)

    unit = patch.friction * patch.pressure_per_length / SHEAR_MODULUS
    patch.build_up_x = patch.creep_x / (unit * (along + blend * (single - along)))
    patch.build_up_y = patch.creep_y / (unit * (across + blend * (single - across)))
    patch.build_up_spin = patch.spin_creep / (unit * (spin + blend * (single - spin)))


@kernel
def march_strips(contact: Contact, count: int) -> None:
    """Set the creep forces and the spin moment of the first `count` patches."""
    rules = contact.rules[0]
    for p in range(count):
        patch = patch_of(contact, contact.strips[p])
        patch.force_x = patch.force_y = patch.spin_moment = 0
    # Each cell waits for the one before it, so two patches march together to keep the processor busy.
    for p in range(0, count, 2):
        first, second = contact.strips[p], contact.strips[min(p + 1, count - 1)]
        first_patch, second_patch = patch_of(contact, first), patch_of(contact, second)
        for j in range(0, rules.strips, WIDTH):
            on_first = on_second = _Traction(each(0), each(0), each(0), each(0), each(0))
            first_rates, second_rates = _rates(first, first_patch, j), _rates(second, second_patch, j)
            for cell in range(rules.cells):
                on_first = _march(on_first, first_rates, first, rules, np.uint64(cell + 1), j)
                on_second = _march(on_second, second_rates, second, rules, np.uint64(cell + 1), j)
            _add_forces(first_patch, columns(first, j), on_first)
            if p + 1 < count:
                _add_forces(second_patch, columns(second, j), on_second)


@kernel
def _rates(strips: Record, patch: Record, j: int) -> tuple[Lanes, Lanes, Lanes]:
    """The build-up along, that across at the strip's middle, and what spin adds to it at the leading edge."""
    strip, spin = columns(strips, j), patch.build_up_spin
    return patch.build_up_x - spin * strip.offset, each(patch.build_up_y), spin * strip.half_length


@kernel
def _march(
    before: _Traction, rates: tuple[Lanes, Lanes, Lanes], strips: Record, rules: Record, node: np.uint64, j: int
) -> _Traction:
    """Carry the strips from `j` over the cell that ends at `node`: let it stick, then cut back to the bound."""
    along = before.along - rules.length[node] * rates[0]
    across = before.across - rules.length[node] * rates[1] - rules.moment[node] * rates[2]
    square = along * along + across * across + 1e-20
    inverse = rough_inverse_sqrt(square)
    store(strips.trial, _place(rules, node, j), square * inverse)
    kept = minimum(rules.bound[node] * inverse, 1)
    along, across, weight = kept * along, kept * across, rules.weight[node]
    turning = before.sum_turning + rules.arm_weight[node] * across
    return _Traction(along, across, before.sum_along + weight * along, before.sum_across + weight * across, turning)


@kernel
def _place(rules: Record, node: np.uint64, j: int) -> int:
    """In a patch's `trial`."""
    return np.int64(node) * rules.strips + j


@kernel
def _add_forces(patch: Record, strip: Record, traction: _Traction) -> None:
    strip_load = patch.friction * patch.pressure_per_length * strip.half_length**2 * strip.width
    along, across = strip_load * traction.sum_along, strip_load * traction.sum_across
    moment = strip_load * strip.half_length * traction.sum_turning - strip.offset * along
    force_x, force_y, spin_moment, _ = totals(along, across, moment, moment)
    patch.force_x += force_x
    patch.force_y += force_y
    patch.spin_moment += spin_moment


@kernel
def set_work(patch: Record) -> None:
    """In steady rolling the work of the rigid slip equals that of the micro-slip, and needs far fewer cells."""
    power = patch.force_x * patch.creep_x + patch.force_y * patch.creep_y + patch.spin_moment * patch.spin_creep
    patch.work = maximum(-power, 0)


@kernel
def cell_work(strips: Record, rules: Record, before: np.uint64, node: np.uint64, j: int) -> Lanes:
    """Frictional work per area in the cells between two nodes, over the squared half-length, to one scale."""
    trial_before, trial = load(strips.trial, _place(rules, before, j)), load(strips.trial, _place(rules, node, j))
    traction = minimum(trial_before, rules.bound[before]) + minimum(trial, rules.bound[node])
    return traction * maximum(trial - rules.bound[node], 0)


@kernel
def slip_range(patch: Record, strip: Record, place: float) -> tuple[Lanes, Lanes]:
    """The least and the greatest squared slip [-] in Carter's exact solution for the rigid slip at x / half_length.

    FASTSIM's own slip is no guide to speed: it packs the slip of a barely slipping strip into too short a
    zone, where it comes out many times too fast, and faster with every refinement of the grid.
    """
    along = patch.creep_x - patch.spin_creep * strip.offset
    across = patch.creep_y + patch.spin_creep * strip.half_length * place
    rigid = sqrt(along * along + across * across + 1e-20)
    saturation = strip.half_length * (2 / CONTACT_MODULUS * patch.friction * patch.pressure_per_length)
    beyond = maximum(rigid - saturation, 0)
    return beyond * beyond, beyond * beyond + 4 * rigid * saturation
