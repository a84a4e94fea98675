"""railwear inspect"""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from railwear.cli.options import ColumnOption
from railwear.errors import InputError
from railwear.files.text import printable

_MOST_ROWS = 1000
_WIDEST = 10_000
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
    columns: ColumnOption = None,
) -> None:
    """Show what is read from a file, and what is assumed.

    Example: railwear inspect config/route_template.csv --picture route.png
    """
    if settings and (name or columns):
        raise InputError("--set is for a profile, and --name and --column for a route or a record; give one of them")
    columns = columns or []
    found, draw = (
        _route(file, columns, name) if name else _profile(file, settings) if settings else _read(file, columns)
    )
    if picture:
        draw(picture)
    typer.echo(json.dumps(found, indent=2) if as_json else "\n".join(_lines(found)))


def _read(file: Path, columns: Sequence[str]) -> _Found:
    """Any kind may come as a table, so each reader has its turn. The one that knows most of it explains a fault."""
    from railwear.files.tables import NoHeaderError
    from railwear.files.unread_formats import OPENING_BYTES, refuse_unread_format
    from railwear.profiles import is_profile_file
    from railwear.profiles.recognition import NotAProfileError

    if file.is_file():
        with file.open("rb") as opened:
            refuse_unread_format(opened.read(OPENING_BYTES), file)
    if not columns and is_profile_file(file):
        return _profile(file)
    faults = []
    readers = [partial(_route, file, columns), partial(_record, file, columns)]
    for read in readers if columns else [*readers, partial(_profile, file)]:
        try:
            return read()
        except InputError as error:
            if file.suffix.lower() in (".xml", ".landxml", ".railml", ".ifc") and not isinstance(error, NoHeaderError):
                raise
            faults.append(error)
    _refuse_other_tables(file)
    certain = [fault for fault in faults if not isinstance(fault, NoHeaderError | NotAProfileError)]
    nearest = max(faults, key=lambda fault: getattr(fault, "recognised", 0))
    # One known heading may be chance, and a profile's two, lateral and vertical, are also a record's.
    by_chance = 2 if certain else 1
    if getattr(nearest, "recognised", 0) > by_chance and not set(certain) & set(faults[: len(readers)]):
        raise nearest
    if certain:
        raise certain[0]
    causes = [f"as {kind}: {fault}" for kind, fault in zip(("a route", "a record", "a profile"), faults, strict=False)]
    raise InputError("\n".join([f"{file}: not read as a route, an irregularity record or a profile", *causes]))


def _refuse_other_tables(file: Path) -> None:
    """Tables that another command reads."""
    from railwear.files.tables import read_known_tables

    try:
        table = read_known_tables(file, ["measured_wear", "accelerations"])[0][0]
    except (InputError, IndexError):
        return
    if "tonnage" in table or "time" in table:
        reader = "railwear calibrate" if "tonnage" in table else "a suspension study"
        raise InputError(f"{file}: it is {table.kind.title}, which inspect does not show; give it to {reader}")


def _route(file: Path, columns: Sequence[str], name: str | None = None) -> _Found:
    from railwear.track.inspection import describe_routes
    from railwear.track.routes import read_route, read_routes

    def draw(path: Path) -> None:
        from railwear.report.route_pictures import draw_route

        draw_route(max(routes, key=lambda route: route.length_m), path)

    routes = [read_route(file, name, columns)] if name else read_routes(file, columns)
    return describe_routes(routes), draw


def _record(file: Path, columns: Sequence[str]) -> _Found:
    from railwear.track.inspection import describe_record
    from railwear.track.record import RecordFormat, read_record

    def draw(path: Path) -> None:
        from railwear.report.route_pictures import draw_record

        draw_record(record, file.name, path)

    record = read_record(file, RecordFormat(columns=tuple(columns)))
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
            yield from (f"warning: {printable(warning)}" for warning in value)
        elif isinstance(value, list):
            yield from _table(value)
        elif isinstance(value, dict):
            yield f"{key}: " + ", ".join(f"{name} {_cell(item)}" for name, item in value.items())
        else:
            yield f"{key}: {_cell(value)}"


def _table(rows: list[dict[str, Any]]) -> Iterator[str]:
    """Aligned columns, never cut to a terminal's width; the table within a row is shown if that row is the only one."""
    from rich.console import Console
    from rich.table import Column, Table

    keys = [key for key, value in rows[0].items() if not isinstance(value, list)]
    is_text = [any(isinstance(row[key], str) for row in rows) for key in keys]
    headers = (Column(key, justify="left" if text else "right") for key, text in zip(keys, is_text, strict=True))
    table = Table(*headers, box=None, pad_edge=False)
    for row in rows[:_MOST_ROWS]:
        table.add_row(*(_cell(row[key]) for key in keys))
    console = Console(width=_WIDEST, markup=False, emoji=False, highlight=False, color_system=None)
    with console.capture() as captured:
        console.print(table)
    yield from map(str.rstrip, captured.get().splitlines())
    if len(rows) > _MOST_ROWS:
        yield f"{len(rows) - _MOST_ROWS} more rows are left out; --json lists them all."
    for inner in rows[0].values():
        if isinstance(inner, list) and len(rows) > 1:
            yield "Choose one with --name to list its curves."
        elif isinstance(inner, list) and inner:
            yield from ["", *_table(inner)]


def _cell(value: Any) -> str:
    return "absent" if value is None else f"{value:.10g}" if isinstance(value, float) else printable(str(value)[:60])
