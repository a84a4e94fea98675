"""What wears a wheel: a line's mix of curves, its starts and stops, and the spread of its rails.

A wheel that only coasts on new rails wears most where its contact is steepest, since spin does the work there. Its
tread flattens and it loses conicity. Pulling and braking wear it wherever it runs, which hollows it, and rails in
service are worn or ground away from the flange root, which then stands. Together they raise the conicity.

Every default here is an estimate [E].
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from railwear.contact.blending import RailSections
from railwear.contact.settings import Lubrication
from railwear.contact.surfaces import ScanGrid
from railwear.dynamics.settings import Numerics
from railwear.dynamics.setup import Run
from railwear.profiles import Profile, lay_rail
from railwear.track import Irregularity, Section, Track, equilibrium_cant_mm, rail_spacing_m, sample_alignment

_GREASE = Lubrication(kind="grease")


class Condition(NamedTuple):
    """A share of the distance that a wheel runs. Straight track has no radius."""

    share: float
    speed_km_h: float
    effort_permille: float
    """The root mean square of the pull or the braking, over the vehicle's weight."""
    radius_m: float | None = None
    cant_mm: float = 0.0


class _Line(NamedTuple):
    top_speed_km_h: float
    spectrum: str
    effort_permille: float
    cant_share: float  # of the balancing cant
    curves: dict[float, float]  # the share of the distance, by radius [m]


_LINES = (
    _Line(90, "fra_5", 45, 2 / 3, {400: 0.08, 1000: 0.22}),  # a metro
    _Line(140, "fra_5", 30, 2 / 3, {600: 0.06, 1500: 0.24}),  # freight and regional trains
    _Line(230, "german_low", 30, 2 / 3, {1000: 0.05, 2500: 0.25}),  # a main line
    _Line(np.inf, "german_low", 45, 0.9, {10_000: 0.3}),  # a high-speed line
)
_SPECTRUM_SPEEDS_KM_H = {"fra_1": 24, "fra_2": 48, "fra_3": 97, "fra_4": 129, "fra_5": 145, "german_high": 230}
"""The fastest running on each rough track. The FRA's are its limits for passenger trains [R]."""


class _RailState(NamedTuple):
    wider_mm: float  # of the gauge
    tilt: float  # rad, beside the track's inclination
    relief_mm: float  # how far the gauge corner is worn or ground down


_RAIL_STATES = (
    _RailState(0, 0, 0.8),
    _RailState(3, 0.005, 0.6),
    _RailState(-1, 0, 1.0),
    _RailState(1.5, -0.005, 0.4),
    _RailState(0, 0, 1.2),
)
_RELIEF_FROM_FACE, _RELIEF_WIDTH = 5e-3, 14e-3  # the centre and the standard deviation of its bell

_MOST_CANT, _MOST_DEFICIENCY = 0.1, 0.06  # over the rail spacing: 150 and 90 mm on standard gauge
_MOST_EFFORT_PERMILLE = 100
_CLASS_RADII_M = (20_000, 5000, 2000, 1000, 500, 300, 150)  # a route's curves between two of these run as one
_ROUTE_SAMPLES = 20_000
_RUNNING_TIME, _LEAST_LENGTH = 2.0, 50.0  # s and m of each run
_SETTLING_TIME, _LEAST_SETTLING = 2.0, 30.0
_NUMERICS = Numerics(time_step_ms=2, sample_interval_ms=20)


def _line_for(speed_km_h: float) -> _Line:
    return next(line for line in _LINES if speed_km_h <= line.top_speed_km_h)


def straight(share: float, speed_km_h: float) -> Condition:
    """Straight track on a line that is built for this speed."""
    return Condition(share, speed_km_h, _line_for(speed_km_h).effort_permille)


