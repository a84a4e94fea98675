"""What the grinding crew gets for each rail: the template and the metal to remove."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from railwear.files.tables import write_table
from railwear.profiles import Profile, write_profile
from railwear.profiles.polyline import inclined
from railwear.profiles.rail_wear import measure_wear
from railwear.simulation.grinding import head_top, surface_angle
from railwear.simulation.ground_life import GRINDINGS
from railwear.simulation.rails import turn_of
from railwear.simulation.request import Arrays
from railwear.studies.grinding.study import GrindingStudy
from railwear.wear.passage import SIDES
from railwear.wear.steels import STEEL_DENSITY

_FORMATS = ("csv", "prr", "ban", "dxf")
_KG_PER_MM2_M = 1e-6 * STEEL_DENSITY
_ANGLES_DEG = np.array([*range(70, 10, -5), *range(10, -10, -1), *range(-10, -46, -5)])


def roles(study: GrindingStudy) -> tuple[str, str]:
    """What the left and the right rail are called: high and low where the track curves one way only."""
    track = study.settings.simulation.track
    if turn_of(track) == "both" or all(section.kind != "curve" for section in track.sections):
        return "left rail", "right rail"
    left, right = ("high", "low") if turn_of(track) == "right" else ("low", "high")
    return f"left ({left}) rail", f"right ({right}) rail"


def shapes(arrays: Arrays, grinding: str, side: str) -> tuple[Profile, Profile]:
    """A laid rail before and after one of the GRINDINGS."""
    outlines = (arrays[f"{grinding}_{side}_{state}"] for state in ("before", "after"))
    before, after = (Profile(f"{side} rail", "rail", rows[0], rows[1], inclination=None) for rows in outlines)
    return before, after


def removal(before: Profile, after: Profile) -> dict[str, np.ndarray]:
    """Along the ground rail's top: y, z, the surface's angle [deg], and the depth along its normal, in mm."""
    top = head_top(after)
    points, angle = after.points_mm[top], surface_angle(after.y[top], after.z[top])
    nearest = KDTree(before.points_mm).query(points)[1]
    old_angle = surface_angle(before.y, before.z)[nearest]
    dy, dz = (points - before.points_mm[nearest]).T
    depth = np.maximum(dy * np.sin(old_angle) + dz * np.cos(old_angle), 0)
    return {"y_mm": points[:, 0], "z_mm": points[:, 1], "angle_deg": np.degrees(angle), "depth_mm": depth}


def export(study: GrindingStudy, arrays: Arrays, exports: Path) -> dict[str, Any]:
    """Write both rails' files from a whole life's arrays, and give the totals by side and grinding.

    Positions count from the middle of the new head, and the templates lie as in the track; only rail.csv is upright.
    """
    totals: dict[str, Any] = {}
    for side, targets in zip(SIDES, study.simulator.targets, strict=True):
        ground = shapes(arrays, "first", side)[1]
        template = replace(ground, y=ground.y - targets.middle, z=ground.z - ground.z.min())
        for suffix in _FORMATS:
            write_profile(template, exports / f"{side}_rail.{suffix}")
        if side == ("right" if "high" in roles(study)[1] else "left"):
            y, z = inclined(template.points_mm, -np.arctan(study.settings.simulation.track.rail_inclination)).T
            write_table(exports / "rail.csv", {"y_mm": y.round(6), "z_mm": (z - z.min()).round(6)})

        cuts, totals[side] = {}, {}
        for grinding in GRINDINGS:
            pair = shapes(arrays, grinding, side)
            cuts[grinding], area = removal(*pair), 1e6 * float(measure_wear(*pair).area)
            cuts[grinding]["y_mm"] -= 1e3 * targets.middle
            deepest = float(cuts[grinding]["depth_mm"].max())
            totals[side][grinding] = {"max_depth_mm": deepest, "area_mm2": area, "kg_per_m": _KG_PER_MM2_M * area}
        write_table(exports / f"{side}_removal_by_position.csv", _by_position(cuts))
        write_table(exports / f"{side}_removal_by_angle.csv", _by_angle(cuts))
    rows = [{"rail": side, "grinding": name} | row for side in SIDES for name, row in totals[side].items()]
    write_table(exports / "removal.csv", {key: [row[key] for row in rows] for key in rows[0]})
    return totals


def _by_position(cuts: dict[str, dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
    y = np.arange(np.ceil(cuts["first"]["y_mm"][0]), cuts["first"]["y_mm"][-1])
    columns = {
        f"{grinding}_{name}": np.interp(y, np.maximum.accumulate(cut["y_mm"]), cut[name]).round(3)
        for grinding, cut in cuts.items()
        for name in ("angle_deg", "depth_mm")
    }
    return {"y_mm": y} | columns


def _by_angle(cuts: dict[str, dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
    """Where a stone at each angle touches the ground rail: its highest point as that stone sees it."""
    columns = {"angle_deg": _ANGLES_DEG}
    for grinding, cut in cuts.items():
        touched = np.argmin(cut["z_mm"] + np.tan(np.radians(_ANGLES_DEG))[:, None] * cut["y_mm"], axis=1)
        columns |= {f"{grinding}_{name}": cut[name][touched].round(3) for name in ("y_mm", "depth_mm")}
    return columns
