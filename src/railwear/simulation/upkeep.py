"""What is done to the rails between trains: any regime of grinding, and the plain one of a line."""

from typing import ClassVar, Protocol

import numpy as np
from pydantic import Field

from railwear.files.settings import Settings
from railwear.simulation.cracks import Cracks
from railwear.simulation.removal import WearingRails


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
    """Both rails are ground down by an even depth. They keep the shape that they have worn to."""

    reshapes: ClassVar[bool] = False

    interval_mt: float = Field(ge=1, le=1000)
    depth_mm: float = Field(0.2, ge=0.02, le=2, description="[E] Of each grinding.")

    def due(self, side: int, number: int) -> float:
        return 1e6 * self.interval_mt * (number + 1)

    def grind(self, rails: WearingRails, cracks: Cracks, side: int, number: int) -> np.ndarray:
        depths = np.zeros_like(rails.inward)
        depths[:, side] = 1e-3 * self.depth_mm * rails.upward[:, side]
        rails.lowered[side] += 1e-3 * self.depth_mm
        return depths
