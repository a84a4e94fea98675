"""Wear summed onto bins of arc length.

A strip wears evenly over its width, so only the steps in depth at its edges are stored, and a running sum
turns them into each bin's mean depth. No wear is lost, and strips wider than a bin leave no gaps.
"""

import numpy as np

from railwear.contact.blending import RailSections
from railwear.kernels.compiled import Record, kernel
from railwear.kernels.layout import record
from railwear.profiles import Profile

BIN = 0.25e-3
STEPS = record(height="f8", moment="f8")
"""Of the steps within one bin: their sum, and that of each times its place, which counts bins."""


def bin_count(*profiles: Profile | RailSections) -> int:
    """Enough bins for the longest profile, with room for the step after its end."""
    return int(max(profile.arc.max() for profile in profiles) / BIN) + 3


@kernel
def _add_step(steps: np.ndarray, arc: float, height: float) -> None:
    position = min(max(arc / BIN, 0.0), steps.size - 2.0)
    step = steps[np.uint32(position)]
    step.height += height
    step.moment += height * position


@kernel
def deposit(steps: np.ndarray, strips: Record, depths: np.ndarray, count: int, centre: float, weight: float) -> None:
    """Add `weight` times each strip's depth, with the patch's reference point at the arc `centre` [m]."""
    edge, previous = centre + strips.offset[0] - 0.5 * strips.width[0], 0.0
    for j in range(count):
        _add_step(steps, edge, weight * depths[j] - previous)
        edge, previous = edge + strips.width[j], weight * depths[j]
    _add_step(steps, edge, -previous)


def bin_means(steps: np.ndarray) -> np.ndarray:
    """Mean depth in each bin along the last axis."""
    return np.cumsum(steps["height"], axis=-1) - steps["moment"] + steps["height"] * np.arange(steps.shape[-1])


def bin_depths(steps: np.ndarray) -> np.ndarray:
    """As `bin_means`, with the rounding left by the running sum removed."""
    depths = bin_means(steps)
    return np.where(depths > 1e-9 * depths.max(axis=-1, keepdims=True), depths, 0.0)


def on_profile(depths: np.ndarray, profile: Profile) -> np.ndarray:
    """One row of bins, interpolated onto a profile's points."""
    return np.interp(profile.arc, BIN * (np.arange(depths.size) + 0.5), depths)
