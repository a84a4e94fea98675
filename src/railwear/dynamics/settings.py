"""What a user chooses about the time integration."""

from pydantic import Field

from railwear.files.settings import Settings


class Numerics(Settings):
    """The defaults are the ones validated; shorten the step to check that a result has converged."""

    time_step_ms: float = Field(1, ge=0.01, le=4)
    sample_interval_ms: float = Field(2, gt=0, le=100, description="Of histories, peaks and histograms.")
