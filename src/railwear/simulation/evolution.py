"""Rails under traffic: simulate a passage, scale its wear up, take that off, and simulate the next on the worn rails.

Time goes in rounds. In a round each flow of traffic carries its share of the round's tonnage, in one passage or a few,
and every passage meets the rails that the last one left. A mix therefore costs about as much as one vehicle does. A
passage's tonnage is fixed before it runs: were it set by that passage's own wear, the rough stretches would count less.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from pydantic import Field

from railwear.dynamics.settings import Numerics
from railwear.dynamics.setup import Rig, Run
from railwear.files.settings import Settings
from railwear.simulation.removal import Pair, WearingRails, smooth_wear
from railwear.simulation.stretches import Cycle, Stretches
from railwear.simulation.zones import Zones
from railwear.track import Irregularity
from railwear.wear.fatigue import FatigueSettings
from railwear.wear.passage import Passage, RunFailed, simulate_passage
from railwear.wear.settings import WearSettings
from railwear.wear.steels import Steel

_FIRST_SHARE = 0.08  # of the deepest step, on a new shape: it wears in a narrow band
_WORN_IN = 3e-3  # m of wear from which steps have their full depth
_LAST_RAIL_SHARE = 0.7  # of a step, for a rail that outlasts the other: it wears on top, where steps matter more
_HARMLESS_DEPTH = 0.01e-3  # m of a passage's wear that falls where that passage put it
_LEAST_OWN_SHARE = 0.1  # the same as a share; with less, the shape would swing about its steady form
_FASTEST_FORGETTING = 0.06  # for each passage
_LONGEST_SHARE = 1.5  # of a step: a flow that is expected to wear more in a round takes further passages
_SURPRISE = 3.0  # of a step: a passage that wears more is cut short, and another follows
_TRIES = 3  # stretches of irregularity: one passage that cannot be solved need not end the evolution
_LONGEST_ROLL = 0.15  # m in a time step: 4 ms at 135 km/h, the fastest at which that step was checked
_SAMPLE_SPACING = 0.2  # m; enough for the safety indices, and wear does not depend on the samples
_SHORT_SETTLING_TIME, _SHORTEST_SETTLING = 0.75, 12.0  # s and m


class StepSettings(Settings):
    """How far the rails wear between two passages."""

    depth_mm: float = Field(0.6, ge=0.005, le=1, description="Of a usual passage's deepest wear, on worn-in rails.")
    tonnage_t: float | None = Field(None, ge=1000, description="A fixed step instead; the paper's is 140160.")
    smoothing_mm: float = Field(2, ge=0.25, le=5, description="Standard deviation of the Gaussian on the wear.")
    seizure: bool = Field(False, description="Count the chart's seizure region. That needs steps of about 0.1 mm.")


@dataclass(frozen=True)
class Flow:
    """One kind of passage and its share of the tonnage. The run's left and right are the track's."""

    run: Run
    share: float = 1.0
    reverse: bool = False
    entry: int = 0
    """Its place in the user's traffic. Flows of one entry differ in their wheels' age or in their lubrication."""

    def over(self, zones: Zones) -> Run:
        """The run as the vehicle meets the zones' path."""
        if not self.reverse:
            return replace(self.run, path=zones.path)
        return replace(
            self.run,
            path=zones.path.reversed(),
            rails=(self.run.rails[1], self.run.rails[0]),
            lubrication=(self.run.lubrication[1], self.run.lubrication[0]),
        )


@dataclass(frozen=True)
class Scenario:
    """A stretch of track under its traffic. The rails start as those of the first flow's run."""

    flows: Sequence[Flow]
    zones: Zones
    wear: WearSettings
    steps: StepSettings
    steels: tuple[Steel, Steel] = (Steel(), Steel())
    fatigue: FatigueSettings | None = None
    cycle: Cycle = field(default_factory=Cycle)
    own_rails: Sequence[Pair] = ()
    """Each zone's own, if they do not all start alike. They then keep their shape along the zone."""


class Round(NamedTuple):
    """What one round did, by zone, side and place on the rails' grid."""

    tonnes: float
    depths: np.ndarray
    """Worn off along the normal [m]."""
    damage: np.ndarray
    """Of fatigue; zero unless the scenario asks for it."""
    passages: list[tuple[int, float, Passage]]
    """Each with the number of its flow and the tonnes that it stood for. They lie in the flow's own direction."""


