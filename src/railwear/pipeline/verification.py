"""No optimum is taken from a surrogate alone: simulate it, add it to the data, refit, and search again.

The first rounds explore, since a surrogate's best valley is seldom the simulator's. Later ones keep to a trust region
about the best design simulated so far, which widens after a gain and narrows after a miss.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from railwear.pipeline.dataset import Dataset
from railwear.pipeline.optimum import search_surrogates
from railwear.pipeline.simulated import SimulatedStudy
from railwear.pipeline.training import Predictor
from railwear.surrogates.correction import nearness

_FIRST_RADIUS, _LARGEST_RADIUS, _SMALLEST_RADIUS = 0.25, 0.5, 0.0005
_WIDEN, _NARROW, _CLOSE_IN = 1.3, 0.75, 0.5
_LAST_ROUNDS = 0.75  # of the most
_STEP_SHARES = (1.0, 0.3)  # of the radius: each round tries a bold design and a careful one
_SLICES = 3  # along each axis
_CROWD_PENALTY = 0.02  # of the objective, for each trial in the same place
_LOCAL_GENERATIONS = 0.3  # of the first search's

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Trial:
    """A candidate, what was predicted for it before it was simulated, and what the simulation gave."""

    round: int
    candidate: np.ndarray
    predicted: float
    simulated: float
    """NaN if the simulation failed."""
    excesses: dict[str, float]
    """Of the constraints, as simulated."""

    @property
    def broken(self) -> list[str]:
        return ["the simulation"] if np.isnan(self.simulated) else [name for name, x in self.excesses.items() if x > 0]

    @property
    def error_pct(self) -> float:
        return 100 * abs(self.predicted - self.simulated) / max(abs(self.simulated), 1e-300)

    @property
    def rank(self) -> tuple[float, float]:
        """Lowest is best: first by how far constraints are broken, then by the objective."""
        if np.isnan(self.simulated):
            return np.inf, np.inf
        return sum(max(excess, 0) for excess in self.excesses.values()), self.simulated


class Verification:
    """`trials` starts with the baseline; `data` and `predictor` hold all that was simulated."""

    def __init__(self, study: SimulatedStudy, predictor: Predictor, dataset: Dataset) -> None:
        self.study, self.predictor, self.data = study, predictor, dataset
        self.trials: list[Trial] = []
        self._margins: dict[str, float] = {}
        self._explored = np.zeros((self.study.search_dimensions, _SLICES), int)
        search = self.study.settings.search
        generations = max(round(_LOCAL_GENERATIONS * search.generations), 1)
        self._local_search = search.model_copy(update={"generations": generations})

    @property
    def baseline(self) -> Trial:
        return self.trials[0]

    @property
    def best(self) -> Trial:
        return min(self.trials, key=lambda trial: trial.rank)

    @property
    def optimum(self) -> Trial:
        """The best design within all constraints, or one as good within the tolerance that was better predicted.

        The baseline, if no such design beats it.
        """
        best, tolerance = self.best, self.study.settings.verify.tolerance_pct
        if best.broken or best is self.baseline:
            return self.baseline
        ceiling = best.simulated + abs(best.simulated) * tolerance / 100
        agreeing = [
            trial
            for trial in self.trials
            if trial.rank <= (0, ceiling) and trial.rank < self.baseline.rank and trial.error_pct <= tolerance
        ]
        return min(agreeing, key=lambda trial: trial.rank, default=best)

    @property
    def agrees(self) -> bool:
        return self.optimum.error_pct <= self.study.settings.verify.tolerance_pct

    def run(self, first: np.ndarray) -> None:
        """Start from the candidate that the search of the trained surrogates gave."""
        settings = self.study.settings.verify
        self.try_out(1, np.array([self.study.baseline, first]))
        exploring = int(settings.exploring_share * settings.min_rounds)
        for number in range(2, exploring + 1):
            self._explore(number)
        radius, gaining = _FIRST_RADIUS, False
        for number in range(max(exploring, 1) + 1, settings.max_rounds + 1):
            closing = number > settings.min_rounds
            before, sample = self.best, self._better_sample()
            if closing and self.agrees and self.optimum is not self.baseline and sample is None and not gaining:
                break
            careful = before.candidate if sample is None else sample
            bold = careful if closing or sample is not None else self._most_promising().candidate
            steps = zip((bold, careful), _STEP_SHARES, strict=True)
            candidates = [self._search(number, centre, share * radius, share) for centre, share in steps]
            self.try_out(number, np.array(candidates))
            gaining = self.best.rank < (before.rank[0], self._plainly_below(before.simulated))
            if closing and number >= _LAST_ROUNDS * settings.max_rounds:
                radius *= _CLOSE_IN**2  # gaining or not, so that the two agree before the rounds run out
            elif gaining and np.array_equal(self.best.candidate, candidates[0]):
                radius *= _WIDEN
            elif not gaining:
                radius *= _CLOSE_IN if closing else _NARROW
            radius = float(np.clip(radius, _SMALLEST_RADIUS, _LARGEST_RADIUS))

    def _explore(self, number: int) -> None:
        """Try the best design in the slice of the cube with the fewest trials, and one near the most promising."""
        slices = np.minimum(_SLICES * np.array([trial.candidate for trial in self.trials]), _SLICES - 1).astype(int)
        counts = (slices[..., None] == np.arange(_SLICES)).sum(axis=0) + self._explored
        axis, place = np.unravel_index(counts.argmin(), counts.shape)
        self._explored[axis, place] += len(self.trials)
        lower, upper = np.zeros(len(counts)), np.ones(len(counts))
        lower[axis], upper[axis] = place / _SLICES, (place + 1) / _SLICES
        settings = self.study.settings
        far = search_surrogates(self.predictor, self.data, settings.search, settings.seed + number, box=(lower, upper))
        near = self._search(number, self._most_promising(_CROWD_PENALTY).candidate, _FIRST_RADIUS / 2, _STEP_SHARES[1])
        self.try_out(number, np.array([far.point, near]))

    def _most_promising(self, crowd_penalty: float = 0.0) -> Trial:
        """A design a little beyond a limit may lie next to better ones within it, unless many were tried there."""
        points = np.array([trial.candidate for trial in self.trials])
        crowds, (excesses, values) = nearness(points, points).sum(axis=1), np.transpose([t.rank for t in self.trials])
        scale = abs(self.best.simulated)
        return self.trials[np.argmin(values + np.nan_to_num(scale * crowds * (excesses + crowd_penalty)))]

    def _search(self, number: int, centre: np.ndarray, radius: float, caution: float) -> np.ndarray:
        """The best design about `centre` that keeps that share of the margins from the limits."""
        margins = {name: caution * margin for name, margin in self._margins.items()}
        seed, box = self.study.settings.seed + number, (centre - radius, centre + radius)
        return search_surrogates(
            self.predictor, self.data, self._local_search, seed, start=centre, box=box, margins=margins
        ).point

    def _plainly_below(self, value: float) -> float:
        return value - abs(value) * self.study.settings.verify.tolerance_pct / 100

    def _better_sample(self) -> np.ndarray | None:
        """The best design in the data, if it beats every trial and the search's cube is the designs' own."""
        study, rows = self.study, self.data.succeeded
        points = rows.points
        if points.shape[1] != study.search_dimensions or not np.array_equal(study.to_designs(points), points):
            return None
        values = {name: rows[name].astype(float) for name in study.outputs}
        objective = study.objective(points, values)
        for excess in study.constraints(points, values).values():
            objective = np.where(excess > 0, np.inf, objective)
        limit = np.inf if self.best.broken else self._plainly_below(self.best.simulated)
        return points[objective.argmin()] if objective.min() < limit else None

    def try_out(self, number: int, candidates: np.ndarray) -> None:
        study = self.study
        # A design that is already in the data would be "predicted" from its own result.
        known = self.data.points
        new: list[np.ndarray] = []
        for candidate, design in zip(candidates, study.to_designs(candidates), strict=True):
            is_baseline = not self.trials and not new
            if is_baseline or np.abs(known - design).max(axis=1).min() > 1e-6:
                new.append(candidate)
                known = np.vstack([known, design])
        if not new:
            return
        candidates, designs = np.array(new), study.to_designs(np.array(new))
        expected = self.predictor.predict_all(designs)
        rows = study.simulated_table(designs)
        rows = Dataset(
            rows.table.reindex(columns=self.data.table.columns).assign(sample=rows["sample"] + len(self.data))
        )
        values = {name: rows[name].astype(float) for name in study.outputs}
        predicted, simulated = study.objective(candidates, expected), study.objective(candidates, values)
        excesses = study.constraints(candidates, values)
        for i, candidate in enumerate(candidates):
            found = {name: float(excess[i]) for name, excess in excesses.items()}
            result = np.nan if rows["failure"][i] else float(simulated[i])
            self.trials.append(trial := Trial(number, candidate, float(predicted[i]), result, found))
            verdict = f"; breaks {', '.join(trial.broken)}" if trial.broken else ""
            _log.info("round %d: predicted %.5g, simulated %.5g%s", number, trial.predicted, trial.simulated, verdict)
        # Keep back from each limit by what the surrogates have lately missed it by.
        for name, excess in study.constraints(candidates, expected).items():
            missed = np.nan_to_num(np.minimum(excesses[name] - excess, excesses[name])).max()
            self._margins[name] = 0.5 * (self._margins.get(name, 0.0) + float(np.clip(missed, 0, 0.1)))
        self.data = Dataset(pd.concat([self.data.table, rows.table], ignore_index=True))
        self.predictor = self.predictor.interpolating(self.data.succeeded)
        if len(tried := Dataset(self.data.table.tail(len(self.trials))).succeeded):
            self.predictor = self.predictor.through(tried)

    def record(self, optimum: Trial) -> dict[str, Any]:
        """The JSON record of a trial as the study's optimum."""
        design = self.study.describe(self.study.to_designs(optimum.candidate[None]))
        first = self.trials[min(1, len(self.trials) - 1)]
        numbers = {
            "baseline": self.baseline.simulated,
            "predicted": optimum.predicted,
            "simulated": optimum.simulated,
            "error_pct": optimum.error_pct,
            "first_search_error_pct": first.error_pct,
        }
        return {name: None if np.isnan(value) else value for name, value in numbers.items()} | {
            "improved": optimum is not self.baseline,
            "agrees": optimum.error_pct <= self.study.settings.verify.tolerance_pct,
            "baseline_breaks": self.baseline.broken,
            "rounds": self.trials[-1].round,
            "point": optimum.candidate.tolist(),
            "design": {name: column.tolist()[0] for name, column in design.items()},
        }

    def table(self, optimum: list[float]) -> Dataset:
        """The trials as rows of the dataset, with their predictions; `optimum` is the candidate that was chosen."""
        return Dataset(
            self.data.table.tail(len(self.trials)).assign(
                round=[trial.round for trial in self.trials],
                objective_predicted=[trial.predicted for trial in self.trials],
                objective_simulated=[trial.simulated for trial in self.trials],
                broken=["; ".join(trial.broken) for trial in self.trials],
                is_optimum=[trial.candidate.tolist() == optimum for trial in self.trials],
            )
        )


def after_verification(
    conclude: Callable[[Any, Verification, Path], dict[str, Any]],
) -> Callable[[Any, Predictor, np.ndarray, Path], dict[str, Any]]:
    """Make a kind's `conclude` start from a finished verification. What it returns joins the optimum's record."""

    def verify_and_conclude(
        study: SimulatedStudy, predictor: Predictor, found: np.ndarray, exports: Path
    ) -> dict[str, Any]:
        verification = Verification(study, predictor, Dataset.read(study.folder / "dataset.csv"))
        verification.run(found)
        record = verification.record(verification.optimum) | conclude(study, verification, exports)
        verification.table(record["point"]).write(study.folder / "verification.csv")
        return record

    return verify_and_conclude
