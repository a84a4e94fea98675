"""One contact at a time, from Python, through the kernels that the simulator runs."""

import numpy as np

from railwear.contact import records
from railwear.contact.fastsim import march_strips, set_build_up, set_work
from railwear.contact.records import Contact
from railwear.contact.settings import ContactSettings
from railwear.contact.solver import solve_wheels
from railwear.contact.strips import elliptical_strips, fit_ellipse, load_patch, measure_strips
from railwear.kernels.compiled import entry_point
from railwear.kernels.layout import column, columns

_STRIP_FIELDS = ("half_length", "offset", "width")
_LOWERING_STEP, _MOST_STEPS, _HALVINGS = 2e-4, 1000, 26


@entry_point
def _solve_ellipse(contact: Contact, a: float, b: float) -> None:
    elliptical_strips(contact.strips[0], contact.rules[0].strips, a, b)
    measure_strips(contact.strips[0], contact.rules[0].strips, column(contact.patches[0], 0))
    patch = columns(contact.patches[0], 0)
    fit_ellipse(patch)
    load_patch(patch, patch.normal_force)
    set_build_up(patch)
    march_strips(contact, 1)
    set_work(patch)


def roll_ellipse(
    a: float, b: float, normal_force: float, creepage: tuple[float, float, float], settings: ContactSettings
) -> Contact:
    """A workspace with one elliptical patch [m, N], solved under longitudinal, lateral [-] and spin [1/m] creepage."""
    contact = records.make_contact(settings, np.zeros(0, records.RAIL), np.zeros(0, records.WHEEL_SHAPE), 1)
    patch = contact.patches[0]
    patch["creep_x"], patch["creep_y"], patch["spin_creep"] = creepage
    patch["friction"], patch["normal_force"], contact.wheels["patches"] = settings.friction, normal_force, 1
    _solve_ellipse(contact, float(a), float(b))
    return contact


@entry_point
def _lower(contact: Contact, load: float, step: float, steps: int) -> bool:
    """Step the first wheel down until it carries `load`, then close in on that by halves. With no steps, only solve."""
    wheel, halvings = contact.wheels[0], 0
    for _ in range(steps + 1):
        solve_wheels(contact)
        too_deep = -contact.motion[0].force_z[0] > load
        if halvings == _HALVINGS or not steps:
            return True
        if too_deep or halvings:
            step, halvings = step / 2, halvings + 1
        wheel.z += -step if too_deep else step
    return False


def wheel_force(contact: Contact) -> np.ndarray:
    """Solve the workspace's one wheel as it stands, and return the total force on it [N]."""
    _lower(contact, 0.0, 0.0, 0)
    return np.array([contact.motion[0][f"force_{axis}"][0] for axis in "xyz"], float)


def lower_wheel(contact: Contact, load: float) -> np.ndarray:
    """Lower the workspace's one wheel until the rail carries `load` [N] vertically; then as wheel_force."""
    wheel = contact.wheels[0]
    wheel["z"] = -contact.shapes[wheel["shape"]]["pivot_z"] - 0.06
    if not _lower(contact, float(load), _LOWERING_STEP, _MOST_STEPS):
        raise ValueError("the wheel does not meet the rail")
    return wheel_force(contact)


def solved_patches(contact: Contact) -> np.ndarray:
    """A float64 record for each patch of the workspace's one wheel: the fields of PATCHES, and its strips."""
    count, strips = contact.wheels["patches"][0], contact.rules["strips"][0]
    figures = {name: contact.patches[name][:count, 0] for name in contact.patches.dtype.names or ()}
    figures |= {name: contact.strips[name][:count, :strips] for name in _STRIP_FIELDS}
    patches = np.zeros(count, [(name, float, values.shape[1:]) for name, values in figures.items()])
    for name, values in figures.items():
        patches[name] = values
    return patches
