"""A crown against the original rail, on draws and irregularities that the search never saw."""

from math import ceil
from typing import Any

import numpy as np
from scipy.stats import t as student

from railwear.pipeline.cache import Sample
from railwear.simulation.request import Arrays
from railwear.studies.profile.study import ProfileStudy
from railwear.track import Irregularity

LEAST_DRAWS = 20
NOT_SIGNIFICANT = "its gain is not significant"
_CONFIDENCE = 0.95
_PEAK_SCATTER = 0.05  # [E] of a run's single highest pressure from one irregularity to the next


def fresh_samples(study: ProfileStudy, point: np.ndarray, in_service: bool, most: int | None = None) -> list[Sample]:
    """Single passes have the detail for the report on the first track, and only that one unless it is random."""
    count = min(study.settings.objective.fresh_tracks, most or np.inf)
    if in_service:
        count = max(count, ceil(LEAST_DRAWS / study.simulator.zones.stations.size))
    elif not isinstance(study.settings.simulation.track.irregularity, Irregularity):
        count = 1
    numbers = range(1, int(count) + 1)
    return study.samples((point, {"fresh": n, "in_service": in_service, "detail": n == 1}) for n in numbers)


def mean_measures(study: ProfileStudy, samples: list[Sample]) -> dict[str, float]:
    """Over the tracks; safety by the worst of them."""
    rows = [study.measure(sample.arrays) for sample in samples]
    return {name: float((np.max if name == "safety_share" else np.mean)([r[name] for r in rows])) for name in rows[0]}


def changes(before: dict[str, float], after: dict[str, float]) -> dict[str, Any]:
    return {
        name: {"baseline": old, "optimised": after[name], "change_pct": 100 * (after[name] / old - 1)}
        for name, old in before.items()
    }


def compare(study: ProfileStudy, point: np.ndarray, in_service: bool) -> dict[str, Any]:
    """Each measure before and after, with the `faults` of the crown. In service, also its `gain` and its metal.

    If a run fails, there is nothing but that fault.
    """
    original, ground = (fresh_samples(study, design, in_service) for design in (study.baseline, point))
    for rail, samples in (("the original rail", original), ("it", ground)):
        if failure := next((sample.failure for sample in samples if sample.failure), ""):
            return {"faults": [f"on {rail} {failure}"]}
    before, after = mean_measures(study, original), mean_measures(study, ground)
    excesses = study.guards(before, after)
    excesses["peak pressure"] -= _PEAK_SCATTER
    faults = [f"it breaks the guard on {name}" for name, excess in excesses.items() if excess > 0]
    found = changes(before, after)
    if in_service:
        found |= _gain(study, point, *([sample.arrays for sample in samples] for samples in (original, ground)))
        found["draws"] = sum(sample.arrays["share"].size for sample in ground)
        worst, best = found["gain_pct"]["interval"]
        if worst <= 0:
            faults.insert(0, "it wears deeper" if best < 0 else NOT_SIGNIFICANT)
        elif found["life_mt"]["optimised"] <= found["life_mt"]["baseline"]:
            faults.insert(0, "it does not pay for its first cut within the rail's life")
    else:
        risen = {"objective": "equation 1", "peak_wear_mm": "peak wear"}
        faults += [f"it raises {label}" for name, label in risen.items() if after[name] > before[name]]
    random = isinstance(study.settings.simulation.track.irregularity, Irregularity)
    return found | {"count": len(ground) if random else 0, "faults": faults}


def ratio_interval(before: np.ndarray, after: np.ndarray, weights: np.ndarray) -> tuple[float, float, float]:
    """The ratio of the weighted means of paired draws, and the ends of its 95 % interval.

    The ratio estimator (Cochran, 1977, Sampling Techniques, chapter 6), with Student's t for the effective number of
    draws. Zones differ in their geometry too, which can only widen the interval.
    """
    weights = weights / weights.sum()
    ratio, draws = weights @ after / (weights @ before), max(1 / (weights @ weights), 2)
    error = np.linalg.norm(weights * (after - ratio * before)) / (weights @ before) * np.sqrt(draws / (draws - 1))
    reach = student.ppf((1 + _CONFIDENCE) / 2, draws - 1) * error
    return float(ratio), float(max(ratio - reach, 0)), float(ratio + reach)


def _gain(study: ProfileStudy, point: np.ndarray, original: list[Arrays], ground: list[Arrays]) -> dict[str, Any]:
    """An interval's first end is its worse one. A payback that never comes is None."""
    before, after = (1e3 * np.concatenate([a["deepest"].max(axis=1) for a in side]) for side in (original, ground))
    weights = np.concatenate([arrays["share"] for arrays in original])
    ratio, least, greatest = ratio_interval(before, after, weights)
    ratios, wear = np.array([ratio, greatest, least]), float(np.average(before, weights=weights))
    first_cut = study.metal.first_cut_mm(point)
    gains, lives = (100 * (1 - ratios)).tolist(), study.metal.life_mt(wear * ratios, first_cut).tolist()
    tonnages = [study.metal.payback_mt(wear * (1 - ratio), float(first_cut)) for ratio in ratios.tolist()]
    paybacks = [tonnage if tonnage < life else None for tonnage, life in zip(tonnages, lives, strict=True)]
    unground = float(study.metal.life_mt(np.array(wear), np.zeros(())))
    return {
        "gain_pct": {"mean": gains[0], "interval": gains[1:]},
        "life_mt": {"baseline": unground, "optimised": lives[0], "interval": lives[1:]},
        "payback_mt": {"mean": paybacks[0], "interval": paybacks[1:]},
        "first_cut_mm": float(first_cut),
    }
