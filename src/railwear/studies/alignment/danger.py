"""What is unsafe on a curve: safety limits that passages break, and contact that is harder than the steel."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from railwear.simulation.history import History
from railwear.studies.alignment.simulation import CurveSimulator

_LABELS = {
    "peak_y_over_q": ("Y/Q", ""),
    "peak_unloading": ("wheel unloading", ""),
    "peak_axle_force_kn": ("lateral axle force", " kN"),
    "peak_body_lateral_m_s2": ("lateral body acceleration", " m/s2"),
    "peak_body_vertical_m_s2": ("vertical body acceleration", " m/s2"),
}
SAFETY_QUANTILE = 0.9  # a limit counts as broken if one passage in ten breaks it, however many are simulated


class Exposure(NamedTuple):
    """One vehicle's peak of one index, over the passages of a rail's life, with its limit."""

    vehicle: str
    what: str
    unit: str
    value: float
    limit: float


def _exposures(history: History, simulator: CurveSimulator) -> Iterator[tuple[bool, Exposure]]:
    """Each with whether it is of safety, and not of pressure."""
    settings = simulator.settings
    softest = min(steel.hardness_ratio for steel in settings.rail_grade.sides("right"))
    hardness_gpa = min(softest * settings.wear.rail_hardness_gpa, settings.wear.wheel_hardness_gpa)
    for entry, movement in enumerate(simulator.stock.movements):
        peaks, name = history.peaks(entry), movement.vehicle.name
        if not peaks["peak_pressure_mpa"].size:
            continue
        for index, limit in settings.safety.on_peaks(movement.vehicle).items():
            yield True, Exposure(name, *_LABELS[index], float(np.quantile(peaks[index], SAFETY_QUANTILE)), limit)
        pressure_gpa = history.usual_pressure_mpa(entry) / 1e3
        yield False, Exposure(name, "contact pressure", " GPa", pressure_gpa, hardness_gpa)


def danger_shares(history: History, simulator: CurveSimulator) -> dict[str, float]:
    """The highest share of any safety limit, and that of the hardness."""
    found = [(of_safety, seen.value / seen.limit) for of_safety, seen in _exposures(history, simulator)]
    return {
        name: max((share for of_safety, share in found if of_safety == wanted), default=0.0)
        for name, wanted in (("safety_share", True), ("pressure_share", False))
    }


def dangers(history: History, simulator: CurveSimulator) -> list[str]:
    """A phrase for each limit that is broken, with the vehicle that breaks it most."""
    worst: dict[str, tuple[bool, Exposure]] = {}
    for of_safety, seen in sorted(_exposures(history, simulator), key=lambda pair: pair[1].value / pair[1].limit):
        if seen.value > seen.limit:
            worst[seen.what] = of_safety, seen
    return [
        f"{seen.what} of {seen.value:.3g}{seen.unit} under {seen.vehicle} is above "
        f"{'the safety limit' if of_safety else 'the steel hardness'} of {seen.limit:.3g}{seen.unit}"
        for of_safety, seen in sorted(worst.values(), key=lambda pair: not pair[0])
    ]
