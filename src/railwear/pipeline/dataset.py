"""A study's samples and their results, as a table."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from railwear.files.atomic import replacing
from railwear.pipeline.cache import UNSOLVED

UNIT_PREFIX = "u_"


@dataclass(frozen=True)
class Dataset:
    """A row per sample: `sample`, the cube's coordinates, the design, `failure` and the measures.

    A failed sample's measures are empty.
    """

    table: pd.DataFrame

    @classmethod
    def read(cls, path: Path) -> Self:
        table = pd.read_csv(path, dtype={"failure": str})
        return cls(table.fillna({"failure": ""}))

    @classmethod
    def of_designs(cls, variables: list[str], points: np.ndarray, columns: dict[str, np.ndarray]) -> Self:
        """Numbered rows of the cube's coordinates and the designs' own `columns`."""
        cube = {UNIT_PREFIX + name: column for name, column in zip(variables, points.T, strict=True)}
        return cls(pd.DataFrame({"sample": np.arange(len(points))} | cube | columns))

    def with_results(self, rows: list[dict[str, object]]) -> Self:
        """With further columns, given as a mapping for each row."""
        return type(self)(pd.concat([self.table, pd.DataFrame(rows)], axis=1))

    def write(self, path: Path) -> None:
        with replacing(path) as temporary:
            self.table.to_csv(temporary, index=False)

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, column: str) -> np.ndarray:
        return self.table[column].to_numpy()

    @property
    def points(self) -> np.ndarray:
        return self.table.filter(regex=f"^{UNIT_PREFIX}").to_numpy(float)

    @property
    def succeeded(self) -> Self:
        return type(self)(self.table[self.table["failure"] == ""])

    @property
    def failed(self) -> Self:
        return type(self)(self.table[self.table["failure"] != ""])

    @property
    def infeasible(self) -> Self:
        """The rows that failed for a physical reason, such as a derailment."""
        return type(self)(self.failed.table.loc[[not reason.startswith(UNSOLVED) for reason in self.failed["failure"]]])

    def split(self, test_share: float) -> tuple[Self, Self]:
        """Training and test rows, without the failed ones. Either end of a Sobol sequence fills the cube."""
        first_test, points = len(self) - max(round(test_share * len(self)), 2), self.points
        while first_test > 0 and np.array_equal(points[first_test - 1], points[first_test]):
            first_test -= 1  # repeats of one design stay on one side
        return type(self)(self.table[:first_test]).succeeded, type(self)(self.table[first_test:]).succeeded
