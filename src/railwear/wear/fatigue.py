"""Rolling contact fatigue of one wheel pass: Burstow's T-gamma damage and Ekberg's surface shakedown index.

Both are spread across the patch as its length is, so that they have their full value at its middle. Burstow's
constants are for dry rails. A film protects from damage as it does from wear [E], since both come from shearing the
surface.

References
----------
Burstow, Whole Life Rail Model application and development, RSSB T115 (2004); the constants are recalled [R].
Ekberg, Kabo and Andersson, Fatigue Fract. Eng. Mater. Struct. 25 (2002) 899-909; likewise.
"""

from typing import Self

import numpy as np
from pydantic import Field, PositiveFloat, model_validator

from railwear.contact.settings import MAX_STRIPS
from railwear.files.settings import Settings
from railwear.kernels.compiled import Record, kernel
from railwear.kernels.lanes import WIDTH
from railwear.kernels.layout import aligned_zeros, columns, record
from railwear.wear.archard import film_factor
from railwear.wear.bins import deposit

_CONSTANTS = ("threshold_n", "peak_n", "worn_away_n", "peak_damage", "shear_yield_mpa")

FATIGUE = record(spread=("f4", MAX_STRIPS), **dict.fromkeys(_CONSTANTS, "f8"))


class FatigueSettings(Settings):
    """The defaults are for R260 rail, recalled [R] and not verified."""

    threshold_n: float = Field(15, ge=0, description="The T-gamma below which a pass does no damage.")
    peak_n: PositiveFloat = Field(65, description="The T-gamma that does most.")
    worn_away_n: PositiveFloat = Field(175, description="The T-gamma beyond which wear outruns the damage.")
    peak_damage: float = Field(1e-5, gt=0, le=1e-3, description="Of one wheel pass; a crack starts at a sum of 1.")
    shear_yield_mpa: PositiveFloat = Field(300, description="Of the shakedown index.")

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if not self.threshold_n < self.peak_n < self.worn_away_n:
            raise ValueError("threshold_n, peak_n and worn_away_n must rise in that order")
        return self


def make_fatigue(settings: FatigueSettings | None) -> np.ndarray:
    """One FATIGUE record, or none where fatigue is not asked for."""
    laws = aligned_zeros(int(settings is not None), FATIGUE)
    for name in _CONSTANTS if settings else ():
        laws[name] = getattr(settings, name)
    return laws


@kernel
def t_gamma_damage(patch: Record, law: Record) -> float:
    """Damage [-] of one pass. Only a driving wheel opens cracks.

    The function's negative branch stands for wear, and is left out since wear cuts the cracks back itself.
    """
    if patch.force_x <= 0:
        return 0.0
    t_gamma = abs(patch.force_x * patch.creep_x) + abs(patch.force_y * patch.creep_y)
    rising = (t_gamma - law.threshold_n) / (law.peak_n - law.threshold_n)
    falling = (law.worn_away_n - t_gamma) / (law.worn_away_n - law.peak_n)
    return law.peak_damage * max(min(rising, falling), 0.0)


@kernel
def shakedown_index(patch: Record, law: Record) -> float:
    """The used friction less the shear yield stress over the peak pressure [-]. Above 0 the surface ratchets."""
    used_friction = np.sqrt(patch.force_x**2 + patch.force_y**2) / max(patch.normal_force, 1.0)
    return used_friction - 1e6 * law.shear_yield_mpa / max(patch.pressure_per_length * patch.longest, 1.0)


@kernel
def deposit_fatigue(bins: np.ndarray, strips: Record, patch: Record, count: int, law: Record, distance: float) -> None:
    """Add the damage to the first row of `bins` and any positive index to the second, times `distance`."""
    for j in range(0, count, WIDTH):
        columns(law, j).spread = columns(strips, j).half_length / patch.longest
    for row in range(2):
        amount = shakedown_index(patch, law) if row else t_gamma_damage(patch, law) * film_factor(patch.friction)
        if amount > 0:
            deposit(bins[row], strips, law.spread, count, patch.rail_arc, amount * distance)
