"""railwear vehicle"""

import json
from typing import Annotated, Any

import typer

from railwear.cli.options import SetOption
from railwear.cli.tables import table_lines
from railwear.files.text import printable


def vehicle(
    name_or_file: Annotated[str, typer.Argument(help="A catalogue vehicle or a vehicle file.")],
    rail: Annotated[str, typer.Option(help="A catalogue rail or a profile file.")] = "CHN60",
    wheel: Annotated[str | None, typer.Option(help="In place of the vehicle's own.")] = None,
    speed_km_h: Annotated[float | None, typer.Option(help="In place of its service speed.")] = None,
    gauge_mm: float = 1435,
    rail_inclination: str = "1/40",
    support: Annotated[str, typer.Option(help="high_speed_slab, metro_slab, ballasted or rigid.")] = "high_speed_slab",
    friction: float = 0.3,
    settings: SetOption = None,
    critical_speed: Annotated[
        bool, typer.Option("--critical-speed", help="Also search for the speed at which hunting starts.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """A vehicle's natural frequencies, and whether it hunts.

    Example: railwear vehicle crh380a --rail 60N --critical-speed
    """
    from railwear.files.paths import parse_overrides
    from railwear.files.settings import validate
    from railwear.simulation.case import Case, prepare_run
    from railwear.tasks.vehicle import summarise_vehicle
    from railwear.vehicles import load_vehicle
    from railwear.wear.passage import RunFailed

    track = {"gauge_mm": gauge_mm, "rail_inclination": rail_inclination, "support": support}
    keys = {
        "vehicle": name_or_file,
        "wheel": wheel,
        "rail": rail,
        "speed_km_h": load_vehicle(name_or_file).service_speed_km_h if speed_km_h is None else speed_km_h,
        "contact": {"friction": friction},
        "track": track | {"sections": [{"kind": "straight", "length_m": 1}]},
        "overrides": parse_overrides(settings),
    }
    try:
        summary = summarise_vehicle(prepare_run(validate(Case, keys, "options")), critical_speed)
    except RunFailed as failure:
        typer.echo(printable(f"{name_or_file}: {failure}"), err=True)
        raise typer.Exit(1) from None
    typer.echo(json.dumps(summary, indent=2) if as_json else _describe(summary))


def _describe(summary: dict[str, Any]) -> str:
    from railwear.tasks.vehicle import HIGHEST_SPEED_KM_H

    modes = summary["modes"]
    table = {
        "Hz": [mode["frequency_hz"] for mode in modes],
        "mode": [f"{mode['body']} {mode['motion']}" for mode in modes],
        "share %": [round(100 * mode["share"]) for mode in modes],
    }
    lines = [
        "{name}: {mass_kg:.0f} kg, {axle_load_kn:.1f} kN an axle, {bodies} bodies, "
        "{degrees_of_freedom} degrees of freedom".format(**summary),
        "Natural frequencies, undamped, with the wheelsets held:",
        *table_lines(table),
        "{wheel} on {rail} (conicity {equivalent_conicity_3mm:.3f}) at {speed_km_h:g} km/h: ".format(**summary)
        + ("stable" if summary["stable"] else "HUNTS"),
    ]
    if "critical_speed_km_h" in summary:
        lines.append(f"Critical speed: {summary['critical_speed_km_h'] or f'above {HIGHEST_SPEED_KM_H}'} km/h")
    return "\n".join(map(printable, lines + summary["notes"]))
