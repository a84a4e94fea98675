"""A study whose results railwear simulates: its sample of the unit cube, its batches and its dataset."""

import logging
import math
import time
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from railwear.errors import InputError
from railwear.pipeline.cache import UNSOLVED, Cache, Sample
from railwear.pipeline.progress import duration
from railwear.pipeline.study import S, Study
from railwear.search.design import sobol_design
from railwear.simulation.request import Arrays, Request

if TYPE_CHECKING:
    from railwear.pipeline.dataset import Dataset

_PROGRESS_INTERVAL_S = 15
_SAMPLES_AT_ONCE = 64  # so that only a few samples' arrays are in memory

_log = logging.getLogger(__name__)


class SimulatedStudy(Study[S]):
    """A kind turns a design into a request, and its result into measures. The cache does the rest."""

    @cached_property
    def cache(self) -> Cache:
        return Cache(self.results, self.threads)

    @abstractmethod
    def request(self, point: np.ndarray) -> Request:
        """What to simulate for one design. A kind may add keywords for variants, such as other irregularities."""

    @abstractmethod
    def measure(self, arrays: Arrays) -> dict[str, float]:
        """The dataset's columns, `outputs` among them, from the result of a request."""

    def sample(self, point: np.ndarray, **variant: Any) -> Sample:
        """One design's result, from the cache if it is there."""
        return self.cache.get(self.request(point, **variant))

    def samples(self, designs: Iterable[tuple[np.ndarray, dict[str, Any]]]) -> list[Sample]:
        """The results for pairs of a design and its variant, side by side on the job's threads."""
        return self.cache.get_all(self.request(point, **variant) for point, variant in designs)

    @property
    def sample_count(self) -> int:
        return self.settings.samples

    def points(self, first: int = 0, stop: int | None = None) -> np.ndarray:
        """Rows of a sequence that depends on the seed alone, so that a larger sample keeps a smaller one's."""
        return sobol_design(stop or self.sample_count, len(self.variables), self.settings.seed)[first:]

    def simulate_batch(self, first: int, stop: int) -> None:
        """Bring the samples from `first` up to `stop` into the cache."""
        started = reported = time.monotonic()
        for done, point in enumerate(self.points(first, stop), 1):
            if failure := self.sample(point).failure:
                _log.warning("sample %d %s", first + done - 1, failure)
            if time.monotonic() - reported > _PROGRESS_INTERVAL_S and (left := stop - first - done):
                reported = time.monotonic()
                expected = duration((reported - started) / done * left)
                _log.info("samples %d to %d: %d done, about %s to go", first, stop - 1, done, expected)
        cache = self.cache
        _log.info(
            "samples %d to %d done, %d of them simulated now in %.1f s", first, stop - 1, cache.simulated, cache.cpu_s
        )

    def simulated_table(self, points: np.ndarray) -> "Dataset":
        """The designs with their results, from the cache where it has them."""
        rows = [
            self._row(sample)
            for start in range(0, len(points), _SAMPLES_AT_ONCE)
            for sample in self.samples((point, {}) for point in points[start : start + _SAMPLES_AT_ONCE])
        ]
        return self.design_table(points).with_results(rows)

    def _row(self, sample: Sample) -> dict[str, object]:
        if sample.failure:
            return {"failure": sample.failure}
        measures = self.measure(sample.arrays)
        for name in self.outputs:
            if not math.isfinite(measures[name]):
                return {"failure": f"{UNSOLVED}: its {name} is {measures[name]}"}
        return {"failure": "", **measures}

    def dataset(self) -> "Dataset":
        """The whole sample, unless too much of it failed."""
        dataset = self.simulated_table(self.points())
        failed, allowed = dataset.failed, self.settings.max_failed_share
        if len(failed) > allowed * len(dataset) or len(failed) == len(dataset):
            outcomes = Counter(
                next((word for word in (UNSOLVED, "derailed") if word in why), "stalled") for why in failed["failure"]
            )
            some_ran = len(failed) < len(dataset)
            raise InputError(
                f"study {self.name}: {len(failed)} of {len(dataset)} samples failed "
                f"({', '.join(f'{count} {outcome}' for outcome, count in outcomes.items())})"
                f"{f', above max_failed_share {allowed:g}' * some_ran}. Sample {failed['sample'][0]} "
                f"{failed['failure'][0]}. Narrow the design ranges or check the vehicle and track"
                f"{', or raise max_failed_share' * some_ran}"
            )
        return dataset
