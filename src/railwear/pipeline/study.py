"""What a kind of study supplies. Everything else is shared by all kinds."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from inspect import getsource
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

import numpy as np

from railwear.errors import InputError
from railwear.files.fingerprint import KERNEL_SOURCES, content_hash, source_hash
from railwear.pipeline.cache import Arrays, SampleCache
from railwear.pipeline.provenance import InputFiles, by_content, provenance
from railwear.pipeline.settings import StudySettings

if TYPE_CHECKING:
    from railwear.pipeline.dataset import Dataset
    from railwear.pipeline.verification import Verification

S = TypeVar("S", bound=StudySettings)
Values = Mapping[str, np.ndarray]
"""Outputs by name, predicted or simulated, with a value for each design."""

_PHYSICS = (*KERNEL_SOURCES, "files/tables", "files/text.py", "profiles", "track", "vehicles")


@dataclass(frozen=True)
class Output:
    """An output that gets a surrogate. One that is only `supporting` serves a constraint, and is not reported."""

    label: str
    logarithmic: bool = False
    supporting: bool = False
    parts: tuple[str, ...] = ()
    """Columns of the dataset, if the output is the largest of them."""


class Study(ABC, Generic[S]):
    """A design is a point of the unit cube, and every point is a design that can be built.

    The constructor loads and checks all inputs, so that a fault stops the run before any job. It and
    `simulate` import no learning library, since every simulation job pays for that.
    """

    simulation_sources: ClassVar[tuple[str, ...]]
    """The package's files, beside the physics, whose code decides what `simulate` returns."""
    screens: ClassVar[bool] = False
    """Whether the workflow has a `screen` stage."""
    simulates: ClassVar[bool] = True
    """False for outside results, which have no `simulate` stage and cannot be verified."""
    page: ClassVar[str] = ""
    """Its module in report/kinds, if that is not named after its kind."""

    variables: list[str]
    """The cube's axes, named for an engineer."""
    outputs: dict[str, Output]

    def __init__(self, name: str, settings: S, results: Path, threads: int = 1) -> None:
        self.name, self.settings, self.threads = name, settings, threads
        self.results, self.folder = results, results / name

    @cached_property
    def simulation_key(self) -> str:
        """Changes with the simulation's settings, the content of its files and its code; not with their place."""
        sources = source_hash(*_PHYSICS, "simulation", *self.simulation_sources)
        settings = by_content(self.settings.simulation.model_dump(mode="json"))
        return content_hash([sources, getsource(self.simulate), settings])

    @cached_property
    def cache(self) -> SampleCache:
        """The only way to `simulate`: no design is ever simulated twice."""
        origin = provenance(self.settings.simulation)
        simulate = InputFiles(origin["input_sha256"]).guarding(self.simulate)
        return SampleCache(self.results / "cache", self.simulation_key, simulate, self.threads, origin)

    def stored(self, name: str, compute: Callable[[], Arrays], **request: Any) -> Arrays:
        """A simulation that is no design, such as a worn wheel, cached under its `name` and any JSON `request`."""
        cache = SampleCache(self.results / "cache", f"{self.simulation_key}-inputs", lambda _, **__: compute())
        sample = cache.get(np.zeros(0), name=name, **request)
        if sample.failure:
            raise InputError(f"the simulation of {name} {sample.failure}; check the vehicles, speeds and track")
        return sample.arrays

    @abstractmethod
    def describe(self, points: np.ndarray) -> dict[str, np.ndarray]:
        """The designs as an engineer states them: columns that carry their units."""

    @abstractmethod
    def simulate(self, point: np.ndarray, **variant: Any) -> Arrays:
        """Simulate one design from `settings.simulation` alone, or raise RunFailed. `variant` is plain JSON."""

    @abstractmethod
    def measure(self, arrays: Arrays) -> dict[str, float]:
        """The dataset's columns, `outputs` among them, from what `simulate` returned."""

    def features(self, points: np.ndarray) -> np.ndarray:
        """A surrogate's inputs."""
        return points

    def screen(self, training: "Dataset") -> dict[str, Any]:
        """A JSON record whose `kept` gives, by output, the columns of `features` that its surrogate uses."""
        raise NotImplementedError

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

    @abstractmethod
    def conclude(self, verification: "Verification", exports: Path) -> dict[str, Any]:
        """Check the optimum further and export it. What is returned joins summary.json's `optimum`."""

    def headline(self, summary: dict[str, Any]) -> dict[str, Any]:
        """Further top-level entries for summary.json."""
        return {}

    def notes(self) -> list[str]:
        """What a reader of the results must know: stand-ins, assumptions, synthetic data."""
        return []
