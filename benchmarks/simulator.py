"""The simulator from Python: vehicles, contact models, worn rails, one wheel, and years of wear."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from benchmarks.timing import ROOT, Options, Row, cpu_time
from railwear.contact.records import Contact, patch_of
from railwear.contact.single import lower_wheel
from railwear.contact.solver import solve_wheels
from railwear.dynamics.setup import Rig, start_run
from railwear.files.settings import read_yaml
from railwear.kernels.compiled import entry_point
from railwear.pipeline.cache import Cache
from railwear.simulation.case import Case, prepare_run
from railwear.simulation.evolution import Flow, Scenario, StepSettings
from railwear.simulation.service import RailsInService, Service
from railwear.simulation.zones import one_zone
from railwear.studies.alignment.geometry import Geometry
from railwear.studies.alignment.settings import CurveSimulation
from railwear.studies.alignment.simulation import CurveSimulator, Stretch
from railwear.wear.archard import make_law, wear_strips
from railwear.wear.passage import simulate_passage

RATE = "simulated s per CPU s"
_WHEEL_REPEATS = 20_000


def case(name: str, seed: int, repeat: int = 1, **changes: Any) -> dict[str, Any]:
    """A shipped case on other irregularities, without histories."""
    content = read_yaml(ROOT / "config" / "cases" / f"{name}.yaml") | {"histories": False} | changes
    content["track"]["irregularity"]["seed"] = seed
    content["track"]["repeat"] = repeat
    return content


def rate(content: dict[str, Any], **changes: Any) -> float:
    """Set-up included, with wear on."""
    run = replace(prepare_run(Case(**content)), **changes)
    seconds, passage = cpu_time(lambda: simulate_passage(run), repeats=2)
    return passage.simulated / seconds


def passages(options: Options) -> Iterator[Row]:
    seed = options.seed
    for vehicle in ("crh380a", "crh380b", "crh5"):
        yield Row(f"{vehicle}, 5 km at 300 km/h", "Python", rate(case("high_speed", seed, vehicle=vehicle)), RATE)
    metro = case("benchmark_metro", seed)
    yield Row("metro_a, 1 km of R300, Kik-Piotrowski", "Python", rate(metro), RATE)
    yield Row("the same, Hertz", "Python", rate(metro | {"contact": metro["contact"] | {"model": "hertz"}}), RATE)
    yield Row("the same, gz18", "Python", rate(metro | {"vehicle": "gz18"}), RATE)
    yield Row("the same, manchester_1", "Python", rate(metro | {"vehicle": "manchester_1"}), RATE)
    yield Row("the same, c80", "Python", rate(metro | {"vehicle": "c80"}), RATE)
    yield Row("the same, metro_a on worn rails", "Python", rate(metro, rails=_worn_rails(metro)), RATE)
    short = metro | {"track": metro["track"] | {"sections": [{"kind": "straight", "length_m": 50}]}}
    yield Row("metro_a, 50 m of straight", "Python", rate(short), RATE)


def _worn_rails(content: dict[str, Any]) -> tuple:
    """Worn by 30 Mt in a right-hand curve."""
    curve = {"kind": "curve", "length_m": 60, "radius_m": 300, "cant_mm": 120}
    settings = Case(**content | {"track": content["track"] | {"sections": [curve]}})
    run = prepare_run(settings)
    worn = RailsInService(Service(Scenario([Flow(run)], one_zone(run.track), settings.wear, StepSettings()), 30e6))
    worn.run()
    return worn.rails.profile(0, 0), worn.rails.profile(0, 1)


@entry_point
def _solve_and_wear(contact: Contact, law: np.ndarray, repeats: int) -> None:
    for _ in range(repeats):
        for p in range(solve_wheels(contact)):
            strips = contact.strips[p]
            wear_strips(strips, patch_of(contact, strips), contact.rules[0], law[0])


def wheels(options: Options) -> Iterator[Row]:
    """Eight loaded wheels at random shifts and yaw angles, as within a run."""
    settings = Case(**case("benchmark_metro", options.seed))
    run, random = prepare_run(settings), np.random.default_rng(options.seed)
    _, contact = start_run(run, Rig(run))
    for w, wheel in enumerate(contact.wheels):
        wheel["y"], wheel["yaw"], wheel["scans_per_whole"] = random.uniform(-8e-3, 8e-3), random.normal(0, 3e-3), 0
        wheel["velocity"][0], wheel["spin"] = run.speed, run.speed / run.vehicle.wheel_radius_m
        lower_wheel(contact._replace(wheels=contact.wheels[w : w + 1]), run.vehicle.axle_load_n / 2)
    law = make_law(settings.wear)
    for label, scans in (("whole head scanned", 0), ("scanned as in a run", 15)):
        contact.wheels["scans_per_whole"] = scans
        seconds, _ = cpu_time(lambda: _solve_and_wear(contact, law, _WHEEL_REPEATS), repeats=3)
        each = 1e6 * seconds / (_WHEEL_REPEATS * contact.wheels.size)
        yield Row(f"One wheel: search, Kik-Piotrowski, FASTSIM, wear; {label}", "kernel", each, "microseconds")
    if options.wheel_peer:
        theirs = 1e6 / options.wheel_peer.rate()
        yield Row("The peer, one wheel", "command", theirs, "microseconds")
        yield Row("  over ours", "ratio", theirs / each, "times")


def evolution(options: Options) -> Iterator[Row]:
    """A random curve in each third of the range of curvature, under one kind of vehicle and under four."""
    random, stretches = np.random.default_rng(options.seed), []
    for third in range(3):
        radius = 1 / (1 / 2000 + (third + random.random()) / 3 * (1 / 300 - 1 / 2000))
        cant = min(11.8 * 60**2 / radius, 120)
        curve = Geometry(*np.array([radius, random.uniform(50, 500), 20 + cant / 2, cant, 0, 0]))
        stretches.append(Stretch.of_design(curve, 3000))

    def seconds(vehicles: list[str], whole_life: bool) -> float:
        keys = {"traffic": [{"vehicle": name} for name in vehicles], "timetable": {"mt_per_year": 5.6}}
        simulator = CurveSimulator(CurveSimulation.model_validate(keys), Cache(options.scratch))
        return float(np.mean([cpu_time(simulator.request(stretch, whole_life).run)[0] for stretch in stretches]))

    yield Row("One curve's ten years of wear, mean of three", "Python", seconds(["metro_a"], False), "CPU s")
    yield Row("One curve's whole life, mean of three", "Python", one := seconds(["metro_a"], True), "CPU s")
    four = seconds(["metro_a", "regional_emu", "loco_bobo", "y25_laden"], True)
    yield Row("  four kinds of vehicle over one", "ratio", four / one, "times")
