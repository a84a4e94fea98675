"""Rails under traffic: simulate, scale the wear up, take it off, and simulate again on the worn rails."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
from pydantic import Field

from railwear.dynamics.route import Path
from railwear.dynamics.setup import Rig, Run
from railwear.files.settings import Settings
from railwear.profiles import Profile
from railwear.profiles.rail_wear import RailWear, measure_wear
from railwear.simulation.removal import remove_wear, smooth_wear
from railwear.simulation.stretches import Cycle, Stretches
from railwear.simulation.zones import Zones
from railwear.track import Irregularity
from railwear.wear.fatigue import FatigueSettings
from railwear.wear.passage import Passage, RunFailed, simulate_passage
from railwear.wear.settings import WearSettings

T = TypeVar("T")

_MEMORY = 0.2  # the share of the last step's shape that is kept
_RUNNING_IN_STEPS = 20  # over which the depth grows to its limit: a new shape wears in a narrow band
_REFINEMENT = 4  # of the time step, for a second try at a passage that diverges
_USUAL_CYCLE = Cycle()
_SPARSE_SAMPLES = {"sample_interval_ms": 100}  # wear does not depend on the samples


class StepSettings(Settings):
    """How far the rails wear between two simulations."""

    depth_mm: float = Field(0.1, ge=0.005, le=0.5, description="The deepest wear in one step.")
    tonnage_t: float | None = Field(None, ge=1000, description="A fixed step instead; the paper's is 140160.")
    smoothing_mm: float = Field(2, ge=0.25, le=5, description="Standard deviation of the Gaussian on the wear.")


@dataclass(frozen=True)
class Traffic:
    """One kind of passage and its share of the tonnage. The run's left and right are the track's."""

    run: Run
    share: float = 1.0
    reverse: bool = False

    @property
    def order(self) -> int:
        """The step that puts the track's zones, or its sides, in the run's order."""
        return -1 if self.reverse else 1

    def along(self, path: Path, rails: tuple[Profile, Profile]) -> Run:
        """The run over a path of the track and its left and right rails, all as the vehicle meets them."""
        return replace(
            self.run,
            path=path.reversed() if self.reverse else path,
            rails=_in_order(rails, self.order),
            lubrication=_in_order(self.run.lubrication, self.order),
        )


class Step(NamedTuple):
    """What one step did."""

    tonnes: float
    passages: list[Passage]
    """One for each kind of traffic, in its own direction."""
    depths: np.ndarray
    """Taken off [m], by zone, side and bin of the arc that the rails had before."""


class Evolution:
    """A stepper. Between steps, `rails` may be replaced, as by grinding; they are never laid again.

    Every passage meets another stretch of the track's random irregularity, as over years of maintenance. A
    measured irregularity stays as it is.
    """

    def __init__(
        self,
        traffic: Sequence[Traffic],
        zones: Zones,
        wear: WearSettings,
        steps: StepSettings,
        fatigue: FatigueSettings | None = None,
        cycle: Cycle = _USUAL_CYCLE,
    ) -> None:
        self.fatigue = fatigue
        self.traffic, self.zones, self.wear, self.steps = traffic, zones, wear, steps
        self.rails = [traffic[0].run.rails] * zones.stations.size
        self.tonnes = 0.0
        self.simulated = 0.0
        """Seconds."""
        self.step_count = 0
        self._shapes = np.zeros((0, 0, 0))
        runs = [kind.along(zones.path, kind.run.rails) for kind in traffic]
        self._runs = [replace(run, numerics=run.numerics.model_copy(update=_SPARSE_SAMPLES)) for run in runs]
        self._rigs = [Rig(run) for run in self._runs]
        irregularity = traffic[0].run.track.irregularity
        self._stretches = (
            Stretches(irregularity, zones.path.length, cycle) if isinstance(irregularity, Irregularity) else None
        )

    @property
    def rails(self) -> list[tuple[Profile, Profile]]:
        """Left and right, by zone. Rails that are assigned here are run in with short steps."""
        return list(self._rails)

    @rails.setter
    def rails(self, rails: Sequence[tuple[Profile, Profile]]) -> None:
        self._rails, self._steps_on_shape = list(rails), 0

    def step(self, at_most: float, wearing: tuple[bool, bool] = (True, True)) -> Step:
        """Pass up to `at_most` tonnes, or raise RunFailed. A side that is not `wearing` keeps its shape."""
        passages = [self._simulate(index) for index in range(len(self.traffic))]
        self.simulated += sum(passage.simulated for passage in passages)
        rates = self.per_tonne([passage.rail_wear for passage in passages])
        rates = smooth_wear(rates * np.array(wearing)[:, None], self.steps.smoothing_mm * 1e-3)
        rates = self._steadied(rates)
        depth = 1e-3 * self.steps.depth_mm * min((self._steps_on_shape + 1) / _RUNNING_IN_STEPS, 1)
        tonnes = min(self.steps.tonnage_t or depth / max(rates.max(), 1e-30), at_most)
        depths = rates * tonnes
        self._rails = [
            (remove_wear(left, depth[0]), remove_wear(right, depth[1]))
            for (left, right), depth in zip(self.rails, depths, strict=True)
        ]
        self.tonnes += tonnes
        self.step_count += 1
        self._steps_on_shape += 1
        return Step(tonnes, passages, depths)

    def per_tonne(self, per_passage: Sequence[np.ndarray]) -> np.ndarray:
        """The mix's mean of what a passage of each kind does, by zone and side of the track."""
        rates = [
            values[:: kind.order, :: kind.order] / (kind.run.vehicle.mass_kg / 1e3)
            for kind, values in zip(self.traffic, per_passage, strict=True)
        ]
        return np.average(rates, axis=0, weights=[kind.share for kind in self.traffic])

    def measure(self, unworn: tuple[Profile, Profile] | None = None) -> RailWear:
        """Wear by zone and side, against the rails at the start unless others are given."""
        unworn = unworn or self.traffic[0].run.rails
        values = [[measure_wear(*pair) for pair in zip(unworn, rails, strict=True)] for rails in self.rails]
        return RailWear(*np.array(values).transpose(2, 0, 1))

    def _steadied(self, rates: np.ndarray) -> np.ndarray:
        """The same lost areas, spread across the head partly as in the steps before.

        A bump as high as the contact's approach, 0.05 mm, takes all the load. A deeper step therefore overshoots,
        and the wear would swing between two places. This memory damps the swing; a longer one would lag.
        """
        areas = rates.sum(axis=2, keepdims=True)
        shapes = rates / np.maximum(areas, 1e-300)
        if self._steps_on_shape:
            shared = min(shapes.shape[2], self._shapes.shape[2])
            shapes[..., :shared] += _MEMORY * (self._shapes[..., :shared] - shapes[..., :shared])
        self._shapes = shapes
        return areas * shapes / np.maximum(shapes.sum(axis=2, keepdims=True), 1e-300)

    def _simulate(self, index: int) -> Passage:
        order = self.traffic[index].order
        zones = self.zones if order == 1 else self.zones.reversed()
        rails = [_in_order(pair, order) for pair in self.rails[::order]]
        run = replace(self._runs[index], rails=rails[0], varying_rails=(zones.stations, rails) if rails[1:] else None)
        if self._stretches and run.irregularity is None:
            run = replace(run, irregularity=self._stretches.take(self.step_count, index))
        simulate = partial(simulate_passage, wear=self.wear, edges=list(zones.edges), fatigue=self.fatigue)
        try:
            return simulate(run, rig=self._rigs[index])
        except RunFailed as failure:
            if failure.outcome != "diverged":
                raise
        # One awkward worn shape among hundreds need not end the evolution.
        finer = run.numerics.model_copy(update={"time_step_ms": run.numerics.time_step_ms / _REFINEMENT})
        return simulate(replace(run, numerics=finer))


def _in_order(sides: tuple[T, T], order: int) -> tuple[T, T]:
    return sides if order == 1 else (sides[1], sides[0])
