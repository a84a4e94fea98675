"""Fatigue cracks across a rail's head: started by damage, deepened by more, and cut back by wear and grinding."""

from dataclasses import dataclass

import numpy as np
from pydantic import Field

from railwear.files.settings import Settings

GROWTH_FACTORS = (0.65, 1.0, 1.65)
"""On `growth_mm`: the slowest, the central and the fastest growth. Every evolution follows all three.

They stand for the scatter of Dutch eddy-current readings, which docs/validation.md sets beside the simulated growth."""
CENTRAL = 1


class CrackSettings(Settings):
    """Head checks in R260 rail."""

    growth_mm: float = Field(
        0.75, ge=0, le=10, description="Of a crack's depth for each further damage of 1; set by Dutch readings."
    )
    layer_mm: float = Field(
        0.75,
        gt=0,
        le=5,
        description="[E] Losing this much sound metal undoes a damage of 1; taken to equal the growth.",
    )
    limit_mm: float = Field(
        8, gt=0, le=15, description="[E] A deeper crack ends the life. With 8, wear governs in sharp curves."
    )


@dataclass(frozen=True)
class Cracks:
    """At each place: the summed damage, at most 1, and the crack's depth [m]. The first axis is GROWTH_FACTORS."""

    damage: np.ndarray
    depth: np.ndarray

    @classmethod
    def none(cls, shape: tuple[int, ...]) -> "Cracks":
        return cls(*np.zeros((2, len(GROWTH_FACTORS), *shape)))

    def after_traffic(self, damage: np.ndarray, wear: np.ndarray, settings: CrackSettings) -> "Cracks":
        """With `damage` [-] and `wear` [m] that came at steady rates.

        A sound place gains damage - wear / layer until it has 1. From then on its crack deepens by
        growth x damage - wear. Wear takes the crack first, and then the damaged layer.
        """
        layer, room = 1e-3 * settings.layer_mm, 1 - self.damage
        gained = damage - wear / layer
        cracked_share = np.where(room > 0, np.clip(1 - room / np.maximum(gained, 1e-30), 0, 1), 1)
        growth = 1e-3 * settings.growth_mm * np.multiply.outer(GROWTH_FACTORS, damage)
        depth = self.depth + cracked_share * (growth - wear)
        lost = np.where(self.depth > 0, np.minimum(depth, 0) / layer, gained)
        return Cracks(np.clip(self.damage + np.where(gained > 0, gained, lost), 0, 1), np.maximum(depth, 0))

    def after_grinding(self, depths: np.ndarray, settings: CrackSettings) -> "Cracks":
        """Once `depths` [m] are ground off."""
        left = self.depth - depths
        damage = np.maximum(self.damage + np.minimum(left, 0) / (1e-3 * settings.layer_mm), 0)
        return Cracks(damage, np.maximum(left, 0))
