"""How far the estimates can be trusted: every option is simulated on some curves that are picked at random."""

from typing import Any

import numpy as np
import pandas as pd

from railwear.simulation.operation import LONGEST_LIFE_YEARS
from railwear.studies.line.choice import Plan, with_margin
from railwear.studies.line.planner import Planner
from railwear.studies.register.course import RailToday, tonnes_left
from railwear.studies.register.entries import BY_SIDE


def simulate_check(planner: Planner) -> np.ndarray:
    """Pick the curves, simulate their options, and return the indices of those offers."""
    settings, curves = planner.study.settings, planner.railway.curves
    picked = np.random.default_rng(settings.seed).permutation(curves)[: settings.check_curves]
    indices = np.flatnonzero(np.isin(planner.offers.place, picked))
    planner.simulate(indices.tolist(), "check")
    return indices


def check_table(planner: Planner, plan: Plan, indices: np.ndarray) -> pd.DataFrame:
    """A row for each of those offers. Lives are of new rails, without any correction by measurements."""
    offers, settings = planner.offers, planner.railway.settings
    estimated = tonnes_left(planner.courses, RailToday(), settings.limits, settings.cracks.limit_mm).min(axis=0)
    simulated = np.zeros_like(estimated)
    simulated[indices] = [planner.simulated[index].tonnes for index in indices]
    years = {
        name: np.minimum(offers.years(np.minimum(tonnes, 1e15)), LONGEST_LIFE_YEARS)
        for name, tonnes in (("estimated", estimated), ("simulated", simulated))
    }
    units = planner.unit_costs(plan, planner.study.costs)[1]
    columns = {
        "place": offers.place,
        "curve": [planner.railway.places[index].curve.name for index in offers.place],
        "option": [option.name for option in offers.options],
        **{f"{rail}_{name}_years": years[name][:, side] for side, rail in enumerate(BY_SIDE) for name in years},
        "life_error_pct": 100 * (years["estimated"].min(axis=1) / np.maximum(years["simulated"].min(axis=1), 1e-9) - 1),
        "estimated_annual_cost": planner.prices.annual + units,
        "simulated_annual_cost": planner.as_simulated(with_past=True) + units,
    }
    table = pd.DataFrame(columns).iloc[indices]
    judged = pd.Series(with_margin(offers, planner.prices.annual + units, planner.objective)).iloc[indices]
    return table.assign(chosen=table.index.isin(judged.groupby(table["place"]).idxmin()))


def check_summary(table: pd.DataFrame) -> dict[str, Any]:
    """The life of an option is that of the rail that ends first. An option whose simulation failed has no errors."""
    least = table.groupby("place")["simulated_annual_cost"].transform("min")
    regret = (100 * (table["simulated_annual_cost"] / least.clip(lower=1e-9) - 1)).clip(lower=0)[table["chosen"]]
    by_rail = pd.concat([table[f"{rail}_estimated_years"] / table[f"{rail}_simulated_years"] for rail in BY_SIDE])
    errors = table["life_error_pct"].abs()
    figures = {
        "max_life_error_pct": errors.max(),
        "mean_life_error_pct": errors.mean(),
        "max_life_error_of_either_rail_pct": 100 * (by_rail - 1).abs().max(),
        "max_regret_pct": regret.max(),
    }
    counts = {"curves": table["place"].nunique(), "options": len(table), "failed": int(errors.isna().sum())}
    return counts | {name: None if np.isnan(value) else float(value) for name, value in figures.items()}
