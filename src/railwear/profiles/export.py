"""Profiles written for other programs, in millimetres."""

from pathlib import Path

import numpy as np

from railwear.errors import InputError
from railwear.files.atomic import replacing
from railwear.files.text import printable
from railwear.profiles.files import load_profile
from railwear.profiles.formats import STAMP
from railwear.profiles.profile import Profile
from railwear.profiles.wheel_shape import TAPE_CIRCLE

_SUFFIXES = {"rail": (".csv", ".prr", ".ban", ".dxf"), "wheel": (".csv", ".prw", ".whl", ".dxf")}


def write_profile(profile: Profile, path: str | Path) -> None:
    """Write the format that the suffix names. Each reads back through `load_profile` unchanged."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix not in _SUFFIXES[profile.kind]:
        raise InputError(f"{path}: a {profile.kind} is written as {', '.join(_SUFFIXES[profile.kind])}; choose one")
    writer = {".csv": _csv, ".prr": _simpack, ".prw": _simpack, ".ban": _miniprof, ".whl": _miniprof, ".dxf": _dxf}
    with replacing(path) as temporary:
        writer[suffix](profile, temporary)


def _stamp(profile: Profile) -> str:
    return f"{STAMP} {'as_laid' if profile.inclination is None else format(profile.inclination, '.9f')}"


def _save(path: Path, header: list[str], points: np.ndarray, separator: str = " ", footer: str = "") -> None:
    np.savetxt(path, points, "%.6f", separator, header="\n".join(header), footer=footer, comments="", encoding="utf-8")


def _csv(profile: Profile, path: Path) -> None:
    """A bare table, with a comment above it only where the shape alone would be read otherwise."""
    _save(path, ["y_mm,z_mm"], profile.points_mm, ",")
    bare = load_profile(path, profile.kind)
    same_ends = np.allclose(bare.points_mm[[0, -1]], profile.points_mm[[0, -1]], rtol=0, atol=1e-4)
    if bare.inclination != profile.inclination or not same_ends or "smoothing_mm" in bare.note:
        _save(path, [f"# {_stamp(profile)}", "y_mm,z_mm"], profile.points_mm, ",")


def _simpack(profile: Profile, path: Path) -> None:
    wheel = profile.kind == "wheel"
    header = [
        f"! {printable(profile.name)}",
        "header.begin",
        "  version = 1",
        f"  type = {int(wheel)}",
        "header.end",
        "spline.begin",
        "  approx.smooth = 0.0",
        f"  comment = '{_stamp(profile)}'",
        "  units.len.f = 1000.0",
        "  units.ang.f = 1.0",
        "  point.begin",
    ]
    _save(path, header, profile.points_mm[:: -1 if wheel else 1], footer="  point.end\nspline.end")


def _miniprof(profile: Profile, path: Path) -> None:
    """A rail has Y up and its gauge side at +X; a wheel has X = 0 at the flange back."""
    points = -profile.points_mm[::-1] if profile.kind == "rail" else profile.points_mm + np.array([TAPE_CIRCLE, 0])
    header = [
        f"Filename={printable(profile.name)}",
        "ProgramName=railwear",
        f"Comment={_stamp(profile)}",
        f"XYPoints={len(points)}",
        "Xoffset=0.0000",
        "Yoffset=0.0000",
        "Chars=UTF8",
        "ColumnDef=X,Y",
        "",
    ]
    _save(path, header, points)


def _dxf(profile: Profile, path: Path) -> None:
    """One polyline, with the drawing's y upwards."""
    import ezdxf

    drawing = ezdxf.new(units=ezdxf.units.MM)
    drawing.header.custom_vars.append("railwear", _stamp(profile))
    drawing.modelspace().add_lwpolyline((profile.points_mm * (1, -1)).tolist(), format="xy")
    drawing.saveas(path)
