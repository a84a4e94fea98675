"""The files of `railwear evolve`: tables, profiles that can be read back, and a picture."""

from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from railwear.files.atomic import write_json
from railwear.files.outputs import OutputFolder, read_ledger
from railwear.profiles import write_profile
from railwear.report.blocks import OPTIMISED, ORIGINAL, grid
from railwear.report.saving import save_picture
from railwear.simulation.case import unworn_rails
from railwear.tasks.evolve import WornTrack
from railwear.wear.passage import SIDES

_TABLES = ("wear", "profiles")
_SUMMARY, _PICTURE = "summary.json", "wear.png"
_LINES = {
    "wear_mm": ("W", OPTIMISED, "-"),
    "side_mm": ("side", "#1f4e79", "-"),
    "vertical_mm": ("vertical", "#15803d", "-"),
    "deepest_mm": ("deepest", ORIGINAL, "--"),
    "crack_mm": ("crack", "black", ":"),
}


def evolution_folder(out: Path, reading: list[str | Path]) -> OutputFolder:
    """It takes in the profiles of an earlier run too, which may be named for other tonnages."""
    earlier = [name for name, (command, _) in read_ledger(out).items() if command == "evolve"]
    return OutputFolder(out, "evolve", [_SUMMARY, _PICTURE, *(f"{name}.csv" for name in _TABLES), *earlier], reading)


def write_evolution(worn: WornTrack, folder: OutputFolder) -> None:
    for name in _TABLES:
        with folder.writing(f"{name}.csv") as path:
            getattr(worn, name).to_csv(path, index=False, float_format="%.7g")
    for side, rail in enumerate(SIDES):
        for tonnage_mt in worn.snapshots(side) / 1e6:
            with folder.writing(f"profiles/{rail}_{tonnage_mt:.4g}Mt.csv") as path:
                write_profile(worn.profile(rail, tonnage_mt), path)
    with folder.writing(_PICTURE) as path:
        save_picture(_picture(worn), path)
    with folder.writing(_SUMMARY) as path:
        write_json(worn.summary, path)


def _picture(worn: WornTrack) -> Figure:
    figure, axes = grid(3, 2, 2.9, sharey="row")
    half_gauge, colours = worn.case.track.gauge_mm / 2, matplotlib.colormaps["YlOrBr"]
    for side, (rail, new) in enumerate(zip(SIDES, unworn_rails(worn.case), strict=True)):
        (shape, growth, along), section = axes[:, side], worn.worst_section(side)
        wear = worn.wear[worn.wear["rail"] == rail]
        worst, last = wear[wear["section"] == section], wear[wear["tonnage_mt"] == wear["tonnage_mt"].max()]
        outlines = worn.profiles[(worn.profiles["rail"] == rail) & (worn.profiles["section"] == section)]
        tonnages = outlines["tonnage_mt"].unique()
        for tonnage_mt, shade in zip(tonnages, np.linspace(0.3, 1, tonnages.size), strict=True):
            points = outlines[outlines["tonnage_mt"] == tonnage_mt]
            label = f"{tonnage_mt:.4g} Mt"
            shape.plot(points["y_mm"] - half_gauge, points["z_mm"], color=colours(shade), linewidth=1, label=label)
        shape.plot(1e3 * new.y - half_gauge, 1e3 * new.z, color=ORIGINAL, linestyle=":", label="new")
        place = "{}, {:.0f} to {:.0f} m".format(*worst.iloc[0][["position", "from_m", "to_m"]])
        shape.set(xlabel="from the gauge face [mm]", title=f"{rail} rail at its worst ({place})", aspect="equal")
        shape.legend(loc="lower center", ncols=2, fontsize="small", frameon=False)
        for column, (label, colour, style) in _LINES.items():
            growth.plot(worst["tonnage_mt"], worst[column], style, color=colour, label=label)
            along.stairs(last[column], worn.history.arrays["edges"], baseline=None, color=colour, linestyle=style)
        growth.set(xlabel="traffic [Mt]")
        along.set(xlabel=f"along the track [m], after {tonnages[-1]:.4g} Mt")
    axes[0, 0].invert_yaxis()
    axes[1, 0].legend(frameon=False)
    for axis, label in zip(axes[:, 0], ("depth [mm]", "at that section [mm]", "in the end [mm]"), strict=True):
        axis.set_ylabel(label)
    return figure
