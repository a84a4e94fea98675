"""A study's surrogates: choosing them, scoring them once on the test rows, storing and using them."""

import json
import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from railwear.errors import InputError
from railwear.files.atomic import replacing, write_json
from railwear.pipeline.dataset import Dataset
from railwear.pipeline.study import Study
from railwear.surrogates.assessment import assess
from railwear.surrogates.correction import Correction
from railwear.surrogates.metrics import score
from railwear.surrogates.models import Surrogate
from railwear.surrogates.selection import Selection, select_surrogate
from railwear.surrogates.storage import load_surrogate, save_surrogate

Kept = dict[str, list[int]]
"""By output, the features that screening kept. An output that is not listed uses them all."""

# A Gaussian process costs the cube of its rows, and cross-validation many fits. Leading rows fill the cube evenly.
MOST_GAUSSIAN_ROWS = 1000
MOST_REFITTED_ROWS = 400
MOST_CROSS_VALIDATED_ROWS = 500
_VALIDATION_SHARE = 0.2
_PROCESSES = ("gaussian_process", "process_per_part")

_log = logging.getLogger(__name__)


def _target(study: Study, data: Dataset, output: str) -> np.ndarray:
    parts = study.outputs[output].parts
    return np.column_stack([data[part] for part in parts]) if parts else data[output]


def _refit(surrogate: Surrogate, x: np.ndarray, y: np.ndarray) -> Surrogate:
    """To as many of the rows as the model can take."""
    rows = slice(MOST_GAUSSIAN_ROWS if surrogate.model in _PROCESSES else None)
    return surrogate.refit(x[rows], y[rows])


