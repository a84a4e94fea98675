"""A crown as the wheels meet it: the surrogates' inputs.

Slopes alone predict wear poorly, because a few micrometres move a contact by millimetres. So they are joined
by what a wheelset held still on the crown shows: its pressure, its rolling radii, and where it would wear.
"""

from dataclasses import replace

import numpy as np

from railwear.contact.records import Contact, make_contact
from railwear.contact.single import lower_wheel
from railwear.contact.surfaces import rail_surfaces, scan_axes, wheel_surfaces
from railwear.dynamics.setup import Run
from railwear.kernels.layout import aligned_zeros
from railwear.simulation.removal import smooth_wear
from railwear.studies.profile.measures import equation_1, peak_wear, unevenness
from railwear.studies.profile.simulation import CrownSimulator
from railwear.track import sample_alignment
from railwear.wear.archard import make_law
from railwear.wear.bins import BIN, STEPS, bin_count, bin_means
from railwear.wear.sweep import PICTURE, SHIFTS, STANDING_WHEELSET, sweep_rails

# [E] Typical of the simulated high-speed cars. They shape only the surrogates' inputs, never a result.
_SWAY = 0.7e-3
_LATERAL_CREEP = 3e-4
_STEERING = 2.5

_POINT_STRIDE = 4
_MARGIN = 2e-3
_BLOCK = 256
_CONICITY_SWAY = 2e-3
_WORN_IN = 3e-3  # m over which a band of wear widens as it deepens
_LEAST = 1e-9
_UNEVENNESS_FLOOR = 0.05  # of the unground rail's; below it the logarithm would only magnify noise


class StillWheelsets:
    """The traffic's wheelsets, held still on any crown of the study."""

    def __init__(self, simulator: CrownSimulator, in_service: bool) -> None:
        self._simulator, self._in_service, settings = simulator, in_service, simulator.settings
        flows = simulator.as_given(simulator.space.unground)
        if in_service:  # the wheels as given then only show their conicity
            flows = [*simulator.fleet(simulator.space.unground), *(replace(flow, share=0) for flow in flows)]
        rail, self._laid = simulator.rail, flows[0].run.rails[0]
        reach = settings.crown.half_width_mm / 1e3 + _MARGIN
        self._points = np.flatnonzero((np.abs(rail.y) < reach) & (rail.z < rail.z.min() + 0.014))[::_POINT_STRIDE]
        # Laying is a rigid motion, so it turns every grinding depth by one angle.
        chord, laid_chord = (complex(p.y[-1] - p.y[0], p.z[-1] - p.z[0]) for p in (rail, self._laid))
        self._down = 1j * laid_chord / chord
        self._law = make_law(settings.wear)
        curvature = np.abs(sample_alignment(settings.track, np.linspace(0, settings.track.length_m, 1000))[0])
        self._curvature = float(curvature @ curvature / max(curvature.sum(), 1e-30))
        self._curved_share = float(curvature.mean() / max(self._curvature, 1e-30))
        self._wheelsets = [self._stand(flow.run) for flow in flows]
        passes = np.array([flow.share / flow.run.vehicle.mass_kg for flow in flows])
        self._shares = passes / passes.sum()
        self._at_points = (simulator.design_arc / BIN).astype(int)
        unground = self._on(simulator.space.unground[None])[1][..., self._at_points]
        self._floor = _UNEVENNESS_FLOOR * unevenness(unground).mean() + _LEAST

    def _stand(self, run: Run) -> tuple[Contact, np.ndarray]:
        vehicle, step = run.vehicle, run.contact.scan_step_mm / 1e3
        shape = wheel_surfaces([run.wheel], vehicle.tape_circle_half_spacing_m, vehicle.wheel_radius_m, step)
        contact = make_contact(run.contact, rail_surfaces([self._laid], step), shape, 1)
        wheel = contact.wheels[0]
        wheel["y"], wheel["velocity"][0], wheel["spin"] = SHIFTS[0], run.speed, run.speed / vehicle.wheel_radius_m
        lower_wheel(contact, vehicle.axle_load_n / 2)
        wheelset = aligned_zeros(1, STANDING_WHEELSET)
        wheelset["load"], wheelset["half_spacing"] = vehicle.axle_load_n / 2, vehicle.tape_circle_half_spacing_m
        wheelset["first_z"], wheelset["curvature"], wheelset["curved_share"] = (
            wheel["z"],
            self._curvature,
            self._curved_share,
        )
        wheelset["sway"], wheelset["lateral_creep"], wheelset["steering"] = _SWAY, _LATERAL_CREEP, _STEERING
        return contact, wheelset

    @property
    def wear_columns(self) -> list[int]:
        """In service, the columns of `features` before those of each wheel's conicity."""
        return list(range(self.features(self._simulator.space.unground[None]).shape[1] - len(self._wheelsets)))

    def features(self, designs: np.ndarray) -> np.ndarray:
        """A row for each design."""
        return np.concatenate(
            [self._features(block) for block in np.split(designs, range(_BLOCK, len(designs), _BLOCK))]
        )

    def _features(self, designs: np.ndarray) -> np.ndarray:
        pictures, wear = self._on(designs)
        weights, sway = self._shares, SHIFTS * np.exp(-0.5 * (SHIFTS / _CONICITY_SWAY) ** 2)
        conicity = np.maximum(pictures["radius"] @ sway / (SHIFTS @ sway), 1e-3)
        general = [peak_wear(wear, weights), weights @ pictures["pressure"]]
        by_vehicle = [*np.log(conicity)]
        if self._in_service:
            mix = np.tensordot(weights, wear, 1)
            general += [smooth_wear(mix, _WORN_IN).max(axis=(1, 2)), mix.sum(axis=(1, 2))]
        else:
            at_points = wear[..., self._at_points]
            general.append(equation_1(at_points, weights))
            bands = wear @ np.arange(wear.shape[-1]) / (wear.sum(axis=-1) + _LEAST)
            by_vehicle += [*pictures["curve_shift"], *np.log(unevenness(at_points) + self._floor), *bands]
        slopes = self._simulator.space.slopes(designs)
        return np.column_stack([slopes, *np.log(np.maximum(general, _LEAST)), *by_vehicle])

    def _on(self, designs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """PICTURE records by vehicle and design, and wear by those, outer and inner rail, and bin, to a scale."""
        simulator, laid, points = self._simulator, self._laid, self._points
        depth = simulator.space.heights(designs, points) - simulator.rail.z[points]
        origin_y = self._wheelsets[0][0].rails["origin_y"][0]
        across, inward = scan_axes(
            laid.y[points] + depth * self._down.real - origin_y, laid.z[points] + depth * self._down.imag
        )
        pictures = np.zeros((len(self._wheelsets), len(designs)), PICTURE)
        steps = np.zeros((*pictures.shape, 2, bin_count(laid)), STEPS)
        for (contact, wheelset), picture, wear in zip(self._wheelsets, pictures, steps, strict=True):
            sweep_rails(contact, self._law, wheelset, across, inward, picture, wear)
        return pictures, bin_means(steps)
