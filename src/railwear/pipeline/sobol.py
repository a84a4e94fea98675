"""Sobol indices of a study's outputs, on their surrogates."""

from dataclasses import asdict
from functools import partial
from typing import Any

from railwear.pipeline.training import Predictor
from railwear.sensitivity.sobol import sobol_indices

LEAST_TEST_R2 = 0.5
"""A surrogate that explains less of the variance on the test rows cannot say where that variance comes from."""


def rank_causes(predictor: Predictor, scores: dict[str, Any]) -> dict[str, dict[str, dict[str, float]]]:
    """By output and variable: S1, ST and their intervals. An output whose `scores` show no skill has none."""
    study = predictor.study
    base_samples, seed = 2**study.settings.sensitivity.base_samples_log2, study.settings.seed
    found: dict[str, dict[str, dict[str, float]]] = {name: {} for name in scores}
    for name, tested in scores.items():
        if (tested["models"][tested["chosen"]]["test_r2"] or 0) >= LEAST_TEST_R2:
            predict = partial(predictor.predict, output=name)
            indices = sobol_indices(predict, study.variables, base_samples=base_samples, seed=seed)
            found[name] = {variable: asdict(index) for variable, index in indices.items()}
    return found
