"""The gauge that a route file means."""

STANDARD_GAUGE_MM = 1435
GAUGES_MM = (500, 2000)
"""The least and the most."""
WIDENED_STANDARD_MM = (1425, 1475)
_USUAL_MM = (600, 750, 760, 891, 914, 950, 1000, 1067, 1435, 1520, 1524, 1600, 1668, 1676)
_HEAD_MM = (50, 85)  # [E] the width of a rail head, by which the rails' centres lie further apart than the gauge
_USUAL_HEAD_MM = 65


def gauge_under_heads(distance_mm: float) -> float:
    """The gauge of rails whose heads' centres are this far apart, such as 1435 for 1500 mm.

    Exporters also write the gauge itself there, so a usual gauge is kept, except that 1600 mm is Russian track's.
    """
    if any(abs(distance_mm - gauge) <= 1 for gauge in _USUAL_MM if gauge != 1600):
        return round(distance_mm)
    fitting = [gauge for gauge in _USUAL_MM if _HEAD_MM[0] <= distance_mm - gauge <= _HEAD_MM[1]]
    return fitting[0] if fitting else round(distance_mm - _USUAL_HEAD_MM)


def stated_gauge(gauge_mm: float) -> float:
    """Some files give standard track's distance between the rails' centres as its gauge."""
    return STANDARD_GAUGE_MM if 1495 <= gauge_mm <= 1510 else gauge_mm
