"""What a kind of study supplies. Everything else is shared by all kinds."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

import numpy as np

from railwear.pipeline.settings import StudySettings

if TYPE_CHECKING:  # pandas is slow to import, and a simulation job does without it
    from railwear.pipeline.dataset import Dataset

S = TypeVar("S", bound=StudySettings)
Values = Mapping[str, np.ndarray]
"""Outputs by name, predicted or simulated, with a value for each design."""


@dataclass(frozen=True)
class Output:
    """An output that gets a surrogate. One that is only `supporting` serves a constraint, and is not reported."""

    label: str
    logarithmic: bool = False
    supporting: bool = False
    searched: bool = True
    """False for one that only serves predictions, and that neither the objective nor a constraint needs."""
    parts: tuple[str, ...] = ()
    """Columns of the dataset, if the output is the largest of them."""


class Study(ABC, Generic[S]):
    """A design is a point of the unit cube, and every point is a design that can be built.

    The constructor loads and checks all inputs, so that a fault stops the run before any job. It imports no
    learning library, since every simulation job pays for that.
    """

    screens: ClassVar[bool] = False
    """Whether the workflow has a `screen` stage."""
    searches: ClassVar[bool] = True
    """Whether it has the stages `train`, `optimise` and `sensitivity`. If not, the kind concludes from its samples."""

    variables: list[str]
    """The cube's axes, named for an engineer."""
    outputs: dict[str, Output]

    def __init__(self, name: str, settings: S, results: Path, threads: int = 1) -> None:
        self.name, self.settings, self.threads = name, settings, threads
        self.results, self.folder = results, results / name

    @property
    def further_inputs(self) -> list[Path]:
        """Files that it reads though its settings do not name them, such as those that a table names."""
        return []

    @property
    def sample_count(self) -> int:
        """How many samples the `simulate` stage runs."""
        return 0

    @abstractmethod
    def points(self) -> np.ndarray:
        """The sampled designs, as rows."""

    @abstractmethod
    def dataset(self) -> "Dataset":
        """The sampled designs with their results."""

    @abstractmethod
    def describe(self, points: np.ndarray) -> dict[str, np.ndarray]:
        """The designs as an engineer states them: columns that carry their units."""

    def design_table(self, points: np.ndarray) -> "Dataset":
        """The dataset's columns that need no simulation."""
        from railwear.pipeline.dataset import Dataset

        return Dataset.of_designs(self.variables, points, self.describe(points))

    def features(self, points: np.ndarray) -> np.ndarray:
        """A surrogate's inputs."""
        return points

    def own_inputs(self) -> dict[str, list[int]]:
        """The columns of `features` for those outputs that are better predicted without the others."""
        return {}

    def further_training_results(self, training: "Dataset", test: "Dataset") -> dict[str, Any]:
        """Entries for summary.json that the train stage adds, such as a comparison of models."""
        return {}

    # The optimisation. The search runs over a unit cube of its own, by default the designs'.

    @property
    def search_dimensions(self) -> int:
        return len(self.variables)

    def to_designs(self, candidates: np.ndarray) -> np.ndarray:
        """The design for each point of the search's cube."""
        return candidates

    @property
    @abstractmethod
    def baseline(self) -> np.ndarray:
        """The point of the search's cube that the optimum has to beat."""

    @abstractmethod
    def objective(self, candidates: np.ndarray, values: Values) -> np.ndarray:
        """Lower is better."""

    def constraints(self, candidates: np.ndarray, values: Values) -> dict[str, np.ndarray]:
        """By name, each as a share of its limit by which that is exceeded: at most 0 where it holds."""
        return {}

    def headline(self, summary: dict[str, Any]) -> dict[str, Any]:
        """Further top-level entries for summary.json."""
        return {}

    def notes(self) -> list[str]:
        """What a reader of the results must know: stand-ins, assumptions, synthetic data."""
        return []
