"""railwear contact"""

import json
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any

import typer

from railwear.cli.tables import table_lines
from railwear.errors import InputError
from railwear.files.text import printable

_AT_CONTACT = ("wheel y\nmm", "rail y\nmm", "angle\ndeg")
_COLUMNS = [
    ("shift\nmm", 0),
    ("radius\ndifference\nmm", 3),
    *((f"{side}\n{heading}", 1) for side in ("left", "right") for heading in _AT_CONTACT),
]
"""The heading and the decimals of each figure of a contact point."""


def contact(
    wheel: Annotated[str, typer.Argument(help="A catalogue wheel or a profile file.")],
    rail: Annotated[str, typer.Argument(help="A catalogue rail or a profile file.")],
    left_rail: Annotated[str | None, typer.Option(help="The left rail, where it differs.")] = None,
    gauge_mm: float = 1435,
    gauge_depth_mm: Annotated[float, typer.Option(help="How far below the rail top the gauge is taken.")] = 14,
    rail_inclination: Annotated[str, typer.Option(help="The track's, as a slope or a ratio.")] = "1:40",
    back_to_back_mm: Annotated[float, typer.Option(help="Chinese wheelsets have 1353.")] = 1360,
    wheel_radius_mm: float = 460,
    rail_setting: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="How to read the rail files, such as gauge_side=+y or inclination=0."),
    ] = None,
    wheel_setting: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="How to read the wheel file, such as units=in.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    picture: Annotated[Path | None, typer.Option(help="Draw the results into this .png, .svg or .pdf.")] = None,
) -> None:
    """Contact points, rolling-radius difference and equivalent conicity of a wheel on a rail.

    Example: railwear contact S1002 60E1 --rail-inclination 1:40 --picture contact.png
    """
    from railwear.files.settings import validate
    from railwear.tasks.contact import PairSettings, pair, summarise

    given = {
        **_sources({"wheel": wheel}, wheel_setting),
        **_sources({"rail": rail, "left_rail": left_rail}, rail_setting),
        "gauge_mm": gauge_mm,
        "gauge_depth_mm": gauge_depth_mm,
        "rail_inclination": rail_inclination,
        "back_to_back_mm": back_to_back_mm,
        "wheel_radius_mm": wheel_radius_mm,
    }
    pairing = pair(validate(PairSettings, given, "railwear contact"))
    if picture:
        from railwear.report.profile_pictures import draw_contact

        draw_contact(pairing, picture)
    summary = summarise(pairing)
    typer.echo(json.dumps(summary, indent=2) if as_json else _describe(summary, pairing.title, pairing.as_measured))


def _describe(summary: dict[str, Any], title: str, as_measured: bool) -> str:
    settings, points, conicity = summary["settings"], summary["contact_points"], summary["equivalent_conicity"]
    slope = f"1:{1 / settings['rail_inclination']:.3g}" if settings["rail_inclination"] else "0"
    # Decimals keep their digits in a table, where a float would be cut to three figures.
    columns = {
        heading: [Decimal(f"{row[name]:z.{decimals}f}") for row in points]
        for name, (heading, decimals) in zip(points[0], _COLUMNS, strict=True)
    }
    lines = [
        title,
        "gauge {gauge_mm:g} mm at {gauge_depth_mm:g} mm down, inclination {slope}, back-to-back "
        "{back_to_back_mm:g} mm, wheel radius {wheel_radius_mm:g} mm".format(
            slope="as measured" if as_measured else slope, **settings
        ),
        "",
        *table_lines(columns),
        "Shift is to the right; wheel y counts from the tape circle, and rail y from the track's centre line.",
        "",
        *table_lines({name.replace("_", " "): [row[name] for row in conicity] for name in conicity[0]}),
        f"Equivalent conicity at 3 mm: {summary['equivalent_conicity_3mm']:.3f}",
    ]
    if not all(row["conicity"] for row in conicity):
        lines.append("A conicity of 0 means that the wheelset has no kinematic oscillation of that amplitude.")
    return "\n".join(map(printable, lines + [f"warning: {warning}" for warning in summary["warnings"]]))


def _sources(names: dict[str, str | None], settings: list[str] | None) -> dict[str, Any]:
    """The profiles, of which the files take the settings."""
    from railwear.profiles import source_file
    from railwear.profiles.source import parse_settings

    if not settings:
        return names
    files = {
        key: parse_settings(settings) | {"file": name} for key, name in names.items() if name and source_file(name)
    }
    if not files:
        raise InputError(f"{', '.join(settings)}: settings apply to files only, not to the catalogue; leave them out")
    return names | files
