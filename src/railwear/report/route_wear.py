"""The strip chart of wear along routes."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from railwear.files.text import printable
from railwear.report.blocks import OPTIMISED, ORIGINAL
from railwear.report.saving import save_picture
from railwear.tasks.prediction.result import Prediction

RAIL_COLOURS = {"outer": OPTIMISED, "inner": "#1f4e79"}
_KEYS = ("outer rail", "inner rail, in front")
_MOST_ROUTES = 8
_MOST_MARKED = 300  # curves; more would hide each other's intervals
_LABELLED = 8
_OVER = 105  # years at which a life of over 100 is drawn


def draw_route_wear(found: Prediction, path: Path) -> None:
    """For each of the first routes: curvature, both rails' wear on one scale for all routes, and their lives."""
    by_route = list(found.curves.groupby("route", sort=False))[:_MOST_ROUTES]
    shown = [(str(name), {str(key): column.to_numpy() for key, column in own.items()}) for name, own in by_route]
    height = 0.6 + 5.6 * len(shown)
    figure = Figure(figsize=(11, height))
    margins = {"left": 0.1, "right": 0.98, "top": 1 - 0.75 / height, "bottom": 0.1 / height, "hspace": 0}
    grid = figure.add_gridspec(5 * len(shown), 1, height_ratios=[1, 2, 0.2, 2, 0.9] * len(shown), **margins)
    highest = np.nan_to_num([found.curves[f"{rail}_wear_high_mm"] for rail in RAIL_COLOURS]).max() or 1
    for row, (name, own) in enumerate(shown):
        plan, wear, life = (figure.add_subplot(grid[5 * row + k]) for k in (0, 1, 3))
        spans = np.column_stack([own["start_m"], own["end_m"]]) / 1e3
        _bars(plan, spans, np.where(own["turn"] == "right", 1e3, -1e3) / own["radius_m"], ORIGINAL)
        _wear(wear, spans, own)
        plan.set_title(printable(name), loc="left", parse_math=False)
        plan.set(ylabel="1/R [1/km]\nright +", xticks=[], xlim=wear.get_xlim())
        wear.set(ylabel="W [mm]", xticks=[], ylim=(0, 1.15 * highest))
        _lives(life, spans.mean(axis=1), own)
        life.set(ylabel="life [years]", xlabel="chainage [km]", xlim=wear.get_xlim())
        life.ticklabel_format(axis="x", useOffset=False)
    keys = [Patch(color=colour, label=label) for colour, label in zip(RAIL_COLOURS.values(), _KEYS, strict=True)]
    keys += [Patch(color=ORIGINAL, alpha=0.2, label="no result")] * (not found.missing.empty)
    figure.legend(handles=keys, ncols=3, frameon=False, loc="lower right", bbox_to_anchor=(0.99, 1 - 0.78 / height))
    title = f"Wear after {found.years:g} years ({found.tonnage_mt:.4g} Mt)"
    if any(own["curve"].size <= _MOST_MARKED for _, own in shown):
        title += " and life, with their bands"
    title += "; calibrated" if found.calibrated else "; uncalibrated"
    if not found.missing.empty:
        title = f"INCOMPLETE: {len(found.missing)} curves have no result. {title}"
    figure.suptitle(title, x=0.1, y=1 - 0.1 / height, ha="left")
    save_picture(figure, path)


def _lives(axis: Axes, middles: np.ndarray, own: dict[str, np.ndarray]) -> None:
    for rail, colour in RAIL_COLOURS.items():
        life, low, high = (np.minimum(own[f"{rail}_years_{end}"], _OVER) for end in ("to_limit", "low", "high"))
        axis.plot(middles, life, "o", color=colour, markersize=4 if middles.size <= _MOST_MARKED else 1.5)
        if middles.size <= _MOST_MARKED:
            axis.vlines(middles, low, high, colour, linewidth=0.7)
    axis.set_yticks([0, 25, 50, 75, _OVER], ["0", "25", "50", "75", "over 100"])
    axis.set_ylim(0, _OVER + 8)
    axis.grid(axis="y", alpha=0.25)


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
