"""The paper's conditions: each vehicle passes once, with the wheels that it was given, over exactly ground rails."""

from dataclasses import dataclass

import numpy as np

from railwear.simulation.case import conicity_of
from railwear.simulation.evolution import Flow
from railwear.simulation.request import Arrays, Request
from railwear.simulation.zones import one_zone
from railwear.studies.profile.measures import passage_figures
from railwear.wear.bins import on_profile
from railwear.wear.passage import record_passage, simulate_passage
from railwear.wear.settings import WearSettings

_HISTORY_POINTS = 1000


@dataclass(frozen=True)
class SinglePasses(Request):
    """By flow: the `rail_wear` [m] of one pass by side on `arc`, the `conicity`, and the `passage_figures`.

    With `detail`, also what the report draws.
    """

    code = ("studies/profile/passes.py", "studies/profile/measures.py")

    flows: list[Flow]
    wear: WearSettings
    wear_factors: list[float]
    """Of the left and the right rail's steel."""
    unground_arc: np.ndarray
    arc: np.ndarray
    detail: bool

    def run(self) -> Arrays:
        results = [self._pass(flow) for flow in self.flows]
        return {name: np.array([result[name] for result in results]) for name in results[0]}

    def _pass(self, flow: Flow) -> Arrays:
        run = flow.over(one_zone(flow.run.track))
        result: Arrays = {}
        if self.detail:
            passage, samples = record_passage(run, self.wear)
            shown = samples[np.linspace(0, samples.size - 1, _HISTORY_POINTS).astype(int)]
            result |= {"distance": shown["distance"], "area_history": shown["area"][:, 0]}
            result |= {f"histogram_{name}": counts for name, counts in passage.indices.histograms.items()}
        else:
            passage = simulate_passage(run, self.wear)
        sides = zip(self.wear_factors, passage.mean_rail_wear[:: -1 if flow.reverse else 1], strict=True)
        at_points = [factor * on_profile(depths, run.rails[0]) for factor, depths in sides]
        result["rail_wear"] = np.array([np.interp(self.arc, self.unground_arc, depths) for depths in at_points])
        return result | passage_figures(passage, run.wheel) | {"conicity": np.array(conicity_of(run))}
