"""Years of traffic on plain curves, as the comparisons of wear need them."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from railwear.pipeline.cache import Cache
from railwear.simulation.history import History
from railwear.studies.alignment.geometry import Geometry
from railwear.studies.alignment.settings import CurveSimulation
from railwear.studies.alignment.simulation import CurveSimulator, Stretch
from railwear.track import equilibrium_cant_mm

CIRCLE_M, TRANSITION_M = 150, 60
_CANT_SHARE, _MOST_CANT_MM = 0.7, 120  # of the cant that balances the curve

PlainCurve = tuple[float, dict[str, Any]]
"""A radius [m], and the settings in which its study differs from the defaults."""


@cache
def _scratch() -> TemporaryDirectory:
    """A cache of this process's own, so that nothing is compared that an earlier run left."""
    return TemporaryDirectory()


def scratch_cache() -> Cache:
    return Cache(Path(_scratch().name), os.cpu_count() or 1)


def histories(curves: Sequence[PlainCurve], whole_life: bool = False) -> list[History]:
    """Of level curves, simulated side by side."""
    store, requests = scratch_cache(), []
    for radius_m, changes in curves:
        settings = CurveSimulation.model_validate(changes)
        cant_mm = min(_CANT_SHARE * equilibrium_cant_mm(radius_m, settings.speed_km_h, 1435), _MOST_CANT_MM)
        stretch = Stretch.of_design(Geometry(*np.array([radius_m, CIRCLE_M, TRANSITION_M, cant_mm, 0, 0])), 3000)
        requests.append(CurveSimulator(settings, store).request(stretch, whole_life))
    store.get_all(requests)
    return [History(store.needed(request, "a curve of the validation")) for request in requests]