def _about_the_latest(data: Dataset) -> Dataset:
    """Of too many rows: the leading ones, for the whole cube, and those nearest to the last."""
    distances = np.linalg.norm(data.points - data.points[-1], axis=1)
    distances[: MOST_REFITTED_ROWS // 2] = 0
    return Dataset(data.table.iloc[np.sort(np.argsort(distances, kind="stable")[:MOST_REFITTED_ROWS])])


def _screened(features: np.ndarray, kept: Kept, output: str) -> np.ndarray:
    return features[:, kept.get(output, slice(None))]


@dataclass(frozen=True)
class Predictor:
    """Predicts a study's outputs at points of its unit cube."""

    study: Study
    surrogates: dict[str, Surrogate]
    kept: Kept
    correction: Correction | None = None

    def inputs(self, points: np.ndarray, output: str) -> np.ndarray:
        return _screened(self.study.features(points), self.kept, output)

    def predict(self, points: np.ndarray, output: str) -> np.ndarray:
        return self.surrogates[output].predict(self.inputs(points, output))

    def predict_all(self, points: np.ndarray) -> dict[str, np.ndarray]:
        features = self.study.features(points)
        values = {name: model.predict(_screened(features, self.kept, name)) for name, model in self.surrogates.items()}
        for name, miss in self.correction.at(points).items() if self.correction else ():
            values[name] = values[name] * np.exp(miss) if self.surrogates[name].log_target else values[name] + miss
        return values

    def refit(self, data: Dataset) -> Self:
        """The same models, trained on `data`."""
        features = self.study.features(data.points)
        refitted = {
            output: _refit(surrogate, _screened(features, self.kept, output), _target(self.study, data, output))
            for output, surrogate in self.surrogates.items()
        }
        return type(self)(self.study, refitted, self.kept)

    def interpolating(self, data: Dataset) -> Self:
        """Gaussian processes trained on `data`: unlike the other models, they learn from a single new row."""
        data = _about_the_latest(data)
        surrogates, features = {}, self.study.features(data.points)
        for name, old in self.surrogates.items():
            x, y = _screened(features, self.kept, name), _target(self.study, data, name)
            surrogates[name] = (
                old.refit(x, y)
                if old.model in _PROCESSES
                else Surrogate.fit("gaussian_process", x, y, log_target=old.log_target)
            )
        return type(self)(self.study, surrogates, self.kept)

    def through(self, rows: Dataset) -> Self:
        """Corrected to give these rows' results exactly, which a model that allows for noise does not."""
        misses, plain = {}, replace(self, correction=None)
        for name, predicted in plain.predict_all(rows.points).items():
            simulated = rows[name].astype(float)
            misses[name] = np.log(simulated / predicted) if self.surrogates[name].log_target else simulated - predicted
        return replace(self, correction=Correction(rows.points, misses))

    def save(self, folder: Path) -> None:
        for output, surrogate in self.surrogates.items():
            with replacing(folder / f"{output}.npz") as temporary:
                save_surrogate(surrogate, temporary)
        write_json(self.kept, folder / "kept.json")

    @classmethod
    def load(cls, study: Study, searched_only: bool = True) -> Self:
        folder = study.folder / "models"
        names = [name for name, output in study.outputs.items() if output.searched or not searched_only]
        surrogates = {name: load_surrogate(folder / f"{name}.npz") for name in names}
        return cls(study, surrogates, json.loads((folder / "kept.json").read_text()))


def _select(study: Study, x: np.ndarray, y: np.ndarray, logarithmic: bool) -> Selection:
    """By cross-validation. With many rows that only sizes each model, and rows that are held back choose one."""
    settings, few = study.settings, MOST_CROSS_VALIDATED_ROWS
    held_back = round(_VALIDATION_SHARE * len(y))
    if len(y) - held_back <= few:
        return select_surrogate(x, y, settings.surrogate, log_target=logarithmic, seed=settings.seed)
    sized = select_surrogate(x[:few], y[:few], settings.surrogate, log_target=logarithmic, seed=settings.seed)
    fitted = {model: _refit(found, x[:-held_back], y[:-held_back]) for model, found in sized.surrogates.items()}
    scores = {model: score(y[-held_back:], found.predict(x[-held_back:])) for model, found in fitted.items()}
    chosen = min(scores, key=lambda model: getattr(scores[model], settings.surrogate.criterion))
    return replace(sized, chosen=chosen, surrogates=fitted)


def train(study: Study, dataset: Dataset, kept: Kept) -> tuple[Predictor, dict[str, Any]]:
    """The chosen surrogates, refitted to all rows once scored, and a JSON record of the scores."""
    settings = study.settings
    training, test = dataset.split(settings.test_share)
    if len(test) < 2:
        raise InputError(f"study {study.name}: fewer than two test samples ran; raise samples or test_share")
    chosen, scores, predictions, further = {}, {}, {}, {}
    features = [study.features(rows.points) for rows in (training, test)]
    for name, output in study.outputs.items():
        x, test_x = (_screened(rows, kept, name) for rows in features)
        y = _target(study, training, name)
        if output.supporting:
            few = slice(MOST_CROSS_VALIDATED_ROWS)
            chosen[name] = Surrogate.fit("gaussian_process", x[few], y[few], log_target=output.logarithmic)
            further[name] = {"simulated": test[name].tolist(), "predicted": chosen[name].predict(test_x).tolist()}
            continue
        _log.info("comparing models of %s on %d rows", name, len(training))
        selection = _select(study, x, y, output.logarithmic)
        chosen[name] = selection.surrogates[selection.chosen]
        predicted = {model: surrogate.predict(test_x) for model, surrogate in selection.surrogates.items()}
        validated = len(selection.trials[0].predicted)
        assessed = x[:validated], y[:validated]
        scores[name] = {
            "chosen": selection.chosen,
            "models": {
                model: {f"test_{key}": value for key, value in vars(score(test[name], values)).items()}
                for model, values in predicted.items()
            },
            "cross_validation": [
                {"model": trial.model} | trial.parameters | vars(trial.scores) for trial in selection.trials
            ],
        } | assess(selection, assessed, (test_x, test[name]), settings.surrogate, settings.seed)
        predictions[name] = {"simulated": test[name].tolist()} | {m: v.tolist() for m, v in predicted.items()}
    record = {
        "surrogates": scores,
        "test_predictions": predictions,
        "supporting_test_predictions": further,
        "further": study.further_training_results(training, test),
    }
    return Predictor(study, chosen, kept).refit(dataset.succeeded), record
