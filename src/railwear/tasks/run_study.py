"""Running one study from Python. It goes through the workflow, so only what has changed is done again."""

import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from railwear.errors import InputError
from railwear.files.atomic import write_json
from railwear.files.paths import with_values
from railwear.files.settings import read_yaml, validate
from railwear.files.shipped import workflow_folder
from railwear.pipeline.dataset import Dataset
from railwear.pipeline.settings import StudySettings
from railwear.pipeline.stages import read_json
from railwear.studies.calibration import read_calibration
from railwear.studies.config import PROJECT_CONFIG, RESULTS, resolve_config
from railwear.studies.kinds import settings_model

_LINES_KEPT = 200


@dataclass(frozen=True)
class FinishedStudy:
    """What `run_study` gives."""

    folder: Path
    """It holds report.html, the figures and the exports."""
    summary: dict[str, Any] = field(repr=False)
    """As summary.json."""
    dataset: pd.DataFrame = field(repr=False)
    """As dataset.csv: a row for each sample."""


def run_study(
    config: str | Path | Mapping[str, Any] | StudySettings = PROJECT_CONFIG,
    name: str | None = None,
    overrides: Mapping[str, Any] | None = None,
    *,
    folder: str | Path = ".",
    cores: int | None = None,
    quiet: bool = False,
) -> FinishedStudy:
    """Sample, simulate, train, optimise, verify and report one study, as `railwear run NAME` does.

    Parameters
    ----------
    config : path, dict or StudySettings
        A config file, its content, or one study alone. The files that a config file names count from its folder;
        all others, from the working folder.
    name : str, optional
        Needed where the config has several studies. One study alone is named for its kind by default.
    overrides : dict, optional
        New values by dotted path into the study, such as ``{"samples": 64, "search.method": "pso"}``.
    folder : path
        The project's folder. The study is written to results/NAME there.
    cores : int, optional
        By default, all.
    quiet : bool
        Do not show the progress.

    Returns
    -------
    FinishedStudy
        With its `summary`, its `dataset` as a DataFrame, and its `folder`.

    Raises
    ------
    InputError
        For a fault in the config, or if the run stops, with its message.
    """
    name, studies = _resolved(config, name)
    if overrides:
        settings = validate(settings_model(studies[name]["kind"]), studies[name], f"studies.{name}")
        studies |= _resolved(with_values(settings, overrides), name)[1]
    with tempfile.TemporaryDirectory() as temporary:
        write_json({"studies": studies}, file := Path(temporary, "config.json"))
        place = [f"--configfile={file}", f"--directory={Path(folder).absolute()}"]
        _run_workflow([name, *place, f"--cores={cores or 'all'}"], quiet)
    results = Path(folder) / RESULTS / name
    return FinishedStudy(results, read_json(results / "summary.json"), Dataset.read(results / "dataset.csv").table)


def _resolved(config: Any, name: str | None) -> tuple[str, dict[str, Any]]:
    """The study's name, and the settings of all studies with every path in full."""
    source, folder, calibration = "the config", Path.cwd(), None
    if isinstance(config, str | Path):
        calibration = read_calibration(Path(config))
        source, folder, config = str(config), Path(config).absolute().parent, read_yaml(Path(config))
    elif isinstance(config, StudySettings):
        config = config.model_dump(mode="json")
    if isinstance(config, Mapping) and "kind" in config:
        config = {"studies": {name or str(config["kind"]): config}}
    studies = resolve_config(config, source, folder, calibration)["studies"]
    name = name or (next(iter(studies)) if len(studies) == 1 else "")
    if name not in studies:
        raise InputError(f"{source}: give the name of one of its studies: {', '.join(studies)}")
    return name, studies


def _run_workflow(arguments: list[str], quiet: bool) -> None:
    command = [sys.executable, "-m", "snakemake", *arguments, f"--snakefile={workflow_folder() / 'Snakefile'}"]
    last_lines: deque[str] = deque(maxlen=_LINES_KEPT)
    with subprocess.Popen(
        [*command, "--rerun-incomplete"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    ) as process:
        for line in process.stdout or ():
            last_lines.append(line)
            if not quiet:
                sys.stderr.write(line)  # and not the process's own stream, which a notebook does not show
    if process.returncode:
        errors = [line for line in last_lines if "error: " in line]
        raise InputError(f"the study stopped:\n{''.join(dict.fromkeys(errors) or last_lines)}".rstrip())
