"""Tables on the terminal."""

from collections.abc import Iterable, Mapping
from typing import Any

from railwear.files.text import printable

_WIDEST = 10_000  # a table is never cut to a terminal's width


def table_lines(columns: Mapping[str, Iterable[Any]]) -> list[str]:
    """Aligned columns under their headings, numbers to three figures and to the right. Users' text stays text."""
    from rich.console import Console
    from rich.table import Column, Table

    values = [list(column) for column in columns.values()]
    is_text = [all(isinstance(value, str) for value in column) for column in values]
    headers = (Column(name, justify="left" if text else "right") for name, text in zip(columns, is_text, strict=True))
    table = Table(*headers, box=None, pad_edge=False)
    for row in zip(*values, strict=True):
        table.add_row(*map(_cell, row))
    console = Console(width=_WIDEST, markup=False, emoji=False, highlight=False, color_system=None)
    with console.capture() as captured:
        console.print(table)
    return [line.rstrip() for line in captured.get().splitlines()]


def _cell(value: Any) -> str:
    if not isinstance(value, float):
        return printable(str(value))
    return "-" if value != value else f"{value:z.0f}" if abs(value) >= 100 else f"{value:z.3g}"
