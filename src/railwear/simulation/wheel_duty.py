"""What wears a wheel: a line's mix of curves, its starts and stops, and the spread of its rails.

Every default here is an estimate [E].
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from railwear.contact.blending import RailSections
from railwear.contact.settings import Lubrication
from railwear.dynamics.setup import Run
from railwear.profiles import Profile, lay_rail
from railwear.simulation.removal import WearingRails
from railwear.track import Irregularity, Section, Track, equilibrium_cant_mm, rail_spacing_m, sample_alignment


class Condition(NamedTuple):
    """A share of the distance that a wheel runs. Straight track has no radius."""

    share: float
    speed_km_h: float
    radius_m: float | None = None
    cant_mm: float = 0.0
    gradient_permille: float = 0.0
    """Of a slope that takes as much pulling and braking as the line's own slopes, starts and stops."""


class _Line(NamedTuple):
    top_speed_km_h: float
    spectrum: str
    effort_permille: float  # the root mean square of the pull or braking, over the weight
    curves: dict[float, float]  # the share of the distance, by radius [m]


_LINES = (
    _Line(90, "fra_5", 45, {400: 0.08, 1000: 0.22}),  # a metro
    _Line(140, "fra_5", 30, {600: 0.06, 1500: 0.24}),  # freight and regional trains
    _Line(230, "german_high", 30, {1000: 0.05, 2500: 0.25}),  # a main line
    _Line(np.inf, "german_low", 40, {8000: 0.35}),  # a high-speed line
)
_SPECTRUM_SPEEDS_KM_H = {"fra_1": 24, "fra_2": 48, "fra_3": 97, "fra_4": 129, "fra_5": 145, "german_high": 250}
"""The fastest running on each rough track. The FRA's are its limits for passenger trains [R]."""

_MOST_CANT, _MOST_DEFICIENCY = 0.1, 0.06  # over the rail spacing: 150 and 90 mm on standard gauge
_CLASS_RADII_M = (10_000, 3000, 1200, 600, 350, 200)  # a route's curves between two of these run as one
_ROUTE_SAMPLES = 20_000
_GREASED_BELOW_M = 800
_RUNNING_TIME, _LEAST_LENGTH = 4.0, 80.0  # s and m in each condition

_GAUGES_MM = (0, 3, -1, 1.5, 0)
_FLAT = (0, 0, 0, 0, 0)
_TILTS = (0, 0.005, 0, -0.005, 0)


def _line_for(speed_km_h: float) -> _Line:
    return next(line for line in _LINES if speed_km_h <= line.top_speed_km_h)


def straight(share: float, speed_km_h: float, gradient_permille: float = 0.0) -> Condition:
    """Straight track, with the pulling and braking that is usual at this speed beside that of its gradient."""
    effort = np.hypot(_line_for(speed_km_h).effort_permille, gradient_permille)
    return Condition(share, speed_km_h, gradient_permille=float(effort))


def curve(share: float, speed_km_h: float, radius_m: float, gauge_mm: float, cant_mm: float | None = None) -> Condition:
    """A curve, by default with two thirds of the balancing cant. The train slows if it lacks too much cant."""
    spacing_mm, balancing_mm = 1e3 * rail_spacing_m(gauge_mm), equilibrium_cant_mm(radius_m, speed_km_h, gauge_mm)
    if cant_mm is None:
        cant_mm = min(2 / 3 * balancing_mm, _MOST_CANT * spacing_mm)
    allowed = (max(cant_mm, 0) + _MOST_DEFICIENCY * spacing_mm) / balancing_mm
    return Condition(share, speed_km_h * min(allowed, 1) ** 0.5, radius_m, cant_mm)


def usual_duty(speed_km_h: float, gauge_mm: float) -> tuple[Condition, ...]:
    """The mix of a line that is built for this speed."""
    curves = _line_for(speed_km_h).curves
    in_curves = (curve(share, speed_km_h, radius, gauge_mm) for radius, share in curves.items())
    return straight(1 - sum(curves.values()), speed_km_h), *in_curves


