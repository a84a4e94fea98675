"""The alignment kind: how a curve's geometry wears its rails, and which curve wears least."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from railwear.errors import InputError
from railwear.files.fingerprint import content_hash, source_hash
from railwear.pipeline.simulated import SimulatedStudy
from railwear.pipeline.study import Output, Values
from railwear.simulation.case import notes
from railwear.simulation.request import Arrays, Request
from railwear.studies.alignment.bend import Bend
from railwear.studies.alignment.geometry import VARIABLES, CurveSpace, equilibrium_cant
from railwear.studies.alignment.measures import RAILS, curve_measures, zone_columns, zone_measures
from railwear.studies.alignment.settings import AlignmentSettings
from railwear.studies.alignment.simulation import MARGIN_M, WearSimulator, curve_stretch
from railwear.surrogates.metrics import score

if TYPE_CHECKING:
    from railwear.pipeline.dataset import Dataset

WEAR_OUTPUTS = tuple(f"{rail}_wear_mm" for rail in RAILS)
_KG_PER_MM2_M = 7850e-6
_STRAIGHT_M = 90.0


class AlignmentStudy(SimulatedStudy[AlignmentSettings]):
    def __init__(
        self, name: str, settings: AlignmentSettings, results: Path, threads: int = 1, designing: bool = True
    ) -> None:
        """Without `designing` it only simulates and predicts, and the objective need not suit the ranges."""
        super().__init__(name, settings, results, threads)
        self.simulator = WearSimulator(settings.simulation, self.cache)
        self.variables = list(VARIABLES)
        if designing:
            self.bend = Bend(self.space, settings.objective)
        supporting = [*(f"{rail}_limit_used" for rail in RAILS), "mean_area_mm2"]
        self.outputs = {
            f"{rail}_wear_mm": Output(f"{rail} rail W [mm]", logarithmic=True, parts=zone_columns(rail))
            for rail in RAILS
        } | {name: Output(name, logarithmic=True, supporting=True) for name in supporting}

    @cached_property
    def space(self) -> CurveSpace:
        simulation = self.settings.simulation
        return CurveSpace(simulation.ranges, simulation.rules, simulation.speed_km_h)

    @property
    def surrogate_key(self) -> str:
        """Changes when stored surrogates no longer apply: with the simulation, their features or their outputs."""
        code = source_hash("studies/alignment/study.py", "studies/alignment/measures.py")
        return content_hash([code])

    def describe(self, points: np.ndarray) -> dict[str, np.ndarray]:
        curves = self.space.geometry(points)
        return curves._asdict() | {
            "gradient_change_permille": curves.gradient_change_permille,
            "deficiency_mm": equilibrium_cant(curves.radius_m, self.space.speed_km_h) - curves.cant_mm,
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
        return np.column_stack([*logs, circle, deficiency, *gradients, np.maximum(np.abs(first), np.abs(last))])

    def request(self, point: np.ndarray, **variant: Any) -> Request:
        """A `variant` is another stretch of track, in place of the point's curve."""
        stretch = variant or curve_stretch(self.space.geometry(point), self.settings.simulation.track.vertical_radius_m)
        return self.simulator.request(**stretch)

    def measure(self, arrays: Arrays) -> dict[str, float]:
        end = arrays["edges"][-1] - MARGIN_M
        measures = curve_measures(arrays, self.settings.simulation.limits, self.simulator.tonnes, MARGIN_M, end)
        return measures | zone_measures(arrays) | {"steps": float(arrays["steps"])}

    def further_training_results(self, training: "Dataset", test: "Dataset") -> dict[str, Any]:
        """The plain fit W = a + b / R, which any model has to beat, and what the models were trained for."""
        fits = {}
        for name in WEAR_OUTPUTS:
            b, a = np.polyfit(1 / training["radius_m"], training[name], 1)
            scores = vars(score(test[name], a + b / test["radius_m"]))
            fits[name] = {"a_mm": a, "b_mm_m": b} | {f"test_{key}": value for key, value in scores.items()}
        return {"one_over_radius": fits, "surrogate_key": self.surrogate_key}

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
        section = {"kind": "straight", "length_m": _STRAIGHT_M}
        section["gradient_permille"] = self.settings.objective.gradient_permille
        sample = self.sample(np.zeros(0), sections=[section], parts=[("straight", _STRAIGHT_M)])
        if sample.failure:
            raise InputError(f"on straight track the traffic {sample.failure}; check the vehicles, speed and track")
        return 1e6 * float(sample.arrays["area"].sum())

    def objective(self, candidates: np.ndarray, values: Values) -> np.ndarray:
        """In mm or in kg."""
        if self.settings.objective.measure == "worst_wear":
            return np.maximum(*(values[name] for name in WEAR_OUTPUTS))
        curved, straight = self.bend.lengths(candidates)
        return _KG_PER_MM2_M * (curved * values["mean_area_mm2"] + straight * self.straight_area_mm2)

    def headline(self, summary: dict[str, Any]) -> dict[str, Any]:
        for name, fit in summary["one_over_radius"].items():
            summary["surrogates"][name]["models"]["one_over_radius"] = fit
        return {"tonnage_mt": self.simulator.tonnes / 1e6}

    def notes(self) -> list[str]:
        recalled = (
            "The default design rules, wear limits and wear chart are recalled, not checked against their sources."
        )
        return [self.settings.simulation.wear.note, recalled, *notes(*self.simulator.runs)]
