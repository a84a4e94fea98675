"""Joins a vehicle to the track that travels with it, and folds all that is linear into constant matrices."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from railwear.contact.records import MAX_WHEELS
from railwear.dynamics import records
from railwear.dynamics.implicit import FORCE_TOLERANCE
from railwear.dynamics.multibody import PITCH, ROLL, Multibody, X, Y, Z, count_freedoms, cross_matrix, rigid_transfer
from railwear.dynamics.nonlinear import NonlinearElements
from railwear.dynamics.records import BDF2, CONTROLS, FRAME_SIGNALS, Model
from railwear.dynamics.route import ALIGNMENT
from railwear.dynamics.sparse import entries, tiles
from railwear.errors import InputError
from railwear.kernels.lanes import PADDING
from railwear.kernels.layout import aligned_zeros
from railwear.track import SupportProperties, Track, rail_spacing_m, support_properties
from railwear.vehicles import Vehicle

_TRACK_FREEDOMS = 9  # under each axle: lateral, vertical and roll of the left rail, the right rail, the slab
_HALF_HEAD = 0.036  # m from the gauge face to the rail's centre line
_USUAL_APPROACH = 8e-5  # m, of a loaded wheel and its rail
_SWEEP_ERROR = 0.05  # of a change in the contact forces, that may be left by the axles' effect on each other
_MOST_SWEEPS = 6
_STIFF = 0.25  # of the inertia that resists an element within a step; softer ones settle in one correction


def assemble(vehicle: Vehicle, track: Track, step: float) -> "Assembly":
    """For a time step [s]. Runs of the same vehicle on the same kind of track share the result: do not change it."""
    return _assembled(_ByValue(vehicle, vehicle.model_dump_json()), track.gauge_mm, support_properties(track), step)


@dataclass(frozen=True)
class _ByValue:
    """A vehicle that can be hashed."""

    vehicle: Vehicle = field(compare=False)
    text: str


@lru_cache(maxsize=16)
def _assembled(key: _ByValue, gauge_mm: float, support: SupportProperties | None, step: float) -> "Assembly":
    return Assembly(key.vehicle, gauge_mm, support, step)


class Assembly:
    """The matrices of one vehicle on one track's support, for one time step [s]."""

    def __init__(self, vehicle: Vehicle, gauge_mm: float, support: SupportProperties | None, step: float) -> None:
        self.vehicle, self.step = vehicle, step
        self.rail_centre = gauge_mm / 2000 + _HALF_HEAD
        self.rail_spacing = rail_spacing_m(gauge_mm)
        freedoms = count_freedoms(vehicle)
        # On rigid track, all rails share three freedoms that never move.
        self.moving = freedoms + (_TRACK_FREEDOMS * vehicle.axles if support else 0)
        self.size = -(-max(self.moving, freedoms + 3) // PADDING) * PADDING
        if self.size > records.MAX_FREEDOMS:
            raise InputError(f"vehicle {vehicle.name} has over {records.MAX_FREEDOMS} freedoms; use fewer bodies")
        self.multibody = multibody = Multibody(vehicle, self.size - freedoms)
        self.stations = sorted({body.station for body in multibody.bodies.values()})
        self.rail_freedoms = freedoms + bool(support) * (
            _TRACK_FREEDOMS * np.arange(vehicle.axles)[:, None] + np.array([0, 3])
        )
        self.head_height = support.rail_head_height if support else 0.0
        if support:
            for rails in self.rail_freedoms:
                self._add_support(support, rails[0])

        self.nonlinear = NonlinearElements(multibody, step)
        self.deflection = self.nonlinear.deflection
        self.element_signals = CONTROLS + FRAME_SIGNALS * len(self.stations)
        self.body_signals = self.element_signals + len(self.deflection)
        self.signal_count = self.body_signals + 3 * self.size

    def _add_support(self, support: SupportProperties, first: int) -> None:
        """Two rails on their fasteners, on a slab on the ground."""
        multibody = self.multibody
        left, right, slab = np.eye(self.size)[first : first + _TRACK_FREEDOMS].reshape(3, 3, -1)
        rail_inertia = (support.rail_mass_lateral, support.rail_mass_vertical, support.rail_roll_inertia)
        slab_inertia = (support.slab_mass, support.slab_mass, support.slab_roll_inertia)
        parts = [(slab, slab, slab_inertia, support.slab_stiffness, support.slab_damping)]
        for rail, y in ((left, -self.rail_spacing / 2), (right, self.rail_spacing / 2)):
            seat = np.array([slab[0], slab[1] + y * slab[2], slab[2]])
            parts.append((rail, rail - seat, rail_inertia, support.rail_stiffness, support.rail_damping))
        for motion, deflection, inertia, stiffness, damping in parts:
            multibody.mass += (motion.T * inertia) @ motion
            multibody.stiffness += (deflection.T * stiffness) @ deflection
            multibody.damping += (deflection.T * damping) @ deflection

    def _frame_columns(self, station: float, order: int) -> slice:
        """A frame's six displacements (order 0), velocities or accelerations among the signals."""
        first = CONTROLS + FRAME_SIGNALS * self.stations.index(station) + 6 * order
        return slice(first, first + 6)

    def on_signals(self, rows: np.ndarray, order: int) -> np.ndarray:
        """Rows over the freedoms, made to read their absolute displacement, velocity or acceleration."""
        first = self.body_signals + order * self.size
        return np.pad(rows, ((0, 0), (first, self.signal_count - first - self.size)))

    def _frame_map(self) -> np.ndarray:
        frame_map = np.zeros((3, self.size, self.signal_count))
        for body in self.multibody.bodies.values():
            transfer = rigid_transfer(body.centre - [body.station, 0, 0])
            for motion, freedom in body.freedoms.items():
                for order in range(3):
                    frame_map[order, freedom, self._frame_columns(body.station, order)] = transfer[motion]
        for wheelset in self.multibody.wheelsets:
            frame_map[2, wheelset.freedoms[PITCH], records.SPIN_UP] = -1
        return frame_map.reshape(-1, self.signal_count)

    def _force_map(self) -> np.ndarray:
        multibody, drive = self.multibody, self.vehicle.drive
        matrices = (multibody.stiffness, multibody.damping, multibody.mass)
        forces = -np.sum([self.on_signals(matrix, order) for order, matrix in enumerate(matrices)], axis=0)
        forces[:, self.element_signals : self.body_signals] = -self.deflection.T
        for key, body in multibody.bodies.items():
            # Each body's forces are wanted in its own frame, where its static load has not turned.
            turned = body.motion[:3].T @ cross_matrix(multibody.static_force[key])
            forces[:, self._frame_columns(body.station, 0)][:, 3:] += turned
            if body.name == "car_body":
                forces[:, records.RESISTANCE] = -body.motion[X]
                front, rear = (
                    body.mount(np.array([end * self.vehicle.coupler_offset_m, 0, -drive.coupler_height_m]))
                    for end in (1, -1)
                )
                forces[:, records.FRONT_PULL], forces[:, records.REAR_PULL] = front[X], -rear[X]
                forces[:, records.FRONT_SIDE], forces[:, records.REAR_SIDE] = front[Y], rear[Y]
        every_axle = list(range(1, self.vehicle.axles + 1))
        motored, braked = drive.motored_axles or every_axle, drive.braked_axles or every_axle
        for a, wheelset in enumerate(multibody.wheelsets):
            forces[wheelset.freedoms[Z], records.ONE] = multibody.axle_loads[a]
            forces[self.rail_freedoms[a] + 1, records.ONE] = -multibody.axle_loads[a] / 2
            holders = [multibody.body(drive.reacts_on, wheelset.corner._replace(side=side)) for side in (1, -1)]
            torque = sum(holder.motion[PITCH] for holder in holders) / 2 - wheelset.motion[PITCH]
            forces[:, records.TRACTION] += torque * motored.count(a + 1) / len(motored)
            forces[:, records.BRAKING] -= torque * braked.count(a + 1) / len(braked)
        return forces

    def _wheel_map(self) -> np.ndarray:
        """By wheel and motion, as COUPLING defines them. Wheels that the vehicle lacks never move."""
        rows = np.zeros((MAX_WHEELS, records.WHEEL_MOTIONS, self.size))
        for a, (wheelset, rails) in enumerate(zip(self.multibody.wheelsets, self.rail_freedoms, strict=True)):
            for side, (sign, rail) in enumerate(zip((-1, 1), rails, strict=True)):
                lever = np.array([0, sign * self.rail_centre, self.vehicle.wheel_radius_m])
                relative = (rigid_transfer(lever) @ wheelset.motion)[[X, Y, Z, ROLL]]
                relative[[Y, Z, ROLL, Y], [rail, rail + 1, rail + 2, rail + 2]] = -1, -1, -1, -self.head_height
                rows[2 * a + side] = relative * np.array([[1], [sign], [1], [sign]])
        return rows

    def _mobility(self) -> np.ndarray:
        """The inverse of the step's matrix: velocity per unit of unbalanced force."""
        multibody, lag, moving = self.multibody, BDF2 * self.step, slice(self.moving)
        stiffness = multibody.stiffness + (self.deflection.T * self.nonlinear.slopes) @ self.deflection
        mobility = np.zeros((self.size, self.size))
        matrix = multibody.mass / lag + multibody.damping + lag * stiffness
        mobility[moving, moving] = np.linalg.inv(matrix[moving, moving])
        return mobility

    def _stiff_map(self, mobility: np.ndarray) -> np.ndarray:
        """A bound on the force that a correction leaves unbalanced in each stiff element, over its tolerance."""
        force = BDF2 * self.step * self.nonlinear.slope_spans[:, None] * self.deflection
        ratios = np.sum(force @ mobility * self.deflection, axis=1)
        return force[ratios > _STIFF] / (FORCE_TOLERANCE * self.vehicle.axle_load_n / 2)

    def _sweeps(self, within_axle: np.ndarray, across_axles: np.ndarray) -> int:
        """How often the axles' systems are solved in a correction, given the two parts of the wheels' mobility.

        Contact resists a wheel's motion far more than its mass does, so even a slight motion from another axle is a
        large error in its force. If that error exceeds the change that caused it, the corrections grow without end.
        """
        wheels = np.flatnonzero(within_axle.diagonal()[: (Z + 1) * MAX_WHEELS])
        within, across = (part[np.ix_(wheels, wheels)] for part in (within_axle, across_axles))
        resistance = 1.5 * BDF2 * self.step * self.vehicle.axle_load_n / 2 / _USUAL_APPROACH  # Hertz's, per velocity
        error = resistance * across
        per_sweep = np.linalg.solve(np.eye(wheels.size) + resistance * within, error)
        for sweeps in range(1, _MOST_SWEEPS):
            if np.abs(error).sum(axis=1).max() < _SWEEP_ERROR:
                return sweeps
            error = error @ per_sweep
        return _MOST_SWEEPS

    @cached_property
    def model(self) -> Model:
        """The vehicle at rest in its frames. Its tables of the alignment and the irregularity are empty."""
        multibody, vehicle = self.multibody, self.vehicle
        mobility, wheel_map = self._mobility(), self._wheel_map()
        by_lane = wheel_map.swapaxes(0, 1).reshape(-1, self.size)
        with_partners = np.concatenate([wheel_map, wheel_map[np.arange(MAX_WHEELS) ^ 1]], axis=1)
        coupling = aligned_zeros(1, records.COUPLING)
        coupling["mobility"] = (wheel_map @ mobility @ with_partners.mT).transpose(1, 2, 0)
        at_wheels, axle_of_lane = by_lane @ mobility @ by_lane.T, np.arange(len(by_lane)) % MAX_WHEELS // 2
        across_axles = at_wheels * (axle_of_lane[:, None] != axle_of_lane)
        coupling["wheels"] = 2 * vehicle.axles
        coupling["sweeps"] = self._sweeps(at_wheels - across_axles, across_axles)
        coupling["force_tolerance"][0, : 2 * vehicle.axles] = FORCE_TOLERANCE * multibody.axle_loads.repeat(2) / 2

        axles = np.zeros(vehicle.axles, records.AXLE)
        for axle, wheelset in zip(axles, multibody.wheelsets, strict=True):
            axle["freedom"], axle["offset"] = wheelset.freedoms[X], wheelset.station
            axle["spin_inertia"] = wheelset.inertia[PITCH]
        axles["rail_freedom"], axles["wheel_load"] = self.rail_freedoms, multibody.axle_loads / 2

        state = aligned_zeros(1, records.STATE)
        state["mass_share"][0, : self.size] = multibody.mass_times(X) / vehicle.mass_kg
        state["size"], state["step"], state["mass"] = self.size, self.step, vehicle.mass_kg
        state["body_signals"], state["element_signals"] = self.body_signals, self.element_signals
        drive = vehicle.drive
        state["resistance"] = drive.resistance_n, drive.resistance_n_s_m, drive.resistance_n_s2_m2
        state["coupler_offset"], state["tape_circle_y"] = vehicle.coupler_offset_m, vehicle.tape_circle_half_spacing_m
        state["wheel_radius"], state["rail_spacing"] = vehicle.wheel_radius_m, self.rail_spacing
        state["rail_pivot_y"], state["rail_pivot_z"] = self.rail_centre, self.head_height
        signals, stiff_map = np.zeros(self.signal_count), self._stiff_map(mobility)
        signals[records.ONE] = 1
        return Model(
            state=state,
            axles=axles,
            coupling=coupling,
            elements=self.nonlinear.tables.copy(),
            sliders=self.nonlinear.sliders.copy(),
            signals=signals,
            deflections=np.zeros(len(self.nonlinear.readings)),
            unsettled=np.zeros(len(stiff_map)),
            stations=np.array(self.stations),
            alignment=np.zeros(0, ALIGNMENT),
            irregularity=np.zeros((0, 4)),
            frame_map=entries(self._frame_map()),
            deflection_map=entries(self.on_signals(self.nonlinear.readings, 0)),
            stiff_map=entries(stiff_map),
            force_map=entries(self._force_map()),
            wheel_map=entries(by_lane),
            mobility=tiles(mobility),
            cross_mobility=tiles(across_axles),
            wheel_mobility=tiles(mobility @ by_lane.T),
        )
