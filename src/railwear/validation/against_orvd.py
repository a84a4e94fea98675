"""Comparisons with OpenRailVehicleDynamics (ORVD) on its GZ18 metro car."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from railwear.files.tables import read_columns
from railwear.validation.cases import EXTRACTS, solve_table
from railwear.validation.comparison import Check, Comparison, percent_off
from railwear.validation.vehicle import irregular_straight

_BOUNDS = {"shift_mm": 0.5, "yaw_mrad": 0.5, "Q_kN": 1.5, "Y_kN": 2, "X_kN": 2}


def compare_curving(path: Path = EXTRACTS / "orvd_curving.csv") -> Comparison:
    """Every wheel of a table of steady curves: by default R300 and R800, on catalogue profiles."""
    wheel = ["case", "wheelset", "side"]
    ours, theirs = solve_table("curving", path).set_index(wheel), pd.read_csv(path).set_index(wheel)
    errors = (ours - theirs[list(_BOUNDS)]).abs().max(skipna=False)

    def draw(figure: Figure) -> None:
        for axes, name in zip(figure.subplots(1, len(_BOUNDS)), _BOUNDS, strict=True):
            values = theirs[name].loc[ours.index]
            axes.axline((values.mean(), values.mean()), slope=1, color="0.7", linewidth=0.8)
            axes.plot(values, ours[name], "C1.")
            axes.set(title=name.replace("_", ", "), xlabel="ORVD", box_aspect=1)
        figure.axes[0].set_ylabel("railwear")
        figure.set_figheight(2)

    checks = [Check(f"{name.replace('_', ', ')}, worst wheel", errors[name], most) for name, most in _BOUNDS.items()]
    return Comparison(checks, draw=draw)


def compare_irregular_straight(folder: Path) -> Comparison:
    """Time histories over the same irregularities, compared at the same distances. RMS is about the mean."""
    theirs = pd.read_csv(folder / "straight_irregular.csv")
    errors = read_columns(folder / "irregularity.csv", ("distance_m", "lateral_mm", "vertical_mm"))
    samples = irregular_straight(folder, errors, theirs["speed_m_s"][0])
    sensors = [f"body_{place}_a{axis}_m_s2" for place in ("cg", "front", "rear") for axis in "yz"]
    groups = {
        "Wheelset shift": {f"ws{a + 1}_shift_mm": 1e3 * samples["shift"][:, a] for a in range(4)},
        "Q": {f"ws{w // 2 + 1}{'LR'[w % 2]}_Q_kN": 1e-3 * samples["Q"][:, w] for w in range(8)},
        "Body acceleration": {name: samples["acceleration"][:, i] for i, name in enumerate(sensors)},
    }
    distance = theirs["distance_m"]
    ours = pd.DataFrame(
        {name: np.interp(distance, samples["distance"], v) for group in groups.values() for name, v in group.items()}
    )
    checks = []
    for label, group in groups.items():
        one, other = ours[list(group)], theirs[list(group)]
        checks += [
            Check(f"{label}, least correlation", one.corrwith(other).min(skipna=False), 0.95, at_least=True),
            Check(f"{label}, RMS, %, worst", np.abs(percent_off(one.std(), other.std())).max(), 10),
        ]

    def draw(figure: Figure) -> None:
        labels = {"ws1_shift_mm": "Shift, mm", "ws1L_Q_kN": "Q, kN", "body_front_ay_m_s2": "Body lateral, m/s²"}
        for axes, (name, label) in zip(figure.subplots(3, sharex=True), labels.items(), strict=True):
            axes.plot(distance, theirs[name], "k", label="ORVD")
            axes.plot(distance, ours[name], "C1--", label="railwear")
            axes.set(ylabel=label, xlim=(90, 250))
        axes.set_xlabel("Distance, m")
        figure.legend(handles=axes.lines, loc="outside upper center", ncols=2)
        figure.set_figheight(4.4)

    return Comparison(checks, draw=draw)
