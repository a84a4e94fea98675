"""One option for each place, with lubricators that serve runs of curves, within a budget: an integer programme."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import dok_array

from railwear.studies.line.appraisal import Offers, Prices
from railwear.studies.line.costs import unit_cost
from railwear.studies.line.options import Option, site_under
from railwear.studies.line.railway import Railway
from railwear.studies.line.settings import Costs, LineObjective

_GAP = 1e-3  # of the saving
_MOST_NODES = 2000


class Installation(NamedTuple):
    """The units that treat a run of curves. It is one of each kind, unless a single curve is beyond their reach."""

    treatment: str
    places: tuple[int, ...]
    """Those that do not have the treatment yet."""
    units: dict[str, int]

    def cost(self, costs: Costs) -> np.ndarray:
        """Its price, and its equivalent annual cost."""
        return np.sum([np.multiply(count, unit_cost(costs, kind)) for kind, count in self.units.items()], axis=0)


def installations(railway: Railway, objective: LineObjective, offers: Offers) -> list[Installation]:
    """All that are possible: a unit stands at the start of a curve, and treats every curve up to the last it serves."""
    offered = set(zip(offers.place.tolist(), (option.treatment for option in offers.options), strict=True))
    reach = {"grease": objective.lubricator_reach_m, "friction_modifier": objective.modifier_reach_m}
    return [
        found
        for treatment in dict.fromkeys(railway.settings.options.lubrication)
        for start, first in enumerate(railway.curves)
        if (first, treatment) in offered
        for found in _from(
            railway, treatment, start, {kind: reach[kind] for kind in reach if kind in treatment}, offered
        )
    ]


def _from(
    railway: Railway, treatment: str, start: int, reach: dict[str, float], offered: set[tuple[int, str]]
) -> Iterator[Installation]:
    begin, served = railway.places[railway.curves[start]].curve.distance_m, list[int]()
    for index in railway.curves[start:]:
        curve, site = railway.places[index][:2]
        units = {kind: math.ceil((curve.distance_m + curve.length_m - begin) / own) for kind, own in reach.items()}
        if served and max(units.values()) > 1:
            return
        if (index, treatment) in offered:
            served.append(index)
            yield Installation(treatment, tuple(served), units)
        elif site_under(site, Option(treatment)) != site:
            return


@dataclass(frozen=True)
class Plan:
    chosen: np.ndarray
    """For each place, the index of its offer."""
    installed: list[Installation]

    def shares(
        self, offers: Offers, savings: np.ndarray, possible: list[Installation]
    ) -> list[tuple[Installation, float] | None]:
        """For each offer, the installation that it needs and its share of that.

        The plan's are shared by what each curve saves. Any other treatment needs units of the curve's own.
        """
        found = {(own.places[0], own.treatment): (own, 1.0) for own in possible if len(own.places) == 1}
        for own in self.installed:
            saved = np.maximum(savings[self.chosen[list(own.places)]], 1e-9)
            found |= {
                (place, own.treatment): (own, share)
                for place, share in zip(own.places, saved / saved.sum(), strict=True)
            }
        return [
            found.get((place, option.treatment))
            for place, option in zip(offers.place.tolist(), offers.options, strict=True)
        ]


def with_margin(offers: Offers, annual: np.ndarray, objective: LineObjective) -> np.ndarray:
    """Annual costs over those of doing nothing, with each remedy charged the least saving worth a change."""
    remedies = np.array([sum(part not in ("", None) for part in option) for option in offers.options])
    return annual - annual[offers.first] + remedies * (objective.least_saving_pct / 100 * annual[offers.first] + 1e-3)


def best_plan(
    offers: Offers,
    prices: Prices,
    possible: list[Installation],
    costs: Costs,
    objective: LineObjective,
    barred: set[int],
) -> Plan:
    """The plan of least annual cost, without the offers that are `barred`."""
    extra, places = with_margin(offers, prices.annual, objective), len(offers.railway.places)
    kept, cheapest = [], dict[tuple[int, str], float]()
    for index in np.lexsort((prices.outlay, extra)).tolist():  # of one treatment, a dearer offer must need less outlay
        key, outlay = (int(offers.place[index]), offers.options[index].treatment), prices.outlay[index]
        if index not in barred and (key not in cheapest or (objective.budget is not None and outlay < cheapest[key])):
            kept.append(index)
            cheapest[key] = outlay
    # A row for each place, which takes one offer; and one for each of its treatments, which takes an installation.
    needs = dict.fromkeys((place, own.treatment) for own in possible for place in own.places)
    rows = {key: places + number for number, key in enumerate(needs)}
    matrix = dok_array((places + len(rows), len(kept) + len(possible)))
    for column, index in enumerate(kept):
        matrix[offers.place[index], column] = 1
        if treatment := offers.options[index].treatment:
            matrix[rows[int(offers.place[index]), treatment], column] = 1
    for column, own in enumerate(possible, len(kept)):
        for place in own.places:
            matrix[rows[place, own.treatment], column] = -1
    totals = np.arange(matrix.shape[0]) < places
    unit_prices, unit_costs = np.reshape([own.cost(costs) for own in possible], (-1, 2)).T
    constraints = [LinearConstraint(matrix.tocsr(), totals, totals)]
    if objective.budget is not None:
        constraints.append(LinearConstraint(np.append(prices.outlay[kept], unit_prices), ub=objective.budget))
    found = milp(
        np.append(extra[kept], unit_costs + 1e-3),
        constraints=constraints,
        integrality=1,
        bounds=Bounds(0, 1),
        options={"mip_rel_gap": _GAP, "node_limit": _MOST_NODES},
    )
    taken = found.x > 0.5
    installed = [own for own, is_taken in zip(possible, taken[len(kept) :], strict=True) if is_taken]
    return Plan(np.sort(np.array(kept)[taken[: len(kept)]]), sorted(installed, key=lambda own: own.places))
