"""Dimensions of the catalogue profiles in millimetres, in the axes of `Profile`.

None was checked against the text of its standard. [E] marks an estimate, and [R] a recalled value.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Polynomial

# Nodes (y, z, radius of the arc that arrives there). A positive radius bends towards +z.
Chain = tuple[tuple[float, float, float], ...]
LINE = np.inf

NOTES = {
    **dict.fromkeys(("54E1", "49E1", "R65"), "its arcs are recalled [R], not checked against the standard"),
    "CHN75": "its arcs are recalled [R] and approximate: the side starts 0.2 mm lower than the recalled 15.4 mm",
    "XP55": "fitted to a single published point list; the flange back is estimated",
    "LM-type": "a stand-in, not shown to be the LM of TB/T 449; flange back and outer tread are estimated",
}

# From the crown to the field side; the gauge side is the mirror image.
RAIL_HALVES: dict[str, Chain] = {
    # Arcs recovered from published points; within 0.005 mm of ten published crown heights.
    "60N": (
        (0.0000, 0.0000, LINE),
        (9.0000, 0.2026, 200),
        (25.5345, 3.3084, 60),
        (34.4145, 10.7347, 16),
        (35.3999, 14.1998, 8),
        (36.2899, 32.0000, LINE),
    ),
    # Chinese 60 kg/m rail; within 0.011 mm of two published point lists.
    "CHN60": (
        (0.0000, 0.0000, LINE),
        (9.9500, 0.1650, 300),
        (25.3500, 2.1847, 80),
        (35.4001, 14.2001, 13),
        (36.2901, 32.0000, LINE),
    ),
    # EN 13674-1 (UIC60), second-hand; within 0.04 mm of two published point lists.
    "60E1": (
        (0.0000, 0.0000, LINE),
        (10.2280, 0.1744, 300),
        (26.0265, 2.3025, 80),
        (35.9998, 14.3000, 13),
        (36.8848, 32.0000, LINE),
    ),
    # EN 13674-1, second-hand from one source; closes on the 72.00 mm head.
    "60E2": (
        (0.0000, 0.0000, LINE),
        (11.8890, 0.3537, 200),
        (24.4565, 2.2582, 70),
        (35.3870, 11.6048, 16),
        (35.9999, 14.3002, 8),
        (36.8849, 32.0000, LINE),
    ),
    # [R] EN 13674-1 (UIC54); closes on the 70.00 mm head, which was recalled separately.
    "54E1": (
        (0.0000, 0.0000, LINE),
        (10.0120, 0.1671, 300),
        (24.8635, 2.0649, 80),
        (35.0001, 14.1001, 13),
        (35.8951, 32.0000, LINE),
    ),
    # [R] EN 13674-1 (S49); closes on the 67.00 mm head. Its sides slope at 1:17.2.
    "49E1": (
        (0.0000, 0.0000, LINE),
        (7.6335, 0.0971, 300),
        (23.4175, 2.0811, 80),
        (33.4999, 13.9999, 13),
        (34.5464, 32.0000, LINE),
    ),
    # [R] Russian 65 kg/m rail; closes on the 73.0 mm head.
    "R65": (
        (0.0000, 0.0000, LINE),
        (10.0000, 0.1000, 500),
        (24.5430, 1.7297, 80),
        (36.4975, 15.6720, 15),
        (37.3139, 32.0000, LINE),
    ),
    # [R] Chinese 75 kg/m rail; closes on the 72 mm head within 0.05 mm.
    "CHN75": (
        (0.0000, 0.0000, LINE),
        (10.0000, 0.1000, 500),
        (23.9000, 1.5999, 80),
        (35.9750, 15.5666, 15),
        (36.7967, 32.0000, LINE),
    ),
}


class Underside(NamedTuple):
    """The flat fishing surface under a rail's head."""

    depth: float
    """Below the crown, where the surface would meet the rail's axis."""
    run: float
    """The surface slopes at 1 in this."""
    edge_radius: float
    """Between it and the side of the head."""


