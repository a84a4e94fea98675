"""The curves and straights that a line study plans, and the simulation of any of them."""

import math
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from railwear.errors import InputError
from railwear.pipeline.cache import Cache
from railwear.simulation.operation import Tonnage
from railwear.simulation.service import Service
from railwear.studies.alignment.simulation import Stretch
from railwear.studies.line.options import Option, Site, other_cants, renewed, site_under
from railwear.studies.line.settings import LineSimulation
from railwear.studies.line.shared import SharedHistory
from railwear.studies.register.entries import Conditions, RailPast, Simulators
from railwear.studies.register.places import RouteCurve, check_curve, is_straight, places_of
from railwear.studies.register.reading import Register
from railwear.track import equilibrium_cant_mm
from railwear.track.routes import FAULT_TEXTS, Curve
from railwear.wear.steels import REFERENCE_GRADE

FEATURES = {
    "log_curvature": 0.3,
    "mean_deficiency_mm": 60.0,
    "mean_speed_km_h": 40.0,
    "gradient_permille": 20.0,
    "gauge_mm": 10.0,
    "outer_top_lubrication": 0.3,
    "outer_face_lubrication": 0.3,
    "inner_top_lubrication": 1.0,
    "inner_face_lubrication": 3.0,
}
"""What tells sites apart, each with a difference that matters about as much as the others' [E]."""

_OTHER_KIND = 2.0  # of those differences, for another section or other trains
_WIDE_M = 5000.0  # wider curves are much alike
_SIMULATED_M = 30.0
_SETTLING_S, _LEAST_SETTLING_M = 1.0, 20.0
_SETTLING_M_PER_MM = 0.25  # of cant, which is run up there: a steeper ramp would set a wagon rolling


class Place(NamedTuple):
    """A curve, taken at its sharpest circle, or a straight. Pairs are outer and inner."""

    curve: Curve
    site: Site
    grades: tuple[str, ...]
    pasts: tuple[RailPast, ...]
    tonnage: Tonnage
    cants: list[float]
    """Those that might be better than its own."""


class Railway:
    """Making one reads and checks the route, its register and the traffic."""

    def __init__(self, settings: LineSimulation, cache: Cache) -> None:
        self.settings, self.simulators = settings, Simulators(settings, cache)
        self.route, *ends = settings.route.read()
        route, (start, end) = self.route, sorted(ends)
        self.register = Register(
            {route.name: route}, settings.register_files, settings, settings.year, settings.register_columns
        )
        within = [own for own in places_of(route) if own.distance_m < end and own.distance_m + own.length_m > start]
        if all(map(is_straight, within)):
            raise InputError(f"{route.layout.place}: there is no curve to plan; check from_m and to_m")
        self.places = [self._place(self.register.applied_to(RouteCurve(route.name, route, own))) for own in within]
        self.curves = [index for index, place in enumerate(self.places) if not is_straight(place.curve)]
        """The indices of the places that are no straights."""

    def _place(self, row: RouteCurve) -> Place:
        settings, curve, conditions = self.settings, row.curve, row.entry.conditions
        check_curve(row, settings.track.gauge_mm)
        if curve.cant_mm is None or curve.cant_faults:
            faults = " and ".join(FAULT_TEXTS[fault] for fault in curve.cant_faults)
            raise InputError(
                f"{self.route.layout.place}, curve {curve.name}: {faults}. "
                "Under route, give missing_cant_mm, suspect_cant (as_read or outer_rail), or cant_mm by curve number"
            )
        own = conditions.applied_to(settings)
        lubrication, gauge_mm = (own.lubrication.outer, own.lubrication.inner), curve.gauge_mm or own.track.gauge_mm
        shaping = Conditions(conditions.sections, (REFERENCE_GRADE,) * 2, lubrication, None, conditions.trains)
        gradient = round(curve.mean_gradient_permille or 0)
        stock = self.simulators[Conditions(trains=conditions.trains)].stock
        return Place(
            curve,
            Site(curve.radius_m, curve.cant_mm, curve.speed_km_h, gradient, gauge_mm, shaping),
            (own.rail_grade.outer, own.rail_grade.inner),
            row.entry.pasts,
            own.timetable.tonnage(own, stock.movements),
            other_cants(curve, own.rules, stock.speeds_km_h(curve.speed_km_h), gauge_mm) * settings.options.best_cant,
        )

    @cached_property
    def _kinds(self) -> list[tuple[object, ...]]:
        """The pairs of sections, and the sets of trains, that occur."""
        return list(dict.fromkeys(kind for place in self.places for kind in _kinds_of(place.site)))

    @property
    def feature_names(self) -> list[str]:
        return [*FEATURES, *(f"rails_or_trains_{number}" for number in range(len(self._kinds)))]

    def features(self, site: Site) -> np.ndarray:
        """In units of the differences that matter."""
        stock = self.simulators[Conditions(trains=site.conditions.trains)].stock
        speeds, weights = np.array(stock.speeds_km_h(site.speed_km_h)), [own.tonnes for own in stock.movements]
        speed = math.sqrt(np.dot(weights, speeds**2) / sum(weights))
        values = [
            math.log(1 / site.radius_m + 1 / _WIDE_M),
            equilibrium_cant_mm(site.radius_m, speed, site.gauge_mm) - site.cant_mm,
            speed,
            site.gradient_permille,
            site.gauge_mm,
            *(
                share
                for own in site.conditions.lubrication
                if own
                for share in own.shares(self.settings.contact.friction)
            ),
        ]
        kinds = [_OTHER_KIND / math.sqrt(2) * (kind in _kinds_of(site)) for kind in self._kinds]
        return np.array([*np.divide(values, list(FEATURES.values())), *kinds])

    def shared_request(self, site: Site, law: str | None = None) -> SharedHistory:
        """In the reference steel, never ground, and by default under the study's wear law."""
        service = self._service(site)
        scenario = replace(service.scenario, wear=self.settings.wear.under(law)) if law else service.scenario
        return SharedHistory(replace(service, scenario=scenario, upkeep=None, all_outlines=True))

    def request(self, place: Place, option: Option) -> Service:
        """New rails at that place, with all of the option done."""
        site = site_under(place.site, option)
        grades = renewed(place.grades, option.grade)
        conditions = replace(site.conditions, grades=grades, mt_per_year=place.tonnage.a_year / 1e6)
        service = self._service(site._replace(conditions=conditions))
        return replace(service, upkeep=option.grinding or service.upkeep)

    def _service(self, site: Site) -> Service:
        """A short piece of the circle, which the vehicles enter shortly before."""
        curve = {"kind": "curve", "radius_m": site.radius_m, "cant_mm": site.cant_mm}
        shape = curve if math.isfinite(site.radius_m) else {"kind": "straight"}
        section = {"length_m": _SIMULATED_M, "gradient_permille": site.gradient_permille, **shape}
        one_zone = [("straight", _SIMULATED_M)]
        service = self.simulators[site.conditions].request(
            Stretch([section], one_zone, 0, site.speed_km_h, site.gauge_mm)
        )
        least = max(_LEAST_SETTLING_M, _SETTLING_M_PER_MM * abs(site.cant_mm))
        flows = [
            flow
            if flow.run.trailing_load  # a train's pull takes time to build up
            else replace(flow, run=replace(flow.run, settling=max(_SETTLING_S * flow.run.speed, least)))
            for flow in service.scenario.flows
        ]
        return replace(service, scenario=replace(service.scenario, flows=flows))


def _kinds_of(site: Site) -> tuple[tuple[object, ...], ...]:
    return ("sections", site.conditions.sections), ("trains", site.conditions.trains)
