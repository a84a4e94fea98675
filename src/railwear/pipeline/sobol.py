"""Sobol indices of a study's outputs, on their surrogates."""

from dataclasses import asdict
from functools import partial

from railwear.pipeline.training import Predictor
from railwear.sensitivity.sobol import sobol_indices


def rank_causes(predictor: Predictor) -> dict[str, dict[str, dict[str, float]]]:
    """By output and variable: S1, ST and their intervals."""
    study = predictor.study
    base_samples, seed = 2**study.settings.sensitivity.base_samples_log2, study.settings.seed
    return {
        name: {
            variable: asdict(index)
            for variable, index in sobol_indices(
                partial(predictor.predict, output=name), study.variables, base_samples=base_samples, seed=seed
            ).items()
        }
        for name, output in study.outputs.items()
        if not output.supporting
    }
