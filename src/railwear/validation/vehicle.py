"""The GZ18 metro car as OpenRailVehicleDynamics (ORVD) runs it, and steady states of any vehicle."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field, field_validator

from railwear.contact.settings import ContactSettings
from railwear.dynamics.setup import Run
from railwear.dynamics.track_errors import TrackErrors
from railwear.errors import InputError
from railwear.profiles import lay_rail
from railwear.track import Section, Track
from railwear.validation.contact import Row, TableCase, exact_profile
from railwear.vehicles import load_vehicle
from railwear.wear.passage import record_passage

_FRICTION = {
    "falling": ContactSettings(friction=0.3, sliding_friction_ratio=0.4, friction_decay_s_m=0.55),
    "constant": ContactSettings(friction=0.3),
}
_WHEEL_FILE, _RAIL_FILE = "wheel_profile.csv", "rail_profile.csv"
_LEAST_RADIUS = 50  # m
_CIRCLES = (60.0, 150.0, 400.0, 1000.0)  # m
_STEADY = {"shift": 0.05e-3, "yaw": 0.05e-3, "Q": 150.0, "Y": 200.0, "X": 200.0}  # a tenth of the bounds


def gz18_run(wheel_path: Path, rail_path: Path, sections: list[Section], speed: float, friction: str) -> Run:
    """The GZ18 car coasting on rigid track, with profiles as `exact_profile` reads them."""
    track = Track(sections=sections, support="rigid")
    rail = lay_rail(exact_profile(rail_path, "rail"), np.arctan(1 / 40), 1.435, 0.016)
    wheel = exact_profile(wheel_path, "wheel")
    return Run(load_vehicle("gz18"), wheel, (rail, rail), track, speed, coasting=True, contact=_FRICTION[friction])


def mean_wheels(samples: np.ndarray) -> list[Row]:
    """Each of eight wheels' mean state over SAMPLE records."""
    return [
        {
            "wheelset": w // 2 + 1,
            "side": "LR"[w % 2],
            "shift_mm": 1e3 * samples["shift"][:, w // 2].mean(),
            "yaw_mrad": 1e3 * samples["yaw"][:, w // 2].mean(),
        }
        | {f"{force}_kN": 1e-3 * samples[force][:, w].mean() for force in "QYX"}
        for w in range(8)
    ]


class CurvingCase(TableCase):
    """The GZ18 car's steady state in a curve. A negative radius turns left; positive cant raises the outer rail."""

    radius_m: float
    cant_mm: float = Field(ge=-200, le=200)
    start_speed_m_s: float = Field(ge=1, le=100)
    friction: str = "falling"
    wheel_profile: str = _WHEEL_FILE
    rail_profile: str = _RAIL_FILE

    @field_validator("radius_m")
    @classmethod
    def _is_a_radius(cls, radius: float) -> float:
        if abs(radius) < _LEAST_RADIUS:
            raise ValueError(f"write {_LEAST_RADIUS} m or more, with a minus sign for a left-hand curve")
        return radius

    @field_validator("friction")
    @classmethod
    def _is_a_law(cls, name: str) -> str:
        if name.lower() not in _FRICTION:
            raise ValueError(f"write {' or '.join(_FRICTION)}")
        return name.lower()

    def solve(self, folder: Path) -> list[Row]:
        """The mean over one second, as early in the circle as it equals that of the second before.

        Early, because the car is coasting, and because falling friction can make a curve ring in time.
        """
        turn: Literal["left", "right"] = "left" if self.radius_m < 0 else "right"
        profiles = folder / self.wheel_profile, folder / self.rail_profile
        for circle in _CIRCLES:
            sections = [
                Section(kind="straight", length_m=50),
                Section(kind="transition", length_m=50, shape="cubic"),
                Section(kind="curve", length_m=circle, radius_m=abs(self.radius_m), cant_mm=self.cant_mm, turn=turn),
            ]
            samples = record_passage(gz18_run(*profiles, sections, self.start_speed_m_s, self.friction))[1]
            ago = samples["time"][-1] - samples["time"]
            last, before = samples[ago < 1], samples[(ago >= 1) & (ago < 2)]
            change = {name: np.abs(last[name].mean(axis=0) - before[name].mean(axis=0)).max() for name in _STEADY}
            if all(change[name] < most for name, most in _STEADY.items()):
                return [{"case": self.case} | wheel for wheel in mean_wheels(last)]
        raise InputError(f"the car has not settled after {circle:g} m of the curve; lower start_speed_m_s")


def irregular_straight(folder: Path, errors: np.ndarray, speed: float) -> np.ndarray:
    """SAMPLE records of the GZ18 car over rows of distance [m] and both rails' lateral and vertical error [mm]."""
    sections = [Section(kind="straight", length_m=errors[-1, 0] + 50)]
    run = gz18_run(folder / _WHEEL_FILE, folder / _RAIL_FILE, sections, speed, "falling")
    channels = np.pad(errors[:, 1:] / 1e3, ((0, 0), (0, 2)))
    return record_passage(replace(run, irregularity=TrackErrors(channels, errors[1, 0] - errors[0, 0])))[1]
