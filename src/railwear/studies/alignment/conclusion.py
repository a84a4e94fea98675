"""Direct simulations that close an alignment study: the two layouts, and a check of the Sobol ranking."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from railwear.files.tables import write_table
from railwear.pipeline.gain import gain_over_tracks
from railwear.pipeline.laws import under_other_laws
from railwear.pipeline.verification import Verification, after_verification
from railwear.studies.alignment.study import WEAR_OUTPUTS, AlignmentStudy


@after_verification
def conclude(study: AlignmentStudy, verification: Verification, exports: Path) -> dict[str, Any]:
    """Export the optimum as a curve table, and return both layouts and the ranking check.

    The baseline stays unless the optimum also gains significantly on fresh tracks.
    """
    optimum = verification.optimum
    candidates = np.array([verification.baseline.candidate, optimum.candidate])
    fresh = {} if optimum is verification.baseline else _on_fresh_tracks(study, candidates)
    if "gain_pct" in fresh and fresh["gain_interval_pct"][0] <= 0:
        optimum, candidates = verification.baseline, candidates[[0, 0]]
    table = study.simulated_table(study.to_designs(candidates)).table
    curved, straight = study.bend.lengths(candidates)
    table = table.assign(straights_m=straight, between_end_points_m=curved + straight)
    columns = ["radius_m", "transition_m", "circle_length_m", "cant_mm", "entry_gradient_permille"]
    write_table(exports / "curve.csv", table[[*columns, "exit_gradient_permille"]][1:].round(2))
    shown = table.reindex(columns=[*columns, "deficiency_mm", "straights_m", "between_end_points_m", *WEAR_OUTPUTS])
    layouts = shown.astype(object).where(shown.notna(), None).to_dict("records")
    found = verification.record(optimum) | {"fresh_tracks": fresh}
    found["layouts"] = dict(zip(("baseline", "optimum"), layouts, strict=True))
    if optimum is not verification.baseline:
        found["other_laws"] = under_other_laws(study, partial(_objectives, candidates))
    if study.settings.check_ranking:
        found["direct_effects"] = _direct_effects(study)
    return found


def _on_fresh_tracks(study: AlignmentStudy, candidates: np.ndarray) -> dict[str, Any]:
    simulation, pairs = study.settings.simulation, []
    for number in range(1, study.settings.objective.fresh_tracks + 1):
        track = simulation.track.model_copy(update={"irregularity": simulation.track.irregularity.reseeded(number)})
        changed = simulation.model_copy(update={"track": track, "whole_life": False})
        settings = study.settings.model_copy(update={"simulation": changed})
        pairs.append(_objectives(candidates, AlignmentStudy(study.name, settings, study.results, study.threads)))
    return {"count": len(pairs)} | gain_over_tracks(pairs)


def _objectives(candidates: np.ndarray, study: AlignmentStudy) -> tuple[float, float] | None:
    rows = study.simulated_table(study.to_designs(candidates))
    if len(rows.failed):
        return None
    baseline, optimum = study.objective(candidates, {name: rows[name] for name in study.outputs}).tolist()
    return baseline, optimum


def _direct_effects(study: AlignmentStudy) -> dict[str, dict[str, float | None]]:
    """By output and variable: the simulated span of W [mm] over its ends and its middle, the others in the middle."""
    count = len(study.variables)
    points = np.full((count, 3, count), 0.5)
    points[np.arange(count), :, np.arange(count)] = 0, 0.5, 1
    table = study.simulated_table(points.reshape(-1, count)).table.reindex(columns=list(WEAR_OUTPUTS))
    return {
        name: {
            variable: None if np.isnan(span) else float(span)
            for variable, span in zip(study.variables, np.ptp(table[name].to_numpy().reshape(count, 3), 1), strict=True)
        }
        for name in WEAR_OUTPUTS
    }
