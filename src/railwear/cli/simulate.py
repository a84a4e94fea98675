"""railwear simulate"""

from typing import Any

import typer

from railwear.cli.options import CaseArgument, OutOption, SetOption
from railwear.cli.tables import table_lines
from railwear.files.text import printable

_LONG_JOB_S = 15


def simulate(case: CaseArgument, out: OutOption, settings: SetOption = None) -> None:
    """Run one vehicle over one track: time histories, wear and safety indices.

    Example: railwear simulate config/cases/high_speed.yaml --set speed_km_h=250 --out results/high_speed
    """
    from railwear.files.paths import parse_overrides
    from railwear.pipeline.progress import duration
    from railwear.tasks import simulate as task

    def announce(seconds: float) -> None:
        if seconds > _LONG_JOB_S:
            typer.echo(f"This should take about {duration(seconds)}.", err=True)

    result = task.simulate(case, parse_overrides(settings), out=out, announce=announce)
    if result.failure:
        typer.echo(printable(f"{case}: {result.failure}"), err=True)
        raise typer.Exit(1)
    summary = result.summary
    lines = [f"Simulated {summary['simulated_s']:.1f} s", *safety_lines(summary)]
    for side, wear in summary["rail_wear_per_pass"].items():
        lines.append(f"{side} rail: deepest wear {wear['peak_depth_mm']:.3g} mm per vehicle pass")
    for side, fatigue in summary.get("rail_fatigue_per_pass", {}).items():
        lines.append(f"{side} rail: most fatigue damage {fatigue['peak_damage']:.3g} per vehicle pass")
    typer.echo("\n".join(map(printable, [*lines, *summary["notes"], f"Results are in {out}"])))


def safety_lines(summary: dict[str, Any]) -> list[str]:
    """Each index that has a limit, beside that limit."""
    limits = summary["limits"]
    return table_lines(
        {
            "index": limits,
            "value": [summary["indices"][name] for name in limits],
            "limit": limits.values(),
            "": ["BROKEN" if name in summary["limits_broken"] else "" for name in limits],
        }
    )
