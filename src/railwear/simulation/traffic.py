"""What runs over a track and how much of each: a mix of vehicles, or trains as an operator describes them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, PositiveFloat, model_validator

from railwear.dynamics.settings import TrailingLoad
from railwear.errors import InputError
from railwear.files.settings import NameOrFile, Settings
from railwear.profiles import Profile, ProfileSource, load_profile
from railwear.simulation.physics import Speed, WheelAges
from railwear.simulation.wheels import WheelWear
from railwear.vehicles import Vehicle, load_vehicle


class VehicleInUse(Settings):
    """A vehicle with its load and its wheels."""

    vehicle: NameOrFile
    axle_load_t: float | None = Field(None, gt=0, le=45, description="Reached by loading or emptying the car body.")
    wheel: ProfileSource | None = Field(None, description="In place of the vehicle's own.")
    wheel_ages: WheelAges | None = Field(
        None, description="In place of the study's. Unset, a wheel from a file runs as it is, since it may be worn."
    )
    wheel_wear: WheelWear | None = Field(None, description="All its wheels have this wear, in place of any ages.")
    friction: float | None = Field(None, gt=0, le=1, description="In place of the study's.")


class Traffic(VehicleInUse):
    """One kind of passage in a mix. The vehicle runs alone, and pulls nothing."""

    speed_km_h: Speed | None = Field(None, description="Its own. A curve with a lower speed slows it to that.")
    reverse: bool = Field(False, description="It runs against the chainage.")
    share: PositiveFloat = Field(1, description="Of the vehicle passes, relative to the other shares.")


class Cars(VehicleInUse):
    """Vehicles of one kind in a train."""

    count: int = Field(1, ge=1, le=1000)
    hauled: bool | None = Field(
        None, description="Unset, the first powered kind of vehicle in the consist pulls, and every other is hauled."
    )


class Train(Settings):
    """A kind of train. Give trains_per_day or mt_per_year, for both directions together."""

    name: str = Field("", max_length=100)
    consist: list[Cars] = Field(min_length=1, max_length=20)
    trains_per_day: float | None = Field(None, gt=0, le=2000)
    mt_per_year: float | None = Field(None, gt=0, le=1000, description="Million gross tonnes.")
    direction: Literal["forward", "reverse", "both"] = Field("forward", description="Forward is with the chainage.")
    speed_km_h: Speed | None = Field(None, description="Its own. A curve with a lower speed slows it to that.")

    @model_validator(mode="after")
    def _has_one_amount(self) -> Self:
        if (self.trains_per_day is None) == (self.mt_per_year is None):
            raise ValueError("give either trains_per_day or mt_per_year")
        return self


class Movement(NamedTuple):
    """One kind of vehicle going one way, with its files read."""

    settings: VehicleInUse
    catalogued: Vehicle
    vehicle: Vehicle
    """With its load."""
    wheel: Profile
    """Before any wear by simulation."""
    tonnes: float = 0.0
    """In a year for a train's vehicles; for a mix, in one mean vehicle pass."""
    speed_km_h: float | None = None
    reverse: bool = False
    trailing_load: TrailingLoad | None = None
    hauled: bool = False


def shares(traffic: Sequence[Traffic]) -> np.ndarray:
    """The shares, scaled to add up to 1."""
    weights = np.array([part.share for part in traffic])
    return weights / weights.sum()


def mix_movements(traffic: Sequence[Traffic]) -> list[Movement]:
    """One for each kind of passage."""
    return [
        found._replace(tonnes=share * found.vehicle.mass_kg / 1e3, speed_km_h=part.speed_km_h, reverse=part.reverse)
        for part, found, share in zip(traffic, map(_read, traffic), shares(traffic).tolist(), strict=True)
    ]


def train_movements(train: Train) -> list[Movement]:
    """One for each kind of vehicle and each direction. The vehicles that pull share the hauled ones equally."""
    found = [_read(cars) for cars in train.consist]
    leader = next((movement.catalogued for movement in found if movement.vehicle.drive.powered), None)
    hauled = np.array(
        [
            not movement.vehicle.drive.powered
            or (movement.catalogued != leader if cars.hauled is None else cars.hauled)
            for cars, movement in zip(train.consist, found, strict=True)
        ]
    )
    counts = np.array([cars.count for cars in train.consist])
    masses_t = counts * [movement.vehicle.mass_kg / 1e3 for movement in found]
    pulls = hauled.any() and not hauled.all()
    load = TrailingLoad(mass_t=masses_t[hauled].sum() / counts[~hauled].sum()) if pulls else None
    a_year = 1e6 * train.mt_per_year / masses_t.sum() if train.mt_per_year else 365 * (train.trains_per_day or 0)
    directions = {"forward": [False], "reverse": [True], "both": [False, True]}[train.direction]
    return [
        movement._replace(
            tonnes=float(a_year * mass_t / len(directions)),
            speed_km_h=train.speed_km_h,
            reverse=reverse,
            trailing_load=None if is_hauled else load,
            hauled=bool(is_hauled),
        )
        for reverse in directions
        for movement, mass_t, is_hauled in zip(found, masses_t, hauled, strict=True)
    ]


def _read(settings: VehicleInUse) -> Movement:
    vehicle = load_vehicle(settings.vehicle)
    wheel = load_profile(settings.wheel or vehicle.wheel, "wheel")
    return Movement(settings, vehicle, at_axle_load(vehicle, settings.axle_load_t), wheel)


def at_axle_load(vehicle: Vehicle, axle_load_t: float | None) -> Vehicle:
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
