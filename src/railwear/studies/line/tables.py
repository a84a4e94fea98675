"""A plan as tables. A life of over 100 years is infinity."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from railwear.simulation.operation import LONGEST_LIFE_YEARS
from railwear.studies.line.choice import Plan
from railwear.studies.line.planner import Planner
from railwear.studies.line.robustness import StressedPlan
from railwear.studies.register.entries import BY_SIDE
from railwear.studies.register.places import is_straight

RENEWAL_YEARS = 30
_LEAST_WHOLE_YEARS = 0.05  # keeps the list finite


def _years(planner: Planner, tonnes: np.ndarray) -> np.ndarray:
    years = planner.offers.years(np.minimum(tonnes, 1e15))
    return np.where(years > LONGEST_LIFE_YEARS, np.inf, years.round(1))


def options_table(planner: Planner, plan: Plan) -> pd.DataFrame:
    """Every option at every place. Payback is the outlay over the yearly saving before the outlay's own interest."""
    offers, costs = planner.offers, planner.study.costs
    unit_price, unit_annual = planner.unit_costs(plan, costs)
    annual, outlay = planner.prices.annual + unit_annual, planner.prices.outlay + unit_price
    saving = annual[offers.first] - annual
    left, whole = _years(planner, planner.lives.left), _years(planner, planner.lives.whole)
    columns: dict[str, Any] = {
        "curve": [planner.railway.places[index].curve.name for index in offers.place],
        "start_m": [round(planner.railway.places[index].curve.start_m, 1) for index in offers.place],
        "option": [option.name for option in offers.options],
        "chosen": np.isin(np.arange(annual.size), plan.chosen),
    }
    for side, rail in enumerate(BY_SIDE):
        columns[f"{rail}_years_left"] = left[:, side]
        columns[f"{rail}_limit"] = np.where(np.isinf(left[:, side]), "none", planner.lives.limit[:, side])
        columns[f"next_{rail}_life_years"] = whole[:, side]
    returns = np.where(saving > 0, saving + costs.discount_rate_pct / 100 * outlay, np.nan)
    money = {"annual_cost": annual, "annual_saving": saving, "outlay": outlay}
    money["simulated_annual_cost"] = planner.as_simulated() + unit_annual
    columns |= {name: values.round() + 0.0 for name, values in money.items()}
    return pd.DataFrame(columns | {"payback_years": (outlay / returns).round(1)})


def plan_table(planner: Planner, plan: Plan, options: pd.DataFrame, trials: Sequence[StressedPlan]) -> pd.DataFrame:
    """A row for each place, in order along the track."""
    places, chosen = planner.railway.places, plan.chosen
    firsts, curves = planner.offers.first[chosen], [place.curve for place in places]
    table = options.iloc[chosen].drop(columns="chosen").reset_index(drop=True)
    described: dict[str, list] = {
        "end_m": [round(curve.end_m, 1) for curve in curves],
        "length_m": [round(curve.length_m, 1) for curve in curves],
        "radius_m": [np.nan if is_straight(curve) else round(curve.radius_m, 1) for curve in curves],
        "turn": ["" if is_straight(curve) else curve.turn for curve in curves],
        "cant_mm": [round(place.site.cant_mm, 1) for place in places],
        "mt_per_year": [round(place.tonnage.a_year / 1e6, 2) for place in places],
    }
    for position, (name, column) in enumerate(described.items(), 2):
        table.insert(position, name, column)
    first_end = [
        _years(planner, lives.left)[chosen].min(axis=1) for lives in (planner.lives, *(t.lives for t in trials))
    ]
    table["years_low"], table["years_high"] = np.min(first_end, axis=0), np.max(first_end, axis=0)
    for name in ("annual_cost", *(f"{rail}_{figure}" for rail in BY_SIDE for figure in ("years_left", "limit"))):
        table[f"untreated_{name}"] = options[name].to_numpy()[firsts]
    for side, rail in enumerate(BY_SIDE):
        table[f"{rail}_grade"] = [place.grades[side] for place in places]
        for name in ("side", "vertical", "crack"):
            table[f"{rail}_today_{name}_mm"] = getattr(planner.today, name)[chosen, side].round(2)
        table[f"{rail}_correction"] = planner.today.correction[chosen, side].round(2)
    table["overturned_by"] = ["; ".join(own.name for own in trials if own.overturned[k]) for k in range(len(places))]
    table["danger"] = [planner.danger(index) for index in chosen]
    life = table[[f"untreated_{rail}_years_left" for rail in BY_SIDE]].min(axis=1)
    order = np.lexsort((life, -table["annual_saving"], chosen == firsts))
    table.insert(0, "rank", np.argsort(order) + 1)
    return table


def renewals_table(planner: Planner, plan: Plan) -> pd.DataFrame:
    """By year: the metres of single rail that are due, and their price, with nothing done and under the plan."""
    offers, lives = planner.offers, planner.lives
    found: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(RENEWAL_YEARS))
    for name, indices in (("untreated", offers.first[plan.chosen]), ("planned", plan.chosen)):
        for index in indices:
            tonnage = planner.railway.places[offers.place[index]].tonnage
            ends = np.array([tonnage.after(year) for year in range(1, RENEWAL_YEARS + 1)])
            for side in range(2):
                left, whole = (
                    lives.left[index, side],
                    max(lives.whole[index, side], _LEAST_WHOLE_YEARS * tonnage.a_year),
                )
                counts = np.diff(np.ceil(np.maximum(ends - left, 0) / min(whole, 1e15)), prepend=0)
                found[f"{name}_rail_m"] += counts * offers.length_m[index]
                found[f"{name}_cost"] += counts * planner.prices.renewal[index, side]
    years = int(planner.railway.register.year) + np.arange(RENEWAL_YEARS)
    return pd.DataFrame({"year": years} | {name: values.round() for name, values in found.items()})


def lubricators_table(planner: Planner, plan: Plan) -> pd.DataFrame:
    places = planner.railway.places
    rows = [
        (
            own.treatment.replace("_", " "),
            round(places[own.places[0]].curve.start_m, 1),
            sum(own.units.values()),
            ", ".join(places[index].curve.name for index in own.places),
            *own.cost(planner.study.costs).round(),
        )
        for own in plan.installed
    ]
    return pd.DataFrame(rows, columns=["treatment", "at_m", "units", "curves", "price", "annual_cost"])


def robustness_table(trials: Sequence[StressedPlan]) -> pd.DataFrame:
    rows = [
        (own.name, *np.round([own.baseline, own.planned, own.baseline - own.planned]), int(own.overturned.sum()))
        for own in trials
    ]
    return pd.DataFrame(rows, columns=["case", "untreated_annual_cost", "annual_cost", "annual_saving", "overturned"])
