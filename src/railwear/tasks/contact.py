"""How a wheel fits its rails: contact points, rolling-radius difference and equivalent conicity."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import Field

from railwear.contact.conicity import ContactGeometry, contact_geometry, equivalent_conicity
from railwear.errors import InputError
from railwear.files.settings import Inclination, Settings
from railwear.profiles import Profile, ProfileSource, lay_at, load_profile, load_rails
from railwear.profiles.wheel_shape import TAPE_CIRCLE, flange_dimensions

_AMPLITUDES_M = np.arange(1, 9) / 1e3
_LEAST_SHIFT_MM = 10
_MOST_PLAY_MM = 22  # to either side; a rigid wheelset's contact is followed for 30 mm


class PairSettings(Settings):
    """A wheelset on a track."""

    wheel: ProfileSource
    rail: ProfileSource
    left_rail: ProfileSource | None = None
    gauge_mm: float = Field(ge=500, le=2000)
    gauge_depth_mm: float = Field(ge=5, le=25)
    rail_inclination: Inclination
    back_to_back_mm: float = Field(gt=400, lt=2000)
    wheel_radius_mm: float = Field(ge=100, le=700, description="Not the diameter.")


@dataclass(frozen=True)
class Pairing:
    """The rigid contact of a wheelset with its rails, in SI units."""

    settings: PairSettings
    wheel: Profile
    rails: tuple[Profile, Profile]
    as_measured: bool
    """Both rails keep the inclination of their files."""
    half_spacing: float
    geometry: ContactGeometry
    shifts: np.ndarray
    """Whole millimetres, at which contact points are listed."""
    amplitudes: np.ndarray
    conicity: np.ndarray

    @property
    def title(self) -> str:
        rails = " and ".join(dict.fromkeys(rail.name for rail in self.rails))
        return f"{self.wheel.name} on {rails}"

    def at_shifts(self, values: np.ndarray) -> np.ndarray:
        """A row of `geometry` at the listed shifts."""
        return np.interp(self.shifts, self.geometry.shift, values)


def pair(settings: PairSettings) -> Pairing:
    """Load the profiles and shift the wheelset until either flange touches."""
    wheel = load_profile(settings.wheel, "wheel")
    given = load_rails(settings.rail, settings.left_rail)
    left, right = (
        lay_at(rail, settings.rail_inclination, settings.gauge_mm, settings.gauge_depth_mm) for rail in given
    )
    thickness = flange_dimensions(wheel.points_mm)["flange_thickness_mm"] or 0.0
    play = (settings.gauge_mm - settings.back_to_back_mm) / 2 - thickness
    if not 0 < play < _MOST_PLAY_MM:
        raise InputError(
            f"a gauge of {settings.gauge_mm:g} mm and a back-to-back of {settings.back_to_back_mm:g} mm leave each "
            f"flange {play:.1f} mm of play, outside 0 to {_MOST_PLAY_MM} mm; correct one of them"
        )
    reach = max(_LEAST_SHIFT_MM, int(play) + 3)
    half_spacing = (settings.back_to_back_mm / 2 + TAPE_CIRCLE) / 1e3
    wheelset = (wheel, left, right, half_spacing, settings.wheel_radius_mm / 1e3)
    geometry = contact_geometry(*wheelset, reach / 1e3)
    reach = min(reach, int(1e3 * min(-geometry.shift[0], geometry.shift[-1])))
    conicity = equivalent_conicity(*wheelset, _AMPLITUDES_M.tolist())
    shifts = np.arange(-reach, reach + 1) / 1e3
    as_measured = all(rail.inclination is None for rail in given)
    return Pairing(settings, wheel, (left, right), as_measured, half_spacing, geometry, shifts, _AMPLITUDES_M, conicity)


def summarise(pairing: Pairing) -> dict[str, Any]:
    """The results as plain data. Lateral positions count towards each side's own field side."""
    geometry = pairing.geometry
    columns = {"shift_mm": 1e3 * geometry.shift, "radius_difference_mm": 1e3 * geometry.radius_difference}
    for i, side in enumerate(("left", "right")):
        columns[f"{side}_wheel_y_mm"] = 1e3 * geometry.wheel_y[i]
        columns[f"{side}_rail_y_mm"] = 1e3 * geometry.rail_y[i]
        columns[f"{side}_angle_deg"] = np.degrees(geometry.angle[i])
    rows = np.column_stack([pairing.at_shifts(column) for column in columns.values()]).round(4) + 0.0
    conicity = dict(zip((1e3 * pairing.amplitudes).round().tolist(), pairing.conicity.round(4).tolist(), strict=True))
    profiles = (pairing.wheel, *pairing.rails)
    return {
        "settings": pairing.settings.model_dump(mode="json", exclude_none=True),
        "equivalent_conicity_3mm": conicity[3],
        "equivalent_conicity": [{"amplitude_mm": mm, "conicity": value} for mm, value in conicity.items()],
        "contact_points": [dict(zip(columns, row, strict=True)) for row in rows.tolist()],
        "warnings": list(dict.fromkeys(f"{profile.name}: {profile.note}" for profile in profiles if profile.note)),
    }
