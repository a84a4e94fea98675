"""What is done to the rails between trains: any regime of grinding, and the plain one of a line."""

from typing import ClassVar, Protocol

import numpy as np
import scipy  # loads ndimage on first use, which one passage never makes
from pydantic import Field

from railwear.files.settings import Settings
from railwear.simulation.cracks import Cracks
from railwear.simulation.removal import WearingRails

_STONES_DEG = (-25, -15, 50, 60)  # [E] surface angles at which the cut begins, is full, is still full, and ends
_BLEND = 2e-3  # m over which a cut runs out


class Upkeep(Protocol):
    """A regime of grinding. It is part of a request, so it is a frozen dataclass or settings."""

    @property
    def reshapes(self) -> bool:
        """Whether a grinding changes the shape that the wheels meet, so that the traffic must stop for it."""

    def due(self, side: int, number: int) -> float:
        """The tonnes at which a rail has its grinding of that `number`, counted from 0; infinity for never."""

    def grind(self, rails: WearingRails, cracks: Cracks, side: int, number: int) -> np.ndarray:
        """Grind one rail in every zone, and return the depths [m] taken off along the normal, on the rails' grid."""


class PreventiveGrinding(Settings):
    """An even layer is ground off the top and the gauge corner of both rails. Their shape stays as it has worn."""

    reshapes: ClassVar[bool] = False

    interval_mt: float = Field(ge=1, le=1000)
    depth_mm: float = Field(0.2, ge=0.02, le=2, description="[E] Of each grinding.")

    def due(self, side: int, number: int) -> float:
        return 1e6 * self.interval_mt * (number + 1)

    def grind(self, rails: WearingRails, cracks: Cracks, side: int, number: int) -> np.ndarray:
        depths = np.zeros_like(rails.inward)
        reached = np.interp(np.degrees(rails.angle[:, side]), _STONES_DEG, (0, 1, 1, 0))
        depths[:, side] = scipy.ndimage.gaussian_filter1d(1e-3 * self.depth_mm * reached, _BLEND / rails.grid.step)
        rails.remove(depths)
        return depths
