"""Whole lives at the default steps, against the same evolution with fine steps over the whole curve."""

import numpy as np
import pandas as pd

from railwear.simulation.history import History
from railwear.validation.comparison import Check, Comparison, percent_off
from railwear.validation.curves import CIRCLE_M, histories

_LINE = {"rail": "60E1", "track": {"support": "ballasted"}, "timetable": {"mt_per_year": 10, "years": 10}}
_CASES = (  # vehicle, radius [m], speed [km/h]
    ("manchester_1", 300, 65),
    ("manchester_1", 2000, 130),
    ("loco_bobo", 200, 50),
    ("loco_bobo", 1000, 110),
    ("wagon_32t", 400, 60),
    ("wagon_32t", 1500, 80),
)
_FINE_PASSAGES = 720  # in the shorter life, or in 100 years
_LEAST_WEAR = 1e-3  # m; the error of a shallower wear is taken as a share of this
_BOUND_PCT = 5


def _lives(history: History) -> np.ndarray:
    """The tonnes at which the outer and the inner rail are worn out, or those of 100 years."""
    return np.minimum([history.worn_out(0), history.worn_out(1)], history.longest)


def _wear(history: History, tonnes: float) -> np.ndarray:
    """The outer rail's worst side and top wear, and the inner rail's worst top wear."""
    outer, inner = (history.wear(side, tonnes) for side in range(2))
    return np.array([outer.side.max(), outer.vertical.max(), inner.vertical.max()])


def compare_long_steps() -> Comparison:
    """The fine run has a fixed tonnage for each passage, half the time step, and the whole circle."""
    usual = [(radius, _LINE | {"traffic": [{"vehicle": name}], "speed_km_h": speed}) for name, radius, speed in _CASES]
    found = histories(usual, whole_life=True)
    finer = {"numerics": {"time_step_ms": 2}, "longest_circle_m": CIRCLE_M}
    fine = [
        (radius, settings | finer | {"steps": {"tonnage_t": _lives(history).min() / _FINE_PASSAGES}})
        for (radius, settings), history in zip(usual, found, strict=True)
    ]
    rows, errors = [], []
    for (name, radius, _), ours, theirs in zip(_CASES, found, histories(fine, whole_life=True), strict=True):
        life = _lives(theirs).min()
        wear, reference = _wear(ours, 0.8 * life), _wear(theirs, 0.8 * life)
        off = [
            *percent_off(_lives(ours), _lives(theirs)),
            *100 * (wear - reference) / np.maximum(reference, _LEAST_WEAR),
        ]
        life_mt = f"{'over ' * bool(life == ours.longest)}{life / 1e6:.0f}"
        cracks = (f"{1e3 * history.crack(0, 0.8 * life):.1f}" for history in (ours, theirs))
        rows.append((name, radius, life_mt, *(f"{error:+z.1f}" for error in off), *cracks))
        errors.append(off)
    names = ("Outer life", "Inner life", "Outer side wear", "Outer top wear", "Inner top wear")
    checks = [
        Check(f"{name}, worst error, %", float(worst), _BOUND_PCT)
        for name, worst in zip(names, np.abs(errors).max(axis=0), strict=True)
    ]
    header = ["Vehicle", "Radius, m", "Shorter life, Mt", *(f"{name}, % off" for name in names)]
    header += ["Outer crack, mm", "With fine steps, mm"]
    return Comparison(checks, pd.DataFrame(rows, columns=header))
