"""Chooses a plan on the whole range of crack growth, and confirms it on irregularities and errors that it never met."""

from pathlib import Path
from typing import Any

import numpy as np

from railwear.errors import InputError
from railwear.files.atomic import replacing
from railwear.files.tables import write_table
from railwear.pipeline.laws import under_other_laws
from railwear.pipeline.verification import Trial, Verification, after_verification
from railwear.simulation.cracks import CENTRAL, GROWTH_FACTORS
from railwear.simulation.operation import LONGEST_LIFE_YEARS
from railwear.simulation.request import Arrays
from railwear.studies.grinding.choice import UNTOUCHED, LifeRatio, best_of, least_regret, objection, typical
from railwear.studies.grinding.deliverables import export
from railwear.studies.grinding.simulation import GrindingPlan
from railwear.studies.grinding.study import CRACK_ROOM, GROWTHS, GrindingStudy, first_end, life_mt
from railwear.studies.grinding.trade_offs import simulate_front, trade_offs
from railwear.wear.passage import SIDES

# The section of the simulation's settings, the assumption in it, and the factor on it.
_ASSUMPTIONS = (
    ("cracks", "layer_mm", 2),
    ("cracks", "limit_mm", 0.5),
    ("grinding", "least_depth_mm", 2),
    ("grinding", "tolerance_mm", 2.5),
)
_lives_mt = np.vectorize(life_mt)


@after_verification
def conclude(study: GrindingStudy, verification: Verification, exports: Path) -> dict[str, Any]:
    simulate_front(study, verification)
    trial, finalists = _best_finalist(study, verification)
    plans = {
        UNTOUCHED: GrindingPlan(study.baseline, None),
        "baseline": study.regrinding,
        "design": study.plan(trial.candidate),
    }
    draws = range(1, study.settings.objective.fresh_tracks + 1)
    samples = dict(zip(plans, study.lives(list(plans.values()), GROWTHS, draws), strict=True))
    for name in (UNTOUCHED, "baseline"):
        if failure := next((sample.failure for sample in samples[name].flat if sample.failure), ""):
            raise InputError(f"on fresh track {failure}; check the vehicles, speeds and track")
    lives = {name: _lives_mt(found) for name, found in samples.items()}
    fault = _fault(study, trial, samples["design"])
    simpler = {name: lives[name] for name in (UNTOUCHED, "baseline")}
    chosen = best_of(simpler if fault else lives)
    rival = best_of(simpler) if chosen == "design" else next(name for name in simpler if name != chosen)

    write_table(exports / "trade_offs.csv", trade_offs(study, verification.data, trial.candidate, chosen == "design"))
    shown = {"baseline": "baseline", "optimised": chosen}
    for label, name in shown.items():
        with replacing(exports / f"{label}_life.npz") as temporary:
            np.savez(temporary, **samples[name][CENTRAL, 0].arrays)
    outcomes = {name: _outcome(study, plans[name], samples[name]) for name in (plans if not fault else simpler)}
    searched = study.lives([study.regrinding], [CENTRAL]).item()
    scan, scanned = study.regrinding_scan
    record = verification.record(trial) | {
        "baseline": None if searched.failure else study.measure(searched.arrays)["objective"],
        "improved": chosen == "design",
        "choice": chosen,
        "rival": rival,
        "objection": ""
        if chosen == "design"
        else fault or objection(lives["design"], lives[chosen], chosen == UNTOUCHED),
        "fresh_tracks": len(draws),
        "growth_factors": GROWTH_FACTORS,
        "plans": outcomes,
        **{key: {k: outcomes[name][key][CENTRAL] for k, name in shown.items()} for key in ("life_mt", "life_years")},
        "gain": _gains(lives[chosen], lives[rival]),
        "gain_over_baseline": _gains(lives[chosen], lives["baseline"]),
        "baseline_scan": {
            "interval_mt": [float(study.describe(plan.point)["left_interval_mt"]) for plan in scan],
            "life_mt": scanned.tolist(),
        },
        "finalists": finalists,
        "removal": export(study, samples[chosen][CENTRAL, 0].arrays, exports),
    }
    if chosen == "design":
        record["sources"] = _sources_of_gain(study, plans["design"], draws)
    if study.settings.objective.vary_assumptions:
        pair = [plans[rival], plans[chosen]]
        record["assumptions"] = _assumptions(study, pair)
        record["other_laws"] = under_other_laws(study, lambda other: _objectives(other, pair))
    return record


def _best_finalist(study: GrindingStudy, verification: Verification) -> tuple[Trial, list[dict[str, Any]]]:
    """The best trials within the constraints are simulated at every rate of growth, on the searched draw.

    The baseline's shape and interval, cut as the designs are, is always among them. Those that lose to the baseline
    at no rate come first.
    """
    trials = sorted(verification.trials, key=lambda trial: trial.rank)
    searched = [trial for trial in trials if not trial.broken and trial is not verification.baseline]
    plain = [] if _breaches(verification.baseline) else [verification.baseline]
    trials = [*plain, *searched[: study.settings.objective.finalists]] or trials[:1]
    plans = [study.regrinding, *(study.plan(trial.candidate) for trial in trials)]
    baseline, *others = _lives_mt(study.lives(plans, GROWTHS)[..., 0])
    lives = np.array(others)
    kept = np.flatnonzero((lives >= baseline).all(axis=1)).tolist() or list(range(len(trials)))
    rows = [{"point": t.candidate.tolist(), "life_mt": row.tolist()} for t, row in zip(trials, lives, strict=True)]
    return trials[kept[least_regret(lives[kept])]], rows


