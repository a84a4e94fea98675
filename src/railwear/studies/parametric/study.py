"""The parametric kind: any numbers of a case as the variables, and any measure as the objective or a constraint."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from railwear.pipeline.case_service import (
    case_service,
    case_wheels,
    case_zones,
    field_defaults,
    flows_of,
    in_the_field,
    is_aged,
)
from railwear.pipeline.simulated import SimulatedStudy
from railwear.pipeline.study import Output, Values
from railwear.profiles import Profile
from railwear.simulation.case import Case, load_case, notes, prepare_run
from railwear.simulation.request import Arrays
from railwear.simulation.service import Service
from railwear.studies.parametric.measures import HUNTING, MEASURES
from railwear.studies.parametric.settings import ParametricSettings
from railwear.studies.parametric.simulation import DesignRuns
from railwear.studies.parametric.space import CaseSpace
from railwear.wear.fatigue import FatigueSettings

_OVERSPEED = 1.1  # as in the stability tests of EN 14363 [R]
_LEAST_POSITIVE = 1e-30
_SAFETY = "safety_share"
_ROUNDING = 1e-6  # a design that equals the case as it stands keeps to limits that were taken from that case


class ParametricStudy(SimulatedStudy[ParametricSettings]):
    def __init__(self, name: str, settings: ParametricSettings, results: Path, threads: int = 1) -> None:
        super().__init__(name, settings, results, threads)
        simulation, objective = settings.simulation, settings.objective
        case = simulation.case
        self._assumptions: list[str] = []
        if simulation.tonnage_mt:
            case, self._assumptions = in_the_field(case)
            case_zones(case)
            # An evolution shortens its own long time step for a fast vehicle, and a passage would not.
            case = load_case(case, {"numerics": simulation.case.numerics})
        self.space = CaseSpace(case, simulation.parameters)
        self.variables = list(simulation.parameters)
        self.outputs = {"objective": _output(objective.measure)} | {
            name: _output(name) for name in objective.constraints
        }
        for guard, wanted in ((HUNTING, simulation.no_hunting), (_SAFETY, objective.keep_safe)):
            if wanted:
                self.outputs.setdefault(guard, _output(guard, supporting=True))

    @cached_property
    def wheels(self) -> list[Profile]:
        """Worn once, under the case as it stands, so that every design is met by the same wheels."""
        return case_wheels(self.space.present, self.cache)

    def describe(self, points: np.ndarray) -> dict[str, np.ndarray]:
        return dict(zip(self.variables, self.space.values(points).T, strict=True))

    def request(self, point: np.ndarray) -> DesignRuns:
        return self.request_for(self.space.case(point))

    def request_for(self, case: Case, track: int = 0, law: str | None = None) -> DesignRuns:
        """Any case of the study, on the `track`th other random irregularity, or under another wear `law`."""
        simulation = self.settings.simulation
        wear = case.wear.under(law) if law else case.wear
        case = case.model_copy(update={"track": case.track.reseeded(track), "wear": wear})
        run = prepare_run(case)
        flows = flows_of(run, self.wheels)
        test_km_h = simulation.hunting_speed_km_h or _OVERSPEED * max(case.speed_km_h, run.vehicle.service_speed_km_h)
        return DesignRuns(
            flows,
            case.wear,
            case.fatigue or FatigueSettings(),
            case.steels,
            case.safety,
            test_km_h / 3.6 if simulation.no_hunting else None,
            self._service(case, 1e6 * simulation.tonnage_mt) if simulation.tonnage_mt else None,
        )

    def _service(self, case: Case, tonnes: float) -> Service:
        case = load_case(case, field_defaults(case))
        return case_service(case, flows_of(prepare_run(case), self.wheels), tonnes)

    def measure(self, arrays: Arrays) -> dict[str, float]:
        found = {
            name: max(float(arrays[name]), _LEAST_POSITIVE) if measure.positive else float(arrays[name])
            for name, measure in MEASURES.items()
            if name in arrays
        }
        return {"objective": found[self.settings.objective.measure]} | found

    @property
    def baseline(self) -> np.ndarray:
        return self.space.nearest_point()

    def objective(self, candidates: np.ndarray, values: Values) -> np.ndarray:
        return -values["objective"] if self.settings.objective.maximise else values["objective"]

    @cached_property
    def bounds(self) -> list[tuple[str, str, float]]:
        """Each constraint as a measure, "at most" or "at least", and a value."""
        objective, found = self.settings.objective, []
        for name, limit in objective.constraints.items():
            stated = {"at most": limit.at_most, "at least": limit.at_least}
            found += [(name, word, value) for word, value in stated.items() if value is not None]
            if factor := limit.at_most_times_present:
                present = self.cache.needed(self.request_for(self.space.present), "the case as it stands")
                found.append((name, "at most", factor * float(present[name]) * (1 + _ROUNDING)))
        if self.settings.simulation.no_hunting:
            found.append((HUNTING, "at most", 1.0))
        if objective.keep_safe:
            present = self.cache.get(self.request_for(self.space.present)).arrays
            found.append((_SAFETY, "at most", max(float(present.get(_SAFETY, 0)) * (1 + _ROUNDING), 1.0)))
        return found

    def constraints(self, candidates: np.ndarray, values: Values) -> dict[str, np.ndarray]:
        return {
            f"{name} {word} {limit:.4g}": (1 if word == "at most" else -1) * (values[name] - limit) / (abs(limit) or 1)
            for name, word, limit in self.bounds
        }

    def headline(self, summary: dict[str, Any]) -> dict[str, Any]:
        return {"measure": self.settings.objective.measure}

    def notes(self) -> list[str]:
        case = self.space.present
        run, found = prepare_run(case), [case.wear.note, *self._assumptions]
        if is_aged(case, run.wheel):
            found.append(
                "Every design runs on the same three ages of a fleet's wheels, worn by simulation under the case as it "
                "stands. In time, another design would wear its wheels to other shapes."
            )
        if not self.settings.simulation.tonnage_mt:
            found.append("The rails keep their shape. Give `tonnage_mt` to see whether a gain lasts as they wear.")
        return [*found, "The fatigue law and the safety limits are recalled, not checked.", *notes(run)]


def _output(name: str, supporting: bool = False) -> Output:
    return Output(MEASURES[name].label, MEASURES[name].positive, supporting)
