"""Runs a profile study's traffic over one crown."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from railwear.dynamics.setup import Run
from railwear.pipeline.cache import Arrays
from railwear.profiles import load_profile
from railwear.simulation.case import conicity_of, lay_on
from railwear.simulation.stability import decay
from railwear.simulation.traffic import Store, traffic_runs, unstored, with_worn_wheels
from railwear.simulation.zones import one_zone
from railwear.studies.profile.crown import CrownSpace
from railwear.studies.profile.settings import ProfileSimulation
from railwear.wear.bins import BIN, on_profile
from railwear.wear.passage import record_passage, simulate_passage

_TOP_DEPTH = 0.012
_HISTORY_POINTS = 1000


class CrownSimulator:
    """Results have a first axis over the traffic. Rail wear is on `arc`, along the unground rail."""

    def __init__(self, settings: ProfileSimulation, store: Store = unstored) -> None:
        self.settings, self._store = settings, store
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
        return with_worn_wheels(self.settings.traffic, self.new_runs, self.settings.wear, self._store)

    def runs_on(self, point: np.ndarray, fresh: int = 0) -> list[Run]:
        """The traffic on one design's rails; each `fresh` number above 0 gives other irregularities."""
        track = self.settings.track
        laid = lay_on(track, self.space.profile(point))
        return [replace(run, rails=(laid, laid), track=track.reseeded(fresh)) for run in self.runs]

    def simulate(self, point: np.ndarray, fresh: int = 0, detail: bool = False) -> Arrays:
        """Wear per pass [m], indices, conicity and hunting; with `detail`, what the report draws as well."""
        kinds = zip(self.runs_on(point, fresh), self.settings.traffic, strict=True)
        results = [self._simulate_run(run, part.reverse, fresh, detail) for run, part in kinds]
        return {name: np.array([result[name] for result in results]) for name in results[0]}

    def _simulate_run(self, forwards: Run, reverse: bool, fresh: int, detail: bool) -> dict[str, np.ndarray | float]:
        run = replace(forwards, path=one_zone(forwards.track).path.reversed()) if reverse else forwards
        result: dict[str, np.ndarray | float] = {}
        if detail:
            passage, samples = record_passage(run, self.settings.wear)
            shown = samples[np.linspace(0, samples.size - 1, _HISTORY_POINTS).astype(int)]
            result |= {"distance": shown["distance"], "area_history": shown["area"][:, 0]}
            result |= {f"histogram_{name}": counts for name, counts in passage.indices.histograms.items()}
            leading = passage.wheel_wear[:2]
            y = np.arange(-60e-3, 60e-3, BIN)
            result["wheel_y"] = y
            result["wheel_wear"] = np.array([np.interp(y, run.wheel.y, on_profile(d, run.wheel)) for d in leading])
        else:
            passage = simulate_passage(run, self.settings.wear)
        at_points = [on_profile(depths, run.rails[0]) for depths in passage.mean_rail_wear[:: -1 if reverse else 1]]
        result["rail_wear"] = np.array([np.interp(self.arc, self.rail.arc, depths) for depths in at_points])
        result["conicity"] = conicity_of(run)
        if not fresh:
            result["decay"] = np.array(decay(forwards))
        return result | passage.indices.summary()
