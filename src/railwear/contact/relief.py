"""Two patches of one wheel lie on the same steel, so each carries less than it would alone.

References
----------
Johnson, Contact Mechanics, Cambridge University Press, 1985, section 3.2.
"""

import numpy as np

from railwear.contact.elasticity import CONTACT_MODULUS
from railwear.contact.records import Contact, patch_of
from railwear.kernels.compiled import Record, kernel

_SWEEPS = 3


@kernel
def _influence(patch: Record, other: Record) -> float:
    """Mean deflection of one patch per unit force on another [m/N], after Boussinesq."""
    square = (patch.rail_arc - other.rail_arc) ** 2 + (patch.a**2 + other.a**2) / 5
    alignment = max(patch.cos_angle * other.cos_angle + patch.sin_angle * other.sin_angle, 0.0)
    return alignment / (np.pi * CONTACT_MODULUS * np.sqrt(square))


@kernel
def relieve(contact: Contact, strips: np.ndarray) -> None:
    """Reduce the forces of one wheel's patches for the deflection that other overlaps cause under them."""
    for p in range(strips.size):
        patch = patch_of(contact, strips[p])
        patch.normal_force = patch.elastic_force
    for _ in range(_SWEEPS):
        for p in range(strips.size):
            patch, deflection = patch_of(contact, strips[p]), 0.0
            for q in range(strips.size):
                if strips[q].overlap != strips[p].overlap:
                    other = patch_of(contact, strips[q])
                    deflection += other.normal_force * _influence(patch, other)
            patch.normal_force = patch.elastic_force * max(1 - deflection / (0.8 * patch.approach), 0.0)
    for p in range(strips.size):
        patch = patch_of(contact, strips[p])
        patch.elastic_force = patch.normal_force
