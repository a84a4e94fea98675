"""The settings that every kind of study has."""

from typing import Annotated, Any

from pydantic import Field

from railwear.files.settings import Settings
from railwear.search.settings import SearchSettings
from railwear.surrogates.settings import SurrogateSettings

MAX_SAMPLES = 1_000_000


class VerifySettings(Settings):
    """The loop that simulates the surrogate's optimum, adds it to the data, refits and searches again."""

    tolerance_pct: float = Field(0.5, gt=0, description="Prediction and simulation agree within this.")
    min_rounds: int = Field(1, ge=1, le=1000, description="Rounds to improve in before agreement may end the loop.")
    exploring_share: float = Field(
        0.25, ge=0, le=1, description="Of min_rounds, spent on untried parts of the designs; raise it for many valleys."
    )
    max_rounds: int = Field(10, ge=1, le=1000)


class SensitivitySettings(Settings):
    """Sobol indices of the surrogates."""

    base_samples_log2: int = Field(11, ge=6, le=18, description="The base sample has 2 to this power points.")


class StudySettings(Settings):
    """A kind adds its `kind`, a `simulation` section, on which alone the samples depend, and an `objective`."""

    kind: str
    simulation: Any
    objective: Any = None
    seed: int = Field(1, ge=0, lt=2**31, description="Of the sample, the training and the search.")
    samples: Annotated[int, Field(ge=4, le=MAX_SAMPLES)]
    batch_size: int | None = Field(None, ge=1, description="Samples in one job; unset, one job for each core.")
    max_failed_share: float = Field(0.1, ge=0, le=1, description="The run stops if more samples fail.")
    test_share: float = Field(0.2, gt=0, le=0.5, description="The last samples, kept out of training.")
    surrogate: SurrogateSettings = SurrogateSettings()
    search: SearchSettings = SearchSettings()
    verify: VerifySettings = VerifySettings()
    sensitivity: SensitivitySettings = SensitivitySettings()
