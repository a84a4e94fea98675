"""The calibration that is in force for a config: a file beside it, which stays until the user removes it."""

from pathlib import Path
from typing import Literal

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


def wears_rails(settings: StudySettings) -> bool:
    """Whether a study's results depend on the wear's scales."""
    return isinstance(settings.simulation, Physics) and settings.kind != "suspension"


def with_calibration(settings: StudySettings, calibration: Calibration | None) -> StudySettings:
    """The study with that calibration, marked void if its physics is not that of the fit."""
    if not (calibration and wears_rails(settings)):
        return settings
    wear = settings.simulation.wear.model_copy(update={"calibration": calibration})
    checked = settings.simulation.with_calibration_checked(settings.simulation.contact, wear)
    return settings.model_copy(update={"simulation": settings.simulation.model_copy(update={"wear": checked})})
