"""The wear that ends a rail's life."""

import numpy as np
from pydantic import Field

from railwear.files.settings import Settings
from railwear.profiles.rail_wear import RailWear


class WearLimits(Settings):
    """What ends a rail's life. The defaults are recalled [R]: light damage of 60 kg/m rail, up to 120 km/h."""

    total_mm: float = Field(14, gt=0, le=25)
    vertical_mm: float = Field(9, gt=0, le=15)
    side_mm: float = Field(14, gt=0, le=20)

    def used(self, wear: RailWear) -> np.ndarray:
        """The share of the nearest limit that has been worn away."""
        shares = wear.total / self.total_mm, wear.vertical / self.vertical_mm, wear.side / self.side_mm
        return 1e3 * np.max(shares, axis=0)
