"""Our simulator on the cases of the rail-profile paper's tables 3 and 4. Its vehicles are not published."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.interpolate import CubicSpline

from railwear.profiles import Profile, load_profile
from railwear.simulation.rails import lay_on
from railwear.studies.profile.measures import unevenness
from railwear.validation.comparison import Check, Comparison
from railwear.validation.runs import catalogue_run, curve, straight
from railwear.vehicles import load_vehicle
from railwear.wear.bins import on_profile
from railwear.wear.passage import simulate_passage

VEHICLES = ("crh380a", "crh380b", "crh5")
_PEAKS = {"Q, kN": "peak_vertical_force_kn", "Y, kN": "peak_lateral_force_kn", "Y/Q": "peak_y_over_q"}
_TABLE_3 = {"The paper": (132.33, 19.01, 0.21), "Zhai, as the paper quotes him": (140.89, 24.38, 0.29)}

# Table 4's twenty symmetric crowns are evenly spaced between these two, to its rounding. Depths in mm.
_FIRST_HALF, _LAST_HALF = (1.292, 0.633, 0.257, 0.088, 0.010), (1.480, 1.099, 0.882, 0.785, 0.739)
_NODES = np.arange(-18, 19, 4) / 1e3  # inferred: the first crown is 60N's at these points
_EDGE = 0.020
_OBJECTIVE = (
    *(13.8580, 13.6690, 13.6080, 13.4005, 13.2630, 13.0758, 13.0643, 13.0418, 12.9944, 12.9913),
    *(12.9652, 12.9441, 12.9136, 12.8299, 12.7234, 12.6435, 12.6669, 12.6900, 12.9405, 13.3525),
)  # 1e-7 mm
_VARIANTS: dict[str, dict[str, Any]] = {
    "The same with Hertz contact, as in the paper": {"contact": {"model": "hertz"}},
    "The same with LMA wheels on every vehicle": {"wheel": "LMA"},
    "The same with both": {"wheel": "LMA", "contact": {"model": "hertz"}},
}


def compare_peak_forces() -> Comparison:
    """Table 3: 250 km/h through R6000 with 70 mm of cant. The circle's length and the spectrum's level are ours."""
    sections = straight(200) + curve(6000, 70, 180, 600) + [{"kind": "transition", "length_m": 180}]
    rows: list[tuple[object, ...]] = [(name, "", *values) for name, values in _TABLE_3.items()]
    for spectrum in ("german_low", "german_high"):
        for vehicle in VEHICLES:
            run = catalogue_run(vehicle, "60N", 250, sections, {"irregularity": {"spectrum": spectrum}})
            peaks = simulate_passage(run).indices.summary()
            rows.append((run.vehicle.name, spectrum, *(round(peaks[name], 2) for name in _PEAKS.values())))
    return Comparison(table=pd.DataFrame(rows, columns=["Source", "Spectrum", *_PEAKS]))


def paper_crown(fraction: float) -> Profile:
    """The crown this far from table 4's first row to its last: a cubic spline that meets 60N at +-20 mm."""
    rail = load_profile("60N", "rail")
    half = (np.array(_FIRST_HALF) + fraction * np.subtract(_LAST_HALF, _FIRST_HALF)) / 1e3
    end = np.interp(_EDGE, rail.y, rail.z)
    spline = CubicSpline([-_EDGE, *_NODES, _EDGE], [end, *half, *half[::-1], end])
    return replace(rail, z=np.where(np.abs(rail.y) < _EDGE, spline(rail.y), rail.z))


def _equation_1(crowns: list[Profile], **keys: Any) -> np.ndarray:
    """By crown and vehicle, over both rails of table 2's track [1e-7 mm]. The `keys` are a case's."""
    sections = straight(1380) + curve(7000, 150, 670, 2000) + [{"kind": "transition", "length_m": 670}] + straight(280)
    track = {"irregularity": {"spectrum": "chinese_ballastless"}}
    found = np.zeros((len(crowns), len(VEHICLES)))
    for j, vehicle in enumerate(VEHICLES):
        run = catalogue_run(vehicle, "60N", 300, sections, track, numerics={"time_step_ms": 2}, **keys)
        for i, crown in enumerate(crowns):
            laid, nodes = lay_on(run.track, crown), np.interp(_NODES, crown.y, crown.arc)
            for depths in simulate_passage(replace(run, rails=(laid, laid))).mean_rail_wear:
                found[i, j] += 1e10 * unevenness(np.interp(nodes, crown.arc, on_profile(depths, crown)))
    return found


def compare_objective(crowns: int = len(_OBJECTIVE)) -> Comparison:
    """Table 4: equation 1 for three equally weighted vehicles, and what its ranking of the crowns depends on."""
    shapes, rows = list(map(paper_crown, np.linspace(0, 1, crowns))), np.linspace(1, len(_OBJECTIVE), crowns)
    by_vehicle = _equation_1(shapes)
    ours, theirs = by_vehicle.mean(axis=1), np.interp(rows, np.arange(len(_OBJECTIVE)) + 1, _OBJECTIVE)
    variants = {name: _equation_1(shapes, **keys).mean(axis=1) for name, keys in _VARIANTS.items()}

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        left.plot(rows, theirs / theirs[0], "k.-", label="The paper")
        left.plot(rows, ours / ours[0], "C1.-", label="railwear")
        left.set(xlabel="Crown", ylabel="Equation 1 / that of crown 1", xticks=[1, 5, 10, 15, 20])
        right.plot(rows, theirs, "k.-")
        for vehicle, values, colour in zip(VEHICLES, by_vehicle.T, ("C0", "C2", "C4"), strict=True):
            right.plot(rows, values, ".-", color=colour, label=load_vehicle(vehicle).name)
        right.set(xlabel="Crown", ylabel="Equation 1, 1e-7 mm", xticks=[1, 5, 10, 15, 20], ylim=(0, None))
        figure.legend(loc="outside upper center", ncols=5)

    table = pd.DataFrame(
        [
            (source, round(values[0], 1), round(rows[values.argmin()]), round(100 - 100 * values.min() / values[0], 1))
            for source, values in (("The paper", theirs), ("railwear", ours))
        ],
        columns=["Source", "Crown 1, 1e-7 mm", "Best crown", "Its gain, %"],
    )
    named = {"Correlation with the paper over the crowns": ours} | variants
    return Comparison([Check(name, np.corrcoef(values, theirs)[0, 1]) for name, values in named.items()], table, draw)
