"""The profile kind: which crown, ground onto both rails, wears least."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from railwear.errors import InputError
from railwear.pipeline.simulated import SimulatedStudy
from railwear.pipeline.study import Output, Values
from railwear.simulation.case import notes
from railwear.simulation.request import Arrays, Request
from railwear.simulation.stability import hunting_share
from railwear.simulation.traffic import shares
from railwear.studies.profile.features import StillWheelsets
from railwear.studies.profile.measures import equation_1, peak_wear
from railwear.studies.profile.settings import ProfileSettings
from railwear.studies.profile.simulation import CrownSimulator

_LEAST_WEAR_MM = 1e-12
_LEAST_CONICITY = 1e-3


class ProfileStudy(SimulatedStudy[ProfileSettings]):
    def __init__(self, name: str, settings: ProfileSettings, results: Path, threads: int = 1) -> None:
        super().__init__(name, settings, results, threads)
        self.simulator = CrownSimulator(settings.simulation, self.cache)
        self.space, self.shares = self.simulator.space, shares(settings.simulation.traffic)
        self.variables = self.space.names
        self._conicities = [f"conicity_{number}" for number in range(1, len(self.shares) + 1)]
        self._measure = f"{settings.objective.measure}_mm"
        label = "peak wear" if settings.objective.measure == "peak_wear" else "equation 1"
        supporting = [
            "peak_wear_mm",
            "pressure_mpa",
            "peak_pressure_mpa",
            "safety_share",
            "hunting_share",
            *self._conicities,
        ]
        self.outputs = {"objective": Output(f"{label} [mm per pass]", logarithmic=True)} | {
            name: Output(name, logarithmic=True, supporting=True) for name in supporting if name != self._measure
        }

    def describe(self, points: np.ndarray) -> dict[str, np.ndarray]:
        depths = 1e3 * self.space.depths(points)
        return {f"depth_at_{1e3 * y:+.3g}_mm": column for y, column in zip(self.space.design_y, depths.T, strict=True)}

    @cached_property
    def _still_wheelsets(self) -> StillWheelsets:
        return StillWheelsets(self.simulator)

    def features(self, points: np.ndarray) -> np.ndarray:
        return self._still_wheelsets.features(points)

    def request(self, point: np.ndarray, **variant: Any) -> Request:
        return self.simulator.request(point, **variant)

    def wear_measures(self, arrays: Arrays) -> dict[str, float]:
        """Both measures, in mm per vehicle pass."""
        wear, simulator = 1e3 * arrays["rail_wear"], self.simulator
        at_points = np.apply_along_axis(lambda row: np.interp(simulator.design_arc, simulator.arc, row), -1, wear)
        measures = {"peak_wear_mm": peak_wear(wear, self.shares), "equation_1_mm": equation_1(at_points, self.shares)}
        return {name: max(float(value), _LEAST_WEAR_MM) for name, value in measures.items()}

    def measure(self, arrays: Arrays) -> dict[str, float]:
        wear = self.wear_measures(arrays)
        measures = {"objective": wear[self._measure]} | wear
        measures["pressure_mpa"] = float(self.shares @ arrays["mean_pressure_mpa"])
        axle_loads = [run.vehicle.axle_load_n for run in self.simulator.new_runs]
        measures["peak_pressure_mpa"] = float(self.shares @ arrays["peak_pressure_mpa"])
        measures["safety_share"] = self.settings.objective.safety.worst_share(arrays, axle_loads)
        if "decay" in arrays:
            measures["hunting_share"] = hunting_share(arrays["decay"])
        return measures | dict(
            zip(self._conicities, np.maximum(arrays["conicity"], _LEAST_CONICITY).tolist(), strict=True)
        )

    @property
    def baseline(self) -> np.ndarray:
        return self.space.unground

    @cached_property
    def original(self) -> dict[str, float]:
        """The unground rail's measures."""
        sample = self.sample(self.baseline)
        if sample.failure:
            raise InputError(f"on the unground rail the traffic {sample.failure}; check the vehicles, speed and track")
        return self.measure(sample.arrays)

    def objective(self, candidates: np.ndarray, values: Values) -> np.ndarray:
        return values["objective"]

    def constraints(self, candidates: np.ndarray, values: Values) -> dict[str, np.ndarray]:
        original, limit = self.original, self.settings.objective.max_conicity
        peak_wear = values.get("peak_wear_mm", values["objective"])
        excesses = {
            "peak wear": peak_wear / original["peak_wear_mm"] - 1,
            "contact pressure": values["pressure_mpa"] / original["pressure_mpa"] - 1,
            "peak pressure": np.log(values["peak_pressure_mpa"] / original["peak_pressure_mpa"]),
            "safety limits": values["safety_share"] - 1,
            "hunting": values["hunting_share"] - 1,
        }
        for name in self._conicities:
            excesses[name.replace("_", " of vehicle ")] = values[name] / max(original[name], limit) - 1
        return excesses

    def notes(self) -> list[str]:
        return [self.settings.simulation.wear.note, *notes(*self.simulator.new_runs)]
