"""A trained study's surrogates, for the curves that they are good enough to stand in for."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from railwear.errors import InputError
from railwear.pipeline.plan import simulation_key
from railwear.pipeline.stages import read_json
from railwear.pipeline.training import Predictor
from railwear.studies.alignment.geometry import Geometry
from railwear.studies.alignment.measures import RAILS, WEAR_ENDS
from railwear.studies.alignment.settings import AlignmentSettings
from railwear.studies.alignment.study import WEAR_OUTPUTS, AlignmentStudy
from railwear.tasks.prediction.project import ChosenStudy
from railwear.track.routes import Curve

MOST_ERROR_PCT = 8
"""On any test row, of W or of a life. With the simulation's own scatter, that keeps a life within 10 %."""
_LEAST_TEST_ROWS = 10
_NEAR_DANGER = 0.85  # of a safety limit or the hardness: from here on a simulation decides
_EDGE = 1e-3  # of a range: a drawn value may be rounded beyond it
_ALIKE_M, _ALIKE_PERMILLE = 0.5, 1.0


class UnusableError(Exception):
    """Says why no surrogate is used."""


@dataclass(frozen=True)
class Surrogates:
    study: AlignmentStudy
    half_widths: dict[str, float]
    """Of the prediction intervals in log W, by output."""

    @classmethod
    def open(cls, chosen: ChosenStudy, results: Path) -> "Surrogates":
        """Those that were trained for just these settings, and tested well enough; or raise UnusableError."""
        settings, folder = chosen.settings, results / chosen.name
        if not (isinstance(settings, AlignmentSettings) and (folder / "training.json").is_file()):
            raise UnusableError(f"No study is trained in {folder}")
        if not settings.simulation.whole_life or settings.simulation.grinding:
            raise UnusableError("The study's surrogates do not cover whole lives")
        try:
            training = read_json(folder / "training.json")
            if training["further"].get("surrogate_key") != simulation_key(settings):
                raise UnusableError("The surrogates were trained on other settings or another version")
            _check_test_errors(training)
            half_widths = {name: training["surrogates"][name]["interval"]["half_width"] for name in WEAR_OUTPUTS}
        except (KeyError, TypeError, ValueError):
            raise UnusableError(f"{folder / 'training.json'} is damaged") from None
        return cls(AlignmentStudy(chosen.name, settings, results), half_widths)

    def predict(
        self, curves: Sequence[Curve], geometry: Geometry, as_trained: np.ndarray
    ) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """Which curves they stand in for, and the measures of those. `as_trained` marks the study's traffic."""
        in_form = [
            curve.is_simple
            and abs(curve.entry_transition_m - curve.exit_transition_m) <= _ALIKE_M
            and abs((curve.mean_gradient_permille or 0) - sum(curve.gradients_permille or ()) / 2) <= _ALIKE_PERMILLE
            for curve in curves
        ]
        points = self.study.space.points(geometry)
        covered = as_trained & np.array(in_form) & np.all(np.abs(points - 0.5) <= 0.5 + _EDGE, axis=1)
        if not covered.any():
            return covered, {}
        try:
            values = Predictor.load(self.study, searched_only=False).predict_all(np.clip(points[covered], 0, 1))
        except (InputError, OSError, ValueError):
            models = self.study.folder / "models"
            raise UnusableError(f"A model in {models} is damaged; the next run of the study rebuilds it") from None
        # A rail that wears out within the timetable's years stops there, which the surrogates do not know.
        share_of_century = self.study.simulator.tonnes / self.study.simulator.longest
        doubts = [values[f"{rail}_{end}_pace"] * share_of_century for rail in RAILS for end in WEAR_ENDS]
        sure = np.max([*doubts, values["safety_share"], values["pressure_share"]], axis=0) < _NEAR_DANGER
        covered[covered] = sure
        return covered, {name: column[sure] for name, column in values.items()}


def _check_test_errors(training: dict[str, Any]) -> None:
    errors, paces = [], training["supporting_test_predictions"]
    for name in WEAR_OUTPUTS:
        tested = training["test_predictions"][name]
        errors.append(np.divide(tested[training["surrogates"][name]["chosen"]], tested["simulated"]))
    for rail in RAILS:
        for ends in (WEAR_ENDS, (*WEAR_ENDS, "cracks")):
            # Lives beyond the longest service are all alike, since none of them is given as a number.
            simulated, predicted = (
                np.maximum(np.max([paces[f"{rail}_{end}_pace"][key] for end in ends], axis=0), 1)
                for key in ("simulated", "predicted")
            )
            errors.append(simulated / predicted)
    if (worst := 100 * np.abs(np.array(errors) - 1).max()) > MOST_ERROR_PCT:
        raise UnusableError(f"The surrogates missed a test curve by {worst:.0f} %, and {MOST_ERROR_PCT} % is allowed")
    if len(errors[0]) < _LEAST_TEST_ROWS:
        raise UnusableError(f"The surrogates were tested on fewer than {_LEAST_TEST_ROWS} curves")
