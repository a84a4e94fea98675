"""Vehicle 1 of the Manchester benchmarks (Iwnicki, 1998). The track case is recalled [R]."""

import numpy as np
import pandas as pd

from railwear.dynamics.modes import natural_modes
from railwear.dynamics.setup import Run
from railwear.simulation.stability import critical_speed
from railwear.validation.comparison import Check, Comparison, percent_off
from railwear.validation.runs import catalogue_run, curve, straight
from railwear.validation.vehicle import mean_wheels
from railwear.wear.passage import record_passage

# Sresakoolchai and Puttasrijaru, doi 10.1007/s42452-026-08531-2, table 1: Universal Mechanism, then ADAMS/Rail.
# Left and right wheels from the front; Q is made positive. ADAMS's last X, printed as 12.8, is left out as a misprint.
_PUBLISHED = {
    "shift_mm": ([-6.9, -6.9, 7.6, 7.6, -6.9, -6.9, 7.4, 7.4], [-7.2, -7.2, 7.2, 7.2, -7.2, -7.2, 7.2, 7.2]),
    "X_kN": ([2.1, -3.1, -16.0, 15.7, 0.9, -1.7, -17.5, 17.2], [3.1, -3.5, -15.7, 15.3, 1.9, -2.2, -17.5, np.nan]),
    "Y_kN": ([32.2, -23.1, 1.5, -21.9, 19.9, -25.1, 4.1, -10.8], [31.1, -22.6, 1.6, -21.4, 19.0, -24.6, 3.3, -9.5]),
    "Q_kN": ([54.4, 55.1, 39.9, 68.7, 49.3, 59.2, 44.3, 64.9], [54.4, 55.0, 39.6, 68.9, 49.4, 59.2, 44.3, 64.9]),
}
_BODY_MODES_HZ = {"bounce": 1.07, "pitch": 1.28}  # calculated separately from the same data; not published


def _run(support: str = "ballasted") -> Run:
    """R150 with 100 mm of cant at 4.4 m/s. The benchmark's track is elastic [R]; ours stands in for it."""
    track = {"support": support, "gauge_depth_mm": 14}
    sections = straight(10) + curve(150, 100, 30, 60)
    return catalogue_run("manchester_1", "60E1", 3.6 * 4.4, sections, track, contact={"friction": 0.4})


def compare_manchester_vehicle() -> Comparison:
    """Curving forces late in the circle, and the body's bounce and pitch."""
    run = _run()
    samples = record_passage(run)[1]
    ours = pd.DataFrame(mean_wheels(samples[np.abs(samples["distance"] - 86) < 2]))
    rows, checks = [], []
    for name, codes in _PUBLISHED.items():
        label = name.replace("_", ", ")
        by_code = {"railwear": ours[name].round(1).tolist(), "Universal Mechanism": codes[0], "ADAMS/Rail": codes[1]}
        rows += [(label, code, *values) for code, values in by_code.items()]
        worst = np.nanmax(np.abs(np.array(codes) - ours[name].to_numpy()))
        checks.append(Check(f"{label}, worst wheel and code", worst, 3 if name.endswith("kN") else None))
    modes = {mode.motion: mode.frequency_hz for mode in natural_modes(run.vehicle) if mode.body == "car_body"}
    for motion, hz in _BODY_MODES_HZ.items():
        checks.append(Check(f"Body {motion}, % from {hz} Hz", abs(float(percent_off(modes[motion], hz))), 5))
    wheels = ours["wheelset"].astype(str) + ours["side"]
    return Comparison(checks, pd.DataFrame(rows, columns=["Quantity", "Code", *wheels]))


def manchester_critical_speed() -> Comparison:
    """Only reported, since the band that it is set beside is recalled."""
    speeds = {support: critical_speed(_run(support)) or np.inf for support in ("rigid", "ballasted")}
    return Comparison([Check(f"Critical speed on {support} track, m/s", speed) for support, speed in speeds.items()])
