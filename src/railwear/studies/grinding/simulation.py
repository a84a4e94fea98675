"""The life of a curve's rails under one grinding plan."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from railwear.errors import InputError
from railwear.pipeline.cache import Cache
from railwear.pipeline.rolling_stock import RollingStock
from railwear.profiles import Profile
from railwear.profiles.rail_wear import measure_wear
from railwear.simulation.evolution import Flow, Scenario
from railwear.simulation.grinding import Template
from railwear.simulation.ground_life import GroundLife
from railwear.simulation.history import History
from railwear.simulation.operation import LONGEST_LIFE_YEARS
from railwear.simulation.rails import Turn, check_is_new, turn_of
from railwear.simulation.removal import Pair
from railwear.simulation.service import Service
from railwear.simulation.template_grinding import Cut, TemplateGrinding
from railwear.simulation.zones import one_zone
from railwear.studies.grinding.found import found_rail
from railwear.studies.grinding.settings import GrindingSimulation
from railwear.studies.grinding.targets import Targets
from railwear.wear.passage import SIDES

_SHAPE_UNITS = {"worn_share": "", "relief": "_mm", "relief_from": "_mm", "tilt": "_mrad"}
_SHAPES = [(f"{side}_{name}", unit) for side in SIDES for name, unit in _SHAPE_UNITS.items()]
VARIABLES = (*(name for name, _ in _SHAPES), *(f"{side}_interval" for side in SIDES))

_EARLY_TONNES, _EARLY_PASSAGES = 40e6, 12  # so that a short life also rests on several irregularities
_SETTLING_TIME, _SETTLING_LENGTHS = 2.0, (30.0, 200.0)  # s and m; on the example, 3 s change the damage by 3 %


class GrindingPlan(NamedTuple):
    """A point of the cube and a way of cutting; with no `cut`, the rails are left alone."""

    point: np.ndarray
    cut: Cut | None


class LifeSimulator:
    """Worn wheels and rails are simulated when first needed, and kept in the cache."""

    def __init__(self, settings: GrindingSimulation, cache: Cache) -> None:
        self.settings, self._cache = settings, cache
        track, grinding = settings.track, settings.grinding
        self.stock = RollingStock(settings, track, cache)
        self.tonnage = settings.timetable.tonnage(settings, self.stock.movements)
        for new in self.stock.new_rails:
            check_is_new(new, "give the new section as `rail`, and today's as grinding.left.measured or right")
        stated, (left, right) = (grinding.left, grinding.right), self.stock.new_rails
        self.found = [found_rail(stated[0], "left", left, track), found_rail(stated[1], "right", right, track)]
        self.unworn = self.found[0].unworn, self.found[1].unworn
        for side, rail in zip(SIDES, self.found, strict=True):
            if settings.limits.used(measure_wear(rail.unworn, rail.rail)) >= 1:
                raise InputError(f"the {side} rail is past its wear limit before any grinding; check it and the limits")
        self._turn: Turn = "left" if turn_of(track) == "left" else "right"
        bounds = [((0, 1), rail.relief_mm, rail.relief_from_mm, rail.tilt_mrad) for rail in stated]
        self._bounds = np.reshape(bounds, (-1, 2)).astype(float)
        self._intervals_mt = np.array([rail.interval_mt or grinding.interval_mt for rail in stated])

    def new_profile(self, intervals_mt: float | Sequence[float]) -> np.ndarray:
        """The point whose targets are the new rail. It is outside the cube if an interval is out of range."""
        least, most = self._intervals_mt.T
        intervals = np.log(np.divide(intervals_mt, least)) / np.log(most / least)
        return np.r_[np.abs(self._bounds[:, 0]) / np.ptp(self._bounds, axis=1), intervals]

    @cached_property
    def rails(self) -> Pair:
        """As the first grinding finds them."""
        found, tonnes = (self.found[0].rail, self.found[1].rail), 1e6 * self.settings.grinding.worn_for_mt
        if not tonnes:
            return found
        worn, history = self._worn(found, tonnes)
        for number, side in enumerate(SIDES):
            if history.worn_out(number) <= tonnes:
                raise InputError(f"the {side} rail is past its wear limit before any grinding; lower worn_for_mt")
        return worn

    @cached_property
    def targets(self) -> list[Targets]:
        """They blend towards the worn shape that was found; for a new rail, towards that into which it would wear."""
        grinding, shapes = self.settings.grinding, list(self.rails)
        for side, stated in enumerate((grinding.left, grinding.right)):
            if not (stated.measured or grinding.worn_for_mt):
                shapes[side] = self._worn(self.rails, _EARLY_TONNES)[0][side]
        return [Targets(*pair, grinding.zone) for pair in zip(self.unworn, shapes, strict=True)]

    def _worn(self, rails: Pair, tonnes: float) -> tuple[Pair, History]:
        service = Service(self._scenario(rails), tonnes, self.settings.limits, unworn=self.unworn)
        history = History(self._cache.needed(service, "wearing the rails"))
        left, right = (
            Profile.from_points(rail.name, "rail", *outline)
            for rail, outline in zip(rails, history.arrays["outlines"][-1, 0], strict=True)
        )
        return (left, right), history

    def design(self, points: np.ndarray) -> dict[str, np.ndarray]:
        """The cube's axes with their units. Those of the intervals are logarithmic."""
        shapes = zip(_SHAPES, self._bounds, points.T[:-2], strict=True)
        columns = {name + unit: least + (most - least) * axis for (name, unit), (least, most), axis in shapes}
        for side, (least, most), axis in zip(SIDES, self._intervals_mt, points.T[-2:], strict=True):
            columns[f"{side}_interval_mt"] = least * (most / least) ** axis
        return columns

    def template(self, point: np.ndarray, side: int) -> Template:
        design = self.design(point)
        share, *thousandths = (float(design[f"{SIDES[side]}_{name}{unit}"]) for name, unit in _SHAPE_UNITS.items())
        return self.targets[side].template(share, *(value / 1e3 for value in thousandths))

    def request(self, plan: GrindingPlan, growth: int, fresh: int = 0) -> GroundLife:
        """`growth` is an index into GROWTH_FACTORS, and `fresh` numbers the draw of irregularities and errors."""
        settings, grinding, design = self.settings, self.settings.grinding, self.design(plan.point)
        upkeep = plan.cut and TemplateGrinding(
            (self.template(plan.point, 0), self.template(plan.point, 1)),
            (1e6 * float(design["left_interval_mt"]), 1e6 * float(design["right_interval_mt"])),
            plan.cut,
            1e-3 * grinding.least_depth_mm,
            self.unworn,
            settings.limits,
            growth,
            1e-3 * grinding.tolerance_mm,
            fresh,
        )
        longest = self.tonnage.after(LONGEST_LIFE_YEARS)
        service = Service(
            self._scenario(self.rails, fresh),
            min(_EARLY_TONNES, longest),
            settings.limits,
            longest,
            _EARLY_PASSAGES,
            self.unworn,
            settings.cracks,
            upkeep,
        )
        return GroundLife(service, growth)

    def _scenario(self, rails: Pair, fresh: int = 0) -> Scenario:
        settings, track = self.settings, self.settings.track.reseeded(fresh)
        flows, steels = self.stock.flows(track, rails, turn=self._turn), settings.rail_grade.sides(self._turn)
        return Scenario(
            [*map(_settling_sooner, flows)], one_zone(track), settings.wear, settings.steps, steels, settings.fatigue
        )


def _settling_sooner(flow: Flow) -> Flow:
    """Most of a passage is spent settling. A locomotive keeps the usual length, in which its pull builds up."""
    settling = float(np.clip(_SETTLING_TIME * flow.run.speed, *_SETTLING_LENGTHS))
    return flow if flow.run.trailing_load else replace(flow, run=replace(flow.run, settling=settling))
