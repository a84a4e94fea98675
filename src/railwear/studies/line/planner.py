"""From the shared histories to a plan, whose choices are then simulated."""

import logging
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from railwear.pipeline.cache import Sample
from railwear.simulation.cracks import CENTRAL
from railwear.simulation.history import History
from railwear.simulation.request import Request
from railwear.studies.alignment.danger import danger_shares, dangers
from railwear.studies.line.appraisal import Offers
from railwear.studies.line.choice import Plan, best_plan, installations
from railwear.studies.line.estimates import Assumptions, Estimator
from railwear.studies.line.options import Option, options_for
from railwear.studies.line.settings import Costs
from railwear.studies.line.study import LineStudy
from railwear.studies.register.course import Course, RailToday, tonnes_left
from railwear.wear.settings import LAWS

_LEAST_CANT_GAIN = 0.05  # less is within the scatter of the simulations
_MOST_ROUNDS = 3
_AT_ONCE = 24

_log = logging.getLogger(__name__)


class Simulated(NamedTuple):
    """One offer, simulated as it is."""

    courses: list[Course]
    """Of both rails; none if the simulation failed."""
    tonnes: list[float]
    """The lives of new rails."""
    danger: str
    is_unsafe: bool


class Planner:
    """Making one estimates every option at every place."""

    def __init__(self, study: LineStudy) -> None:
        self.study, self.railway, self.objective = study, study.railway, study.settings.objective
        self.estimator = Estimator(self.railway, self._shared_histories())
        settings, cants = self.railway.settings, self._best_cants()
        options = {
            index: options_for(place.site, place.grades, cants.get(index), settings.options, settings.grinding)
            for index, place in enumerate(self.railway.places)
        }
        self.offers = Offers.of(self.railway, options)
        self.courses = self.estimator.courses(self.offers.duties, Assumptions())
        self.today = self.offers.today(self.courses)
        self.lives = self.offers.lives(self.courses, self.today)
        self.prices = self.offers.prices(self.lives, study.costs)
        self.possible = installations(self.railway, self.objective, self.offers)
        self.simulated: dict[int, Simulated] = {}
        self.withdrawn: set[int] = set()
        """The offers that were chosen, and then did not hold in their simulation."""

    @cached_property
    def laws(self) -> list[str]:
        """The other wear laws under which histories are repeated."""
        return sorted(LAWS.keys() - {self.railway.settings.wear.law}) if self.study.settings.law_histories else []

    def _samples(self, requests: Sequence[Request], what: str) -> list[Sample]:
        found: list[Sample] = []
        for first in range(0, len(requests), _AT_ONCE):
            before = self.study.cache.simulated
            found += self.study.cache.get_all(requests[first : first + _AT_ONCE])
            if self.study.cache.simulated > before:
                _log.info("%s: %d of %d simulated", what, len(found), len(requests))
        return found

    def _shared_histories(self) -> dict[str, dict]:
        found, sites = {}, self.study.sites
        for law in ("", *self.laws):
            samples = self._samples([self.railway.shared_request(site, law) for site in sites], f"wear law {law}")
            found[law] = {
                site: History(own.arrays) for site, own in zip(sites, samples, strict=True) if not own.failure
            }
            sites = list(found[""])[: self.study.settings.law_histories]
        self.laws = [law for law in self.laws if found[law]]
        return found

    def _best_cants(self) -> dict[int, float]:
        """By place, where another cant uses up plainly less rail."""
        places, settings = self.railway.places, self.railway.settings
        offers = Offers.of(
            self.railway,
            {index: [Option(cant_mm=own) for own in (None, *place.cants)] for index, place in enumerate(places)},
        )
        courses = self.estimator.courses(offers.duties, Assumptions())
        used = (1 / tonnes_left(courses, RailToday(), settings.limits, settings.cracks.limit_mm).min(axis=0)).sum(
            axis=1
        )
        better = np.flatnonzero(used < (1 - _LEAST_CANT_GAIN) * used[offers.first])
        return {int(offers.place[k]): offers.duties[k].site.cant_mm for k in better[np.argsort(-used[better])]}

    def simulate(self, indices: Sequence[int], what: str, only_cached: bool = False) -> None:
        """Bring these offers into `simulated`, and the same in the present grades unless that is to do nothing."""
        offers = self.offers
        before_renewal = set(offers.before_renewal[list(indices)].tolist()) - set(offers.first.tolist())
        wanted = sorted({*indices, *before_renewal} - self.simulated.keys())
        requests = {k: self.railway.request(self.railway.places[offers.place[k]], offers.options[k]) for k in wanted}
        requests = {k: request for k, request in requests.items() if not only_cached or request in self.study.cache}
        for index, sample in zip(requests, self._samples(list(requests.values()), what), strict=True):
            if sample.failure:
                self.simulated[index] = Simulated([], [np.nan] * 2, sample.failure, True)
                continue
            history, duty = History(sample.arrays), offers.duties[index]
            simulator = self.railway.simulators[duty.site.conditions]
            self.simulated[index] = Simulated(
                [Course.of(history, side, duty.grinding, CENTRAL) for side in range(2)],
                [history.life(side).tonnes for side in range(2)],
                "; ".join(dangers(history, simulator)),
                danger_shares(history, simulator)["safety_share"] > 1,
            )

    def danger(self, index: int) -> str:
        """Of an offer: from its own simulation, or else from the most similar shared history."""
        if index in self.simulated:
            return self.simulated[index].danger
        site = self.offers.duties[index].site
        similar = self.estimator.nearest_site(site)
        found = "; ".join(dangers(self.estimator.nearest(site), self.railway.simulators[similar.conditions]))
        return f"on the most similar site, {found}" if found and similar != site else found

    def as_simulated(self, with_past: bool = False) -> np.ndarray:
        """The annual cost of each offer from its own simulation, and NaN without one.

        `with_past` also takes the rails' present state from the simulation of doing nothing.
        """
        courses = Course(*(np.array(array) for array in self.courses))
        known = np.zeros(len(self.offers.options), bool)
        for index, own in self.simulated.items():
            for side, course in enumerate(own.courses):
                known[index] = True
                for array, values in zip(courses, course, strict=True):
                    array[index, side] = values
        lives = self.offers.lives(courses, self.offers.today(courses) if with_past else self.today)
        before = self.offers.before_renewal
        known &= known[before] | (before == self.offers.first)
        return np.where(known, self.offers.prices(lives, self.study.costs).annual, np.nan)

    def unit_costs(self, plan: Plan, costs: Costs) -> np.ndarray:
        """Two rows: each offer's share of the price of its lubricators, and of their annual cost."""
        shares = plan.shares(self.offers, self.prices.annual[self.offers.first] - self.prices.annual, self.possible)
        whole = {id(own[0]): own[0] for own in shares if own}
        cost = {key: own.cost(costs) for key, own in whole.items()}
        return np.transpose([own[1] * cost[id(own[0])] if own else (0.0, 0.0) for own in shares])

    def plan(self, only_cached: bool) -> Plan:
        """The best plan, without any choice that does not pay in its own simulation, or is an unsafe cant."""
        offers, annual = self.offers, self.prices.annual
        for rounds_left in reversed(range(_MOST_ROUNDS)):
            plan = best_plan(offers, self.prices, self.possible, self.study.costs, self.objective, self.withdrawn)
            changes = [index for index in plan.chosen.tolist() if index != offers.first[index]]
            self.simulate(changes, "choices", only_cached)
            allowed = annual[offers.first] - self.unit_costs(plan, self.study.costs)[1]
            disappoints = (annual < allowed) & (self.as_simulated() >= allowed)
            failed = {
                index
                for index in self.simulated.keys() & set(changes)
                if disappoints[index] or (self.simulated[index].is_unsafe and offers.options[index].cant_mm is not None)
            }
            if not (failed and rounds_left):
                break
            self.withdrawn |= failed
        return plan
