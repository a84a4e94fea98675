"""Runs a case and writes its results as files."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from railwear.dynamics.setup import Run
from railwear.files.atomic import replacing, write_json
from railwear.pipeline.provenance import provenance
from railwear.profiles import Profile
from railwear.simulation.case import Case, conicity_of, notes, prepare_run
from railwear.tasks.histories import history_writer, wheel_names
from railwear.wear.bins import BIN
from railwear.wear.passage import SIDES, Passage, RunFailed, simulate_passage

_TABLES = ("histories.csv", "rail_wear.csv", "wheel_wear.csv")


def simulate_case(case: Case, out: Path) -> dict[str, Any]:
    """Write summary.json, which is returned, and the tables. A run that fails has no wear and no indices."""
    run = prepare_run(case)
    out.mkdir(parents=True, exist_ok=True)
    written = set()
    with ExitStack() as stack:
        observe = None
        if case.histories:
            written.add("histories.csv")
            temporary = stack.enter_context(replacing(out / "histories.csv"))
            observe = history_writer(stack.enter_context(temporary.open("wb")), run.vehicle.axles)
        try:
            passage = simulate_passage(run, case.wear, observe=observe)
        except RunFailed as failure:
            place = {"distance_m": failure.distance, "message": str(failure)}
            summary = {"outcome": failure.outcome, "simulated_s": failure.simulated, "failure": place}
        else:
            summary = _summary(case, run, passage)
            _write_wear(run, passage, out)
            written.update(("rail_wear.csv", "wheel_wear.csv"))
    for stale in set(_TABLES) - written:
        (out / stale).unlink(missing_ok=True)
    summary["notes"] = [case.wear.note, *_yielding(case, summary), *notes(run)]
    summary["provenance"] = provenance(case)
    write_json(summary, out / "summary.json")
    return summary


def _yielding(case: Case, summary: dict[str, Any]) -> list[str]:
    peak_gpa = summary.get("indices", {}).get("peak_pressure_mpa", 0) / 1e3
    if peak_gpa <= case.wear.softer_hardness_gpa:
        return []
    return [
        f"The contact pressure reaches {peak_gpa:.1f} GPa, above the steel's hardness. Real steel would flatten there "
        "within a few passes, so the deepest wear of this pass would not go on."
    ]


def _summary(case: Case, run: Run, passage: Passage) -> dict[str, Any]:
    vehicle, indices = run.vehicle, passage.indices.summary()
    limits = case.safety.on_peaks(vehicle.axle_load_n)
    return {
        "outcome": "completed",
        "simulated_s": passage.simulated,
        "indices": indices,
        "limits": limits,
        "limits_broken": [name for name, limit in limits.items() if indices[name] > limit],
        "equivalent_conicity_3mm": conicity_of(run),
        "rail_wear_per_pass": {
            side: {"peak_depth_mm": 1e3 * depths.max(), "area_mm2": 1e6 * BIN * depths.sum()}
            for side, depths in zip(SIDES, passage.mean_rail_wear, strict=True)
        },
        "wheel_wear": {"peak_depth_mm": 1e3 * passage.wheel_wear.max()},
    }


def describe(summary: dict[str, Any]) -> str:
    """A completed run's summary in a few lines."""
    lines = [f"Simulated {summary['simulated_s']:.1f} s"]
    for name, limit in summary["limits"].items():
        verdict = "  BROKEN" if name in summary["limits_broken"] else ""
        lines.append(f"  {name:<26}{summary['indices'][name]:8.3f}   limit {limit:.3g}{verdict}")
    for side, wear in summary["rail_wear_per_pass"].items():
        lines.append(f"  {side} rail: deepest wear {wear['peak_depth_mm']:.3g} mm per vehicle pass")
    return "\n".join(lines + summary["notes"])


def _write_wear(run: Run, passage: Passage, out: Path) -> None:
    def place(profile: Profile, bins: int) -> list[np.ndarray]:
        arc = BIN * (np.arange(bins) + 0.5)
        return [1e3 * np.interp(arc, profile.arc, values) for values in (profile.y, profile.z)]

    rails: dict[str, np.ndarray] = {}
    for side, rail, depths in zip(SIDES, run.rails, passage.mean_rail_wear, strict=True):
        y, z = place(rail, depths.size)
        from_gauge = y - run.track.gauge_mm / 2
        rails |= {
            f"{side}_from_gauge_face_mm": from_gauge,
            f"{side}_z_mm": z,
            f"{side}_wear_mm": 1e3 * depths,
        }
    wheels = dict(zip(("y_mm", "z_mm"), place(run.wheel, passage.wheel_wear.shape[1]), strict=True))
    for name, depths in zip(wheel_names(run.vehicle.axles), passage.wheel_wear, strict=True):
        wheels[f"{name}_wear_mm"] = 1e3 * depths
    for name, table in (("rail_wear.csv", rails), ("wheel_wear.csv", wheels)):
        with replacing(out / name) as temporary:
            np.savetxt(temporary, np.transpose([*table.values()]), "%.6g", ",", header=",".join(table), comments="")
