"""A vehicle's linear mechanics about its loaded state: mass, stiffness, damping and preloads. SI units."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import get_args

import numpy as np

from railwear.errors import InputError
from railwear.vehicles.parts import Corner, corners, position
from railwear.vehicles.schema import GRAVITY, ForceElement, Motion, Rod, Spring, Vehicle

MOTIONS: tuple[str, ...] = get_args(Motion)
X, Y, Z, ROLL, PITCH, YAW = range(6)
# Springs are fitted to the loaded vehicle, so horizontal ones bear only the weight that nothing else can.
_BEARING = np.array([1e-6, 1e-6, 1, 1, 1, 1])
_LARGEST_SAG = 5  # m


def cross_matrix(v: np.ndarray) -> np.ndarray:
    """The matrix that takes the cross product with `v` from the left."""
    return np.array([[0, -v[2], v[1]], [v[2], 0, -v[0]], [-v[1], v[0], 0]])


def rigid_transfer(lever: np.ndarray) -> np.ndarray:
    """Six small motions at the end of `lever`, from those at its start."""
    transfer = np.eye(6)
    transfer[:3, 3:] = -cross_matrix(lever)
    return transfer


@dataclass
class RigidBody:
    name: str
    corner: Corner
    centre: np.ndarray
    inertia: np.ndarray  # the diagonal of its 6 x 6 mass matrix
    freedoms: dict[int, int]  # motion -> degree of freedom
    motion: np.ndarray  # 6 x degrees of freedom, at the centre
    carrier: "RigidBody | None" = None

    @property
    def station(self) -> float:
        """Where along the car its track frame lies."""
        return float((self.carrier or self).centre[X])

    def mount(self, point: np.ndarray) -> np.ndarray:
        """The six motions of a point fixed to the body. What is fixed to a wheelset does not spin."""
        motion = self.motion.copy()
        if self.name == "wheelset":
            motion[PITCH] = 0
        return rigid_transfer(point - self.centre) @ motion


@dataclass
class Link:
    """One copy of a force element."""

    name: str
    element: ForceElement
    corner: Corner
    first: RigidBody
    second: RigidBody
    point: np.ndarray
    preload: float = 0.0  # a spring's downward force on the first body at rest

    @cached_property
    def deflection(self) -> np.ndarray:
        """Six motions of the second end relative to the first."""
        return self.second.mount(self.point) - self.first.mount(self.point)


def count_freedoms(vehicle: Vehicle) -> int:
    bodies = vehicle.bodies.values()
    return sum(len(set(body.free) if body.carried_by else MOTIONS) * vehicle.copies(body.per) for body in bodies)


class Multibody:
    """The matrices are over `size` degrees of freedom; the vehicle's come first and `extra` stay empty."""

    def __init__(self, vehicle: Vehicle, extra: int = 0) -> None:
        self.vehicle = vehicle
        self.freedoms = count_freedoms(vehicle)
        self.size = self.freedoms + extra
        self.bodies: dict[tuple[str, Corner], RigidBody] = {}
        self._place_bodies()
        self.wheelsets = [body for body in self.bodies.values() if body.name == "wheelset"]
        self.links = [
            Link(name, element, corner, *ends, position(vehicle, element.at_m, corner))
            for name, element in vehicle.elements.items()
            for corner in corners(element.per, vehicle.axles_per_bogie, element.on_axles)
            for ends in [(self.body(element.between[0], corner), self.body(element.between[1], corner))]
        ]
        self.mass = np.sum([(body.motion.T * body.inertia) @ body.motion for body in self.bodies.values()], axis=0)
        self.stiffness = np.zeros((self.size, self.size))
        self.damping = np.zeros((self.size, self.size))
        for link, spring in self._springs():
            deflection = link.deflection
            self.stiffness += (deflection.T * (spring.stiffness_n_m + spring.stiffness_nm_rad)) @ deflection
            self.damping += (deflection[:3].T * spring.damping_n_s_m) @ deflection[:3]
        self.static_force = {key: np.zeros(3) for key in self.bodies}
        """The suspension's force on each body at rest."""
        self._preload()
        self._add_rods()

    def body(self, name: str, corner: Corner) -> RigidBody:
        """The copy of a body that belongs to a corner."""
        return self.bodies[name, corner.within(self.vehicle.bodies[name].per)]

    def mass_times(self, motion: int) -> np.ndarray:
        """The sum over the bodies of mass times one translation, per unit of each degree of freedom."""
        return np.sum([body.inertia[motion] * body.motion[motion] for body in self.bodies.values()], axis=0)

    @property
    def sprung(self) -> list[int]:
        """The degrees of freedom that remain when the wheelsets are held."""
        return [i for body in self.bodies.values() if body.name != "wheelset" for i in body.freedoms.values()]

    def _springs(self) -> Iterator[tuple[Link, Spring]]:
        return ((link, link.element) for link in self.links if isinstance(link.element, Spring))

    def _add_rods(self) -> None:
        for link in self.links:
            if isinstance(rod := link.element, Rod):
                end = position(self.vehicle, rod.to_m, link.corner)
                second = self.body(rod.between[1], link.corner._replace(side=1 if end[Y] > 0 else -1))
                direction = (end - link.point) / np.linalg.norm(end - link.point)
                stretch = direction @ (second.mount(end) - link.first.mount(link.point))[:3]
                self.stiffness += rod.stiffness_n_m * np.outer(stretch, stretch)

    def _place_bodies(self) -> None:
        taken = 0
        for name, spec in sorted(self.vehicle.bodies.items(), key=lambda item: bool(item[1].carried_by)):
            for corner in corners(spec.per, self.vehicle.axles_per_bogie):
                centre = position(self.vehicle, spec.centre_m, corner)
                carrier = self.body(spec.carried_by, corner) if spec.carried_by else None
                motion = carrier.mount(centre) if carrier else np.zeros((6, self.size))
                free = [i for i, label in enumerate(MOTIONS) if not carrier or label in spec.free]
                freedoms = {i: taken + k for k, i in enumerate(free)}
                motion[free] = np.eye(self.size)[taken : taken + len(free)]
                taken += len(free)
                inertia = np.array([spec.mass_kg] * 3 + list(spec.inertia_kg_m2))
                self.bodies[name, corner] = RigidBody(name, corner, centre, inertia, freedoms, motion, carrier)

    def _preload(self) -> None:
        """Share the weight among the springs, and add the stiffness that comes from turning those forces."""
        weight = GRAVITY * self.mass_times(Z)
        sprung, sag, bearing = self.sprung, np.zeros(self.size), np.zeros((self.size, self.size))
        for link, spring in self._springs():
            rates = np.multiply(spring.stiffness_n_m + spring.stiffness_nm_rad, _BEARING)
            if spring.preload_kn is not None:
                rates[Z] = 0
                weight -= 1e3 * spring.preload_kn * link.deflection[Z]
            bearing += (link.deflection.T * rates) @ link.deflection
        sag[sprung] = np.linalg.lstsq(bearing[np.ix_(sprung, sprung)], weight[sprung], rcond=1e-12)[0]
        unbalanced = weight - bearing @ sag
        for body in self.bodies.values():
            own = [i for i in body.freedoms.values() if i in sprung]
            if np.abs(unbalanced[own]).sum() > 1e-6 * weight.sum():
                raise InputError(f"vehicle {self.vehicle.name}: nothing holds up {body.name}; add a spring")
            if abs(body.motion[Z] @ sag) > _LARGEST_SAG:
                raise InputError(
                    f"vehicle {self.vehicle.name}: {body.name} sags over {_LARGEST_SAG} m; springs are in N/m"
                )
        self.axle_loads = np.array([unbalanced[body.freedoms[Z]] for body in self.wheelsets])

        for link, spring in self._springs():
            deflection = link.deflection[:3]
            preload = spring.stiffness_n_m * _BEARING[:3] * (deflection @ sag)
            if spring.preload_kn is not None:
                preload[Z] = 1e3 * spring.preload_kn
            link.preload = preload[Z]
            # The deflection is measured along the first body's axes, which turn.
            turning = link.first.mount(link.point)[3:].T @ cross_matrix(preload) @ deflection
            self.stiffness += turning + turning.T
            for body, force in ((link.first, preload), (link.second, -preload)):
                self.static_force[body.name, body.corner] += force
                self._add_pendulum(body, force, link.point)
        for key, body in self.bodies.items():
            if body.carrier:
                carried = self.static_force[key] + [0, 0, GRAVITY * body.inertia[Z]]
                self._add_pendulum(body.carrier, carried, body.centre)

    def _add_pendulum(self, body: RigidBody, force: np.ndarray, point: np.ndarray) -> None:
        """The stiffness of a constant force at a point that swings about the body's centre."""
        lever, rotation = point - body.centre, body.mount(point)[3:]
        swing = force @ lever * np.eye(3) - (np.outer(force, lever) + np.outer(lever, force)) / 2
        self.stiffness += rotation.T @ swing @ rotation
