"""What a user chooses about contact."""

from typing import Literal

from pydantic import Field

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


class Lubrication(Settings):
    """Friction coefficients on one rail. Where none is given, that of the dry contact holds."""

    top_friction: float | None = Field(None, gt=0, le=1, description="With a top-of-rail friction modifier.")
    gauge_face_friction: float | None = Field(None, gt=0, le=1, description="With grease; by default as the top.")

    def shares(self, dry_friction: float) -> tuple[float, float]:
        """The share of the dry friction that is taken away on the top and on the gauge face."""
        top = self.top_friction or dry_friction
        return 1 - top / dry_friction, 1 - (self.gauge_face_friction or top) / dry_friction
