"""The strip chart of wear along routes."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from railwear.files.text import printable
from railwear.report.blocks import OPTIMISED, ORIGINAL
from railwear.report.saving import save_picture
from railwear.studies.alignment.screening import Screening

RAIL_COLOURS = {"outer": OPTIMISED, "inner": "#1f4e79"}
_KEYS = ("outer rail", "inner rail, in front")
_MOST_ROUTES = 8
_MOST_MARKED = 300  # curves; more would hide each other's intervals
_LABELLED = 8


def draw_route_wear(found: Screening, path: Path) -> None:
    """For each of the first routes: curvature, and below it both rails' wear on one scale for all routes."""
    shown = [(name, own) for name, own in found.by_route() if own["curve"].size][:_MOST_ROUTES]
    height = 0.6 + 4 * len(shown)
    figure = Figure(figsize=(11, height))
    margins = {"left": 0.08, "right": 0.98, "top": 1 - 0.65 / height, "bottom": 0.1 / height, "hspace": 0}
    grid = figure.add_gridspec(3 * len(shown), 1, height_ratios=[1, 2.2, 0.9] * len(shown), **margins)
    highest = np.nan_to_num([found.columns[f"{rail}_wear_high_mm"] for rail in RAIL_COLOURS]).max() or 1
    for row, (name, own) in enumerate(shown):
        plan, wear = figure.add_subplot(grid[3 * row]), figure.add_subplot(grid[3 * row + 1])
        spans = np.column_stack([own["start_m"], own["end_m"]]) / 1e3
        _bars(plan, spans, np.where(own["turn"] == "right", 1e3, -1e3) / own["radius_m"], ORIGINAL)
        _wear(wear, spans, own)
        plan.set_title(printable(name), loc="left", parse_math=False)
        plan.set(ylabel="1/R [1/km]\nright +", xticks=[], xlim=wear.get_xlim())
        wear.set(ylabel="W [mm]", xlabel="chainage [km]", ylim=(0, 1.15 * highest))
        wear.ticklabel_format(axis="x", useOffset=False)
    keys = [Patch(color=colour, label=label) for colour, label in zip(RAIL_COLOURS.values(), _KEYS, strict=True)]
    figure.legend(handles=[*keys, Patch(color=ORIGINAL, alpha=0.2, label="no result")], ncols=3, frameon=False)
    title = f"Wear after {found.years:g} years ({found.tonnage_mt:.4g} Mt)"
    if any(own["curve"].size <= _MOST_MARKED for _, own in shown):
        title += ", with 90 % intervals"
    title += "; calibrated" if found.calibrated else "; uncalibrated"
    figure.suptitle(title, x=0.08, y=1 - 0.1 / height, ha="left")
    save_picture(figure, path)


def _bars(axis: Axes, spans: np.ndarray, heights: np.ndarray, colour: str) -> None:
    """As one outline, or as dots where bars would hide each other."""
    if len(spans) <= _MOST_MARKED:
        x, y = np.repeat(spans.ravel(), 2), np.outer(np.nan_to_num(heights), [0, 1, 1, 0]).ravel()
        axis.fill(x, y, color=colour, linewidth=0.5)
    else:
        axis.plot(spans[:, 0], heights, ".", markersize=1.5, color=colour)


def _wear(axis: Axes, spans: np.ndarray, own: dict[str, np.ndarray]) -> None:
    middles = spans.mean(axis=1)
    for rail, colour in RAIL_COLOURS.items():
        _bars(axis, spans, own[f"{rail}_wear_mm"], colour)
        if len(spans) <= _MOST_MARKED:
            axis.vlines(middles, own[f"{rail}_wear_low_mm"], own[f"{rail}_wear_high_mm"], "black", linewidth=0.7)
    tops = np.fmax(own["outer_wear_high_mm"], own["inner_wear_high_mm"])
    unknown = [(start, end - start) for start, end in spans[np.isnan(tops)]]
    axis.broken_barh(unknown, (0, 1), transform=axis.get_xaxis_transform(), color=ORIGINAL, alpha=0.2)
    for i in np.argsort(-tops)[: min(_LABELLED, len(spans) - len(unknown))]:
        label = printable(own["curve"][i])[:12]
        axis.text(middles[i], tops[i], label, ha="center", va="bottom", fontsize=8, parse_math=False)
    axis.grid(axis="y", alpha=0.25)
