"""The columns of wear and life, from the measures of many curves. What is unknown is NaN."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from railwear.simulation.history import ENDS
from railwear.simulation.operation import LONGEST_LIFE_YEARS
from railwear.studies.alignment.measures import AT_HORIZON, SIDE, WEAR_ENDS
from railwear.studies.alignment.scatter import record_scatter
from railwear.studies.alignment.simulation import CurveSimulator
from railwear.tasks.prediction.present import TODAY
from railwear.wear.steels import WEAR_EXPONENT_RANGE

NO_LIMIT = "none"
"""In a `*_limit` column, for a rail that lasts over 100 years."""
_DEVIATIONS = 1.645  # in a 90 % interval's half-width


def life_pace(measures: Mapping[str, np.ndarray | float], rail: str) -> np.ndarray:
    """Of whatever ends the rail's life first; see `paces`."""
    return np.max([np.asarray(measures[f"{rail}_{end}_pace"]) for end in (*WEAR_ENDS, "cracks")], axis=0)


def rail_columns(
    measures: Mapping[str, np.ndarray], rail: str, simulator: CurveSimulator, radius_m: np.ndarray, error: np.ndarray
) -> dict[str, np.ndarray]:
    """One rail's columns. `error` is the half-width of a surrogate's interval in log W, and 0 for a simulation.

    The bands hold the chance of the irregularities, that error, the range of a grade's effect on wear, and the range
    of crack growth.
    """

    def years(pace: np.ndarray) -> np.ndarray:
        return simulator.tonnage.years_for(simulator.longest / np.maximum(pace, 1e-9)).round(2)

    own = {name.removeprefix(f"{rail}_"): column for name, column in measures.items() if name.startswith(f"{rail}_")}
    steel = simulator.settings.rail_grade.sides("right")[SIDE[rail]]
    by_grade = [steel.wear_factor(exponent) / steel.wear_factor() for exponent in WEAR_EXPONENT_RANGE]
    spread = np.exp(np.hypot(_DEVIATIONS * record_scatter(radius_m, simulator.cycle), error))
    least, most = min(by_grade) / spread, max(by_grade) * spread

    by_end = np.array([own[f"{end}_pace"] for end in (*WEAR_ENDS, "cracks")])
    by_wear, life = by_end[:-1].max(axis=0), years(by_end.max(axis=0))
    limit = np.array(ENDS, object)[np.nan_to_num(by_end).argmax(axis=0)]
    limit = np.where((own["ground_share"] > 0.5) & (limit != "fatigue"), "grinding", limit)
    carried = np.minimum(simulator.tonnes, simulator.longest / np.maximum(by_wear, 1e-9))
    today_mm = own["today_side_mm"] / 2 + own["today_vertical_mm"]
    worn_mm = own["wear_mm"] - today_mm
    columns = {
        "years_to_limit": life,
        "limit": np.where(np.isnan(life), "", np.where(np.isinf(life), NO_LIMIT, limit)).astype(object),
        "years_low": years(np.maximum(most * by_wear, spread * own["fast_cracks_pace"])),
        "years_high": years(np.maximum(least * by_wear, own["slow_cracks_pace"] / spread)),
        "years_to_wear_limit": years(by_wear),
        "wear_mm": own["wear_mm"].round(6),
        "wear_low_mm": (today_mm + least * worn_mm).round(6),
        "wear_high_mm": (today_mm + most * worn_mm).round(6),
        "mm_per_100_mt": (worn_mm * 1e8 / np.maximum(carried, 1)).round(6),
        **{name: own[name].round(6) for name in (*AT_HORIZON, *TODAY)},
    }
    return {f"{rail}_{name}": column for name, column in columns.items()}


def lives_in_words(table: pd.DataFrame) -> pd.DataFrame:
    """For people to read: with "over 100" where a life is infinite, and nothing where a curve has no rank."""
    words = table.astype(object).where(table.notna(), np.nan)
    lives = [name for name in table.columns if "years" in name]
    return words.assign(
        **{name: words[name].mask(table[name] == np.inf, f"over {LONGEST_LIFE_YEARS}") for name in lives}
    )
