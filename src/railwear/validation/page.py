"""Writes the tables and plots of the validation page, each group between <!-- its name --> and <!-- end -->."""

import re
from pathlib import Path

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure

from railwear.files.atomic import replacing
from railwear.validation.comparison import Check, Comparison


def _markdown(table: pd.DataFrame) -> str:
    cells = table.astype(object).where(table.notna(), "")
    rows = [list(table.columns), ["---"] * table.shape[1], *cells.to_numpy().tolist()]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)


def _check_row(check: Check) -> dict[str, str]:
    row = {"Quantity": check.name, "Value": f"{float(f'{check.value:.3g}'):.4f}".rstrip("0").rstrip(".")}
    if check.bound is not None:
        row["Bound"] = f"{'≥' if check.at_least else '≤'} {check.bound:g}"
        row["Holds"] = "yes" if check.holds else "**no**"
    return row


def markdown_tables(comparison: Comparison) -> list[str]:
    """The checks, and the values behind them."""
    tables = [pd.DataFrame(map(_check_row, comparison.checks)), comparison.table]
    return [_markdown(table) for table in tables if table is not None and not table.empty]


def _block(name: str) -> re.Pattern[str]:
    return re.compile(f"<!-- {name} -->(?:(?!<!--).)*<!-- end -->", re.DOTALL)


def has_block(page: Path, name: str) -> bool:
    """Whether the page has a place for this group."""
    return bool(_block(name).search(page.read_text(encoding="utf-8")))


def write_block(page: Path, name: str, paragraphs: list[str]) -> None:
    """Replace all that the page shows for this group."""
    block = "\n\n".join([f"<!-- {name} -->", *paragraphs, "<!-- end -->"])
    text = _block(name).sub(lambda _: block, page.read_text(encoding="utf-8"))
    with replacing(page) as temporary:
        temporary.write_text(text, encoding="utf-8")


def write_comparison(page: Path, name: str, comparison: Comparison) -> None:
    """Show a group's tables and its plot, which is saved in a folder named as the page."""
    paragraphs = markdown_tables(comparison)
    if comparison.draw:
        with mpl.rc_context({"font.size": 8, "lines.linewidth": 1, "lines.markersize": 4}):
            figure = Figure((8, 3), layout="constrained")
            comparison.draw(figure)
            with replacing(page.with_suffix("") / f"{name}.png") as temporary:
                figure.savefig(temporary, dpi=100, metadata={"Software": None})
        paragraphs.append(f"![{name.replace('_', ' ')}]({page.stem}/{name}.png)")
    write_block(page, name, paragraphs)
