"""A study's samples and their results, as a table."""

import math
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from railwear.errors import InputError
from railwear.files.atomic import replacing
from railwear.pipeline.cache import Sample
from railwear.pipeline.sampling import sample_points
from railwear.pipeline.study import Study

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

    def split(self, test_share: float) -> tuple[Self, Self]:
        """Training and test rows, without the failed ones. Either end of a Sobol sequence fills the cube."""
        first_test, points = len(self) - max(round(test_share * len(self)), 2), self.points
        while first_test > 0 and np.array_equal(points[first_test - 1], points[first_test]):
            first_test -= 1  # repeats of one design stay on one side
        return type(self)(self.table[:first_test]).succeeded, type(self)(self.table[first_test:]).succeeded


def design_table(study: Study, points: np.ndarray) -> Dataset:
    """The columns that need no simulation."""
    cube = {UNIT_PREFIX + name: column for name, column in zip(study.variables, points.T, strict=True)}
    return Dataset(pd.DataFrame({"sample": np.arange(len(points))} | cube | study.describe(points)))


def simulated_table(study: Study, points: np.ndarray) -> Dataset:
    """The designs with their results, from the cache where it has them."""
    rows: list[dict[str, object]] = []
    for start in range(0, len(points), 64):  # so that only a few samples' arrays are held at once
        for sample in study.cache.get_all((point, {}) for point in points[start : start + 64]):
            rows.append(_row(study, sample))
    return Dataset(pd.concat([design_table(study, points).table, pd.DataFrame(rows)], axis=1))


def _row(study: Study, sample: Sample) -> dict[str, object]:
    if sample.failure:
        return {"failure": sample.failure}
    measures = study.measure(sample.arrays)
    for name in study.outputs:
        if not math.isfinite(measures[name]):
            return {"failure": f"failed: its {name} is {measures[name]}"}
    return {"failure": "", **measures}


def assemble_dataset(study: Study) -> Dataset:
    """The whole sample, unless too much of it failed."""
    dataset = simulated_table(study, sample_points(study))
    failed, allowed = dataset.failed, study.settings.max_failed_share
    if len(failed) > allowed * len(dataset) or len(failed) == len(dataset):
        outcomes = Counter(reason.split()[0].rstrip(":") for reason in failed["failure"])
        some_ran = len(failed) < len(dataset)
        raise InputError(
            f"study {study.name}: {len(failed)} of {len(dataset)} samples failed "
            f"({', '.join(f'{count} {outcome}' for outcome, count in outcomes.items())})"
            f"{f', above max_failed_share {allowed:g}' * some_ran}. Sample {failed['sample'][0]} "
            f"{failed['failure'][0]}. Narrow the design ranges or check the vehicle and track"
            f"{', or raise max_failed_share' * some_ran}"
        )
    return dataset
