"""A kind for the workflow's tests and measurements. The tests install it into their copy of the package."""

from typing import Literal

from railwear.pipeline.settings import StudySettings
from railwear.simulation.case import Case


class ShortSettings(StudySettings):
    kind: Literal["short"]
    simulation: Case
