"""An analytic kind of study, for the parts that all kinds share."""

import numpy as np
import pytest

from railwear.pipeline.settings import StudySettings
from railwear.pipeline.study import Output, Study
from railwear.wear.passage import RunFailed
from railwear.wear.settings import WearSettings


class BowlSettings(StudySettings):
    kind: str = "bowl"
    simulation: WearSettings = WearSettings()
    own_setting: int = 0


class Bowl(Study):
    """Least, at 1, at (0.8, 0.3). It derails where x is above `cliff`."""

    simulation_sources = ()
    cliff = 1.0

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.variables, self.outputs = ["x", "y"], {"objective": Output("height")}

    def describe(self, points):
        return {"x_m": points[:, 0], "y_m": points[:, 1]}

    def simulate(self, point):
        if point[0] > self.cliff:
            raise RunFailed("derailed", 12.0, 1.0, "over the cliff")
        return {"height": 1 + np.sum((point - [0.8, 0.3]) ** 2)}

    def measure(self, arrays):
        return {"objective": float(arrays["height"])}

    @property
    def baseline(self):
        return np.array([0.1, 0.9])

    def objective(self, candidates, values):
        return values["objective"]

    def conclude(self, verification, exports):
        return {}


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
