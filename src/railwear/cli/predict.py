"""railwear predict"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from railwear.cli.options import ColumnOption
from railwear.cli.progress import progress
from railwear.cli.tables import table_lines
from railwear.errors import InputError
from railwear.files.text import printable

if TYPE_CHECKING:
    from railwear.tasks.prediction.result import Prediction

_MOST_ROWS_SHOWN = 40
_SHOWN = {
    "curve": "curve",
    "start_m": "from m",
    "radius_m": "R m",
    "cant_mm": "cant mm",
    "speed_km_h": "km/h",
    "outer_years_to_limit": "outer years",
    "outer_limit": "ended by",
    "inner_years_to_limit": "inner years",
    "inner_limit": "ended by ",
    "outer_wear_mm": "outer W mm",
    "inner_wear_mm": "inner W mm",
    "method": "by",
}
_SAID = {"danger": "DANGER", "remark": "Remark", "broken_rules": "Broken rules", "speeds_used": "Speeds in km/h"}


def predict(
    routes: Annotated[list[Path], typer.Argument(help="Curve tables, LandXML, railML or IFC; several are compared.")],
    name: Annotated[list[str] | None, typer.Option(help="A track of the files; all by default. Repeatable.")] = None,
    curve: Annotated[list[str] | None, typer.Option(help="Only this curve, by name or number. Repeatable.")] = None,
    from_m: Annotated[float | None, typer.Option(help="Only the curves from this chainage on.")] = None,
    to_m: Annotated[float | None, typer.Option(help="Only the curves up to this chainage.")] = None,
    straights: Annotated[bool, typer.Option("--straights", help="Give each straight a row too.")] = False,
    register: Annotated[
        list[Path] | None, typer.Option(help="A table of today's rails, or that of railwear measure. Repeatable.")
    ] = None,
    register_column: Annotated[list[str] | None, typer.Option(help="As --column, for the register.")] = None,
    year: Annotated[int | None, typer.Option(min=1900, help="From which lives count; this year by default.")] = None,
    out: Annotated[Path, typer.Option(help="The folder for the tables and the chart.")] = Path("results/predict"),
    speed_km_h: Annotated[float | None, typer.Option(help="The line's speed, in place of the file's.")] = None,
    vehicle: Annotated[str | None, typer.Option(help="A catalogue name or file, in place of the study's.")] = None,
    missing_cant_mm: Annotated[float | None, typer.Option(help="For every curve that has none.")] = None,
    suspect_cant: Annotated[str | None, typer.Option(help="as_read or outer_rail.")] = None,
    cant_mm: Annotated[list[str] | None, typer.Option(metavar="NUMBER=MM", help="One curve's. Repeatable.")] = None,
    column: ColumnOption = None,
    study: Annotated[str | None, typer.Option(help="Which study, if the config has several of curves.")] = None,
    config: Annotated[Path | None, typer.Option(help="In place of config/config.yaml.")] = None,
    results: Annotated[Path, typer.Option(help="Where the trained study and the cache are.")] = Path("results"),
    cores: Annotated[int | None, typer.Option(min=1, help="Simulations side by side; all cores by default.")] = None,
) -> None:
    """Predict both rails' wear and life on every curve of a route. The exit status is 1 if a curve has no result.

    Example: railwear predict config/route_template.csv --out results/predict
    """
    from railwear.files.outputs import OutputFolder
    from railwear.files.settings import validate
    from railwear.files.tables import write_table
    from railwear.report.route_wear import draw_route_wear
    from railwear.tasks.prediction.assembly import predict_curves
    from railwear.tasks.prediction.curves import chosen_curves, read_tracks
    from railwear.tasks.prediction.lives import lives_in_words
    from railwear.tasks.prediction.project import choose_study
    from railwear.track.routes import CantChoice

    if any("=" not in pair for pair in cant_mm or ()):
        raise InputError("--cant-mm takes a curve's number and its cant, such as 3=50")
    by_curve = dict(pair.split("=", 1) for pair in cant_mm or ())
    choice = {"missing_cant_mm": missing_cant_mm, "suspect_cant": suspect_cant, "cant_mm": by_curve}
    chosen = choose_study(config, study, vehicle)
    tracks = read_tracks(routes, name or (), validate(CantChoice, choice, "the options"), column or ())
    rows = chosen_curves(tracks, curve or (), from_m, to_m, straights)
    on_record = chosen.register(tracks, register or (), year, register_column or ())
    reading = [*chosen.files, *on_record.files, *(file for track in tracks.values() for file in track.files), *routes]
    folder = OutputFolder(out, "predict", ["curves.csv", "routes.csv", "wear.png"], reading)
    with progress("Simulating whole lives") as show:
        found = predict_curves(chosen, on_record, rows, speed_km_h, results, cores, show)
    for file, table in (("curves.csv", found.curves), ("routes.csv", found.comparison())):
        with folder.writing(file) as path:
            write_table(path, lives_in_words(table))
    with folder.writing("wear.png") as path:
        draw_route_wear(found, path)
    typer.echo("\n".join(map(printable, [*_lines(found), f"The tables and the chart are in {out}"])))
    if not found.missing.empty:
        raise typer.Exit(1)


def _lines(found: "Prediction") -> list[str]:
    from railwear.tasks.prediction.lives import lives_in_words
    from railwear.tasks.prediction.result import missing_notice

    lines, ranked = missing_notice(found), found.curves.sort_values("rank")
    if found.missing["remark"].str.contains("a cant").any():
        lines.append("To choose a cant: --missing-cant-mm MM, --suspect-cant as_read or outer_rail, or --cant-mm N=MM")
    lines += [
        f"Curves by life, the shortest first. W is at the worst section after {found.years:g} years, "
        f"{found.tonnage_mt:.4g} Mt.",
        "",
    ]
    top = lives_in_words(ranked.head(_MOST_ROWS_SHOWN))
    shown = {"route": "route"} | _SHOWN if len(found.routes) > 1 else _SHOWN
    lines += [*table_lines({heading: top[key] for key, heading in shown.items()}), ""]
    if len(ranked) > len(top):
        lines += [f"{len(ranked) - len(top)} more curves are in curves.csv.", ""]
    if 1 < len(found.routes) <= _MOST_ROWS_SHOWN:
        compared = lives_in_words(found.comparison())
        lines += [*table_lines({str(key).replace("_", " "): column for key, column in compared.items()}), ""]
    for key, label in _SAID.items():
        groups = list(ranked[ranked[key] != ""].groupby(key, sort=False)["curve"])
        for text, names in groups[:_MOST_ROWS_SHOWN]:
            more = f" and {len(names) - 10} more" if len(names) > 10 else ""
            lines.append(f"{label}, curve {', '.join(names[:10])}{more}: {text}")
    return [*lines, "", *found.notes]
