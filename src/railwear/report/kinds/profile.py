"""A profile study: the crown before and after, its wear, and the vehicles' response."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from railwear.report.blocks import OPTIMISED, ORIGINAL, Block, Heading, Picture, Table, Text, grid
from railwear.simulation.request import Arrays
from railwear.studies.profile.study import ProfileStudy
from railwear.wear.indices import HISTOGRAM_BINS, HISTOGRAM_STEPS

_STYLES = (("original", ORIGINAL), ("optimised", OPTIMISED))
_PLAINLY_WORSE = 1.1
_MEASURES = {
    "peak_wear_mm": "Peak wear [mm per pass]",
    "equation_1_mm": "Equation 1 [mm per pass]",
    "pressure_mpa": "Mean patch pressure [MPa]",
    "peak_pressure_mpa": "Peak pressure, mean of the vehicles [MPa]",
}
_INDICES = {
    "peak_vertical_force_kn": "Peak vertical force [kN]",
    "peak_lateral_force_kn": "Peak lateral force [kN]",
    "peak_y_over_q": "Peak Y/Q, 2 m mean",
    "peak_unloading": "Peak wheel unloading",
    "peak_patch_area_mm2": "Largest contact area [mm\N{SUPERSCRIPT TWO}]",
    "mean_patch_area_mm2": "Mean contact area [mm\N{SUPERSCRIPT TWO}]",
    "peak_pressure_mpa": "Peak pressure [MPa]",
    "mean_pressure_mpa": "Mean patch pressure [MPa]",
    "peak_wheel_wear_um": "Peak wear of the leading wheels [\N{MICRO SIGN}m]",
    "conicity": "Equivalent conicity at 3 mm",
}
_HISTOGRAMS = {
    "vertical_force_kn": "Q [kN]",
    "lateral_force_kn": "|Y| [kN]",
    "y_over_q": "|Y/Q|",
    "unloading": "unloading",
}


def blocks(study: ProfileStudy, summary: dict[str, Any]) -> Iterator[Block]:
    optimum = summary["optimum"]
    yield Text(_verdict(optimum), stressed=True)
    yield Text(study.settings.simulation.wear.note)
    tracks = {"searched track": optimum["searched_track"]}
    if optimum.get("fresh_tracks", {}).get("count"):
        tracks["fresh irregularities"] = optimum["fresh_tracks"]
    yield Table(
        "The traffic mix on the original and the optimised rail, simulated.",
        ("Measure", "On", "Original", "Optimised", "Change %"),
        [
            (
                label,
                track,
                *(found[name][key] for key in ("baseline", "optimised")),
                round(found[name]["change_pct"], 1),
            )
            for name, label in _MEASURES.items()
            for track, found in tracks.items()
        ],
    )
    yield _crown(study, np.array(optimum["point"]))
    if "fresh_tracks" in optimum:
        with np.load(study.folder / "optimum" / "comparison.npz") as archive:
            pairs = dict(archive)
        names = [f"{run.vehicle.name} ({run.wheel.name})" for run in study.simulator.runs]
        pairs["peak_wheel_wear_um"] = 1e6 * pairs["wheel_wear"].max(axis=(2, 3))
        yield Heading("Wear")
        yield from _side_effects(pairs, names)
        yield _rail_wear(study, pairs, names)
        yield _wheel_wear(pairs, names)
        yield Heading("Running behaviour")
        rows = [
            (label, *(f"{_figure(old)} \N{RIGHTWARDS ARROW} {_figure(new)}" for old, new in pairs[key].T))
            for key, label in _INDICES.items()
        ]
        yield Table("Original \N{RIGHTWARDS ARROW} optimised, over all wheels.", ("", *names), rows)
        yield _histograms(pairs, names)
        yield _area_history(pairs, names)


def _figure(value: float) -> str:
    return f"{value:.3g}" if value < 999 else f"{value:.0f}"


def _verdict(optimum: dict[str, Any]) -> str:
    parts = [optimum["verdict"]]
    if optimum["improved"]:
        change = optimum["fresh_tracks"]["peak_wear_mm"]["change_pct"]
        where = "on irregularities that the search never saw" if optimum["fresh_tracks"]["count"] else "on this track"
        parts.append(
            f"Peak wear {'rises' if change > 0 else 'falls'} by {abs(change):.0f} % {where}, "
            f"for grinding at most {optimum['max_depth_mm']:.2f} mm deep "
            f"({optimum['removed_area_mm2']:.1f} mm\N{SUPERSCRIPT TWO} a rail). Before it was simulated, the "
            f"surrogate predicted this design within {optimum['error_pct']:.2f} %."
        )
    if optimum["baseline_breaks"]:
        parts.append(f"The original rail itself breaks these constraints: {', '.join(optimum['baseline_breaks'])}.")
    return " ".join(parts)


def _side_effects(pairs: Arrays, names: list[str]) -> Iterator[Block]:
    """What is plainly worse for one vehicle, although the traffic as a whole gains."""
    rises = [
        f"{label} of {name} by {100 * (new / old - 1):.0f} %"
        for key, label in (("peak_wheel_wear_um", "peak wheel wear"), ("peak_pressure_mpa", "peak pressure"))
        for name, (old, new) in zip(names, pairs[key].T, strict=True)
        if new > _PLAINLY_WORSE * old > 0
    ]
    if rises:
        yield Text(
            f"The optimised crown raises {'; '.join(rises)}. Only the traffic as a whole is constrained.", stressed=True
        )


def _crown(study: ProfileStudy, point: np.ndarray) -> Picture:
    rail, ground = study.simulator.rail, study.space.profile(point)
    figure, axes = grid(2, 1, 2.6, sharex=True, height_ratios=(3, 2))
    shape, depth = axes.flat
    reach = 1.4 * study.settings.simulation.crown.half_width_mm
    shown = (np.abs(1e3 * rail.y) < reach) & (rail.z < rail.z.min() + 0.012)
    y = 1e3 * rail.y[shown]
    for profile, (label, colour) in zip((rail, ground), _STYLES, strict=True):
        shape.plot(y, 1e3 * profile.z[shown], color=colour, label=f"{label} {rail.name}")
    shape.invert_yaxis()
    shape.set(ylabel="z [mm]")
    shape.legend(loc="lower center")
    depth.fill_between(y, 1e3 * (ground.z - rail.z)[shown], color=OPTIMISED, alpha=0.5, linewidth=0)
    depth.plot(1e3 * study.space.design_y, 1e3 * study.space.depths(point), "k.", label="design points")
    depth.set(xlabel="y [mm], gauge side on the left", ylabel="grinding depth [mm]")
    depth.legend()
    return Picture(
        "profile", figure, "The crown before and after, with the height stretched, and the metal to grind off."
    )


def _worn_range(position: np.ndarray, depths: np.ndarray) -> tuple[float, float]:
    deepest = depths.reshape(-1, position.size).max(axis=0)
    worn = position[deepest >= 1e-3 * deepest.max()]
    return worn.min() - 3, worn.max() + 3


def _wear_grid(position: np.ndarray, depths: np.ndarray, names: list[str], part: str, unit: str) -> Any:
    """`depths` are by before and after, vehicle, side and position."""
    figure, axes = grid(2, len(names), 2.3, sharex=True, sharey=True)
    for (side, vehicle), axis in np.ndenumerate(axes):
        for values, (label, colour) in zip(depths[:, vehicle, side], _STYLES, strict=True):
            axis.plot(position, values, color=colour, label=label)
        axes[0, vehicle].set_title(names[vehicle], fontsize="small")
        axes[1, vehicle].set_xlabel("y [mm]")
        axes[side, 0].set_ylabel(f"{('left', 'right')[side]} {part} [{unit}]")
    axes[0, 0].set_xlim(*_worn_range(position, depths))
    axes[-1, -1].legend(fontsize="small")
    return figure


def _rail_wear(study: ProfileStudy, pairs: Arrays, names: list[str]) -> Picture:
    rail, wear = study.simulator.rail, 1e9 * pairs["rail_wear"]
    with_mix = np.concatenate([wear, np.einsum("v,bvsp->bsp", study.shares, wear)[:, None]], axis=1)
    y = 1e3 * np.interp(study.simulator.arc, rail.arc, rail.y)
    figure = _wear_grid(y, with_mix, [*names, "Traffic mix"], "rail", "nm")
    return Picture(
        "rail_wear",
        figure,
        "Rail wear for one vehicle pass, as the mean along the track. The gauge side is at negative y.",
    )


def _wheel_wear(pairs: Arrays, names: list[str]) -> Picture:
    figure = _wear_grid(1e3 * pairs["wheel_y"][0, 0], 1e6 * pairs["wheel_wear"], names, "wheel", "\N{MICRO SIGN}m")
    return Picture(
        "wheel_wear", figure, "Wear of the leading wheelset over the whole track. The flange is at negative y."
    )


def _histograms(pairs: Arrays, names: list[str]) -> Picture:
    figure, axes = grid(len(names), len(_HISTOGRAMS), 1.9)
    for column, (key, label) in zip(axes.T, _HISTOGRAMS.items(), strict=True):
        edges = HISTOGRAM_STEPS[key] * np.arange(-HISTOGRAM_BINS, HISTOGRAM_BINS + 1)
        counts = pairs[f"histogram_{key}"]
        used = np.flatnonzero(counts.sum(axis=(0, 1)))
        for vehicle, axis in enumerate(column):
            for values, (name, colour) in zip(counts[:, vehicle], _STYLES, strict=True):
                axis.stairs(100 * values / values.sum(), edges, color=colour, label=name)
            axis.set_xlim(edges[used[0]], edges[used[-1] + 1])
        column[-1].set_xlabel(label)
    for axis, name in zip(axes[:, 0], names, strict=True):
        axis.set_title(name, fontsize="small", loc="left")
        axis.set_ylabel("% of the time")
    axes[0, 1].legend(fontsize="small")
    return Picture("histograms", figure, "Distributions of the wheel forces and safety indices, over all wheels.")


def _area_history(pairs: Arrays, names: list[str]) -> Picture:
    figure, axes = grid(len(names), 1, 1.7, sharex=True)
    for vehicle, axis in enumerate(axes.flat):
        for state, (label, colour) in enumerate(_STYLES):
            area = 1e6 * pairs["area_history"][state, vehicle]
            axis.plot(pairs["distance"][state, vehicle], area, color=colour, linewidth=0.6, label=label)
        axis.set_title(names[vehicle], fontsize="small", loc="left")
        axis.set_ylabel("mm\N{SUPERSCRIPT TWO}")
    axes[-1, 0].set_xlabel("distance [m]")
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    return Picture("patch_area", figure, "Contact area of the leading left wheel along the track.")
