"""Simulating the curves of a route that no surrogate covers."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from railwear.files.fingerprint import content_hash
from railwear.pipeline.cache import Sample
from railwear.studies.alignment.measures import curve_measures
from railwear.studies.alignment.simulation import MARGIN_M
from railwear.studies.alignment.study import AlignmentStudy
from railwear.track.routes import Curve, Route

Progress = Callable[[int, int], object]
"""Is given the number of simulations done, and of all."""


def simulate_curves(
    study: AlignmentStudy,
    rows: Sequence[tuple[Route, Curve]],
    speed: float | None,
    cores: int | None,
    progress: Progress,
) -> list[tuple[dict[str, float], str]]:
    """Each curve's measures and a remark, such as why it has none. Stretches that are alike are simulated once."""
    stretches, places = {}, []
    for route, curve in rows:
        run = route.run_of(curve)
        stretch = _stretch(route, run, speed)
        stretches[key := content_hash(stretch)] = stretch
        places.append((key, curve, curve.distance_m - run[0].distance_m + stretch["parts"][0][1]))
    samples: dict[str, Sample] = {}
    pool = ThreadPoolExecutor(cores or os.cpu_count())
    try:
        pending = {key: pool.submit(study.sample, np.zeros(0), **stretch) for key, stretch in stretches.items()}
        for key, future in pending.items():
            progress(len(samples), len(pending))
            samples[key] = future.result()
        if pending:
            progress(len(samples), len(pending))
    finally:
        pool.shutdown(cancel_futures=True)
    simulation = study.settings.simulation
    outcomes: list[tuple[dict[str, float], str]] = []
    for key, curve, start in places:
        if failure := samples[key].failure:
            outcomes.append(({}, str(failure)))
            continue
        span = start, start + curve.length_m
        measures = curve_measures(samples[key].arrays, simulation.limits, study.simulator.tonnes, *span, curve.turn)
        ran_at = stretches[key]["speed_km_h"]
        differs = ran_at not in (None, speed or curve.speed_km_h or simulation.speed_km_h)
        outcomes.append((measures, f"simulated at {ran_at:g} km/h, with the curves it touches" if differs else ""))
    return outcomes


def _stretch(route: Route, run: Sequence[Curve], speed_km_h: float | None) -> dict[str, Any]:
    """Curves that touch, as the arguments of `WearSimulator.simulate`, at the lowest of their speeds."""
    first, last = run[0], run[-1]
    start, end = first.distance_m, last.distance_m + last.length_m
    sections = route.sections_of(run, MARGIN_M)
    before = min(MARGIN_M, start, MARGIN_M if first.straight_before_m is None else first.straight_before_m)
    joints, elements = route.layout.joints, route.layout.elements
    parts = [
        ("transition" if a != b else "curve" if a else "straight", length)
        for length, a, b, _ in elements[slice(*np.searchsorted(joints, [start - 1e-6, end - 1e-6]))]
    ]
    after = sum(section.length_m for section in sections) - before - (end - start)
    return {
        "sections": [section.model_dump(exclude_defaults=True) for section in sections],
        "parts": [("straight", round(before, 6)), *parts, ("straight", max(round(after, 6), 0))],
        "turn": min(run, key=lambda curve: curve.radius_m).turn,
        "speed_km_h": speed_km_h or min((curve.speed_km_h for curve in run if curve.speed_km_h), default=None),
    }
