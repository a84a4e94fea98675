"""railwear evolve"""

import math
from pathlib import Path
from typing import Annotated

import typer

from railwear.cli.options import CaseArgument, OutOption, SetOption
from railwear.cli.progress import progress
from railwear.cli.simulate import safety_lines
from railwear.cli.tables import table_lines
from railwear.files.text import printable

_HEADINGS = {
    "rail": "rail",
    "position": "as",
    "tonnage_mt": "after\nMt",
    "side_mm": "side\nmm",
    "vertical_mm": "vertical\nmm",
    "wear_mm": "W\nmm",
    "area_mm2": "area\nmm2",
    "crack_mm": "crack\nmm",
}


def evolve(
    case: CaseArgument,
    tonnage_mt: Annotated[float, typer.Option(help="The traffic, in million gross tonnes.")],
    out: OutOption,
    settings: SetOption = None,
    results: Annotated[Path | None, typer.Option(help="A folder of results whose cache is to be used.")] = None,
) -> None:
    """Wear one track over a tonnage: wear, cracks and profiles against it, and each rail's life.

    Example: railwear evolve config/cases/metro_curve.yaml --tonnage-mt 50 --out results/metro_curve
    """
    from railwear.files.paths import parse_overrides
    from railwear.pipeline.provenance import provenance
    from railwear.report.worn_track import evolution_folder, write_evolution
    from railwear.simulation.case import load_case
    from railwear.tasks import evolve as task
    from railwear.tasks.simulate import files_read
    from railwear.wear.passage import RunFailed

    loaded = load_case(case, parse_overrides(settings))
    folder = evolution_folder(out, files_read(case, provenance(loaded)))
    try:
        with progress("Wearing the rails") as show:
            worn = task.evolve(loaded, tonnage_mt, results=results, progress=show)
    except RunFailed as failure:
        folder.remove_unwritten()
        typer.echo(printable(f"{case}: {failure}"), err=True)
        raise typer.Exit(1) from None
    write_evolution(worn, folder)
    folder.remove_unwritten()

    lives = worn.lives
    table = {heading: list(lives[name]) for name, heading in _HEADINGS.items()} | {
        "life\nMt": [f"over {tonnage_mt:g}" if math.isinf(life) else life for life in lives["life_mt"]],
        "ended by": list(lives["limit"]),
    }
    lines = ["Each rail at its worst section:", *table_lines(table)]
    if worn.summary["limits_broken"]:
        lines += ["Safety limits are broken. One passage in ten exceeds these values:", *safety_lines(worn.summary)]
    typer.echo("\n".join(map(printable, [*lines, *worn.summary["notes"], f"Results are in {out}"])))
