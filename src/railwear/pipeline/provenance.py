"""What a result was computed from."""

import os
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from railwear.files.fingerprint import source_hash
from railwear.files.outputs import file_hash
from railwear.vehicles import load_vehicle

FORMAT_VERSION = 1
_PACKAGES = ("railwear", "numba", "numpy", "scipy", "scikit-learn", "pymoo", "pyswarms", "SALib", "snakemake")
_FILE_KEYS = frozenset({"file", "wheel", "rail", "left_rail", "right_rail", "measured"})
"""A file under one of these keys may be renamed or moved freely. Under any other key its name counts too."""
_VEHICLE_KEYS = frozenset({"vehicle", "vehicles"})


def by_content(settings: Any, key: str = "", seen: dict[str, str] | None = None) -> Any:
    """Dumped settings with each vehicle in full and each file as its hash, which `seen` also collects."""
    if isinstance(settings, dict):
        return {name: by_content(value, name, seen) for name, value in settings.items()}
    if isinstance(settings, list):
        return [by_content(value, key, seen) for value in settings]
    if not isinstance(settings, str):
        return settings
    content = file_hash(Path(settings)) if os.path.isfile(settings) else ""  # noqa: PTH113 (any text may come here)
    if content and seen is not None:
        seen[settings] = content
    if key in _VEHICLE_KEYS:
        return by_content(load_vehicle(settings).model_dump(mode="json"), "", seen)
    if not content:
        return settings
    return [Path(settings).suffix if key in _FILE_KEYS else settings, content]


def provenance(settings: BaseModel) -> dict[str, Any]:
    """The resolved settings with their seeds, the hashes of their files, and the versions of the code."""
    resolved = settings.model_dump(mode="json")
    hashes: dict[str, str] = {}
    by_content(resolved, seen=hashes)
    return {"format_version": FORMAT_VERSION, "config": resolved, "input_sha256": hashes, "versions": versions()}


@cache
def versions() -> dict[str, str]:
    """Of railwear and the libraries that can move a result."""
    return {name: version(name) for name in _PACKAGES} | {"railwear_source": source_hash(".")}
