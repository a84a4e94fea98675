"""Limits on a run's safety indices."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field, PositiveFloat

from railwear.files.settings import Settings


class SafetyLimits(Settings):
    """The defaults follow GB/T 5599-2019, second-hand; the unloading limit, for over 160 km/h, is recalled."""

    y_over_q: PositiveFloat = Field(0.8, description="As a 2 m mean.")
    unloading: PositiveFloat = Field(0.8, description="Share of the static wheel load.")
    axle_force_kn: PositiveFloat | None = Field(None, description="By default 15 kN + a third of the axle load.")
    body_acceleration_m_s2: PositiveFloat = 2.5

    def on_peaks(self, axle_load: float) -> dict[str, float]:
        """The limit on each index of `Indices.summary` that has one, for a static axle load [N]."""
        return {
            "peak_y_over_q": self.y_over_q,
            "peak_unloading": self.unloading,
            "peak_axle_force_kn": self.axle_force_kn or 15 + axle_load / 3e3,
            "peak_body_lateral_m_s2": self.body_acceleration_m_s2,
            "peak_body_vertical_m_s2": self.body_acceleration_m_s2,
        }

    def worst_share(self, peaks: Mapping[str, np.ndarray], axle_loads: Sequence[float]) -> float:
        """The highest share of any limit, for `peaks` that have a value for each vehicle."""
        return max(
            float(peaks[name][i] / limit)
            for i, axle_load in enumerate(axle_loads)
            for name, limit in self.on_peaks(axle_load).items()
        )
