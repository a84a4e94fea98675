"""railwear calibrate"""

from pathlib import Path
from typing import Annotated

import typer

from railwear.cli.options import ColumnOption
from railwear.cli.progress import progress
from railwear.cli.tables import table_lines
from railwear.files.text import printable

_MOST_ROWS_SHOWN = 40
_SCALES = {"value": "value", "low": "95 % interval from", "high": "to", "default": "default"}
_READINGS = ("curve", "tonnage_mt", "quantity", "measured_mm", "fitted_mm", "left_out_mm")


def calibrate(
    measured: Annotated[Path, typer.Argument(help="A table of measured wear, or the one that measure writes.")],
    route: Annotated[Path | None, typer.Option(help="Gives the curves' geometry and age, by their names.")] = None,
    register: Annotated[Path | None, typer.Option(help="A table of the route's rails, as for predict.")] = None,
    name: Annotated[list[str] | None, typer.Option(help="A track of the route; all by default. Repeatable.")] = None,
    tonnage_mt: Annotated[float | None, typer.Option(help="Carried since new, for rows that state none.")] = None,
    at_middle: Annotated[bool, typer.Option(help="Measured in mid-curve, not at the worst section.")] = False,
    column: ColumnOption = None,
    out: Annotated[Path, typer.Option(help="The folder for the tables and a config.")] = Path("results/calibrate"),
    keep: Annotated[bool, typer.Option(help="Put a good fit in force for the config.")] = True,
    vehicle: Annotated[str | None, typer.Option(help="A catalogue name or file, in place of the study's.")] = None,
    study: Annotated[str | None, typer.Option(help="Which study, if the config has several of curves.")] = None,
    config: Annotated[Path | None, typer.Option(help="In place of config/config.yaml.")] = None,
    results: Annotated[Path, typer.Option(help="Where the cache is.")] = Path("results"),
    cores: Annotated[int | None, typer.Option(min=1, help="Simulations side by side; all cores by default.")] = None,
) -> None:
    """Fit the wear on top and on the gauge face to your own curves. The exit status is 1 if the fit is poor.

    Example: railwear calibrate config/measured_template.csv --no-keep
    """
    from railwear.tasks.calibration.calibrate import calibrate as fit

    with progress("Simulating the measured curves") as show:
        found = fit(
            measured,
            route=route,
            register=register,
            tracks=name or (),
            tonnage_mt=tonnage_mt,
            at_middle=at_middle,
            columns=column or (),
            config=config,
            study=study,
            vehicle=vehicle,
            out=out,
            keep=keep,
            results=results,
            cores=cores,
            progress=show,
        )
    scales = {"scale": found.scales.index} | {heading: found.scales[key] for key, heading in _SCALES.items()}
    readings = {key.replace("_", " "): found.fit[key][:_MOST_ROWS_SHOWN] for key in _READINGS}
    verdict, *notes = found.notes
    lines = [verdict, "", *table_lines(scales), "", *table_lines(readings), "", *notes]
    typer.echo("\n".join(map(printable, [*lines, f"All {len(found.fit)} readings are in {out / 'fit.csv'}"])))
    if not found.calibrated:
        raise typer.Exit(1)
