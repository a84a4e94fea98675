"""The lives and the costs of options. Arrays run over the options of all places, and then over outer and inner rail."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from railwear.simulation.history import ENDS
from railwear.studies.line.costs import annual_share, years_after
from railwear.studies.line.estimates import Duty
from railwear.studies.line.options import Option, renewed, site_under
from railwear.studies.line.railway import Railway
from railwear.studies.line.settings import Costs
from railwear.studies.register.course import Course, RailToday, after, rails_today, tonnes_left
from railwear.wear.steels import GRADES, REFERENCE_GRADE

_PASS_MM = 0.2
_PRICED_GRADE = "R350HT"


class Lives(NamedTuple):
    """In tonnes."""

    left: np.ndarray
    """Of the rail that lies there now."""
    whole: np.ndarray
    """Of each rail after it."""
    limit: np.ndarray
    """What ends the first."""


class Prices(NamedTuple):
    """Without any lubricator."""

    annual: np.ndarray
    """The equivalent annual cost of renewals, grinding and a change of cant."""
    outlay: np.ndarray
    """The change of cant, the extra for harder steel at the next renewals, and a year of any further grinding."""
    renewal: np.ndarray
    """Of each rail, once."""


def pick(arrays: Any, index: Any) -> Any:
    """A named tuple of arrays, with the same index applied to each."""
    return type(arrays)(*(array[index] for array in arrays))


@dataclass(frozen=True)
class Offers:
    """Options at places, in the order of the places. Each place's first is to do nothing."""

    railway: Railway
    place: np.ndarray
    options: Sequence[Option]

    @classmethod
    def of(cls, railway: Railway, by_place: dict[int, list[Option]]) -> "Offers":
        places = np.repeat(list(by_place), [len(own) for own in by_place.values()])
        return cls(railway, places, [option for own in by_place.values() for option in own])

    @cached_property
    def first(self) -> np.ndarray:
        """For each, the index of doing nothing at its place."""
        return np.searchsorted(self.place, self.place)

    @cached_property
    def before_renewal(self) -> np.ndarray:
        """For each, the index of the same in the present grades."""
        pairs = list(zip(self.place.tolist(), self.options, strict=True))
        index = {pair: number for number, pair in enumerate(pairs)}
        return np.array([index[place, option._replace(grade="")] for place, option in pairs])

    @cached_property
    def duties(self) -> list[Duty]:
        """With all of each option done."""
        places, regime = [self.railway.places[index] for index in self.place], self.railway.settings.grinding
        keys = [(index, Option(*option[:2])) for index, option in zip(self.place.tolist(), self.options, strict=True)]
        sites = {key: site_under(self.railway.places[key[0]].site, key[1]) for key in dict.fromkeys(keys)}
        return [
            Duty(sites[key], renewed(place.grades, option.grade), option.grinding or regime)
            for key, place, option in zip(keys, places, self.options, strict=True)
        ]

    @cached_property
    def length_m(self) -> np.ndarray:
        return np.array([place.curve.length_m for place in self.railway.places])[self.place]

    @cached_property
    def a_year(self) -> np.ndarray:
        """Tonnes, with an axis for the rails."""
        return np.array([place.tonnage.a_year for place in self.railway.places])[self.place, None]

    @property
    def _growth(self) -> float:
        return self.railway.places[0].tonnage.growth

    def years(self, tonnes: np.ndarray) -> np.ndarray:
        return years_after(tonnes, self.a_year, self._growth)

    def today(self, courses: Course) -> RailToday:
        """The rails as the register has them, after a past in which nothing was done."""
        firsts, of_place = np.unique(self.first, return_inverse=True)
        places, year = [self.railway.places[index] for index in self.place[firsts]], self.railway.register.year
        tonnages = [place.tonnage for place in places]
        sides = [
            rails_today(pick(courses, (firsts, side)), [place.pasts[side] for place in places], tonnages, year)
            for side in range(2)
        ]
        return pick(RailToday(*np.stack(sides, axis=-1)), of_place)

    def lives(self, courses: Course, today: RailToday) -> Lives:
        settings, present = self.railway.settings, pick(courses, self.before_renewal)
        ends = tonnes_left(present, today, settings.limits, settings.cracks.limit_mm)
        whole = tonnes_left(courses, today.renewed(), settings.limits, settings.cracks.limit_mm).min(axis=0)
        left, limit = ends.min(axis=0), np.array(ENDS, object)[ends.argmin(axis=0)]
        last = after(present, today, np.where(np.isinf(left), 0, left))
        is_ground_away = (last.traffic_wear < (last.side / 2 + last.vertical) / 2) & (limit != "fatigue")
        return Lives(left, whole, np.where(is_ground_away & (present.ground > 0), "grinding", limit))

    @cached_property
    def _amounts(self) -> tuple[np.ndarray, ...]:
        """The hardness over the reference's as a share of the priced grade's, passes, tonnes between, and recanting."""
        hardness = (
            np.array([[GRADES[grade] for grade in duty.grades] for duty in self.duties]) - GRADES[REFERENCE_GRADE]
        )
        regimes = [duty.grinding for duty in self.duties]
        return (
            np.maximum(hardness / (GRADES[_PRICED_GRADE] - GRADES[REFERENCE_GRADE]), 0),
            np.ceil([own.depth_mm / _PASS_MM - 1e-9 if own else 0 for own in regimes]),
            np.array([1e6 * own.interval_mt if own else np.inf for own in regimes]),
            np.array([option.cant_mm is not None for option in self.options]),
        )

    def prices(self, lives: Lives, costs: Costs) -> Prices:
        hardness, passes, interval, is_recanted = self._amounts
        rate, a_year = costs.discount_rate_pct / 100, self.a_year[:, 0]
        renewal = self.length_m[:, None] * (costs.renewal_per_m + costs.hard_rail_extra_per_m * hardness)
        grinding, recanting = (
            self.length_m * costs.grinding_per_m * passes,
            self.length_m * costs.recanting_per_m * is_recanted,
        )
        annual = (renewal * annual_share(lives.left, lives.whole, self.a_year, self._growth, rate)).sum(axis=1)
        # Any regime is taken to be halfway to its next grinding.
        annual += grinding * annual_share(interval / 2, interval, a_year, self._growth, rate) + rate * recanting
        this_year = grinding * a_year / interval
        extra = (renewal - renewal[self.first]).sum(axis=1) + np.maximum(this_year - this_year[self.first], 0)
        return Prices(annual, recanting + extra, renewal)
