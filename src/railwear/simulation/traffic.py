"""A traffic mix: what runs over a track, and how much of each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from pydantic import Field, PositiveFloat

from railwear.dynamics.setup import Run
from railwear.errors import InputError
from railwear.files.settings import NameOrFile, Settings
from railwear.profiles import Profile, ProfileSource, load_profile
from railwear.simulation import evolution
from railwear.simulation.case import Physics, Speed
from railwear.simulation.request import Arrays, Request
from railwear.simulation.wheels import wear_wheel
from railwear.track import Section, Track
from railwear.vehicles import Vehicle, load_vehicle
from railwear.wear.settings import WearSettings

_WEARING_TIME = 6.0  # s on each of the two tracks that wear a wheel


class WheelWear(Settings):
    """A wheel is worn by simulation on the study's rails, on straight track and in curves."""

    depth_mm: float = Field(ge=0.05, le=5, description="The deepest wear, along the normal.")
    curve_share: float = Field(0.1, ge=0, le=1, description="[E] Of the distance run.")
    radius_m: float | None = Field(None, ge=100, description="Of those curves; unset, the tightest for the speed.")


class Traffic(Settings):
    """One kind of passage in the mix. A population of wheels is several of them."""

    vehicle: NameOrFile
    axle_load_t: float | None = Field(None, gt=0, le=45, description="Reached by loading or emptying the car body.")
    wheel: ProfileSource | None = Field(None, description="In place of the vehicle's own.")
    wheel_wear: WheelWear | None = Field(None, description="Wears that wheel by simulation first.")
    speed_km_h: Speed | None = Field(None, description="In place of the study's.")
    reverse: bool = Field(False, description="It runs against the chainage.")
    friction: float | None = Field(None, gt=0, le=1, description="In place of the study's.")
    share: PositiveFloat = Field(1, description="Of the vehicle passes, relative to the other shares.")


def shares(traffic: Sequence[Traffic]) -> np.ndarray:
    """The shares, scaled to add up to 1."""
    weights = np.array([part.share for part in traffic])
    return weights / weights.sum()


def traffic_runs(
    traffic: Sequence[Traffic], physics: Physics, rails: tuple[Profile, Profile], track: Track, speed_km_h: float
) -> list[Run]:
    """A forward run for each kind, on laid `rails`. Nothing is simulated yet: `with_worn_wheels` does that."""
    runs = []
    for part in traffic:
        vehicle = _loaded(load_vehicle(part.vehicle), part.axle_load_t)
        wheel = load_profile(part.wheel or vehicle.wheel, "wheel")
        if part.wheel_wear:
            note = f"Synthetic: worn by simulation, not measured. {wheel.note}".strip()
            wheel = replace(wheel, name=f"{wheel.name} worn {part.wheel_wear.depth_mm:g} mm", note=note)
        contact = physics.contact.model_copy(update={"friction": part.friction or physics.contact.friction})
        speed = (part.speed_km_h or speed_km_h) / 3.6
        runs.append(Run(vehicle, wheel, rails, track, speed, contact=contact, numerics=physics.numerics))
    return runs


def by_tonnage(traffic: Sequence[Traffic], runs: Sequence[Run]) -> list[evolution.Traffic]:
    """The mix as an evolution takes it. Each share is the tonnes that the kind adds to one mean vehicle pass."""
    return [
        evolution.Traffic(run, share * run.vehicle.mass_kg / 1e3, part.reverse)
        for part, run, share in zip(traffic, runs, shares(traffic), strict=True)
    ]


def _loaded(vehicle: Vehicle, axle_load_t: float | None) -> Vehicle:
    """The body's inertias change with its mass [E]; its centre and the springs stay."""
    if axle_load_t is None:
        return vehicle
    body = vehicle.bodies["car_body"]
    running_gear = vehicle.mass_kg - body.mass_kg
    ratio = (1e3 * axle_load_t * vehicle.axles - running_gear) / body.mass_kg
    if ratio < 0.1:
        raise InputError(
            f"axle_load_t {axle_load_t:g} leaves {vehicle.name} next to no body: its running gear alone weighs "
            f"{running_gear / vehicle.axles / 1e3:.1f} t an axle; raise it"
        )
    changes = {"mass_kg": ratio * body.mass_kg, "inertia_kg_m2": tuple(ratio * i for i in body.inertia_kg_m2)}
    bodies = vehicle.bodies | {"car_body": body.model_copy(update=changes)}
    return vehicle.model_copy(update={"bodies": bodies, "name": f"{vehicle.name} at {axle_load_t:g} t"})


@dataclass(frozen=True)
class WheelWearing(Request):
    """The run's wheel, worn by simulation. The curves have two thirds of the balancing cant [E]."""

    vehicle_run: Run
    settings: WheelWear
    wear: WearSettings

    def run(self) -> Arrays:
        return _worn_wheel(self.vehicle_run, self.settings, self.wear)


def _worn_wheel(run: Run, settings: WheelWear, wear: WearSettings) -> Arrays:
    balance = 11.8 * (3.6 * run.speed) ** 2  # cant [mm] times radius [m]
    radius, length = settings.radius_m or max(balance / 120, 300), max(_WEARING_TIME * run.speed, 60)
    sections = (
        Section(kind="straight", length_m=length),
        Section(kind="curve", length_m=length, radius_m=radius, cant_mm=min(2 / 3 * balance / radius, 150)),
    )
    runs = [replace(run, track=run.track.model_copy(update={"sections": [s], "repeat": 1})) for s in sections]
    wheel = wear_wheel(runs, (1 - settings.curve_share, settings.curve_share), wear, 1e-3 * settings.depth_mm)
    return {"y": wheel.y, "z": wheel.z}
