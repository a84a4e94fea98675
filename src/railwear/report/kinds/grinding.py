"""A grinding study: the lives, a page for each rail, the trade-offs, and how far the gain can be trusted."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from railwear.report.blocks import OPTIMISED, ORIGINAL, Block, Heading, Picture, Table, Text, grid
from railwear.report.learning import plain_log_ticks
from railwear.simulation.grinding import head_top
from railwear.simulation.life import MOST_GRINDINGS
from railwear.simulation.request import Arrays
from railwear.simulation.traffic import shares
from railwear.studies.grinding.deliverables import GRINDINGS, removal, roles, shapes
from railwear.studies.grinding.study import TRADE_OFFS, GrindingStudy
from railwear.wear.bins import on_profile
from railwear.wear.passage import SIDES

_STYLES = {"baseline": ("new profile", ORIGINAL), "optimised": ("targets", OPTIMISED)}
_COLUMNS = ("New profile", "Targets")
_MEASURES = TRADE_OFFS | {
    "grindings": "grindings, the first included",
    "worn_mm2_per_mt": "worn off [mm\N{SUPERSCRIPT TWO} per Mt]",
    "left_wear_life_mt": "left rail to its wear limit, at its mean rate [Mt]",
    "right_wear_life_mt": "right rail, likewise [Mt]",
    "crack_mm": "deepest crack between grindings [mm], at least 0.1",
    "shakedown_index": "highest mean shakedown index",
    "conicity": "equivalent conicity at 3 mm",
    "safety_share": "share of the nearest safety limit",
}
_ASSUMED = {
    "growth_mm": "crack growth",
    "layer_mm": "damaged layer",
    "least_depth_mm": "least grinding depth",
    "limit_mm": "crack limit",
}


def blocks(study: GrindingStudy, summary: dict[str, Any]) -> Iterator[Block]:
    optimum, lives = summary["optimum"], {}
    for name in _STYLES:
        with np.load(study.folder / "optimum" / f"{name}_life.npz") as archive:
            lives[name] = dict(archive)
    yield Text(_verdict(optimum), stressed=True)
    yield Text(study.settings.simulation.wear.note)
    rows = {
        "life [Mt]": optimum["life_mt"],
        "grinding interval [Mt]": optimum["interval_mt"],
    } | {label: optimum["measures"][name] for name, label in _MEASURES.items()}
    yield Table(
        "Grinding back to the new profile, and to the targets. Areas are of both rails.",
        ("", *_COLUMNS),
        [(label, *pair.values()) for label, pair in rows.items()],
    )
    grindings = optimum["measures"]["grindings"]
    if max(grindings.values()) > MOST_GRINDINGS:
        yield Text(f"Only {MOST_GRINDINGS} intervals are simulated; beyond them the rails wear on at their mean rate.")
    if grindings["optimised"] < 2:
        yield Text("The rails are ground only once, so the later grinding that is shown and exported is the first.")
    yield _lives(study, optimum, lives)
    for side, role in enumerate(roles(study)):
        yield Heading(f"The {role}")
        yield _rail_page(study, side, lives)
        yield Table(
            f"Metal to remove. The template is optimum/{SIDES[side]}_rail.csv (also .prr, .ban, .dxf), and the "
            f"depths are in {SIDES[side]}_removal_by_position.csv and {SIDES[side]}_removal_by_angle.csv.",
            ("Grinding", "Deepest [mm]", "Area [mm\N{SUPERSCRIPT TWO}]", "kg per metre"),
            [(name, *totals.values()) for name, totals in optimum["removal"][SIDES[side]].items()],
        )
    yield Heading("Trade-offs")
    yield _trade_offs(study)
    if "robustness" in optimum:
        yield Heading("How far the gain holds")
        yield Table(
            "Mean lives [Mt] on the fresh tracks. Every grinding of either design has a new random error.",
            ("Error \N{PLUS-MINUS SIGN} mm", *_COLUMNS, "Ratio", "Share of the gain left"),
            [
                (row["tolerance_mm"], *_with_ratio(row["life_mt"]), row["share_of_gain_left"])
                for row in optimum["robustness"]
            ],
        )
    if "assumptions" in optimum:
        yield Table(
            "Lives [Mt] on the first fresh track with one assumption changed. Where cracks become more "
            "harmful, each design may halve its interval.",
            ("Assumption", "Times", *_COLUMNS, "Ratio"),
            [
                (_ASSUMED.get(row["assumption"], "as set"), row["factor"], *_with_ratio(row["life_mt"]))
                for row in optimum["assumptions"]
            ],
        )


def _with_ratio(life: dict[str, float]) -> tuple[float, float, float | None]:
    old, new = life["baseline"], life["optimised"]
    return old, new, round(new / old, 2) if old else None


def _verdict(optimum: dict[str, Any]) -> str:
    (old, new, ratio), interval = _with_ratio(optimum["life_mt"]), optimum["interval_mt"]
    text = f"At its own best interval, {interval['baseline']:.3g} Mt, the new profile gives a life of {old:.0f} Mt."
    if optimum["improved"]:
        where = "on irregularities that the search never saw" if optimum["fresh_tracks"] else "on this track"
        text += f" Ground to the targets every {interval['optimised']:.3g} Mt, the rails last {new:.0f} Mt {where}"
        text += f": {ratio} times as long."
    if optimum["baseline_breaks"]:
        text += f" The new profile itself breaks these constraints: {', '.join(optimum['baseline_breaks'])}."
    return f"{optimum['verdict']} {text}"


def _lives(study: GrindingStudy, optimum: dict[str, Any], lives: dict[str, Arrays]) -> Picture:
    figure, axes = grid(1, 3, 3.2)
    used, crack, scan = axes.flat
    for name, (label, colour) in _STYLES.items():
        life = lives[name]
        for side, style in enumerate(("-", ":")):
            line = {"color": colour, "linestyle": style, "label": f"{label}, {SIDES[side]}"}
            used.plot(life["tonnes"] / 1e6, 100 * life["used"][:, side], **line)
            crack.plot(life["tonnes"] / 1e6, 1e3 * life["crack"][:, side], **line)
        scan.plot(
            optimum["interval_mt"][name], optimum["life_mt"][name], "o", color=colour, label=f"{label}, fresh tracks"
        )
    used.set(xlabel="traffic [Mt]", ylabel="wear limit used [%]", ylim=(0, 105))
    crack.set(xlabel="traffic [Mt]", ylabel="deepest crack [mm]")
    scan.plot(*optimum["baseline_scan"].values(), ".-", color=ORIGINAL, label="new profile, searched track")
    scan.set(xlabel="grinding interval [Mt]", ylabel="life [Mt]", xscale="log", ylim=(0, None))
    plain_log_ticks(scan.xaxis)
    used.legend(fontsize="small", loc="upper left")
    scan.legend(fontsize="small", loc="lower right")
    return Picture("life", figure, "One whole life of each design, and the search for the baseline's interval.")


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
    weights = shares(study.settings.simulation.traffic)
    for key, (label, colour) in _STYLES.items():
        y, _, cracks, damage = lives[key][f"later_{name}_before"]
        crack.plot(1e3 * y - middle, damage, color=colour, label=label)
        crack.fill_between(1e3 * y - middle, damage, damage + 1e3 * cracks, color=colour, alpha=0.4, linewidth=0)
        ground = shapes(lives[key], "first", name)[1]
        top, mean = head_top(ground), on_profile(weights @ lives[key]["shakedown"][:, side], ground)
        index.plot(1e3 * ground.y[top] - middle, mean[top], color=colour)
    depth.set(ylabel="depth [mm]")
    crack.set(ylabel="damage,\ncrack [mm]")
    index.set(ylabel="shakedown\nindex", xlabel="from the middle of the new head [mm], gauge side on the left")
    for axis in (depth, crack):
        axis.legend(fontsize="small", ncols=2)
    caption = (
        "Before and after the first grinding; the depth to grind off; the damage that a later grinding finds, with "
        "any crack shaded above it; and the wheels' mean positive shakedown index on the newly ground rail."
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
        "Every point was simulated; optimum/trade_offs.csv lists them. The recommended design is chosen by its life, "
        "which also depends on where the metal goes, so it need not lie on the front."
    )
    return Picture("trade_offs", figure, caption)
