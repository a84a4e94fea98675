"""Runs a profile study's traffic over one crown."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from railwear.dynamics.setup import Run
from railwear.pipeline.cache import Cache
from railwear.pipeline.fleet import with_worn_wheels
from railwear.profiles import load_profile
from railwear.simulation.case import conicity_of
from railwear.simulation.rails import lay_on
from railwear.simulation.request import Arrays, Request
from railwear.simulation.stability import decay
from railwear.simulation.traffic import traffic_runs
from railwear.simulation.zones import one_zone
from railwear.studies.profile.crown import CrownSpace
from railwear.studies.profile.settings import ProfileSimulation
from railwear.wear.bins import BIN, on_profile
from railwear.wear.passage import record_passage, simulate_passage
from railwear.wear.settings import WearSettings

_TOP_DEPTH = 0.012
_HISTORY_POINTS = 1000


class CrownSimulator:
    """Results have a first axis over the traffic. Rail wear is on `arc`, along the unground rail."""

    def __init__(self, settings: ProfileSimulation, cache: Cache) -> None:
        self.settings, self._cache = settings, cache
        self.rail = load_profile(settings.rail, "rail")
        self.space = CrownSpace(self.rail, settings.crown)
        self.arc = np.arange(BIN / 2, self.rail.arc[-1], BIN)
        top = np.abs(self.rail.z - self.rail.z.min()) < _TOP_DEPTH
        self.design_arc = np.interp(self.space.design_y, self.rail.y[top], self.rail.arc[top])
        laid = lay_on(settings.track, self.rail)
        self.new_runs = traffic_runs(settings.traffic, settings, (laid, laid), settings.track, settings.speed_km_h)
        """Before any wheel is worn."""

    @cached_property
    def runs(self) -> list[Run]:
        """The traffic on the unground rail, all of it forwards."""
        return with_worn_wheels(self.settings.traffic, self.new_runs, self.settings.wear, self._cache)

    def runs_on(self, point: np.ndarray, fresh: int = 0) -> list[Run]:
        """The traffic on one design's rails; each `fresh` number above 0 gives other irregularities."""
        track = self.settings.track
        laid = lay_on(track, self.space.profile(point))
        return [replace(run, rails=(laid, laid), track=track.reseeded(fresh)) for run in self.runs]

    def request(self, point: np.ndarray, fresh: int = 0, detail: bool = False) -> "CrownPassages":
        """Hunting is tested on the study's own irregularities only."""
        reverse = [part.reverse for part in self.settings.traffic]
        runs, wear = self.runs_on(point, fresh), self.settings.wear
        return CrownPassages(runs, reverse, wear, self.rail.arc, self.arc, hunting=not fresh, detail=detail)


@dataclass(frozen=True)
class CrownPassages(Request):
    """Wear per pass [m], indices, conicity and hunting; with `detail`, what the report draws as well."""

    code = ("studies/profile/simulation.py",)

    runs: list[Run]
    reverse: list[bool]
    wear: WearSettings
    unground_arc: np.ndarray
    arc: np.ndarray
    hunting: bool
    detail: bool

    def run(self) -> Arrays:
        results = [self._pass(run, reverse) for run, reverse in zip(self.runs, self.reverse, strict=True)]
        return {name: np.array([result[name] for result in results]) for name in results[0]}

    def _pass(self, forwards: Run, reverse: bool) -> dict[str, np.ndarray | float]:
        run = replace(forwards, path=one_zone(forwards.track).path.reversed()) if reverse else forwards
        result: dict[str, np.ndarray | float] = {}
        if self.detail:
            passage, samples = record_passage(run, self.wear)
            shown = samples[np.linspace(0, samples.size - 1, _HISTORY_POINTS).astype(int)]
            result |= {"distance": shown["distance"], "area_history": shown["area"][:, 0]}
            result |= {f"histogram_{name}": counts for name, counts in passage.indices.histograms.items()}
            leading = passage.wheel_wear[:2]
            y = np.arange(-60e-3, 60e-3, BIN)
            result["wheel_y"] = y
            result["wheel_wear"] = np.array([np.interp(y, run.wheel.y, on_profile(d, run.wheel)) for d in leading])
        else:
            passage = simulate_passage(run, self.wear)
        at_points = [on_profile(depths, run.rails[0]) for depths in passage.mean_rail_wear[:: -1 if reverse else 1]]
        result["rail_wear"] = np.array([np.interp(self.arc, self.unground_arc, depths) for depths in at_points])
        result["conicity"] = conicity_of(run)
        if self.hunting:
            result["decay"] = np.array(decay(forwards))
        return result | passage.indices.summary()
