"""A curve's figures from the wear of its zones."""

from typing import Any

import numpy as np

from railwear.profiles.rail_wear import RailWear
from railwear.simulation.limits import WearLimits
from railwear.simulation.request import Arrays

RAILS = ("inner", "outer")
_ZONES = 9  # of a sampled curve: three to each transition and to the circle
_LEAST = 1e-6  # keeps the logarithm of an untouched measuring point finite


def zone_columns(rail: str) -> tuple[str, ...]:
    """The dataset's columns for one rail's W by zone."""
    return tuple(f"{rail}_zone_{number}_wear_mm" for number in range(1, _ZONES + 1))


def zone_measures(arrays: Arrays) -> dict[str, float]:
    """W in the zones of a right-hand curve between two straights. Where it has fewer, some are repeated."""
    total = np.maximum(1e3 * RailWear(*(arrays[name][1:-1] for name in RailWear._fields)).total, _LEAST)
    zones = total[np.linspace(0, len(total) - 1, _ZONES).round().astype(int)]
    return dict(zip([*zone_columns("outer"), *zone_columns("inner")], zones.T.ravel().tolist(), strict=True))


def curve_measures(
    arrays: Arrays, limits: WearLimits, tonnes: float, start_m: float, end_m: float, turn: str = "right"
) -> dict[str, float]:
    """The wear of the curve between two stations of a simulated stretch, in the units that the names carry."""
    edges = arrays["edges"]
    lengths = np.maximum(np.diff(np.clip(edges, start_m, end_m)), 0)
    inside = lengths / np.diff(edges) > min(0.5, 0.99 * np.max(lengths / np.diff(edges)))
    middle = np.searchsorted(edges, (start_m + end_m) / 2) - 1
    measures: dict[str, Any] = {}
    for rail, side in zip(RAILS, (1, 0) if turn == "right" else (0, 1), strict=True):
        wear = RailWear(*(arrays[name][:, side] for name in RailWear._fields))
        worst = np.argmax(np.where(inside, wear.total, -np.inf))
        used = max(limits.used(wear)[inside].max(), _LEAST)
        measures |= {
            f"{rail}_wear_mm": max(1e3 * wear.total[worst], _LEAST),
            f"{rail}_side_mm": 1e3 * wear.side[worst],
            f"{rail}_vertical_mm": 1e3 * wear.vertical[worst],
            f"{rail}_area_mm2": 1e6 * wear.area[worst],
            f"{rail}_worst_at_m": (edges[worst] + edges[worst + 1]) / 2 - start_m,
            f"{rail}_mid_wear_mm": 1e3 * wear.total[middle],
            f"{rail}_mean_wear_mm": 1e3 * np.average(wear.total, weights=lengths),
            f"{rail}_limit_used": used,
            f"{rail}_limit_at_mt": tonnes / used / 1e6 if used >= 1 else np.nan,
        }
    measures["mean_area_mm2"] = 1e6 * np.average(arrays["area"].sum(axis=1), weights=lengths)
    return {name: float(value) for name, value in measures.items()}
