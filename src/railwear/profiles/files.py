"""Profiles by catalogue name or from users' files."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from railwear.errors import InputError
from railwear.files.text import printable
from railwear.profiles import rail_shape, wheel_shape
from railwear.profiles.catalogue import RAILS, WHEELS, build_profile
from railwear.profiles.formats import Outline, read_outline
from railwear.profiles.polyline import inclined, mirrored
from railwear.profiles.profile import Head, Kind, Profile, Side, SideBasis
from railwear.profiles.recognition import HEAD_WIDTH_DEPTH, SIGNS, Shape, head_width, recognise
from railwear.profiles.smoothing import cut_off_for, smooth, without_spikes
from railwear.profiles.source import MM_PER_UNIT, ProfileFile

_CATALOGUE = {name.lower(): name for name in (*RAILS, *WHEELS)}
_MOST_TREAD_OFFSET_MM = 10
_FULL_TREAD_MM, _OWN_TREAD_MM = 55, 30  # a table in our own axes is changed only where it must be
_LEAST_LEAN = 1e-3


@dataclass(frozen=True)
class Reading:
    """A file's profile, with how it was arrived at."""

    profile: Profile
    format: str
    points: int
    dimensions: dict[str, float | None]
    """Of the file's own points: not smoothed, extended or turned upright."""
    settings: dict[str, Any]
    """The keys of `ProfileFile`, as they were set or worked out."""
    warnings: list[str]


def source_file(source: str | Path | ProfileFile) -> Path | None:
    """The file that a profile depends on; None for a catalogue name."""
    if isinstance(source, ProfileFile):
        return Path(source.file)
    return None if str(source).lower() in _CATALOGUE else Path(source)


def load_profile(source: str | Path | ProfileFile, kind: Kind | None = None, side: Side = "right") -> Profile:
    """Read the cross-section of a rail or a wheel.

    Parameters
    ----------
    source : str, Path or ProfileFile
        A catalogue name in any letter case, such as "60E1", or a profile file.
    kind : {"rail", "wheel"}, optional
        By default the shape decides.
    side : {"right", "left"}
        Chooses from a file that holds both.

    Returns
    -------
    Profile
        With `y` towards the field side and `z` down [m]. A case takes it as its `rail` or `wheel`.
    """
    names, path = {"rail": RAILS, "wheel": WHEELS, None: (*RAILS, *WHEELS)}[kind], source_file(source)
    if path is None and _CATALOGUE[str(source).lower()] in names:
        return build_profile(_CATALOGUE[str(source).lower()])
    if path is None or not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on an unreachable path)
        raise InputError(
            f"{path or source}: no such {kind or 'profile'}; give one of {', '.join(names)}, or the path of a file"
        )
    return read_profile(source if isinstance(source, ProfileFile) else ProfileFile(file=str(path)), kind, side).profile


def load_rails(rail: str | ProfileFile, left_rail: str | ProfileFile | None = None) -> tuple[Profile, Profile]:
    """The left and the right rail, both as right-hand profiles. A file that holds both gives each its own."""
    return load_profile(left_rail or rail, "rail", "left"), load_profile(rail, "rail")


def read_profile(settings: ProfileFile, kind: Kind | None = None, side: Side = "right") -> Reading:
    """Read a file into the axes of `Profile`. Its note holds all that was assumed or added."""
    path = Path(settings.file)
    outline = read_outline(path, settings.side or side)
    shape = recognise(outline, settings, kind)
    unsuited = "flange_back_mm" if shape.kind == "rail" else "inclination"
    if getattr(settings, unsuited) is not None:
        raise InputError(f"{path}: {unsuited} does not apply to a {shape.kind}; remove it")

    warnings = outline.notes + shape.notes
    points, wavelength = shape.points, settings.smoothing_mm
    if wavelength != 0 and not outline.stamp:
        points = without_spikes(points)
        if len(points) < len(shape.points):
            warnings.append(f"stray points were left out ({len(shape.points) - len(points)})")
        if wavelength is None and (wavelength := cut_off_for(points)):
            warnings.append(f"noise shorter than {wavelength:g} mm was smoothed away (setting: smoothing_mm)")
    if wavelength:
        points = smooth(points, wavelength)
    profile = Profile.from_points(printable(path.stem), shape.kind, *(points.T / 1e3))

    place = _place_rail if shape.kind == "rail" else _place_wheel
    profile, dimensions, found = place(profile, shape, outline, settings, warnings)
    units = [name for name, scale in MM_PER_UNIT.items() if np.isclose(scale, shape.mm_per_unit)]
    found = {
        "units": units[0] if units else f"{shape.mm_per_unit:g} mm",
        "z_direction": "up" if shape.z_up else "down",
        **found,
        "smoothing_mm": wavelength or 0.0,
    }
    return Reading(profile, outline.format, len(outline.points), dimensions, found, warnings)


