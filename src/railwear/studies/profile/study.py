"""The profile kind: which crown, ground onto both rails, wears least."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from railwear.pipeline.simulated import SimulatedStudy
from railwear.pipeline.study import Output, Values
from railwear.profiles import load_profile
from railwear.simulation.request import Arrays, Request
from railwear.studies.profile.crown import CrownSpace
from railwear.studies.profile.features import StillWheelsets
from railwear.studies.profile.measures import equation_1, peak_wear
from railwear.studies.profile.metal import MetalAccount
from railwear.studies.profile.settings import ProfileSettings
from railwear.studies.profile.simulation import CrownSimulator
from railwear.wear.bins import BIN

_LEAST_WEAR = 1e-12
_LEAST_CONICITY = 1e-3
_MEDIAN_DEPTHS = {"peak_wear": 0.06, "equation_1": 0.3}
"""Where the samples lie thickest. A deep centre sharpens the shoulders, on which worn wheels bear."""


class ProfileStudy(SimulatedStudy[ProfileSettings]):
    """Peak wear is searched `in_service`: over a grinding interval. Equation 1 is searched on single passes."""

    def __init__(self, name: str, settings: ProfileSettings, results: Path, threads: int = 1) -> None:
        super().__init__(name, settings, results, threads)
        simulation, self.in_service = settings.simulation, settings.objective.measure == "peak_wear"
        rail = load_profile(simulation.rail, "rail")
        self.space = CrownSpace(rail, simulation.crown, _MEDIAN_DEPTHS[settings.objective.measure])
        self.simulator = CrownSimulator(simulation, self.space, self.cache)
        self.shares = self.simulator.shares
        self.metal = MetalAccount(self.space, settings)
        self.variables = self.space.names
        self._numbers = range(1, len(self.shares) + 1)
        supporting = ["lost_area_mm2", "pressure_mpa", "peak_pressure_mpa", "safety_share"]
        by_vehicle = ["wheel_wear_mm", "conicity"]
        if self.in_service:
            label = f"peak wear [mm in {simulation.interval_mt:g} Mt]"
            by_vehicle.append("worn_conicity")
        else:
            label = "equation 1 [mm per pass]"
            supporting.append("peak_wear_mm")
        supporting += [f"{name}_{number}" for name in by_vehicle for number in self._numbers]
        self.outputs = {"objective": Output(label, logarithmic=True)} | {
            name: Output(name, logarithmic=True, supporting=True) for name in supporting
        }

    def describe(self, points: np.ndarray) -> dict[str, np.ndarray]:
        depths = 1e3 * self.space.depths(points)
        return {f"depth_at_{1e3 * y:+.3g}_mm": column for y, column in zip(self.space.design_y, depths.T, strict=True)}

    @cached_property
    def _still_wheelsets(self) -> StillWheelsets:
        return StillWheelsets(self.simulator, self.in_service)

    def features(self, points: np.ndarray) -> np.ndarray:
        return self._still_wheelsets.features(points)

    def own_inputs(self) -> dict[str, list[int]]:
        return {"objective": self._still_wheelsets.wear_columns} if self.in_service else {}

    def request(self, point: np.ndarray, fresh: int = 0, in_service: bool | None = None, **detail: Any) -> Request:
        """By default under the conditions of the search."""
        if self.in_service if in_service is None else in_service:
            return self.simulator.interval(point, fresh)
        return self.simulator.single_passes(point, fresh, **detail)

    def measure(self, arrays: Arrays) -> dict[str, float]:
        """Rail wear is that of a grinding interval or of one vehicle pass, as the arrays are."""
        simulator = self.simulator
        if "deepest" in arrays:
            depth, area = arrays["share"] @ arrays["deepest"].max(axis=1), arrays["share"] @ arrays["area"].sum(axis=1)
            wear = {"objective": 1e3 * depth, "peak_wear_mm": 1e3 * depth, "lost_area_mm2": 1e6 * area}
            wear["interval_pressure_mpa"] = self.shares @ arrays["interval_pressure_mpa"]
            peaks = {name.removeprefix("worst_"): x for name, x in arrays.items() if name.startswith("worst_")}
        else:
            depths, peaks = 1e3 * arrays["rail_wear"], arrays
            at_points = np.apply_along_axis(lambda row: np.interp(simulator.design_arc, simulator.arc, row), -1, depths)
            wear = dict.fromkeys(("objective", "equation_1_mm"), equation_1(at_points, self.shares))
            wear["peak_wear_mm"] = peak_wear(depths, self.shares)
            wear["lost_area_mm2"] = 1e3 * BIN * self.shares @ depths.sum(axis=(1, 2))
        measures = {name: max(float(value), _LEAST_WEAR) for name, value in wear.items()}
        measures["pressure_mpa"] = float(self.shares @ arrays["mean_pressure_mpa"])
        measures["peak_pressure_mpa"] = float(self.shares @ arrays["peak_pressure_mpa"])
        vehicles = [run.vehicle for run in simulator.new_runs]
        measures["safety_share"] = self.settings.objective.safety.worst_share(peaks, vehicles)
        by_vehicle = {"wheel_wear_mm": np.maximum(1e3 * arrays["wheel_wear"].max(axis=1), _LEAST_WEAR)}
        by_vehicle |= {name: np.maximum(x, _LEAST_CONICITY) for name, x in arrays.items() if name.endswith("conicity")}
        return measures | {f"{name}_{n}": float(x[n - 1]) for name, x in by_vehicle.items() for n in self._numbers}

    @property
    def baseline(self) -> np.ndarray:
        return self.space.unground

    @cached_property
    def original(self) -> dict[str, float]:
        """The unground rail's measures."""
        return self.measure(self.cache.needed(self.request(self.baseline), "on the unground rail"))

    def objective(self, candidates: np.ndarray, values: Values) -> np.ndarray:
        return values["objective"]

    def constraints(self, candidates: np.ndarray, values: Values) -> dict[str, np.ndarray]:
        excesses = self.guards(self.original, values)
        if self.in_service:
            life = self.metal.life_mt(values["objective"], self.metal.first_cut_mm(candidates))
            unground = self.metal.life_mt(np.array(self.original["objective"]), self.metal.first_cut_mm(self.baseline))
            return excesses | {"rail life": 1 - life / unground}
        return excesses | {"peak wear": values["peak_wear_mm"] / self.original["peak_wear_mm"] - 1}

    def guards(self, original: dict[str, float], values: Mapping[str, Any]) -> dict[str, Any]:
        """By name, how far `values` are beyond each guard, as the logarithm of a ratio: at most 0 where it holds."""
        limits = self.settings.objective
        ceilings = {
            "contact pressure": ("pressure_mpa", original["pressure_mpa"]),
            "peak pressure": ("peak_pressure_mpa", original["peak_pressure_mpa"]),
            "safety limits": ("safety_share", 1.0),
        }
        rises = {"lost area": ("lost_area_mm2", limits.max_area_rise_pct)}
        floors = {}
        for n in self._numbers:
            rises[f"wheel wear of vehicle {n}"] = f"wheel_wear_mm_{n}", limits.max_wheel_wear_rise_pct
            new, worn = f"conicity_{n}", f"worn_conicity_{n}"
            floors[f"least conicity of vehicle {n}"] = new, min(original[new], limits.min_conicity)
            ceilings[f"conicity of vehicle {n}"] = new, max(original[new], limits.max_conicity)
            if worn in original:
                ceilings[f"worn conicity of vehicle {n}"] = worn, max(original[worn], limits.max_worn_conicity)
        for guard, (name, rise_pct) in rises.items():
            if rise_pct is not None:
                ceilings[guard] = name, original[name] * (1 + rise_pct / 100)
        return {guard: np.log(values[name] / ceiling) for guard, (name, ceiling) in ceilings.items()} | {
            guard: np.log(floor / values[name]) for guard, (name, floor) in floors.items() if floor
        }

    def notes(self) -> list[str]:
        simulation = self.settings.simulation
        scatter = simulation.scatter
        return [
            simulation.wear.note,
            f"Grinding errors of up to {scatter.grinding_error_mm:g} mm and gauges within {scatter.gauge_mm:g} mm are "
            "drawn at random. Their sizes and their form are estimates.",
            *self.simulator.stock.notes(),
        ]
