"""railwear inspect"""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from railwear.errors import InputError
from railwear.files.text import printable

_Found = tuple[dict[str, Any], Callable[[Path], None]]
"""What a file holds, and a function that draws it."""


def inspect(
    file: Annotated[Path, typer.Argument(help="A rail, wheel, route or irregularity file.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON; what the file lacks is null.")] = False,
    picture: Annotated[Path | None, typer.Option(help="Draw it, as .png, .svg or .pdf.")] = None,
    name: Annotated[str | None, typer.Option(help="One track of a route file; the longest is drawn otherwise.")] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A profile's setting, such as units=mm.")
    ] = None,
) -> None:
    """Show what is read from a file, and what is assumed.

    Example: railwear inspect config/route_template.csv --picture route.png
    """
    if name and settings:
        raise InputError("--name is for a route and --set for a profile; give one of them")
    found, draw = _route(file, name) if name else _profile(file, settings) if settings else _read(file)
    if picture:
        draw(picture)
    typer.echo(json.dumps(found, indent=2) if as_json else "\n".join(map(printable, _lines(found))))


def _read(file: Path) -> _Found:
    """Any kind may come as a table, so each reader has its turn. The first that knows the table explains a fault."""
    from railwear.files.tables import NoHeaderError
    from railwear.profiles import is_profile_file
    from railwear.profiles.recognition import NotAProfileError

    if is_profile_file(file):
        return _profile(file)
    faults = []
    for read in (_route, _record, _profile):
        try:
            return read(file)
        except InputError as error:
            if file.suffix.lower() in (".xml", ".landxml", ".ifc") and not isinstance(error, NoHeaderError):
                raise
            faults.append(error)
    for fault in faults:
        if not isinstance(fault, NoHeaderError | NotAProfileError):
            raise fault
    raise InputError(
        "\n".join([f"{file}: not read as a route, an irregularity record or a profile", *map(str, faults)])
    )


def _route(file: Path, name: str | None = None) -> _Found:
    from railwear.track.inspection import describe_routes
    from railwear.track.routes import read_route, read_routes

    def draw(path: Path) -> None:
        from railwear.report.route_pictures import draw_route

        draw_route(max(routes, key=lambda route: route.length_m), path)

    routes = [read_route(file, name)] if name else read_routes(file)
    return describe_routes(routes), draw


def _record(file: Path) -> _Found:
    from railwear.track.inspection import describe_record
    from railwear.track.record import RecordFormat, read_record

    def draw(path: Path) -> None:
        from railwear.report.route_pictures import draw_record

        draw_record(record, file.name, path)

    record = read_record(file, RecordFormat())
    return describe_record(record), draw


def _profile(file: Path, settings: Sequence[str] = ()) -> _Found:
    from railwear.profiles.inspection import describe, read
    from railwear.profiles.source import parse_settings

    def draw(path: Path) -> None:
        from railwear.report.profile_pictures import draw_profile

        draw_profile(read(file, **keys).profile, path)

    keys = parse_settings(settings)
    return describe(file, **keys), draw


def _lines(found: dict[str, Any]) -> Iterator[str]:
    for key, value in found.items():
        if key == "warnings":
            yield from (f"warning: {warning}" for warning in value)
        elif isinstance(value, list):
            yield from _table(value)
        elif isinstance(value, dict):
            yield f"{key}: " + ", ".join(f"{name} {_cell(item)}" for name, item in value.items())
        else:
            yield f"{key}: {_cell(value)}"


def _table(rows: list[dict[str, Any]]) -> Iterator[str]:
    """Aligned columns; the table within a row is shown only if that row is the only one."""
    keys = [key for key, value in rows[0].items() if not isinstance(value, list)]
    cells = [keys, *([_cell(row[key]) for key in keys] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    yield from ("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
    for inner in rows[0].values():
        if isinstance(inner, list) and len(rows) > 1:
            yield "Choose one with --name to list its curves."
        elif isinstance(inner, list) and inner:
            yield from ["", *_table(inner)]


def _cell(value: Any) -> str:
    return "absent" if value is None else f"{value:.10g}" if isinstance(value, float) else str(value)[:60]
