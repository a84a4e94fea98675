"""What one passage leaves on two rails of given steels, as means along the track."""

from typing import NamedTuple

import numpy as np

from railwear.wear.passage import Passage
from railwear.wear.steels import Steel


class Marks(NamedTuple):
    """Each by side and bin of the rail's arc, for one passage of the vehicle."""

    wear: np.ndarray
    """Depth [m]."""
    damage: np.ndarray
    """Of fatigue; a crack starts at a sum of 1. Zero unless the passage followed fatigue."""
    shakedown: np.ndarray
    """The positive shakedown indices of the wheels on that side, summed. Likewise."""

    @classmethod
    def of(cls, passage: Passage, steels: tuple[Steel, Steel]) -> "Marks":
        wear = passage.mean_rail_wear * [[steel.wear_factor()] for steel in steels]
        if not passage.rail_fatigue.size:
            return cls(wear, np.zeros_like(wear), np.zeros_like(wear))
        fatigue = np.average(passage.rail_fatigue, axis=0, weights=np.diff(passage.edges))
        return cls(wear, fatigue[:, 0] * [[steel.damage_factor] for steel in steels], fatigue[:, 1])
