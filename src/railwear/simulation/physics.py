"""The models that every simulation shares."""

from typing import Annotated, Literal

from pydantic import Field, ValidationInfo, field_validator

from railwear.contact.settings import ContactSettings
from railwear.dynamics.settings import Numerics
from railwear.files.fingerprint import content_hash
from railwear.files.settings import Settings
from railwear.simulation.request import physics_hash
from railwear.wear.calibration import FittedWith
from railwear.wear.settings import WearSettings

Speed = Annotated[float, Field(ge=2, le=600)]
WheelAges = Literal["fleet", "new"]
_OPEN_TRACK_FRICTION = 0.35  # the alignment paper's


class Physics(Settings):
    """The models that every simulation shares."""

    contact: ContactSettings = ContactSettings()
    wear: WearSettings = WearSettings()
    numerics: Numerics = Numerics()

    @classmethod
    def fitted_with(cls, contact: ContactSettings, wear: WearSettings) -> FittedWith:
        """What a calibration under these settings depends on. Steels, lubrication and numerics may change."""
        return FittedWith(
            law=content_hash(wear.model_dump(include={"law", "chart", "energy_coefficient"})),
            contact=content_hash([contact.model, float(contact.sliding_friction_ratio), contact.friction_decay_s_m]),
            code=physics_hash(),
            friction=contact.friction,
            friction_is_default=contact.friction == cls.model_fields["contact"].default.friction,
        )

    @field_validator("wear")
    @classmethod
    def _check_calibration(cls, wear: WearSettings, info: ValidationInfo) -> WearSettings:
        return cls.with_calibration_checked(info.data["contact"], wear) if "contact" in info.data else wear

    @classmethod
    def with_calibration_checked(cls, contact: ContactSettings, wear: WearSettings) -> WearSettings:
        """Its calibration marked void, or no longer void. The kinds' default frictions all stand for dry track."""
        if not wear.calibration:
            return wear
        then, now = wear.calibration.fitted_with, cls.fitted_with(contact, wear)
        differs = {
            "another version of railwear's physics": then.code != now.code,
            "another wear law or chart": then.law != now.law,
            "another contact model": then.contact != now.contact,
            f"a friction of {then.friction:g}": then.friction != now.friction
            and not (then.friction_is_default and now.friction_is_default),
        }
        cause = next((text for text, is_so in differs.items() if is_so), "")
        return wear.model_copy(update={"calibration": wear.calibration.model_copy(update={"void_since": cause})})


class FieldPhysics(Physics):
    """The models for years of service: the friction of dry track in the open, and a time step of 4 ms."""

    contact: ContactSettings = ContactSettings(friction=_OPEN_TRACK_FRICTION)
    numerics: Numerics = Numerics(time_step_ms=4)

    @field_validator("contact", mode="before")
    @classmethod
    def _keep_friction(cls, value: object) -> object:
        """Choosing another contact model, say, must not change the friction."""
        return {"friction": _OPEN_TRACK_FRICTION} | value if isinstance(value, dict) else value
