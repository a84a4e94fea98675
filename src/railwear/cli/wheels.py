"""railwear wheels"""

from pathlib import Path
from typing import Annotated

import typer

from railwear.errors import InputError

_TABLES = ("by_distance", "profiles", "duty")
_WORN_WHEEL, _PICTURE = "worn_wheel.csv", "wheels.png"


def wheels(
    vehicle: Annotated[str, typer.Argument(help="A catalogue vehicle or a vehicle file.")],
    route: Annotated[Path | None, typer.Option(help="A curve table, LandXML or IFC file that gives the mix.")] = None,
    name: Annotated[str | None, typer.Option(help="A track of that file, where it has several.")] = None,
    missing_cant_mm: Annotated[float | None, typer.Option(help="For every curve that has none.")] = None,
    suspect_cant: Annotated[str | None, typer.Option(help="as_read or outer_rail.")] = None,
    out: Annotated[Path, typer.Option(help="The folder for the tables and the picture.")] = Path("results/wheels"),
    rail: Annotated[str, typer.Option(help="A catalogue rail or a profile file.")] = "CHN60",
    wheel: Annotated[str | None, typer.Option(help="In place of the vehicle's own.")] = None,
    speed_km_h: Annotated[float | None, typer.Option(help="In place of its service speed.")] = None,
    limit: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="Such as flange_thickness_mm=28. Repeatable.")
    ] = None,
    gauge_mm: Annotated[float | None, typer.Option(help="1435 by default.")] = None,
    rail_inclination: str = "1/40",
    support: Annotated[str, typer.Option(help="high_speed_slab, metro_slab, ballasted or rigid.")] = "high_speed_slab",
    spectrum: Annotated[str | None, typer.Option(help="Of the irregularity; by default as suits the speed.")] = None,
    lubrication: Annotated[str, typer.Option(help="Of the flanges: grease or dry.")] = "grease",
) -> None:
    """Wear a vehicle's wheels against distance, until they need reprofiling.

    Example: railwear wheels metro_a --route config/route_template.csv --out results/wheels
    """
    from rich.console import Console
    from rich.table import Column, Table

    from railwear.files.outputs import OutputFolder
    from railwear.files.tables import write_table
    from railwear.files.text import printable
    from railwear.profiles import write_profile
    from railwear.profiles.source import parse_settings
    from railwear.report.wheel_pictures import MEASURE_LABELS, draw_wheel_life
    from railwear.tasks.wheels import wear_wheels

    choice = {"name": name, "missing_cant_mm": missing_cant_mm, "suspect_cant": suspect_cant}
    if route is None and any(value is not None for value in choice.values()):
        raise InputError("--name, --missing-cant-mm and --suspect-cant describe a route; give --route too")
    names = [*(f"{table}.csv" for table in _TABLES), _WORN_WHEEL, _PICTURE]
    folder = OutputFolder(out, "wheels", names, [path for path in (vehicle, route, rail, wheel) if path])
    life = wear_wheels(
        vehicle,
        route=choice | {"file": str(route)} if route else None,
        rail=rail,
        wheel=wheel,
        speed_km_h=speed_km_h,
        limits=parse_settings(limit or []),
        gauge_mm=gauge_mm,
        rail_inclination=rail_inclination,
        support=support,
        spectrum=spectrum,
        lubrication=lubrication,
    )
    for table in _TABLES:
        with folder.writing(f"{table}.csv") as path:
            write_table(path, getattr(life, table))
    with folder.writing(_WORN_WHEEL) as path:
        write_profile(life.worn_wheel, path)
    with folder.writing(_PICTURE) as path:
        draw_wheel_life(life, path)

    shown = Table(*(Column(label, justify="right") for label in ("distance [km]", *MEASURE_LABELS.values())), box=None)
    for row in life.by_distance.to_dict("records"):
        shown.add_row(f"{row['distance_km']:,.0f}", *(f"{row[measure]:.2f}" for measure in MEASURE_LABELS))
    Console(markup=False).print(shown)
    lines = [
        f"Reprofile after {life.distance_km:,.0f} km, at the limit of {life.limit}.",
        f"The tread wears {life.tread_wear_mm_per_100000_km:.2f} mm per 100,000 km.",
        *life.notes,
        f"The tables and the picture are in {out}",
    ]
    typer.echo("\n".join(map(printable, lines)))
