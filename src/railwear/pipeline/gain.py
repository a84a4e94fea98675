"""The gain of one design over another, from both designs' objectives on several tracks."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.stats import t as student


def gain_over_tracks(pairs: Iterable[tuple[float, float] | None]) -> dict[str, Any]:
    """`gain_pct`, by which the second of each pair is lower, and Student's 95 % interval, `gain_interval_pct`.

    None stands for a track on which either design failed. With fewer than two others, the result is empty.
    """
    objectives = np.array([pair for pair in pairs if pair]).reshape(-1, 2)
    if len(objectives) < 2 or not (scale := abs(objectives[:, 0].mean())):
        return {}
    gains = 100 * (objectives[:, 0] - objectives[:, 1]) / scale
    half_width = student.ppf(0.975, gains.size - 1) * gains.std(ddof=1) / np.sqrt(gains.size)
    return {"gain_pct": gains.mean(), "gain_interval_pct": [gains.mean() - half_width, gains.mean() + half_width]}
