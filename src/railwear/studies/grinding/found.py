"""A rail as the first grinding finds it, and the new rail from which its wear counts."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from railwear.errors import InputError
from railwear.profiles import Profile, load_profile, plain_wear, register_rail
from railwear.profiles.profile import Side
from railwear.profiles.rail_wear import measure_wear
from railwear.simulation.rails import lay_on
from railwear.studies.grinding.settings import RailInTrack
from railwear.track import Track

_PLACING_ROUNDS = 8


class FoundRail(NamedTuple):
    """Both are laid: the `rail` at the track's gauge, and `unworn` where it shows that rail's wear."""

    rail: Profile
    unworn: Profile
    notes: list[str]


def found_rail(stated: RailInTrack, side: Side, new: Profile, track: Track) -> FoundRail:
    """A measured rail's wear comes from its unworn parts. Typed wear counts only where those do not fix the datum."""
    typed_mm, laid_new = np.array([stated.side_wear_mm, stated.vertical_wear_mm], float), lay_on(track, new)
    if not stated.measured:
        if (typed_mm > 0).any():
            raise InputError(f"grinding.{side}: wear is stated, but no profile that has it; give `measured`")
        return FoundRail(laid_new, laid_new, [])

    measured = load_profile(stated.measured, "rail", side)
    registered = register_rail(measured, new)
    wear_mm, is_typed = 1e3 * np.array([registered.wear.side, registered.wear.vertical]), ~np.isnan(typed_mm)
    if registered.datum_fixed:
        is_typed &= np.isnan(wear_mm)
    wear_mm = np.where(is_typed, typed_mm, wear_mm)
    doubts = "; ".join(registered.doubts) or "its gauge face was not measured far enough down"
    if np.isnan(wear_mm).any() and not is_typed.any() and (sign := plain_wear(measured)):
        raise InputError(
            f"grinding.{side}: {measured.name} is worn ({sign}), but {doubts}; give its side_wear_mm and "
            "vertical_wear_mm"
        )
    if is_typed.any():
        source = "as stated"
    elif registered.datum_fixed and not np.isnan(wear_mm).any():
        source = "as its profile shows" + ", whatever was stated" * (not np.isnan(typed_mm).all())
    else:
        source = f"which is uncertain, since {doubts}; state side_wear_mm and vertical_wear_mm if you know them"
    side_mm, vertical_mm = np.maximum(np.nan_to_num(wear_mm), 0)
    notes = [f"The {side} rail starts with {side_mm:.1f} mm of side wear and {vertical_mm:.1f} mm on top, {source}."]
    if measured.note:
        notes.append(f"{measured.name}: {measured.note}")
    rail = lay_on(track, registered.rail if registered.datum_fixed else measured)
    return FoundRail(rail, _showing(laid_new, rail, side_mm / 1e3, vertical_mm / 1e3), notes)


def _showing(new: Profile, worn: Profile, side: float, vertical: float) -> Profile:
    """The new rail, moved so that the worn one has this wear [m]."""
    for _ in range(_PLACING_ROUNDS):
        new = replace(new, z=new.z + measure_wear(new, worn).vertical - vertical)
        new = replace(new, y=new.y + measure_wear(new, worn).side - side)
    return new
