"""Turns one crown of a profile study into what is simulated for it."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from railwear.pipeline.cache import Cache
from railwear.pipeline.fleet import worn_wheel
from railwear.pipeline.rolling_stock import RollingStock
from railwear.profiles import Profile
from railwear.simulation.evolution import Flow, Scenario, StepSettings
from railwear.simulation.rails import lay_on, turn_of
from railwear.simulation.service import Service
from railwear.simulation.stretches import Cycle
from railwear.simulation.zones import Zones, zones_over
from railwear.studies.profile.crown import CrownSpace
from railwear.studies.profile.interval import GrindingInterval
from railwear.studies.profile.passes import SinglePasses
from railwear.studies.profile.settings import ProfileSimulation
from railwear.track.measured import MeasuredIrregularity
from railwear.wear.bins import BIN

_TOP_DEPTH = 0.016
_MOST_ZONES = 200
_SETTLING_TIME = 1.0  # s
_LEAST_STEP_T = 1000
_DEEPEST_STEP = 0.03e-3  # m of the unground rail's wear in one passage


class CrownSimulator:
    """Rail wear is on `arc`, along the unground rail. Each `fresh` number above 0 gives other draws and tracks."""

    def __init__(self, settings: ProfileSimulation, space: CrownSpace, cache: Cache) -> None:
        self.settings, self._cache = settings, cache
        self.rail, self.space = space.rail, space
        self.arc = np.arange(BIN / 2, self.rail.arc[-1], BIN)
        top = np.abs(self.rail.z - self.rail.z.min()) < _TOP_DEPTH
        self.design_arc = np.interp(self.space.design_y, self.rail.y[top], self.rail.arc[top])
        self.stock = RollingStock(settings, settings.track, cache)
        self.new_runs = self.stock.runs(settings.track)
        """One for each entry of the traffic, before any wheel is worn."""
        passes = np.array([movement.tonnes / movement.vehicle.mass_kg for movement in self.stock.movements])
        self.shares = passes / passes.sum()
        """Of the vehicle passes, by entry."""
        self.steels = settings.rail_grade.sides(turn_of(settings.track))
        self.zones = _equal_zones(settings)

    def fleet(self, point: np.ndarray, fresh: int = 0) -> list[Flow]:
        """The traffic on one design's rails, with wheels of every age."""
        laid = lay_on(self.settings.track, self.space.profile(point))
        return self.stock.flows(self.settings.track.reseeded(fresh), (laid, laid))

    def as_given(self, point: np.ndarray, fresh: int = 0) -> list[Flow]:
        """One flow for each entry. Its wheels are worn only where it states their wear."""
        laid = lay_on(self.settings.track, self.space.profile(point))
        runs = self.stock.runs(self.settings.track.reseeded(fresh), (laid, laid))
        return [
            Flow(replace(run, wheel=wheel), movement.tonnes, movement.reverse, entry)
            for entry, (run, movement, wheel) in enumerate(zip(runs, self.stock.movements, self._wheels, strict=True))
        ]

    @cached_property
    def _wheels(self) -> list[Profile]:
        return [
            worn_wheel(run, wear, self._cache) if (wear := movement.settings.wheel_wear) else run.wheel
            for movement, run in zip(self.stock.movements, self.new_runs, strict=True)
        ]

    def single_passes(self, point: np.ndarray, fresh: int = 0, detail: bool = False) -> SinglePasses:
        factors = [steel.wear_factor() for steel in self.steels]
        return SinglePasses(self.as_given(point, fresh), self.settings.wear, factors, self.rail.arc, self.arc, detail)

    def interval(self, point: np.ndarray, fresh: int = 0) -> GrindingInterval:
        """Fresh draws take steps of half the size, so that a gain which is due to the steps is not confirmed."""
        tonnage_t = max(self._step_t / (2 if fresh else 1), _LEAST_STEP_T)
        return self._interval(point, fresh, StepSettings(tonnage_t=tonnage_t))

    @cached_property
    def _step_t(self) -> float:
        """The tonnes of a passage. They are the same for every design, so that the wear changes smoothly with it."""
        settings, unground = self.settings, self.space.unground
        pilot = self._cache.needed(self._interval(unground, 0, StepSettings()), "on the unground rail")
        flows, deepest = len(self.fleet(unground)), pilot["deepest"].max(axis=1)
        passages = max(settings.least_steps, np.quantile(deepest, 0.75) / _DEEPEST_STEP)
        return float(1e6 * settings.interval_mt / flows / max(np.ceil(passages / flows), 2))

    def _interval(self, point: np.ndarray, fresh: int, steps: StepSettings) -> GrindingInterval:
        settings = self.settings
        cycle = Cycle(shift=max(Cycle().shift, self.zones.path.length / Cycle().steps))
        flows = [_quickly_settled(flow) for flow in self.fleet(point, fresh)]
        scenario = Scenario(flows, self.zones, settings.wear, steps, self.steels, cycle=cycle)
        service = Service(scenario, 1e6 * settings.interval_mt, least_steps=1)
        return GrindingInterval(service, self.as_given(point), self.rail, settings.scatter, fresh, self.arc)


def _quickly_settled(flow: Flow) -> Flow:
    """A vehicle that pulls nothing and starts on a straight has no curve to settle into."""
    run = flow.run
    if run.trailing_load or run.track.sections[-1 if flow.reverse else 0].kind != "straight":
        return flow
    return replace(flow, run=replace(run, settling=min(max(_SETTLING_TIME * run.speed, 30), run.settling_length)))


def _equal_zones(settings: ProfileSimulation) -> Zones:
    """Over the abridged track. A measured irregularity belongs to its place, so its track is kept whole."""
    track = settings.track
    longest = np.inf if isinstance(track.irregularity, MeasuredIrregularity) else settings.longest_section_m
    zones = zones_over([(section.kind, section.length_m) for section in track.sections * track.repeat], longest)
    count = int(np.clip(round(zones.path.length / settings.scatter.zone_m), 2, _MOST_ZONES))
    edges = np.linspace(0, zones.path.length, count + 1)
    return replace(zones, stations=(edges[:-1] + edges[1:]) / 2, edges=edges)
