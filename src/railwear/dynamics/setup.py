"""A run: what defines it, and the vehicle standing in equilibrium at its start."""

from dataclasses import dataclass, field

import numpy as np

from railwear.contact.blending import RailSections, with_varying_rails
from railwear.contact.records import Contact, make_contact
from railwear.contact.settings import ContactSettings, Lubrication
from railwear.contact.single import lower_wheel
from railwear.contact.surfaces import rail_surfaces, wheel_surfaces
from railwear.dynamics import route
from railwear.dynamics.assembly import assemble
from railwear.dynamics.multibody import PITCH, ROLL
from railwear.dynamics.records import Model
from railwear.dynamics.settings import Numerics, TrailingLoad
from railwear.dynamics.track_errors import TrackErrors, rail_errors, track_errors
from railwear.errors import InputError
from railwear.kernels.layout import aligned_zeros
from railwear.profiles import Profile
from railwear.track import Track
from railwear.vehicles import Vehicle

_SCANS_PER_WHOLE = 15
_GAUGE_OVER_BACK_TO_BACK_MM = (40, 150)  # two thin flanges; the tread about to drop off the rail [E]
_SETTLING_TIME = 3.0
_SETTLING_LENGTHS = (30.0, 300.0)


@dataclass(frozen=True)
class Run:
    """One vehicle passing over one track. SI units."""

    vehicle: Vehicle
    wheel: Profile
    rails: tuple[Profile, Profile]
    """Left and right, each laid as a right-hand rail by `lay_rail`."""
    track: Track
    speed: float
    coasting: bool = False
    contact: ContactSettings = field(default_factory=ContactSettings)
    numerics: Numerics = field(default_factory=Numerics)
    irregularity: TrackErrors | None = None
    """In place of the track's."""
    lubrication: tuple[Lubrication, Lubrication] = (Lubrication(), Lubrication())
    path: route.Path | None = None
    """In place of the whole track, forwards. Stations, left and right are then the run's own everywhere."""
    varying_rails: RailSections | None = None
    """In place of `rails`."""
    settling: float | None = None
    """In place of the usual `settling_length` [m]."""
    trailing_load: TrailingLoad | None = None
    """The train that it pulls by its rear coupler."""
    hauled: bool = False
    """It is pulled by its front coupler and gives no traction, as a vehicle that is not `powered` always is."""

    @property
    def length(self) -> float:
        return self.track.length_m if self.path is None else self.path.length

    @property
    def time_step(self) -> float:
        return self.numerics.time_step_ms * 1e-3

    @property
    def settling_length(self) -> float:
        """Run before the track starts, while its first curve and its irregularities grow from nothing."""
        return self.settling or float(np.clip(_SETTLING_TIME * self.speed, *_SETTLING_LENGTHS))


class Rig:
    """What is slow to set up, and serves all runs that differ only in their rails and irregularities."""

    def __init__(self, run: Run) -> None:
        vehicle, ends = run.vehicle, np.array([0, run.length])
        self.assembly = assemble(vehicle, run.track, run.time_step)
        self.fade = (-run.settling_length, -run.settling_length / 3)
        alignment = route.tabulate_alignment(run.track, self.fade, run.path or route.Path(ends, ends))
        self.model = self.assembly.model._replace(alignment=alignment)
        self.shapes = wheel_surfaces(
            [run.wheel], vehicle.tape_circle_half_spacing_m, vehicle.wheel_radius_m, run.contact.scan_step_mm * 1e-3
        )


def start_run(run: Run, rig: Rig) -> tuple[Model, Contact]:
    """The vehicle rolling centred on smooth straight track, a settling length before the track starts."""
    _check_gauge(run)
    errors = track_errors(run.track, run.path, run.irregularity)
    model = Model(*map(_aligned_copy, rig.model))._replace(irregularity=rail_errors(errors, rig.fade))
    state = model.state[0]
    state["distance"] = rig.fade[0] - np.ptp(model.stations) / 2 - 2
    state["speed"] = state["target_speed"] = run.speed
    state["irregularity_step"] = errors.step
    state["is_hauled"] = run.hauled or not run.vehicle.drive.powered
    if load := run.trailing_load:
        per_tonne = np.array([load.resistance_n_t, load.resistance_n_s_m_t, load.resistance_n_s2_m2_t])
        state["trailing_mass"], state["trailing_resistance"] = 1e3 * load.mass_t, load.mass_t * per_tonne

    rails = rail_surfaces([] if run.varying_rails else run.rails, run.contact.scan_step_mm * 1e-3)
    contact = make_contact(run.contact, rails, rig.shapes, 2 * run.vehicle.axles)
    for side, lubrication in enumerate(run.lubrication):
        wheels = contact.wheels[side::2]
        wheels["rail"] = side
        wheels["top_lubrication"], wheels["face_lubrication"] = lubrication.shares(run.contact.friction)
    if run.varying_rails:
        contact = with_varying_rails(contact, run.varying_rails)
    _stand_on_rails(run, model, contact)
    contact.wheels["scans_per_whole"] = _SCANS_PER_WHOLE
    return model, contact


def _check_gauge(run: Run) -> None:
    gauge, back_to_back = run.track.gauge_mm, run.vehicle.back_to_back_mm
    least, most = (back_to_back + excess for excess in _GAUGE_OVER_BACK_TO_BACK_MM)
    if not least <= gauge <= most:
        raise InputError(
            f"vehicle {run.vehicle.name}, with back_to_back_mm {back_to_back:g}, needs a gauge of {least:g} to "
            f"{most:g} mm, not {gauge:g}; change one of them"
        )


def _aligned_copy(array: np.ndarray) -> np.ndarray:
    copy = aligned_zeros(array.size, array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


def _stand_on_rails(run: Run, model: Model, contact: Contact) -> None:
    """Give each wheelset the height, roll and spin at which its wheels carry their static load."""
    probe = make_contact(run.contact, contact.rails, contact.shapes, 1)
    wheel, state = probe.wheels[0], model.state[0]
    wheel["velocity"][0], wheel["spin"], wheel["friction"] = run.speed, run.speed / state["wheel_radius"], 1e-6
    heights, radii = np.zeros(2), np.zeros(2)
    for side in range(2):
        wheel["rail"] = contact.wheels["rail"][side]
        lower_wheel(probe, model.axles["wheel_load"].mean())
        heights[side], radii[side] = wheel["z"], probe.patches["z"][0, 0]
    model.axles["rest_z"] = heights.mean()
    freedoms = model.axles["freedom"]
    for name in ("position", "position_before"):
        state[name][freedoms + ROLL] = (heights[1] - heights[0]) / state["rail_spacing"]
    for name in ("velocity", "velocity_before"):
        state[name][freedoms + PITCH] = run.speed * (1 / state["wheel_radius"] - 1 / radii.mean())
