"""What a user chooses about wear."""

from typing import TYPE_CHECKING, Literal, NamedTuple, Self

from pydantic import Field, PositiveFloat, model_validator

from railwear.files.settings import Settings
from railwear.wear.calibration import Calibration
from railwear.wear.steels import REFERENCE_HARDNESS_GPA, Steel

UNCALIBRATED = "Wear depths are uncalibrated: use them to compare designs, not as absolute values."


class WearLaw(NamedTuple):
    """A law's form, and the scales that bring it from the dry laboratory to track in the open."""

    top_scale: float
    face_scale: float
    has_chart: bool = False
    by_work_per_area: bool = False


LAWS = {
    "jendel": WearLaw(0.18, 0.06, has_chart=True),
    "energy": WearLaw(0.42, 0.26),
    "usfd": WearLaw(0.355, 0.265, by_work_per_area=True),
}
"""The scales are estimates [E]. Jendel's put a metro's wear into the recalled field ranges, and the others give the
same wear as Jendel's on the reference curve of docs/model.md."""

if TYPE_CHECKING:
    LawName = str
else:
    LawName = Literal[tuple(LAWS)]


class WearChart(Settings):
    """Archard's coefficient [-] by region of Jendel's chart. The defaults are recalled [R], not verified."""

    mild: PositiveFloat = Field(5e-4, description="Slip slower than severe_from_m_s.")
    severe: PositiveFloat = 35e-4
    oxidative: PositiveFloat = Field(5e-4, description="Slip faster than severe_to_m_s.")
    seizure: PositiveFloat = Field(350e-4, description="Pressure above seizure_share of 2.94 GPa.")
    severe_from_m_s: PositiveFloat = 0.2
    severe_to_m_s: PositiveFloat = 0.7
    seizure_share: PositiveFloat = 0.8
    step_width: float = Field(
        0.75, ge=0.01, le=1, description="[E] Each step of k spans twice this share of its speed or pressure."
    )

    @model_validator(mode="after")
    def _speeds_are_in_order(self) -> Self:
        if self.severe_from_m_s > self.severe_to_m_s:
            raise ValueError("severe_from_m_s must not exceed severe_to_m_s")
        return self


class WearSettings(Settings):
    """The wear law and the steels."""

    law: LawName = Field(
        "jendel", description="Archard's law with the chart; with one coefficient on the frictional work; or USFD."
    )
    energy_coefficient: PositiveFloat = Field(5e-4, description="Archard's k for the energy law; the mild value.")
    chart: WearChart = WearChart()
    top_scale: PositiveFloat | None = Field(None, description="Multiplies the law on top of the rail; see `scale`.")
    face_scale: PositiveFloat | None = Field(None, description="The same on the gauge face.")
    scale: PositiveFloat | None = Field(
        None, description="For both; 1 is the dry laboratory law. Unset, each law has its own for track in the open."
    )
    rail_hardness_gpa: float = Field(REFERENCE_HARDNESS_GPA, ge=1, le=10, description="In place of a `rail_grade`.")
    wheel_hardness_gpa: float = Field(REFERENCE_HARDNESS_GPA, ge=1, le=10)
    calibration: Calibration | None = Field(None, description="Written by railwear calibrate.")

    @property
    def scales(self) -> tuple[float, float]:
        """On top of the rail and on its gauge face: as typed, or else as calibrated, or else the law's own."""
        unset = self.calibration if self.calibration and not self.calibration.void_since else LAWS[self.law]
        return self.top_scale or self.scale or unset.top_scale, self.face_scale or self.scale or unset.face_scale

    @property
    def has_typed_scale(self) -> bool:
        return bool(self.top_scale or self.face_scale or self.scale)

    def under(self, law: str) -> Self:
        """With another law, whose scales stand to its own defaults as these do to this one's."""
        (top, face), own, other = self.scales, LAWS[self.law], LAWS[law]
        top, face = top / own.top_scale * other.top_scale, face / own.face_scale * other.face_scale
        return self.model_copy(update={"law": law, "top_scale": top, "face_scale": face, "calibration": None})

    @property
    def rail_resistance_gpa(self) -> float:
        """The H of Archard's law that gives the rail's wear, which falls faster than its hardness rises."""
        return REFERENCE_HARDNESS_GPA / Steel(self.rail_hardness_gpa / REFERENCE_HARDNESS_GPA).wear_factor()

    @property
    def softer_hardness_gpa(self) -> float:
        return min(self.rail_hardness_gpa, self.wheel_hardness_gpa)

    @property
    def note(self) -> str:
        """How far the depths can be trusted."""
        fit = self.calibration
        if fit is None:
            return UNCALIBRATED
        if fit.void_since:
            return (
                f"{UNCALIBRATED} The calibration on {fit.fitted_on} is void, since it was fitted with "
                f"{fit.void_since}; run railwear calibrate again."
            )
        if self.has_typed_scale:
            return f"{UNCALIBRATED} A scale typed under `wear` overrules the calibration on {fit.fitted_on}."
        return f"Wear depths are calibrated on {fit.fitted_on}: {fit.findings}"
