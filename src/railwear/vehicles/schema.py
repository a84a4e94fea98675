"""The vehicle file.

A vehicle is symmetric from end to end and from side to side, so each body and element is written once,
with `per` saying how it repeats. Positions are [x, y, height]: x from the bogie centre towards the near
end of the car (from the car's centre for `per: car`), y to the right, height above the rail tops.
The middle axle of a three-axle bogie has copies of all that is written for the outer one, moved to the bogie centre.
"""

from itertools import pairwise
from math import prod
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator

from railwear.files.settings import NameOrFile, Settings

GRAVITY = 9.81
Repeat = Literal["car", "bogie", "bogie_side", "axle", "wheel"]
MIRRORS: dict[str, frozenset[str]] = {
    "car": frozenset(),
    "bogie": frozenset({"bogie"}),
    "bogie_side": frozenset({"bogie", "side"}),
    "axle": frozenset({"bogie", "axle"}),
    "wheel": frozenset({"bogie", "axle", "side"}),
}
Motion = Literal["x", "y", "z", "roll", "pitch", "yaw"]
Point = tuple[float, float, float]
Rates = tuple[NonNegativeFloat, NonNegativeFloat, NonNegativeFloat]
# Estimates [E], well beyond any vehicle's, that catch tonnes for kilograms and a diameter for a radius.
_LEAST_MASS_KG = {"car_body": 500, "wheelset": 50}
_LEAST_GYRATION_M = {"car_body": 0.5, "wheelset": 0.1}
_MOST_GYRATION_M = 20
_WHEEL_RADIUS_M = (0.1, 0.7)
_COUPLER_OVERHANG_M = 2.0  # [E] beyond the outer axle
MAX_TABLE_POINTS = 16
Table = Annotated[list[NonNegativeFloat], Field(min_length=1, max_length=MAX_TABLE_POINTS)]


class Body(Settings):
    """A rigid body. One that is `carried_by` another follows it, except in its `free` motions."""

    per: Repeat
    mass_kg: PositiveFloat
    inertia_kg_m2: tuple[PositiveFloat, PositiveFloat, PositiveFloat] = Field(description="Roll, pitch, yaw.")
    centre_m: Point
    carried_by: str | None = None
    free: tuple[Motion, ...] = ()


class ForceElement(Settings):
    """A force between two bodies at one point, along the axes of the first."""

    per: Repeat
    between: tuple[str, str]
    at_m: Point
    on_axles: Literal["all", "end", "middle"] = Field("all", description="Of a three-axle bogie.")


class Spring(ForceElement):
    """A linear spring or bush with parallel damping. It carries its share of the weight as preload."""

    type: Literal["spring", "bush"]
    stiffness_n_m: Rates = (0, 0, 0)
    damping_n_s_m: Rates = (0, 0, 0)
    stiffness_nm_rad: Rates = Field((0, 0, 0), description="Roll, pitch, yaw.")
    preload_kn: NonNegativeFloat | None = Field(
        None, description="Set by shims: holds the second body up with this force, in place of a share of the weight."
    )
    lifts_off: bool = Field(False, description="A seat that cannot pull: its vertical spring force ends at zero.")


class Rod(ForceElement):
    """A pin-jointed bar from `at_m` on the first body to `to_m` on the second, which a negative y puts across."""

    type: Literal["rod"]
    to_m: Point
    stiffness_n_m: PositiveFloat

    @model_validator(mode="after")
    def _check(self) -> Self:
        _check_point("to_m", self.to_m)
        if self.to_m == self.at_m:
            raise ValueError("to_m must differ from at_m")
        return self


class Slider(ForceElement):
    """Coulomb friction in series with a spring, under the present vertical force of a spring element."""

    pressed_by: str
    stick_stiffness_n_m: PositiveFloat


class Friction(Slider):
    """Dry friction along one or two motions, which share one limit. A rotation rubs at `radius_m`."""

    type: Literal["friction"]
    along: tuple[Motion, ...] = Field(min_length=1, max_length=2)
    coefficient: float = Field(ge=0, le=2)
    radius_m: PositiveFloat | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(set(self.along)) < len(self.along):
            raise ValueError("along names a motion twice")
        if (self.radius_m is None) != (set(self.along) <= {"x", "y", "z"}):
            raise ValueError("give radius_m if along has a rotation, and only then")
        return self


