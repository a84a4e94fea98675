"""One real passage for each sample, as short as its case, at another speed and friction."""

from dataclasses import replace

import numpy as np

from railwear.pipeline.study import Output, Study
from railwear.simulation.case import prepare_run
from railwear.wear.passage import simulate_passage


class ShortStudy(Study):
    simulation_sources = ("studies/short/study.py",)

    def __init__(self, name, settings, results, threads=1):
        super().__init__(name, settings, results, threads)
        self.run = prepare_run(settings.simulation)
        self.variables, self.outputs = ["speed", "friction"], {"objective": Output("wear", logarithmic=True)}

    def describe(self, points):
        return {"speed_m_s": self.run.speed * (0.8 + 0.4 * points[:, 0]), "friction": 0.2 + 0.2 * points[:, 1]}

    def simulate(self, point):
        speed, friction = (float(column[0]) for column in self.describe(point[None]).values())
        run = replace(self.run, speed=speed, contact=self.run.contact.model_copy(update={"friction": friction}))
        passage = simulate_passage(run)
        return {"rail_wear": passage.mean_rail_wear, "wheel_wear": passage.wheel_wear}

    def measure(self, arrays):
        return {"objective": float(arrays["rail_wear"].sum())}

    @property
    def baseline(self):
        return np.full(2, 0.5)

    def objective(self, candidates, values):
        return values["objective"]

    def conclude(self, verification, exports):
        return {}
