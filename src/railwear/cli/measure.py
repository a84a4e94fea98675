"""railwear measure"""

from pathlib import Path
from typing import Annotated, Any

import typer

from railwear.errors import InputError
from railwear.files.text import printable

_TABLE, _PICTURE = "wear.csv", "overlay.png"
_MOST_SHOWN, _MOST_DRAWN = 30, 12
_FIGURES = {
    "side_mm": "side\nmm",
    "vertical_mm": "vertical\nmm",
    "corner_mm": "45°\nmm",
    "area_mm2": "lost\nmm²",
    "flow_mm": "flow\nmm",
    "limit_used_pct": "limit\n%",
    "grind_mm2": "grind\nmm²",
}


def measure(
    files: Annotated[list[Path], typer.Argument(help="Measured rail profiles, or folders of them.")],
    new: Annotated[str, typer.Option(help="The section as rolled: a catalogue rail or a profile file.")],
    target: Annotated[str | None, typer.Option(help="A grinding template: a catalogue rail or a file.")] = None,
    rail_inclination: Annotated[str, typer.Option(help="What a template holds if it lies as in the track.")] = "1:40",
    limit: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="A wear limit: side_mm, vertical_mm or total_mm.")
    ] = None,
    setting: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="How to read the files, such as units=mm.")
    ] = None,
    out: Annotated[Path, typer.Option(help="The folder for the table and the picture.")] = Path("results/measure"),
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Side, vertical and corner wear, lost area and metal flow of measured rails.

    Example: railwear measure week_12/ --new 60E1
    """
    from pydantic import TypeAdapter, ValidationError
    from rich.console import Console
    from rich.progress import track

    from railwear.files.outputs import OutputFolder
    from railwear.files.settings import Inclination, validate
    from railwear.files.tables import write_table
    from railwear.profiles.source import parse_settings
    from railwear.report.overlays import draw_overlays
    from railwear.simulation.limits import WearLimits
    from railwear.tasks.measure import Survey, most_worn, tabulate

    try:
        slope = TypeAdapter(Inclination).validate_python(rail_inclination)
    except ValidationError:
        raise InputError(f"--rail-inclination {rail_inclination}: give a slope such as 1:40") from None
    limits = validate(WearLimits, parse_settings(limit or ()), "--limit")
    survey = Survey(new, target, limits, parse_settings(setting or ()), slope)
    paths = survey.find(files)
    folder = OutputFolder(out, "measure", [_TABLE, _PICTURE], [*paths, *survey.references])
    console = Console(stderr=True)
    progress = track(paths, "Measuring", console=console, transient=True, disable=not console.is_terminal)
    measurements = [survey.measure_file(path) for path in progress]
    table = tabulate(measurements)

    errors = table["error"][table["error"] != ""]
    for error in errors:
        typer.echo(printable(f"error: {error}"), err=True)
    if len(errors) < len(table):
        with folder.writing(_TABLE) as path:
            write_table(path, table)
        with folder.writing(_PICTURE) as path:
            draw_overlays(most_worn(measurements, _MOST_DRAWN), survey.new, path)
    if as_json:
        typer.echo(table.to_json(orient="records", indent=2).replace("\\/", "/"))
    elif len(errors) < len(table):
        _show([measurement.row for measurement in most_worn(measurements, _MOST_SHOWN)], survey.new.note)
        read = len(table) - len(errors)
        typer.echo(
            f"{read} of {len(table)} files measured, {read - table['datum_fixed'].sum()} without a fixed datum. "
            + printable(f"All are in {out / _TABLE}; {out / _PICTURE} shows the most worn.")
        )
    if len(errors):
        raise typer.Exit(2)


def _show(rows: list[dict[str, Any]], note: str) -> None:
    """The figures, and under them each warning once, with its number."""
    import math

    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    names = [name for name in _FIGURES if any(name in row for row in rows)]
    warnings = list(dict.fromkeys(row["warnings"] for row in rows if row["warnings"]))
    figures = (Column(_FIGURES[name], justify="right", no_wrap=True) for name in names)
    table = Table(Column("file", overflow="fold"), *figures, Column("see", no_wrap=True), box=None, pad_edge=False)
    for row in rows:
        values = {name: row.get(name, math.nan) for name in names}
        cells = (
            "-" if math.isnan(value) else format(value, "z.2f" if name.endswith("_mm") else "z.0f")
            for name, value in values.items()
        )
        mark = f"({warnings.index(row['warnings']) + 1})" if row["warnings"] else ""
        table.add_row(Text(printable(row["file"])), *cells, mark)
    Console().print(table)
    for number, warning in enumerate(warnings, 1):
        typer.echo(printable(f"({number}) {warning}"))
    if note:
        typer.echo(printable(f"The new rail: {note}"))
