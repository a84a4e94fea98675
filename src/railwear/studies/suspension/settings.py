"""The settings of a suspension study."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveFloat, field_validator, model_validator

from railwear.files.settings import NameOrFile, Settings
from railwear.files.tables.setting import Columns
from railwear.pipeline.settings import StudySettings
from railwear.profiles import ProfileSource
from railwear.search.settings import SearchSettings
from railwear.simulation.physics import Physics, Speed
from railwear.surrogates.settings import SurrogateSettings
from railwear.track import Track
from railwear.vehicles.schema import Point

SHORTEST_S = 20.0
"""Of a record or a simulation: five Welch segments."""
_TAKEN_STARTS = ("u_", "rho_", "rms_", "sperling_", "spectral_", "objective_")
_TAKEN_NAMES = ("sample", "failure", "round", "broken", "is_optimum")
_ANY_FRICTION = (0.15, 0.6)  # [E] from damp to dry and clean rails
Friction = Annotated[float, Field(gt=0, le=1)]
Roughness = Annotated[float, Field(ge=0.1, le=10)]
WheelAge = Annotated[float, Field(ge=0, le=1)]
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
    """The conditions of the record, as far as they are known. `objective.uncertainty` says how far they may be off."""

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
        if not self.track.irregularity or not self.track.irregularity.scale:
            raise ValueError(
                "state the track's quality in track.irregularity: a spectrum, such as {spectrum: fra_5}, or a "
                "measured {file: NAME}"
            )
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


class Uncertainty(Settings):
    """How far the record's conditions may be off [E]. They are fitted too. 0, or a range of one value, means known."""

    friction: tuple[Friction, Friction] | None = Field(
        None, description=f"Unset, {_ANY_FRICTION[0]} to {_ANY_FRICTION[1]}, widened to hold the declared one."
    )
    roughness_pct: float = Field(
        25, ge=0, le=75, description="Either way, of the vertical, alignment and cross-level amplitudes separately."
    )
    gauge_mm: float = Field(5, ge=0, le=15, description="Either way, of the mean gauge.")
    load_pct: float = Field(5, ge=0, le=30, description="Either way, of the gross mass.")
    wheel_age: tuple[WheelAge, WheelAge] | None = Field(
        None, description="From 0, new, to 1, due for reprofiling. Unset, any age; a wheel from a file runs as it is."
    )

    @field_validator("friction", "wheel_age")
    @classmethod
    def _is_in_order(cls, ends: tuple[float, float] | None) -> tuple[float, float] | None:
        if ends and ends[0] > ends[1]:
            raise ValueError("give the lower end first")
        return ends

    def friction_range(self, declared: float) -> tuple[float, float]:
        return self.friction or (min(_ANY_FRICTION[0], declared), max(_ANY_FRICTION[1], declared))


class SyntheticRecord(Settings):
    """A record simulated with hidden parameters and sensor noise. A true condition that is unset is misdeclared."""

    seed: int = Field(1, ge=0, lt=2**20, description="Of all that is hidden, the irregularities and the noise.")
    duration_s: float = Field(600, ge=SHORTEST_S, le=3600)
    noise_m_s2: float = Field(0.02, ge=0, le=10, description="RMS of white noise at 100 Hz [E].")
    friction: Friction | None = Field(None, description="Unset, between 0.2 and 0.5.")
    roughness: Roughness | None = Field(None, description="Times the declared amplitudes; unset, each 0.85 or 1.15.")
    vertical_roughness: Roughness | None = Field(None, description="In place of `roughness`; likewise the next two.")
    alignment_roughness: Roughness | None = None
    cross_level_roughness: Roughness | None = None
    gauge_mm: float | None = Field(None, ge=500, le=2000, description="Unset, 3 wider or narrower than declared.")
    gross_mass_t: float | None = Field(None, gt=0, le=1000, description="Unset, 3 % more or less than declared.")
    wheel_age: WheelAge | None = Field(None, description="Unset, anywhere in `uncertainty.wheel_age`.")


class SuspensionObjective(Settings):
    """What is matched, and how the fit is made."""

    record: RecordFile | None = Field(None, description="Without one, the record is synthetic.")
    synthetic: SyntheticRecord = SyntheticRecord()
    uncertainty: Uncertainty = Uncertainty()
    runs: int = Field(512, ge=32, le=2048, description="Of the fit, over the parameters and the uncertain conditions.")


class SuspensionSettings(StudySettings):
    """Calibrating a suspension against body accelerations."""

    kind: Literal["suspension"]
    simulation: SuspensionSimulation
    objective: SuspensionObjective = SuspensionObjective()
    test_share: float = Field(0.3, gt=0, le=0.5, description="The last samples, kept out of training.")
    surrogate: SurrogateSettings = SurrogateSettings(models=("linear", "gaussian_process", "rbf"))
    search: SearchSettings = SearchSettings(method="pso")
