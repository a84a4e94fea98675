"""The table kind: learn from a user's own results, and search only where they have data."""

import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from railwear.errors import InputError
from railwear.files.tables import read_table
from railwear.files.text import fold
from railwear.pipeline.study import Output, Study, Values
from railwear.studies.table.region import Region, Surroundings
from railwear.studies.table.settings import TableSettings

if TYPE_CHECKING:
    from railwear.pipeline.dataset import Dataset

MAX_ROWS = 200_000
_STRONG_CORRELATION = 0.7


def column_name(heading: str) -> str:
    """A heading as a name that is safe for a file and is none of the dataset's own."""
    name = re.sub(r"[\W_]+", "_", heading.replace("%", " pct").replace("\u2030", " permille")).strip("_")
    return f"table_{name}" if name in ("sample", "failure") or name.startswith("u_") else name


class TableStudy(Study[TableSettings]):
    def __init__(self, name: str, settings: TableSettings, results: Path, threads: int = 1) -> None:
        super().__init__(name, settings, results, threads)
        source = settings.table
        table = read_table(Path(source.file), source.inputs + source.outputs)
        if len(table) > MAX_ROWS:
            raise InputError(f"{source.file}: over the limit of {MAX_ROWS} rows; thin it out")
        self.inputs = np.column_stack([table.numbers(heading) for heading in source.inputs])
        self.values = {column_name(heading): table.numbers(heading, blanks=True) for heading in source.outputs}
        self.outputs = {column_name(heading): Output(heading) for heading in source.outputs}
        self.complete = np.isfinite(list(self.values.values())).all(axis=0)
        self.region = Region(self.inputs)
        self._check_rows()
        self.variables = [self._variable(axis) for axis in range(len(self.region.free))]
        objective = settings.objective
        self.goal = self._output(objective.minimise or objective.maximise or source.outputs[0])
        self.sign = -1 if objective.maximise else 1

    def _check_rows(self) -> None:
        settings, rows, complete = self.settings, len(self.inputs), int(self.complete.sum())
        file = settings.table.file
        if rows - complete > settings.max_failed_share * rows:
            raise InputError(
                f"{file}: {rows - complete} of {rows} rows lack a result, above max_failed_share "
                f"{settings.max_failed_share:g}; fill them in, remove them or raise max_failed_share"
            )
        if complete - max(round(settings.test_share * rows), 2) < 2 * settings.surrogate.folds:
            raise InputError(
                f"{file}: {complete} rows with results are too few to test on and to split into "
                f"{settings.surrogate.folds} folds; add rows or lower surrogate.folds"
            )
        if not np.ptp(self.inputs[self.complete], axis=0).any():
            raise InputError(f"{file}: the inputs are the same in every row; list those that were varied")

    def _output(self, heading: str) -> str:
        return next(name for name, output in self.outputs.items() if fold(output.label) == fold(heading))

    def _variable(self, axis: int) -> str:
        name, tied = column_name(self.settings.table.inputs[self.region.free[axis]]), self.region.followers(axis)
        return f"{name}_and_{len(tied)}_tied_to_it" if tied else name

    def points(self) -> np.ndarray:
        return self.dataset().points

    def dataset(self) -> "Dataset":
        """Shuffled, since the last rows are the test and a table is often sorted. `sample` counts rows from 0.

        The rows of one design stay together, so that the test holds no design that the training saw.
        """
        import pandas as pd

        from railwear.pipeline.dataset import Dataset

        table = self.design_table(self.region.points).table
        table[list(map(column_name, self.settings.table.inputs))] = self.inputs
        results = pd.DataFrame({"failure": np.where(self.complete, "", "has no result in the table")} | self.values)
        design = np.unique(self.region.points, axis=0, return_inverse=True)[1].ravel()
        places = np.random.default_rng(self.settings.seed).permutation(design.max() + 1)
        order = np.argsort(places[design], kind="stable")
        return Dataset(pd.concat([table, results], axis=1).iloc[order])

    def describe(self, points: np.ndarray) -> dict[str, np.ndarray]:
        return dict(zip(map(column_name, self.settings.table.inputs), self.region.inputs(points).T, strict=True))

    @cached_property
    def _surroundings(self) -> Surroundings:
        return Surroundings(self.region.points[self.complete])

    def to_designs(self, candidates: np.ndarray) -> np.ndarray:
        return self._surroundings.nearest(candidates)

    @cached_property
    def best_row(self) -> int:
        """Among the rows within the limits, or else the one that breaks them least."""
        points = self.region.points
        broken = sum((np.maximum(x, 0) for x in self.constraints(points, self.values).values()), np.zeros(len(points)))
        return int(np.lexsort((self.objective(points, self.values), broken, ~self.complete))[0])

    @property
    def baseline(self) -> np.ndarray:
        return self.region.points[self.best_row]

    def objective(self, candidates: np.ndarray, values: Values) -> np.ndarray:
        return self.sign * values[self.goal]

    def constraints(self, candidates: np.ndarray, values: Values) -> dict[str, np.ndarray]:
        objective, excesses = self.settings.objective, {}
        for sign, words, limits in ((1, "at most", objective.at_most), (-1, "at least", objective.at_least)):
            for heading, limit in limits.items():
                excess = sign * (values[self._output(heading)] - limit) / (abs(limit) or 1)
                excesses[f"{heading} {words} {limit:g}"] = excess
        return excesses

    def span(self) -> str:
        """What the rows can and cannot tell, in words."""
        headings, free = self.settings.table.inputs, self.region.free
        if len(free) == len(headings):
            return "The rows vary every input separately. The search stayed between them."
        directions = "one direction" if len(free) == 1 else f"{len(free)} directions"
        parts = [f"The {len(self.inputs)} rows span only {directions} among the {len(headings)} inputs."]
        for axis, index in enumerate(free):
            if tied := self.region.followers(axis):
                parts.append(f"Tied to {headings[index]}: {', '.join(headings[i] for i in tied)}.")
        if fixed := [name for name, spread in zip(headings, np.ptp(self.inputs, axis=0), strict=True) if not spread]:
            parts.append(f"Never varied: {', '.join(fixed)}.")
        parts.append("The table says nothing of any other change, so the search stayed between its rows.")
        return " ".join(parts)

    def headline(self, summary: dict[str, Any]) -> dict[str, Any]:
        rows, inputs = self.inputs.shape
        return {"table": {"rows": rows, "inputs": inputs, "directions": len(self.variables), "span": self.span()}}

    def notes(self) -> list[str]:
        notes = [
            f"All results come from {Path(self.settings.table.file).name}; railwear simulated nothing.",
            "The Sobol indices take each direction as independent and uniform over its range in the table, "
            "so they include corners that may hold no row.",
        ]
        correlation = np.triu(np.atleast_2d(np.corrcoef(self.region.points.T)), 1)
        for first, second in np.argwhere(np.abs(correlation) > _STRONG_CORRELATION):
            notes.append(
                f"{self.variables[first]} and {self.variables[second]} mostly move together (correlation "
                f"{correlation[first, second]:.2f}): do not rely on how the indices share their effect."
            )
        return notes
