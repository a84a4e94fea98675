"""An analytic kind of study, for the parts that all kinds share."""

from dataclasses import dataclass

import numpy as np
import pytest

from railwear.pipeline.settings import StudySettings
from railwear.pipeline.simulated import SimulatedStudy
from railwear.pipeline.study import Output
from railwear.simulation.request import Request
from railwear.wear.passage import RunFailed
from railwear.wear.settings import WearSettings


class BowlSettings(StudySettings):
    kind: str = "bowl"
    simulation: WearSettings = WearSettings()
    own_setting: int = 0


@dataclass(frozen=True)
class Height(Request):
    point: np.ndarray
    outcome: str

    def run(self):
        if self.outcome:
            raise RunFailed(self.outcome, 12.0, 1.0, "over the cliff")
        return {"height": 1 + np.sum((self.point - [0.8, 0.3]) ** 2)}


class Bowl(SimulatedStudy):
    """Least, at 1, at (0.8, 0.3). It derails where x is above `cliff`."""

    cliff, outcome = 1.0, "derailed"

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.variables, self.outputs = ["x", "y"], {"objective": Output("height")}

    def describe(self, points):
        return {"x_m": points[:, 0], "y_m": points[:, 1]}

    def request(self, point):
        return Height(point, self.outcome if point[0] > self.cliff else "")

    def measure(self, arrays):
        return {"objective": float(arrays["height"])}

    @property
    def baseline(self):
        return np.array([0.1, 0.9])

    def objective(self, candidates, values):
        return values["objective"]


@pytest.fixture
def bowl(tmp_path):
    def make(cliff=1.0, threads=1, **settings):
        quick = {
            "samples": 32,
            "surrogate": {"models": ["linear", "gaussian_process"], "folds": 2},
            "search": {"population": 20, "generations": 20},
        }
        study = Bowl("bowl", BowlSettings(**quick | settings), tmp_path, threads)
        study.cliff = cliff
        return study

    return make
