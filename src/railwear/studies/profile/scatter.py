"""What a line does to a design: the grinder misses it, and the gauge is not quite the nominal one."""

from dataclasses import replace

import numpy as np
from pydantic import Field
from scipy.ndimage import gaussian_filter1d

from railwear.files.settings import Settings
from railwear.profiles import Profile, polyline
from railwear.simulation.grinding import surface_angle
from railwear.simulation.grinding_errors import grinding_error
from railwear.simulation.removal import Pair

_STONES_DEG = (-15, 60)  # [E] the surface angles between which the rail is ground
_RUN_OUT = 1.5e-3  # m over which an error fades beyond them
_GOLDEN = (np.sqrt(5) - 1) / 2


class Scatter(Settings):
    """The track is cut into zones, and each has its own grinding errors and gauge. The sizes are estimates [E]."""

    grinding_error_mm: float = Field(0.1, ge=0, le=0.5, description="The largest error of each rail's shape.")
    gauge_mm: float = Field(2, ge=0, le=10, description="The gauge lies within this of the track's.")
    zone_m: float = Field(50, ge=10, description="A track of over 200 zones gets longer ones.")
    seed: int = Field(1, ge=0, lt=2**31)


def scattered_rails(laid: Profile, unground: Profile, scatter: Scatter, zones: int, fresh: int) -> list[Pair]:
    """For each zone, a left and a right rail as they would be found after grinding to the `laid` design.

    The draws depend on the `unground` rail, the seed and the `fresh` number, and so are the same for every design.
    In the search, where `fresh` is 0, every other zone has the opposite errors of the one before: no design can then
    gain by making up for their mean.
    """
    random = np.random.default_rng([scatter.seed, fresh])
    angle = np.degrees(surface_angle(unground.y, unground.z))
    ground = (angle > _STONES_DEG[0]) & (angle < _STONES_DEG[1])
    faded = gaussian_filter1d(ground.astype(float), _RUN_OUT / polyline.STEP)
    arc, tolerance = unground.arc[faded > 0], scatter.grinding_error_mm / 1e3
    errors = np.zeros((zones, 2, angle.size))
    errors[..., faded > 0] = [[grinding_error(arc, tolerance, random) for _ in range(2)] for _ in range(zones)]
    errors *= faded
    if not fresh:
        errors[1::2] = -errors[:-1:2]
    widenings = scatter.gauge_mm / 1e3 * (2 * ((random.random() + _GOLDEN * np.arange(zones)) % 1) - 1)
    normal = surface_angle(laid.y, laid.z)

    def rail(error: np.ndarray, widening: float) -> Profile:
        return replace(laid, y=laid.y + widening / 2 + error * np.sin(normal), z=laid.z + error * np.cos(normal))

    return [(rail(left, wider), rail(right, wider)) for (left, right), wider in zip(errors, widenings, strict=True)]
