"""The settings of a rail-profile study."""

from typing import Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat

from railwear.files.settings import Settings
from railwear.pipeline.settings import StudySettings
from railwear.simulation.limits import WearLimits
from railwear.simulation.operation import Operation
from railwear.simulation.safety import SafetyLimits
from railwear.studies.profile.crown import CrownSettings
from railwear.studies.profile.scatter import Scatter
from railwear.track import Track


class ProfileSimulation(Operation):
    """The traffic over a track whose two rails are ground to mirror images of one crown, at a fixed interval."""

    track: Track
    crown: CrownSettings = CrownSettings()
    interval_mt: float = Field(40, ge=0.1, le=1000, description="Between two grindings.")
    scatter: Scatter = Scatter()
    least_steps: int = Field(18, ge=1, le=10_000, description="Passages in one interval, however slow the wear.")
    longest_section_m: float = Field(300, ge=100, description="A longer straight or circle is abridged to this.")


class ProfileObjective(Settings):
    """What is minimised, and its guards. Neither peak wear nor contact pressure may rise, and no vehicle may hunt."""

    measure: Literal["peak_wear", "equation_1"] = Field(
        "peak_wear", description="The deepest wear after one interval, or the paper's unevenness of one pass's wear."
    )
    max_area_rise_pct: NonNegativeFloat | None = Field(0, description="Of the metal that the traffic wears off.")
    max_wheel_wear_rise_pct: NonNegativeFloat | None = Field(10, description="Of each vehicle's deepest wheel wear.")
    min_conicity: NonNegativeFloat = Field(0.05, description="[E] At 3 mm; a wheel already below it may not fall.")
    max_conicity: PositiveFloat = Field(0.10, description="At 3 mm; a wheel already above it may not rise.")
    max_worn_conicity: PositiveFloat = Field(0.25, description="[E] The same for the fleet's worn wheels.")
    safety: SafetyLimits = SafetyLimits()
    fresh_tracks: int = Field(
        3, ge=1, le=100, description="That confirm the optimum; more are run if they hold under 20 zones."
    )
    limits: WearLimits = Field(WearLimits(), description="The vertical one ends the rail's life.")
    finishing_cut_mm: float = Field(0.1, ge=0, le=1, description="[E] Ground off below the deepest wear, each time.")


class ProfileSettings(StudySettings):
    """Grinding the rail crown for less wear."""

    kind: Literal["profile"]
    simulation: ProfileSimulation
    objective: ProfileObjective = ProfileObjective()
