"""For each place, what the report draws: wear against time with a band, and the worn shapes."""

from typing import Any

import numpy as np

from railwear.simulation.history import History
from railwear.simulation.operation import LONGEST_LIFE_YEARS
from railwear.studies.line.appraisal import Offers, pick
from railwear.studies.line.choice import Plan
from railwear.studies.line.estimates import Assumptions
from railwear.studies.line.options import Option
from railwear.studies.line.planner import Planner
from railwear.studies.line.robustness import wear_range
from railwear.studies.register.course import after, shares

_TIMES = np.linspace(0, 1, 13)
_BEYOND = 1.1  # of the longest life that is drawn
_SHAPE_SHARES = np.linspace(0, 1, 11)
_SHAPE_POINTS = 48


def outlooks(planner: Planner, plan: Plan) -> dict[str, Any]:
    """By place and rail: `years` that are drawn, and the per cent of the wear limit used at even steps through them.

    `shapes` are those of the shared histories at each tenth of the limit, and `shape` is each place's nearest.
    """
    railway, chosen = planner.railway, plan.chosen
    pairs = {k: [Option(), planner.offers.options[index]._replace(grade="")] for k, index in enumerate(chosen)}
    offers, left = Offers.of(railway, pairs), planner.offers.years(np.minimum(planner.lives.left, 1e15))
    years = np.clip(
        np.ceil(_BEYOND * np.maximum(left[chosen], left[planner.offers.first[chosen]])), 5, LONGEST_LIFE_YEARS
    )
    tonnes = np.array(
        [
            [
                [place.tonnage.after(share * own) for own in pair]
                for place, pair in zip(railway.places, years, strict=True)
            ]
            for share in _TIMES
        ]
    )
    used = {}
    for name, factor in zip(("planned", "low", "high"), (1.0, *wear_range(planner)), strict=True):
        courses = planner.estimator.courses(offers.duties, Assumptions(wear_factor=factor))
        today = offers.today(courses)
        for key, rows in {name: slice(1, None, 2), **({"untreated": slice(0, None, 2)} if factor == 1 else {})}.items():
            later = after(pick(courses, rows), pick(today, rows), tonnes)
            percent = 100 * shares(later.side, later.vertical, railway.settings.limits).max(axis=0)
            used[key] = np.moveaxis(percent.round(), 0, -1).astype(int).tolist()
    nearest = [planner.estimator.nearest(duty.site) for duty in offers.duties[1::2]]
    histories = {id(history): history for history in nearest}
    return used | {
        "years": years.tolist(),
        "shape": [list(histories).index(id(history)) for history in nearest],
        "shapes": [[_shapes(history, side) for side in range(2)] for history in histories.values()],
    }


def _shapes(history: History, side: int) -> list[list[int]]:
    """Up to the last tenth that it reached: y and z by turns, in tenths of a millimetre."""
    used, outlines = history.limit_shares(side)[:-1].max(axis=0), history.arrays["outlines"][:, 0, side]
    rows = [np.abs(used - share).argmin() for share in _SHAPE_SHARES if share <= used.max() + _SHAPE_SHARES[1] / 2]
    points = np.linspace(0, outlines.shape[-1] - 1, _SHAPE_POINTS).round().astype(int)
    outlines = np.minimum(outlines, [[outlines[0, 0].max()], [np.inf]])  # deep wear runs out beyond the field side
    return [(1e4 * outlines[row][:, points].T).round().astype(int).ravel().tolist() for row in rows]
