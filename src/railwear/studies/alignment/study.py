"""The alignment kind: how a curve's geometry wears its rails, and which curve wears least."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from railwear.pipeline.plan import simulation_key
from railwear.pipeline.simulated import SimulatedStudy
from railwear.pipeline.study import Output, Values
from railwear.simulation.history import History
from railwear.simulation.request import Arrays, Request
from railwear.studies.alignment.bend import Bend
from railwear.studies.alignment.danger import danger_shares
from railwear.studies.alignment.geometry import VARIABLES, CurveSpace
from railwear.studies.alignment.measures import (
    AT_HORIZON,
    CRACK_ENDS,
    RAILS,
    WEAR_ENDS,
    curve_measures,
    design_measures,
    zone_columns,
)
from railwear.studies.alignment.settings import AlignmentSettings
from railwear.studies.alignment.simulation import CurveSimulator, Stretch
from railwear.surrogates.metrics import score
from railwear.track import equilibrium_cant_mm
from railwear.wear.steels import STEEL_DENSITY

if TYPE_CHECKING:
    from railwear.pipeline.dataset import Dataset

WEAR_OUTPUTS = tuple(f"{rail}_wear_mm" for rail in RAILS)
PACES = tuple(f"{rail}_{end}_pace" for rail in RAILS for end in (*WEAR_ENDS, *CRACK_ENDS))
FOR_PREDICTION = (
    *(f"{rail}_{name}" for rail in RAILS for name in AT_HORIZON),
    *PACES,
    "safety_share",
    "pressure_share",
)
"""The further outputs that railwear predict needs, of a study that follows whole lives."""
_FLOOR = 0.01  # of those outputs, in their units: keeps their logarithms finite, and their noise near 0 out of the fit


class AlignmentStudy(SimulatedStudy[AlignmentSettings]):
    def __init__(self, name: str, settings: AlignmentSettings, results: Path, threads: int = 1) -> None:
        super().__init__(name, settings, results, threads)
        simulation = settings.simulation
        self.simulator = CurveSimulator(simulation, self.cache)
        self.space = CurveSpace(simulation.ranges, simulation.rules, simulation.speed_km_h, simulation.track.gauge_mm)
        self.variables = list(VARIABLES)
        self.outputs = {
            f"{rail}_wear_mm": Output(f"{rail} rail W [mm]", logarithmic=True, parts=zone_columns(rail))
            for rail in RAILS
        } | {"mean_area_mm2": Output("mean_area_mm2", logarithmic=True, supporting=True)}
        if simulation.whole_life:
            self.outputs |= {name: Output(name, True, supporting=True, searched=False) for name in FOR_PREDICTION}
        self.bend = Bend(self.space, settings.objective)

    def describe(self, points: np.ndarray) -> dict[str, np.ndarray]:
        curves = self.space.geometry(points)
        return curves._asdict() | {
            "gradient_change_permille": curves.gradient_change_permille,
            "deficiency_mm": equilibrium_cant_mm(curves.radius_m, self.space.speed_km_h, self.space.gauge_mm)
            - curves.cant_mm,
        }

    def features(self, points: np.ndarray) -> np.ndarray:
        """What the rails feel. The circle's end zones may lie in the vertical curve, so they have gradients too."""
        curves, simulation = self.space.geometry(points), self.settings.simulation
        circle = np.minimum(curves.circle_length_m, simulation.longest_circle_m)
        reach = 1e3 * (curves.circle_length_m / 2 - circle / 6) / simulation.track.vertical_radius_m
        half_change = np.clip(curves.gradient_change_permille / 2, -reach, reach)
        mean = (curves.entry_gradient_permille + curves.exit_gradient_permille) / 2
        first, last = mean - half_change, mean + half_change
        deficiency = self.describe(points)["deficiency_mm"]
        logs = np.log([curves.radius_m, curves.transition_m])
        gradients = curves.entry_gradient_permille, first, last, curves.exit_gradient_permille
        steepest, circle_share = (
            np.maximum(np.abs(first), np.abs(last)),
            1 / (1 + 2 * curves.transition_m / curves.circle_length_m),
        )
        return np.column_stack([*logs, circle, deficiency, *gradients, steepest, circle_share])

    def own_inputs(self) -> dict[str, list[int]]:
        """The last feature, the circle's share of the curve, matters only to the mean along it."""
        others = list(range(self.features(np.zeros((1, len(self.variables)))).shape[1] - 1))
        return {name: others for name in self.outputs if name != "mean_area_mm2"}

    def request(self, point: np.ndarray) -> Request:
        simulation = self.settings.simulation
        stretch = Stretch.of_design(self.space.geometry(point), simulation.track.vertical_radius_m)
        return self.simulator.request(stretch, simulation.whole_life)

    def measure(self, arrays: Arrays) -> dict[str, float]:
        history = History(arrays)
        found = curve_measures(history) | danger_shares(history, self.simulator)
        kept = [name for name in FOR_PREDICTION if self.settings.simulation.whole_life or name not in PACES]
        floors = {name: _FLOOR * (name in self.outputs) for name in kept}
        measures = {name: max(found[name], floor) for name, floor in floors.items()}
        return design_measures(history) | measures | {"steps": float(len(arrays["passages"]))}

    def further_training_results(self, training: "Dataset", test: "Dataset") -> dict[str, Any]:
        """The plain fit W = a + b / R, which any model has to beat, and what the models were trained for."""
        fits = {}
        for name in WEAR_OUTPUTS:
            b, a = np.polyfit(1 / training["radius_m"], training[name], 1)
            scores = vars(score(test[name], a + b / test["radius_m"]))
            fits[name] = {"a_mm": a, "b_mm_m": b} | {f"test_{key}": value for key, value in scores.items()}
        return {"one_over_radius": fits, "surrogate_key": simulation_key(self.settings)}

    @property
    def search_dimensions(self) -> int:
        return 3

    def to_designs(self, candidates: np.ndarray) -> np.ndarray:
        return np.clip(self.space.points(self.bend.geometry(candidates)), 0, 1)

    @property
    def baseline(self) -> np.ndarray:
        """A plain design: the middle curvature and cant, and the shortest transition."""
        return np.array([0.5, 0.0, 0.5])

    @cached_property
    def straight_area_mm2(self) -> float:
        """Lost by both rails of straight track on the bend's gradient."""
        request = self.simulator.request(Stretch.of_straight(self.settings.objective.gradient_permille), False)
        return design_measures(History(self.cache.needed(request, "on straight track")))["mean_area_mm2"]

    def objective(self, candidates: np.ndarray, values: Values) -> np.ndarray:
        """In mm or in kg."""
        if self.settings.objective.measure == "worst_wear":
            return np.maximum(*(values[name] for name in WEAR_OUTPUTS))
        curved, straight = self.bend.lengths(candidates)
        return 1e-6 * STEEL_DENSITY * (curved * values["mean_area_mm2"] + straight * self.straight_area_mm2)

    def headline(self, summary: dict[str, Any]) -> dict[str, Any]:
        for name, fit in summary["one_over_radius"].items():
            summary["surrogates"][name]["models"]["one_over_radius"] = fit
        return {"tonnage_mt": self.simulator.tonnes / 1e6}

    def notes(self) -> list[str]:
        return self.simulator.notes()
