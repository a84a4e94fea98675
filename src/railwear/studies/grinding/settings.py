"""The settings of a grinding study."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, PositiveFloat

from railwear.contact.settings import ContactSettings
from railwear.dynamics.settings import Numerics
from railwear.files.settings import Settings
from railwear.pipeline.settings import StudySettings
from railwear.profiles import ProfileSource
from railwear.simulation.cracks import CrackSettings
from railwear.simulation.evolution import StepSettings
from railwear.simulation.grinding import GrindingZone
from railwear.simulation.limits import WearLimits
from railwear.simulation.operation import Operation, Timetable
from railwear.simulation.physics import FieldPhysics
from railwear.simulation.safety import SafetyLimits
from railwear.simulation.template_grinding import Cut
from railwear.track import Track
from railwear.wear.fatigue import FatigueSettings


def _holds_zero(bounds: tuple[float, float]) -> tuple[float, float]:
    if not -100 <= bounds[0] <= 0 <= bounds[1] <= 100 or bounds[0] == bounds[1]:
        raise ValueError("give [least, most], two values within 100 that include 0, which is the new profile")
    return bounds


def _is_a_span(bounds: tuple[float, float]) -> tuple[float, float]:
    if not 0.01 <= bounds[0] < bounds[1] <= 1e5:
        raise ValueError("give [least, most], two rising values from 0.01 Mt")
    return bounds


AroundZero = Annotated[tuple[float, float], AfterValidator(_holds_zero)]
IntervalRange = Annotated[tuple[float, float], AfterValidator(_is_a_span)]


class RailInTrack(Settings):
    """One rail as it is today, and the range of its targets."""

    measured: ProfileSource | None = Field(None, description="Its profile; unset, the new rail.")
    vertical_wear_mm: float | None = Field(
        None, ge=0, le=15, description="Only where too little of the head was measured to show its wear."
    )
    side_wear_mm: float | None = Field(None, ge=0, le=20, description="Likewise.")
    relief_mm: AroundZero = Field((-0.5, 1.5), description="Of the target, at the gauge end of the zone.")
    relief_from_mm: AroundZero = Field(
        (0, 20), description="Where the relief begins, from the middle to the gauge side."
    )
    tilt_mrad: AroundZero = Field((-30, 30), description="Of the target; above 0 it moves the crown to the gauge side.")
    interval_mt: IntervalRange | None = Field(None, description="Its own range, in place of that for both rails.")


class GrindingOptions(Settings):
    """The rails that are found, and what may be done to them."""

    left: RailInTrack = RailInTrack()
    right: RailInTrack = RailInTrack()
    worn_for_mt: float = Field(0, ge=0, le=2000, description="The traffic first wears the rails this long.")
    zone: GrindingZone = GrindingZone()
    cut: Cut = Field("band", description="Of the designs: only the cracked band, or the whole head as the baseline.")
    least_depth_mm: float = Field(0.1, ge=0.01, le=2, description="[E] Below the surface, or a crack's root.")
    tolerance_mm: float = Field(0.1, ge=0, le=1, description="[E] Every grinding misses its shape by up to this.")
    interval_mt: IntervalRange = Field((20, 120), description="The range for each rail, and for the baseline.")


class GrindingSimulation(Operation, FieldPhysics):
    """The life of one pair of cross-sections, which wear as the mean along the track."""

    contact: ContactSettings = FieldPhysics().contact
    numerics: Numerics = FieldPhysics().numerics
    timetable: Timetable = Field(Timetable(), description="It turns tonnes into years; its `years` are not used.")
    track: Track
    grinding: GrindingOptions = GrindingOptions()
    fatigue: FatigueSettings = FatigueSettings()
    cracks: CrackSettings = CrackSettings()
    limits: WearLimits = WearLimits()
    steps: StepSettings = StepSettings()


class GrindingObjective(Settings):
    """The longest life of the rail that goes first, within these limits, and how it is confirmed."""

    max_conicity: PositiveFloat = Field(0.4, description="[R] At 3 mm; the baseline's counts if it is higher.")
    safety: SafetyLimits = Field(SafetyLimits(), description="The baseline's indices count if they are higher.")
    baseline_intervals: int = Field(5, ge=2, le=50, description="Tried for the baseline, across the range.")
    front_designs: int = Field(6, ge=1, le=200, description="Of the predicted Pareto front, that are simulated.")
    finalists: int = Field(3, ge=1, le=50, description="Designs that are simulated at every rate of crack growth.")
    fresh_tracks: int = Field(
        4, ge=2, le=100, description="Draws of irregularities and grinding errors that confirm the choice."
    )
    vary_assumptions: bool = Field(True, description="Show the gain under other assumptions and wear laws.")


class GrindingSettings(StudySettings):
    """Grinding both rails of a curve for the longest life."""

    kind: Literal["grinding"]
    simulation: GrindingSimulation
    objective: GrindingObjective = GrindingObjective()