def _breaches(trial: Trial) -> list[str]:
    return [name for name in trial.broken if name != CRACK_ROOM]


def _fault(study: GrindingStudy, trial: Trial, samples: np.ndarray) -> str:
    """What rules the design out whatever its life. Its constraints count as means over the fresh draws."""
    if failure := next((sample.failure for sample in samples.flat if sample.failure), ""):
        return f"fails on fresh track: {failure}"
    excesses = study.constraints(trial.candidate, _mean_measures(study, samples))
    broken = _breaches(trial) or [name for name, excess in excesses.items() if excess > 0 and name != CRACK_ROOM]
    return f"breaks a constraint ({', '.join(broken)})" if broken else ""


def _mean_measures(study: GrindingStudy, samples: np.ndarray) -> dict[str, Any]:
    rows = [study.measure(sample.arrays) for sample in samples.flat]
    return {name: float(np.mean([row[name] for row in rows])) for name in rows[0]}


def _outcome(study: GrindingStudy, plan: GrindingPlan, samples: np.ndarray) -> dict[str, Any]:
    """A plan's lives by rate of growth, and its measures at the central rate.

    A rail that is not ground after the start has no interval.
    """
    lives, measures = typical(_lives_mt(samples), axis=1), _mean_measures(study, samples[CENTRAL])
    design, intervals = study.describe(plan.point), {}
    for number, side in enumerate(SIDES):
        again = np.mean([_is_ground_again(sample.arrays, number) for sample in samples[CENTRAL]]) >= 0.5
        interval = float(design[f"{side}_interval_mt"])
        intervals[side] = interval if again and interval < lives[CENTRAL] else None
    ends = [first_end(sample.arrays) for sample in samples[:, 0]]
    years = study.simulator.tonnage.years_for(1e6 * lives)
    return {
        "cut": plan.cut,
        "interval_mt": intervals,
        "life_mt": lives.tolist(),
        "life_years": np.minimum(years, LONGEST_LIFE_YEARS).tolist(),
        "life_by_track_mt": _lives_mt(samples).tolist(),
        "ended_by": [f"{life.limit}, {SIDES[side]} rail" if life.limit else None for side, life in ends],
        "measures": measures,
    }


def _is_ground_again(arrays: Arrays, side: int) -> bool:
    ground = arrays["ground"][:, 0, side]
    return bool(ground[-1] > ground[arrays["tonnes"] == 0][-1])


def _gains(lives: np.ndarray, other: np.ndarray) -> dict[str, Any]:
    return LifeRatio.of(typical(lives / other, axis=0))._asdict() | {
        "by_growth": [LifeRatio.of(ratios)._asdict() for ratios in lives / other]
    }


def _sources_of_gain(study: GrindingStudy, design: GrindingPlan, draws: range) -> list[dict[str, Any]]:
    """From the baseline to the design, one change at a time: lives at the central rate, and each one's ratio."""
    steps = {
        "baseline": study.regrinding,
        "cut": design._replace(point=study.regrinding.point),
        "intervals": design._replace(point=np.r_[study.regrinding.point[:-2], design.point[-2:]]),
        "shape": design,
    }
    lives = _lives_mt(study.lives(list(steps.values()), [CENTRAL], draws)[:, 0])
    return [
        {"change": name, "life_mt": float(typical(after))} | LifeRatio.of(after / before)._asdict()
        for name, before, after in zip(list(steps)[1:], lives[:-1], lives[1:], strict=True)
    ]


def _objectives(study: GrindingStudy, plans: list[GrindingPlan]) -> tuple[float, float] | None:
    """Lives used in 100 Mt."""
    rival, chosen = study.lives(plans, [CENTRAL], [1]).flat
    return None if rival.failure or chosen.failure else (100 / life_mt(rival), 100 / life_mt(chosen))


def _assumptions(study: GrindingStudy, plans: list[GrindingPlan]) -> list[dict[str, Any]]:
    """The rival's and the choice's lives on the first fresh draw, at the central rate, with one assumption changed."""
    simulation, rows = study.settings.simulation, []
    for section, name, factor in _ASSUMPTIONS:
        stated = getattr(simulation, section)
        changed = {section: stated.model_copy(update={name: factor * getattr(stated, name)})}
        settings = study.settings.model_copy(update={"simulation": simulation.model_copy(update=changed)})
        other = GrindingStudy(study.name, settings, study.results, study.threads)
        lives = _lives_mt(other.lives(plans, [CENTRAL], [1])).ravel().tolist()
        rows.append({"assumption": name, "factor": factor, "life_mt": lives})
    return rows
