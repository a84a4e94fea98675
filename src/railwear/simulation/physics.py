"""The models that every simulation shares."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from railwear.contact.settings import ContactSettings
from railwear.dynamics.settings import Numerics
from railwear.files.settings import Settings
from railwear.wear.settings import WearSettings

Speed = Annotated[float, Field(ge=2, le=600)]
WheelAges = Literal["fleet", "new"]
_OPEN_TRACK_FRICTION = 0.35  # the alignment paper's


class Physics(Settings):
    """The models that every simulation shares."""

    contact: ContactSettings = ContactSettings()
    wear: WearSettings = WearSettings()
    numerics: Numerics = Numerics()


class FieldPhysics(Physics):
    """The models for years of service: the friction of dry track in the open, and a time step of 4 ms."""

    contact: ContactSettings = ContactSettings(friction=_OPEN_TRACK_FRICTION)
    numerics: Numerics = Numerics(time_step_ms=4)

    @field_validator("contact", mode="before")
    @classmethod
    def _keep_friction(cls, value: object) -> object:
        """Choosing another contact model, say, must not change the friction."""
        return {"friction": _OPEN_TRACK_FRICTION} | value if isinstance(value, dict) else value
