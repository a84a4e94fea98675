"""Wear against what is known from track. Much of that is recalled or second-hand: this checks plausibility only."""

from typing import Any, NamedTuple

import pandas as pd

from railwear.simulation.history import History
from railwear.studies.alignment.measures import worst_section
from railwear.tasks.wheels import wear_wheels
from railwear.validation.comparison import Check, Comparison
from railwear.validation.curves import histories

_CURVES: dict[str, tuple[float, dict[str, Any]]] = {
    **{f"R{radius}": (radius, {}) for radius in (300, 400, 500, 800, 2000, 3000)},
    "R350HT": (300, {"rail_grade": "R350HT"}),
    "R200": (2000, {"rail_grade": "R200"}),
    "grease": (300, {"lubrication": {"outer": "grease"}}),
    "R800 greased": (800, {"lubrication": {"outer": "grease"}}),
    "modifier": (300, {"lubrication": "friction_modifier"}),
    "1:14": (300, {"track": {"rail_inclination": "1:14"}}),
    "slow": (300, {"speed_km_h": 30}),
    "energy": (400, {"wear": {"law": "energy"}}),
    "usfd": (400, {"wear": {"law": "usfd"}}),
}
_CRACKING = {"R800": "R800", "R2000": "R2000", "grease": "R300, greased", "R800 greased": "R800, greased"}


class Trend(NamedTuple):
    name: str
    value: float
    least: float
    most: float
    evidence: str
    sets_constant: bool = False
    is_bound: bool = True
    """False where the evidence is a single figure or a second-hand one, which is only set beside ours."""


def _crack_growth(history: History) -> float:
    """Of the outer rail's deepest crack over the second half of the years [mm per 100 Mt]."""
    halfway, last = (history.crack(0, share * history.horizon) for share in (0.5, 1))
    return 1e3 * (last - halfway) * 2e8 / history.horizon


def _trends() -> list[Trend]:
    found = dict(zip(_CURVES, histories(list(_CURVES.values())), strict=True))
    wear = {
        name: {
            f"{rail} {key}": value * 1e8 / history.horizon
            for side, rail in enumerate(("outer", "inner"))
            for key, value in worst_section(history, side, history.horizon).items()
        }
        for name, history in found.items()
    }
    cracks = {name: _crack_growth(history) for name, history in found.items()}
    side, top, area = (
        {name: row[f"outer {key}"] for name, row in wear.items()} for key in ("side_mm", "vertical_mm", "area_mm2")
    )
    inner = {name: row["inner vertical_mm"] for name, row in wear.items()}
    wheels = wear_wheels("metro_a", support="metro_slab")
    recalled, ratios = "Orders of magnitude [R]", "Heyder and Girsch 2005 [R]"
    return [
        Trend("Side wear at R300, mm per 100 Mt", side["R300"], 5, 30, recalled, sets_constant=True),
        Trend("Side wear at R500, mm per 100 Mt", side["R500"], 2, 10, recalled),
        Trend("Side wear at R800, mm per 100 Mt", side["R800"], 0.5, 3, recalled),
        Trend("Top wear at R2000, mm per 100 Mt", top["R2000"], 0.2, 1.2, recalled, sets_constant=True),
        Trend("Top wear at R3000, mm per 100 Mt", top["R3000"], 0.2, 1.2, recalled, sets_constant=True),
        Trend(
            "Top over side wear, outer rail at R300",
            top["R300"] / side["R300"],
            0.32,
            0.32,
            "Guangzhou, second-hand",
            is_bound=False,
        ),
        Trend(
            "Top over side wear, outer rail at R500",
            top["R500"] / side["R500"],
            0.5,
            0.5,
            "Belgium, second-hand",
            is_bound=False,
        ),
        Trend("Side wear, R260 over R350HT", side["R300"] / side["R350HT"], 1.5, 3, ratios, sets_constant=True),
        Trend(
            "Top wear, R200 over R260", top["R200"] / top["R2000"], 1.34, 1.34, "Vernaillen et al. 2024", True, False
        ),
        Trend("Side wear, dry over greased", side["R300"] / side["grease"], 4, 12, "Stockholm and Malmbanan [R]", True),
        Trend("Lost area with a modifier, over dry", area["modifier"] / area["R300"], 0.4, 0.7, "Eadie et al. [R]"),
        Trend(
            "Lost area at 1:14 over 1:40",
            area["1:14"] / area["R300"],
            1.2,
            1.2,
            "FAST, with freight wagons",
            is_bound=False,
        ),
        Trend("Side wear at 60 over 30 km/h", side["R300"] / side["slow"], 1.2, 1.2, "The other two laws", True, False),
        *(
            Trend(
                f"{what} at R400, `{law}` over `jendel`", values[law] / values["R400"], 0.9, 1.1, "Our own choice", True
            )
            for law in ("energy", "usfd")
            for what, values in (("Outer side wear", side), ("Inner top wear", inner))
        ),
        *(
            Trend(f"Crack growth at {what}, mm per 100 Mt", cracks[name], 1.5, 7, "Dutch readings", True, False)
            for name, what in _CRACKING.items()
        ),
        Trend(
            "Tread wear of the metro's wheels, mm per 100,000 km",
            wheels.tread_wear_mm_per_100000_km,
            0.66,
            1.5,
            "622 wheels of an unnamed fleet",
            is_bound=False,
        ),
    ]


def compare_field_trends() -> Comparison:
    """Under the defaults of `railwear predict`, over their ten years."""
    trends = _trends()
    table = pd.DataFrame(
        {
            "Trend": [trend.name for trend in trends],
            "railwear": [f"{trend.value:.3g}" for trend in trends],
            "Evidence": [" to ".join(dict.fromkeys(f"{x:g}" for x in (trend.least, trend.most))) for trend in trends],
            "Source": [trend.evidence for trend in trends],
            "Role": ["sets a constant" if trend.sets_constant else "independent" for trend in trends],
            "Bound": ["yes" if trend.is_bound else "no" for trend in trends],
        }
    )
    outside = sum(trend.is_bound and not trend.least <= trend.value <= trend.most for trend in trends)
    return Comparison([Check("Bounded trends outside their range", outside, 0)], table)
