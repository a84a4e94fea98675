"""All that is simulated of one design, and the measures that come of it."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from railwear.simulation.case import conicity_of
from railwear.simulation.evolution import Flow
from railwear.simulation.history import History
from railwear.simulation.marks import Marks
from railwear.simulation.request import Arrays, Request
from railwear.simulation.safety import SafetyLimits
from railwear.simulation.service import Service
from railwear.simulation.stability import decay, hunting_share
from railwear.studies.parametric.measures import HUNTING
from railwear.wear.bins import BIN
from railwear.wear.fatigue import FatigueSettings
from railwear.wear.passage import SIDES, simulate_passage
from railwear.wear.settings import WearSettings
from railwear.wear.steels import Steel


@dataclass(frozen=True)
class DesignRuns(Request):
    """A passage of each flow, and on request a test for hunting and an evolution.

    The result has each measure by name, and the `wear_across` and `damage_across` both rails. Wear, damage and means
    are weighted by the flows' shares, and a peak is that of the worst flow.
    """

    code: ClassVar[tuple[str, ...]] = ("studies/parametric/simulation.py",)

    flows: list[Flow]
    wear: WearSettings
    fatigue: FatigueSettings
    steels: tuple[Steel, Steel]
    safety: SafetyLimits
    hunting_speed: float | None = None
    """m/s."""
    service: Service | None = None

    def run(self) -> Arrays:
        found = self._passages()
        if self.hunting_speed:
            decays = [decay(replace(flow.run, speed=self.hunting_speed)) for flow in self.flows]
            found[HUNTING] = hunting_share(np.array(decays))
        if self.service:
            found |= evolution_measures(History(self.service.run()))
        return {name: np.asarray(value) for name, value in found.items()}

    def _passages(self) -> dict[str, float | np.ndarray]:
        passages = [simulate_passage(flow.run, self.wear, fatigue=self.fatigue) for flow in self.flows]
        shares, summaries = [flow.share for flow in self.flows], [passage.indices.summary() for passage in passages]
        marks = Marks(*np.average([Marks.of(passage, self.steels) for passage in passages], axis=0, weights=shares))
        by_flow = {name: np.array([summary[name] for summary in summaries]) for name in summaries[0]}
        areas = 1e6 * BIN * marks.wear.sum(axis=1)
        return {
            "rail_wear_mm2": areas.sum(),
            **{f"{side}_rail_wear_mm2": area for side, area in zip(SIDES, areas, strict=True)},
            "peak_rail_wear_mm": 1e3 * marks.wear.max(),
            "peak_wheel_wear_mm": 1e3 * max(passage.wheel_wear.max() for passage in passages),
            "fatigue_damage": marks.damage.max(),
            "shakedown_sum": marks.shakedown.max(),
            **{
                name: values.max() if name.startswith("peak_") else np.average(values, weights=shares)
                for name, values in by_flow.items()
            },
            "safety_share": self.safety.worst_share(by_flow, [flow.run.vehicle for flow in self.flows]),
            "equivalent_conicity_3mm": np.average([conicity_of(flow.run) for flow in self.flows], weights=shares),
            "wear_across": marks.wear.astype("f4"),
            "damage_across": marks.damage.astype("f4"),
        }


def evolution_measures(history: History) -> dict[str, float]:
    """Each rail's, and the worse one's. A rail that wears out is renewed, so that more wear never counts as less."""
    found, tonnes = {}, history.horizon
    for side, rail in enumerate(SIDES):
        wear = history.wear_with_renewals(side, tonnes)
        found[rail] = {
            "wear_mm": 1e3 * wear.total.max(),
            "side_mm": 1e3 * wear.side.max(),
            "vertical_mm": 1e3 * wear.vertical.max(),
            "area_mm2": 1e6 * wear.area.max(),
            "deepest_mm": 1e3 * history.at("deepest", side, tonnes).max(),
            "crack_mm": 1e3 * history.crack(side, tonnes),
            "life_mt": min(history.life(side).tonnes, tonnes) / 1e6,
        }
    left, right = found.values()
    worse = {name: (min if name == "life_mt" else max)(left[name], right[name]) for name in left}
    return worse | {f"{rail}_{name}": value for rail, own in found.items() for name, value in own.items()}
