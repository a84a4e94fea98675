import numpy as np
import pytest

from railwear.simulation.limits import WearLimits
from railwear.simulation.zones import zones_over
from railwear.studies.alignment.measures import RAILS, curve_measures, zone_columns, zone_measures


@pytest.mark.parametrize("transition_m", [5, 60])
@pytest.mark.parametrize("seed", range(5))
def test_the_largest_zone_column_is_the_curves_worst_wear(transition_m, seed):
    entering = [("straight", 10), ("transition", transition_m)]
    edges = zones_over([*entering, ("curve", 200), *entering[::-1]], 90).track_edges
    side, vertical, area = 1e-3 * np.random.default_rng(seed).random((3, edges.size - 1, 2))
    arrays = {"side": side, "vertical": vertical, "area": area, "edges": edges}
    whole, zones = curve_measures(arrays, WearLimits(), 1e6, 10, edges[-1] - 10), zone_measures(arrays)
    for rail in RAILS:
        assert max(zones[name] for name in zone_columns(rail)) == pytest.approx(whole[f"{rail}_wear_mm"])
