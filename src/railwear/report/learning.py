"""What every study shows: its surrogates, its search and its Sobol indices."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, NullFormatter

from railwear.pipeline.dataset import Dataset
from railwear.pipeline.laws import law_verdict
from railwear.pipeline.sobol import LEAST_TEST_R2
from railwear.pipeline.stages import read_json
from railwear.pipeline.study import Study
from railwear.report.blocks import OPTIMISED, ORIGINAL, Block, Heading, Picture, Table, Text, grid

_MOST_FAILURES_SHOWN = 10
_COLUMNS = 3


def blocks(study: Study, summary: dict[str, Any]) -> Iterator[Block]:
    yield Heading("Surrogates")
    yield from _samples(study, summary)
    yield Table(
        "Scores on the test rows. The model is chosen by cross-validation on the training rows alone.",
        ("Output", "Model", "MAPE %", "R\N{SUPERSCRIPT TWO}", "Chosen"),
        [
            (
                study.outputs[output].label,
                model,
                scores["test_mape_pct"],
                scores["test_r2"],
                "yes" * (model == entry["chosen"]),
            )
            for output, entry in summary["surrogates"].items()
            for model, scores in entry["models"].items()
        ],
    )
    yield _predicted_against_simulated(study)
    if study.sample_count:
        yield Heading("Search")
        yield _search(study)
    yield Heading("What matters most")
    if ranked := {name: indices for name, indices in summary["sobol"].items() if indices}:
        yield _sobol(study, ranked)
    if unskilled := [study.outputs[name].label for name in summary["sobol"] if name not in ranked]:
        yield Text(
            f"No causes are ranked for {' or '.join(unskilled)}: the surrogate explains under {LEAST_TEST_R2:.0%} of "
            "the variance on the test rows. More samples may cure that."
        )


def other_laws(summary: dict[str, Any]) -> Iterator[Block]:
    """For a study that compared its two designs under them."""
    if found := summary["optimum"].get("other_laws"):
        yield Heading("Under the other wear laws")
        yield Text(law_verdict(found), stressed=not all(row["survives"] for row in found.values()))
        rows = [(law, row["baseline"], row["optimum"]) for law, row in found.items()]
        yield Table("The objective of both designs, simulated again.", ("Law", "Baseline", "Optimum"), rows)


def plain_log_ticks(axis: Axis) -> None:
    """Label a logarithmic axis without the mathematical text that the pages switch off."""
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:.4g}"))
    low, high = axis.get_view_interval()
    axis.set_minor_formatter(NullFormatter() if high > 12 * low else FuncFormatter(_two_and_five))


def _two_and_five(value: float, _: int) -> str:
    return f"{value:.4g}" if f"{value:e}"[0] in "25" else ""


def _samples(study: Study, summary: dict[str, Any]) -> Iterator[Block]:
    counts = summary["samples"]
    yield Text(f"{counts['simulated']} of {counts['requested']} samples gave results.")
    if counts["failed"]:
        failed = Dataset.read(study.folder / "dataset.csv").failed
        rows = list(zip(failed["sample"], failed["failure"], strict=True))[:_MOST_FAILURES_SHOWN]
        yield Table("Samples that failed; dataset.csv lists them all.", ("Sample", "Reason"), rows)


def _panels(count: int, height: float) -> tuple[Any, list[Any]]:
    columns = 2 if count in (1, 2, 4) else _COLUMNS
    figure, axes = grid(-(-count // columns), columns, height)
    for spare in axes.flat[count:]:
        spare.set_visible(False)
    return figure, list(axes.flat[:count])


def _predicted_against_simulated(study: Study) -> Picture:
    predictions = read_json(study.folder / "training.json")["test_predictions"]
    figure, axes = _panels(len(predictions), 4)
    for axis, (name, series) in zip(axes, predictions.items(), strict=True):
        simulated = series.pop("simulated")
        for (model, predicted), marker in zip(series.items(), "xo^sv+D*", strict=False):
            axis.plot(simulated, predicted, marker, label=model, markersize=4, fillstyle="none")
        axis.plot(*[[min(simulated), max(simulated)]] * 2, color=ORIGINAL, linewidth=1)
        axis.set(xlabel="simulated", ylabel="predicted", title=study.outputs[name].label)
        if study.outputs[name].logarithmic and max(simulated) > 5 * min(simulated):
            axis.loglog()
            plain_log_ticks(axis.xaxis)
            plain_log_ticks(axis.yaxis)
    axes[0].legend()
    return Picture("predicted_against_simulated", figure, "Predicted against simulated, on the test rows.")


def _search(study: Study) -> Picture:
    search, trials = read_json(study.folder / "search.json"), Dataset.read(study.folder / "verification.csv")
    figure, axes = grid(1, 2, 3.4)
    first, rounds = axes.flat
    generations = np.arange(1, len(search["best_history"]) + 1)
    first.plot(generations, search["mean_history"], color=ORIGINAL, label="population mean")
    first.plot(generations, search["best_history"], color=OPTIMISED, label="best")
    first.set(xlabel="generation", ylabel="predicted objective", title=f"First search ({search['method'].upper()})")
    if 0 < 20 * min(search["best_history"]) < max(search["mean_history"]):
        first.set_yscale("log")
        plain_log_ticks(first.yaxis)
    first.legend()

    number, simulated, kept = trials["round"], trials["objective_simulated"], trials.table["broken"].isna().to_numpy()
    rounds.plot(number, trials["objective_predicted"], "_", color="black", label="predicted")
    rounds.plot(number[kept], simulated[kept], "o", color=OPTIMISED, markersize=4, label="simulated")
    rounds.plot(number[~kept], simulated[~kept], "x", color=ORIGINAL, label="breaks a constraint")
    rounds.axhline(simulated[0], color=ORIGINAL, linestyle=":", label="baseline")
    if simulated[0] > 0 and np.nanmax(simulated, initial=0) > 2 * simulated[0]:
        rounds.set_ylim(0, 2 * simulated[0])
    rounds.set(xlabel="round", title="Simulating the optimum and refitting")
    rounds.xaxis.get_major_locator().set_params(integer=True)
    rounds.legend(fontsize="small")
    return Picture("search", figure, "The search. Each prediction was made before its design joined the data.")


def _sobol(study: Study, sobol: dict[str, dict[str, dict[str, float]]]) -> Picture:
    figure, axes = _panels(len(sobol), 1.2 + 0.3 * len(study.variables))
    for axis, (name, indices) in zip(axes, sobol.items(), strict=True):
        ranked = sorted(indices, key=lambda variable: indices[variable]["ST"])
        rows = np.arange(len(ranked))
        for key, label, offset, colour in (("ST", "total", 0.2, OPTIMISED), ("S1", "alone", -0.2, ORIGINAL)):
            values, errors = ([indices[variable][k] for variable in ranked] for k in (key, f"{key}_conf"))
            axis.barh(rows + offset, values, 0.4, xerr=errors, color=colour, label=label)
        axis.set_yticks(rows, [variable.replace("_", " ") for variable in ranked])
        axis.set(xlabel="share of variance", title=study.outputs[name].label)
    axes[0].legend(loc="lower right")
    return Picture(
        "sobol", figure, "Sobol indices of the surrogates. The 95 % intervals leave out the surrogates' own error."
    )
