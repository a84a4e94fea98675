"""The measures of a traffic's wear. Rail depths are by vehicle, any further axes, rail, and place on it."""

from collections.abc import Sequence

import numpy as np

from railwear.profiles import Profile
from railwear.simulation.removal import smooth_wear
from railwear.simulation.request import Arrays
from railwear.wear.bins import on_profile
from railwear.wear.passage import Passage

WHEEL_Y = np.arange(-60e-3, 60e-3, 0.5e-3)
"""The places [m] across a wheel at which its wear is kept."""

_WHEEL_SMOOTHING = 2e-3  # m, as for the rails' wear
_WHEEL_DISTANCE = 1e8  # m


def peak_wear(depths: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The mixed traffic's deepest wear, anywhere on either rail."""
    return np.tensordot(shares, depths, 1).max(axis=(-2, -1))


def unevenness(depths: np.ndarray) -> np.ndarray:
    """The root of the summed squared deviations from the mean, along the last axis."""
    return np.linalg.norm(depths - depths.mean(axis=-1, keepdims=True), axis=-1)


def equation_1(depths: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The rail-profile paper's objective, summed over both rails: how uneven the wear at the design points is."""
    return np.tensordot(shares, unevenness(depths).sum(axis=-1), 1)


def passage_figures(passage: Passage, wheel: Profile) -> Arrays:
    """Its indices, and the `wheel_wear` [m] on WHEEL_Y at its rate over 100,000 km.

    That is the mean of the car's wheels, since over a line each leads and trails, in curves of both hands.
    """
    depths = smooth_wear(passage.wheel_wear.mean(axis=0), _WHEEL_SMOOTHING) * _WHEEL_DISTANCE / np.ptp(passage.edges)
    figures = {name: np.array(value) for name, value in passage.indices.summary().items()}
    return figures | {"wheel_wear": np.interp(WHEEL_Y, wheel.y, on_profile(depths, wheel))}


def by_entry(passages: Sequence[tuple[int, float, Arrays]]) -> Arrays:
    """From each passage's entry, tonnes and figures: by entry, each figure's mean, and its highest as `worst_...`."""
    entries, tonnes, figures = zip(*passages, strict=True)
    own = np.unique(entries)[:, None] == entries
    weights = own * tonnes / (own @ np.array(tonnes))[:, None]
    columns = {name: np.array([row[name] for row in figures]) for name in figures[0]}
    worst = {f"worst_{name}": (own * x).max(axis=1) for name, x in columns.items() if name.startswith("peak_")}
    return {name: weights @ column for name, column in columns.items()} | worst
