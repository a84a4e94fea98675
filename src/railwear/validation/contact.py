"""Contact cases in the conventions of CONTACT: millimetres, and forces on the rail."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import Field, field_validator

from railwear.contact.records import Contact, make_contact
from railwear.contact.settings import ContactSettings
from railwear.contact.single import lower_wheel, roll_ellipse, solved_patches
from railwear.contact.surfaces import rail_surfaces, wheel_surfaces
from railwear.errors import InputError
from railwear.files.settings import Settings
from railwear.files.tables import read_columns
from railwear.profiles import Profile, lay_rail, load_profile

Row = dict[str, Any]

# The Manchester contact benchmark's wheelset and track.
BENCHMARK_WHEEL = "wheel_MBench_S1002_v3.csv"
_GAUGE_DEPTH = 0.014
_HALF_SPACING = 0.75


class TableCase(Settings):
    """One row of a table of cases; the fields are its input columns."""

    case: str

    @property
    def key(self) -> str:
        """Rows with the same key describe the same problem."""
        return self.case

    def solve(self, folder: Path) -> list[Row]:
        """The output rows. Profiles are read from `folder`."""
        raise NotImplementedError


class HertzCase(TableCase):
    """Creep forces and frictional power of one elliptical patch."""

    a_mm: float = Field(ge=0.01, le=100)
    b_mm: float = Field(ge=0.01, le=100)
    N_N: float = Field(ge=1, le=1e7)
    mu: float = Field(ge=1e-3, le=1)
    xi: float = Field(ge=-2, le=2)
    eta: float = Field(ge=-2, le=2)
    phi_per_mm: float = Field(ge=-1, le=1)
    V_mm_s: float = Field(gt=0, le=1e6)

    def solve(self, folder: Path) -> list[Row]:
        creepage, settings = (self.xi, self.eta, self.phi_per_mm * 1e3), ContactSettings(friction=self.mu)
        patch = solved_patches(roll_ellipse(self.a_mm / 1e3, self.b_mm / 1e3, self.N_N, creepage, settings))[0]
        power = patch["work"] * self.V_mm_s / 1e3
        return [{"case": self.case, "Fx_N": patch["force_x"], "Fy_N": patch["force_y"], "wear_work_W": power}]


class WheelRailCase(TableCase):
    """One wheel of a wheelset in a prescribed position, under a prescribed vertical load."""

    side: str
    y_ws_mm: float = Field(ge=-50, le=50)
    roll_rad: float = Field(ge=-0.1, le=0.1)
    yaw_rad: float = Field(ge=-0.1, le=0.1)
    pitch_rate_rad_s: float = Field(ge=-1e4, le=0)
    V_mm_s: float = Field(gt=0, le=1e6)
    Fz_N: float = Field(ge=10, le=1e6)
    mu: float = Field(ge=1e-3, le=1)
    wheel: str = BENCHMARK_WHEEL
    rail: str = "rail_MBench_UIC60_v3.csv"
    cant_rad: float = Field(0, ge=-0.2, le=0.2)
    gauge_mm: float = Field(1435, ge=1350, le=1550)
    r0_mm: float = Field(460, ge=100, le=1500)

    @field_validator("side")
    @classmethod
    def _is_a_side(cls, side: str) -> str:
        if side.lower() not in ("left", "right", "l", "r"):
            raise ValueError("write left or right")
        return side

    @property
    def sign(self) -> Literal[1, -1]:
        """+1 for the right wheel and -1 for the left."""
        return 1 if self.side.lower().startswith("r") else -1

    @property
    def key(self) -> str:
        return f"{self.case}, {'right' if self.sign > 0 else 'left'} wheel"

    def laid_rail(self, folder: Path) -> Profile:
        """The right-hand rail in track coordinates."""
        return lay_rail(exact_profile(folder / self.rail, "rail"), self.cant_rad, self.gauge_mm / 1e3, _GAUGE_DEPTH)

    def press(self, folder: Path) -> tuple[Contact, np.ndarray]:
        """The solved workspace, and the force on the wheel [N]."""
        profile, settings = exact_profile(folder / self.wheel, "wheel"), ContactSettings(friction=self.mu)
        contact = rolling_wheel(profile, self.laid_rail(folder), settings, radius=self.r0_mm / 1e3)
        wheel = contact.wheels[0]
        wheel["y"], wheel["roll"], wheel["yaw"] = self.sign * np.array(
            [self.y_ws_mm / 1e3, self.roll_rad, self.yaw_rad]
        )
        wheel["velocity"][0], wheel["spin"] = self.V_mm_s / 1e3, -self.pitch_rate_rad_s
        try:
            return contact, lower_wheel(contact, self.Fz_N)
        except ValueError as error:
            raise InputError(f"{error}; check y_ws_mm and gauge_mm") from None

    def solve(self, folder: Path) -> list[Row]:
        contact, (force_x, force_y, _) = self.press(folder)
        patches = solved_patches(contact)
        centres = contact.wheels["y"] + patches["y"]
        return [
            {
                "case": self.case,
                "side": self.side,
                "Fx_tr_N": -force_x,
                "Fy_tr_N": -self.sign * force_y,
                "area_mm2": 1e6 * patches["area"].sum(),
                "y_pcentre_tr_mm": 1e3 * self.sign * np.average(centres, weights=patches["normal_force"]),
                "wear_work_W": patches["work"] @ patches["rolling_speed"],
            }
        ]


@cache
def exact_profile(path: Path, kind: Literal["rail", "wheel"]) -> Profile:
    """A file's points as the reference codes take them: not smoothed, turned or moved. Else a catalogue profile."""
    if not path.suffix:
        return load_profile(path.name, kind)
    return Profile.from_points(path.stem, kind, *read_columns(path, ("y_mm", "z_mm")).T / 1e3)


def rolling_wheel(
    wheel: Profile, rail: Profile, settings: ContactSettings, half_spacing: float = _HALF_SPACING, radius: float = 0.46
) -> Contact:
    """A workspace for one centred wheel that rolls at 1 m/s above a laid rail; lengths in metres."""
    step = settings.scan_step_mm / 1e3
    shapes = wheel_surfaces([wheel], half_spacing, radius, step)
    contact = make_contact(settings, rail_surfaces([rail], step), shapes, 1)
    contact.wheels["velocity"][0, 0], contact.wheels["spin"] = 1, 1 / radius
    return contact
