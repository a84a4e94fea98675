"""The time loop: step the dynamics, wear the rails and wheels, and record."""

from typing import NamedTuple

import numpy as np

from railwear.contact.records import Contact, patch_of
from railwear.dynamics.records import Model
from railwear.dynamics.step import advance
from railwear.kernels.compiled import entry_point, kernel
from railwear.wear.archard import wear_strips
from railwear.wear.bins import deposit
from railwear.wear.fatigue import deposit_fatigue
from railwear.wear.samples import take_contact_details, take_sample

# Wear is summed every so many steps: about every 7 cm, a fifteenth of the shortest irregularity, within these counts.
_WEAR_SPACING, _STEPS_PER_WEAR = 0.07, (2, 4)


class Ledger(NamedTuple):
    """Wear so far, as depth times hardness times distance rolled, in the form that `bins` keeps."""

    law: np.ndarray
    edges: np.ndarray  # stations between the stretches of track that are summed separately
    stretch: np.ndarray  # that each axle is on; -1 before the first
    rolled: np.ndarray  # by all axles, per stretch
    rails: np.ndarray  # stretch, side, bin
    wheels: np.ndarray  # wheel, bin
    fatigue_laws: np.ndarray  # one, or none
    fatigue: np.ndarray  # stretch, side, damage or shakedown index, bin


@entry_point
def roll_on(
    model: Model,
    contact: Contact,
    ledger: Ledger,
    until: float,
    sensor_map: np.ndarray,
    samples: np.ndarray,
    steps_per_sample: int,
    contact_details: bool,
) -> int:
    """Run until the car's middle reaches `until` [m], `samples` is full or the run fails; count the samples."""
    state = model.state[0]
    taken, rolled = 0, state.target_speed * state.step
    steps_per_wear = min(max(int(_WEAR_SPACING / rolled), _STEPS_PER_WEAR[0]), _STEPS_PER_WEAR[1])
    while taken < samples.size and state.distance < until:
        advance(model, contact)
        if state.outcome:
            break
        if state.steps % steps_per_wear == 0:
            _wear(model, contact, ledger, state.speed * state.step * steps_per_wear)
        if state.steps % steps_per_sample == 0:
            take_sample(samples[taken], model, contact, sensor_map)
            if contact_details:
                take_contact_details(samples[taken], model, contact)
            taken += 1
    return taken


@kernel
def _wear(model: Model, contact: Contact, ledger: Ledger, distance: float) -> None:
    """Add the wear of rolling `distance` [m] as the wheels now stand."""
    state, rules, law = model.state[0], contact.rules[0], ledger.law[0]
    stretches = ledger.rolled.size
    for a in range(model.axles.size):
        s = state.distance + model.axles[a].offset
        while ledger.stretch[a] < stretches and s >= ledger.edges[ledger.stretch[a] + 1]:
            ledger.stretch[a] += 1
        if 0 <= ledger.stretch[a] < stretches:
            ledger.rolled[ledger.stretch[a]] += distance
    for p in range(state.patches):
        strips = contact.strips[p]
        patch = patch_of(contact, strips)
        stretch = ledger.stretch[strips.wheel // 2]
        if 0 <= stretch < stretches:
            wear_strips(strips, patch, rules, law)
            on_rail, on_wheel = ledger.rails[stretch, strips.wheel % 2], ledger.wheels[strips.wheel]
            deposit(on_rail, strips, law.strip_wear, rules.strips, patch.rail_arc, distance)
            deposit(on_wheel, strips, law.strip_wear, rules.strips, patch.wheel_arc, distance)
            if ledger.fatigue_laws.size:
                bins = ledger.fatigue[stretch, strips.wheel % 2]
                deposit_fatigue(bins, strips, patch, rules.strips, ledger.fatigue_laws[0], distance)
