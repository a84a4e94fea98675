"""Years of traffic on one stretch of track: a sampled curve, a straight, or a curve of a user's route."""

from typing import Any, NamedTuple

import numpy as np

from railwear.pipeline.cache import Cache
from railwear.pipeline.rolling_stock import RollingStock
from railwear.simulation.evolution import Scenario
from railwear.simulation.operation import LONGEST_LIFE_YEARS
from railwear.simulation.rails import check_is_new
from railwear.simulation.service import Service
from railwear.simulation.stretches import Cycle
from railwear.simulation.zones import zones_over
from railwear.studies.alignment.geometry import Geometry
from railwear.studies.alignment.settings import CurveSimulation
from railwear.track import Section, Track
from railwear.track.routes import Curve, Route

MARGIN_M = 1.0
"""Of the track beside a curve that is simulated with it. A vehicle settles on the same before it enters."""

_STRAIGHT_M = 90.0
_SHIFT_M = 10.0  # of the irregularity between steps; about a third of the shortest transition
_SHORTEST_CYCLE = 24  # steps; fewer would leave too short a record to be typical


class Stretch(NamedTuple):
    """A piece of track that turns right, if at all, so that its left rail is the outer one."""

    sections: list[dict[str, Any]]
    parts: list[tuple[str, float]]
    """The kind and length of each part whose wear is followed."""
    start_m: float = 0.0
    """Where along the sections the parts begin."""
    line_speed_km_h: float | None = None
    gauge_mm: float | None = None
    """In place of the study's."""

    @classmethod
    def of_design(cls, curve: Geometry, vertical_radius_m: float) -> "Stretch":
        """One curve between two straights."""
        radius, circle, transition, cant, entry, leaving = (float(np.ravel(value)[0]) for value in curve)
        straight = MARGIN_M + vertical_radius_m * abs(leaving - entry) / 2e3  # room for the vertical curve
        half = {"kind": "curve", "length_m": circle / 2, "radius_m": radius, "cant_mm": cant}
        ramp, level = {"kind": "transition", "length_m": transition}, {"kind": "straight", "length_m": straight}
        sections = [
            level | {"gradient_permille": entry},
            ramp,
            half,
            half | {"gradient_permille": leaving},
            ramp,
            level,
        ]
        entering = [("straight", MARGIN_M), ("transition", transition)]
        return cls(sections, [*entering, ("curve", circle), *entering[::-1]], straight - MARGIN_M)

    @classmethod
    def of_straight(cls, gradient_permille: float = 0.0, line_speed_km_h: float | None = None) -> "Stretch":
        section = {"kind": "straight", "length_m": _STRAIGHT_M, "gradient_permille": gradient_permille}
        return cls([section], [("straight", _STRAIGHT_M)], line_speed_km_h=line_speed_km_h)

    @classmethod
    def of_route(cls, route: Route, curve: Curve, line_speed_km_h: float | None = None) -> "Stretch":
        """A curve by itself, whatever it touches, so that it has its own speed. One that turns left is mirrored."""
        start, end = curve.distance_m, curve.distance_m + curve.length_m
        before, after = route.margins(curve, MARGIN_M)
        sections = [
            section.model_dump(exclude_defaults=True) for section in route.sections(start - before, end + after)
        ]
        for section in sections:
            if section["kind"] == "curve":
                section["turn"] = "right" if section.get("turn", "right") == curve.turn else "left"
        joints, elements = route.layout.joints, route.layout.elements
        parts = [
            ("transition" if a != b else "curve" if a else "straight", length)
            for length, a, b, _ in elements[slice(*np.searchsorted(joints, [start - 1e-6, end - 1e-6]))]
        ]
        parts = [("straight", round(before, 6)), *parts, ("straight", max(round(after, 6), 0))]
        return cls(sections, parts, 0.0, line_speed_km_h or curve.speed_km_h, curve.gauge_mm)


class CurveSimulator:
    """The traffic of `settings`, ready to run over any stretch."""

    def __init__(self, settings: CurveSimulation, cache: Cache) -> None:
        self.settings = settings
        self.stock = RollingStock(settings, self._track(Stretch.of_straight()), cache)
        for rail in self.stock.new_rails:
            check_is_new(rail, "give the new section as `rail`, and today's wear in the route's register")
        self.cycle = Cycle(max(settings.least_steps, _SHORTEST_CYCLE), _SHIFT_M)
        self.tonnage = settings.timetable.tonnage(settings, self.stock.movements)
        self.tonnes = self.tonnage.after(settings.timetable.years)
        """Of the timetable's years."""
        self.longest = self.tonnage.after(LONGEST_LIFE_YEARS)

    def notes(self) -> list[str]:
        """What a reader of the results must know."""
        recalled = "The default design rules, limits, wear chart and fatigue law are recalled, not checked."
        grinding = self.settings.grinding
        regime = (
            f"The rails are ground by {grinding.depth_mm:g} mm every {grinding.interval_mt:g} Mt."
            if grinding
            else "The rails are taken never to be ground; state `grinding` if they are."
        )
        return [self.settings.wear.note, regime, recalled, *self.stock.notes()]

    def _track(self, stretch: Stretch) -> Track:
        way = dict(self.settings.track) | {"gauge_mm": stretch.gauge_mm or self.settings.track.gauge_mm}
        return Track(sections=[Section(**section) for section in stretch.sections], **way)

    def request(self, stretch: Stretch, whole_life: bool = True) -> Service:
        """New rails for the timetable's years and, for their `whole_life`, on to their limits or for 100 years."""
        settings = self.settings
        flows = self.stock.flows(self._track(stretch), line_speed_km_h=stretch.line_speed_km_h, turn="right")
        scenario = Scenario(
            flows,
            zones_over(stretch.parts, settings.longest_circle_m, stretch.start_m),
            settings.wear,
            settings.steps,
            settings.rail_grade.sides("right"),
            settings.fatigue,
            self.cycle,
        )
        return Service(
            scenario,
            self.tonnes,
            settings.limits,
            self.longest if whole_life else self.tonnes,
            settings.least_steps,
            cracks=settings.cracks,
            upkeep=settings.grinding,
        )
