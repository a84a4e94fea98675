"""How well finished studies of synthetic records found their hidden parameters and conditions."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from railwear.errors import InputError
from railwear.pipeline.stages import read_json


def recovery_table(summaries: Sequence[Path]) -> pd.DataFrame:
    """A row for each parameter and each uncertain condition of each study's summary.json."""
    rows = []
    for path in summaries:
        try:
            summary = read_json(path)
            calibration = summary["optimum"]["calibration"]
        except (KeyError, TypeError, ValueError):
            calibration = {}
        if calibration.get("record") != "synthetic":
            raise InputError(f"{path}: not the summary.json of a suspension study with a synthetic record")
        rows += [
            {
                "study": summary["study"],
                "accepted": calibration.get("accepted", True),
                "group": group,
                "name": name,
                "error_pct": 100 * abs(row["fitted"] - row["hidden"]) / (row["before"] or 1),
                "half_interval_pct": 50 * (row["upper_95"] - row["lower_95"]) / (row["before"] or 1),
                "determined": row["determined"],
                "covered": row["lower_95"] <= row["hidden"] <= row["upper_95"],
            }
            for group in ("parameters", "conditions")
            for name, row in calibration.get(group, {}).items()
        ]
    return pd.DataFrame(rows)


def describe_recovery(table: pd.DataFrame) -> str:
    """Percentages are of the declared value, or of a wheel's life."""
    by_name = table.groupby(["group", "name"], sort=False).agg(
        largest_error_pct=("error_pct", "max"),
        median_half_interval_pct=("half_interval_pct", "median"),
        determined=("determined", "sum"),
        covered=("covered", "sum"),
    )
    accepted = table.groupby("study")["accepted"].first()
    lines = [by_name.round(1).to_string(), "", f"{accepted.sum()} of {len(accepted)} fits were accepted."]
    for group, rows in table.groupby("group", sort=False):
        determined = rows["covered"][rows["determined"]]
        lines.append(
            f"The 95 % intervals cover {rows['covered'].sum()} of {len(rows)} hidden {group}, "
            f"and {determined.sum()} of the {len(determined)} called determined."
        )
    return "\n".join(lines)
