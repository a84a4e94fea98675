"""The options and the choice among them, with invented prices and no simulation."""

from itertools import product

import numpy as np
import pytest

from railwear.pipeline.cache import Cache
from railwear.studies.line.appraisal import Offers, Prices
from railwear.studies.line.choice import best_plan, installations
from railwear.studies.line.options import options_for
from railwear.studies.line.railway import Railway
from railwear.studies.line.sampling import shared_sites
from railwear.studies.line.settings import Costs, LineObjective, LineSimulation

COSTS = Costs(lubricator=10, lubricator_per_year=5)
REMEDIES = {"lubrication": ["grease"], "grinding": [], "best_cant": False}


def railway(folder, rows, **settings):
    header = "start_m,radius_m,transition_m,circle_length_m,cant_mm,lubrication"
    (folder / "route.csv").write_text("\n".join([header, *rows]))
    return Railway(LineSimulation(route=str(folder / "route.csv"), **settings), Cache(folder))


def offers_of(line):
    remedies = line.settings.options
    return Offers.of(
        line, {k: options_for(own.site, own.grades, None, remedies, None) for k, own in enumerate(line.places)}
    )


@pytest.fixture
def offers(tmp_path):
    return offers_of(railway(tmp_path, [f"{start},400,50,100,80," for start in (0, 200, 400)], options=REMEDIES))


def test_one_lubricator_serves_the_curves_within_its_reach(offers):
    saves_three = np.array([100.0 - 3 * bool(own.treatment) + bool(own.grade) for own in offers.options])
    prices = Prices(saves_three, 0 * saves_three, saves_three)
    for reach, served in ((250, []), (450, [2]), (600, [3])):
        objective = LineObjective(lubricator_reach_m=reach, least_saving_pct=0)
        plan = best_plan(offers, prices, installations(offers.railway, objective, offers), COSTS, objective, set())
        assert [len(own.places) for own in plan.installed] == served
        assert sum(bool(offers.options[index].treatment) for index in plan.chosen) == sum(served)


@pytest.mark.parametrize(("seed", "budget"), list(product(range(4), (0, 12, 25, None))))
def test_the_plan_is_the_best_of_all_within_the_budget(offers, seed, budget):
    random, count = np.random.default_rng(seed), len(offers.options)
    outlay = np.array([random.uniform(2, 9) * bool(own.grade) for own in offers.options])
    prices, objective = (
        Prices(random.uniform(80, 100, count), outlay, outlay),
        LineObjective(budget=budget, least_saving_pct=0),
    )
    possible = installations(offers.railway, objective, offers)
    price, annual = possible[0].cost(COSTS)

    def totals(chosen):
        runs = len("".join("x" if offers.options[index].treatment else " " for index in chosen).split())
        return prices.annual[list(chosen)].sum() + runs * annual, outlay[list(chosen)].sum() + runs * price

    every = map(totals, product(*(np.flatnonzero(offers.place == place) for place in range(3))))
    least = min(cost for cost, spent in every if budget is None or spent <= budget)
    cost, spent = totals(best_plan(offers, prices, possible, COSTS, objective, set()).chosen)
    assert cost == pytest.approx(least, abs=0.05) and (budget is None or spent <= budget)


def test_what_is_there_already_is_not_offered_and_a_straight_is_not_greased(tmp_path):
    line = railway(tmp_path, ["0,400,50,100,80,grease", "900,400,50,100,80,"], options=REMEDIES, rail_grade="R400HT")
    assert [option.name for option in offers_of(line).options] == ["do nothing"] * 3 + ["grease"]


def test_another_cant_keeps_the_rules_for_the_fastest_and_the_slowest_train(tmp_path):
    traffic = [{"vehicle": "regional_emu", "speed_km_h": 120}, {"vehicle": "y25_laden", "speed_km_h": 40}]
    line = railway(tmp_path, ["0,800,100,100,90,", "900,800,55,100,70,"], traffic=traffic, rules="main_line")
    # Deficiency: 11.8 x 120^2 / 800 - 153 = 59.4. Excess: 11.8 x 40^2 / 800 + 110 = 133.6. Rate: 55 x 216 / 120 = 99.
    assert [line.places[index].cants for index in line.curves] == [[60, 130], [60, 80, 95]]


def test_ten_times_the_curves_share_about_three_times_the_histories(tmp_path):
    lines = [railway(tmp_path, [f"{500 * k},{400 + 7 * k},50,100,40," for k in range(count)]) for count in (30, 300)]
    few, many = (len(shared_sites(line, None)) for line in lines)
    assert few < many < 3.3 * few
