"""A grinding study: the decision, what it gains and costs, how far that holds, and a page for each rail."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from railwear.pipeline.laws import law_verdict
from railwear.report.blocks import OPTIMISED, ORIGINAL, Block, Heading, Picture, Table, Text, grid
from railwear.report.learning import plain_log_ticks
from railwear.simulation.cracks import CENTRAL
from railwear.simulation.ground_life import GRINDINGS
from railwear.simulation.history import History
from railwear.simulation.operation import LONGEST_LIFE_YEARS
from railwear.simulation.request import Arrays
from railwear.studies.grinding.deliverables import removal, roles, shapes
from railwear.studies.grinding.study import TRADE_OFFS, GrindingStudy
from railwear.wear.passage import SIDES

_STYLES = {"baseline": ("regrinding", ORIGINAL), "optimised": ("recommended", OPTIMISED)}
_PLANS = {
    "untouched": "leaving the rails alone",
    "baseline": "regrinding to the new profile",
    "design": "the best design",
}
_GROWTHS = ("slow", "central", "fast")
_MEASURES = {
    "left_grindings": "grindings of the left rail",
    "right_grindings": "grindings of the right rail",
    "left_limit_used_pct": "wear limit used at the end, left rail [%]",
    "right_limit_used_pct": "wear limit used at the end, right rail [%]",
    **TRADE_OFFS,
    "crack_mm": "deepest crack [mm]",
    "shakedown_index": "highest mean shakedown index",
    "conicity": "equivalent conicity at 3 mm",
    "safety_share": "share of the nearest safety limit",
    "hunting_share": "share of the hunting limit",
}
_CHANGES = {
    "cut": "the way of cutting",
    "intervals": "an interval for each rail",
    "shape": "the targets' shape",
}
_ASSUMED = {
    "layer_mm": "damaged layer",
    "limit_mm": "crack limit",
    "least_depth_mm": "least grinding depth",
    "tolerance_mm": "grinding error",
}


def blocks(study: GrindingStudy, summary: dict[str, Any]) -> Iterator[Block]:
    optimum, lives = summary["optimum"], {}
    for name in _STYLES:
        with np.load(study.folder / "optimum" / f"{name}_life.npz") as archive:
            lives[name] = dict(archive)
    yield Text(f"{_decision(study, optimum)} {_gain(optimum)}", stressed=True)
    yield Text(_price(optimum))
    yield Text(_doubts(study, optimum))
    yield from _plan_tables(optimum)
    if "sources" in optimum:
        yield Table(
            "Where the gain comes from: from regrinding to the design, one change after another, at central growth.",
            ("Change", "Life [Mt]", "Times the life before it"),
            [(_CHANGES[row["change"]], round(row["life_mt"]), _ratio(row)) for row in optimum["sources"]],
        )
    yield _lives(optimum, lives)
    for side, role in enumerate(roles(study)):
        yield Heading(f"The {role}")
        yield _rail_page(study, side, lives)
        yield Table(
            f"Metal to remove. The template is optimum/{SIDES[side]}_rail.csv (also .prr, .ban, .dxf), and the "
            f"depths are in {SIDES[side]}_removal_by_position.csv and {SIDES[side]}_removal_by_angle.csv.",
            ("Grinding", "Deepest [mm]", "Area [mm\N{SUPERSCRIPT TWO}]", "kg per metre"),
            [(name, *np.round([*totals.values()], 3)) for name, totals in optimum["removal"][SIDES[side]].items()],
        )
    yield Heading("Trade-offs")
    yield _trade_offs(study)
    if "assumptions" in optimum:
        yield Heading("Under other assumptions")
        yield Table(
            "Lives [Mt] on the first fresh draw, at central growth, with one assumption changed and the same plans.",
            ("Assumption", "Times", *(_PLANS[optimum[key]].capitalize() for key in ("rival", "choice")), "Ratio"),
            [
                (_ASSUMED[row["assumption"]], row["factor"], round(rival), round(chosen), round(chosen / rival, 2))
                for row in optimum["assumptions"]
                for rival, chosen in [row["life_mt"]]
            ],
        )


def _ratio(gain: dict[str, float]) -> str:
    return f"{gain['ratio']:.2f} ({gain['low']:.2f} to {gain['high']:.2f})"


def _decision(study: GrindingStudy, optimum: dict[str, Any]) -> str:
    choice, plan = optimum["choice"], optimum["plans"][optimum["choice"]]
    if choice == "untouched":
        return f"Leave the rails alone. The best design found {optimum['objection']}."
    visits = [
        f"the {role} " + (f"every {interval:.0f} Mt" if interval else "once" if grindings >= 0.5 else "not at all")
        for side, role in zip(SIDES, roles(study), strict=True)
        for interval, grindings in [(plan["interval_mt"][side], plan["measures"][f"{side}_grindings"])]
    ]
    if choice == "baseline":
        return f"Grind back to the new profile: {' and '.join(visits)}. The best design found {optimum['objection']}."
    way = "only the cracked band and what stands above the target" if plan["cut"] == "band" else "the whole head"
    return f"Grind to the targets: {' and '.join(visits)}. Cut {way}."


def _gain(optimum: dict[str, Any]) -> str:
    plan = optimum["plans"][optimum["choice"]]
    mt, years, end = (plan[key][CENTRAL] for key in ("life_mt", "life_years", "ended_by"))
    life = f"{mt:.0f} Mt, or {years:.0f} years" if end else f"more than {LONGEST_LIFE_YEARS} years ({mt:.0f} Mt)"
    return (
        f"The rails then last {life}, at central crack growth. Over the whole range of growth that is "
        f"{_ratio(optimum['gain'])} times the life of {_PLANS[optimum['rival']]}; the interval is at 95 %, from "
        f"{optimum['fresh_tracks']} fresh draws of irregularities and grinding errors."
    )


def _price(optimum: dict[str, Any]) -> str:
    def effort(name: str) -> str:
        plan = optimum["plans"][name]
        cuts, years = sum(plan["measures"][f"{side}_grindings"] for side in SIDES), plan["life_years"][CENTRAL]
        return f"{cuts:.0f} grindings of one rail in {years:.0f} years" if cuts else "no grinding"

    return f"The price: {effort(optimum['choice'])}, against {effort(optimum['rival'])} for {_PLANS[optimum['rival']]}."


def _doubts(study: GrindingStudy, optimum: dict[str, Any]) -> str:
    """What would overturn the decision."""
    plans, found = optimum["plans"], []
    for number, growth in enumerate(_GROWTHS):
        best = max(plans, key=lambda name: plans[name]["life_mt"][number])
        ratio = plans[best]["life_mt"][number] / plans[optimum["choice"]]["life_mt"][number]
        if ratio >= 1.005:
            found.append(f"At {growth} growth, {_PLANS[best]} lasts {ratio:.2f} times as long.")
    found = found or ["No other of the plans below lasts longer at any rate of crack growth."]
    for row in optimum.get("assumptions", []):
        if row["life_mt"][1] < row["life_mt"][0]:
            found.append(f"It loses if the {_ASSUMED[row['assumption']]} is {row['factor']:g} times that assumed.")
    if "other_laws" in optimum:
        found.append(law_verdict(optimum["other_laws"]))
    return f"What would overturn it: {' '.join(found)} {study.settings.simulation.wear.note}"


def _plan_tables(optimum: dict[str, Any]) -> Iterator[Table]:
    plans = optimum["plans"].values()
    names, rows = [_PLANS[name].capitalize() for name in optimum["plans"]], []
    for number, growth in enumerate(_GROWTHS):
        rows += [
            (f"{growth}: life [Mt]", *(round(plan["life_mt"][number]) for plan in plans)),
            (f"{growth}: life [years]", *(round(plan["life_years"][number], 1) for plan in plans)),
            (f"{growth}: ended by", *(plan["ended_by"][number] or "nothing yet" for plan in plans)),
        ]
    factors = ", ".join(f"{factor:g}" for factor in optimum["growth_factors"])
    yield Table(f"Lives with cracks that grow at {factors} times the central rate.", ("Crack growth", *names), rows)
    rows = [(f"interval of the {side} rail [Mt]", *(plan["interval_mt"][side] for plan in plans)) for side in SIDES]
    rows += [(label, *(plan["measures"][name] for plan in plans)) for name, label in _MEASURES.items()]
    yield Table("Over a life, at central growth. Areas are of both rails.", ("", *names), rows)


def _lives(optimum: dict[str, Any], lives: dict[str, Arrays]) -> Picture:
    figure, axes = grid(1, 3, 3.2)
    used, crack, scan = axes.flat
    for name, (label, colour) in _STYLES.items():
        history = History(lives[name])
        for side, style in enumerate(("-", ":")):
            line = {"color": colour, "linestyle": style, "label": f"{label}, {SIDES[side]}"}
            used.plot(history.tonnes / 1e6, 100 * history.limit_shares(side)[:-1].max(axis=0), **line)
            crack.plot(history.tonnes / 1e6, 1e3 * lives[name]["cracks"][:, CENTRAL, 0, side], **line)
    used.set(xlabel="traffic [Mt]", ylabel="wear limit used [%]", ylim=(0, 105))
    crack.set(xlabel="traffic [Mt]", ylabel="deepest crack so far [mm]")
    scanned = optimum["baseline_scan"]
    for growth, style, column in zip(_GROWTHS, (":", "-", "--"), np.transpose(scanned["life_mt"]), strict=True):
        scan.plot(scanned["interval_mt"], column, f".{style}", color=ORIGINAL, label=f"{growth} growth")
    scan.set(xlabel="interval of regrinding [Mt]", ylabel="life [Mt]", xscale="log", ylim=(0, None))
    plain_log_ticks(scan.xaxis)
    used.legend(fontsize="small", loc="lower right")
    scan.legend(fontsize="small", loc="lower left")
    return Picture("life", figure, "One whole life of each plan, and the search for the best interval of regrinding.")


def _rail_page(study: GrindingStudy, side: int, lives: dict[str, Arrays]) -> Picture:
    name, middle = SIDES[side], 1e3 * study.simulator.targets[side].middle
    figure, axes = grid(4, 1, 2.0, sharex=True, height_ratios=(3.2, 1, 1, 1))
    shape, depth, crack, index = axes.flat
    before, after = shapes(lives["optimised"], "first", name)
    outlines = {"new": (study.simulator.unworn[side], ORIGINAL, ":"), "found": (before, "black", "-")}
    for label, (rail, colour, style) in (outlines | {"ground": (after, OPTIMISED, "-")}).items():
        shape.plot(1e3 * rail.y - middle, 1e3 * rail.z, style, color=colour, linewidth=1.1, label=label)
    shape.set(ylabel="z [mm]", ylim=(1e3 * before.z.min() + 26, 1e3 * study.simulator.unworn[side].z.min() - 1))
    shape.legend(loc="lower center", ncols=3)
    for grinding, style in zip(GRINDINGS, ("-", "--"), strict=True):
        cut = removal(*shapes(lives["optimised"], grinding, name))
        depth.plot(cut["y_mm"] - middle, cut["depth_mm"], style, color=OPTIMISED, label=f"{grinding} grinding")
    for key, (label, colour) in _STYLES.items():
        y, cracks, damage = lives[key][f"later_{name}_cracks"]
        crack.plot(1e3 * y - middle, damage, color=colour, label=label)
        crack.fill_between(1e3 * y - middle, damage, damage + 1e3 * cracks, color=colour, alpha=0.4, linewidth=0)
        index.plot(1e3 * y - middle, lives[key]["shakedown"][side], color=colour)
    depth.set(ylabel="depth [mm]")
    crack.set(ylabel="damage,\ncrack [mm]")
    index.set(ylabel="shakedown\nindex", xlabel="from the middle of the new head [mm], gauge side on the left")
    for axis in (depth, crack):
        axis.legend(fontsize="small", ncols=2)
    caption = (
        "Before and after the first grinding; the depth to grind off; the damage that a later grinding finds, with "
        "any crack shaded above it; and the wheels' mean positive shakedown index over the life."
    )
    return Picture(f"{name}_rail", figure, caption)


def _trade_offs(study: GrindingStudy) -> Picture:
    table, names = pd.read_csv(study.folder / "optimum" / "trade_offs.csv"), list(TRADE_OFFS)
    groups = (
        ("breaks a constraint", ~table["within_constraints"], {"marker": "x", "color": "#d1d5db"}),
        ("beaten", table["within_constraints"] & ~table["on_front"], {"marker": ".", "color": ORIGINAL}),
        ("Pareto front", table["on_front"], {"marker": "o", "color": "#0072b2", "markersize": 4}),
        ("recommended", table["recommended"], {"marker": "*", "color": OPTIMISED, "markersize": 13}),
    )
    figure, axes = grid(1, 3, 3.4)
    for axis, x, y in zip(axes.flat, names, names[1:] + names[:1], strict=True):
        for label, rows, style in groups:
            axis.plot(table[x][rows], table[y][rows], linestyle="", label=label, **style)
        axis.set(xlabel=TRADE_OFFS[x], ylabel=TRADE_OFFS[y])
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    caption = (
        "Every point was simulated, at the central crack growth; optimum/trade_offs.csv lists them. A design is "
        "chosen by its life, which also depends on where the metal goes, so it need not lie on the front."
    )
    return Picture("trade_offs", figure, caption)
