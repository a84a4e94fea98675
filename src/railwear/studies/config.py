"""The workflow's config: named studies, each of a kind."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import Field

from railwear.errors import InputError
from railwear.files.settings import Settings, read_yaml, validate
from railwear.pipeline.study import Study
from railwear.studies.calibration import read_calibration, with_calibration
from railwear.studies.kinds import KINDS, settings_model, study_class
from railwear.studies.migration import migrated
from railwear.wear.calibration import Calibration

PROJECT_CONFIG = Path("config/config.yaml")
RESULTS = Path("results")
_RULES = "all stamp sample simulate dataset screen train optimise verify sensitivity summarise report"
_RESERVED = {*_RULES.split(), "cache", "logs"}


class _Outline(Settings):
    studies: dict[str, dict[str, Any]] = Field(min_length=1)


def read_config(files: Sequence[Path], overrides: dict[str, Any] | None = None) -> dict[str, Any]:
    """The files, each laid over the ones before, checked and with every default filled in.

    Relative paths count from the first file's folder. The last file that has a calibration beside it gives that.
    """
    merged: Any = {}
    for layer in [*map(read_yaml, files), overrides or {}]:
        merged = _overlay(merged, layer)
    calibration = next(filter(None, map(read_calibration, reversed(files))), None)
    return resolve_config(merged, ", ".join(map(str, files)), files[0].parent, calibration)


def resolve_config(config: Any, source: str, folder: Path, calibration: Calibration | None = None) -> dict[str, Any]:
    """A config's content, checked and filled in. `source` names it in errors, and its paths count from `folder`."""
    resolved: dict[str, Any] = {}
    for name, written in validate(_Outline, config, source).studies.items():
        place = f"{source}: studies.{name}"
        study = migrated(written, place, folder)
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,63}", name):
            raise InputError(f"{place}: name a study with a letter, then up to 63 letters, digits or underscores")
        if name.lower() in _RESERVED or name.lower() in map(str.lower, resolved):
            raise InputError(f"{place}: that name is taken by the workflow or by another study; choose another")
        if not isinstance(study.get("kind"), str) or study["kind"] not in KINDS:
            raise InputError(f"{place}.kind: found {study.get('kind')!r}; choose from {', '.join(KINDS)}")
        settings = validate(settings_model(study["kind"]), study, place, folder)
        resolved[name] = with_calibration(settings, calibration).model_dump(mode="json")
    return {"studies": resolved}


def _overlay(under: Any, over: Any) -> Any:
    if not (isinstance(under, dict) and isinstance(over, dict)):
        return over
    return under | {key: _overlay(under.get(key), value) for key, value in over.items()}


def open_study(config: dict[str, Any], name: str, results: Path = RESULTS, threads: int = 1) -> Study:
    """One study of a config from `read_config`, with all its inputs loaded and checked."""
    resolved = config["studies"][name]
    settings = validate(settings_model(resolved["kind"]), resolved, f"studies.{name}")
    try:
        return study_class(settings.kind)(name, settings, results, threads)
    except InputError as error:
        raise InputError(f"studies.{name}: {error}") from None
