"""One passage of a case: its summary, its tables, and their files."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from railwear.dynamics.setup import Run
from railwear.files.atomic import write_json
from railwear.files.outputs import OutputFolder
from railwear.pipeline.provenance import provenance
from railwear.profiles import Profile
from railwear.simulation.case import Case, CaseSource, conicity_of, load_case, notes, prepare_run
from railwear.simulation.marks import Marks
from railwear.tasks.histories import history_columns, history_writer, wheel_names
from railwear.wear.bins import BIN
from railwear.wear.passage import SIDES, Passage, RunFailed, simulate_passage

if TYPE_CHECKING:  # pandas is slow to import, and the command does without it
    import pandas as pd

_HISTORIES, _SUMMARY = "histories.csv", "summary.json"
_WEAR_TABLES = ("rail_wear", "wheel_wear")
_SECONDS_PER_AXLE_STEP = 1e-6  # [E] of one processor core

Columns = dict[str, ArrayLike]


@dataclass(frozen=True)
class SimulatedCase:
    """What `simulate` gives. A run that failed has its histories up to then, and its wear tables raise RunFailed."""

    case: Case = field(repr=False)
    summary: dict[str, Any] = field(repr=False)
    """As summary.json: the `outcome`, `simulated_s`, the `indices`, the limits broken, the wear and the `notes`."""
    failure: RunFailed | None
    _wear: dict[str, Columns] = field(repr=False)
    _samples: list[np.ndarray] | Path = field(repr=False)

    @cached_property
    def histories(self) -> "pd.DataFrame":
        """A row for each sample, with the unit in each column's name. Empty if the case has `histories: false`."""
        import pandas as pd

        if isinstance(self._samples, Path):
            return pd.read_csv(self._samples)
        columns = history_columns(np.concatenate(self._samples), self.case.contact_details) if self._samples else {}
        return pd.DataFrame(columns)

    @cached_property
    def rail_wear(self) -> "pd.DataFrame":
        """Across each rail: the depth [mm] that one vehicle wears, as a mean along the track, and any fatigue."""
        return self._table("rail_wear")

    @cached_property
    def wheel_wear(self) -> "pd.DataFrame":
        """Across each wheel: the depth [mm] worn over the whole track."""
        return self._table("wheel_wear")

    def _table(self, name: str) -> "pd.DataFrame":
        import pandas as pd

        if self.failure:
            raise self.failure
        return pd.DataFrame(self._wear[name])


def simulate(
    case: CaseSource,
    overrides: Mapping[str, Any] | None = None,
    *,
    out: str | Path | None = None,
    announce: Callable[[float], object] | None = None,
) -> SimulatedCase:
    """Run one vehicle over one track: time histories, wear, fatigue and safety indices.

    The vehicle has the wheel that the case names, and any lubricator works.

    Parameters
    ----------
    case : path, dict or Case
        See `load_case`.
    overrides : dict, optional
        New values by dotted path, such as ``{"contact.friction": 0.2}``. With ``{"contact_details": True}`` the
        histories also hold each wheel's creepages, contact position, contact angle and T-gamma.
    out : path, optional
        A folder for summary.json and the tables. The histories then go to their file, and are read from it when they
        are first used.
    announce : callable, optional
        Is told, before the run, roughly how long it will take [s].

    Returns
    -------
    SimulatedCase
        Its `histories`, `rail_wear` and `wheel_wear` are DataFrames, and its `summary` is a dict. The summary's
        `outcome` is "completed" unless the vehicle derailed, stalled or lost adhesion, or the solution diverged.

    Raises
    ------
    InputError
        For a fault in the case, or if `out` holds a file of the same name that this function did not write.
    """
    source, case = case, load_case(case, overrides)
    run, origin = prepare_run(case), provenance(case)
    folder = None
    if out is not None:
        names = [_SUMMARY, _HISTORIES, *(f"{table}.csv" for table in _WEAR_TABLES)]
        folder = OutputFolder(Path(out), "simulate", names, files_read(source, origin))
    if announce:
        announce(_SECONDS_PER_AXLE_STEP * run.vehicle.axles * run.length / (run.speed * run.time_step))
    blocks: list[np.ndarray] = []
    with ExitStack() as stack:
        observe: Callable[[np.ndarray], None] | None = blocks.append if case.histories else None
        if folder and case.histories:
            file = stack.enter_context(stack.enter_context(folder.writing(_HISTORIES)).open("wb"))
            observe = history_writer(file, run.vehicle.axles, case.contact_details)
        summary, wear, failure = _run(case, run, observe)
    pressure_mpa = summary.get("indices", {}).get("peak_pressure_mpa", 0)
    summary |= {"notes": [case.wear.note, *yielding(case, pressure_mpa), *notes(run)], "provenance": origin}
    if folder:
        _write(folder, summary, wear)
    samples = (folder.folder / _HISTORIES).absolute() if folder and case.histories else blocks
    return SimulatedCase(case, summary, failure, wear, samples)


