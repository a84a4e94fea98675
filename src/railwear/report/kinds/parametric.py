"""A parametric study: the better design, its gain and its price, and each measure against each parameter."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from railwear.pipeline.dataset import Dataset
from railwear.report.blocks import OPTIMISED, ORIGINAL, Block, Heading, Picture, Table, Text, grid
from railwear.report.learning import plain_log_ticks
from railwear.studies.parametric.measures import MEASURES
from railwear.studies.parametric.study import ParametricStudy
from railwear.wear.bins import BIN
from railwear.wear.passage import SIDES

_NOTABLE_RISE = 0.05
_AT_AN_END = 0.02  # of a range
_MOST_COLUMNS, _MOST_ROWS = 6, 4
_HIGHER_IS_NO_PRICE = ("life_mt", "patch_area_mm2", "conicity_3mm", "hunting_share")


def blocks(study: ParametricStudy, summary: dict[str, Any]) -> Iterator[Block]:
    optimum = summary["optimum"]
    present, best = optimum["measures"].values()
    yield Text(_verdict(study, optimum), stressed=True)
    yield from map(Text, _qualifications(study, optimum))
    yield Table(
        "The parameters, in the units of the keys that they set. optimum/case.yaml is the optimum as a case.",
        ("Parameter", "Sets", "From", "To", "As it stands", "Optimum"),
        [
            (name, ", ".join(one.sets), *one.range, optimum["present_design"][name], optimum["design"][name])
            for name, one in study.space.parameters.items()
        ],
    )
    if present and best:
        yield Table(
            "Every measure of both designs, as simulated.",
            ("Measure", "Name", "As it stands", "Optimum", "Change %"),
            [
                (measure.label, name, present[name], best[name], _change_pct(present[name], best[name]))
                for name, measure in MEASURES.items()
                if name in best
            ],
        )
        yield _across_the_rails(study, np.array(optimum["point"]))
    yield Heading("Each measure against each parameter")
    yield _scatter(study, summary)


def _change_pct(before: float, after: float) -> float | None:
    return round(100 * (after - before) / abs(before), 1) if before else None


def _verdict(study: ParametricStudy, optimum: dict[str, Any]) -> str:
    present, best = optimum["measures"].values()
    if optimum["breaks"]:
        return f"No design was found that keeps to {' and '.join(optimum['breaks'])}. Widen the ranges or the limits."
    label, design = study.outputs["objective"].label, _listed(optimum["design"])
    if not present:
        return f"The case as it stands cannot be run. With {design}, the {label} is {best['objective']:.4g}."
    change = f"the {label} goes from {present['objective']:.4g} to {best['objective']:.4g}"
    if optimum["present_breaks"]:
        broken = " and ".join(optimum["present_breaks"])
        return f"The case as it stands breaks {broken}. With {design} all limits hold, and {change}."
    sign = -1 if study.settings.objective.maximise else 1
    if sign * (present["objective"] - best["objective"]) <= 1e-6 * abs(present["objective"]):
        return f"Keep the case as it stands: no design in these ranges was shown to have a better {label}."
    fresh = optimum.get("fresh_tracks", {})
    if "gain_pct" not in fresh:
        return f"With {design}, {change}. That was not checked on other random irregularities."
    low, high = fresh["gain_interval_pct"]
    gain = f"{fresh['gain_pct']:.1f} % (95 % interval {low:.1f} to {high:.1f} %)"
    if low <= 0:
        return f"Keep the case as it stands. With {design}, {change}, but on other irregularities the gain is {gain}."
    return f"With {design}, {change}. On {fresh['count']} other irregularities the gain is {gain}."


def _listed(design: dict[str, float]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {value:.5g}" for name, value in design.items())


def _qualifications(study: ParametricStudy, optimum: dict[str, Any]) -> Iterator[str]:
    """The price of the optimum, and what would overturn it."""
    present, best = optimum["measures"].values()
    if not optimum["present_is_in_the_ranges"]:
        yield "The case as it stands lies outside the ranges, so the search's baseline is the nearest design in them."
    if not (present and best and optimum["improved"]):
        return
    rises = [
        f"{MEASURES[name].label} from {present[name]:.4g} to {best[name]:.4g}"
        for name in best
        if name not in ("objective", study.settings.objective.measure)
        and not name.endswith(_HIGHER_IS_NO_PRICE)
        and best[name] - present[name] > _NOTABLE_RISE * abs(present[name])
    ]
    yield f"The price is a rise in: {'; '.join(rises)}." if rises else f"No harm rises by over {_NOTABLE_RISE:.0%}."
    if optimum["held_back_by"]:
        yield f"Better designs broke {' or '.join(optimum['held_back_by'])}, so the optimum may lie at that limit."
    fresh = optimum.get("fresh_tracks", {})
    for name, count in fresh.get("breaks", {}).items():
        yield f"On {count} of {fresh['count']} other irregularities the optimum breaks {name}."
    places = zip(study.variables, optimum["point"], strict=True)
    if at_ends := [name.replace("_", " ") for name, place in places if min(place, 1 - place) < _AT_AN_END]:
        yield f"At an end of its range, so that a wider range may change the answer: {', '.join(at_ends)}."


def _across_the_rails(study: ParametricStudy, point: np.ndarray) -> Picture:
    figure, axes = grid(2, 2, 2.4, sharex=True, sharey="row")
    designs = {"as it stands": (study.space.present, ORIGINAL), "optimum": (study.space.case(point), OPTIMISED)}
    for label, (case, colour) in designs.items():
        arrays = study.cache.needed(study.request_for(case), label)
        for row, values in zip(axes, (1e9 * arrays["wear_across"], 1e6 * arrays["damage_across"]), strict=True):
            for axis, across in zip(row, values, strict=True):
                axis.plot(1e3 * BIN * (np.arange(across.size) + 0.5), across, color=colour, label=label)
    for side, rail in enumerate(SIDES):
        axes[0, side].set_title(f"{rail} rail")
        axes[1, side].set_xlabel("along the outline, from the foot of the gauge face [mm]")
    axes[0, 0].set_ylabel("wear [nm]")
    axes[1, 0].set_ylabel("damage [millionths]")
    axes[0, 1].legend()
    return Picture("across_the_rails", figure, "Wear and fatigue damage of one passage, as means along the track.")


def _scatter(study: ParametricStudy, summary: dict[str, Any]) -> Picture:
    data, optimum = Dataset.read(study.folder / "dataset.csv").succeeded, summary["optimum"]
    indices = summary["sobol"]["objective"]
    variables = sorted(study.variables, key=lambda name: -indices[name]["ST"] if indices else 0)[:_MOST_COLUMNS]
    outputs = [name for name, output in study.outputs.items() if not output.supporting][:_MOST_ROWS]
    kept = np.ones(len(data), bool)
    for excess in study.constraints(data.points, {name: data[name] for name in study.outputs}).values():
        kept &= excess <= 0
    figure, axes = grid(len(outputs), len(variables), 2.8, sharex="col", sharey="row")
    marked = (("present", "present_design", "s", "black"), ("optimum", "design", "*", OPTIMISED))
    for output, row in zip(outputs, axes, strict=True):
        for name, axis in zip(variables, row, strict=True):
            axis.plot(data[name][kept], data[output][kept], ".", color="#1f4e79", label="sample")
            axis.plot(data[name][~kept], data[output][~kept], "x", color=ORIGINAL, ms=4, label="breaks a constraint")
            for which, design, marker, colour in marked:
                if (measures := optimum["measures"][which]) and optimum[design][name] is not None:
                    axis.plot(optimum[design][name], measures[output], marker, color=colour, ms=9, label=which)
        row[0].set_ylabel(study.settings.objective.measure if output == "objective" else output)
    for name, axis in zip(variables, axes[-1], strict=True):
        axis.set_xlabel(name.replace("_", " "))
        if study.space.parameters[name].logarithmic:
            axis.set_xscale("log")
            plain_log_ticks(axis.xaxis)
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    return Picture("samples", figure, "The samples, with the parameters in the order of their effect on the objective.")
