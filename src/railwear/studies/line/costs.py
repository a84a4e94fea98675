"""Money: the user's prices, and the equivalent annual cost of work that comes again and again."""

from difflib import get_close_matches
from pathlib import Path

import numpy as np

from railwear.errors import InputError
from railwear.files.settings import validate
from railwear.files.tables import read_known_table
from railwear.files.text import fold, parse_number
from railwear.simulation.operation import LONGEST_LIFE_YEARS
from railwear.studies.line.settings import Costs, LineObjective

_SUMMED = 24  # occasions; later ones are taken to come at even intervals
_NEVER = 1e15  # tonnes


def read_costs(objective: LineObjective) -> Costs:
    """The config's, overruled by those of its table."""
    if not objective.cost_table:
        return objective.costs
    table, found = read_known_table(Path(objective.cost_table), "costs", objective.columns), {}
    known = {fold(name): name for name in Costs.model_fields}
    values = table.numbers("value", parse=lambda cell: parse_number(cell.removesuffix("%")))
    for row, (item, cell) in enumerate(zip(table.text("item"), table.text("value"), strict=True)):
        if (name := known.get(fold(item))) is None:
            near = [known[key] for key in get_close_matches(fold(item), known, 1)] or list(known.values())
            raise InputError(f"{table.place(row, 'item')}: no cost is named {item[:60]!r}; choose {', '.join(near)}")
        if name in found:
            raise InputError(f"{table.place(row, 'item')}: {name} is given twice; keep one")
        if cell.endswith("%") and not name.endswith("_pct"):
            raise InputError(f"{table.place(row, 'value')}: {name} is no percentage; give an amount")
        found[name] = float(values[row])
    return validate(Costs, objective.costs.model_dump() | found, table.path)


def example_note(costs: Costs) -> list[str]:
    """Names the costs that have their default values, if any do."""
    examples = [name for name, field in Costs.model_fields.items() if getattr(costs, name) == field.default]
    return [f"These costs are examples, not your railway's: {', '.join(examples)}."] * bool(examples)


def years_after(tonnes: np.ndarray, a_year: np.ndarray, growth: float) -> np.ndarray:
    """In which `tonnes` pass. Traffic grows by the share `growth` a year for LONGEST_LIFE_YEARS, and is then steady."""
    flat, rate = tonnes / a_year, np.log1p(growth)
    if not rate:
        return flat
    growing = np.minimum(flat, np.expm1(rate * LONGEST_LIFE_YEARS) / rate)
    return np.log1p(rate * growing) / rate + (flat - growing) * np.exp(-rate * LONGEST_LIFE_YEARS)


def annual_share(first: np.ndarray, every: np.ndarray, a_year: np.ndarray, growth: float, rate: float) -> np.ndarray:
    """The equivalent annual cost of paying 1 after `first` tonnes, and again after each `every`, for ever.

    It is r sum((1 + r)^-y) over the years y of the payments: the yearly amount that has the same present value.

    Parameters
    ----------
    first, every : array
        Gross tonnes [t]; infinity for never.
    a_year : array
        Today's traffic [t/year].
    growth, rate : float
        The yearly growth of the traffic, and the discount rate r [-].

    Returns
    -------
    array
        [1/year].

    References
    ----------
    M. Faustmann (1849), on the value of an endless series of rotations; in any text of engineering economics.
    """
    first, every = np.minimum(first, _NEVER), np.clip(every, 1, _NEVER)
    years = years_after(first[..., None] + every[..., None] * np.arange(_SUMMED + 1), a_year[..., None], growth)
    decay = np.log1p(rate)
    values = np.exp(-decay * years)
    # Traffic that still grows shortens the later intervals, as if the rate were lower by that growth.
    ahead = np.clip(LONGEST_LIFE_YEARS - years[..., -1], 0, None)
    net = decay - np.log1p(growth) + 1e-12
    later = -np.expm1(-net * ahead) / net + np.exp(-net * ahead) / decay
    interval = np.maximum(years[..., -1] - years[..., -2], 1e-9)
    return rate * (values[..., :-1].sum(axis=-1) + values[..., -1] * decay * later / -np.expm1(-decay * interval))


def unit_cost(costs: Costs, treatment: str) -> tuple[float, float]:
    """Of one unit for `grease` or for `friction_modifier`: its price, and its equivalent annual cost."""
    price, running = (
        (costs.lubricator, costs.lubricator_per_year)
        if treatment == "grease"
        else (costs.modifier_unit, costs.modifier_unit_per_year)
    )
    rate = costs.discount_rate_pct / 100
    return price, running + price * rate / (1 - (1 + rate) ** -costs.unit_life_years)
