"""The measures of a rail that has already been in service: its wear to come, and the life that it has left."""

import numpy as np

from railwear.simulation.cracks import CENTRAL
from railwear.simulation.history import History
from railwear.studies.alignment.measures import CRACK_ENDS, SIDE, WEAR_ENDS
from railwear.studies.alignment.simulation import CurveSimulator
from railwear.studies.register.course import Course, after, along, rails_today, tonnes_left
from railwear.studies.register.entries import RailPast

TODAY = {"today_side_mm": 0.0, "today_vertical_mm": 0.0, "today_crack_mm": 0.0, "correction": 1.0}
"""The further measures of each rail, with those of a new one."""

_FAR_BEYOND = 1.5  # of the tonnes that were simulated


def measures_from_today(
    history: History, rail: str, past: RailPast, simulator: CurveSimulator, year: float
) -> tuple[dict[str, float], list[str]]:
    """Those of `curve_measures` and of TODAY for one rail, and what its user must know."""
    settings, side = simulator.settings, SIDE[rail]
    courses = [Course.of(history, side, settings.grinding, growth) for growth in range(len(CRACK_ENDS))]
    states = [rails_today(course, [past], [simulator.tonnage], year) for course in courses]
    left = [
        tonnes_left(course, today, settings.limits, settings.cracks.limit_mm)[:, 0]
        for course, today in zip(courses, states, strict=True)
    ]
    course, today, (*by_wear, by_cracks) = courses[CENTRAL], states[CENTRAL], left[CENTRAL]
    ends = dict(zip((*WEAR_ENDS, *CRACK_ENDS), (*by_wear, *(tonnes[-1] for tonnes in left)), strict=True))
    later, last = (after(course, today, np.array(min(*by_wear, t))) for t in (simulator.tonnes, simulator.longest))
    wear_mm = later.side / 2 + later.vertical
    # The area and the deepest wear are those of the simulated rail when it had the same W.
    simulated = {name: history.arrays[name][..., side].max(axis=1) for name in ("area", "deepest")}
    total_mm = np.maximum.accumulate(history.limit_shares(side)[2]) * settings.limits.total_mm
    found = {f"{end}_pace": simulator.longest / max(tonnes, 1.0) for end, tonnes in ends.items()} | {
        "wear_mm": wear_mm,
        "side_mm": later.side,
        "vertical_mm": later.vertical,
        "crack_mm": later.crack,
        "area_mm2": 1e6 * along(wear_mm, total_mm, simulated["area"]),
        "deepest_mm": 1e3 * along(wear_mm, total_mm, simulated["deepest"]),
        "ground_share": course.ground * last.carried / np.maximum(last.side / 2 + last.vertical, 1e-9),
        **dict(zip(TODAY, (today.side, today.vertical, today.crack, today.correction), strict=True)),
    }
    remarks = []
    if min(by_wear) == 0:
        remarks.append(f"the {rail} rail is at its limit of wear today")
    elif by_cracks == 0 and past.crack_mm is None:
        remarks.append(
            f"the {rail} rail's simulated cracks are at their limit today: inspect it, and enter their depth"
        )
    elif min(by_wear) < simulator.tonnes:
        remarks.append(worn_out_remark(rail, min(by_wear)))
    if along(today.traffic_wear, course.total, course.tonnes) > _FAR_BEYOND * history.tonnes[-1]:
        remarks.append(f"the {rail} rail is more worn than the simulated one ever gets, whose last rate is used")
    return {f"{rail}_{name}": np.asarray(value).item() for name, value in found.items()}, remarks


def worn_out_remark(rail: str, tonnes: float) -> str:
    return f"the {rail} rail is worn to its limit after {tonnes / 1e6:.3g} Mt, and its wear is given at that point"