class Evolution:
    """A stepper. Between rounds the `rails` may be moved, as by grinding.

    Every passage meets another stretch of the track's random irregularity, as over years of maintenance. A
    measured irregularity stays as it is.
    """

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, flows, zones = scenario, scenario.flows, scenario.zones
        first = flows[0].run
        self.rails = WearingRails(first.rails, zones.stations, 1e-3 * first.contact.scan_step_mm, scenario.own_rails)
        self.tonnes = 0.0
        self.simulated = 0.0
        """Seconds."""
        self._wear = scenario.wear if scenario.steps.seizure else _without_seizure(scenario.wear)
        self._shares = np.array([flow.share for flow in flows]) / sum(flow.share for flow in flows)
        self._runs = [_prepared(flow.over(zones), zones) for flow in flows]
        self._rigs = [Rig(run) for run in self._runs]
        self._passages_by_entry: Counter[int] = Counter()
        self._peaks = np.full((len(flows), 2), np.nan)  # by flow and side: the deepest wear for a tonne of that flow
        self._worn_in, self._recent = np.zeros((2, *self.rails.inward.shape))
        irregularity = first.track.irregularity
        random = isinstance(irregularity, Irregularity) and first.irregularity is None
        self._stretches = Stretches(irregularity, zones.path.length, scenario.cycle) if random else None  # type: ignore[arg-type]

    @property
    def passage_count(self) -> int:
        return self._passages_by_entry.total()

    def run_in(self, side: int) -> None:
        """Take short steps again, since that rail has been given a new shape."""
        self._worn_in[:, side] = self._recent[:, side] = 0

    def advance(self, left: float, at_most: float = np.inf, wearing: Sequence[bool] = (True, True)) -> Round:
        """One round of `at_most` tonnes, of a length that divides the tonnes `left` evenly; or raise RunFailed.

        A side that is not `wearing` keeps its shape.
        """
        flows, mask = range(len(self._runs)), np.array(wearing)[:, None]
        # Nothing is known of the first round's wear, so all its passages are run before its tonnage is set.
        ahead = {flow: self._pass(flow, mask) for flow in flows} if self.tonnes == 0 else {}
        steps = self.scenario.steps
        step = 1e-3 * steps.depth_mm * np.clip(self._worn_in.max(axis=(0, 2)) / _WORN_IN, _FIRST_SHARE, 1)
        step *= 1 if all(wearing) else _LAST_RAIL_SHARE
        pace = self._shares * (self._peaks * wearing / step).max(axis=1) + 1e-30  # steps for a tonne of the mix
        wanted = steps.tonnage_t * len(flows) if steps.tonnage_t else 1 / (pace.sum() if ahead else pace.mean())
        tonnes = left / np.ceil(left / min(wanted, at_most) * (1 - 1e-9))
        counts = np.ones(len(flows)) if steps.tonnage_t else np.ceil(tonnes * pace / _LONGEST_SHARE)
        turns = sorted(((k + 0.5) / counts[flow], flow) for flow in flows for k in range(int(counts[flow])))

        for flow, (_, wear, _) in ahead.items():  # so that the first flow's shape does not stand for the mix
            self._recent = self._recent + tonnes * self._shares[flow] * wear

        done = Round(tonnes, np.zeros_like(self._worn_in), np.zeros_like(self._worn_in), [])
        for _, flow in turns:
            due = tonnes * self._shares[flow] / counts[flow]
            while due > 0:
                passage, wear, damage = ahead.pop(flow) if flow in ahead else self._pass(flow, mask)
                longest = np.inf if steps.tonnage_t else _SURPRISE / ((wear.max(axis=(0, 2)) / step).max() + 1e-30)
                carried = min(due, longest)
                depths = self._spread(carried * wear)
                self.rails.remove(depths)
                done.depths[...] += depths
                done.damage[...] += carried * damage
                done.passages.append((flow, carried, passage))
                due -= carried
        self._worn_in += done.depths
        self.tonnes += tonnes
        return done

    def _spread(self, depths: np.ndarray) -> np.ndarray:
        """The same lost areas, with all that is deeper than harmless spread across the head as recent wear was.

        One shape of wheel wears a narrow band, but in track the wheels take turns long before it is a groove.
        """
        self._recent = (1 - min(_FASTEST_FORGETTING, 1 / len(self._runs))) * self._recent + depths
        area, recent_area = (
            (values / self.rails.cosine).sum(axis=2, keepdims=True) for values in (depths, self._recent)
        )
        own = np.clip(_HARMLESS_DEPTH / (depths.max(axis=2, keepdims=True) + 1e-30), _LEAST_OWN_SHARE, 1)
        return own * depths + (1 - own) * area / np.maximum(recent_area, 1e-300) * self._recent

    def _pass(self, number: int, mask: np.ndarray) -> tuple[Passage, np.ndarray, np.ndarray]:
        """One passage, with its wear [m] and its damage for each tonne, on the grid."""
        scenario, flow = self.scenario, self.scenario.flows[number]
        passage, order = self._simulate(number), -1 if flow.reverse else 1

        def per_tonne(bins: np.ndarray, factors: list[float]) -> np.ndarray:
            smooth = smooth_wear(bins[::order, ::order], 1e-3 * scenario.steps.smoothing_mm)
            return self.rails.from_bins(smooth) * (mask * np.array(factors)[:, None] / (flow.run.vehicle.mass_kg / 1e3))

        wear = per_tonne(passage.rail_wear, [steel.wear_factor() for steel in scenario.steels])
        damage = np.zeros(1)
        if scenario.fatigue:
            damage = per_tonne(passage.rail_fatigue[:, :, 0], [steel.damage_factor for steel in scenario.steels])
        peaks, known = wear.max(axis=(0, 2)), self._peaks[number]
        self._peaks[number] = np.where(np.isnan(known), peaks, (peaks + known) / 2)
        self.simulated += passage.simulated
        return passage, wear, damage

    def _simulate(self, number: int) -> Passage:
        scenario, flow = self.scenario, self.scenario.flows[number]
        zones, sections = scenario.zones, self.rails.sections
        if scenario.own_rails:
            sections = zones.held(sections)
        if flow.reverse:
            zones, sections = zones.reversed(), sections.reversed(zones.path.length)
        run = replace(self._runs[number], varying_rails=sections)
        for _ in range(_TRIES if self._stretches else 1):
            if self._stretches:
                run = replace(run, irregularity=self._stretches.take(self._passages_by_entry[flow.entry], flow.entry))
            self._passages_by_entry[flow.entry] += 1
            try:
                return simulate_passage(
                    run, self._wear, edges=list(zones.edges), rig=self._rigs[number], fatigue=scenario.fatigue
                )
            except RunFailed as error:
                if (failure := error).physical:
                    break
        station = float(np.interp(failure.distance, zones.path.run, zones.path.track))
        detail = f"{failure.detail}, at {3.6 * run.speed:.0f} km/h on rails worn by {self.tonnes / 1e6:.3g} Mt"
        raise RunFailed(failure.outcome, station, self.simulated, detail, failure.vehicle)


def _without_seizure(wear: WearSettings) -> WearSettings:
    """A spot that seizes is worn flat in a small part of a step, and then seizes no more.

    Counting it for the whole step would dig a hollow, whose edges seize in turn. Fine steps with seizure give the same
    lives as any steps without it.
    """
    return wear.model_copy(update={"chart": wear.chart.model_copy(update={"seizure_share": 1e3})})


def _prepared(run: Run, zones: Zones) -> Run:
    """With few samples. A vehicle that starts on straight track, with a transition to come, needs little settling."""
    interval_ms = float(np.clip(1e3 * _SAMPLE_SPACING / run.speed, run.numerics.sample_interval_ms, 100))
    step_ms = min(run.numerics.time_step_ms, 1e3 * _LONGEST_ROLL / run.speed)
    is_quick = zones.between_transitions and not run.trailing_load  # a train's pull takes time to build up
    settling = max(_SHORT_SETTLING_TIME * run.speed, _SHORTEST_SETTLING) if is_quick else run.settling
    return replace(run, numerics=Numerics(time_step_ms=step_ms, sample_interval_ms=interval_ms), settling=settling)
