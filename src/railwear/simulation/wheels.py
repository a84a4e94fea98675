"""Wheels worn by simulation, against the distance that they run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from pydantic import Field

from railwear.contact.surfaces import wheel_surfaces
from railwear.dynamics.setup import Rig, Run
from railwear.files.settings import Settings
from railwear.profiles import Profile
from railwear.simulation.removal import smooth_wear
from railwear.simulation.request import Arrays, Request
from railwear.simulation.wheel_duty import Condition, duty_runs
from railwear.simulation.wheel_limits import WheelLimits, first_limit, measure_wheel
from railwear.wear.bins import BIN, on_profile
from railwear.wear.passage import simulate_passage
from railwear.wear.settings import WearSettings

_FIRST_STEP, _STEP_GROWTH, _LARGEST_STEP = 0.1e-3, 0.1, 0.3e-3
_TREAD_SPREAD, _FLANGE_SPREAD, _FLANGE_SINE = 5e-3, 2e-3, 0.7


class WheelWear(Settings):
    """A wheel is worn by simulation on the study's rails, on straight track and in curves."""

    depth_mm: float = Field(ge=0.05, le=5, description="The deepest wear, along the normal.")
    curve_share: float = Field(0.1, ge=0, le=1, description="[E] Of the distance run.")
    radius_m: float | None = Field(None, ge=100, description="Of those curves; unset, the tightest for the speed.")


@dataclass(frozen=True)
class WheelWearing(Request):
    """The run's wheel, worn over a duty until it reaches a limit, or a depth [mm] whatever the limits."""

    vehicle_run: Run
    duty: tuple[Condition, ...]
    wear: WearSettings
    until: WheelLimits | float

    def run(self) -> Arrays:
        run, new = self.vehicle_run, self.vehicle_run.wheel
        wheels, rows = [new], [{"distance_km": 0.0} | measure_wheel(run, new)]
        if isinstance(self.until, WheelLimits):
            limits = self.until.for_wheel(rows[0], 3.6 * run.speed)
        else:
            limits = {"deepest_wear_mm": self.until}
        for distance, wheel in wear_steps(run, self.duty, self.wear):
            row = {"distance_km": distance / 1e3} | measure_wheel(replace(run, wheel=wheel), new)
            if reached := first_limit(rows[-1], row, limits):
                share, limit = reached
                wheel = replace(
                    wheel,
                    y=wheels[-1].y + share * (wheel.y - wheels[-1].y),
                    z=wheels[-1].z + share * (wheel.z - wheels[-1].z),
                )
                distance_km = rows[-1]["distance_km"] + share * (row["distance_km"] - rows[-1]["distance_km"])
                row = {"distance_km": distance_km} | measure_wheel(replace(run, wheel=wheel), new)
            wheels.append(wheel)
            rows.append(row)
            if reached:
                break
        return {name: np.array([row[name] for row in rows]) for name in rows[0]} | {
            "y": np.array([wheel.y for wheel in wheels]),
            "z": np.array([wheel.z for wheel in wheels]),
            "limit": np.array(limit),
        }


def wheel_at(history: Arrays, new: Profile, distance_km: float) -> Profile:
    """The wheel of a `WheelWearing` at any distance, named and noted as synthetic."""
    distances = history["distance_km"]
    weights = [np.interp(distance_km, distances, unit) for unit in np.eye(distances.size)]
    note = f"Synthetic: worn by simulation, not measured. {new.note}".strip()
    name = f"{new.name} after {distance_km:,.0f} km"
    return replace(new, name=name, note=note, y=weights @ history["y"], z=weights @ history["z"])


def wear_steps(run: Run, duty: Sequence[Condition], wear: WearSettings) -> Iterator[tuple[float, Profile]]:
    """The distance [m] and the wheel after each step of wear, without end.

    All wheels of the car wear as their mean, since over a line they lead and trail, in curves of both hands.
    """
    runs, shares = duty_runs(run, duty), [condition.share for condition in duty]
    rigs = [Rig(run) for run in runs]
    wheel, distance, worn = run.wheel, 0.0, 0.0
    for step in count(1):
        rates = [
            _wear_rate(replace(run, wheel=wheel, track=run.track.reseeded(step)), rig, wear)
            for run, rig in zip(runs, rigs, strict=True)
        ]
        rate = _spread(np.average(rates, axis=0, weights=shares), wheel) + 1e-30
        depth = min(_FIRST_STEP + _STEP_GROWTH * worn, _LARGEST_STEP)
        wheel = _less(wheel, rate * depth / rate.max())
        distance, worn = distance + depth / rate.max(), worn + depth
        yield distance, wheel


def _wear_rate(run: Run, rig: Rig, wear: WearSettings) -> np.ndarray:
    """Depth for each metre run, by bin. The rig, which is slow to build, is given the run's wheel."""
    vehicle, scan_step = run.vehicle, run.contact.scan_step_mm * 1e-3
    rig.shapes = wheel_surfaces([run.wheel], vehicle.tape_circle_half_spacing_m, vehicle.wheel_radius_m, scan_step)
    return simulate_passage(run, wear, rig=rig).wheel_wear.mean(axis=0) / run.length


def _spread(depths: np.ndarray, wheel: Profile) -> np.ndarray:
    """Bins of wear, smoothed onto the wheel's points: widely where they lie on the tread, and less on the flange."""
    slope = np.abs(np.gradient(wheel.z, wheel.arc))
    on_flange = np.interp(BIN * (np.arange(depths.size) + 0.5), wheel.arc, np.clip(slope / _FLANGE_SINE, 0, 1))
    tread, flange = depths * (1 - on_flange), depths * on_flange
    return on_profile(smooth_wear(tread, _TREAD_SPREAD) + smooth_wear(flange, _FLANGE_SPREAD), wheel)


def _less(wheel: Profile, loss: np.ndarray) -> Profile:
    """The wheel with `loss` [m] taken off each point, along its normal."""
    # Normals are taken over several bins, since an explicit step would amplify any shorter ripple.
    dy, dz = (
        np.interp(wheel.arc + 4 * BIN, wheel.arc, values) - np.interp(wheel.arc - 4 * BIN, wheel.arc, values)
        for values in (wheel.y, wheel.z)
    )
    length = np.hypot(dy, dz)
    return replace(wheel, y=wheel.y + loss * dz / length, z=wheel.z - loss * dy / length)
