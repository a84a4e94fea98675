"""Pictures of what was read from route files and irregularity records."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from railwear.files.text import printable
from railwear.report.saving import save_picture
from railwear.track.record import Record
from railwear.track.routes import Route
from railwear.track.routes.layout import Piece

_LINE, _DOUBT = "#1f4e79", "#d95f02"
_MOST_LABELS = 40


def draw_route(route: Route, path: Path) -> None:
    """Curvature, cant and gradient along the line, with the curves of doubtful cant shaded."""
    layout = route.layout
    plan = [
        (a, a + e.length_m, 1e3 * e.start_curvature, 1e3 * e.end_curvature)
        for a, e in zip(layout.joints, layout.elements, strict=False)
    ]
    panels = {
        "Curvature [1/km]\nright +": plan,
        "Cant [mm]\nleft rail raised +": layout.cross_level_mm.pieces,
        "Gradient [\u2030]\nuphill +": layout.gradient_permille.pieces,
    }
    figure, axes = _strips(list(panels), f"{route.name}: {route.length_m / 1e3:.3f} km, {len(route.curves)} curves")
    doubtful = [(curve.distance_m, curve.length_m) for curve in route.curves if curve.cant_faults]
    start = layout.chainage.at(0)
    for strip, pieces in zip(axes, panels.values(), strict=True):
        _draw_pieces(strip, pieces, start)
    if doubtful:
        spans = [(start + distance, length) for distance, length in doubtful]
        shade = axes[1].broken_barh(spans, (0, 1), transform=axes[1].get_xaxis_transform(), color=_DOUBT, alpha=0.2)
        figure.legend([shade], ["cant missing or suspect"], loc="outside lower right", frameon=False)
    for curve in sorted(route.curves, key=lambda curve: curve.radius_m)[:_MOST_LABELS]:
        axes[0].annotate(
            f"{curve.number}: R{curve.radius_m:.0f}",
            (start + curve.distance_m + curve.length_m / 2, 1e3 * curve.side / curve.radius_m),
            xytext=(0, 3 * curve.side),
            textcoords="offset points",
            ha="center",
            va="bottom" if curve.side > 0 else "top",
            rotation=90,
            fontsize=7,
        )
    axes[0].margins(y=0.45)
    axes[-1].set_xlim(start, start + route.length_m)
    axes[-1].xaxis.set_major_formatter(lambda x, _: f"{layout.chainage.at(x - start):.0f}")
    for equation in layout.chainage.equations[1:_MOST_LABELS]:
        if abs(layout.chainage.at(equation.distance_m, arriving=True) - equation.chainage_m) >= 1:
            for strip in axes:
                strip.axvline(start + equation.distance_m, color="0.3", linestyle=":")
            axes[-1].set_xlabel("Chainage [m], which jumps at the dotted lines")
    save_picture(figure, path)


def draw_record(record: Record, title: str, path: Path) -> None:
    """Each channel of a record, in the order of its rows."""
    positive = {"alignment": "right", "vertical": "down", "cross_level": "left high", "gauge": "wider"}
    figure, axes = _strips([f"{name.replace('_', '-')} [mm]\n{positive[name]} +" for name in record.channels], title)
    for strip, values in zip(axes, record.channels.values(), strict=True):
        strip.plot(record.chainage_m, 1e3 * values, color=_LINE, linewidth=0.6)
    axes[-1].set_xlim(record.chainage_m[0], record.chainage_m[-1])
    axes[-1].ticklabel_format(useOffset=False, style="plain")
    save_picture(figure, path)


def _strips(labels: Sequence[str], title: str) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(12, 1 + 2.2 * len(labels)), layout="constrained")
    axes = list(figure.subplots(len(labels), sharex=True, squeeze=False)[:, 0])
    figure.suptitle(printable(title)[-100:], parse_math=False)
    for strip, label in zip(axes, labels, strict=True):
        strip.set_ylabel(label)
        strip.grid(color="0.9")
        strip.set_axisbelow(True)
    axes[-1].set_xlabel("Chainage [m]")
    return figure, axes


def _draw_pieces(strip: Axes, pieces: list[Piece], start: float) -> None:
    """A line that breaks wherever the file says nothing."""
    if not pieces:
        strip.text(0.5, 0.5, "not in the file", transform=strip.transAxes, ha="center", color="0.4")
        strip.set_yticks([])
        return
    table = np.array(pieces)
    breaks = 2 * (np.flatnonzero(table[1:, 0] - table[:-1, 1] > 0.1) + 1)
    distances, values = (np.insert(half.ravel(), breaks, np.nan) for half in (table[:, :2], table[:, 2:]))
    strip.plot(start + distances, values, color=_LINE, linewidth=1)
    strip.fill_between(start + distances, values, color=_LINE, alpha=0.15, linewidth=0)
