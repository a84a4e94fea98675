"""What a result was computed from."""

import hashlib
import os
from collections.abc import Callable, Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from railwear.errors import InputError
from railwear.files.fingerprint import source_hash
from railwear.vehicles import load_vehicle

FORMAT_VERSION = 1
_PACKAGES = ("railwear", "numba", "numpy", "scipy", "scikit-learn", "pymoo", "pyswarms", "SALib", "snakemake")
_FILE_KEYS = frozenset({"file", "wheel", "rail", "left_rail", "right_rail", "measured"})
"""A file under one of these keys may be renamed or moved freely. Under any other key its name counts too."""
_VEHICLE_KEYS = frozenset({"vehicle", "vehicles"})

T = TypeVar("T")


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


def file_hash(path: Path) -> str:
    """SHA-256 of a file's content."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class InputFiles:
    """Files with known hashes, which a simulation may read at any time during a long job."""

    def __init__(self, hashes: Mapping[str, str]) -> None:
        self._hashes = hashes
        self._checked: dict[str, tuple[int, int]] = {}

    def guarding(self, simulate: Callable[..., T]) -> Callable[..., T]:
        """`simulate`, but with no outcome once a file has changed: that would be stored under the old content."""

        def guarded(*arguments: Any, **keywords: Any) -> T:
            try:
                return simulate(*arguments, **keywords)
            finally:
                self._check()

        return guarded

    def _check(self) -> None:
        for name, expected in self._hashes.items():
            status = Path(name).stat()
            changed_at = status.st_ctime_ns, status.st_size
            if self._checked.get(name) != changed_at and file_hash(Path(name)) != expected:
                raise InputError(f"{name} was changed during the run; start the run again")
            self._checked[name] = changed_at


def provenance(settings: BaseModel) -> dict[str, Any]:
    """The resolved settings with their seeds, the hashes of their files, and the versions of the code."""
    resolved = settings.model_dump(mode="json")
    hashes: dict[str, str] = {}
    by_content(resolved, seen=hashes)
    return {"format_version": FORMAT_VERSION, "config": resolved, "input_sha256": hashes, "versions": _versions()}


@cache
def _versions() -> dict[str, str]:
    return {name: version(name) for name in _PACKAGES} | {"railwear_source": source_hash(".")}