class Wedge(Slider):
    """A friction wedge that rubs vertically and laterally, harder as its spring nest is loaded."""

    type: Literal["wedge"]
    relative_friction: float = Field(ge=0, le=1, description="Mean friction of a nest's wedges over its load.")
    rebound_ratio: float = Field(1, ge=0.2, le=5, description="Friction as the nest extends over that as it closes.")


def _check_point(place: str, point: Point) -> None:
    if max(map(abs, point)) > 30:
        raise ValueError(f"{place}: it lies outside any vehicle; give it in metres")


def _check_body(name: str, body: Body) -> None:
    _check_point(f"bodies.{name}.centre_m", body.centre_m)
    if body.centre_m[2] < 0:
        raise ValueError(f"bodies.{name}.centre_m: it lies below the rails; give its height, positive upwards")
    if body.mass_kg < max(_LEAST_MASS_KG.get(name, 0), max(body.inertia_kg_m2) / _MOST_GYRATION_M**2):
        raise ValueError(f"bodies.{name}.mass_kg: {body.mass_kg:g} is too light for it; give it in kilograms")
    if max(body.inertia_kg_m2) < body.mass_kg * _LEAST_GYRATION_M.get(name, 0) ** 2:
        raise ValueError(f"bodies.{name}.inertia_kg_m2: too small for its mass; give it in kg m2")


def _check_table(name: str, arguments: list[float], forces: list[float]) -> None:
    if len(arguments) != len(forces):
        raise ValueError(f"{name} and force_kn need the same number of values")
    if any(a >= b for a, b in pairwise(arguments)) or any(a > b for a, b in pairwise(forces)):
        raise ValueError(f"{name} must rise from value to value, and force_kn must not fall")


class Damper(ForceElement):
    """A force-speed table through the origin, odd and continued at its last slope, in series with a spring."""

    type: Literal["damper"]
    along: Literal["x", "y", "z"]
    speed_m_s: Table
    force_kn: Table
    series_stiffness_n_m: PositiveFloat | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        _check_table("speed_m_s", self.speed_m_s, self.force_kn)
        if self.speed_m_s[0] == 0:
            raise ValueError("the table passes through the origin by itself: leave out the speed of 0")
        return self


class BumpStop(ForceElement):
    """A force-travel table, continued at its last slope. With a sign it stops the second body one way only."""

    type: Literal["bump_stop"]
    along: Literal["x", "y", "z", "+x", "-x", "+y", "-y", "+z", "-z"]
    travel_mm: Table
    force_kn: Table

    @model_validator(mode="after")
    def _check(self) -> Self:
        _check_table("travel_mm", self.travel_mm, self.force_kn)
        if self.force_kn[0] != 0 or len(self.force_kn) < 2:
            raise ValueError("the table starts with the free travel, at a force of 0, and needs a second point")
        return self


AnyElement = Annotated[Spring | Rod | Damper | BumpStop | Friction | Wedge, Field(discriminator="type")]


class Drive(Settings):
    """What holds the speed, and the running resistance that it overcomes. Axles are numbered from the front."""

    powered: bool = Field(
        True, description="False for a wagon or a coach: it is pulled by its coupler, and only brakes."
    )
    motored_axles: list[int] | None = Field(None, min_length=1, description="Unset, all of them.")
    braked_axles: list[int] | None = Field(None, min_length=1, description="Unset, all of them.")
    coupler_height_m: float = Field(
        1.0, gt=0, le=2, description="[E] Buffers are at 1.05 m, automatic couplers at 0.88."
    )
    reacts_on: str = Field("frame", description="The body that takes the reaction of the axle torque.")
    resistance_n: NonNegativeFloat = Field(0, description="Davis's A.")
    resistance_n_s_m: NonNegativeFloat = Field(0, description="Davis's B.")
    resistance_n_s2_m2: NonNegativeFloat = Field(0, description="Davis's C.")


