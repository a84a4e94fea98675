"""The workflow on two cores, and the commands that use its results."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.readers import curve_table
from benchmarks.timing import RAILWEAR, ROOT, Options, Row, command
from railwear.files.settings import read_yaml
from railwear.files.tables import write_table

_RUN = (RAILWEAR, "run", "--cores", "2")


def _project(options: Options, name: str, config: str) -> Path:
    """A folder whose config is the shipped `config`, with every study's samples drawn from the seed."""
    folder, content = options.scratch / name, read_yaml(ROOT / "config" / config)
    shutil.copytree(ROOT / "config", folder / "config")
    for study in content["studies"].values():
        study["seed"] = options.seed
    (folder / "config" / "config.yaml").write_text(json.dumps(content))
    return folder


def studies(options: Options) -> Iterator[Row]:
    """At the test size nearly all the time is the workflow's own."""
    tiny = _project(options, "tiny", "test/tiny.yaml")
    yield Row("Every stage of every kind, at the test size", "workflow", command(_RUN, tiny).wall_s, "s")
    project = _project(options, "default", "config.yaml")
    for study in ("profile", "alignment", "suspension"):
        yield Row(f"The default {study} study", "workflow", command([*_RUN, study], project).wall_s, "s")
    report = command([*_RUN, "--forcerun", "summarise"], project)
    yield Row("Their summaries, figures and report alone", "workflow", report.wall_s, "s")
    yield Row("The workflow with nothing to do", "workflow", command(_RUN, project).wall_s, "s")

    for count in (3, 30):
        write_table(project / "curves.csv", curve_table(count, np.random.default_rng(options.seed)))
        predicted = command([RAILWEAR, "predict", "curves.csv"], project)
        yield Row(f"railwear predict, {count} curves", "command", predicted.cpu_s, "CPU s")
    calibrated = command([RAILWEAR, "calibrate", "config/measured_template.csv"], project)
    yield Row("railwear calibrate, the template's curves", "command", calibrated.cpu_s, "CPU s")
