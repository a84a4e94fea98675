"""How a measured curve wears with the tonnage, by simulation."""

from functools import partial

import numpy as np

from railwear.files.fingerprint import source_hash
from railwear.simulation.request import Arrays
from railwear.studies.alignment.geometry import Geometry
from railwear.studies.alignment.measures import curve_measures
from railwear.studies.alignment.simulation import MARGIN_M, WearSimulator, curve_stretch
from railwear.studies.alignment.study import AlignmentStudy
from railwear.tasks.calibration.measured import QUANTITIES, Measured

_BEYOND = 1.3  # times the deepest measurement: a history goes this far, and then on at its mean rate
_MOST_STEPS = 1000
_CODE = ("tasks/calibration/history.py", "tasks/calibration/measured.py", "studies/alignment/measures.py")


def wear_history(study: AlignmentStudy, rows: Measured, at_middle: bool, curve: int) -> Arrays:
    """`tonnes`, and `wear_mm` with a column for each of QUANTITIES, for one of the measured curves."""
    deepest = np.nan_to_num(rows.wear_mm[rows.curve == curve]).max(axis=0)
    request = (rows.curves[curve].tolist(), int(deepest.argmax()), _BEYOND * float(deepest.max()), at_middle)
    name = f"the curve of {rows.names[int(np.argmax(rows.curve == curve))]}"
    return study.stored(name, partial(_simulate, study.simulator, *request), request=request, code=source_hash(*_CODE))


def wear_after(history: Arrays, tonnes: np.ndarray) -> np.ndarray:
    """A row of QUANTITIES for each tonnage."""
    wear = np.column_stack([np.interp(tonnes, history["tonnes"], column) for column in history["wear_mm"].T])
    return np.maximum(wear, 0) * np.maximum(tonnes / history["tonnes"][-1], 1)[:, None]


def _simulate(simulator: WearSimulator, curve: list[float], quantity: int, depth_mm: float, at_middle: bool) -> Arrays:
    """QUANTITIES against the tonnes, from new rails until one of them is `depth_mm` or a rail is worn out."""
    settings, geometry = simulator.settings, Geometry(*np.array(curve[:-1]))
    stretch = curve_stretch(geometry, settings.track.vertical_radius_m)
    evolution = simulator.evolution(**stretch, speed_km_h=curve[-1])
    edges = evolution.zones.track_edges - stretch["start_m"]
    span = (edges[-1] / 2 - 0.1, edges[-1] / 2 + 0.1) if at_middle else (MARGIN_M, edges[-1] - MARGIN_M)
    tonnes, wear = [0.0], [[0.0] * len(QUANTITIES)]
    for _ in range(_MOST_STEPS):
        evolution.step(np.inf)
        found = curve_measures(evolution.measure()._asdict() | {"edges": edges}, settings.limits, 0, *span)
        tonnes.append(evolution.tonnes)
        wear.append([found[name] for name in QUANTITIES])
        if wear[-1][quantity] >= depth_mm or max(found["inner_limit_used"], found["outer_limit_used"]) >= 1:
            break
    return {"tonnes": np.array(tonnes), "wear_mm": np.array(wear)}
