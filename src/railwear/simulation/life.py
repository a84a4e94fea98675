"""A pair of rails under traffic and periodic grinding, until one is worn out or cracked. SI units and tonnes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from railwear.profiles import Profile
from railwear.profiles.rail_wear import measure_wear
from railwear.simulation.cracks import Cracks, CrackSettings
from railwear.simulation.evolution import Evolution
from railwear.simulation.grinding import Template, cut, place
from railwear.simulation.limits import WearLimits
from railwear.simulation.removal import smooth_wear
from railwear.wear.bins import on_profile

Pair = tuple[Profile, Profile]

_LEAST_STEPS = 4  # in a cycle
MOST_GRINDINGS = 300


@dataclass(frozen=True)
class Regime:
    """How the rails are kept. `template` gives the target for a grinding's number and a side."""

    template: Callable[[int, int], Template]
    interval: float
    least_depth: float
    """Below the surface, or below the root of a crack."""
    cracks: CrackSettings
    limits: WearLimits


class Grinding(NamedTuple):
    """One grinding, by side."""

    before: list[Profile]
    after: list[Profile]
    cracks: list[Cracks]
    """That were found."""
    peak_damage: np.ndarray
    """The highest sum on each head since the grinding before, without a ceiling."""


class Life:
    """Starts with a grinding. `history` has a row after every step and grinding, with values by side."""

    def __init__(self, evolution: Evolution, unworn: Pair, regime: Regime) -> None:
        """The `evolution` is new, has one zone, and sums fatigue. Wear limits count from the `unworn` rails."""
        self.evolution, self.unworn, self.regime = evolution, unworn, regime
        self.grindings: list[Grinding] = []
        self.ground_until = np.inf
        """The tonnes at which a grinding was left out, and all later ones."""
        self.history: dict[str, list[np.ndarray]] = {"tonnes": [], "used": [], "crack": []}
        self._cracks = [Cracks.none(rail.y.size) for rail in self._rails]
        self._damage = [np.zeros(rail.y.size) for rail in self._rails]
        self._record()
        self._grind()

    @property
    def _rails(self) -> Pair:
        return self.evolution.rails[0]

    @property
    def peak_damage(self) -> np.ndarray:
        """The highest sum on each head since the last grinding."""
        return np.array([damage.max() for damage in self._damage])

    def run(self) -> None:
        """Pass traffic and grind until a rail is worn out, or can be ground no more and has cracked.

        An earlier crack does not stop it: `history` shows when one would.
        """
        regime = self.regime
        while len(self.grindings) <= MOST_GRINDINGS and self.history["used"][-1].max() < 1:
            left = len(self.grindings) * regime.interval - self.evolution.tonnes
            if np.isfinite(self.ground_until):
                if self.history["crack"][-1].max() >= 1e-3 * regime.cracks.limit_mm:
                    return
                self._step(max(regime.interval, self.evolution.tonnes - self.ground_until) / _LEAST_STEPS)
            elif left > 1e-9 * regime.interval:
                self._step(min(left, regime.interval / _LEAST_STEPS))
            else:
                self._grind()

    def _step(self, at_most: float) -> None:
        rails, evolution = self._rails, self.evolution
        step = evolution.step(at_most)
        rates = evolution.per_tonne([passage.rail_fatigue[:, :, 0] for passage in step.passages])
        damages = step.tonnes * smooth_wear(rates[0], 1e-3 * evolution.steps.smoothing_mm)
        for side, rail in enumerate(rails):
            damage, wear = on_profile(damages[side], rail), on_profile(step.depths[0, side], rail)
            self._cracks[side] = self._cracks[side].after_traffic(damage, wear, self.regime.cracks)
            self._damage[side] += damage
        self._record()

    def _grind(self) -> None:
        """Unless that would take a rail past its limit, in which case both are left as they are from now on."""
        regime, before, found = self.regime, list(self._rails), self._cracks
        cuts = []
        for side, rail in enumerate(before):
            template = regime.template(len(self.grindings), side)
            cuts.append(cut(template.moved(*place(template, rail, found[side].depth + regime.least_depth)), rail))
        after = [done.rail for done in cuts]
        if self.grindings and max(self._used(side, rail) for side, rail in enumerate(after)) >= 1:
            self.ground_until = self.evolution.tonnes
            return
        self.grindings.append(Grinding(before, after, found, self.peak_damage))
        self.evolution.rails = [(after[0], after[1])]
        self._cracks = [cracks.after_grinding(done, regime.cracks) for cracks, done in zip(found, cuts, strict=True)]
        self._damage = [np.zeros(rail.y.size) for rail in after]
        self._record()

    def _used(self, side: int, rail: Profile) -> float:
        return float(self.regime.limits.used(measure_wear(self.unworn[side], rail)))

    def _record(self) -> None:
        self.history["tonnes"].append(np.array(self.evolution.tonnes))
        self.history["used"].append(np.array([self._used(side, rail) for side, rail in enumerate(self._rails)]))
        self.history["crack"].append(np.array([cracks.depth.max() for cracks in self._cracks]))


def wear_lives(tonnes: np.ndarray, used: np.ndarray) -> np.ndarray:
    """By side, the tonnes at which a history reaches the wear limit.

    A rail that has not goes on at its mean rate since the first grinding.
    """
    first = used[tonnes == 0][-1]
    at_mean_rate = tonnes[-1] * (1 - first) / np.maximum(used[-1] - first, 1e-9)
    reached = np.array([first_reached(tonnes, side[:, None], 1) for side in used.T])
    return np.where(np.isfinite(reached), reached, at_mean_rate)


def first_reached(tonnes: np.ndarray, values: np.ndarray, limit: float) -> float:
    """The tonnes at which a history by side first reaches `limit`; infinity if it never does."""
    worst = values.max(axis=1)
    if worst.max() < limit:
        return np.inf
    row = int(np.argmax(worst >= limit))
    span = slice(max(row - 1, 0), row + 1)
    return float(np.interp(limit, worst[span], tonnes[span]))
