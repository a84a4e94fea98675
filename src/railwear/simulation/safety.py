"""Limits on a run's safety indices."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field, PositiveFloat

from railwear.files.settings import Settings
from railwear.vehicles.schema import Slider, Vehicle


class SafetyLimits(Settings):
    """The defaults follow GB/T 5599-2019, second-hand; the unloading limit, for over 160 km/h, is recalled."""

    y_over_q: PositiveFloat = Field(0.8, description="As a 2 m mean.")
    unloading: PositiveFloat = Field(0.8, description="Share of the static wheel load.")
    axle_force_kn: PositiveFloat | None = Field(None, description="By default 15 kN + a third of the axle load.")
    body_acceleration_m_s2: PositiveFloat = Field(2.5, description="Of any vehicle but a wagon.")
    wagon_lateral_m_s2: PositiveFloat = Field(4.9, description="A vehicle with friction damping counts as a wagon.")
    wagon_vertical_m_s2: PositiveFloat = 6.9

    def on_peaks(self, vehicle: Vehicle) -> dict[str, float]:
        """The limit on each index of `Indices.summary` that has one."""
        is_wagon = any(isinstance(element, Slider) for element in vehicle.elements.values())
        return {
            "peak_y_over_q": self.y_over_q,
            "peak_unloading": self.unloading,
            "peak_axle_force_kn": self.axle_force_kn or 15 + vehicle.axle_load_n / 3e3,
            "peak_body_lateral_m_s2": self.wagon_lateral_m_s2 if is_wagon else self.body_acceleration_m_s2,
            "peak_body_vertical_m_s2": self.wagon_vertical_m_s2 if is_wagon else self.body_acceleration_m_s2,
        }

    def worst_share(self, peaks: Mapping[str, np.ndarray], vehicles: Sequence[Vehicle]) -> float:
        """The highest share of any limit, for `peaks` that have a value for each vehicle."""
        return max(
            float(peaks[name][i] / limit)
            for i, vehicle in enumerate(vehicles)
            for name, limit in self.on_peaks(vehicle).items()
        )
