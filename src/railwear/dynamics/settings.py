"""What a user chooses about the time integration, and about the train behind a vehicle."""

from pydantic import Field

from railwear.files.settings import Settings


class Numerics(Settings):
    """The defaults are the ones validated; shorten the step to check that a result has converged."""

    time_step_ms: float = Field(1, ge=0.01, le=4)
    sample_interval_ms: float = Field(2, gt=0, le=100, description="Of histories, peaks and histograms.")


class TrailingLoad(Settings):
    """The train behind a vehicle. All of it is taken to stand on the gradient that the vehicle is on.

    Its running resistance is A + B v + C v^2 for each tonne, at the speed v [m/s]. The defaults are those of laden
    wagons on roller bearings [E]: 2.3 N per kN of weight at 80 km/h.
    """

    mass_t: float = Field(ge=0, le=50_000, description="Of what this one vehicle pulls.")
    resistance_n_t: float = Field(9, ge=0, le=500, description="Davis's A.")
    resistance_n_s_m_t: float = Field(0.17, ge=0, le=10, description="Davis's B.")
    resistance_n_s2_m2_t: float = Field(0.02, ge=0, le=1, description="Davis's C.")
