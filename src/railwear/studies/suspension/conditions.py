"""The conditions of a record: as declared, as far as they may be off, and as they truly were for a synthetic one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from railwear.profiles import WHEELS, Profile
from railwear.studies.suspension.settings import SuspensionSimulation, SyntheticRecord, Uncertainty

# [E] How far a synthetic record's conditions lie from the declared ones.
_HIDDEN_FRICTION = (0.2, 0.5)
_HIDDEN_ROUGHNESS, _HIDDEN_GAUGE_MM, _HIDDEN_LOAD = 0.15, 3.0, 0.03


class RunningConditions(NamedTuple):
    """What shapes a record beside the suspension. Each roughness multiplies the declared amplitudes."""

    friction: float
    vertical_roughness: float
    alignment_roughness: float
    """Of the gauge's variation too."""
    cross_level_roughness: float
    gauge_mm: float
    gross_mass_t: float
    wheel_age: float
    """The share of the distance between reprofilings that the declared wheel has run."""


class ConditionRanges:
    """Uniform priors. A condition whose range is a single value is known, and has no axis in the unit cube."""

    def __init__(self, simulation: SuspensionSimulation, uncertainty: Uncertainty, wheel: Profile) -> None:
        friction, gauge_mm, mass_t = simulation.contact.friction, simulation.track.gauge_mm, simulation.gross_mass_t
        self.declared = RunningConditions(friction, 1.0, 1.0, 1.0, gauge_mm, mass_t, 0.0)
        either_way = np.array([-1, 1])
        ranges = (
            uncertainty.friction_range(friction),
            *[1 + either_way * uncertainty.roughness_pct / 100] * 3,
            gauge_mm + either_way * uncertainty.gauge_mm,
            mass_t * (1 + either_way * uncertainty.load_pct / 100),
            uncertainty.wheel_age or (0, wheel.name in WHEELS),
        )
        self.low, self.high = np.array(ranges, float).T
        self._uncertain = self.high > self.low
        self.names: list[str] = self.on_axes(RunningConditions._fields).tolist()

    def on_axes(self, by_condition: ArrayLike) -> np.ndarray:
        """Without the entries of the known conditions."""
        return np.asarray(by_condition)[self._uncertain]

    def at(self, point: np.ndarray) -> RunningConditions:
        """`point` has an axis for each of `names`."""
        values = self.low.copy()
        values[self._uncertain] += point * self.on_axes(self.high - self.low)
        return RunningConditions(*values.tolist())

    def hidden(self, synthetic: SyntheticRecord, random: np.random.Generator) -> RunningConditions:
        """The stated truth. What is not stated is misdeclared, one way or the other, as far as its range allows."""
        signs, declared = random.choice([-1, 1], 5), self.declared
        drawn = (
            random.uniform(*_HIDDEN_FRICTION),
            *(1 + _HIDDEN_ROUGHNESS * signs[:3]),
            declared.gauge_mm + _HIDDEN_GAUGE_MM * signs[3],
            declared.gross_mass_t * (1 + _HIDDEN_LOAD * signs[4]),
            random.uniform(self.low[-1], self.high[-1]),
        )
        names = RunningConditions._fields
        stated = {name: synthetic.roughness for name in names if name.endswith("roughness") and synthetic.roughness}
        stated |= synthetic.model_dump(include=set(names), exclude_none=True)
        return RunningConditions(*np.clip(drawn, self.low, self.high).tolist())._replace(**stated)
