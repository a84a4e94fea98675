"""A run's time histories: as named columns, and as CSV written a block of samples at a time."""

from collections.abc import Callable, Iterator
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
_CONTACT_DETAILS = {
    "creep_x": _Column("creep_x", 1, 8),
    "creep_y": _Column("creep_y", 1, 8),
    "spin_1_m": _Column("spin_creep", 1, 5),
    "rail_y_mm": _Column("rail_y", 1e3, 3),
    "wheel_y_mm": _Column("wheel_y", 1e3, 3),
    "contact_angle_deg": _Column("contact_angle", 180 / np.pi, 3),
    "t_gamma_N": _Column("t_gamma", 1, 5),
}


def wheel_names(axles: int) -> list[str]:
    return [f"ws{axle + 1}{side}" for axle in range(axles) for side in "LR"]


def history_columns(samples: np.ndarray, contact_details: bool = False) -> dict[str, np.ndarray]:
    """Samples as named columns, each in the unit that its name carries.

    Parameters
    ----------
    samples : array
        From `record_passage`, or a block that `simulate_passage` gave to its `observe`.
    contact_details : bool
        Add each wheel's creepages, contact position, contact angle and T-gamma. The passage must have been asked
        for them too.
    """
    columns = _columns(samples["shift"].shape[1], contact_details)
    return {name: samples[column.field][:, column.entry] * column.scale for name, column in columns}


def history_writer(file: BinaryIO, axles: int, contact_details: bool = False) -> Callable[[np.ndarray], None]:
    """Write the header, and return what writes the rows for a block of samples. A value that is NaN is left empty."""
    decimals = {name: column.decimals for name, column in _columns(axles, contact_details)}
    file.write(",".join(decimals).encode() + b"\n")

    def write(samples: np.ndarray) -> None:
        if samples.size:
            table = [values.round(decimals[name]) for name, values in history_columns(samples, contact_details).items()]
            # As nested JSON lists, since orjson prints numbers several times faster than NumPy does.
            lists = orjson.dumps(np.column_stack(table), option=orjson.OPT_SERIALIZE_NUMPY)
            file.write(lists[2:-2].replace(b"],[", b"\n").replace(b"null", b"") + b"\n")

    return write


def _columns(axles: int, contact_details: bool) -> Iterator[tuple[str, _Column]]:
    by_wheel = _BY_WHEEL | (_CONTACT_DETAILS if contact_details else {})
    yield from _BY_CAR.items()
    for axle in range(axles):
        yield from ((f"ws{axle + 1}_{name}", column._replace(entry=axle)) for name, column in _BY_AXLE.items())
    for w, wheel in enumerate(wheel_names(axles)):
        yield from ((f"{wheel}_{name}", column._replace(entry=w)) for name, column in by_wheel.items())
    for i, name in enumerate(f"body_{place}_a{axis}" for place in ("cg", "front", "rear") for axis in "yz"):
        yield f"{name}_m_s2", _Column("acceleration", 1, 6, i)
