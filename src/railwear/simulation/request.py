"""A request: all that one simulation depends on, with every file already read."""

import hashlib
from abc import ABC, abstractmethod
from dataclasses import fields, is_dataclass
from typing import Any, ClassVar

import numpy as np
from pydantic import BaseModel

from railwear.files.fingerprint import KERNEL_SOURCES, content_hash, source_hash
from railwear.profiles import Profile
from railwear.track import Track
from railwear.vehicles import Vehicle
from railwear.wear.settings import WearSettings

Arrays = dict[str, np.ndarray]

_PROFILE_GEOMETRY = tuple(
    f"profiles/{name}.py" for name in ("profile", "polyline", "laying", "rail_wear", "dimensions")
)
_READERS = ("track/routes/", "track/record.py", "track/inspection.py", "vehicles/files.py")
_LABELS: dict[type, set[str]] = {
    Profile: {"name", "note", "head"},
    Vehicle: {"name", "note", "wheel"},
    Track: {"route"},
    WearSettings: {"calibration", "scale"},
}
"""Fields that say where something came from, and cannot change a result."""
_DIGITS = 10  # so that the last bits, which differ between processors, do not make another request


class Request(ABC):
    """Subclasses are frozen dataclasses. Two that hold the same values give the same result."""

    code: ClassVar[tuple[str, ...]] = ()
    """The package's files, beside the physics, that `run` depends on."""

    @abstractmethod
    def run(self) -> Arrays:
        """Simulate it, or raise RunFailed."""

    @property
    def key(self) -> str:
        """A hash of its values and of the code that simulates them."""
        return content_hash([type(self).__name__, physics_hash(), source_hash(*self.code), _plain(self, {})])


def physics_hash() -> str:
    """Changes with the code that turns a request into a result, and not with the readers of files."""
    return source_hash(*KERNEL_SOURCES, *_PROFILE_GEOMETRY, "track", "vehicles", "simulation", without=_READERS)


def _plain(value: Any, seen: dict[int, tuple[Any, str]]) -> Any:
    """The value as JSON. An object becomes a hash, which `seen` keeps for those that a request holds many times."""
    if isinstance(value, float):
        return f"{value + 0.0:.{_DIGITS}g}"
    if isinstance(value, int | np.integer):
        return str(int(value))
    if isinstance(value, np.ndarray):
        rounded = value.round(_DIGITS) + 0.0
        return [value.shape, hashlib.sha256(rounded.tobytes()).hexdigest()]
    if isinstance(value, list | tuple):
        return [_plain(item, seen) for item in value]
    if isinstance(value, dict):
        return {name: _plain(item, seen) for name, item in value.items()}
    if isinstance(value, BaseModel) or is_dataclass(value):
        if id(value) not in seen:
            seen[id(value)] = value, content_hash(_plain(_physical_fields(value), seen))
        return seen[id(value)][1]
    return value


def _physical_fields(value: Any) -> dict[str, Any]:
    found = dict(value) if isinstance(value, BaseModel) else {f.name: getattr(value, f.name) for f in fields(value)}
    if isinstance(value, Track) and (measured := value.measured_errors()):
        found["irregularity"] = measured
    if isinstance(value, WearSettings):
        found["top_scale"], found["face_scale"] = value.scales
    return {name: item for name, item in found.items() if name not in _LABELS.get(type(value), ())}
