"""The settings of a grinding study."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, PositiveFloat

from railwear.contact.settings import Lubrication
from railwear.files.settings import Settings
from railwear.pipeline.settings import StudySettings
from railwear.profiles import ProfileSource
from railwear.simulation.cracks import CrackSettings
from railwear.simulation.evolution import StepSettings
from railwear.simulation.grinding import GrindingZone
from railwear.simulation.limits import WearLimits
from railwear.simulation.physics import FieldPhysics, Speed
from railwear.simulation.safety import SafetyLimits
from railwear.simulation.traffic import Traffic
from railwear.studies.alignment.geometry import Range
from railwear.track import Track
from railwear.wear.fatigue import FatigueSettings


def _holds_zero(bounds: tuple[float, float]) -> tuple[float, float]:
    if not -100 <= bounds[0] <= 0 <= bounds[1] <= 100 or bounds[0] == bounds[1]:
        raise ValueError("give [least, most], two values within 100 that include 0, which is the new profile")
    return bounds


AroundZero = Annotated[tuple[float, float], AfterValidator(_holds_zero)]


class RailInTrack(Settings):
    """One rail as it is today, and the range of its targets."""

    measured: ProfileSource | None = Field(None, description="Its profile; unset, the new rail.")
    vertical_wear_mm: float = Field(0, ge=0, le=15, description="That the measured rail has already.")
    side_wear_mm: float = Field(0, ge=0, le=20)
    lubrication: Lubrication = Lubrication()
    relief_mm: AroundZero = Field((-0.5, 1.5), description="Of the target, at the gauge end of the zone.")
    tilt_mrad: AroundZero = Field((-30, 30), description="Of the target; above 0 it moves the crown to the gauge side.")


class Grinding(Settings):
    """The rails that are found, and what may be done to them."""

    left: RailInTrack = RailInTrack()
    right: RailInTrack = RailInTrack()
    worn_for_mt: float = Field(0, ge=0, le=2000, description="The traffic first wears the rails this long.")
    zone: GrindingZone = GrindingZone()
    least_depth_mm: float = Field(0.1, ge=0.01, le=2, description="[E] Below the surface, or a crack's root.")
    interval_mt: Range = (20, 320)


class GrindingSimulation(FieldPhysics):
    """The life of one pair of cross-sections, which wear as the mean along the track."""

    rail: ProfileSource = Field(description="New; it is also the baseline's target.")
    speed_km_h: Speed
    traffic: list[Traffic] = Field(min_length=1, max_length=50)
    track: Track
    grinding: Grinding
    fatigue: FatigueSettings = FatigueSettings()
    cracks: CrackSettings = CrackSettings()
    limits: WearLimits = WearLimits()
    steps: StepSettings = StepSettings()


class GrindingObjective(Settings):
    """The longest life of the rail that goes first, within these limits, and how it is confirmed."""

    max_conicity: PositiveFloat = Field(0.4, description="[R] At 3 mm; the baseline's counts if it is higher.")
    max_crack_share: float = Field(
        0.45, gt=0, le=1, description="Of the crack limit, between grindings; leaves room for growth twice as fast."
    )
    safety: SafetyLimits = SafetyLimits()
    baseline_intervals: int = Field(5, ge=2, le=50, description="Tried for the baseline, across the range.")
    front_designs: int = Field(6, ge=1, le=200, description="Of the predicted Pareto front, that are simulated.")
    finalists: int = Field(3, ge=1, le=50, description="Of which the best under the first tolerance is chosen.")
    tolerances_mm: tuple[PositiveFloat, ...] = Field((0.1, 0.25), min_length=1, description="Grinding errors.")
    fresh_tracks: int = Field(2, ge=1, le=100, description="Irregularities that confirm the design.")
    vary_assumptions: bool = Field(True, description="Show the gain with each crack constant changed.")


class GrindingSettings(StudySettings):
    """Grinding both rails of a curve for the longest life."""

    kind: Literal["grinding"]
    simulation: GrindingSimulation
    objective: GrindingObjective = GrindingObjective()
