"""A profile study: the crown before and after, its wear, and the vehicles' response."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from railwear.report.blocks import OPTIMISED, ORIGINAL, Block, Heading, Picture, Table, Text, grid
from railwear.simulation.request import Arrays
from railwear.studies.profile.measures import WHEEL_Y
from railwear.studies.profile.study import ProfileStudy
from railwear.wear.indices import HISTOGRAM_BINS, HISTOGRAM_STEPS

_STYLES = (("original", ORIGINAL), ("optimised", OPTIMISED))
_AREA = "mm\N{SUPERSCRIPT TWO}"
_MEASURES = {
    "peak_wear_mm": "Peak wear [mm]",
    "equation_1_mm": "Equation 1 [mm]",
    "lost_area_mm2": f"Metal worn off both rails [{_AREA}]",
    "pressure_mpa": "Mean patch pressure, freshly ground [MPa]",
    "peak_pressure_mpa": "Peak pressure, freshly ground, mean of the vehicles [MPa]",
    "interval_pressure_mpa": "Mean patch pressure over the interval [MPa]",
}
_VEHICLE_MEASURES = {
    "wheel_wear_mm": "Deepest wheel wear [mm in 100,000 km]",
    "conicity": "Conicity at 3 mm",
    "worn_conicity": "Highest conicity of the worn wheels",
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
}
_HISTOGRAMS = {
    "vertical_force_kn": "Q [kN]",
    "lateral_force_kn": "|Y| [kN]",
    "y_over_q": "|Y/Q|",
    "unloading": "unloading",
}


def blocks(study: ProfileStudy, summary: dict[str, Any]) -> Iterator[Block]:
    optimum = summary["optimum"]
    yield Text(optimum["verdict"], stressed=True)
    if optimum["baseline_breaks"]:
        yield Text(f"The original rail itself breaks these guards: {', '.join(optimum['baseline_breaks'])}.")
    if not (crown := optimum.get("best_crown")):
        return
    names = [f"{number}: {run.vehicle.name}" for number, run in enumerate(study.simulator.new_runs, 1)]
    in_service, single_pass = crown["in_service"], crown["single_pass"]
    with np.load(study.folder / "optimum" / "comparison.npz") as archive:
        pairs = dict(archive)
    if not study.in_service and "objective" in single_pass:
        yield Text(f"Under the paper's conditions equation 1 {_moves(single_pass['objective']['change_pct'])}.")
    if "gain_pct" in in_service:
        yield from map(Text, _case_for(study, crown, optimum["first_search_error_pct"]))
    yield _crown(study, np.array(crown["point"]))
    if "gain_pct" in in_service:
        yield Heading("In service")
        interval = f"{study.settings.simulation.interval_mt:g} Mt"
        yield _comparison(f"After {interval}, as the mean of {in_service['draws']} fresh draws.", in_service, names)
        yield _wear_in_service(study, pairs, interval)
        yield _wheel_wear(pairs, names)
    if "objective" in single_pass:
        yield Heading("One pass over exactly ground rails")
        yield _comparison("The paper's conditions: no grinding errors, and no ageing of wheels.", single_pass, names)
        yield _rail_wear(study, pairs, names)
        rows = [
            (label, *(f"{_figure(old)} \N{RIGHTWARDS ARROW} {_figure(new)}" for old, new in pairs[key].T))
            for key, label in _INDICES.items()
        ]
        yield Table("Original \N{RIGHTWARDS ARROW} optimised, over all wheels.", ("", *names), rows)
        yield _histograms(pairs, names)
        yield _area_history(pairs, names)


def _figure(value: float) -> str:
    return f"{value:.3g}" if value < 999 else f"{value:.0f}"


def _moves(change_pct: float) -> str:
    return f"{'rises' if change_pct > 0 else 'falls'} by {abs(change_pct):.0f} %"


def _case_for(study: ProfileStudy, crown: dict[str, Any], search_error_pct: float | None) -> Iterator[str]:
    """The gain, its price, and what would overturn it."""
    simulation, objective, found = study.settings.simulation, study.settings.objective, crown["in_service"]
    gain, life, payback = found["gain_pct"], found["life_mt"], found["payback_mt"]
    worst, best = gain["interval"]
    yield (
        f"Gain: on the best crown the deepest wear after {simulation.interval_mt:g} Mt {_moves(-gain['mean'])} "
        f"(95 % interval of the change: {-best:+.0f} to {-worst:+.0f} %, from {found['draws']} draws of grinding error "
        f"and gauge that the search never saw). Reground at that interval, the rail reaches "
        f"{objective.limits.vertical_mm:g} mm of vertical wear after {life['optimised']:,.0f} Mt "
        f"({life['interval'][0]:,.0f} to {life['interval'][1]:,.0f}), against {life['baseline']:,.0f} Mt with the "
        "original profile."
    )
    mean, latest, soonest = (
        "never" if tonnage is None else f"after {tonnage:,.0f} Mt"
        for tonnage in (payback["mean"], *payback["interval"])
    )
    paid = f"pays for that in saved wear {mean} (at best {soonest}, at worst {latest})"
    yield (
        f"Price: a first cut of {crown['removed_area_mm2']:.1f} {_AREA} a rail, at most {crown['max_depth_mm']:.2f} mm "
        f"deep. It {'never pays for that' if soonest == 'never' else paid}."
    )
    new_wheels = crown.get("change_with_new_wheels_pct")
    wheels = "" if new_wheels is None else f" (with new wheels alone, the deepest wear {_moves(new_wheels)})"
    yield (
        f"What would overturn it: other wheel shapes than those simulated{wheels}, grinding errors over "
        f"{simulation.scatter.grinding_error_mm:g} mm, or a rail whose life is ended by fatigue or by side wear, which "
        f"this study leaves out. {simulation.wear.note}"
    )
    if search_error_pct is not None:
        yield (
            f"The surrogate missed the optimum of its first search by {search_error_pct:.1f} %. Every figure on the "
            "crown is simulated."
        )


def _comparison(caption: str, found: dict[str, Any], names: list[str]) -> Table:
    labels = _MEASURES | {
        f"{key}_{number}": f"{label}, vehicle {name}"
        for key, label in _VEHICLE_MEASURES.items()
        for number, name in enumerate(names, 1)
    }
    rows = [
        (label, found[key]["baseline"], found[key]["optimised"], round(found[key]["change_pct"], 1))
        for key, label in labels.items()
        if key in found
    ]
    return Table(caption, ("Measure", "Original", "Optimised", "Change %"), rows)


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


def _wear_grid(position: np.ndarray, depths: np.ndarray, names: list[str], rows: list[str]) -> Any:
    """`depths` are by before and after, column, row and position."""
    figure, axes = grid(len(rows), len(names), 2.3, sharex=True, sharey=True)
    for (row, column), axis in np.ndenumerate(axes):
        for values, (label, colour) in zip(depths[:, column, row], _STYLES, strict=True):
            axis.plot(position, values, color=colour, label=label)
        axes[0, column].set_title(names[column], fontsize="small")
        axes[-1, column].set_xlabel("y [mm]")
        axes[row, 0].set_ylabel(rows[row])
    axes[0, 0].set_xlim(*_worn_range(position, depths))
    axes[-1, -1].legend(fontsize="small")
    return figure


def _rail_y(study: ProfileStudy) -> np.ndarray:
    simulator = study.simulator
    return 1e3 * np.interp(simulator.arc, simulator.rail.arc, simulator.rail.y)


def _wear_in_service(study: ProfileStudy, pairs: Arrays, interval: str) -> Picture:
    wear = 1e3 * pairs["service_rail_wear"][:, :, None]
    figure = _wear_grid(_rail_y(study), wear, ["Left rail", "Right rail"], ["wear [mm]"])
    caption = f"Rail wear after {interval}, as the mean along the track. The gauge side is at negative y."
    return Picture("wear_in_service", figure, caption)


def _rail_wear(study: ProfileStudy, pairs: Arrays, names: list[str]) -> Picture:
    wear = 1e9 * pairs["rail_wear"]
    with_mix = np.concatenate([wear, np.einsum("v,bvsp->bsp", study.shares, wear)[:, None]], axis=1)
    figure = _wear_grid(_rail_y(study), with_mix, [*names, "Traffic mix"], ["left rail [nm]", "right rail [nm]"])
    caption = "Rail wear for one vehicle pass, as the mean along the track. The gauge side is at negative y."
    return Picture("rail_wear", figure, caption)


def _wheel_wear(pairs: Arrays, names: list[str]) -> Picture:
    figure = _wear_grid(1e3 * WHEEL_Y, 1e3 * pairs["service_wheel_wear"][:, :, None], names, ["wear [mm]"])
    caption = "Wheel wear at its rate over 100,000 km, as the mean of all wheels and ages. The flange is at negative y."
    return Picture("wheel_wear", figure, caption)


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
