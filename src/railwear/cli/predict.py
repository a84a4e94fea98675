"""railwear predict"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from railwear.cli.outputs import refuse_overwriting
from railwear.errors import InputError
from railwear.files.text import printable

_MOST_ROWS_SHOWN = 40
_SHOWN = {
    "curve": "curve",
    "start_m": "from m",
    "radius_m": "R m",
    "cant_mm": "cant mm",
    "speed_km_h": "km/h",
    "outer_wear_mm": "outer W mm",
    "inner_wear_mm": "inner W mm",
    "outer_years_to_limit": "outer years",
    "method": "by",
    "broken_rules": "broken rules",
    "remark": "",
}


def predict(
    routes: Annotated[list[Path], typer.Argument(help="Curve tables, LandXML or IFC files; several are compared.")],
    name: Annotated[list[str] | None, typer.Option(help="A track of the files; all by default. Repeatable.")] = None,
    out: Annotated[Path, typer.Option(help="The folder for the table and the chart.")] = Path("results/predict"),
    speed_km_h: Annotated[float | None, typer.Option(help="In place of the file's and the study's.")] = None,
    vehicle: Annotated[str | None, typer.Option(help="A catalogue name or file, in place of the study's.")] = None,
    missing_cant_mm: Annotated[float | None, typer.Option(help="For every curve that has none.")] = None,
    suspect_cant: Annotated[str | None, typer.Option(help="as_read or outer_rail.")] = None,
    cant_mm: Annotated[list[str] | None, typer.Option(metavar="NUMBER=MM", help="One curve's. Repeatable.")] = None,
    study: Annotated[str, typer.Option(help="The alignment study's name.")] = "alignment",
    config: Annotated[Path | None, typer.Option(help="Take the study from here, not as it was trained.")] = None,
    results: Annotated[Path, typer.Option(help="Where the trained study and the cache are.")] = Path("results"),
    cores: Annotated[int | None, typer.Option(min=1, help="Simulations side by side; all cores by default.")] = None,
) -> None:
    """Predict both rails' wear on every curve of a route.

    Example: railwear predict config/route_template.csv --out results/predict
    """
    from railwear.files.settings import validate
    from railwear.files.tables import write_table
    from railwear.report.route_wear import draw_route_wear
    from railwear.studies.alignment.screening import predict_wear
    from railwear.track.routes import CantChoice

    curves_file, routes_file = out / "curves.csv", out / "routes.csv"
    refuse_overwriting(routes, [curves_file, routes_file])
    if any("=" not in pair for pair in cant_mm or ()):
        raise InputError("--cant-mm takes a curve's number and its cant, such as 3=50")
    by_curve = dict(pair.split("=", 1) for pair in cant_mm or ())
    choice = {"missing_cant_mm": missing_cant_mm, "suspect_cant": suspect_cant, "cant_mm": by_curve}
    found = predict_wear(
        *routes,
        tracks=name or (),
        cant=validate(CantChoice, choice, "the options"),
        speed_km_h=speed_km_h,
        vehicle=vehicle,
        study=study,
        config=config,
        results=results,
        cores=cores,
        progress=_show_progress,
    )
    out.mkdir(parents=True, exist_ok=True)
    comparison = found.comparison()
    write_table(curves_file, found.columns)
    write_table(routes_file, comparison)
    draw_route_wear(found, out / "wear.png")

    lines = [f"Wear W at each curve's worst section after {found.years:g} years, {found.tonnage_mt:.4g} Mt:", ""]
    if found.columns["curve"].size <= _MOST_ROWS_SHOWN:
        shown = {"route": "route"} | _SHOWN if len(found.routes) > 1 else _SHOWN
        lines += [*_aligned({heading: found.columns[key] for key, heading in shown.items()}), ""]
    if len(found.routes) <= _MOST_ROWS_SHOWN:
        lines += [*_aligned({key.replace("_", " "): column for key, column in comparison.items()}), ""]
    lines += found.notes
    if waiting := int((found.columns["method"] == "").sum()):
        lines.append(
            f"{waiting} curve(s) have no numbers until you choose their cant: "
            "--missing-cant-mm MM, --suspect-cant as_read or outer_rail, or --cant-mm NUMBER=MM"
        )
    typer.echo("\n".join(map(printable, [*lines, f"The table with intervals and the chart are in {out}"])))


def _show_progress(done: int, count: int) -> None:
    if done == 0:
        typer.echo(
            f"Simulating {count} stretch(es) that no surrogate covers; each takes seconds and is kept.", err=True
        )
    typer.echo(f"\r{done} of {count} done", err=True, nl=done == count)


def _aligned(columns: Mapping[str, Any]) -> list[str]:
    cells: list[Sequence[str]] = [[heading, *map(_cell, values)] for heading, values in columns.items()]
    widths = [max(map(len, column)) for column in cells]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in zip(*cells, strict=True)]


def _cell(value: Any) -> str:
    if not isinstance(value, float):
        return str(value)
    return "-" if value != value else f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"
