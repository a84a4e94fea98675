"""A curve's figures from the history of its zones. The curve turns right, so the left rail is the outer one."""

import numpy as np

from railwear.simulation.cracks import CENTRAL
from railwear.simulation.history import ENDS, History
from railwear.studies.alignment.simulation import MARGIN_M

RAILS = ("inner", "outer")
SIDE = {"outer": 0, "inner": 1}
WEAR_ENDS = tuple(end.replace(" ", "_") for end in ENDS[:-1])
CRACK_ENDS = ("slow_cracks", "cracks", "fast_cracks")
"""In the order of the cracks' GROWTH_FACTORS."""
AT_HORIZON = ("side_mm", "vertical_mm", "area_mm2", "deepest_mm", "crack_mm")
MEASURES = tuple(
    f"{rail}_{name}"
    for rail in RAILS
    for name in ("wear_mm", *AT_HORIZON, "ground_share", *(f"{end}_pace" for end in (*WEAR_ENDS, *CRACK_ENDS)))
)
"""What `curve_measures` gives."""

_ZONES = 9  # of a sampled curve: three to each transition and to the circle
_LEAST = 1e-6  # keeps the logarithm of an untouched measuring point finite


def zone_columns(rail: str) -> tuple[str, ...]:
    """The dataset's columns for one rail's W by zone."""
    return tuple(f"{rail}_zone_{number}_wear_mm" for number in range(1, _ZONES + 1))


def design_measures(history: History) -> dict[str, float]:
    """What compares designs after the timetable's tonnage. A rail that wears out before then is renewed."""
    measures: dict[str, float] = {}
    edges = history.arrays["edges"]
    lengths, area = np.diff(edges), 0.0
    for rail in RAILS:
        wear = history.wear_with_renewals(SIDE[rail], history.horizon)
        total = np.maximum(1e3 * wear.total, _LEAST)
        zones = total[np.linspace(0, total.size - 1, _ZONES).round().astype(int)]  # of fewer, some are repeated
        worst = total.argmax()
        measures |= {
            f"{rail}_wear_mm": total[worst],
            f"{rail}_worst_at_m": edges[worst : worst + 2].mean() - edges[0] - MARGIN_M,
            f"{rail}_mid_wear_mm": total[total.size // 2],
            f"{rail}_mean_wear_mm": np.average(total, weights=lengths),
            f"{rail}_limit_used": max(history.limits.used(wear).max(), _LEAST),
            **dict(zip(zone_columns(rail), zones, strict=True)),
        }
        area += 1e6 * np.average(wear.area, weights=lengths)
    return {name: float(value) for name, value in measures.items()} | {"mean_area_mm2": float(area)}


def worst_section(history: History, side: int, tonnes: float) -> dict[str, float]:
    """One rail's wear where W is greatest, and its deepest wear and crack anywhere. They stop when it is worn out."""
    wear = history.wear(side, tonnes)
    worst = wear.total.argmax()
    found = {
        "wear_mm": 1e3 * wear.total[worst],
        "side_mm": 1e3 * wear.side[worst],
        "vertical_mm": 1e3 * wear.vertical[worst],
        "area_mm2": 1e6 * wear.area[worst],
        "deepest_mm": 1e3 * history.at("deepest", side, tonnes).max(),
        "crack_mm": 1e3 * history.crack(side, min(tonnes, history.worn_out(side))),
    }
    return {name: max(float(value), 0.0) for name, value in found.items()}


def paces(history: History, side: int) -> dict[str, float]:
    """For each thing that can end a rail's life: the lives that it uses up in the longest service.

    From 1 on, that is the service over the simulated life. Below 1 it is the share of the limit that was used, which
    ranks rails that outlast the simulation and keeps the measure continuous; no life is ever taken from it.
    """
    followed = min(history.worn_out(side), history.longest)

    def pace(end: int, growth: int = CENTRAL) -> float:
        reached = history.ends(side, growth)[end]
        share = np.interp(followed, history.tonnes, history.limit_shares(side, growth)[end])
        return float(history.longest / max(reached, 1.0) if reached <= followed else share * history.longest / followed)

    by_wear = {name: pace(end) for end, name in enumerate(WEAR_ENDS)}
    return by_wear | {name: pace(-1, growth) for growth, name in enumerate(CRACK_ENDS)}


def curve_measures(history: History) -> dict[str, float]:
    """`worst_section` after the timetable's tonnage `paces` and the share of the metal ground off, for both rails."""
    found: dict[str, float] = {}
    for rail in RAILS:
        at_horizon = worst_section(history, SIDE[rail], history.horizon)
        found |= {f"{rail}_{name}": value for name, value in at_horizon.items()}
        found |= {f"{rail}_{name}_pace": value for name, value in paces(history, SIDE[rail]).items()}
        found[f"{rail}_ground_share"] = history.ground_share(SIDE[rail])
    return found
