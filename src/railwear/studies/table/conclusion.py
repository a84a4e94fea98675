"""The optimum of outside results: a design for the user to try, since railwear cannot simulate it."""

import logging
from pathlib import Path
from typing import Any

import numpy as np

from railwear.files.tables import write_table
from railwear.pipeline.dataset import Dataset
from railwear.pipeline.stages import read_json
from railwear.pipeline.training import Predictor
from railwear.studies.table.study import TableStudy

UNVERIFIED = (
    "This optimum is a prediction only: railwear cannot simulate it. "
    "Run or measure it yourself, add the result to the table, and run again."
)

_log = logging.getLogger(__name__)


def conclude(study: TableStudy, predictor: Predictor, candidate: np.ndarray, exports: Path) -> dict[str, Any]:
    """Export the design in the table's own columns, and return the record of the optimum."""
    point = study.to_designs(candidate[None])
    design, values = study.describe(point), predictor.predict_all(point)
    source = study.settings.table
    headings = source.inputs + [f"predicted {heading}" for heading in source.outputs]
    write_table(exports / "proposal.csv", dict(zip(headings, [*design.values(), *values.values()], strict=True)))

    predicted = float(study.objective(point, values)[0])
    baseline = float(study.objective(study.region.points, study.values)[study.best_row])
    broken = [name for name, excess in study.constraints(point, values).items() if excess[0] > 0]
    row = study.design_table(point).table.assign(objective_predicted=predicted, objective_simulated=np.nan)
    Dataset(row).write(study.folder / "verification.csv")

    training = read_json(study.folder / "training.json")
    tested = training["test_predictions"][study.goal]
    misses = np.subtract(tested[training["surrogates"][study.goal]["chosen"]], tested["simulated"])
    error = float(np.sqrt(np.mean(misses**2)))
    verdict = UNVERIFIED
    if broken:
        verdict += f" No design was found that keeps {' and '.join(broken)}."
    elif baseline - predicted <= error:
        verdict += f" It does not beat the table's best row by more than the surrogate's test error of {error:.3g}."
    _log.warning("%s\n%s", study.span(), verdict)
    return {
        "baseline": baseline,
        "predicted": predicted,
        "simulated": None,
        "test_rmse": error,
        "breaks": broken,
        "verdict": verdict,
        "best_row": study.best_row,
        "point": point[0].tolist(),
        "design": {name: float(column[0]) for name, column in design.items()},
        "predicted_outputs": {name: float(column[0]) for name, column in values.items()},
    }