def route_duty(track: Track, speed_km_h: float) -> tuple[Condition, ...]:
    """The track's own mix. Each class of radius runs at its mean curvature and cant, transitions included."""
    stations = (np.arange(_ROUTE_SAMPLES) + 0.5) * track.length_m / _ROUTE_SAMPLES
    curvature, roll, slope = sample_alignment(track, stations)
    cant_mm = 1e3 * rail_spacing_m(track.gauge_mm) * np.sin(roll) * np.sign(curvature)
    classes = np.digitize(np.abs(curvature), 1 / np.array(_CLASS_RADII_M), right=True)
    duty = []
    for number in np.unique(classes):
        within = classes == number
        share = float(within.mean())
        if number == 0:
            duty.append(straight(share, speed_km_h, 1e3 * float(np.sqrt(np.mean(slope**2)))))
        else:
            radius_m = float(1 / np.abs(curvature[within]).mean())
            duty.append(curve(share, speed_km_h, radius_m, track.gauge_mm, float(cant_mm[within].mean())))
    return tuple(duty)


def line_track(track: Track, speed_km_h: float) -> Track:
    """A metre of the line that `track` belongs to: its gauge, inclination, support and spectrum, and nothing else.

    The spectrum is the usual one for the speed if the track has none, or one that is too rough to run on so fast.
    """
    spectrum = track.irregularity.spectrum if isinstance(track.irregularity, Irregularity) else None
    if spectrum is None or speed_km_h > _SPECTRUM_SPEEDS_KM_H.get(spectrum, np.inf):
        spectrum = _line_for(speed_km_h).spectrum
    kept = {name: getattr(track, name) for name in ("gauge_mm", "gauge_depth_mm", "rail_inclination", "support")}
    return Track(sections=[Section(kind="straight", length_m=1)], irregularity=Irregularity(spectrum=spectrum), **kept)


def duty_runs(run: Run, duty: Sequence[Condition]) -> list[Run]:
    """A short run for each condition, along which the rails go through their spread."""
    rails = [
        (_relaid(run.rails[0], run.track, *state), _relaid(run.rails[1], run.track, *state))
        for state in zip(_GAUGES_MM, _TILTS, _FLAT, strict=True)
    ]
    runs = []
    for condition in duty:
        speed = condition.speed_km_h / 3.6
        length = max(_RUNNING_TIME * speed, _LEAST_LENGTH)
        section = Section(
            kind="curve" if condition.radius_m else "straight",
            length_m=length,
            radius_m=condition.radius_m,
            cant_mm=condition.cant_mm,
            gradient_permille=min(duty[0].gradient_permille, 100),
        )
        greased = (condition.radius_m or np.inf) < _GREASED_BELOW_M
        runs.append(
            replace(
                run,
                track=run.track.model_copy(update={"sections": [section]}),
                speed=speed,
                lubrication=(Lubrication(kind="grease" if greased else "dry"), Lubrication()),
                varying_rails=RailSections.of(
                    np.linspace(0, length, len(rails)), rails, 1e-3 * run.contact.scan_step_mm
                ),
            )
        )
    return runs


def _relaid(rail: Profile, track: Track, wider_mm: float, tilt: float, flat: float) -> Profile:
    worn = WearingRails((rail, rail), np.zeros(1), 0.16e-3)
    y, z = worn.grid.outline(worn.inward)
    crown = y[0, 0, z[0, 0].argmin()] - 0.007
    worn.remove(
        1e-3
        * flat
        * np.exp(-0.5 * ((worn.sections.arc - np.interp(crown, y[0, 0], worn.sections.arc[0, 0])) / 0.016) ** 2)
    )
    rail = worn.profile(0, 0)
    return lay_rail(rail, tilt, (track.gauge_mm + wider_mm) / 1e3, track.gauge_depth_mm / 1e3)
