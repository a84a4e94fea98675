"""An alignment study: the better curve, wear against radius and chainage, and how the surrogates compare."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from railwear.pipeline.dataset import Dataset
from railwear.pipeline.laws import law_verdict
from railwear.report.blocks import ORIGINAL, Block, Heading, Picture, Table, Text, grid
from railwear.report.learning import plain_log_ticks
from railwear.report.route_wear import RAIL_COLOURS
from railwear.simulation.history import History
from railwear.simulation.request import Arrays
from railwear.studies.alignment.simulation import MARGIN_M
from railwear.studies.alignment.study import AlignmentStudy

_CURVES_SHOWN = 4
_LAYOUT = {
    "radius_m": "Radius [m]",
    "transition_m": "Each transition [m]",
    "circle_length_m": "Circle [m]",
    "cant_mm": "Cant [mm]",
    "deficiency_mm": "Cant deficiency [mm]",
    "straights_m": "Straights [m]",
    "between_end_points_m": "Between the end points [m]",
    "outer_wear_mm": "Outer rail, worst W [mm]",
    "inner_wear_mm": "Inner rail, worst W [mm]",
}


def blocks(study: AlignmentStudy, summary: dict[str, Any]) -> Iterator[Block]:
    optimum, objective = summary["optimum"], study.settings.objective
    yield Text(_verdict(study, summary), stressed=True)
    if optimum["improved"]:
        yield from map(Text, _price_and_doubts(study, optimum))
    else:
        yield Text(study.settings.simulation.wear.note)
    layouts = optimum["layouts"]
    yield Table(
        f"Two ways to turn by {objective.deflection_deg:g} degrees between the same end points, both simulated.",
        ("", "Baseline", "Optimum"),
        [(label, layouts["baseline"][key], layouts["optimum"][key]) for key, label in _LAYOUT.items()],
    )
    yield Heading("Wear and radius")
    data = Dataset.read(study.folder / "dataset.csv").succeeded
    yield _against_radius(data)
    shown = np.argsort(data["radius_m"])[np.linspace(len(data) - 1, 0, _CURVES_SHOWN).round().astype(int)]
    yield _worn_rails(
        study, {f"R {data['radius_m'][row]:.0f} m": study.sample(data.points[row]).arrays for row in shown}
    )
    if "direct_effects" in optimum:
        yield Table(
            "The ranking, checked: W's simulated span over each variable's range, with the others in the middle.",
            ("Output", "Variable", "Total Sobol index", "Simulated span [mm]"),
            [
                (study.outputs[name].label, variable.replace("_", " "), index.get("ST"), spans[variable])
                for name, spans in optimum["direct_effects"].items()
                for variable in sorted(spans, key=lambda variable: -(spans[variable] or 0))
                for index in [summary["sobol"][name].get(variable, {})]
            ],
        )
    yield Heading("How far to trust the predictions")
    yield from _trust(study, summary["surrogates"])


def _verdict(study: AlignmentStudy, summary: dict[str, Any]) -> str:
    optimum, design = summary["optimum"], summary["optimum"]["design"]
    if not optimum["improved"] or optimum["baseline"] is None:
        return "Keep the baseline: no curve was shown to wear significantly less."
    metal = study.settings.objective.measure == "lost_metal"
    what, unit = ("the metal lost between the end points", "kg") if metal else ("the worst wear", "mm")
    gain = ""
    if "gain_pct" in (fresh := optimum["fresh_tracks"]):
        least, most = fresh["gain_interval_pct"]
        gain = (
            f" On {fresh['count']} tracks that the search never saw, the gain is {fresh['gain_pct']:.1f} % "
            f"(95 % interval: {least:.1f} to {most:.1f} %)."
        )
    return (
        f"A radius of {design['radius_m']:.0f} m with {design['transition_m']:.0f} m transitions and "
        f"{design['cant_mm']:.0f} mm of cant cuts {what} in {summary['tonnage_mt']:.4g} Mt from "
        f"{optimum['baseline']:.3g} to {optimum['simulated']:.3g} {unit}.{gain}"
    )


def _price_and_doubts(study: AlignmentStudy, optimum: dict[str, Any]) -> Iterator[str]:
    before, after = (one["between_end_points_m"] - one["straights_m"] for one in optimum["layouts"].values())
    yield f"Price: {after:.0f} m of curved track in place of {before:.0f} m. Land and earthworks are not costed."
    yield (
        "What would overturn it: other speeds or vehicles, since the cant is chosen for these, or a life that is "
        f"ended by fatigue, which this objective leaves out. {law_verdict(optimum['other_laws'])} "
        f"{study.settings.simulation.wear.note}"
    )


def _against_radius(data: Dataset) -> Picture:
    figure, axes = grid(1, 2, 3.6, sharex=True)
    for axis, rail in zip(axes.flat, RAIL_COLOURS, strict=True):
        dots = axis.scatter(data["radius_m"], data[f"{rail}_wear_mm"], c=data["deficiency_mm"], s=14)
        stopped = data[f"{rail}_limit_used"] >= 1
        if stopped.any():
            axis.plot(
                data["radius_m"][stopped],
                data[f"{rail}_wear_mm"][stopped],
                "rx",
                label="renewed; summed over its rails",
            )
            axis.legend()
        axis.set(xlabel="radius [m]", ylabel="W [mm]", title=f"{rail} rail", xscale="log", yscale="log")
        plain_log_ticks(axis.xaxis)
        plain_log_ticks(axis.yaxis)
    figure.colorbar(dots, ax=axes, label="cant deficiency [mm]")
    return Picture("wear_against_radius", figure, "W = side / 2 + vertical wear at each sample's worst section.")


def _worn_rails(study: AlignmentStudy, curves: dict[str, Arrays]) -> Picture:
    figure, axes = grid(2, 2, 3.0)
    for side, rail in enumerate(RAIL_COLOURS):
        shape, along = axes[:, side]
        new = study.simulator.stock.laid(study.simulator.stock.track)[side]
        shape.plot(1e3 * (new.y - new.y.min()), 1e3 * new.z, color=ORIGINAL, linestyle=":", label="new")
        for label, arrays in curves.items():
            y, z = arrays["outlines"][-1, 0, side]
            shape.plot(1e3 * (y - new.y.min()), 1e3 * z, label=label, linewidth=1)
            wear = 1e3 * History(arrays).wear(side, study.simulator.tonnes).total
            along.stairs(wear, arrays["edges"] - arrays["edges"][0] - MARGIN_M, baseline=None)
        shape.set(xlabel="from the gauge face [mm]", ylabel="depth [mm]", title=f"{rail} rail", aspect="equal")
        shape.invert_yaxis()
        along.set(xlabel="from the start of the curve [m]", ylabel="W [mm]", ylim=(0, None))
    axes[0, 1].legend(loc="lower center")
    return Picture("worn_rails", figure, "Worn rails in mid-curve, and wear along the curve, by radius.")


def _trust(study: AlignmentStudy, surrogates: dict[str, Any]) -> Iterator[Block]:
    entries = {study.outputs[name].label: entry for name, entry in surrogates.items()}
    yield Table(
        "The chosen models' 90 % prediction intervals come from cross-validation; the test rows check them.",
        ("Output", "Model", "Slope of fit", "Interval \N{PLUS-MINUS SIGN} %", "Test rows inside %"),
        [
            (
                label,
                entry["chosen"],
                entry["models"][entry["chosen"]]["test_slope"],
                100 * float(np.expm1(entry["interval"]["half_width"])),
                100 * entry["interval"]["test_coverage"],
            )
            for label, entry in entries.items()
        ],
    )
    if rows := [
        (label, model, len(errors), float(np.mean(errors)), float(np.std(errors, ddof=1)), min(errors), max(errors))
        for label, entry in entries.items()
        for model, errors in entry.get("test_mape_pct_by_seed", {}).items()
    ]:
        header = ("Output", "Model", "Seeds", "Mean", "Standard deviation", "Least", "Most")
        yield Table("Test MAPE [%] over seeds. ann and pso_ann get equal arithmetic.", header, rows)
    if study.settings.surrogate.learning_curve:
        figure, axes = grid(1, 2, 2.8)
        for axis, (label, entry) in zip(axes.flat, entries.items(), strict=True):
            axis.plot(entry["learning_curve"]["training_rows"], entry["learning_curve"]["test_mape_pct"], "o-")
            axis.set(xlabel="training samples", ylabel="test MAPE [%]", title=label, ylim=(0, None))
        yield Picture("learning_curve", figure, "The chosen model's error against the number of samples.")
