"""Pictures of a profile, and of a wheel on its rails."""

import textwrap
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from railwear.profiles import Profile
from railwear.report.saving import save_picture
from railwear.tasks.contact import Pairing

_COLOURS = {"wheel": "#0072b2", "rail": "#333333"}
_LIFT_MM = 32  # of the wheel above the rail, so that the lines between contact points show


def draw_profile(profile: Profile, path: Path) -> None:
    """The profile as it will be simulated, with its note."""
    note = textwrap.fill(profile.note, 120)
    figure = Figure(figsize=(8, 4.6 + 0.15 * note.count("\n")), layout="constrained")
    axes = figure.subplots()
    axes.plot(*profile.points_mm.T, color=_COLOURS[profile.kind])
    inner = "gauge side" if profile.kind == "rail" else "flange"
    _section_axes(
        axes,
        f"{profile.name} ({profile.kind})",
        f"\N{LEFTWARDS ARROW} {inner}        y [mm]        field side \N{RIGHTWARDS ARROW}",
    )
    figure.supxlabel(note, fontsize=8, x=0.01, ha="left", parse_math=False)
    save_picture(figure, path)


def draw_contact(pairing: Pairing, path: Path) -> None:
    """Contact points of both wheels, the rolling-radius difference, and equivalent conicity."""
    figure = Figure(figsize=(11, 7.5), layout="constrained")
    figure.suptitle(pairing.title, parse_math=False)
    (left, right), (radius, conicity) = figure.subplots(2, 2)
    for side, axes in enumerate((left, right)):
        _draw_points(axes, pairing, side)
    geometry = pairing.geometry
    shown = np.abs(geometry.shift) <= pairing.shifts[-1]
    radius.plot(1e3 * geometry.shift[shown], 1e3 * geometry.radius_difference[shown], color=_COLOURS["wheel"])
    radius.set(xlabel="shift to the right [mm]", ylabel="rolling radius, right less left [mm]")
    conicity.plot(1e3 * pairing.amplitudes, pairing.conicity, "o-", color=_COLOURS["wheel"])
    conicity.set(xlabel="amplitude [mm]", ylabel="equivalent conicity", ylim=(0, None))
    for axes in (radius, conicity):
        axes.grid(alpha=0.3)
    save_picture(figure, path)


def _draw_points(axes: Axes, pairing: Pairing, side: int) -> None:
    sign = (-1, 1)[side]
    rail = pairing.rails[side].points_mm
    wheel = pairing.wheel.points_mm + np.array([1e3 * pairing.half_spacing, -_LIFT_MM])
    front, head = wheel[np.argmax(wheel[:, 1]) :], rail[: np.argmax(rail[:, 0]) + 1]
    wheel_y = 1e3 * (pairing.half_spacing + pairing.at_shifts(pairing.geometry.wheel_y[side]))
    rail_y = 1e3 * pairing.at_shifts(pairing.geometry.rail_y[side])
    wheel_z = np.interp(wheel_y, np.maximum.accumulate(front[:, 0]), front[:, 1])
    rail_z = np.interp(rail_y, np.minimum.accumulate(head[::-1, 0])[::-1], head[:, 1])  # above any overhang
    ends = np.column_stack([wheel_y, rail_y]), np.column_stack([wheel_z, rail_z])
    for shift, y, z in zip(pairing.shifts, *ends, strict=True):
        axes.plot(sign * y, z, color=colormaps["plasma"](0.45 + 0.45 * shift / pairing.shifts[-1]), linewidth=0.8)
        if round(1e3 * shift) % 5 == 0:
            axes.lines[-1].set(label=f"{1e3 * shift:.0f} mm", linewidth=1.6)
    for kind, points in (("rail", rail), ("wheel", wheel)):
        axes.plot(sign * points[:, 0], points[:, 1], color=_COLOURS[kind])
    axes.legend(title="shift", fontsize=8, title_fontsize=8, loc=("lower right", "lower left")[side])
    _section_axes(axes, ("Left", "Right")[side] + " contact points (wheel lifted)", "from the centre line [mm]")


def _section_axes(axes: Axes, title: str, label: str) -> None:
    axes.set_title(title, parse_math=False)
    axes.set(xlabel=label, ylabel="z [mm]")
    axes.set_aspect("equal", adjustable="datalim")
    axes.invert_yaxis()
    axes.grid(alpha=0.3)
