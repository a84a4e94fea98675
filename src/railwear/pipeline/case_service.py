"""A case as years of traffic: its fleet's wheels, the sections of its track that are followed, and the request."""

from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np

from railwear.dynamics.setup import Run
from railwear.errors import InputError
from railwear.pipeline.cache import Cache
from railwear.pipeline.fleet import fleet_wheels
from railwear.pipeline.rolling_stock import lubrication_states
from railwear.profiles import WHEELS, Profile
from railwear.simulation.case import Case, given_rails, load_case, prepare_run, unworn_rails
from railwear.simulation.evolution import Flow, Scenario
from railwear.simulation.physics import FieldPhysics
from railwear.simulation.rails import check_is_new
from railwear.simulation.service import Service
from railwear.simulation.stretches import Cycle
from railwear.simulation.wheel_duty import line_spectrum
from railwear.simulation.zones import Zones, zones_over
from railwear.track import MeasuredIrregularity, Section
from railwear.wear.fatigue import FatigueSettings

MAX_ZONES = 150
_SHIFT_M, _SHORTEST_CYCLE = 10.0, 24  # as for the curves of a route


def field_defaults(case: Case) -> dict[str, Any]:
    """By path, what an evolution takes where the case is silent. They are the values that `predict` takes."""
    field, found = FieldPhysics(), {}
    if "friction" not in case.contact.model_fields_set:
        found["contact.friction"] = field.contact.friction
    if "time_step_ms" not in case.numerics.model_fields_set:
        found["numerics.time_step_ms"] = field.numerics.time_step_ms
    if "irregularity" not in case.track.model_fields_set:  # on perfect track, every wheel would run in one groove
        return found | {"track.irregularity": {"spectrum": line_spectrum(case.track, case.speed_km_h), "seed": 1}}
    return found


def in_the_field(case: Case) -> tuple[Case, list[str]]:
    """The case with its `field_defaults`, and notes on them. A worn rail is refused unless its new section is named."""
    for rail in given_rails(load_case(case, {"rail": case.new_rail, "left_rail": None}) if case.new_rail else case):
        check_is_new(rail, "name the section as rolled in `new_rail`")
    defaults = field_defaults(case)
    taken = "; ".join(f"{path} is {value}" for path, value in defaults.items())
    return load_case(case, defaults), [f"The case leaves these open, so {taken}."] if defaults else []


def is_aged(case: Case, wheel: Profile) -> bool:
    """Whether the case runs a fleet's worn wheels. A wheel from a file may be worn already."""
    return (case.wheel_ages or ("fleet" if wheel.name in WHEELS else "new")) == "fleet"


def case_wheels(case: Case, cache: Cache) -> list[Profile]:
    """Wheels of equal share. A fleet's are worn on new rails."""
    run = prepare_run(case)
    return fleet_wheels(replace(run, rails=unworn_rails(case)), cache) if is_aged(case, run.wheel) else [run.wheel]


def flows_of(run: Run, wheels: list[Profile]) -> list[Flow]:
    """One for each wheel, and for the times when a lubricator works and when it does not. The shares add up to 1."""
    return [
        Flow(replace(run, wheel=wheel, lubrication=lubrication), share / len(wheels))
        for lubrication, share in lubrication_states(run.lubrication)
        for wheel in wheels
    ]


def case_service(case: Case, flows: list[Flow], tonnes: float, all_outlines: bool = False) -> Service:
    """The request that wears the case's rails for `tonnes`, or until both have reached a limit."""
    scenario = Scenario(
        flows,
        case_zones(case),
        case.wear,
        case.steps,
        case.steels,
        case.fatigue or FatigueSettings(),
        Cycle(max(case.least_steps, _SHORTEST_CYCLE), _SHIFT_M),
    )
    return Service(
        scenario,
        tonnes,
        case.limits,
        least_steps=case.least_steps,
        unworn=unworn_rails(case) if case.new_rail else None,
        cracks=case.cracks,
        upkeep=case.grinding,
        all_outlines=all_outlines,
    )


def case_zones(case: Case) -> Zones:
    """Three zones to a curve and to a transition, or only one where that would make more than MAX_ZONES.

    Long curves and straights are abridged, and repeats left out, unless the place along the track matters: under a
    measured irregularity, or for a vehicle that coasts.
    """
    track = case.track
    whole = case.coasting or isinstance(track.irregularity, MeasuredIrregularity)
    sections = track.sections * (track.repeat if whole else 1)
    parts = [(key[0], sum(section.length_m for section in alike)) for key, alike in groupby(sections, _shape)]
    zones = zones_over(parts, np.inf if whole else case.longest_circle_m)
    if zones.stations.size > MAX_ZONES:
        joints = zones.path.run[::3]
        edges = zones.edges[np.isclose(zones.edges[:, None], joints, rtol=0, atol=1e-6).any(axis=1)]
        zones = replace(zones, edges=edges, stations=(edges[:-1] + edges[1:]) / 2)
    if zones.stations.size > MAX_ZONES:
        raise InputError(
            f"track: it has {zones.stations.size} straights, transitions and curves, and an evolution follows at most "
            f"{MAX_ZONES}; take a shorter stretch, or use railwear predict for a whole line"
        )
    return zones


def _shape(section: Section) -> tuple[Any, ...]:
    """Equal for neighbours that differ only in their gradient. No two transitions are alike."""
    return section.kind, section.curvature_1_m, section.cross_level_m, section.kind == "transition" and object()
