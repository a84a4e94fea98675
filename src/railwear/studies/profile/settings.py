"""The settings of a rail-profile study."""

from typing import Literal

from pydantic import Field, PositiveFloat

from railwear.files.settings import Settings
from railwear.pipeline.settings import StudySettings
from railwear.profiles import ProfileSource
from railwear.simulation.physics import Physics, Speed
from railwear.simulation.safety import SafetyLimits
from railwear.simulation.traffic import Traffic
from railwear.studies.profile.crown import CrownSettings
from railwear.track import Track


class ProfileSimulation(Physics):
    """The traffic over a track whose two rails are ground to mirror images of one crown."""

    rail: ProfileSource
    crown: CrownSettings = CrownSettings()
    speed_km_h: Speed
    traffic: list[Traffic] = Field(min_length=1, max_length=50)
    track: Track


class ProfileObjective(Settings):
    """What is minimised. Neither peak wear nor contact pressure may rise, and no vehicle may hunt."""

    measure: Literal["peak_wear", "equation_1"] = Field(
        "peak_wear", description="The traffic's deepest wear, or the paper's unevenness at the design points."
    )
    max_conicity: PositiveFloat = Field(0.10, description="At 3 mm; a wheel already above it may not rise.")
    safety: SafetyLimits = SafetyLimits()
    fresh_tracks: int = Field(3, ge=1, le=100, description="Irregularities that confirm the optimum.")


class ProfileSettings(StudySettings):
    """Grinding the rail crown for less wear."""

    kind: Literal["profile"]
    simulation: ProfileSimulation
    objective: ProfileObjective = ProfileObjective()
