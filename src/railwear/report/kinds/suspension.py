"""A suspension study: the fitted parameters, the spectra before and after, and the screening."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from railwear.pipeline.dataset import Dataset
from railwear.pipeline.screening import SOBOL_THRESHOLD, VIP_THRESHOLD
from railwear.report.blocks import OPTIMISED, ORIGINAL, Block, Heading, Picture, Table, Text, grid
from railwear.report.learning import plain_log_ticks
from railwear.studies.suspension.signals import DIRECTIONS
from railwear.studies.suspension.study import SYNTHETIC, SuspensionStudy

_MEASURES = {"spectral_distance_db": "Log-spectral distance [dB]"} | {
    key.format(direction): label.format(direction)
    for key, label in (
        ("rho_{}", "Correlation, {}"),
        ("rms_{}_m_s2", "RMS, {} [m/s\N{SUPERSCRIPT TWO}]"),
        ("sperling_{}", "Sperling index, {}"),
    )
    for direction in DIRECTIONS
}
_COLUMNS = {"before": "Declared", "fitted": "Fitted", "lower_95": "95 % from", "upper_95": "to", "hidden": "Hidden"}


def blocks(study: SuspensionStudy, summary: dict[str, Any]) -> Iterator[Block]:
    found = summary["optimum"]["calibration"]
    parameters, conditions, confirmation = found["parameters"], found["conditions"], found["confirmation"]
    record = f"{found['record']} record"
    yield Text(_verdict(found), stressed=True)
    if study.hidden is not None:
        yield Text(SYNTHETIC)
    yield from map(Text, found["warnings"])
    if found["accepted"]:
        yield Text(
            "The intervals allow for the conditions in the second table. A wrong speed, sensor position or vehicle "
            "file would overturn them, and so could rails, wheels or a track spectrum of another shape."
            if conditions
            else "The intervals hold only if every condition of the record is exactly as declared."
        )
    yield _estimates(
        f"Parameters fitted to the {record}." if found["accepted"] else "The rejected values, to help find the fault.",
        "Parameter",
        parameters,
    )
    if conditions:
        caption = "Conditions fitted with them. A roughness multiplies the declared one; a wheel_age of 1 is worn out."
        yield _estimates(caption, "Condition", conditions)
    yield _intervals(parameters, f"{'Fit' if found['accepted'] else 'Rejected fit'} to the {record}")
    yield _spectra(study, found)
    yield Table(
        f"The {record}, and both vehicles simulated again under the fitted conditions.",
        ("Measure", "Record", "Before", "After"),
        [(label, *(values[key] for values in confirmation.values())) for key, label in _MEASURES.items()],
    )
    yield Heading("Screening")
    yield Text(
        "From here on, the page follows the paper's surrogates, which take the declared conditions as exact. "
        "Their optimum is not the calibration."
    )
    yield _screening(study, summary["screening"])
    if any("rbf" in entry["models"] for entry in summary["surrogates"].values()):
        yield _centres(study, summary["surrogates"])


def _verdict(found: dict[str, Any]) -> str:
    record = f"a {found['record']} record of {found['record_duration_s']:.0f} s"
    if not found["accepted"]:
        return f"Not calibrated: the fit to {record} is poor, so no vehicle file was written. Keep the original."
    changes = [
        "{} by {:+.0f} % ({:+.0f} to {:+.0f})".format(
            name, *(100 * (row[key] / row["before"] - 1) for key in ("fitted", "lower_95", "upper_95"))
        )
        for name, row in found["parameters"].items()
        if row["determined"]
    ]
    before, after = (found["confirmation"][name]["spectral_distance_db"] for name in ("before", "after"))
    decision = (
        f"Calibrated against {record}. With 95 % intervals, it changes {', '.join(changes)}."
        if changes
        else f"No parameter is determined by {record}, so keep the original vehicle."
    )
    return (
        f"{decision} Simulated again, the spectra miss the record by {before:.2f} dB before and {after:.2f} dB after. "
        "The fitted vehicle is in optimum/vehicle.yaml."
    )


def _estimates(caption: str, subject: str, rows: dict[str, dict[str, Any]]) -> Table:
    columns = {key: label for key, label in _COLUMNS.items() if key in next(iter(rows.values()))}
    return Table(
        caption,
        (subject, *columns.values(), "Determined"),
        [(name, *(row[key] for key in columns), "yes" if row["determined"] else "no") for name, row in rows.items()],
    )


def _intervals(parameters: dict[str, dict[str, Any]], title: str) -> Picture:
    figure, axes = grid(1, 1, 1.2 + 0.3 * len(parameters))
    axis, rows = axes[0, 0], np.arange(len(parameters))
    first = next(iter(parameters.values()))
    share = {key: [100 * row[key] / row["before"] for row in parameters.values()] for key in first}
    axis.hlines(rows, share["range_low"], share["range_high"], ORIGINAL, alpha=0.2, linewidth=9, label="range")
    axis.hlines(rows, share["lower_95"], share["upper_95"], OPTIMISED, linewidth=2, label="95 % interval")
    axis.plot(share["fitted"], rows, "o", color=OPTIMISED, label="fitted")
    if "hidden" in share:
        axis.plot(share["hidden"], rows, "kx", label="hidden truth")
    axis.set_yticks(rows, [name.removesuffix("_n_m").replace("_", " ") for name in parameters])
    axis.invert_yaxis()
    axis.set(xlabel="% of the value before", title=title)
    figure.legend(loc="outside right center")
    return Picture("parameters", figure, "An interval that fills its range means that the record says nothing.")


def _spectra(study: SuspensionStudy, found: dict[str, Any]) -> Picture:
    spectra = Dataset.read(study.folder / "optimum" / "spectra.csv")
    figure, axes = grid(1, 2, 4, sharey=True)
    styles = ((found["record"], " record", "black"), ("before", "", ORIGINAL), ("after", "", OPTIMISED))
    for axis, direction in zip(axes.flat, DIRECTIONS, strict=True):
        axis.axvspan(*found["band_hz"][direction], color=ORIGINAL, alpha=0.08, label="fitted band")
        for name, suffix, colour in styles:
            density = spectra[f"{name}_{direction}_m2_s4_hz"]
            style = "--" if name == "before" else "-"
            axis.loglog(spectra["frequency_hz"], density, style, color=colour, linewidth=1.2, label=name + suffix)
        axis.set(xlabel="frequency [Hz]", title=f"{direction.capitalize()} body acceleration")
        plain_log_ticks(axis.xaxis)
        plain_log_ticks(axis.yaxis)
    axes[0, 0].set_ylabel("(m/s\N{SUPERSCRIPT TWO})\N{SUPERSCRIPT TWO}/Hz")
    axes[0, 0].legend(loc="lower left")
    return Picture("spectra", figure, "Spectra before and after. The simulations carry no sensor noise.")


def _screening(study: SuspensionStudy, screening: dict[str, Any]) -> Table:
    def cell(output: str, column: int, variable: str) -> str:
        scores = f"{screening['vip'][output][variable]:.2f} / {screening['total_index'][output][variable]:.4f}"
        return scores + ("" if column in screening["kept"][output] else ", dropped")

    return Table(
        f"VIP / Sobol total index. A parameter is kept if the first is above {VIP_THRESHOLD:g} or the second "
        f"above {SOBOL_THRESHOLD:g}.",
        ("Parameter", *(output.label for output in study.outputs.values())),
        [(name, *(cell(output, i, name) for output in study.outputs)) for i, name in enumerate(study.variables)],
    )


def _centres(study: SuspensionStudy, surrogates: dict[str, Any]) -> Table:
    sweeps = [
        {trial["centres"]: trial["r2"] for trial in entry["cross_validation"] if trial["model"] == "rbf"}
        for entry in surrogates.values()
    ]
    return Table(
        "R\N{SUPERSCRIPT TWO} of the RBF network by its number of centres, cross-validated on the training rows.",
        ("Centres", *(study.outputs[name].label for name in surrogates)),
        [(centres, *(sweep[centres] for sweep in sweeps)) for centres in sweeps[0]],
    )
