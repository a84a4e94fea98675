"""The settings of a parametric study."""

import difflib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PositiveFloat,
    ValidationInfo,
    field_serializer,
    field_validator,
    model_validator,
)

from railwear.files.settings import Settings, read_ratio
from railwear.pipeline.settings import StudySettings
from railwear.simulation.case import Case, load_case
from railwear.simulation.physics import Speed
from railwear.studies.parametric.measures import HUNTING, MEASURES, OF_EVOLUTION

_OWN_COLUMNS = ("sample", "failure", "objective", "round", "broken", "is_optimum")


def _is_a_measure(name: str) -> str:
    if name not in MEASURES:
        close = "".join(f"did you mean '{found}'? " for found in difflib.get_close_matches(name.lower(), MEASURES, 1))
        raise ValueError(f"no such measure; {close}choose from {', '.join(MEASURES)}")
    return name


def _is_a_free_name(name: str) -> str:
    if not name.isidentifier() or len(name) > 40:
        raise ValueError("name a parameter with up to 40 letters, digits and underscores, starting with a letter")
    if name in (*_OWN_COLUMNS, *MEASURES) or name.startswith(("u_", "objective_")):
        raise ValueError("the study's tables use that name; choose another for this parameter")
    return name


MeasureName = Annotated[str, AfterValidator(_is_a_measure)]
Number = Annotated[float, BeforeValidator(read_ratio)]


class CaseParameter(Settings):
    """A number of the case or its vehicle that the study varies."""

    sets: Annotated[list[str], BeforeValidator(lambda paths: [paths] if isinstance(paths, str) else paths)] = Field(
        min_length=1, max_length=100, description="A dotted path into the case, or several that get the same value."
    )
    range: tuple[Number, Number] = Field(description="From and to, in the unit of that key.")
    logarithmic: bool = Field(False, description="Spread the samples by ratio, for a range that spans a wide factor.")

    @model_validator(mode="after")
    def _spans_something(self) -> Self:
        if self.range[0] >= self.range[1]:
            raise ValueError("range: give two different values, the lower one first")
        if self.logarithmic and self.range[0] <= 0:
            raise ValueError("range: a logarithmic one lies above 0")
        return self


class ParametricSimulation(Settings):
    """A case, the numbers of it that are varied, and what is simulated of each design beside one passage."""

    case: Case = Field(description="A case file, or the case itself.")
    overrides: dict[str, Any] = Field({}, max_length=1000, description="Fixed changes to the case, by dotted path.")
    parameters: dict[Annotated[str, AfterValidator(_is_a_free_name)], CaseParameter] = Field(
        min_length=1, max_length=30
    )
    tonnage_mt: float | None = Field(None, gt=0, le=100_000, description="Also wear the rails over this traffic.")
    no_hunting: bool = Field(False, description="Test each design for hunting, and allow none in the optimum.")
    hunting_speed_km_h: Speed | None = Field(
        None, description="Of that test; unset, 10 % above the higher of the case's speed and the service speed."
    )

    @model_validator(mode="wrap")
    @classmethod
    def _apply_overrides(cls, data: Any, handler: Any, info: ValidationInfo) -> Self:
        simulation = handler(data)
        if not simulation.overrides:
            return simulation
        case = load_case(simulation.case, simulation.overrides, folder=_folder(info))
        return simulation.model_copy(update={"case": case, "overrides": {}})

    @field_validator("case", mode="before")
    @classmethod
    def _from_file(cls, value: Any, info: ValidationInfo) -> Any:
        if not isinstance(value, str | Path):
            return value
        beside = _folder(info) / value
        return load_case(beside if beside.is_file() else value)

    @field_serializer("case")
    def _as_written(self, case: Case) -> dict[str, Any]:
        """An evolution has defaults of its own, so what the case leaves open must stay open."""
        return case.model_dump(mode="json", exclude_unset=True)

    @model_validator(mode="after")
    def _has_a_test_for_its_speed(self) -> Self:
        if self.hunting_speed_km_h and not self.no_hunting:
            raise ValueError("hunting_speed_km_h needs no_hunting: true")
        return self


def _folder(info: ValidationInfo) -> Path:
    return (info.context or {}).get("folder", Path())


class MeasureLimit(Settings):
    """Bounds on a measure. With none, it only gets a surrogate and Sobol indices."""

    at_most: float | None = None
    at_least: float | None = None
    at_most_times_present: PositiveFloat | None = Field(None, description="Times its value in the case as it stands.")


class ParametricObjective(Settings):
    """What is to be least, and what must hold."""

    measure: MeasureName = "rail_wear_mm2"
    maximise: bool = Field(False, description="As for a life. The summary's objective is then its negative.")
    constraints: dict[MeasureName, MeasureLimit] = Field({}, description="By measure.")
    keep_safe: bool = Field(True, description="Break no safety limit, or none by more than the case as it stands.")
    fresh_tracks: int = Field(6, ge=0, le=100, description="Other irregularities, on which the gain is checked.")


class ParametricSettings(StudySettings):
    """Any measure against any numbers of a case."""

    kind: Literal["parametric"]
    simulation: ParametricSimulation
    objective: ParametricObjective = ParametricObjective()

    @model_validator(mode="after")
    def _simulates_its_measures(self) -> Self:
        for name in (self.objective.measure, *self.objective.constraints):
            if name in OF_EVOLUTION and not self.simulation.tonnage_mt:
                raise ValueError(f"{name} is a measure of an evolution; give simulation.tonnage_mt")
            if name == HUNTING and not self.simulation.no_hunting:
                raise ValueError(f"{name} needs simulation.no_hunting: true")
        return self