def curve(share: float, speed_km_h: float, radius_m: float, gauge_mm: float, cant_mm: float | None = None) -> Condition:
    """A curve of that line, by default with its usual cant. The train slows where it would lack too much cant."""
    line, spacing_mm = _line_for(speed_km_h), 1e3 * rail_spacing_m(gauge_mm)
    balancing_mm = equilibrium_cant_mm(radius_m, speed_km_h, gauge_mm)
    if cant_mm is None:
        cant_mm = min(line.cant_share * balancing_mm, _MOST_CANT * spacing_mm)
    allowed = (max(cant_mm, 0) + _MOST_DEFICIENCY * spacing_mm) / balancing_mm
    return Condition(share, speed_km_h * min(allowed, 1) ** 0.5, line.effort_permille, radius_m, cant_mm)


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
        condition = straight(float(within.mean()), speed_km_h)
        if number:
            radius_m = float(1 / np.abs(curvature[within]).mean())
            condition = curve(condition.share, speed_km_h, radius_m, track.gauge_mm, float(cant_mm[within].mean()))
        effort = np.sqrt(condition.effort_permille**2 + np.mean((1e3 * slope[within]) ** 2))
        duty.append(condition._replace(effort_permille=min(float(effort), _MOST_EFFORT_PERMILLE)))
    return tuple(duty)


def line_spectrum(track: Track, speed_km_h: float) -> str:
    """The track's spectrum; the usual one for the speed if it has none, or one that is too rough to run on so fast."""
    spectrum = track.irregularity.spectrum if isinstance(track.irregularity, Irregularity) else None
    if spectrum is None or speed_km_h > _SPECTRUM_SPEEDS_KM_H.get(spectrum, np.inf):
        return _line_for(speed_km_h).spectrum
    return spectrum


def on_line(run: Run, speed_km_h: float, lubrication: Lubrication = _GREASE) -> Run:
    """The run's vehicle, wheel and rails on a line with its gauge, inclination, support and spectrum, and no more."""
    irregularity = Irregularity(spectrum=line_spectrum(run.track, speed_km_h))
    kept = {name: getattr(run.track, name) for name in ("gauge_mm", "gauge_depth_mm", "rail_inclination", "support")}
    track = Track(sections=[Section(kind="straight", length_m=1)], irregularity=irregularity, **kept)
    both = lubrication, lubrication
    return Run(run.vehicle, run.wheel, run.rails, track, speed_km_h / 3.6, numerics=_NUMERICS, lubrication=both)


def duty_runs(run: Run, duty: Sequence[Condition]) -> list[tuple[float, Run]]:
    """Short runs, along which the rails pass through their states, each with its share of the distance.

    A slope stands for the effort, and each condition is run up it and down it. Both count, since pulling wears the
    side of a contact that has the larger rolling radius, and braking wears the other.
    """
    pairs = [[_in_service(rail, run.track, state) for rail in run.rails] for state in _RAIL_STATES]
    grid = ScanGrid.over([rail for pair in pairs for rail in pair], run.contact.scan_step_mm * 1e-3)
    inward, arc = np.moveaxis(np.array([[grid.scan(rail) for rail in pair] for pair in pairs]), 2, 0)
    runs = []
    for condition, upwards in product(duty, (1, -1)):
        speed = condition.speed_km_h / 3.6
        length = max(_RUNNING_TIME * speed, _LEAST_LENGTH)
        section = Section(
            kind="curve" if condition.radius_m else "straight",
            length_m=length,
            radius_m=condition.radius_m,
            cant_mm=condition.cant_mm,
            gradient_permille=condition.effort_permille * upwards,
        )
        track = run.track.model_copy(update={"sections": [section]})
        rails = RailSections(grid, np.linspace(0, length, len(pairs)), inward, arc)
        settling = max(_SETTLING_TIME * speed, _LEAST_SETTLING)
        part = replace(run, track=track, speed=speed, varying_rails=rails, settling=settling)
        runs.append((condition.share / 2, part))
    return runs


def _in_service(rail: Profile, track: Track, state: _RailState) -> Profile:
    gauge = (track.gauge_mm + state.wider_mm) / 1e3
    laid = lay_rail(rail, state.tilt, gauge, track.gauge_depth_mm / 1e3)
    bell = np.exp(-0.5 * ((laid.y - gauge / 2 - _RELIEF_FROM_FACE) / _RELIEF_WIDTH) ** 2)
    return replace(laid, z=laid.z + 1e-3 * state.relief_mm * bell)
