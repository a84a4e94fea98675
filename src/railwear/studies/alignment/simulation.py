"""Years of wear on one stretch of track: a sampled curve, a straight, or curves of a user's route."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from railwear.dynamics.setup import Run
from railwear.pipeline.cache import Cache
from railwear.pipeline.fleet import with_worn_wheels
from railwear.profiles import load_rails
from railwear.simulation.case import lay_on
from railwear.simulation.evolution import Evolution
from railwear.simulation.request import Arrays, Request
from railwear.simulation.service import serve
from railwear.simulation.stretches import Cycle
from railwear.simulation.traffic import by_tonnage, traffic_runs
from railwear.simulation.zones import zones_over
from railwear.studies.alignment.geometry import Geometry
from railwear.studies.alignment.settings import AlignmentSimulation
from railwear.track import Section, Track
from railwear.wear.settings import WearSettings

MARGIN_M = 10.0
"""Of straight that is simulated at each end of a curve."""
_SHIFT_M = 10.0  # of the irregularity between steps; about a third of the shortest transition
_SHORTEST_CYCLE = 24  # steps; fewer would leave too short a record to be typical
_OUTLINE_STEP = 8  # every so many points of a worn profile are stored


def curve_stretch(curve: Geometry, vertical_radius_m: float) -> dict[str, Any]:
    """One right-hand curve as the arguments of `WearSimulator.simulate`."""
    radius, circle, transition, cant, entry, leaving = (float(np.ravel(value)[0]) for value in curve)
    straight = MARGIN_M + vertical_radius_m * abs(leaving - entry) / 2e3  # room for the vertical curve
    half = {"kind": "curve", "length_m": circle / 2, "radius_m": radius, "cant_mm": cant}
    ramp, level = {"kind": "transition", "length_m": transition}, {"kind": "straight", "length_m": straight}
    entering = [("straight", MARGIN_M), ("transition", transition)]
    return {
        "sections": [
            level | {"gradient_permille": entry},
            ramp,
            half,
            half | {"gradient_permille": leaving},
            ramp,
            level,
        ],
        "parts": [*entering, ("curve", circle), *entering[::-1]],
        "start_m": straight - MARGIN_M,
    }


class WearSimulator:
    """The traffic of `settings`, ready to run over any stretch."""

    def __init__(self, settings: AlignmentSimulation, cache: Cache) -> None:
        self.settings, self._cache = settings, cache
        track = self._track([{"kind": "straight", "length_m": 1}])
        left, right = (lay_on(track, rail) for rail in load_rails(settings.rail))
        self.runs = traffic_runs(settings.traffic, settings, (left, right), track, settings.speed_km_h)
        """Before any wheel is worn."""
        self.cycle = Cycle(max(settings.least_steps, _SHORTEST_CYCLE), _SHIFT_M)
        timetable = settings.timetable
        cars = 365 * timetable.years * timetable.trains_per_day * timetable.cars_per_train
        self.tonnes = cars * float(sum(kind.share for kind in by_tonnage(settings.traffic, self.runs)))

    @cached_property
    def _worn_runs(self) -> list[Run]:
        return with_worn_wheels(self.settings.traffic, self.runs, self.settings.wear, self._cache)

    def _track(self, sections: Sequence[dict[str, Any]]) -> Track:
        return Track(sections=[Section(**section) for section in sections], **dict(self.settings.track))

    def request(
        self,
        sections: Sequence[dict[str, Any]],
        parts: Sequence[tuple[str, float]],
        start_m: float = 0.0,
        turn: str = "right",
        speed_km_h: float | None = None,
    ) -> "Wearing":
        """New rails over `parts` of the track, which begin `start_m` along its `sections`.

        `turn` says which rail is lubricated as the outer one. Each vehicle's speed changes in proportion to
        `speed_km_h`.
        """
        settings, track = self.settings, self._track(sections)
        outer, inner = settings.lubrication.outer, settings.lubrication.inner
        lubrication = (outer, inner) if turn == "right" else (inner, outer)
        pace = (speed_km_h or settings.speed_km_h) / settings.speed_km_h
        runs = [replace(run, track=track, speed=pace * run.speed, lubrication=lubrication) for run in self._worn_runs]
        zones = zones_over(parts, settings.longest_circle_m, start_m)
        traffic = by_tonnage(settings.traffic, runs)
        return Wearing(
            traffic,
            zones,
            settings.wear,
            settings.steps,
            self.cycle,
            self.tonnes,
            settings.limits,
            settings.least_steps,
            start_m,
        )


@dataclass(frozen=True)
class Wearing(Request):
    """Wear by zone and side [m, m2] after the timetable's years."""

    code = ("studies/alignment/simulation.py",)

    traffic: list[Any]
    zones: Any
    wear: WearSettings
    steps: Any
    cycle: Cycle
    tonnes: float
    limits: Any
    least_steps: int
    start_m: float

    def run(self) -> Arrays:
        evolution = Evolution(self.traffic, self.zones, self.wear, self.steps, cycle=self.cycle)
        service = serve(evolution, self.tonnes, self.limits, self.least_steps)
        middle = evolution.rails[self.zones.stations.size // 2]
        return service.wear._asdict() | {
            "edges": self.zones.track_edges - self.start_m,
            "outlines": np.array([(rail.y, rail.z) for rail in middle])[..., ::_OUTLINE_STEP],
            "steps": np.array(evolution.step_count),
        }
