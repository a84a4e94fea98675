"""The settings of an alignment study. The defaults are the paper's case."""

from typing import Literal

from pydantic import Field, field_validator

from railwear.contact.settings import ContactSettings, Lubrication
from railwear.files.settings import Inclination, Settings
from railwear.pipeline.settings import StudySettings
from railwear.profiles import ProfileSource
from railwear.simulation.case import Physics, Speed
from railwear.simulation.evolution import StepSettings
from railwear.simulation.limits import WearLimits
from railwear.simulation.traffic import Traffic
from railwear.studies.alignment.geometry import DesignRules, Range, Ranges
from railwear.surrogates.settings import SurrogateSettings
from railwear.track import Irregularity
from railwear.track.support import SupportChoice


class FieldPhysics(Physics):
    """The models, with the friction of dry track in the open."""

    contact: ContactSettings = ContactSettings(friction=0.35)

    @field_validator("contact", mode="before")
    @classmethod
    def _keep_friction(cls, value: object) -> object:
        """Choosing another contact model, say, must not change the friction."""
        return {"friction": 0.35} | value if isinstance(value, dict) else value


class Timetable(Settings):
    """The tonnage is these times the mass of a car."""

    trains_per_day: float = Field(40, gt=0, le=2000)
    cars_per_train: float = Field(6, ge=1, le=500)
    years: float = Field(10, gt=0, le=100)


class PermanentWay(Settings):
    """All of the track but its alignment."""

    support: SupportChoice = "metro_slab"
    irregularity: Irregularity = Irregularity(spectrum="fra_5", seed=1)
    gauge_mm: float = Field(1435, ge=500, le=2000)
    rail_inclination: Inclination = 1 / 40
    vertical_radius_m: float = Field(3000, ge=100, le=50_000, description="GB 50157 at difficult sites.")


class RailLubrication(Settings):
    outer: Lubrication = Lubrication()
    inner: Lubrication = Lubrication()


class AlignmentSimulation(FieldPhysics):
    """Years of traffic over one curve."""

    rail: ProfileSource = "CHN60"
    speed_km_h: Speed = 60
    traffic: list[Traffic] = Field([Traffic(vehicle="metro_a")], min_length=1, max_length=50)
    timetable: Timetable = Timetable()
    track: PermanentWay = PermanentWay()
    lubrication: RailLubrication = RailLubrication()
    limits: WearLimits = WearLimits()
    steps: StepSettings = StepSettings()
    least_steps: int = Field(48, ge=1, le=10_000, description="However slow the wear.")
    longest_circle_m: float = Field(90, ge=30, description="A longer circle is abridged to this.")
    ranges: Ranges = Ranges()
    rules: DesignRules = DesignRules()


class AlignmentObjective(Settings):
    """The bend to be laid out between two straights."""

    measure: Literal["lost_metal", "worst_wear"] = Field(
        "lost_metal", description="Of both rails between common end points, or W at the worst section."
    )
    deflection_deg: float = Field(30, gt=0, le=150)
    radius_m: Range = (300, 800)
    circle_length_m: Range = (50, 500)
    gradient_permille: float = Field(0, ge=-100, le=100)


class AlignmentSettings(StudySettings):
    """Rail wear against a curve's geometry."""

    kind: Literal["alignment"]
    simulation: AlignmentSimulation = AlignmentSimulation()
    objective: AlignmentObjective = AlignmentObjective()
    surrogate: SurrogateSettings = SurrogateSettings(
        models=("linear", "gaussian_process", "process_per_part", "ann", "pso_ann"), criterion="mape_pct"
    )
    check_ranking: bool = Field(True, description="Simulate each variable's extremes, to check the Sobol ranking.")
