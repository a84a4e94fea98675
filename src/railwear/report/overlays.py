"""Measured rails drawn over the new one."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from railwear.files.text import printable
from railwear.profiles import Profile
from railwear.profiles.measured import head_of
from railwear.report.saving import save_picture
from railwear.tasks.measure import Measurement

_PANEL_INCHES = 4.4, 3.5
_LONGEST_NAME = 44


def draw_overlays(measurements: Sequence[Measurement], new: Profile, path: Path) -> None:
    """A panel for each measurement, with the gauge side on the left."""
    columns = math.ceil(math.sqrt(len(measurements)))
    rows = math.ceil(len(measurements) / columns)
    scale = 1.6 if len(measurements) == 1 else 1
    size = scale * columns * _PANEL_INCHES[0], scale * rows * _PANEL_INCHES[1] + 0.4
    figure = Figure(figsize=size, layout="constrained")
    for number, measurement in enumerate(measurements, 1):
        _draw_overlay(figure.add_subplot(rows, columns, number), measurement, new)
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False)
    figure.supxlabel("\N{LEFTWARDS ARROW} gauge side        y [mm]        field side \N{RIGHTWARDS ARROW}", fontsize=10)
    figure.supylabel("z [mm]", fontsize=10)
    save_picture(figure, path)


def _draw_overlay(axes: Axes, measurement: Measurement, new: Profile) -> None:
    assert measurement.head
    row, trace = measurement.row, measurement.head.overlay.trace
    axes.fill(*head_of(new).points_mm.T, facecolor="#eeeeee", edgecolor="#777777", label="new")
    axes.plot(*np.where(trace.seen, trace.rows.T, np.nan), color="#d55e00", label="measured")
    if measurement.ground:
        axes.plot(*measurement.ground.points_mm.T, color="#0072b2", linewidth=0.9, label="ground to the target")
    lines = [
        f"{label} {row[name]:z.{digits}f} {unit}"
        for label, name, digits, unit in (
            ("side", "side_mm", 2, "mm"),
            ("vertical", "vertical_mm", 2, "mm"),
            ("45°", "corner_mm", 2, "mm"),
            ("lost", "area_mm2", 0, "mm²"),
        )
        if np.isfinite(row[name])
    ]
    lines += [] if row["datum_fixed"] else ["DATUM NOT FIXED"]
    axes.text(0.55, 0.4, "\n".join(lines), transform=axes.transAxes, ha="center", va="center", fontsize=9)
    axes.set_title(printable(Path(row["file"]).name)[-_LONGEST_NAME:], parse_math=False, fontsize=9)
    axes.set_aspect("equal")
    axes.invert_yaxis()
