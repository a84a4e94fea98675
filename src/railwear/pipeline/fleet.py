"""A traffic mix with its worn wheels, which are simulated once and kept."""

from collections.abc import Sequence
from dataclasses import replace

from railwear.dynamics.setup import Run
from railwear.pipeline.cache import Cache
from railwear.simulation.traffic import Traffic, WheelWearing
from railwear.wear.settings import WearSettings


def with_worn_wheels(traffic: Sequence[Traffic], runs: Sequence[Run], wear: WearSettings, cache: Cache) -> list[Run]:
    """The runs, with the wheels that the traffic asks to have worn."""
    worn = list(runs)
    for index, (part, run) in enumerate(zip(traffic, runs, strict=True)):
        if part.wheel_wear:
            points = cache.needed(WheelWearing(run, part.wheel_wear, wear), f"wearing the wheel of traffic[{index}]")
            worn[index] = replace(run, wheel=replace(run.wheel, y=points["y"], z=points["z"]))
    return worn
