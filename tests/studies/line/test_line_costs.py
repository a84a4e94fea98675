import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from railwear.errors import InputError
from railwear.simulation.operation import Tonnage
from railwear.studies.line.costs import annual_share, read_costs, unit_cost, years_after
from railwear.studies.line.settings import Costs, LineObjective

ONE = np.array(1.0)


def test_a_renewal_now_and_every_ten_years_is_the_annuity_of_the_tables():
    assert annual_share(0 * ONE, 10 * ONE, ONE, 0, 0.05) * 1.0 == pytest.approx(0.129505, rel=1e-5)
    costs = Costs(discount_rate_pct=5, lubricator=1e6, lubricator_per_year=7, unit_life_years=10)
    assert unit_cost(costs, "grease") == pytest.approx((1e6, 129505 + 7), rel=1e-5)
    assert annual_share(np.inf * ONE, np.inf * ONE, ONE, 0.01, 0.04) == 0


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.floats(0, 60), st.floats(0.2, 80), st.floats(-0.02, 0.03), st.floats(0.02, 0.1))
def test_the_annual_cost_is_that_of_every_payment_summed(first, every, growth, rate):
    years = years_after(first + every * np.arange(200_000), ONE, growth)
    found = annual_share(1e6 * first * ONE, 1e6 * every * ONE, 1e6 * ONE, growth, rate)
    assert found == pytest.approx(rate * np.sum((1 + rate) ** -years), rel=0.015)
    assert years_after(Tonnage(1, growth).after(first), ONE, growth) == pytest.approx(first, abs=1e-3)


def costs_of(tmp_path, text):
    (tmp_path / "costs.csv").write_text(text)
    return read_costs(
        LineObjective(costs={"lubricator": 1, "grinding_per_m": 2}, cost_table=str(tmp_path / "costs.csv"))
    )


def test_a_table_overrules_the_config(tmp_path):
    costs = costs_of(tmp_path, "Prices 2030\n\nItem;Price\nDiscount rate %;3,5%\nLubricator;30 000\n")
    assert (costs.discount_rate_pct, costs.lubricator, costs.grinding_per_m) == (3.5, 30_000, 2)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("lubricater,5", "line 2, item.*choose lubricator"),
        ("lubricator,5\nlubricator,6", "twice"),
        ("lubricator,-5", "lubricator"),
        ("lubricator,5%", "no percentage"),
        ("lubricator,", "not a number"),
        ("discount_rate_pct,0.04", "discount_rate_pct"),
    ],
)
def test_a_fault_in_the_table_is_named(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        costs_of(tmp_path, f"item,value\n{rows}\n")
