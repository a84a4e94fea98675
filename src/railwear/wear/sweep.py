"""A wheelset held still at a series of shifts: a picture of where it would touch and wear a ground rail.

It takes a ten-thousandth of a passage's time, and serves surrogates as an input. No result is taken from it.
"""

import numpy as np

from railwear.contact.records import Contact, patch_of
from railwear.contact.solver import solve_wheels
from railwear.kernels.compiled import Record, entry_point, kernel
from railwear.kernels.layout import record
from railwear.wear.archard import wear_strips
from railwear.wear.bins import deposit

SHIFTS = np.linspace(-7.2e-3, 7.2e-3, 19)

STANDING_WHEELSET = record(
    load="f8",
    half_spacing="f8",
    steering="f8",  # the rolling-radius difference that wheelsets seek in a curve, over that of free rolling
    sway="f8",  # standard deviation of the shift about its mean
    lateral_creep="f8",
    curvature="f8",  # of the track's curves
    curved_share="f8",
    first_z="f8",  # of the wheelset's centre at the first shift, on the unground rail
)

PICTURE = record(
    z=("f8", SHIFTS.size),
    radius=("f8", SHIFTS.size),
    pressure="f8",  # the mean of the peak
    curve_shift="f8",
)

_MOST_TRIES = 60
_LARGEST_STEP = 2e-4
_LOAD_TOLERANCE = 0.03
_LEAST_WEIGHT = 0.003


@entry_point
def sweep_rails(
    contact: Contact,
    law: np.ndarray,
    wheelset: np.ndarray,
    across: np.ndarray,
    inward: np.ndarray,
    pictures: np.ndarray,
    wear: np.ndarray,
) -> None:
    """For each row of `across` and `inward`, a stretch of outline that replaces the workspace rail's own:
    fill a PICTURE, and add the wear of the outer and the inner rail to `wear`, in the form that `bins` keeps.
    """
    for design in range(pictures.size):
        _reshape(contact.rails[0], across[design], inward[design], contact.rules[0].scan_step)
        _stand(contact, wheelset[0], pictures[design])
        _roll(contact, law[0], wheelset[0], pictures[design], wear[design])


@kernel
def _reshape(rail: Record, across: np.ndarray, inward: np.ndarray, step: float) -> None:
    first, stop = int((across[0] - rail.first_across) / step) + 1, int((across[-1] - rail.first_across) / step)
    k = 0
    for i in range(first, stop):
        place = rail.first_across + i * step
        while across[k + 1] < place:
            k += 1
        rail.slope[i] = slope = (inward[k + 1] - inward[k]) / (across[k + 1] - across[k])
        rail.inward[i] = inward[k] + slope * (place - across[k])
        rail.stretch[i] = np.sqrt(1 + slope * slope)
        rail.cosine[i] = 1 / rail.stretch[i]


@kernel
def _stand(contact: Contact, wheelset: Record, picture: Record) -> None:
    """Find the height and the rolling radius at each shift."""
    wheel = contact.wheels[0]
    wheel.z = wheelset.first_z
    for k in range(SHIFTS.size):
        wheel.y = SHIFTS[k]
        if k > 1:
            wheel.z = 2 * picture.z[k - 1] - picture.z[k - 2]
        for _ in range(_MOST_TRIES):
            force, approach, radius = 1e-9, 0.0, 0.0
            for p in range(solve_wheels(contact)):
                patch = patch_of(contact, contact.strips[p])
                force += patch.normal_force
                approach += patch.normal_force * patch.approach
                radius += patch.normal_force * patch.z
            hertz_step = approach / force * ((wheelset.load / force) ** (2 / 3) - 1) if force > 1 else _LARGEST_STEP
            wheel.z += min(hertz_step, _LARGEST_STEP)
            picture.z[k], picture.radius[k] = wheel.z, radius / force
            if abs(force / wheelset.load - 1) < _LOAD_TOLERANCE:
                break


@kernel
def _roll(contact: Contact, law: Record, wheelset: Record, picture: Record, wear: np.ndarray) -> None:
    """Roll at each shift for as long as a swaying wheelset stays there, on straights and in curves."""
    wheel, rules, last = contact.wheels[0], contact.rules[0], SHIFTS.size - 1
    free_rolling = 2 * wheelset.half_spacing * picture.radius[last // 2] * wheelset.curvature
    picture.curve_shift, previous = SHIFTS[last], 0.0
    for k in range(last // 2 + 1, last + 1):
        difference = picture.radius[k] - picture.radius[last - k]
        if difference >= wheelset.steering * free_rolling and difference > previous:
            beyond = (difference - wheelset.steering * free_rolling) / (difference - previous)
            picture.curve_shift = SHIFTS[k] - beyond * (SHIFTS[1] - SHIFTS[0])
            break
        previous = difference

    density = (SHIFTS[1] - SHIFTS[0]) / (np.sqrt(2 * np.pi) * wheelset.sway)
    wheel.velocity[1] = wheelset.lateral_creep * wheel.velocity[0]
    for side in (0, 1, -1):  # on a straight, as the outer wheel, as the inner wheel
        share = wheelset.curved_share if side else 1 - wheelset.curved_share
        for k in range(SHIFTS.size):
            weight = share * density * np.exp(-0.5 * ((SHIFTS[k] - side * picture.curve_shift) / wheelset.sway) ** 2)
            if weight < _LEAST_WEIGHT:
                continue
            wheel.y, wheel.z = SHIFTS[k], picture.z[k]
            wheel.spin = 2 * wheel.velocity[0] / (picture.radius[k] + picture.radius[last - k] + side * free_rolling)
            pressure = 0.0
            for p in range(solve_wheels(contact)):
                strips = contact.strips[p]
                patch = patch_of(contact, strips)
                pressure = max(pressure, patch.pressure_per_length * patch.longest)
                wear_strips(strips, patch, rules, law)
                for rail in range(2):
                    if side != 2 * rail - 1:
                        deposit(wear[rail], strips, law.strip_wear, rules.strips, patch.rail_arc, weight)
            picture.pressure += weight * pressure * (0.5 if side else 1.0)
    wheel.velocity[1] = 0.0
