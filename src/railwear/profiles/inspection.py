"""What `railwear inspect` reports about a profile file."""

from pathlib import Path
from typing import Any

from railwear.files.settings import validate
from railwear.profiles.files import Reading, read_profile
from railwear.profiles.source import ProfileFile


def read(path: Path, /, **settings: Any) -> Reading:
    """A rail or a wheel, whichever the file holds. `settings` are keys of `ProfileFile`; None leaves one unset."""
    return read_profile(validate(ProfileFile, {"file": str(path), **settings}, path))


def describe(path: Path, /, **settings: Any) -> dict[str, Any]:
    """Kind, dimensions [mm] of the file's own points, the settings it was read with, and warnings, as plain data.

    A table that is no profile raises `NotAProfileError`, or `NoHeaderError` if it holds no rows of numbers.
    """
    reading = read(path, **settings)
    return {
        "kind": reading.profile.kind,
        "format": reading.format,
        "points": reading.points,
        **{name: _rounded(value) for name, value in reading.dimensions.items()},
        "read_as": {name: _rounded(value) for name, value in reading.settings.items()},
        "warnings": reading.warnings,
    }


def _rounded(value: Any) -> Any:
    return round(float(value), 4) + 0.0 if isinstance(value, float) else value
