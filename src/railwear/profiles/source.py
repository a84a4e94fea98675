"""How a user names a profile: by catalogue name, by path, or by path with settings."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, Tag

from railwear.errors import InputError
from railwear.files.settings import Inclination, NameOrFile, Settings
from railwear.profiles.profile import Side

MM_PER_UNIT = {"mm": 1.0, "m": 1000.0, "cm": 10.0, "in": 25.4}

HeldInclination = Annotated[
    Annotated[Literal["as_laid"], Tag("word")] | Annotated[Inclination, Tag("slope")],
    Discriminator(lambda value: "word" if value == "as_laid" else "slope"),
]


class ProfileFile(Settings):
    """A profile file. What is not set here is worked out from its format and its shape."""

    file: NameOrFile
    units: Literal["mm", "m", "cm", "in"] | None = Field(None, description="Of the file's coordinates.")
    z_direction: Literal["down", "up"] | None = Field(
        None, description="down: z rises into the rail, or towards the flange tip."
    )
    gauge_side: Literal["-y", "+y"] | None = Field(None, description="Where the file has the gauge face or the flange.")
    inclination: HeldInclination | None = Field(
        None, description='What a rail\'s points already hold: 0, a slope such as "1:40", or as_laid to leave it so.'
    )
    flange_back_mm: float | None = Field(None, description="The y of a wheel's flange back, in the file's axes.")
    smoothing_mm: float | None = Field(
        None, ge=0, le=30, description="Ripple shorter than this is taken for noise; 0 smooths nothing."
    )
    side: Side | None = Field(None, description="Which to take from a file that holds both.")


def parse_settings(options: Iterable[str]) -> dict[str, str]:
    """The keys of a `ProfileFile`, from a command line's KEY=VALUE."""
    settings: dict[str, str] = {}
    for option in options:
        key, _, value = map(str.strip, option.partition("="))
        if not value or key == "file" or key in settings:
            raise InputError(f"setting {option!r}: give each setting once, as KEY=VALUE, such as units=mm")
        settings[key] = value
    return settings


def _form(value: Any) -> str:
    return "settings" if isinstance(value, dict | ProfileFile) else "name"


ProfileSource = Annotated[
    Annotated[NameOrFile, Tag("name")] | Annotated[ProfileFile, Tag("settings")], Discriminator(_form)
]
