"""One vehicle's passage over a track, from Python."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from railwear.dynamics import records
from railwear.dynamics.assembly import Assembly
from railwear.dynamics.multibody import Y, Z
from railwear.dynamics.records import Model
from railwear.dynamics.setup import Rig, Run, start_run
from railwear.dynamics.sparse import entries
from railwear.vehicles.parts import Corner
from railwear.vehicles.schema import Point
from railwear.wear.archard import make_law
from railwear.wear.bins import STEPS, bin_count, bin_depths
from railwear.wear.fatigue import FatigueSettings, make_fatigue
from railwear.wear.indices import Indices
from railwear.wear.loop import Ledger, roll_on
from railwear.wear.samples import MAX_SENSORS, SAMPLE
from railwear.wear.settings import WearSettings

SIDES = ("left", "right")
_BLOCK = 1024  # samples; small enough to stay in the processor's cache
_MOST_UNSETTLED = 0.05  # share of steps whose corrections may fail to settle


class RunFailed(Exception):
    """The vehicle derailed or stalled, or the solution diverged. Such a run has no results."""

    def __init__(self, outcome: str, distance: float, simulated: float, detail: str) -> None:
        super().__init__(outcome, distance, simulated, detail)
        self.outcome, self.distance, self.simulated, self.detail = outcome, distance, simulated, detail

    def __str__(self) -> str:
        place = f"{self.distance:.1f} m" if self.distance >= 0 else f"{-self.distance:.1f} m before the start"
        return f"{self.outcome} at {place}: {self.detail}"


@dataclass(frozen=True)
class Passage:
    """What one passage did. Wear depths are in metres, on the bins of `bins`."""

    simulated: float
    """Seconds, the settling length included."""
    edges: np.ndarray
    rail_wear: np.ndarray
    """By stretch of track, side and bin: the mean along that stretch for one passage of the vehicle."""
    wheel_wear: np.ndarray
    """By wheel and bin, over the whole track."""
    rail_fatigue: np.ndarray
    """As `rail_wear`, with an axis before the bins: the damage, and the wheels' summed positive shakedown index.
    That axis is empty unless fatigue was asked for."""
    indices: Indices
    evaluations_per_step: float

    @property
    def mean_rail_wear(self) -> np.ndarray:
        """By side and bin, along the whole track."""
        return np.average(self.rail_wear, axis=0, weights=np.diff(self.edges))


def simulate_passage(
    run: Run,
    wear: WearSettings | None = None,
    *,
    edges: Sequence[float] | None = None,
    sensors: Sequence[Point] | None = None,
    observe: Callable[[np.ndarray], object] | None = None,
    rig: Rig | None = None,
    fatigue: FatigueSettings | None = None,
) -> Passage:
    """Run the vehicle until its last axle leaves the track, or raise RunFailed.

    Wear is summed separately between the stations `edges` [m], by default over the whole track. `sensors` are
    [x, y, height] on the car body, by default at the height of its centre: middle, front bogie, rear bogie.
    `observe` is given each block of SAMPLE records, which is overwritten afterwards. A `rig` saves set-up time.
    """
    wear = wear or WearSettings()
    rig = rig or Rig(run)
    model, contact = start_run(run, rig)
    rails = [rail for pair in (run.varying_rails[1] if run.varying_rails else [run.rails]) for rail in pair]
    state, axles = model.state[0], model.axles
    stations = np.array([0, run.length] if edges is None else edges, float)
    ledger = Ledger(
        law=make_law(wear),
        edges=stations,
        stretch=np.full(axles.size, -1),
        rolled=np.zeros(stations.size - 1),
        rails=np.zeros((stations.size - 1, 2, bin_count(*rails)), STEPS),
        wheels=np.zeros((2 * axles.size, bin_count(run.wheel)), STEPS),
        fatigue_laws=make_fatigue(fatigue),
        fatigue=np.zeros((stations.size - 1, 2, 2 if fatigue else 0, bin_count(*rails)), STEPS),
    )
    steps_per_sample = max(round(run.numerics.sample_interval_ms / run.numerics.time_step_ms), 1)
    indices = Indices(np.repeat(axles["wheel_load"], 2), run.speed * run.time_step * steps_per_sample)
    sensor_map, block = _sensor_map(rig.assembly, sensors), np.zeros(_BLOCK, SAMPLE)

    overhang = axles["offset"].max()
    for until, on_track in ((-overhang, False), (run.length + overhang, True)):
        state["coasting"] = run.coasting and on_track
        if state["coasting"]:
            model.signals[[records.TRACTION, records.BRAKING]] = 0
        while state["distance"] < until:
            samples = block[: roll_on(model, contact, ledger, until, sensor_map, block, steps_per_sample)]
            if on_track:
                indices.add(samples)
                if observe:
                    observe(samples)
            _raise_if_failed(model)

    passes = np.maximum(ledger.rolled, 1e-9)[:, None, None] / axles.size
    circumference = 2 * np.pi * run.vehicle.wheel_radius_m
    return Passage(
        simulated=float(state["steps"] * run.time_step),
        edges=stations,
        rail_wear=bin_depths(ledger.rails) / (passes * wear.rail_resistance_gpa * 1e9),
        wheel_wear=bin_depths(ledger.wheels) / (circumference * wear.wheel_hardness_gpa * 1e9),
        rail_fatigue=bin_depths(ledger.fatigue) / passes[..., None],
        indices=indices,
        evaluations_per_step=float(state["evaluations"] / state["steps"]),
    )


def record_passage(run: Run, wear: WearSettings | None = None, **options: Any) -> tuple[Passage, np.ndarray]:
    """As simulate_passage, with every SAMPLE record kept."""
    blocks: list[np.ndarray] = []
    passage = simulate_passage(run, wear, observe=lambda block: blocks.append(block.copy()), **options)
    return passage, np.concatenate(blocks)


def _sensor_map(assembly: Assembly, sensors: Sequence[Point] | None) -> np.ndarray:
    body = assembly.multibody.body("car_body", Corner(0, 0, 0))
    if sensors is None:
        sensors = [(end * assembly.vehicle.bogie_centres_m / 2, 0, -body.centre[Z]) for end in (0, 1, -1)]
    if len(sensors) > MAX_SENSORS:
        raise ValueError(f"a passage takes at most {MAX_SENSORS} sensors")
    rows = [body.mount(np.array([x, y, -height]))[[Y, Z]] for x, y, height in sensors]
    return entries(assembly.on_signals(np.concatenate(rows), 2))


def _raise_if_failed(model: Model) -> None:
    state = model.state[0]
    distance, simulated = float(state["distance"]), float(state["steps"] * state["step"])
    if state["outcome"] == records.DERAILED:
        axle, side = divmod(int(state["failed_wheel"]), 2)
        detail = f"the {SIDES[side]} wheel of axle {axle + 1} left its rail"
        raise RunFailed("derailed", distance + float(model.axles["offset"][axle]), simulated, detail)
    if state["outcome"] == records.STALLED:
        raise RunFailed("stalled", distance, simulated, "the vehicle came to a stop")
    if state["outcome"] == records.DIVERGED or state["unsettled_steps"] > _MOST_UNSETTLED * state["steps"] + 50:
        raise RunFailed("diverged", distance, simulated, "the solution does not settle; try a shorter time step")
