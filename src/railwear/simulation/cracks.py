"""Fatigue cracks across a rail's head: started by damage, deepened by more, and cut back by wear and grinding."""

from dataclasses import dataclass

import numpy as np
from pydantic import Field

from railwear.files.settings import Settings
from railwear.simulation.grinding import Cut


class CrackSettings(Settings):
    """All three are assumptions [E], of the size recalled for head checks in R260 rail."""

    growth_mm: float = Field(0.2, ge=0, le=10, description="Of a crack's depth, for each further damage of 1.")
    layer_mm: float = Field(0.2, gt=0, le=5, description="Losing this much sound metal undoes a damage of 1.")
    limit_mm: float = Field(3, gt=0, le=15, description="A deeper crack ends the rail's life.")


@dataclass(frozen=True)
class Cracks:
    """At each of a rail's points: the summed damage, at most 1, and the crack's depth [m]."""

    damage: np.ndarray
    depth: np.ndarray

    @classmethod
    def none(cls, points: int) -> "Cracks":
        return cls(np.zeros(points), np.zeros(points))

    def after_traffic(self, damage: np.ndarray, wear: np.ndarray, settings: CrackSettings) -> "Cracks":
        """With `damage` and `wear` [m] that came at steady rates. Wear takes the crack first, and then the layer."""
        layer, room = 1e-3 * settings.layer_mm, 1 - self.damage
        gained = damage - wear / layer
        cracked_share = np.where(room > 0, np.clip(1 - room / np.maximum(gained, 1e-30), 0, 1), 1)
        depth = self.depth + cracked_share * (1e-3 * settings.growth_mm * damage - wear)
        lost = np.where(self.depth > 0, np.minimum(depth, 0) / layer, gained)
        return Cracks(np.clip(self.damage + np.where(gained > 0, gained, lost), 0, 1), np.maximum(depth, 0))

    def after_grinding(self, cut: Cut, settings: CrackSettings) -> "Cracks":
        """On the ground rail's points."""
        left = self.depth - cut.depths
        damage = np.maximum(self.damage + np.minimum(left, 0) / (1e-3 * settings.layer_mm), 0)
        nearest = cut.origins.round().astype(int)
        return Cracks(damage[nearest], np.maximum(left, 0)[nearest])
