"""railwear calibrate"""

from pathlib import Path
from typing import Annotated

import typer

from railwear.files.text import printable

_POOR_FIT_PCT = 30


def calibrate(
    measured: Annotated[Path, typer.Argument(help="A table of curves with their tonnage and measured wear.")],
    out: Annotated[Path, typer.Option(help="The folder for the config and the table.")] = Path("results/calibrate"),
    at_middle: Annotated[bool, typer.Option(help="Measured in mid-curve, not at the worst section.")] = False,
    vehicle: Annotated[str | None, typer.Option(help="A catalogue name or file, in place of the study's.")] = None,
    study: Annotated[str, typer.Option(help="The alignment study that gives the traffic and track.")] = "alignment",
    config: Annotated[Path | None, typer.Option(help="In place of config/config.yaml.")] = None,
    results: Annotated[Path, typer.Option(help="Where the trained study and the cache are.")] = Path("results"),
    cores: Annotated[int | None, typer.Option(min=1, help="Simulations side by side; all cores by default.")] = None,
) -> None:
    """Fit the wear coefficient to wear measured on your curves.

    Example: railwear calibrate config/measured_template.csv
    """
    from railwear.files.atomic import write_json
    from railwear.files.tables import write_table
    from railwear.tasks.calibration.calibrate import calibrate as fit
    from railwear.tasks.calibration.config import write_config

    typer.echo("Simulating each curve once; each takes seconds and is kept.", err=True)
    found = fit(
        measured, at_middle=at_middle, vehicle=vehicle, study=study, config=config, results=results, cores=cores
    )
    result = found.calibration
    write_json(result.model_dump(mode="json") | {"notes": found.notes}, out / "calibration.json")
    write_table(out / "fit.csv", found.columns)
    write_config(found.config, out / "config.yaml")
    lines = [
        f"wear.scale: {result.scale:.3g}, with a 95 % interval of {result.interval[0]:.3g} to {result.interval[1]:.3g}",
        f"Each of the {result.curves} curves, left out of the fit, is missed by {result.left_out_error_pct:.0f} % "
        "on average.",
    ]
    if result.left_out_error_pct > _POOR_FIT_PCT:
        lines.append("One coefficient explains these curves poorly: see fit.csv, and check traffic and lubrication.")
    lines += [*found.notes, f"{out / 'config.yaml'} holds the scale for these studies: {', '.join(found.studies)}"]
    typer.echo("\n".join(map(printable, lines)))