class Vehicle(Settings):
    """A vehicle. Its bodies include `car_body` and `wheelset`, whose centre height is the wheel radius."""

    name: str
    note: str = Field("", description="Where the data come from, and what is estimated.")
    service_speed_km_h: PositiveFloat
    wheel: NameOrFile = Field(description="A catalogue wheel, or a profile file beside this one.")
    back_to_back_mm: float = Field(gt=500, lt=2000)
    bogie_centres_m: float = Field(gt=0, lt=50)
    axles_per_bogie: Literal[2, 3] = Field(2, description="The copies that `per: axle` makes in each bogie.")
    bodies: dict[str, Body] = Field(max_length=16)
    elements: dict[str, AnyElement] = Field(max_length=64)
    drive: Drive = Drive()

    @property
    def wheel_radius_m(self) -> float:
        return self.bodies["wheelset"].centre_m[2]

    @property
    def tape_circle_half_spacing_m(self) -> float:
        """The tape circle lies 70 mm from the flange back."""
        return self.back_to_back_mm / 2000 + 0.070

    @property
    def coupler_offset_m(self) -> float:
        """From the middle of the car to either coupler."""
        return self.bogie_centres_m / 2 + abs(self.bodies["wheelset"].centre_m[0]) + _COUPLER_OVERHANG_M

    def copies(self, per: Repeat) -> int:
        """How many there are of a body that repeats so."""
        return prod(self.axles_per_bogie if mirror == "axle" else 2 for mirror in MIRRORS[per])

    @property
    def axles(self) -> int:
        return self.copies(self.bodies["wheelset"].per)

    @property
    def mass_kg(self) -> float:
        return sum(body.mass_kg * self.copies(body.per) for body in self.bodies.values())

    @property
    def axle_load_n(self) -> float:
        return self.mass_kg * GRAVITY / self.axles

    @model_validator(mode="after")
    def _check(self) -> Self:
        for name, allowed in (("car_body", ["car"]), ("wheelset", ["axle", "bogie"])):
            if name not in self.bodies or self.bodies[name].per not in allowed or self.bodies[name].carried_by:
                raise ValueError(f"bodies needs a free body named {name}, with per: {' or '.join(allowed)}")
        if self.axles_per_bogie == 3 and self.bodies["wheelset"].per != "axle":
            raise ValueError("axles_per_bogie: 3 needs a wheelset with per: axle")
        if not _WHEEL_RADIUS_M[0] < self.wheel_radius_m < _WHEEL_RADIUS_M[1]:
            raise ValueError("bodies.wheelset.centre_m: the height is the wheel radius (not the diameter), in metres")
        if abs(self.bodies["wheelset"].centre_m[0]) >= self.bogie_centres_m / 2:
            raise ValueError("the bogies overlap; check bogie_centres_m, and count the wheelset's x from its bogie")
        for name, body in self.bodies.items():
            _check_body(name, body)
            if body.carried_by:
                self._check_link(f"bodies.{name}.carried_by", body.carried_by, body.per)
                if self.bodies[body.carried_by].carried_by:
                    raise ValueError(f"bodies.{name}: its carrier is itself carried; name a free body")
            elif body.free:
                raise ValueError(f"bodies.{name}: free needs carried_by; without both, all six motions are free")
        for name, element in self.elements.items():
            _check_point(f"elements.{name}.at_m", element.at_m)
            across = isinstance(element, Rod) and element.to_m[1] * element.at_m[1] < 0
            if element.between[0] == element.between[1] and not across:
                raise ValueError(f"elements.{name}.between: name two different bodies")
            for end in element.between:
                self._check_link(f"elements.{name}.between", end, element.per)
            if isinstance(element, Slider):
                spring = self.elements.get(element.pressed_by)
                if not (isinstance(spring, Spring) and spring.stiffness_n_m[2]):
                    raise ValueError(f"elements.{name}.pressed_by: name a spring element with vertical stiffness")
                if spring.on_axles not in ("all", element.on_axles):
                    raise ValueError(f"elements.{name}.on_axles: {element.pressed_by} is not on all of those axles")
            if element.on_axles != "all" and not (self.axles_per_bogie == 3 and "axle" in MIRRORS[element.per]):
                raise ValueError(f"elements.{name}.on_axles needs axles_per_bogie: 3, and per: axle or wheel")
        self._check_link("drive.reacts_on", self.drive.reacts_on, "wheel")
        if not {*(self.drive.motored_axles or ()), *(self.drive.braked_axles or ())} <= set(range(1, self.axles + 1)):
            raise ValueError(f"drive: axles are numbered from 1 to {self.axles}")
        return self

    def _check_link(self, place: str, body: str, per: str) -> None:
        if body not in self.bodies:
            raise ValueError(f"{place}: no body is named '{body}'; choose from {', '.join(self.bodies)}")
        if not MIRRORS[self.bodies[body].per] <= MIRRORS[per]:
            raise ValueError(f"{place}: there is one {body} per {self.bodies[body].per}; repeat this as often")
