"""The parts that a page is made of. All their text is escaped when it is rendered."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.figure import Figure

ORIGINAL, OPTIMISED = "#6b7280", "#c2410c"
"""The colours of before and after, in every picture."""


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Text:
    text: str
    stressed: bool = False


@dataclass(frozen=True)
class Table:
    """Numbers are shown to four significant figures, and None as a dash."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]


@dataclass(frozen=True)
class Picture:
    """Also saved as figures/<name>.png."""

    name: str
    figure: Figure
    caption: str


@dataclass(frozen=True)
class Panel:
    """A part with a template of its own, which gets the `data`."""

    template: str
    data: dict[str, Any]


Block = Heading | Text | Table | Picture | Panel


def grid(rows: int = 1, columns: int = 1, height: float = 3.0, **shared: Any) -> tuple[Figure, Any]:
    """A page-wide figure and its 2-D array of axes, each row `height` inches tall."""
    figure = Figure(figsize=(10, rows * height), layout="constrained")
    axes = figure.subplots(rows, columns, squeeze=False, **shared)
    for axis in axes.flat:
        axis.grid(alpha=0.25)
        axis.spines[["top", "right"]].set_visible(False)
    return figure, axes
