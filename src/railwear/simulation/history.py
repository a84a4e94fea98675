"""Reading the result of a `Service`: wear after any tonnage, each rail's life, and what the passages met."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from railwear.profiles.rail_wear import RailWear
from railwear.simulation.cracks import CENTRAL
from railwear.simulation.limits import WearLimits
from railwear.simulation.request import Arrays
from railwear.simulation.service import PEAKS

ENDS = ("side wear", "vertical wear", "total wear", "fatigue")
"""What can end a life. Where grinding took most of the metal, a limit of wear is named "grinding" instead."""
_FIRST_PASSAGES = 3  # one for each age of wheel


class Life(NamedTuple):
    """The tonnes that a rail carries, and what ends it. Infinity and no name if it outlasts the simulation."""

    tonnes: float
    limit: str


@dataclass(frozen=True)
class History:
    """Nothing here is carried on at a mean rate: every figure lies between two states that were simulated."""

    arrays: Arrays

    @property
    def tonnes(self) -> np.ndarray:
        """Of each row."""
        return self.arrays["tonnes"]

    @property
    def horizon(self) -> float:
        """The service's `tonnes`."""
        return float(self.arrays["horizon"])

    @property
    def longest(self) -> float:
        """The tonnes up to which a rail that had not worn out was followed."""
        return float(self.arrays["longest"])

    @cached_property
    def limits(self) -> WearLimits:
        total, vertical, side, _ = self.arrays["limits_mm"].tolist()
        return WearLimits(total_mm=total, vertical_mm=vertical, side_mm=side)

    def limit_shares(self, side: int, growth: int = CENTRAL) -> np.ndarray:
        """By each of ENDS and by row: the share of that limit used at the worst section."""
        wear = RailWear(*(self.arrays[name][..., side] for name in RailWear._fields))
        cracked = 1e3 * self.arrays["cracks"][:, growth, :, side] / self.arrays["limits_mm"][3]
        return np.array([*self.limits.shares(wear), cracked]).max(axis=2)

    def ends(self, side: int, growth: int = CENTRAL) -> np.ndarray:
        """For each of ENDS, the tonnes at which it is reached, or infinity."""
        return np.array([first_reached(self.tonnes, shares) for shares in self.limit_shares(side, growth)])

    def worn_out(self, side: int) -> float:
        """The tonnes at which the rail has lost all the metal that it may, cracked or not; or infinity."""
        return float(self.ends(side)[:-1].min())

    def life(self, side: int, growth: int = CENTRAL) -> Life:
        """`growth` is an index into the cracks' GROWTH_FACTORS."""
        ends = self.ends(side, growth)
        tonnes, limit = float(ends.min()), ENDS[ends.argmin()]
        if np.isinf(tonnes):
            return Life(tonnes, "")
        return Life(tonnes, "grinding" if limit != "fatigue" and self.ground_share(side) > 0.5 else limit)

    def ground_share(self, side: int) -> float:
        """Of the metal that the rail has lost in the end, where it has lost most."""
        ground, lost = (self.arrays[name][-1, :, side] for name in ("ground", "area"))
        return float(ground[lost.argmax()] / max(lost.max(), 1e-30))

    def at(self, name: str, side: int, tonnes: float) -> np.ndarray:
        """By zone, one rail's `side`, `vertical`, `deepest`, `area` or `ground` [m, m2]. It stops when worn out."""
        tonnes = min(tonnes, self.worn_out(side))
        return np.array([np.interp(tonnes, self.tonnes, column) for column in self.arrays[name][..., side].T])

    def wear(self, side: int, tonnes: float) -> RailWear:
        """By zone, as `at`."""
        return RailWear(*(self.at(name, side, tonnes) for name in RailWear._fields))

    def wear_with_renewals(self, side: int, tonnes: float) -> RailWear:
        """By zone, summed over rails that are each renewed when worn out, and each wear as the first one did."""
        life = self.worn_out(side)
        lives, rest = divmod(tonnes, life) if 0 < life < tonnes else (0, tonnes)
        return RailWear(*(lives * np.array(self.wear(side, life)) + self.wear(side, rest)))

    def crack(self, side: int, tonnes: float, growth: int = CENTRAL) -> float:
        """The deepest crack [m] that the rail has had by then."""
        return float(np.interp(tonnes, self.tonnes, self.arrays["cracks"][:, growth, :, side].max(axis=1)))

    def peaks(self, entry: int) -> dict[str, np.ndarray]:
        """By index, its peak in each passage of one entry of the traffic."""
        passages = self.arrays.get("passages", np.zeros((0, 2 + len(PEAKS))))
        return dict(zip(PEAKS, passages[passages[:, 0] == entry, 2:].T, strict=True))

    def usual_pressure_mpa(self, entry: int) -> float:
        """The sustained pressure of that entry's middling passage on the rails as they start.

        Later passages do not count: simulated wear leaves small edges, which plastic flow would round off.
        """
        pressures = self.peaks(entry)["sustained_pressure_mpa"]
        return float(np.median(pressures[:_FIRST_PASSAGES])) if pressures.size else 0.0


def first_reached(tonnes: np.ndarray, shares: np.ndarray) -> float:
    """The tonnes at which a history first reaches 1; infinity if it never does."""
    if shares.max() < 1:
        return np.inf
    row = int(np.argmax(shares >= 1))
    span = slice(max(row - 1, 0), row + 1)
    return float(np.interp(1, shares[span], tonnes[span]))
