"""Searching a study's surrogates for the best design that keeps to its constraints."""

from collections.abc import Mapping

import numpy as np
from scipy.spatial import KDTree

from railwear.pipeline.dataset import Dataset
from railwear.pipeline.training import Predictor
from railwear.search.minimise import SearchResult, minimise
from railwear.search.settings import SearchSettings


def search_surrogates(
    predictor: Predictor,
    data: Dataset,
    settings: SearchSettings,
    seed: int,
    *,
    start: np.ndarray | None = None,
    box: tuple[np.ndarray, np.ndarray] | None = None,
    margins: Mapping[str, float] | None = None,
) -> SearchResult:
    """The best candidate between the corners of `box`, by default anywhere, with each constraint's `margins` to spare.

    Without a `start`, no known design draws the search into its own valley.
    A design nearer to one that derailed than to any that ran is taken to derail too.
    """
    study = predictor.study
    failed, ran = (KDTree(rows.points) for rows in (data.infeasible, data.succeeded))
    latest: dict[str, np.ndarray] = {}

    def objective(candidates: np.ndarray) -> np.ndarray:
        latest.update(predictor.predict_all(study.to_designs(candidates)))
        return study.objective(candidates, latest)

    def constraints(candidates: np.ndarray) -> np.ndarray:
        """Called after `objective` for the same candidates, whose predictions it reuses."""
        excesses = [
            value + (margins or {}).get(name, 0) for name, value in study.constraints(candidates, latest).items()
        ]
        if failed.n:
            designs = study.to_designs(candidates)
            excesses.append(ran.query(designs)[0] - failed.query(designs)[0])
        return np.column_stack([np.zeros(len(candidates)), *excesses])

    return minimise(
        objective, study.search_dimensions, settings, constraints=constraints, box=box, starts=start, seed=seed
    )
