"""Whether a plan survives what its maker cannot know: the wear coefficients, the law and the prices."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from railwear.simulation.cracks import CENTRAL, GROWTH_FACTORS
from railwear.studies.line.appraisal import Lives
from railwear.studies.line.choice import Plan
from railwear.studies.line.estimates import Assumptions
from railwear.studies.line.planner import Planner
from railwear.studies.line.settings import Costs
from railwear.wear.settings import UNCALIBRATED
from railwear.wear.steels import WEAR_EXPONENT_RANGE

UNCALIBRATED_WEAR_RANGE = (0.5, 2.0)
"""[E] Of the rate of wear, over the simulated one."""
_MISSED_SHARE = 0.1  # of a place's cost: doing nothing is overturned by an option that would save more
_RENEWAL = {"renewal_per_m"}
_NO_PRICES = {"discount_rate_pct", "unit_life_years"}


class StressedPlan(NamedTuple):
    """A plan under other assumptions."""

    name: str
    assumed: Assumptions
    lives: Lives
    baseline: float
    planned: float
    """Annual costs of the whole line."""
    overturned: np.ndarray
    """By place: its remedy costs more than it saves, or it is left alone though a remedy would save a tenth."""


def wear_range(planner: Planner) -> tuple[float, float]:
    """The least and the greatest factor on the rate of wear."""
    wear = planner.railway.settings.wear
    if wear.calibration is None or wear.note.startswith(UNCALIBRATED):
        return UNCALIBRATED_WEAR_RANGE
    intervals = zip((wear.calibration.top_interval, wear.calibration.face_interval), wear.scales, strict=True)
    factors = [end / scale for interval, scale in intervals for end in interval or ()]
    return min(factors), max(factors)


def _cases(planner: Planner) -> Iterator[tuple[str, Assumptions, Costs]]:
    costs, spread = planner.study.costs, planner.objective.cost_range_pct / 100
    for factor in wear_range(planner):
        yield f"wear x {factor:.2g}", Assumptions(wear_factor=factor), costs
    for growth in (CENTRAL - 1, CENTRAL + 1):
        yield f"crack growth x {GROWTH_FACTORS[growth]:g}", Assumptions(crack_growth=growth), costs
    for word, exponent in zip(("less", "more"), WEAR_EXPONENT_RANGE, strict=True):
        yield f"hard steel helps {word}", Assumptions(hardness_exponent=exponent), costs
    for law in planner.laws:
        yield f"wear law {law}", Assumptions(law=law), costs
    for name, sign in (("dear remedies, cheap renewal", 1), ("cheap remedies, dear renewal", -1)):
        prices = {key: value for key, value in costs if key not in _NO_PRICES}
        changed = {key: value * (1 + (-sign if key in _RENEWAL else sign) * spread) for key, value in prices.items()}
        yield name, Assumptions(), costs.model_copy(update=changed)


def trials(planner: Planner, plan: Plan) -> list[StressedPlan]:
    """One assumption is changed at a time. Curves that share a lubricator stand or fall together."""
    offers, found = planner.offers, []
    firsts = offers.first[plan.chosen]
    estimated = planner.prices.annual + planner.unit_costs(plan, planner.study.costs)[1]
    is_unaffordable = np.minimum.reduceat(estimated, firsts) < (1 - _MISSED_SHARE) * estimated[firsts]
    for name, assumed, costs in _cases(planner):
        lives = planner.lives
        if assumed != Assumptions():
            courses = planner.estimator.courses(offers.duties, assumed)
            lives = offers.lives(courses, offers.today(courses))
        annual = offers.prices(lives, costs).annual + planner.unit_costs(plan, costs)[1]
        saving = annual[firsts] - annual[plan.chosen]
        for own in plan.installed:
            saving[list(own.places)] = saving[list(own.places)].sum()
        is_missed = (np.minimum.reduceat(annual, firsts) < (1 - _MISSED_SHARE) * annual[firsts]) & ~is_unaffordable
        overturned = np.where(plan.chosen == firsts, is_missed, saving < 0)
        found.append(
            StressedPlan(
                name, assumed, lives, float(annual[firsts].sum()), float(annual[plan.chosen].sum()), overturned
            )
        )
    return found