def files_read(source: CaseSource, origin: dict[str, Any]) -> list[str | Path]:
    """The case's own file, and those in its `provenance`."""
    return [*([] if isinstance(source, Case | Mapping) else [Path(source)]), *origin["input_sha256"]]


def yielding(case: Case, pressure_mpa: float) -> list[str]:
    """A note, if the pressure is above the hardness of the softest steel."""
    softest_rail = case.wear.rail_hardness_gpa * min(steel.hardness_ratio for steel in case.steels)
    if pressure_mpa <= 1e3 * min(softest_rail, case.wear.wheel_hardness_gpa):
        return []
    return [
        f"The contact pressure reaches {pressure_mpa / 1e3:.1f} GPa, above the steel's hardness. Real steel would "
        "flatten there within a few passes, so the deepest wear would not go on."
    ]


def safety_figures(case: Case, run: Run, indices: dict[str, float]) -> dict[str, Any]:
    """The `indices`, their `limits`, and the names of the `limits_broken`."""
    limits = case.safety.on_peaks(run.vehicle)
    broken = [name for name, limit in limits.items() if indices.get(name, 0) > limit]
    return {"indices": indices, "limits": limits, "limits_broken": broken}


def _run(
    case: Case, run: Run, observe: Callable[[np.ndarray], None] | None
) -> tuple[dict[str, Any], dict[str, Columns], RunFailed | None]:
    steels = case.steels
    try:
        passage = simulate_passage(
            run, case.wear, observe=observe, fatigue=case.fatigue, contact_details=case.contact_details
        )
    except RunFailed as failure:
        place = {"distance_m": failure.distance, "message": str(failure)}
        return {"outcome": failure.outcome, "simulated_s": failure.simulated, "failure": place}, {}, failure
    marks = Marks.of(passage, steels)
    tables = {"rail_wear": _rail_columns(case, run, marks), "wheel_wear": _wheel_columns(run, passage)}
    return _summary(case, run, passage, marks), tables, None


def _summary(case: Case, run: Run, passage: Passage, marks: Marks) -> dict[str, Any]:
    summary = {
        "outcome": "completed",
        "simulated_s": passage.simulated,
        **safety_figures(case, run, passage.indices.summary()),
        "equivalent_conicity_3mm": conicity_of(run),
        "rail_wear_per_pass": {
            side: {"peak_depth_mm": float(1e3 * depths.max()), "area_mm2": float(1e6 * BIN * depths.sum())}
            for side, depths in zip(SIDES, marks.wear, strict=True)
        },
        "wheel_wear": {"peak_depth_mm": float(1e3 * passage.wheel_wear.max())},
    }
    if case.fatigue:
        summary["rail_fatigue_per_pass"] = {
            side: {"peak_damage": float(damage.max()), "peak_shakedown_sum": float(shakedown.max())}
            for side, damage, shakedown in zip(SIDES, marks.damage, marks.shakedown, strict=True)
        }
    return summary


def _bin_places_mm(profile: Profile, bins: int) -> list[np.ndarray]:
    arc = BIN * (np.arange(bins) + 0.5)
    return [1e3 * np.interp(arc, profile.arc, values) for values in (profile.y, profile.z)]


def _rail_columns(case: Case, run: Run, marks: Marks) -> Columns:
    columns: Columns = {}
    for side, rail, depths in zip(SIDES, run.rails, marks.wear, strict=True):
        y, z = _bin_places_mm(rail, depths.size)
        from_gauge = y - run.track.gauge_mm / 2
        columns |= {f"{side}_from_gauge_face_mm": from_gauge, f"{side}_z_mm": z, f"{side}_wear_mm": 1e3 * depths}
    for side, damage, shakedown in zip(SIDES, marks.damage, marks.shakedown, strict=True) if case.fatigue else ():
        columns |= {f"{side}_fatigue_damage": damage, f"{side}_shakedown_sum": shakedown}
    return columns


def _wheel_columns(run: Run, passage: Passage) -> Columns:
    y, z = _bin_places_mm(run.wheel, passage.wheel_wear.shape[1])
    worn = zip(wheel_names(run.vehicle.axles), passage.wheel_wear, strict=True)
    return {"y_mm": y, "z_mm": z, **{f"{name}_wear_mm": 1e3 * depths for name, depths in worn}}


def _write(folder: OutputFolder, summary: dict[str, Any], tables: dict[str, Columns]) -> None:
    for name, columns in tables.items():
        with folder.writing(f"{name}.csv") as path:
            np.savetxt(path, np.column_stack([*columns.values()]), "%.6g", ",", header=",".join(columns), comments="")
    with folder.writing(_SUMMARY) as path:
        write_json(summary, path)
    folder.remove_unwritten()
