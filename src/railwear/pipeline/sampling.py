"""A study's sample of the unit cube, and simulating a batch of it."""

import logging
import time

import numpy as np

from railwear.pipeline.study import Study
from railwear.search.design import sobol_design

_PROGRESS_INTERVAL_S = 15

_log = logging.getLogger(__name__)


def sample_points(study: Study, first: int = 0, stop: int | None = None) -> np.ndarray:
    """Rows of a sequence that depends on the seed alone, so that a larger sample keeps a smaller one's."""
    return sobol_design(stop or study.settings.samples, len(study.variables), study.settings.seed)[first:]


def simulate_batch(study: Study, first: int, stop: int) -> None:
    """Bring the samples from `first` up to `stop` into the cache."""
    reported = time.monotonic()
    for number, point in enumerate(sample_points(study, first, stop), first):
        if failure := study.cache.get(point).failure:
            _log.warning("sample %d %s", number, failure)
        if time.monotonic() - reported > _PROGRESS_INTERVAL_S and number + 1 < stop:
            reported = time.monotonic()
            _log.info("samples %d to %d: %d %%", first, stop - 1, 100 * (number + 1 - first) // (stop - first))
    cache = study.cache
    _log.info(
        "samples %d to %d done, %d of them simulated now in %.1f s", first, stop - 1, cache.simulated, cache.cpu_s
    )