class Scan(NamedTuple):
    """A measured rail as its file has it."""

    head: Head
    gauge_sign: int
    """The side of the file's y that `head` has on its gauge side."""
    fields: dict[str, str]
    notes: list[str]


def read_scan(settings: ProfileFile) -> Scan:
    """Read a rail's head only to measure it, which is several times quicker than preparing it for a simulation."""
    outline = read_outline(Path(settings.file), settings.side or "right")
    shape = recognise(outline, settings, "rail")
    stated = SIGNS.get(settings.gauge_side or "") or (_stamped_sign(outline) if outline.stamp else None)
    likely = rail_shape.side_worn(shape.points) or (-1 if rail_shape.lean(shape.points) > 0 else 1)
    sign = stated or _customary_sign(outline, shape) or likely
    head = Head(mirrored(shape.whole) if sign > 0 else shape.whole, _side_basis(outline, shape, settings))
    return Scan(head, sign, outline.fields, outline.notes + shape.notes)


_Placed = tuple[Profile, dict[str, float | None], dict[str, Any]]


def _place_rail(rail: Profile, shape: Shape, outline: Outline, settings: ProfileFile, warnings: list[str]) -> _Placed:
    points, whole = rail.points_mm, shape.whole
    if outline.stamp:
        held = None if outline.stamp == "as_laid" else float(outline.stamp)
        sign = _stamped_sign(outline)
    else:
        held = rail_shape.held_inclination(points)
        if shape.tilt:  # the angle of the scan says nothing of the track
            rest = rail_shape.axis_of_side(points) if held is None else held
            points, whole, held = inclined(points, -rest), inclined(whole, -rest), 0.0
        sign = _gauge_sign(points, held, outline, shape, [] if settings.gauge_side else warnings)
        held = held and held * -SIGNS.get(settings.gauge_side or "", sign)
    sign = SIGNS.get(settings.gauge_side or "", sign)
    if sign > 0:
        points, whole = mirrored(points), mirrored(whole)

    if settings.inclination is not None:
        held = None if settings.inclination == "as_laid" else float(np.arctan(settings.inclination))
    elif held is None:
        warnings.append(
            "its inclination cannot be told from its shape, so it is taken to lie as in the track and "
            "rail_inclination is not added; if it is drawn upright, set inclination: 0"
        )
    elif held:
        warnings.append(
            f"it is already inclined (canted) by 1:{1 / np.tan(held):.0f}; the track's rail_inclination takes the "
            "place of that (setting: inclination)"
        )
    found = {"gauge_side": "+y" if sign > 0 else "-y", "inclination": "as_laid" if held is None else np.tan(held)}

    own_axes = outline.own_axes and sign < 0 and not shape.z_up and not shape.tilt
    as_given = outline.stamp or (own_axes and _around_origin(points))
    if held and not as_given:
        points, whole, held = inclined(points, -held), inclined(whole, -held), 0.0
    points, added = rail_shape.extended(points)
    warnings += added
    if not as_given:
        origin = rail_shape.crown(points, upright=held is not None)
        points, whole = points - origin, whole - origin
    dimensions = {
        "head_width_mm": head_width(shape.points, HEAD_WIDTH_DEPTH),
        "span_mm": float(np.ptp(shape.points[:, 0])),
    }
    rail = replace(rail, y=points[:, 0] / 1e3, z=points[:, 1] / 1e3, note="; ".join(warnings), inclination=held)
    return rail.with_head(Head(whole, _side_basis(outline, shape, settings))), dimensions, found


