"""One vehicle's passage over a track, from Python."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO, Any

import numpy as np

from railwear.dynamics import records
from railwear.dynamics.assembly import Assembly
from railwear.dynamics.multibody import PITCH, Y, Z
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
from railwear.wear.samples import MAX_SENSORS, SAMPLE, sample_type, trimmed
from railwear.wear.settings import WearSettings

SIDES = ("left", "right")
_BLOCK = 384  # samples; small enough to stay in the processor's cache
_REFINEMENTS = (1, 4, 16)  # of the time step, in turn, for a run that fails
_SAMPLES_IN_MEMORY = 2**25  # bytes; more wait in a temporary file until the run has ended


class RunFailed(Exception):
    """A run that did not reach its end, and so has no results.

    Attributes
    ----------
    outcome : str
        "derailed", "stalled" or "lost adhesion", or "diverged" for a failure of the numerical solution.
    distance : float
        Where along the run it failed [m].
    simulated : float
        The time simulated until then [s].
    detail : str
        What happened, in words.
    vehicle : str
        The vehicle's name.
    """

    def __init__(
        self, outcome: str, distance: float, simulated: float, detail: str, vehicle: str = "the vehicle"
    ) -> None:
        super().__init__(outcome, distance, simulated, detail, vehicle)
        self.outcome, self.distance, self.simulated = outcome, distance, simulated
        self.detail, self.vehicle = detail, vehicle

    @property
    def physical(self) -> bool:
        """Whether a finer time step confirmed it. Otherwise it says nothing about the vehicle or the track."""
        return self.outcome != "diverged"

    def __str__(self) -> str:
        place = f"{self.distance:.1f} m" if self.distance >= 0 else f"{-self.distance:.1f} m before the start"
        subject = self.vehicle if self.physical else f"the simulation of {self.vehicle}"
        return f"{subject} {self.outcome} at {place}: {self.detail}"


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
    contact_details: bool = False,
) -> Passage:
    """Run the vehicle until its last axle leaves the track, or raise RunFailed.

    Wear is summed separately between the stations `edges` [m], by default over the whole track. `sensors` are
    [x, y, height] on the car body, by default at the height of its centre: middle, front bogie, rear bogie.
    A `rig` saves set-up time.

    A run that fails is repeated at a quarter of the time step, and if need be at a sixteenth. Its failure is physical
    only when two steps in a row agree on it. Once that is settled, `observe` is given the SAMPLE records of the last
    try alone, a block at a time, also those that led up to a failure. They are of the vehicle's `sample_type`,
    and hold the CONTACT_DETAILS only on request.
    """
    attempt = partial(
        _try_passage,
        wear=wear or WearSettings(),
        edges=edges,
        sensors=sensors,
        fatigue=fatigue,
        contact_details=contact_details,
    )
    kind = sample_type(run.vehicle.axles, contact_details)
    with SpooledTemporaryFile(_SAMPLES_IN_MEMORY) as spool:
        result = _refine_until_sure(run, rig, partial(attempt, spool=spool if observe else None))
        spool.seek(0)
        while observe and (block := spool.read(_BLOCK * kind.itemsize)):
            observe(np.frombuffer(block, kind))
    if isinstance(result, RunFailed):
        raise result
    return result


def _refine_until_sure(
    run: Run, rig: Rig | None, attempt: Callable[[Run, Rig, int], Passage | RunFailed]
) -> Passage | RunFailed:
    """Every try samples at the same times."""
    steps_per_sample = max(round(run.numerics.sample_interval_ms / run.numerics.time_step_ms), 1)
    earlier_outcome = None
    for refinement in _REFINEMENTS:
        step_ms = run.numerics.time_step_ms / refinement
        finer = replace(run, numerics=run.numerics.model_copy(update={"time_step_ms": step_ms}))
        result = attempt(finer, rig if rig and refinement == 1 else Rig(finer), steps_per_sample * refinement)
        if isinstance(result, Passage) or (result.physical and result.outcome == earlier_outcome):
            return result
        earlier_outcome = result.outcome
    assert isinstance(result, RunFailed)
    detail = f"a numerical failure, even at a time step of {step_ms:g} ms; check the profiles and the stiffest elements"
    return RunFailed("diverged", result.distance, result.simulated, detail, result.vehicle)


def _try_passage(
    run: Run,
    rig: Rig,
    steps_per_sample: int,
    *,
    wear: WearSettings,
    edges: Sequence[float] | None,
    sensors: Sequence[Point] | None,
    fatigue: FatigueSettings | None,
    contact_details: bool,
    spool: IO[bytes] | None,
) -> Passage | RunFailed:
    """One try, at the run's own time step. Its samples replace those in the `spool`."""
    if spool:
        spool.seek(0)
        spool.truncate()
    model, contact = start_run(run, rig)
    rails = [run.varying_rails] if run.varying_rails else run.rails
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
    indices = Indices(np.repeat(axles["wheel_load"], 2), run.speed * run.time_step * steps_per_sample)
    sensor_map, block = _sensor_map(rig.assembly, sensors), np.zeros(_BLOCK, SAMPLE)

    overhang = axles["offset"].max()
    for until, on_track in ((-overhang, False), (run.length + overhang, True)):
        state["coasting"] = run.coasting and on_track
        while state["distance"] < until:
            samples = block[
                : roll_on(model, contact, ledger, until, sensor_map, block, steps_per_sample, contact_details)
            ]
            if on_track:
                indices.add(samples)
                if spool:
                    spool.write(trimmed(samples, sample_type(axles.size, contact_details)).tobytes())
            if state["outcome"]:
                return _failure(model, run.vehicle.name)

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
    passage = simulate_passage(run, wear, observe=blocks.append, **options)
    return passage, np.concatenate(blocks)


def _sensor_map(assembly: Assembly, sensors: Sequence[Point] | None) -> np.ndarray:
    body = assembly.multibody.body("car_body", Corner(0, 0, 0))
    if sensors is None:
        sensors = [(end * assembly.vehicle.bogie_centres_m / 2, 0, -body.centre[Z]) for end in (0, 1, -1)]
    if len(sensors) > MAX_SENSORS:
        raise ValueError(f"a passage takes at most {MAX_SENSORS} sensors")
    rows = [body.mount(np.array([x, y, -height]))[[Y, Z]] for x, y, height in sensors]
    return entries(assembly.on_signals(np.concatenate(rows), 2))


def _failure(model: Model, vehicle: str) -> RunFailed:
    state = model.state[0]
    distance, simulated = float(state["distance"]), float(state["steps"] * state["step"])
    axle, side = divmod(int(state["failed_wheel"]), 2)
    at_axle = distance + float(model.axles["offset"][axle])
    if state["outcome"] == records.DERAILED:
        detail = f"the {SIDES[side]} wheel of axle {axle + 1} left its rail"
        return RunFailed("derailed", at_axle, simulated, detail, vehicle)
    if state["outcome"] == records.SLIPPED:
        spins = state["velocity"][model.axles["freedom"][axle] + PITCH] < 0
        detail = (
            f"axle {axle + 1} spins, since the friction cannot carry its pull; lighten the train or add a locomotive"
            if spins
            else f"axle {axle + 1} slides, since the friction cannot carry its braking"
        )
        return RunFailed("lost adhesion", at_axle, simulated, detail, vehicle)
    if state["outcome"] == records.STALLED:
        return RunFailed("stalled", distance, simulated, "it came to a stop", vehicle)
    return RunFailed("diverged", distance, simulated, "a time step does not settle", vehicle)
