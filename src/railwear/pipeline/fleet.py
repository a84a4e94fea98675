"""A fleet's worn wheels, which are simulated once and kept."""

from dataclasses import replace

from railwear.dynamics.setup import Run
from railwear.pipeline.cache import Cache
from railwear.profiles import Profile
from railwear.simulation.request import Arrays
from railwear.simulation.wheel_duty import curve, on_line, straight, usual_duty
from railwear.simulation.wheel_limits import WheelLimits
from railwear.simulation.wheels import FLEET_AGES, WheelWear, WheelWearing, wheel_at
from railwear.track import equilibrium_cant_mm
from railwear.wear.settings import WearSettings


def wheel_life(run: Run, cache: Cache) -> Arrays:
    """The run's wheel from now until it is reprofiled, for `wheel_at`.

    The run's vehicle wears its wheel over the usual line for its service speed, under the default wear law, friction
    and limits. Of the rest of the run, only the rails, gauge, inclination, support and spectrum count.
    """
    speed_km_h = run.vehicle.service_speed_km_h
    duty = usual_duty(speed_km_h, run.track.gauge_mm)
    request = WheelWearing(on_line(run, speed_km_h), duty, WearSettings(), WheelLimits())
    return cache.needed(request, f"wearing the wheels of {run.vehicle.name}")


def fleet_wheels(run: Run, cache: Cache) -> list[Profile]:
    """Three wheels of equal share, youngest first, that stand for a fleet's spread of ages over `wheel_life`."""
    history = wheel_life(run, cache)
    return [wheel_at(history, run.wheel, age * history["distance_km"][-1]) for age in FLEET_AGES]


def worn_wheel(run: Run, settings: WheelWear, cache: Cache, wear: WearSettings | None = None) -> Profile:
    """The run's wheel, worn to a depth at the run's speed. Of its track, the same counts as for `wheel_life`."""
    speed_km_h, gauge_mm = 3.6 * run.speed, run.track.gauge_mm
    radius_m = settings.radius_m or max(equilibrium_cant_mm(1.0, speed_km_h, gauge_mm) / 120, 300)
    duty = straight(1 - settings.curve_share, speed_km_h), curve(settings.curve_share, speed_km_h, radius_m, gauge_mm)
    request = WheelWearing(on_line(run, speed_km_h), duty, wear or WearSettings(), settings.depth_mm)
    history = cache.needed(request, f"wearing the wheels of {run.vehicle.name}")
    wheel = wheel_at(history, run.wheel, history["distance_km"][-1])
    return replace(wheel, name=f"{run.wheel.name} worn {settings.depth_mm:g} mm")
