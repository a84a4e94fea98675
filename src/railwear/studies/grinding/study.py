"""Which targets, ground how often, give a curve's rails the longest life."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from railwear.errors import InputError
from railwear.pipeline.simulated import SimulatedStudy
from railwear.pipeline.study import Output, Values
from railwear.simulation.case import notes
from railwear.simulation.life import first_reached, wear_lives
from railwear.simulation.request import Arrays, Request
from railwear.simulation.stability import hunting_share
from railwear.simulation.traffic import shares
from railwear.studies.grinding.settings import GrindingSettings
from railwear.studies.grinding.simulation import VARIABLES, LifeSimulator
from railwear.wear.passage import SIDES

TRADE_OFFS = {
    "wear_pct_per_mt": "wear [% of the limit per Mt]",
    "damage_per_mt": "peak fatigue damage per Mt",
    "ground_mm2_per_mt": "ground off [mm\N{SUPERSCRIPT TWO} per Mt]",
}
_LEAST = 1e-3  # keeps logarithms finite
_LEAST_CRACK_MM = 0.1
_OTHER_RAIL = 0.1  # its weight in the objective, so that it is not ground more than helps the first


class GrindingStudy(SimulatedStudy[GrindingSettings]):
    def __init__(self, name: str, settings: GrindingSettings, results: Path, threads: int = 1) -> None:
        super().__init__(name, settings, results, threads)
        self.simulator = LifeSimulator(settings.simulation, self.cache)
        self.variables = list(VARIABLES)
        supporting = [*TRADE_OFFS, "crack_mm", "conicity", "safety_share", "hunting_share"]
        self.outputs = {"objective": Output("rail lives used in 100 Mt", logarithmic=True)} | {
            name: Output(name, logarithmic=True, supporting=True) for name in supporting
        }

    def describe(self, points: np.ndarray) -> dict[str, np.ndarray]:
        return self.simulator.design(points)

    def request(self, point: np.ndarray, **variant: Any) -> Request:
        return self.simulator.request(point, **variant)

    def life_mt(self, arrays: Arrays, crack_limit_factor: float = 1) -> float:
        """Until the first rail is worn out or cracked."""
        limit = 1e-3 * crack_limit_factor * self.settings.simulation.cracks.limit_mm
        worn = wear_lives(arrays["tonnes"], arrays["used"]).min()
        return float(min(worn, first_reached(arrays["tonnes"], arrays["crack"], limit))) / 1e6

    def measure(self, arrays: Arrays) -> dict[str, float]:
        """While the rails are ground, the objective leaves cracks to a constraint: they would put a cliff in it."""
        lives = np.maximum(wear_lives(arrays["tonnes"], arrays["used"]) / 1e6, _LEAST)
        tonnes, crack, kept_up = arrays["tonnes"], arrays["crack"], arrays["tonnes"] <= arrays["ground_until"]
        last = kept_up.sum() - 1
        cracked = first_reached(tonnes[last:], crack[last:], 1e-3 * self.settings.simulation.cracks.limit_mm) / 1e6
        by_traffic = np.diff(arrays["used"], axis=0)[np.diff(tonnes) > 0].sum(axis=0)
        axle_loads = [run.vehicle.axle_load_n for run in self.simulator.new_runs]
        shakedown = np.tensordot(shares(self.settings.simulation.traffic), arrays["shakedown"], 1)
        measures = {
            "objective": 100 / max(min(lives.min(), cracked), _LEAST) + _OTHER_RAIL * 100 / lives.max(),
            "life_mt": self.life_mt(arrays),
            "grindings": arrays["grindings"],
            **{f"{side}_wear_life_mt": life for side, life in zip(SIDES, lives, strict=True)},
            "wear_pct_per_mt": max(1e8 * by_traffic.max() / max(tonnes[-1], 1), _LEAST),
            "worn_mm2_per_mt": 1e12 * arrays["worn"].sum(),
            "damage_per_mt": max(1e6 * arrays["damage"].max(), _LEAST),
            "ground_mm2_per_mt": max(1e12 * arrays["ground"].sum(), _LEAST),
            "crack_mm": max(1e3 * crack[kept_up].max(), _LEAST_CRACK_MM),
            "shakedown_index": shakedown.max(),
            "conicity": max(np.nan_to_num(arrays["conicity"]).max(), _LEAST),
            "safety_share": self.settings.objective.safety.worst_share(arrays, axle_loads),
            "hunting_share": hunting_share(arrays["decay"]),
        }
        return {name: float(value) for name, value in measures.items()}

    @cached_property
    def nominal_scan(self) -> tuple[np.ndarray, np.ndarray]:
        """Designs that grind back to the new rail, at intervals across the range, and their lives [Mt]."""
        axis = np.linspace(0, 1, self.settings.objective.baseline_intervals)
        points = np.array([(*self.simulator.nominal, interval) for interval in axis])
        samples = self.samples((point, {}) for point in points)
        if all(sample.failure for sample in samples):
            raise InputError(f"on the new profile the traffic {samples[0].failure}; check vehicles, speed and track")
        return points, np.array([0.0 if sample.failure else self.life_mt(sample.arrays) for sample in samples])

    @property
    def baseline(self) -> np.ndarray:
        points, lives = self.nominal_scan
        return points[np.argmax(lives)]

    def objective(self, candidates: np.ndarray, values: Values) -> np.ndarray:
        return values["objective"]

    @cached_property
    def _max_conicity(self) -> float:
        return max(self.settings.objective.max_conicity, self.measure(self.sample(self.baseline).arrays)["conicity"])

    def constraints(self, candidates: np.ndarray, values: Values) -> dict[str, np.ndarray]:
        deepest = self.settings.objective.max_crack_share * self.settings.simulation.cracks.limit_mm
        return {
            "crack depth": values["crack_mm"] / deepest - 1,
            "conicity": values["conicity"] / self._max_conicity - 1,
            "safety limits": values["safety_share"] - 1,
            "hunting": values["hunting_share"] - 1,
        }

    def headline(self, summary: dict[str, Any]) -> dict[str, Any]:
        return {"life_mt": summary["optimum"]["life_mt"]}

    def notes(self) -> list[str]:
        simulation = self.settings.simulation
        grinding, cracks = simulation.grinding, simulation.cracks
        found = [
            simulation.wear.note,
            "The default fatigue laws and wear limits are recalled, not checked against their sources. These are "
            f"assumptions: cracks deepen by {cracks.growth_mm:g} mm for each damage of 1, the damaged layer is "
            f"{cracks.layer_mm:g} mm deep, a crack of {cracks.limit_mm:g} mm ends the rail's life, and a grinding "
            f"goes {grinding.least_depth_mm:g} mm below the surface or a crack's root.",
            "Life counts from the first grinding, at which the rails are taken to have no cracks.",
        ]
        if grinding.worn_for_mt:
            found.append(
                f"The rails are synthetic: they were worn by {grinding.worn_for_mt:g} Mt of simulated traffic."
            )
        for side, rail, shape in zip(SIDES, (grinding.left, grinding.right), self.simulator.found, strict=True):
            if rail.measured and not (rail.side_wear_mm or rail.vertical_wear_mm):
                found.append(f"No wear is stated for the measured {side} rail, so its limits count from today's shape.")
            if rail.measured and shape.note:
                found.append(f"{shape.name}: {shape.note}")
        return list(dict.fromkeys([*found, *notes(*self.simulator.new_runs)]))
