"""What a user chooses about wear."""

from typing import Literal, Self

from pydantic import Field, PositiveFloat, model_validator

from railwear.files.settings import Settings

STEEL_DENSITY = 7850.0  # kg/m3
UNCALIBRATED = "Wear depths are uncalibrated: use them to compare designs, not as absolute values."


class Calibration(Settings):
    """What `railwear calibrate` found. It counts only while the wear's `scale` is the one that was fitted."""

    scale: PositiveFloat
    interval: tuple[PositiveFloat, PositiveFloat] = Field(description="Of the scale, at 95 %.")
    curves: int = Field(ge=1)
    left_out_error_pct: float = Field(ge=0, description="The mean, on curves left out of the fit.")
    source: str = Field(description="The name of the table of measurements.")


class WearChart(Settings):
    """Archard's coefficient [-] by region of Jendel's chart. The defaults are recalled [R], not verified."""

    mild: PositiveFloat = Field(5e-4, description="Slip slower than severe_from_m_s.")
    severe: PositiveFloat = 35e-4
    oxidative: PositiveFloat = Field(5e-4, description="Slip faster than severe_to_m_s.")
    seizure: PositiveFloat = Field(350e-4, description="Pressure above seizure_share of the hardness.")
    severe_from_m_s: PositiveFloat = 0.2
    severe_to_m_s: PositiveFloat = 0.7
    seizure_share: PositiveFloat = 0.8

    @model_validator(mode="after")
    def _speeds_are_in_order(self) -> Self:
        if self.severe_from_m_s > self.severe_to_m_s:
            raise ValueError("severe_from_m_s must not exceed severe_to_m_s")
        return self


class WearSettings(Settings):
    """The wear law and the steels."""

    law: Literal["jendel", "energy", "usfd"] = Field(
        "jendel", description="Archard's law with the chart; with one coefficient on the frictional work; or USFD."
    )
    energy_coefficient: PositiveFloat = Field(5e-4, description="Archard's k for the energy law; the mild value.")
    chart: WearChart = WearChart()
    scale: PositiveFloat = Field(1, description="Multiplies every coefficient; 1 is the dry laboratory chart.")
    rail_hardness_gpa: float = Field(2.94, ge=1, le=10, description="300 HB.")
    wheel_hardness_gpa: float = Field(2.94, ge=1, le=10)
    calibration: Calibration | None = Field(None, description="Written by railwear calibrate.")

    @property
    def softer_hardness_gpa(self) -> float:
        return min(self.rail_hardness_gpa, self.wheel_hardness_gpa)

    @property
    def note(self) -> str:
        """How far the depths can be trusted."""
        fit = self.calibration
        if fit is None or fit.scale != self.scale:
            return UNCALIBRATED
        return (
            f"Wear depths are calibrated on {fit.curves} curves of {fit.source}: the scale is {fit.scale:.3g} "
            f"({fit.interval[0]:.3g} to {fit.interval[1]:.3g}), and curves left out of the fit were missed by "
            f"{fit.left_out_error_pct:.0f} % on average."
        )
