"""Comparisons with CONTACT, Kalker and Vollebregt's exact half-space code."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from railwear.contact.single import solved_patches
from railwear.validation.cases import EXTRACTS, read_cases, solve_table
from railwear.validation.comparison import Check, Comparison, percent_off, percentiles
from railwear.validation.contact import WheelRailCase
from railwear.wear.archard import make_law, strip_wear
from railwear.wear.settings import WearChart, WearSettings

_FINEST = "full_0.1"


def compare_hertz() -> Comparison:
    """Elliptical patches under creepage and spin."""
    path = EXTRACTS / "contact_hertz.csv"
    exact, ours = pd.read_csv(path), solve_table("hertz", path)
    limit = exact["mu"] * exact["N_N"]
    force = 100 * np.hypot(ours["Fx_N"] - exact["ref_Fx_N"], ours["Fy_N"] - exact["ref_Fy_N"]) / limit
    power = percent_off(ours["wear_work_W"], exact["ref_Pbalance_W"])

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        saturation = np.hypot(exact["ref_Fx_N"], exact["ref_Fy_N"]) / limit
        for kind in exact["kind"].unique():
            chosen = exact["kind"] == kind
            left.plot(saturation[chosen], force[chosen], ".", label=kind.replace("_", " "))
            right.semilogx(exact["ref_Pbalance_W"][chosen], power[chosen], ".")
        left.set(xlabel="CONTACT's creep force / μN", ylabel="Force error, % of μN")
        right.set(xlabel="CONTACT's frictional power, W", ylabel="Power error, %")
        figure.legend(loc="outside upper center", ncols=5)

    checks = percentiles("Force, % of μN", force, {50: 2, 95: 8, 100: None})
    return Comparison(checks + percentiles("Power, %", power, {50: 3, 95: 15, 100: None}), draw=draw)


def compare_manchester_contact() -> Comparison:
    """Case A-2.2 of the Manchester contact benchmark, with the catalogue's S1002 and 60E1 in place of its profiles."""
    return Comparison(_manchester_checks(EXTRACTS / "contact_manchester.csv"))


def compare_manchester_own_profiles(folder: Path) -> Comparison:
    """The same on the benchmark's own profiles, with a plot of the frictional work across the rail."""
    return Comparison(_manchester_checks(folder / "mbench_a22.csv"), draw=lambda figure: _draw_strips(figure, folder))


def _finest_grid(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype={"case": str}).query(f"method == '{_FINEST}'")


def _manchester_checks(path: Path) -> list[Check]:
    exact = _finest_grid(path).set_index(["case", "side"])
    ours = solve_table("wheel-rail", path).set_index(["case", "side"]).loc[exact.index]
    force = np.hypot(ours["Fx_tr_N"] - exact["Fx_tr_N"], ours["Fy_tr_N"] - exact["Fy_tr_N"])
    centre = ours["y_pcentre_tr_mm"] - exact["y_pcentre_tr_mm"]
    checks: list[Check] = []
    for name, errors, median, tail in (
        ("Force, % of μFz", 100 * force / (exact["mu"] * exact["Fz_N"]), 3, 15),
        ("Area, %", percent_off(ours["area_mm2"], exact["area_mm2"]), 6, 20),
        ("Power, %", percent_off(ours["wear_work_W"], exact["Pbalance_W"]), 5, 20),
        ("Pressure centre, mm", centre, 0.3, 2),
    ):
        checks += percentiles(name, errors, {50: median, 90: tail, 100: None})
    return checks


def _work_across(case: WheelRailCase, folder: Path) -> list[tuple[np.ndarray, np.ndarray]]:
    """Per patch: each strip's track y [mm] and the frictional work [N/mm] that the wear law gives it."""
    contact, rail = case.press(folder)[0], case.laid_rail(folder)
    law = make_law(WearSettings(chart=WearChart(mild=1, severe=1, oxidative=1, seizure=1)))
    return [
        (
            1e3 * case.sign * np.interp(patch["rail_arc"] + patch["offset"], rail.arc, rail.y),
            1e-3 * case.mu * strip_wear(contact, p, law),
        )
        for p, patch in enumerate(solved_patches(contact))
    ]


def _draw_strips(figure: Figure, folder: Path) -> None:
    wheels = _finest_grid(folder / "mbench_a22.csv").set_index(["case", "side"])
    strips = _finest_grid(folder / "mbench_a22_strips.csv")
    cases = read_cases("wheel-rail", folder / "mbench_a22.csv").values()
    by_wheel = {(case.case, case.side): case for case in cases if isinstance(case, WheelRailCase)}
    groups = strips.groupby(["y_ws_mm", "case", "side"])
    figure.set_figheight(4.4)
    for axes, ((shift, name, side), exact) in zip(figure.subplots(2, 4).flat, groups, strict=False):
        wheel = wheels.loc[str(name)].loc[str(side)]
        work = exact["fric_work_N_per_mm"] * wheel["Pbalance_W"] / wheel["Plocal_W"]
        axes.plot(exact["y_tr_mm"], work, "k", label="CONTACT")
        for y, ours in _work_across(by_wheel[str(name), str(side)], folder):
            axes.plot(y, ours, "C1.-", label="railwear")
        axes.set(title=f"{shift} mm, {side}", ylim=(0, None))
        axes.locator_params(nbins=3)
    figure.legend(handles=figure.axes[0].lines[:2], loc="outside upper center", ncols=2)
    figure.supxlabel("Track y, mm")
    figure.supylabel("Frictional work, N mm per mm²")
