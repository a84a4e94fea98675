"""What `railwear inspect` reports about route files and irregularity records."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from railwear.track.record import Record
from railwear.track.routes import Curve, Route

_CURVE_FIELDS = (
    *("number", "name", "start_m", "end_m", "turn", "radius_m", "entry_transition_m", "circle_length_m"),
    *("exit_transition_m", "cant_mm", "mean_gradient_permille", "speed_km_h", "gauge_mm"),
)


def describe_routes(routes: Sequence[Route]) -> dict[str, Any]:
    """Each track's headline figures and curves, and the warnings, as plain data."""
    return {
        "kind": "alignment",
        "alignments": [
            _rounded(route.summary()) | {"curve_table": [_curve(curve) for curve in route.curves]} for route in routes
        ],
        "warnings": [f"{route.name}: {warning}" for route in routes for warning in route.warnings],
    }


def describe_record(record: Record) -> dict[str, Any]:
    """A record's extent, the size of each channel, and the warnings, as plain data."""
    warnings = list(record.warnings)
    if record.unitless:
        warnings.append(f"no unit for {', '.join(record.unitless)}; shown as mm, but a case must set unit")
    if record.missing:
        warnings.append(f"it has no {' or '.join(record.missing)}; a case must set missing_channels")
    extent = {
        "start_m": record.chainage_m[0],
        "end_m": record.chainage_m[-1],
        "length_m": record.length_m,
        "step_m": record.step_m,
    }
    channels = [
        {"name": name, "mean_mm": 1e3 * v.mean(), "std_mm": 1e3 * v.std(), "peak_mm": 1e3 * np.abs(v - v.mean()).max()}
        for name, v in record.channels.items()
    ]
    return {"kind": "irregularity", **_rounded(extent), "channels": list(map(_rounded, channels)), "warnings": warnings}


def _curve(curve: Curve) -> dict[str, Any]:
    notes = [f"{fault} cant" for fault in curve.cant_faults]
    notes += ["compound"] * curve.compound + ["touches the next"] * curve.touches_next
    return _rounded({name: getattr(curve, name) for name in _CURVE_FIELDS}) | {"notes": ", ".join(notes)}


def _rounded(values: dict[str, Any]) -> dict[str, Any]:
    return {key: round(float(v), 3) + 0.0 if isinstance(v, float) else v for key, v in values.items()}
