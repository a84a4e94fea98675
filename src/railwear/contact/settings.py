"""What a user chooses about contact."""

from typing import Literal

from pydantic import Field, model_validator

from railwear.files.settings import Settings

MAX_STRIPS = 64
MAX_CELLS = 48
MIN_SCAN_STEP_MM = 0.05


class ContactSettings(Settings):
    """The normal model, the friction law mu = friction (A + (1 - A) exp(-B w)) of Polach (2005), the grid."""

    model: Literal["kik_piotrowski", "hertz"] = "kik_piotrowski"
    friction: float = Field(0.3, gt=0, le=1, description="Coefficient at zero slip speed w.")
    sliding_friction_ratio: float = Field(1, gt=0, le=1, description="A; 1 keeps friction constant.")
    friction_decay_s_m: float = Field(0.55, ge=0, le=100, description="B.")
    strips: int = Field(16, ge=16, le=MAX_STRIPS, multiple_of=16, description="Strips across each patch.")
    cells: int = Field(12, ge=4, le=MAX_CELLS, description="Cells along each strip.")
    scan_step_mm: float = Field(0.16, ge=MIN_SCAN_STEP_MM, le=0.5, description="Spacing of the gap scan.")


_GREASED, _MODIFIED = 0.17, 0.22
"""[E] A greased face is kept under 0.25 (Sroba et al. 2001 [R]). A modifier takes a tribometer's reading from about
0.55 to 0.35, which is 0.22 where the dry rail has 0.35."""


class Lubrication(Settings):
    """What is put on one rail. A name alone, such as `grease`, stands for its `kind`."""

    kind: Literal["dry", "grease", "friction_modifier", "grease_and_friction_modifier"] = Field(
        "dry", description=f"[E] Grease gives the gauge face {_GREASED}, and a modifier gives the top {_MODIFIED}."
    )
    top_friction: float | None = Field(None, gt=0, le=1, description="In place of the kind's.")
    gauge_face_friction: float | None = Field(None, gt=0, le=1, description="Likewise; top_friction alone sets both.")
    working_share: float = Field(1, gt=0, le=1, description="Of the traffic; the rest meets a dry rail.")

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: object) -> object:
        return {"kind": "_".join(value.lower().split())} if isinstance(value, str) else value

    def shares(self, dry_friction: float) -> tuple[float, float]:
        """The share of the dry friction that is taken away on the top and on the gauge face."""
        top = min(_MODIFIED, dry_friction) if "modifier" in self.kind else dry_friction
        face = min(_GREASED, dry_friction) if "grease" in self.kind else self.top_friction or dry_friction
        return 1 - (self.top_friction or top) / dry_friction, 1 - (self.gauge_face_friction or face) / dry_friction
