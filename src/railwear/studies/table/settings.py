"""The settings of a study of outside results."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from railwear.files.settings import NameOrFile, Settings
from railwear.files.text import fold
from railwear.pipeline.settings import StudySettings

Heading = Annotated[str, Field(max_length=100)]


class ResultsTable(Settings):
    """A row for each run or site. Columns go by their headings."""

    file: NameOrFile
    inputs: list[Heading] = Field(min_length=1, max_length=50, description="What was varied.")
    outputs: list[Heading] = Field(min_length=1, max_length=20, description="What came out.")

    @model_validator(mode="after")
    def _headings_differ(self) -> Self:
        seen: dict[str, str] = {}
        for heading in self.inputs + self.outputs:
            if not fold(heading) or fold(heading) in seen:
                clash = f" from {seen[fold(heading)]!r}" if fold(heading) else ""
                raise ValueError(f"{heading!r} cannot be told{clash} by its letters and digits; rename that column")
            seen[fold(heading)] = heading
        return self


class TableObjective(Settings):
    """One output to minimise or to maximise, by default the first, and limits on any."""

    minimise: str | None = None
    maximise: str | None = None
    at_most: dict[str, float] = Field({}, description="By output, in the table's own units.")
    at_least: dict[str, float] = Field({}, description="Likewise.")


class TableSettings(StudySettings):
    """Training, optimisation and Sobol indices on a user's own results."""

    kind: Literal["table"]
    table: ResultsTable
    objective: TableObjective = TableObjective()
    simulation: None = Field(None, description="Leave it out: nothing is simulated.")
    samples: None = Field(None, description="Leave it out: the rows are the samples.")  # type: ignore[assignment]

    @model_validator(mode="after")
    def _objective_names_outputs(self) -> Self:
        objective = self.objective
        if objective.minimise and objective.maximise:
            raise ValueError("objective: give minimise or maximise, not both")
        for name in (objective.minimise, objective.maximise, *objective.at_most, *objective.at_least):
            if name is not None and fold(name) not in map(fold, self.table.outputs):
                raise ValueError(f"objective: {name!r} is not among table.outputs; add it there")
        return self
