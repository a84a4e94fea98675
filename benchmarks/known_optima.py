"""The verification search on problems with known optima, in ten dimensions with two constraints.

    python -m benchmarks.known_optima [--seeds N] [--peer]

prints the share of the possible gain that was left. `--peer` also runs Optuna's Bayesian optimiser, from the
same sample and with as many simulations. Install `optuna` and `torch` for that; they are not dependencies.
"""

import argparse
import tempfile
import time
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from railwear.pipeline import stages
from railwear.pipeline.dataset import Dataset
from railwear.pipeline.settings import StudySettings
from railwear.pipeline.simulated import SimulatedStudy
from railwear.pipeline.study import Output, Values
from railwear.pipeline.verification import after_verification
from railwear.simulation.request import Arrays, Request

DIMENSIONS = 10
SHAPES = ("valley", "rosenbrock", "ackley")
_LIMITS = ("plane", "ball")


def problem(shape: str, seed: int, x: np.ndarray) -> tuple[Arrays, np.ndarray, np.ndarray]:
    """The objective and both limits at x; the optimum; and a point within the limits that is far from it.

    The objective is 1, plus a shape that is zero at the optimum and positive elsewhere, plus the room to both limits.
    So its least value within the limits is 1, where both are just reached.
    """
    random = np.random.default_rng(seed)
    best, turn = random.uniform(0.2, 0.8, DIMENSIONS), np.linalg.qr(random.normal(size=(DIMENSIONS,) * 2))[0]
    inwards = (0.5 - best) / np.linalg.norm(0.5 - best)
    offset, radius = x - best, 0.9
    limits = {
        "plane": -offset @ (inwards + turn[0]),
        "ball": np.sum((offset - radius * inwards) ** 2) / radius**2 - 1,
    }
    z = turn @ offset
    if shape == "valley":
        height = np.geomspace(0.3, 10, DIMENSIONS) @ z**2
    elif shape == "rosenbrock":
        w = 1 + 2 * z
        height = np.sum(100 * (w[1:] - w[:-1] ** 2) ** 2 + (w[:-1] - 1) ** 2) / 500
    else:
        w = 10 * z
        height = (20 + np.e - 20 * np.exp(-0.2 * np.sqrt(np.mean(w**2))) - np.exp(np.mean(np.cos(2 * np.pi * w)))) / 4
    return {"objective": 1 + height - 0.2 * sum(limits.values()), **limits}, best, best + 0.6 * inwards


@dataclass(frozen=True)
class Evaluation(Request):
    shape: str
    seed: int
    point: np.ndarray

    def run(self) -> Arrays:
        return problem(self.shape, self.seed, self.point)[0]


class KnownOptimum(SimulatedStudy):
    """The settings' `simulation` is the shape's name."""

    def __init__(self, settings: StudySettings, results: Path) -> None:
        super().__init__(f"{settings.simulation}_{settings.seed}", settings, results)
        self.variables = [f"x{axis}" for axis in range(DIMENSIONS)]
        self.outputs = {"objective": Output("objective")} | {name: Output(name, supporting=True) for name in _LIMITS}

    def describe(self, points: np.ndarray) -> Arrays:
        return {}

    def request(self, point: np.ndarray) -> Evaluation:
        return Evaluation(self.settings.simulation, self.settings.seed, point)

    def measure(self, arrays: Arrays) -> dict[str, float]:
        return {name: float(value) for name, value in arrays.items()}

    @property
    def baseline(self) -> np.ndarray:
        return np.clip(problem(self.settings.simulation, self.settings.seed, np.zeros(DIMENSIONS))[2], 0, 1)

    def objective(self, candidates: np.ndarray, values: Values) -> np.ndarray:
        return values["objective"]

    def constraints(self, candidates: np.ndarray, values: Values) -> Arrays:
        return {name: values[name] for name in _LIMITS}

    def gain_left_pct(self, objective: float) -> float:
        return 100 * (objective - 1) / (self.request(self.baseline).run()["objective"] - 1)


def make_study(shape: str, seed: int, results: Path) -> KnownOptimum:
    """With about as many simulations as the default profile study."""
    settings = StudySettings(
        kind="known",
        simulation=shape,
        seed=seed,
        samples=48,
        surrogate={"models": ["gaussian_process"], "folds": 2},
        search={"population": 60, "generations": 40},
        verify={"min_rounds": 20, "max_rounds": 20},
    )
    return KnownOptimum(settings, results)


def verified_optimum(study: KnownOptimum) -> tuple[float, int]:
    """The best simulated objective within the limits, and the number of simulations after the sample."""
    for stage in (stages.write_dataset, stages.write_surrogates, stages.write_search):
        stage(study)
    stages.write_optimum(study, after_verification(lambda *_: {}))
    trials = Dataset.read(study.folder / "verification.csv")
    return stages.read_json(study.folder / "optimum.json")["simulated"], len(trials)


def peer_optimum(study: KnownOptimum, simulations: int) -> float:
    """By Optuna's Gaussian-process sampler: the logarithm of constrained expected improvement."""
    import optuna

    def objective(trial: optuna.Trial) -> float:
        values = study.request(np.array([trial.suggest_float(name, 0, 1) for name in study.variables])).run()
        trial.set_user_attr("limits", [values[name] for name in _LIMITS])
        return values["objective"]

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        sampler = optuna.samplers.GPSampler(
            seed=study.settings.seed, constraints_func=lambda trial: trial.user_attrs["limits"]
        )
        peer = optuna.create_study(sampler=sampler)
        for point in [*study.points(), study.baseline]:
            peer.enqueue_trial(dict(zip(study.variables, point.tolist(), strict=True)))
        peer.optimize(objective, study.sample_count + simulations)
    return min(trial.value for trial in peer.trials if max(trial.user_attrs["limits"]) <= 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--peer", action="store_true")
    arguments = parser.parse_args()
    print("| Problem | Seed | Search | Simulations | Gain left, % | CPU s |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as results:
        for seed in range(1, arguments.seeds + 1):
            for shape in SHAPES:
                study, started = make_study(shape, seed, Path(results)), time.process_time()
                found, simulations = verified_optimum(study)
                rows = [("railwear", found, (finished := time.process_time()) - started)]
                if arguments.peer:
                    rows.append(("peer", peer_optimum(study, simulations), time.process_time() - finished))
                for search, objective, cpu_s in rows:
                    cells = (
                        shape,
                        seed,
                        search,
                        study.sample_count + simulations,
                        f"{study.gain_left_pct(objective):.1f}",
                    )
                    print("|", " | ".join(map(str, cells)), f"| {cpu_s:.0f} |", flush=True)


if __name__ == "__main__":
    main()
