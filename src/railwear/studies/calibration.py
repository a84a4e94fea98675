"""The calibration that is in force for a config: a file beside it, which stays until the user removes it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from railwear.errors import InputError
from railwear.files.settings import MAX_YAML_BYTES, Settings
from railwear.files.text import read_bytes
from railwear.pipeline.settings import StudySettings
from railwear.simulation.physics import Physics
from railwear.wear.calibration import Calibration


class StoredCalibration(Settings):
    """The content of that file."""

    format_version: Literal[1] = 1
    calibration: Calibration


def calibration_file(config: Path) -> Path:
    """Where it is. The config itself need not exist."""
    return config.parent / f"{config.stem}.calibration.json"


def read_calibration(config: Path) -> Calibration | None:
    """None if the config has none."""
    path = calibration_file(config)
    if not path.is_file():
        return None
    try:
        return StoredCalibration.model_validate_json(read_bytes(path, MAX_YAML_BYTES)).calibration
    except (ValidationError, InputError):
        raise InputError(f"{path}: not readable as a calibration; remove it and run railwear calibrate again") from None


def wear_physics(settings: StudySettings) -> Physics | None:
    """The part of a study that takes a calibration. None if its scales do not matter, or if it varies their physics."""
    simulation = settings.simulation
    if settings.kind == "parametric":
        varied = [path for parameter in simulation.parameters.values() for path in parameter.sets]
        return None if any(path.startswith(("contact.", "wear.")) for path in varied) else simulation.case
    return simulation if isinstance(simulation, Physics) and settings.kind != "suspension" else None


def with_wear(settings: StudySettings, changes: Mapping[str, Any]) -> StudySettings:
    """The study with these changes to its `wear`, and its calibration marked void if the physics is not the fit's."""
    if not (physics := wear_physics(settings)):
        return settings
    wear = physics.with_calibration_checked(physics.contact, physics.wear.model_copy(update=changes))
    simulation = physics.model_copy(update={"wear": wear})
    if physics is not settings.simulation:
        simulation = settings.simulation.model_copy(update={"case": simulation})
    return settings.model_copy(update={"simulation": simulation})


def with_calibration(settings: StudySettings, calibration: Calibration | None) -> StudySettings:
    """It takes the place of any that the study holds."""
    return with_wear(settings, {"calibration": calibration}) if calibration else settings
