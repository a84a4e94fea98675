"""Hertz's and Kalker's solutions for an ellipse on steel, tabulated once against its shape.

The semi-axis a lies along the track and b across it. The gap between the bodies is A x^2 + B y^2.

References
----------
Johnson, Contact Mechanics, Cambridge University Press, 1985, section 4.2.
Kalker, Three-Dimensional Elastic Bodies in Rolling Contact, Kluwer, 1990, table E.3.
"""

from pathlib import Path

import numpy as np
from scipy.special import ellipe, ellipk

from railwear.kernels.compiled import kernel
from railwear.kernels.lanes import Lanes, interpolate, sqrt

SHEAR_MODULUS = 82e9
"""Pa, both bodies; with POISSON, the wheel and rail steel of the Manchester contact benchmark."""
POISSON = 0.28
CONTACT_MODULUS = SHEAR_MODULUS / (1 - POISSON)
"""Pa; E* = E / (2 (1 - nu^2))."""


def kalker_coefficients(a_over_b: np.ndarray) -> np.ndarray:
    """C11, C22 and C23 [-] as rows: Kalker's table, continued by his asymptotes scaled to meet it."""
    table = np.loadtxt(Path(__file__).with_name("kalker.csv"), delimiter=",")
    ratios = table[:, 0]
    inverse = 1 / table[:, 1:].reshape(-1, 3).T
    at_poisson = 1 / np.polyval(np.polyfit([0, 0.25, 0.5], inverse, 2), POISSON).reshape(-1, 3).T
    inside = np.clip(a_over_b, ratios[0], ratios[-1])
    tabulated = np.array([np.interp(_unfolded(inside), _unfolded(ratios), row) for row in at_poisson])
    return tabulated * _slender_coefficients(a_over_b) / _slender_coefficients(inside)


def _unfolded(a_over_b: np.ndarray) -> np.ndarray:
    """The table is linear in min(a/b, b/a); this runs that through 1 without turning back."""
    return np.where(a_over_b < 1, a_over_b, 2 - 1 / a_over_b)


def _slender_coefficients(a_over_b: np.ndarray) -> np.ndarray:
    """Kalker's asymptotes for slender ellipses, up to constant factors."""
    nu = POISSON
    g = np.minimum(np.minimum(a_over_b, 1 / a_over_b), 0.1)
    log = np.log(16 / g**2)
    along, across = log - 2 * nu, (1 - nu) * log + 2 * nu
    long = [
        (1 + (3 - np.log(4)) / along) / (g * along),
        (1 + (1 - nu) * (3 - np.log(4)) / across) / (g * across),
        1 / (g**1.5 * ((1 - nu) * log - 2 + 4 * nu)),
    ]
    wide = [np.ones_like(g), np.ones_like(g), np.sqrt(g) * (1 + nu * (np.log(16 / g) - 5))]
    return np.where(a_over_b > 1, long, wide)


def _tabulate(rows: int) -> np.ndarray:
    """Rows are uniform in a / (a + b), or for the lateral share in sqrt(B) / (sqrt(A) + sqrt(B))."""
    uniform = np.linspace(0, 1, rows)
    shape = np.clip(uniform, 0.002, 0.998)
    ratio = shape / (1 - shape)
    squared = np.minimum(ratio, 1 / ratio) ** 2
    first, second = ellipk(1 - squared), ellipe(1 - squared)
    minor_over_major = (second / squared - first) / (first - second)
    curvature_ratio = np.where(ratio > 1, minor_over_major, 1 / minor_over_major)  # B / A
    root = np.sqrt(curvature_ratio)
    share = np.interp(uniform, root / (1 + root), curvature_ratio / (curvature_ratio + ratio**2))
    stiffness = 2 * np.pi / 3 * CONTACT_MODULUS * np.maximum(shape, 1 - shape) / first
    c11, c22, c23 = kalker_coefficients(ratio)
    return np.array([share, stiffness, 8 / (3 * c11), 8 / (3 * c22), np.pi * np.sqrt(ratio) / (4 * c23)], np.float32)


_ROWS = 256  # even, which avoids the 0/0 of a circle
_SHARE, _STIFFNESS, _FLEXIBILITY_X, _FLEXIBILITY_Y, _FLEXIBILITY_SPIN = _tabulate(_ROWS)


@kernel
def lateral_share(curvature_along: Lanes, curvature_across: Lanes) -> Lanes:
    """B b^2 / approach [-] for Hertz's ellipse, whose approach is A a^2 + B b^2; A and B in 1/m."""
    return interpolate(_SHARE, (_ROWS - 1) / (1 + sqrt(curvature_along / curvature_across)))


@kernel
def secant_stiffness(a: Lanes, b: Lanes) -> Lanes:
    """Normal force over approach [N/m] for Hertz's ellipse: (2 pi / 3) E* max(a, b) / K(e)."""
    return (a + b) * interpolate(_STIFFNESS, (_ROWS - 1) * a / (a + b))


@kernel
def flexibilities(a: Lanes, b: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """Longitudinal, lateral and spin flexibility, times G [m], with which FASTSIM matches the linear theory."""
    row = (_ROWS - 1) * a / (a + b)
    return (
        a * interpolate(_FLEXIBILITY_X, row),
        a * interpolate(_FLEXIBILITY_Y, row),
        a * interpolate(_FLEXIBILITY_SPIN, row),
    )
