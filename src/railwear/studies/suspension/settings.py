"""The settings of a suspension study."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveFloat, model_validator

from railwear.files.settings import NameOrFile, Settings
from railwear.files.tables.setting import Columns
from railwear.pipeline.settings import StudySettings
from railwear.profiles import ProfileSource
from railwear.search.settings import SearchSettings
from railwear.simulation.physics import Physics, Speed
from railwear.surrogates.settings import SurrogateSettings
from railwear.track import Irregularity, Track
from railwear.vehicles.schema import Point

SHORTEST_S = 20.0
"""Of a record or a simulation: five Welch segments."""
_TAKEN_STARTS = ("u_", "rho_", "rms_", "sperling_", "spectral_", "objective_")
_TAKEN_NAMES = ("sample", "failure", "round", "broken", "is_optimum")
AccelerationUnit = Literal["m/s2", "g", "mg", "cm/s2", "mm/s2"]


class Parameter(Settings):
    """A value of the vehicle file that is fitted."""

    sets: str = Field(description="element.key, or element.key.x (y, z) for one of three values.")
    factors: tuple[PositiveFloat, PositiveFloat] = Field((0.6, 1.4), description="The range, times the file's value.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.factors[0] <= 1 <= self.factors[1] or self.factors[0] == self.factors[1]:
            raise ValueError("factors multiply the vehicle file's value: give a lower and a higher one, around 1")
        return self


# The paper names pad_kz, nest_ky, nest_kz, side_bearing_kz and the wedge. The rest and all ranges are assumed.
_PARAMETERS = {
    "pad_kx_n_m": Parameter(sets="pad.stiffness_n_m.x"),
    "pad_ky_n_m": Parameter(sets="pad.stiffness_n_m.y"),
    "pad_kz_n_m": Parameter(sets="pad.stiffness_n_m.z"),
    "nest_kx_n_m": Parameter(sets="spring_nest.stiffness_n_m.x"),
    "nest_ky_n_m": Parameter(sets="spring_nest.stiffness_n_m.y"),
    "nest_kz_n_m": Parameter(sets="spring_nest.stiffness_n_m.z"),
    "side_bearing_kz_n_m": Parameter(sets="side_bearing.stiffness_n_m.z"),
    "wedge_relative_friction": Parameter(sets="wedge.relative_friction"),
}


class SuspensionSimulation(Physics):
    """The conditions of the record: a wrong speed, load or track quality is fitted as a wrong suspension."""

    vehicle: NameOrFile
    wheel: ProfileSource | None = Field(None, description="In place of the vehicle's own.")
    rail: ProfileSource
    speed_km_h: Speed
    gross_mass_t: float = Field(gt=0, le=1000, description="Vehicle and load. The body's mass and inertia follow it.")
    track: Track
    sensor_m: Point | None = Field(
        None, description="On the body: ahead of its middle, right, height. By default 1 m up, over the second axle."
    )
    parameters: dict[Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,39}$")], Parameter] = Field(
        _PARAMETERS, min_length=2, max_length=12
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not isinstance(self.track.irregularity, Irregularity) or not self.track.irregularity.scale:
            raise ValueError("state the track's quality as a spectrum in track.irregularity, such as {spectrum: fra_5}")
        for name in self.parameters:
            if name.startswith(_TAKEN_STARTS) or name in _TAKEN_NAMES:
                raise ValueError(f"the dataset has a column like '{name}' of its own; rename that parameter")
        if self.track.length_m < (least := SHORTEST_S * self.speed_km_h / 3.6):
            raise ValueError(f"a spectrum needs {SHORTEST_S:g} s of running: make the track {least + 1:.0f} m or more")
        return self


class RecordFile(Settings):
    """A table of time, vertical and lateral acceleration."""

    file: NameOrFile
    unit: AccelerationUnit | None = Field(None, description="Of the accelerations, where the headings give none.")
    time_column: str | None = Field(None, description="Its heading, if that is not a usual one; likewise below.")
    vertical_column: str | None = None
    lateral_column: str | None = None
    columns: Columns = ()


class SyntheticRecord(Settings):
    """A record simulated with hidden parameters, on other irregularities, with sensor noise."""

    seed: int = Field(1, ge=0, lt=2**20, description="Of the hidden parameters, the irregularities and the noise.")
    duration_s: float = Field(600, ge=SHORTEST_S, le=3600)
    noise_m_s2: float = Field(0.02, ge=0, le=10, description="RMS of white noise at 100 Hz [E].")


class SuspensionObjective(Settings):
    """What is matched, and how the fit's uncertainty is found."""

    record: RecordFile | None = Field(None, description="Without one, the record is synthetic.")
    synthetic: SyntheticRecord = SyntheticRecord()
    fresh_tracks: int = Field(32, ge=16, le=1000, description="Irregularities on which the fit's scatter is measured.")


class SuspensionSettings(StudySettings):
    """Calibrating a suspension against body accelerations."""

    kind: Literal["suspension"]
    simulation: SuspensionSimulation
    objective: SuspensionObjective = SuspensionObjective()
    test_share: float = Field(0.3, gt=0, le=0.5, description="The last samples, kept out of training.")
    surrogate: SurrogateSettings = SurrogateSettings(models=("linear", "gaussian_process", "rbf"))
    search: SearchSettings = SearchSettings(method="pso")
