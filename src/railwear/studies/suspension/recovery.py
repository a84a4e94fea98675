"""How well finished studies of synthetic records found their hidden parameters."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from railwear.errors import InputError
from railwear.pipeline.stages import read_json

INFLUENTIAL = 0.1
"""A parameter whose Sobol total index is above this, for any output, should be recovered."""


def recovery_table(summaries: Sequence[Path]) -> pd.DataFrame:
    """A row for each parameter of each study's summary.json."""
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
                "parameter": name,
                "total_index": max(indices[name]["ST"] for indices in summary["sobol"].values()),
                "error_pct": 100 * (row["fitted"] / row["hidden"] - 1),
                "half_interval_pct": 50 * (row["upper_95"] - row["lower_95"]) / row["hidden"],
                "determined": row["determined"],
                "covered": row["lower_95"] <= row["hidden"] <= row["upper_95"],
            }
            for name, row in calibration["parameters"].items()
        ]
    return pd.DataFrame(rows)


def describe_recovery(table: pd.DataFrame) -> str:
    errors = table["error_pct"][table["total_index"] > INFLUENTIAL].abs()
    determined = table["covered"][table["determined"]]
    return (
        f"{table.round(2).to_string(index=False)}\n\n"
        f"Total index above {INFLUENTIAL:g}: {sum(errors <= 10)} of {len(errors)} within 10 %, "
        f"largest error {errors.max():.1f} %.\n"
        f"The 95 % intervals cover {table['covered'].sum()} of {len(table)} hidden values, "
        f"and {determined.sum()} of the {len(determined)} called determined."
    )
