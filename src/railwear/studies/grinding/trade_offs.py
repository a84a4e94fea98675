"""The Pareto front of wear, fatigue and metal ground off: searched on the surrogates, then simulated."""

from typing import Any

import numpy as np

from railwear.pipeline.dataset import Dataset
from railwear.pipeline.verification import Verification
from railwear.search.pareto import pareto_front, spread_over, undominated
from railwear.studies.grinding.study import TRADE_OFFS, GrindingStudy


def simulate_front(study: GrindingStudy, verification: Verification) -> None:
    """Add designs from all along the predicted front to the verification's trials."""

    def evaluate(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        values = verification.predictor.predict_all(points)
        excesses = study.constraints(points, values).values()
        return np.log(np.column_stack([values[name] for name in TRADE_OFFS])), np.column_stack([*excesses])

    settings = study.settings
    points, objectives = pareto_front(evaluate, len(study.variables), settings.search, settings.seed)
    chosen = points[spread_over(objectives, settings.objective.front_designs)]
    verification.try_out(verification.trials[-1].round + 1, chosen)


def trade_offs(study: GrindingStudy, data: Dataset, best: np.ndarray, is_recommended: bool) -> dict[str, Any]:
    """Columns for every design that was simulated, saying which keep the constraints and which are on the front."""
    rows = Dataset(data.succeeded.table.drop_duplicates([f"u_{name}" for name in study.variables]))
    excesses = study.constraints(rows.points, {name: rows[name].astype(float) for name in study.outputs})
    feasible = np.max([*excesses.values()], axis=0) <= 0
    front = feasible.copy()
    front[feasible] = undominated(np.column_stack([rows[name] for name in TRADE_OFFS]).astype(float)[feasible])
    recommended = (rows.points == best).all(axis=1) & is_recommended
    flags = {"within_constraints": feasible, "on_front": front, "recommended": recommended}
    return study.describe(rows.points) | {name: rows[name] for name in (*TRADE_OFFS, "life_mt")} | flags
