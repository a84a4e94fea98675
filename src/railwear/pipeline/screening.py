"""Which parameters each surrogate needs: those that either PLS VIP or a Sobol total index finds."""

from typing import Any

from railwear.pipeline.dataset import Dataset
from railwear.pipeline.study import Study
from railwear.sensitivity.sobol import sobol_indices
from railwear.sensitivity.vip import vip_scores
from railwear.surrogates.models import Surrogate

VIP_THRESHOLD = 1.0
"""The paper's."""
SOBOL_THRESHOLD = 0.0001
"""So low because a dropped parameter still varies among the samples, and its effect gathers in a few corners."""


def screen(study: Study, training: Dataset) -> dict[str, Any]:
    """By output: the columns `kept`, and each parameter's `vip` and `total_index`, from the training rows alone."""
    record: dict[str, dict[str, Any]] = {"kept": {}, "vip": {}, "total_index": {}}
    for name in study.outputs:
        x, y = training.points, training[name]
        process = Surrogate.fit("gaussian_process", x, y)
        indices = sobol_indices(process.predict, study.variables, base_samples=1024, seed=study.settings.seed)
        vip = record["vip"][name] = dict(zip(study.variables, vip_scores(x, y).tolist(), strict=True))
        total = record["total_index"][name] = {variable: index.ST for variable, index in indices.items()}
        found = [i for i, v in enumerate(study.variables) if vip[v] > VIP_THRESHOLD or total[v] > SOBOL_THRESHOLD]
        record["kept"][name] = found or list(range(len(study.variables)))
    return record
