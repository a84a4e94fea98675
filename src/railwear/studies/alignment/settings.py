"""The settings of an alignment study. The defaults are the paper's case."""

from typing import Literal

from pydantic import Field, model_validator

from railwear.contact.settings import ContactSettings
from railwear.dynamics.settings import Numerics
from railwear.files.settings import Inclination, Settings
from railwear.pipeline.settings import StudySettings
from railwear.profiles import ProfileSource
from railwear.simulation.cracks import CrackSettings
from railwear.simulation.evolution import StepSettings
from railwear.simulation.limits import WearLimits
from railwear.simulation.operation import Operation, Timetable
from railwear.simulation.physics import FieldPhysics, Speed
from railwear.simulation.safety import SafetyLimits
from railwear.simulation.upkeep import PreventiveGrinding
from railwear.studies.alignment.geometry import DesignRules, Range, Ranges
from railwear.surrogates.settings import SurrogateSettings
from railwear.track import Irregularity
from railwear.track.support import SupportChoice
from railwear.wear.fatigue import FatigueSettings


class PermanentWay(Settings):
    """All of the track but its alignment."""

    support: SupportChoice = "metro_slab"
    irregularity: Irregularity = Irregularity(spectrum="fra_5", seed=1)
    gauge_mm: float = Field(1435, ge=500, le=2000)
    rail_inclination: Inclination = 1 / 40
    vertical_radius_m: float = Field(3000, ge=100, le=50_000, description="GB 50157 at difficult sites.")


class CurveSimulation(Operation, FieldPhysics):
    """Years of traffic over any curve of a line. With no traffic and no trains, a metro's Type A cars run."""

    contact: ContactSettings = FieldPhysics().contact
    numerics: Numerics = FieldPhysics().numerics
    rail: ProfileSource = Field("CHN60", description="As new.")
    speed_km_h: Speed = Field(60, description="Of vehicles that have none of their own, on curves that have none.")
    timetable: Timetable = Timetable()
    track: PermanentWay = PermanentWay()
    grinding: PreventiveGrinding | None = Field(None, description="Unset, the rails are never ground.")
    limits: WearLimits = WearLimits()
    fatigue: FatigueSettings = FatigueSettings()
    cracks: CrackSettings = CrackSettings()
    safety: SafetyLimits = SafetyLimits()
    rules: DesignRules = DesignRules()
    steps: StepSettings = StepSettings()
    least_steps: int = Field(
        48, ge=1, le=10_000, description="Passages in the timetable's years, however slow the wear."
    )
    longest_circle_m: float = Field(60, ge=30, description="A longer circle is abridged to this.")

    @model_validator(mode="before")
    @classmethod
    def _metro_by_default(cls, value: object) -> object:
        if isinstance(value, dict) and "traffic" not in value and not value.get("trains"):
            return value | {"traffic": [{"vehicle": "metro_a"}]}
        return value


class AlignmentSimulation(CurveSimulation):
    """Years of traffic over the sampled curves."""

    ranges: Ranges = Ranges()
    whole_life: bool = Field(
        True, description="Follow each sample to its limits, so that railwear predict can use the surrogates."
    )


class AlignmentObjective(Settings):
    """The bend to be laid out between two straights."""

    measure: Literal["lost_metal", "worst_wear"] = Field(
        "lost_metal", description="Of both rails between common end points, or W at the worst section."
    )
    deflection_deg: float = Field(30, gt=0, le=150)
    radius_m: Range = (300, 800)
    circle_length_m: Range = (50, 500)
    gradient_permille: float = Field(0, ge=-100, le=100)
    fresh_tracks: int = Field(3, ge=0, le=100, description="Other irregularities, which give the gain its interval.")


class AlignmentSettings(StudySettings):
    """Rail wear against a curve's geometry."""

    kind: Literal["alignment"]
    simulation: AlignmentSimulation = AlignmentSimulation()
    objective: AlignmentObjective = AlignmentObjective()
    surrogate: SurrogateSettings = SurrogateSettings(
        models=("linear", "gaussian_process", "process_per_part", "ann", "pso_ann"), criterion="mape_pct"
    )
    check_ranking: bool = Field(True, description="Simulate each variable's extremes, to check the Sobol ranking.")