def _around_origin(rail: np.ndarray) -> bool:
    return bool(rail[0, 0] < -15 and rail[-1, 0] > 15 and abs(rail[:, 1].min()) < _MOST_TREAD_OFFSET_MM)


def _customary_sign(outline: Outline, shape: Shape) -> int | None:
    return 1 if outline.format == "MiniProf" and shape.z_up else outline.gauge_sign


def _side_basis(outline: Outline, shape: Shape, settings: ProfileFile) -> SideBasis:
    return (
        "stated" if settings.gauge_side or outline.stamp else "custom" if _customary_sign(outline, shape) else "guess"
    )


def _stamped_sign(outline: Outline) -> int:
    return 1 if outline.format == "MiniProf" else -1


def _gauge_sign(points: np.ndarray, held: float | None, outline: Outline, shape: Shape, warnings: list[str]) -> int:
    """The side of the file's y on which the gauge face lies. A clear shape overrules the format's custom."""
    lean, worn = rail_shape.lean(points), rail_shape.side_worn(points) if held is None or shape.tilt else 0
    lower = worn or (-1 if (held or lean) > 0 else 1)
    sign_of_it = "where the head is worn" if worn else "where the head is lower"
    custom = _customary_sign(outline, shape)
    clear = worn or abs(held or lean) > rail_shape.CLEAR_LEAN
    if held == 0 and not worn and abs(lean) < _LEAST_LEAN:
        return custom or -1  # symmetric: it does not matter
    sign = lower if custom is None or worn or (clear and held != 0) else custom
    side = "+y" if sign > 0 else "-y"
    if custom is None:
        doubt = "" if clear else ", though only slightly"
        warnings.append(f"the gauge side was taken to be {side}, {sign_of_it}{doubt} (setting: gauge_side)")
    elif sign != custom:
        warnings.append(
            f"it looks mirrored: against this format's custom the gauge side was taken to be {side}, "
            f"{sign_of_it} (setting: gauge_side)"
        )
    elif sign != lower and clear:
        warnings.append(
            f"it may be mirrored: the gauge side was taken to be {side}, as is this format's custom, "
            "but the head is lower on the other side (setting: gauge_side)"
        )
    elif outline.format == "MiniProf":
        warnings.append(f"the gauge side was taken to be {side}, as is usual in MiniProf files (setting: gauge_side)")
    return sign


def _place_wheel(wheel: Profile, shape: Shape, outline: Outline, settings: ProfileFile, warnings: list[str]) -> _Placed:
    direction = -1 if shape.mirrored else 1
    if settings.flange_back_mm is None:
        stated = -wheel_shape.TAPE_CIRCLE if outline.own_axes else outline.flange_back_mm
        back, doubt = wheel_shape.find_flange_back(shape.points, stated)
        warnings += [f"{doubt} (setting: flange_back_mm)"] if doubt else []
    else:
        back = direction * settings.flange_back_mm
    origin = np.array([back + wheel_shape.TAPE_CIRCLE, 0.0])
    tread = wheel_shape.tread_height(wheel.points_mm - origin)
    if tread is None or not 0 < shape.points[np.argmax(shape.points[:, 1]), 0] - back < 40:
        raise InputError(
            f"{settings.file}: with the flange back at y = {direction * back:g} mm, the tape circle is not on the "
            "tread; correct flange_back_mm, or measure more of the tread"
        )
    dimensions = wheel_shape.flange_dimensions(shape.points - origin)
    as_given = (outline.own_axes or outline.stamp) and abs(tread) < _MOST_TREAD_OFFSET_MM
    if not as_given:
        origin[1] = tread
    points, added = wheel_shape.extended(wheel.points_mm - origin, _OWN_TREAD_MM if as_given else _FULL_TREAD_MM)
    warnings += added
    found = {"gauge_side": "+y" if shape.mirrored else "-y", "flange_back_mm": direction * back + 0.0}
    return replace(wheel, y=points[:, 0] / 1e3, z=points[:, 1] / 1e3, note="; ".join(warnings)), dimensions, found
