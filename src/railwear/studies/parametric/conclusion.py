"""The optimum beside the case as it stands: its gain on fresh track, its price, and the other wear laws."""

from pathlib import Path
from typing import Any

import numpy as np
import yaml

from railwear.files.atomic import replacing
from railwear.pipeline.gain import gain_over_tracks
from railwear.pipeline.laws import by_other_law
from railwear.pipeline.provenance import provenance
from railwear.pipeline.verification import Verification, after_verification
from railwear.simulation.case import Case
from railwear.studies.parametric.measures import MEASURES
from railwear.studies.parametric.study import ParametricStudy
from railwear.track import Irregularity

Measured = dict[str, float] | None
"""None for a design that could not be run."""


@after_verification
def conclude(study: ParametricStudy, verification: Verification, exports: Path) -> dict[str, Any]:
    """Export the optimum as a case file, and compare it with the case as it stands."""
    cases = study.space.present, study.space.case(verification.optimum.candidate)
    _write_case(cases[1], exports / "case.yaml")
    present, optimum = _measured(study, cases)[0]
    better = [trial for trial in verification.trials if trial.simulated < verification.optimum.simulated]
    found = {
        "held_back_by": sorted({name for trial in better for name in trial.broken}),
        "present_design": dict(zip(study.variables, study.space.present_values(), strict=True)),
        "present_is_in_the_ranges": study.space.holds_present(),
        "present_breaks": _broken(study, present),
        "breaks": _broken(study, optimum),
        "measures": {"present": present, "optimum": optimum},
    }
    if not (present and optimum) or (verification.optimum is verification.baseline and study.space.holds_present()):
        return found
    if MEASURES[study.settings.objective.measure].of_wear and not found["present_breaks"]:
        found["other_laws"] = by_other_law(
            cases[0].wear.law, lambda law: _objectives(study, _measured(study, cases, law=law)[0])
        )
    if isinstance(cases[0].track.irregularity, Irregularity) and study.settings.objective.fresh_tracks:
        found["fresh_tracks"] = _on_fresh_tracks(study, cases)
    return found


def _measured(
    study: ParametricStudy, cases: tuple[Case, Case], tracks: range = range(1), law: str | None = None
) -> list[list[Measured]]:
    """By track, the measures of both cases."""
    samples = study.cache.get_all(study.request_for(case, track, law) for track in tracks for case in cases)
    rows = [None if sample.failure else study.measure(sample.arrays) for sample in samples]
    return [rows[first : first + 2] for first in range(0, len(rows), 2)]


def _objectives(study: ParametricStudy, pair: list[Measured]) -> tuple[float, float] | None:
    present, optimum = pair
    if not (present and optimum):
        return None
    values = study.objective(np.empty(0), {"objective": np.array([present["objective"], optimum["objective"]])})
    return float(values[0]), float(values[1])


def _broken(study: ParametricStudy, measures: Measured) -> list[str]:
    if measures is None:
        return ["the simulation"]
    excesses = study.constraints(np.empty(0), {name: np.array(value) for name, value in measures.items()})
    return [name for name, excess in excesses.items() if excess > 0]


def _on_fresh_tracks(study: ParametricStudy, cases: tuple[Case, Case]) -> dict[str, Any]:
    """The gain in the objective, with Student's 95 % interval over the tracks, and what the optimum broke on them."""
    count = study.settings.objective.fresh_tracks
    pairs = _measured(study, cases, range(1, count + 1))
    broken = [name for _, optimum in pairs for name in _broken(study, optimum)]
    found: dict[str, Any] = {"count": count, "breaks": {name: broken.count(name) for name in broken}}
    return found | gain_over_tracks(_objectives(study, pair) for pair in pairs)


def _write_case(case: Case, path: Path) -> None:
    """With the paths of its files in full, so that it runs from any folder."""
    files = provenance(case)["input_sha256"]

    def in_full(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: in_full(item) for key, item in value.items()}
        return str(Path(value).absolute()) if isinstance(value, str) and value in files else value

    with replacing(path) as temporary:
        written = in_full(case.model_dump(mode="json", exclude_unset=True))
        text = yaml.safe_dump(written, sort_keys=False, default_flow_style=None, allow_unicode=True)
        temporary.write_text(text, encoding="utf-8")
