"""What a comparison with a reference yields."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Check(NamedTuple):
    """A measured figure and its bound, which is an upper one unless `at_least`. None: only reported."""

    name: str
    value: float
    bound: float | None = None
    at_least: bool = False

    @property
    def holds(self) -> bool:
        if self.bound is None:
            return True
        return bool(self.value >= self.bound if self.at_least else self.value <= self.bound)


@dataclass(frozen=True)
class Comparison:
    """Checks, with a table of the values behind them and a way to draw them."""

    checks: list[Check] = field(default_factory=list)
    table: pd.DataFrame | None = None
    draw: "Callable[[Figure], None] | None" = None

    @property
    def bounded(self) -> list[Check]:
        return [check for check in self.checks if check.bound is not None]

    @property
    def failed(self) -> list[Check]:
        return [check for check in self.checks if not check.holds]


def percentiles(name: str, errors: ArrayLike, bounds: dict[int, float | None]) -> list[Check]:
    """Checks on the size of `errors`; `bounds` are by percentile."""
    labels = {50: "median", 100: "worst"}
    return [
        Check(f"{name}, {labels.get(rank, f'{rank}th percentile')}", float(np.percentile(np.abs(errors), rank)), bound)
        for rank, bound in bounds.items()
    ]


def percent_off(ours: ArrayLike, reference: ArrayLike) -> np.ndarray:
    """The relative error [%]."""
    return 100 * (np.asarray(ours) / np.asarray(reference) - 1)
