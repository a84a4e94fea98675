"""The life that is left, on courses with closed forms."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from railwear.simulation.limits import WearLimits
from railwear.simulation.operation import Tonnage
from railwear.studies.register.course import KNOTS, Course, RailToday, on_knots, rails_today, tonnes_left
from railwear.studies.register.entries import RailPast

LIMITS = WearLimits(total_mm=14, vertical_mm=9, side_mm=14)
MT, YEAR = 1e6, 2030


def course(side=0.07, vertical=0.02, ground=0.0, cracks=0.0, power=1.0):
    """Rates in mm for each Mt. Cracks start after 40 Mt. At 200 Mt, side wear is as if `power` were 1."""
    mt = np.linspace(0, 1000, 2001)
    wear = on_knots(MT * mt, 200 * side * (mt / 200) ** power, vertical * mt, LIMITS)
    return Course(*wear, np.array(ground / MT), 400 * MT * KNOTS, cracks * np.maximum(400 * KNOTS - 40, 0))


def left_mt(own, past, future=None, growth=0.0):
    today = rails_today(own, [past], [Tonnage(10 * MT, growth)], YEAR)
    return tonnes_left(future or own, today, LIMITS, 3)[:, 0] / MT


def test_a_new_rail_meets_each_limit_when_the_rates_say():
    found = tonnes_left(course(ground=0.01, cracks=0.03), RailToday(), LIMITS, 3) / MT
    assert found == pytest.approx([14 / 0.07, 9 / 0.03, 14 / 0.065, 40 + 3 / 0.03], rel=1e-4)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.floats(1, 130), st.floats(0.6, 1.6), st.floats(0, 0.01), st.sampled_from(["wear", "age", "both", "side"]))
def test_a_rail_with_the_wear_of_its_first_years_has_the_rest_of_its_life(mt, power, ground, known):
    own = course(ground=ground, cracks=0.03, power=power)
    wear = {"side_mm": 14 * (mt / 200) ** power, "vertical_mm": (0.02 + ground) * mt}
    age = {"year_laid": YEAR - mt / 10}
    past = {"wear": wear, "age": age, "both": wear | age, "side": {"side_mm": wear["side_mm"]}}[known]
    assert left_mt(own, RailPast(**past)) == pytest.approx(left_mt(own, RailPast()) - mt, rel=0.02, abs=1.0)


@pytest.mark.parametrize("dating", [{"carried_mt": 50}, {"year_laid": YEAR - 5}])
def test_twice_the_simulated_wear_doubles_the_rate_but_not_the_grinding(dating):
    found = left_mt(course(ground=0.01), RailPast(side_mm=7, vertical_mm=2.5, **dating))
    assert found[:2] == pytest.approx([7 / 0.14, 6.5 / 0.05], rel=0.01)


def test_wear_within_the_error_of_a_gauge_corrects_little():
    today = rails_today(course(), [RailPast(carried_mt=0.5, side_mm=0.1, vertical_mm=0.05)], [Tonnage(MT)], YEAR)
    assert 1 < today.correction < 1.2


def test_an_old_measurement_is_carried_on_and_growth_counts_backwards():
    assert left_mt(course(), RailPast(side_mm=3.5, vertical_mm=1, year_measured=YEAR - 2))[0] == pytest.approx(
        130, 1e-3
    )
    carried = 10 * (1 - 1.05**-10) / np.log(1.05)
    assert left_mt(course(), RailPast(year_laid=YEAR - 10), growth=0.05)[0] == pytest.approx(200 - carried, 1e-3)


def test_a_remedy_acts_on_the_metal_that_is_left():
    found = left_mt(course(), RailPast(side_mm=10, vertical_mm=3), future=course(side=0.007))
    assert found[:3] == pytest.approx([4 / 0.007, 6 / 0.02, 6 / 0.0235], rel=1e-3)


def test_a_measured_crack_overrules_the_simulated_one_and_corrects_its_rate():
    own = course(cracks=0.06)
    assert left_mt(own, RailPast(carried_mt=130))[3] == 0
    assert left_mt(own, RailPast(carried_mt=130, crack_mm=1.5))[3] == pytest.approx(2 * 25, rel=1e-3)
    assert left_mt(course(), RailPast(crack_mm=3.2))[3] == 0


def test_side_wear_alone_does_not_date_a_rail_that_gets_none():
    assert left_mt(course(side=0), RailPast(side_mm=1))[1] == pytest.approx(450, rel=1e-3)
