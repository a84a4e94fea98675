"""railwear simulate"""

from pathlib import Path
from typing import Annotated

import typer


def simulate(
    case: Annotated[Path, typer.Argument(help="The case file.")],
    out: Annotated[Path, typer.Option(help="The folder for the results.")],
) -> None:
    """Run one vehicle over one track: time histories, wear and safety indices.

    Example: railwear simulate config/cases/high_speed.yaml --out results/high_speed
    """
    from railwear.simulation.case import load_case
    from railwear.tasks.simulate import describe, simulate_case

    summary = simulate_case(load_case(case), out)
    if summary["outcome"] != "completed":
        typer.echo(f"{case}: {summary['failure']['message']}", err=True)
        raise typer.Exit(1)
    typer.echo(f"{describe(summary)}\nResults are in {out}")
