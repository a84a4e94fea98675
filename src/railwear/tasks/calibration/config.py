"""A config that holds a fitted scale of the wear."""

import os
from pathlib import Path
from typing import Any

import yaml

from railwear.files.atomic import replacing
from railwear.wear.settings import Calibration

_LAW = ("law", "chart", "energy_coefficient")  # the hardness may differ


def set_scale(studies: dict[str, Any], fitted_on: str, calibration: Calibration) -> list[str]:
    """Give the scale to the resolved studies of wear that have the law of the one it was fitted on, and name them."""
    fitted, changed = studies[fitted_on]["simulation"]["wear"], []
    for name, study in studies.items():
        wear = study["simulation"]["wear"] if study["kind"] in ("alignment", "profile") else None
        if wear and all(wear[key] == fitted[key] for key in _LAW):
            wear.update(scale=calibration.scale, calibration=calibration.model_dump(mode="json"))
            changed.append(name)
    return changed


def write_config(config: dict[str, Any], path: Path) -> None:
    """With the files that it names as absolute paths, so that it works from any folder."""
    text = yaml.safe_dump(_absolute(config), sort_keys=False, allow_unicode=True, default_flow_style=None)
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8")


def _absolute(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _absolute(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_absolute(item, key) for item in value]
    is_file = isinstance(value, str) and key != "source" and os.path.isfile(value)  # noqa: PTH113 (any text may come)
    return str(Path(value).resolve()) if is_file else value