# All [R]. Each meets its rail's side within 0.1 mm of the head's greatest width, which was recalled separately.
# That of 60E1 is within 0.1 mm of a published point list.
UNDERSIDES = {
    **dict.fromkeys(("60N", "CHN60"), Underside(48.5, 3, 2)),
    **dict.fromkeys(("60E1", "60E2"), Underside(51, 2.75, 3)),
    "54E1": Underside(49.4, 2.75, 3),
    "49E1": Underside(51.5, 3, 2),
    "R65": Underside(45, 4, 3),
    "CHN75": Underside(55.3, 4, 5),
}
UNDERSIDE_END = 18.0
"""From the rail's axis; nearer to it the fillet of the web begins [E]."""

# From the flange back to the field side.
WHEEL_CHAINS: dict[str, Chain] = {
    # Arcs recovered from published points; within 0.025 mm of a second point list.
    "LMA": (
        (-70.0000, 6.6192, LINE),
        (-62.3077, 24.6592, -25),
        (-52.5574, 27.9130, -12),
        (-40.2653, 18.1521, -15),
        (-38.0533, 12.0749, LINE),
        (-28.4709, 3.3268, 14),
        (-10.7500, 0.4993, 90),
        (0.0000, 0.0000, 450),
        (4.2535, -0.1265, 450),
        (30.0000, -0.7701, LINE),
        (60.0000, -2.7701, LINE),
        (65.0000, -7.7701, LINE),
    ),
    # Arcs fitted to one published point list: tread within 0.013 mm, flange within 0.041 mm.
    "XP55": (
        (-70.0000, 8.8078, LINE),  # [E] a tangent arc carries the flange on to its back
        (-64.4969, 24.4213, -24.9),
        (-53.4242, 28.9056, -12.274),
        (-48.1887, 26.8424, -11.286),
        (-43.6896, 22.4944, -22.265),
        (-40.2731, 16.6168, -25.261),
        (-37.9695, 11.0375, LINE),
        (-30.3701, 3.9100, 12.61),
        (-28.1976, 3.2619, 30.155),
        (-22.2332, 1.9978, 70.201),
        (-13.1820, 0.8387, 119.949),
        (-6.5931, 0.3626, 192.179),
        (0.0000, 0.0000, LINE),
        (35.0000, -1.9250, LINE),
        (60.0000, -5.6750, LINE),
        (65.0000, -10.6750, LINE),
    ),
    # Arcs fitted within 0.03 mm to the wheel that OpenRailVehicleDynamics calls LM.
    "LM-type": (
        (-70.0000, 3.0968, LINE),  # [E] a tangent arc carries the flange on to its back
        (-63.8325, 22.6714, -34.15),
        (-48.2682, 26.3359, -12),
        (-39.0409, 15.6441, -20),
        (-38.1423, 13.1913, LINE),
        (-29.0645, 4.6110, 14),
        (-8.9531, 0.6975, 100),
        (0.0000, 0.0000, 380),
        (25.0507, -0.8257, 380),
        (34.5444, -1.1260, -150),
        (60.0000, -2.7394, LINE),  # [E] the tangent, then the usual 5 mm chamfer
        (65.0000, -7.7394, LINE),
    ),
}

# S1002 as z(y) between joints; within 0.001 mm of two published point lists.
S1002_JOINTS = (-70, -62.764705882, -49.662510381, -39.764473993, -38.426669071, -35, -26, 32.15796, 60, 65)
# fmt: off
S1002_PIECES: tuple[Callable[[np.ndarray], np.ndarray], ...] = (
    lambda y: 9.519259302 + np.sqrt(20.5**2 - (y + 49.5) ** 2),
    lambda y: 16 + np.sqrt(12**2 - (y + 55) ** 2),
    lambda y: 8.834924130 + np.sqrt(20**2 - (y + 58.558326413) ** 2),
    lambda y: -93.576667419 - 2.747477419 * y,
    lambda y: 16.446 - np.sqrt(13**2 - (y + 26.210665) ** 2),
    Polynomial([-4.320221063e3, -1.038384026e3, -1.065501873e2, -6.051367875,
                -2.054332446e-1, -4.169739389e-3, -4.687195829e-5, -2.252755540e-7]),
    Polynomial([0, -3.358537058e-2, 1.565681624e-3, -2.810427944e-5, 5.844240864e-8,
                -1.562379023e-8, 5.309217349e-15, -5.957839843e-12, 2.646656573e-13]),
    lambda y: 1.364323640 - y / 15,
    lambda y: -2.635676360 - (y - 60),
)
# fmt: on
