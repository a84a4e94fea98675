"""Choosing among models, and among a model's sizes, by k-fold cross-validation (Stone, 1974)."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from railwear.errors import InputError
from railwear.surrogates.metrics import Scores, score
from railwear.surrogates.models import Surrogate
from railwear.surrogates.settings import ModelName, SurrogateSettings


@dataclass(frozen=True)
class ScoredModel:
    """One model with one set of parameters, scored on rows left out of its training."""

    model: ModelName
    parameters: dict[str, Any]
    scores: Scores
    predicted: np.ndarray = field(compare=False)


@dataclass(frozen=True)
class Selection:
    """`surrogates` holds each model with its best parameters, fitted to all the training rows."""

    chosen: ModelName
    surrogates: dict[ModelName, Surrogate]
    trials: list[ScoredModel]
    best: dict[ModelName, ScoredModel]


def select_surrogate(
    x: np.ndarray, y: np.ndarray, settings: SurrogateSettings, *, log_target: bool = False, seed: int = 0
) -> Selection:
    """Choose by the criterion, with the same folds for every trial. Pass the training rows only."""
    from sklearn.model_selection import KFold, ParameterGrid

    if len(y) < 2 * settings.folds:
        raise InputError(
            f"{len(y)} training rows are too few for {settings.folds} folds; "
            f"at least {2 * settings.folds} are needed, so raise the number of samples"
        )
    fit = partial(Surrogate.fit, log_target=log_target, seed=seed)
    folds = list(KFold(settings.folds, shuffle=True, random_state=seed).split(x))

    def cross_validate(model: ModelName, parameters: dict[str, Any]) -> ScoredModel:
        predicted = np.empty(len(y))
        for kept, left_out in folds:
            predicted[left_out] = fit(model, x[kept], y[kept], **parameters).predict(x[left_out])
        return ScoredModel(model, parameters, score(y, predicted), predicted)

    trials = [
        cross_validate(model, parameters)
        for model in settings.models
        for parameters in ParameterGrid(settings.parameter_grid(model))
    ]
    ranked = sorted(trials, key=lambda trial: getattr(trial.scores, settings.criterion))
    best = {model: next(trial for trial in ranked if trial.model == model) for model in settings.models}
    surrogates = {model: fit(model, x, y, **trial.parameters) for model, trial in best.items()}
    return Selection(ranked[0].model, surrogates, trials, best)
