"""The record of a fit of the wear's two scales to measured rails."""

from pydantic import Field, PositiveFloat, model_validator

from railwear.files.settings import Settings

Interval = tuple[PositiveFloat, PositiveFloat]


class FittedWith(Settings):
    """What a calibration depends on. Each text is a hash."""

    law: str = ""
    contact: str = ""
    code: str = ""
    friction: float = 0
    friction_is_default: bool = False


class Calibration(Settings):
    """What `railwear calibrate` found. Do not write it by hand."""

    top_scale: PositiveFloat
    face_scale: PositiveFloat
    top_interval: Interval | None = Field(None, description="At 95 %; none if the measurements could not tell it.")
    face_interval: Interval | None = Field(None, description="The same.")
    left_out_error_pct: float = Field(ge=0, description="The mean, on curves left out of the fit.")
    fitted_on: str = Field(description="How many curves, of which table.")
    fitted_with: FittedWith = FittedWith()
    void_since: str = Field("", description="What has changed since the fit. It is worked out at each reading.")

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, value: object) -> object:
        """That had one scale and no record of its physics, so it is void."""
        if not (isinstance(value, dict) and "scale" in value):
            return value
        return {
            "top_scale": value["scale"],
            "face_scale": value["scale"],
            "left_out_error_pct": value.get("left_out_error_pct"),
            "fitted_on": f"{value.get('curves')} curves of {value.get('source')}",
        }

    @property
    def findings(self) -> str:
        """The scales and the error, as a sentence."""
        scales = [
            f"{name} is {scale:.3g} "
            + ("({:.3g} to {:.3g})".format(*interval) if interval else "(not fitted: it keeps its default ratio)")
            for name, scale, interval in (
                ("top_scale", self.top_scale, self.top_interval),
                ("face_scale", self.face_scale, self.face_interval),
            )
        ]
        return (
            f"{', '.join(scales)}, and curves left out of the fit were missed by {self.left_out_error_pct:.0f} % "
            "on average."
        )
