"""Standard profiles, built from their dimensions."""

from functools import cache
from itertools import pairwise

import numpy as np

from railwear.profiles import dimensions
from railwear.profiles.polyline import arc_length, even_steps, join, mirrored
from railwear.profiles.profile import Head, Profile

RAILS = tuple(dimensions.RAIL_HALVES)
WHEELS = ("LMA", "S1002", "XP55", "LM-type")

_FORMULA_SAMPLES = 2000


@cache
def build_profile(name: str) -> Profile:
    """The profile of this name, spelt as in RAILS or WHEELS."""
    note = dimensions.NOTES.get(name, "")
    if name in RAILS:
        half = dimensions.RAIL_HALVES[name]
        y, z = _both_halves(half).T
        head = Head(1e3 * _both_halves(_with_underside(half, dimensions.UNDERSIDES[name])))
        return Profile(name, "rail", y, z, note).with_head(head)
    y, z = (_s1002() if name == "S1002" else _chain(dimensions.WHEEL_CHAINS[name])).T
    return Profile(name, "wheel", y, z, note)


def _both_halves(nodes: dimensions.Chain) -> np.ndarray:
    half = _chain(nodes)
    return join([mirrored(half), half])


def _with_underside(half: dimensions.Chain, underside: dimensions.Underside) -> dimensions.Chain:
    """The half of a head with its straight side carried down, round the lower edge and in towards the web."""
    start, end = (complex(y, z) for y, z, _ in half[-2:])
    down, inward = np.exp(1j * np.angle([end - start, complex(-underside.run, 1)]))
    on_axis = 1j * underside.depth
    edge = start + down * ((on_axis - start) / inward).imag / (down / inward).imag
    tangent = underside.edge_radius * np.tan(np.angle(inward / down) / 2)
    nodes = (
        (edge - tangent * down, dimensions.LINE),
        (edge + tangent * inward, underside.edge_radius),
        (on_axis + inward * dimensions.UNDERSIDE_END / inward.real, dimensions.LINE),
    )
    return (*half[:-1], *((point.real, point.imag, radius) for point, radius in nodes))


def _chain(nodes: dimensions.Chain) -> np.ndarray:
    return join(
        [
            _segment(complex(y0, z0) / 1e3, complex(y1, z1) / 1e3, radius / 1e3)
            for (y0, z0, _), (y1, z1, radius) in pairwise(nodes)
        ]
    )


def _segment(start: complex, end: complex, radius: float) -> np.ndarray:
    """An arc or line between points y + iz [m]. Fixing both ends leaves no step from rounded dimensions."""
    chord = end - start
    if np.isinf(radius):
        along = even_steps(abs(chord)) + 0j
    else:
        angle = 2 * np.arcsin(abs(chord) / (2 * radius))
        along = np.expm1(1j * angle * even_steps(angle * radius)) / np.expm1(1j * angle)
    points = start + chord * along
    return np.column_stack([points.real, points.imag])


def _s1002() -> np.ndarray:
    pieces = []
    for (start, end), formula in zip(pairwise(dimensions.S1002_JOINTS), dimensions.S1002_PIECES, strict=True):
        # Crowded at the start, where the flange back is vertical.
        y = start + (end - start) * np.linspace(0, 1, _FORMULA_SAMPLES) ** 2
        arc = arc_length(np.column_stack([y, formula(y)]) / 1e3)
        y = np.interp(arc[-1] * even_steps(arc[-1]), arc, y)
        pieces.append(np.column_stack([y, formula(y)]) / 1e3)
    return join(pieces)
