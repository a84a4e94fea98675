"""What a register says of one place, and the simulation that follows from it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from railwear.contact.settings import Lubrication
from railwear.errors import InputError
from railwear.files.text import fold
from railwear.pipeline.cache import Cache
from railwear.profiles import load_profile
from railwear.simulation.rails import RailGrades, RailLubrication, check_is_new, lay_on
from railwear.simulation.service import Service
from railwear.studies.alignment.settings import CurveSimulation
from railwear.studies.alignment.simulation import CurveSimulator, Stretch
from railwear.wear.steels import REFERENCE_HARDNESS_GPA

BY_SIDE = ("outer", "inner")


class RailPast(NamedTuple):
    """What is known of the service of the rail that lies there now. None is unknown."""

    year_laid: float | None = None
    carried_mt: float | None = None
    side_mm: float | None = None
    vertical_mm: float | None = None
    crack_mm: float | None = None
    year_measured: float | None = None


@dataclass(frozen=True)
class Conditions:
    """What differs from the study at one place. Pairs are outer and inner, and None is as in the study."""

    sections: tuple[str | None, ...] = (None, None)
    grades: tuple[str | None, ...] = (None, None)
    lubrication: tuple[Lubrication | None, ...] = (None, None)
    mt_per_year: float | None = None
    trains: tuple[str, ...] | None = None
    """The names of those of the study's trains that run here."""

    def applied_to(self, settings: CurveSimulation) -> CurveSimulation:
        """The study's settings at this place, but for the sections."""
        grades = {
            rail: own or getattr(settings.rail_grade, rail) for rail, own in zip(BY_SIDE, self.grades, strict=True)
        }
        lubrication = {
            rail: own or getattr(settings.lubrication, rail)
            for rail, own in zip(BY_SIDE, self.lubrication, strict=True)
        }
        if RailGrades(**grades) != RailGrades() and settings.wear.rail_hardness_gpa != REFERENCE_HARDNESS_GPA:
            raise InputError("grades are given beside the study's wear.rail_hardness_gpa; remove that setting")
        trains = [train for train in settings.trains if self.trains is None or fold(train.name) in self.trains]
        amount = {"mt_per_year": self.mt_per_year or settings.timetable.mt_per_year}
        changes = {"rail_grade": RailGrades(**grades), "lubrication": RailLubrication(**lubrication), "trains": trains}
        return settings.model_copy(update=changes | {"timetable": settings.timetable.model_copy(update=amount)})


class Entry(NamedTuple):
    """The register of one curve or straight. The default is new rails, as in the study."""

    conditions: Conditions = Conditions()
    pasts: tuple[RailPast, ...] = (RailPast(), RailPast())
    """Outer and inner."""


class PlaceSimulator(CurveSimulator):
    """The study's traffic under a place's own conditions. The fleet's wheels are those of the whole line."""

    def __init__(self, settings: CurveSimulation, conditions: Conditions, cache: Cache) -> None:
        super().__init__(conditions.applied_to(settings), cache)
        self._new_rails = [
            load_profile(section, "rail") if section else usual
            for section, usual in zip(conditions.sections, self.stock.new_rails, strict=True)
        ]
        for rail in self._new_rails:
            check_is_new(rail, "give the section as rolled, and the measured file as the rail's profile")

    def request(self, stretch: Stretch, whole_life: bool = True) -> Service:
        service = super().request(stretch, whole_life)
        flows = service.scenario.flows
        outer, inner = (lay_on(flows[0].run.track, rail) for rail in self._new_rails)
        flows = [replace(flow, run=replace(flow.run, rails=(outer, inner))) for flow in flows]
        return replace(service, scenario=replace(service.scenario, flows=flows))


class Simulators(dict[Conditions, PlaceSimulator]):
    """One for each of the conditions that are asked for."""

    def __init__(self, settings: CurveSimulation, cache: Cache) -> None:
        self.settings, self.cache = settings, cache

    def __missing__(self, conditions: Conditions) -> PlaceSimulator:
        return self.setdefault(conditions, PlaceSimulator(self.settings, conditions, self.cache))


PAST_NOTE = (
    "Lives are those left from {year:g}. A rail with nothing on record is taken as new. Cracks that were not measured "
    "are taken as simulated for the tonnage that the rail has carried, or else for that which gives its wear."
)
