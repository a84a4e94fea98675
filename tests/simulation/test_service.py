from dataclasses import replace

import numpy as np
import pytest

from railwear.pipeline.cache import Cache
from railwear.simulation.cracks import CrackSettings
from railwear.simulation.history import History
from railwear.simulation.limits import WearLimits
from railwear.simulation.upkeep import PreventiveGrinding
from railwear.studies.alignment.settings import CurveSimulation
from railwear.studies.alignment.simulation import CurveSimulator, Stretch


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    def make(radius_m, **changes):
        settings = CurveSimulation.model_validate({"wheel_ages": "new", "least_steps": 12})
        circle = {"kind": "curve", "length_m": 20, "radius_m": radius_m, "cant_mm": 30_000 / radius_m}
        stretch = Stretch([circle], [("straight", 20)])  # one zone
        return replace(CurveSimulator(settings, Cache(tmp_path_factory.mktemp("cache"))).request(stretch), **changes)

    return make


def test_a_life_does_not_depend_on_the_horizon(service):
    lives = [History(service(600, tonnes=tonnes).run()).worn_out(0) for tonnes in (1e6, 56e6, 500e6)]
    assert np.isfinite(lives[0]) and np.ptp(lives) < 0.06 * min(lives)


def test_a_worn_out_rail_stops_at_its_limit_and_is_renewed_for_a_comparison(service):
    history = History(service(300, limits=WearLimits(side_mm=1), longest=0).run())
    life = history.life(0)
    assert life.limit == "side wear" and life.tonnes < history.horizon / 2
    assert history.wear(0, history.horizon).side == pytest.approx(1e-3)
    assert history.wear_with_renewals(0, 2 * life.tonnes + 1).side == pytest.approx(2e-3, rel=1e-3)
    assert history.life(1) == (np.inf, "") and history.tonnes[-1] == pytest.approx(history.horizon)


def test_fast_cracks_end_a_life_sooner_and_grinding_holds_them_off(service):
    cracking = service(1000, cracks=CrackSettings(growth_mm=2), longest=300e6)
    left_alone = History(cracking.run())
    slow, central, fast = (left_alone.life(0, growth) for growth in range(3))
    assert central.limit == "fatigue" and fast.tonnes < central.tonnes < slow.tonnes
    ground = History(replace(cracking, upkeep=PreventiveGrinding(interval_mt=5, depth_mm=0.25)).run())
    life = ground.life(0)
    assert life.limit == "grinding" and life.tonnes > central.tonnes
    assert 0.7 < life.tonnes / (9 / 0.25 * 5e6) <= 1  # the grinder alone would take the 9 mm in that tonnage
