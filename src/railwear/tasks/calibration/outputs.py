"""The files of a calibration: its tables, a config that holds it, and the file that puts it in force."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from railwear.files.atomic import write_json
from railwear.files.outputs import OutputFolder
from railwear.files.settings import validate
from railwear.files.tables import write_table
from railwear.pipeline.settings import StudySettings
from railwear.studies.calibration import StoredCalibration, calibration_file, wear_physics, with_calibration, with_wear
from railwear.studies.config import PROJECT_CONFIG, read_config
from railwear.studies.kinds import settings_model
from railwear.tasks.prediction.project import ChosenStudy
from railwear.wear.calibration import Calibration

UNTYPED = dict.fromkeys(("top_scale", "face_scale", "scale"))
"""Laid over the settings of wear, it removes the scales that the user typed."""


class CalibrationFiles:
    """Make it before the work, so that a file which may not be replaced is refused at once."""

    def __init__(self, chosen: ChosenStudy, out: Path | None, keep: bool, reading: Sequence[Path]) -> None:
        self._chosen, self._in_force = chosen, calibration_file(chosen.config or PROJECT_CONFIG)
        names = ["calibration.json", "fit.csv", "config.yaml"]
        self._out = OutputFolder(out, "calibrate", names, reading) if out else None
        self._beside = (
            OutputFolder(self._in_force.parent, "calibrate", [self._in_force.name], reading) if keep else None
        )

    def write(self, calibration: Calibration, is_good: bool, fit: pd.DataFrame, notes: list[str]) -> list[str]:
        """A poor fit gets its tables and nothing else. Returns what the user must know of the files."""
        studies = self._studies(calibration)
        if self._out:
            with self._out.writing("fit.csv") as path:
                write_table(path, fit)
            with self._out.writing("calibration.json") as path:
                write_json(_summary(calibration, is_good) | {"notes": notes}, path)
            if is_good:
                with self._out.writing("config.yaml") as path:
                    path.write_text(_config_text(studies), encoding="utf-8")
            self._out.remove_unwritten()
        if not (self._beside and is_good):
            return [f"{self._in_force} stays as it was."] * self._in_force.is_file()
        with self._beside.writing(self._in_force.name) as path:
            write_json(StoredCalibration(calibration=calibration).model_dump(mode="json"), path)
        return [f"It is in force until you remove {self._in_force}.", *_exceptions(studies)]

    def _studies(self, calibration: Calibration) -> dict[str, StudySettings]:
        chosen = self._chosen
        studies = {
            name: validate(settings_model(study["kind"]), study, f"studies.{name}")
            for name, study in (read_config([chosen.config])["studies"] if chosen.config else {}).items()
        }
        return {
            name: with_calibration(study, calibration)
            for name, study in (studies | {chosen.name: chosen.settings}).items()
        }


def _summary(calibration: Calibration, is_good: bool) -> dict[str, Any]:
    """`scale` and `interval` are the gauge face's, unless only the top's was fitted."""
    place = "face" if calibration.face_interval else "top"
    found = calibration.model_dump(mode="json", exclude={"fitted_with", "void_since"})
    return {"calibrated": is_good, **found, "scale": found[f"{place}_scale"], "interval": found[f"{place}_interval"]}


def _void_since(study: StudySettings) -> str:
    physics = wear_physics(study)
    return physics.wear.calibration.void_since if physics and physics.wear.calibration else ""


def _exceptions(studies: dict[str, StudySettings]) -> list[str]:
    found = []
    for name, study in studies.items():
        if cause := _void_since(study):
            found.append(f"Study {name} stays uncalibrated, since the fit was made with {cause}.")
        elif (physics := wear_physics(study)) and physics.wear.has_typed_scale:
            found.append(f"Study {name} stays uncalibrated until you remove the scales typed under its `wear`.")
    return found


def _config_text(studies: dict[str, StudySettings]) -> str:
    """Without typed scales where the calibration holds, and with absolute paths, so that it works from any folder."""
    resolved = {
        name: (study if _void_since(study) else with_wear(study, UNTYPED)).model_dump(mode="json")
        for name, study in studies.items()
    }
    return yaml.safe_dump(
        _absolute({"studies": resolved}), sort_keys=False, allow_unicode=True, default_flow_style=None
    )


def _absolute(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _absolute(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_absolute(item) for item in value]
    is_file = isinstance(value, str) and os.path.isfile(value)  # noqa: PTH113 (any text may come)
    return str(Path(value).resolve()) if is_file else value
