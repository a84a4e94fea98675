"""A run's time histories as CSV, written a block of samples at a time."""

from collections.abc import Callable
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import orjson


class _Column(NamedTuple):
    field: str
    scale: float
    decimals: int
    entry: Any = ...


_BY_CAR = {
    "time_s": _Column("time", 1, 5),
    "distance_m": _Column("distance", 1, 4),
    "speed_m_s": _Column("speed", 1, 4),
}
_BY_AXLE = {"shift_mm": _Column("shift", 1e3, 5), "yaw_mrad": _Column("yaw", 1e3, 5)}
_BY_WHEEL = {
    "Q_kN": _Column("Q", 1e-3, 3),
    "Y_kN": _Column("Y", 1e-3, 4),
    "X_kN": _Column("X", 1e-3, 4),
    "area_mm2": _Column("area", 1e6, 2),
    "pressure_MPa": _Column("pressure", 1e-6, 1),
    "work_J_m": _Column("work", 1, 5),
    "patches": _Column("patches", 1, 0),
}


def wheel_names(axles: int) -> list[str]:
    return [f"ws{axle + 1}{side}" for axle in range(axles) for side in "LR"]


def history_writer(file: BinaryIO, axles: int) -> Callable[[np.ndarray], None]:
    """Write the header, and return what writes the rows for SAMPLE records."""
    columns = dict(_BY_CAR)
    for axle in range(axles):
        columns |= {f"ws{axle + 1}_{name}": column._replace(entry=axle) for name, column in _BY_AXLE.items()}
    for w, wheel in enumerate(wheel_names(axles)):
        columns |= {f"{wheel}_{name}": column._replace(entry=w) for name, column in _BY_WHEEL.items()}
    for i, name in enumerate(f"body_{place}_a{axis}" for place in ("cg", "front", "rear") for axis in "yz"):
        columns[f"{name}_m_s2"] = _Column("acceleration", 1, 6, i)
    file.write(",".join(columns).encode() + b"\n")

    def write(samples: np.ndarray) -> None:
        if samples.size:
            table = [(samples[c.field][:, c.entry] * c.scale).round(c.decimals) for c in columns.values()]
            # As nested JSON lists, since orjson prints numbers several times faster than NumPy does.
            lists = orjson.dumps(np.column_stack(table), option=orjson.OPT_SERIALIZE_NUMPY)
            file.write(lists[2:-2].replace(b"],[", b"\n") + b"\n")

    return write
