"""A history that many options share: steel and grinding are replayed on it afterwards.

A harder steel wears through the same shapes more slowly, and preventive grinding keeps the shape. Both leave the
contact as it was, so the damage and the wear of each round can be scaled, and the cracks grown again.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from railwear.simulation.cracks import Cracks, CrackSettings
from railwear.simulation.evolution import Round
from railwear.simulation.history import History
from railwear.simulation.request import Arrays, Request
from railwear.simulation.service import RailsInService, Service
from railwear.simulation.upkeep import PreventiveGrinding
from railwear.studies.register.course import continued, rows_in_use

_ONE_MM = PreventiveGrinding(interval_mt=1, depth_mm=1)
_PLACE_STEP = 4  # of the rails' grid; wear and damage are smooth over many of them


@dataclass(frozen=True)
class SharedHistory(Request):
    """A service in one zone, whose result also has `rounds`, by round, side and place across the head.

    Its second axis holds the damage [-], the wear [m], and the depth [m] that grinding by 1 mm would take off.
    """

    code = ("studies/line/shared.py",)

    service: Service

    def run(self) -> Arrays:
        rails = _RecordedRails(self.service)
        rails.run()
        return rails.arrays() | {"rounds": np.array(rails.rounds, "f4")}


class _RecordedRails(RailsInService):
    def __init__(self, service: Service) -> None:
        super().__init__(service)
        self.rounds: list[np.ndarray] = []

    def after_round(self, done: Round) -> None:
        ground = sum(_ONE_MM.grind(copy(self.rails), self.cracks, side, 0) for side in range(2))
        self.rounds.append(np.array([done.damage, done.depths, ground])[:, 0, :, ::_PLACE_STEP])
        super().after_round(done)


class Variant(NamedTuple):
    """A steel, by its wear and its damage over those in the history, and a regime of grinding."""

    wear_factor: float
    damage_factor: float
    grinding: PreventiveGrinding | None


def replayed_cracks(
    history: History, variants: Sequence[Variant], settings: CrackSettings, tonnes: np.ndarray
) -> np.ndarray:
    """The deepest crack [mm] after each of `tonnes`, by side, growth and variant.

    Grinding is spread evenly over the traffic. Between two grindings a crack is deeper than that by half a cut.
    """
    rounds = history.arrays["rounds"]
    rounds = rounds[..., (rounds[:, 0] > 0).any(axis=(0, 1)) | (np.arange(rounds.shape[-1]) == 0)]
    wear_factor, damage_factor = np.array([variant[:2] for variant in variants]).T[..., None, None]
    cut_mm = np.array([grinding.depth_mm if grinding else 0.0 for *_, grinding in variants])
    interval = np.array([1e6 * grinding.interval_mt if grinding else 1.0 for *_, grinding in variants])
    cracks = Cracks.none((len(variants), *rounds.shape[2:]))
    deepest = [cracks.depth.max(axis=3)]
    for carried, (damage, wear, ground) in zip(np.diff(history.tonnes), rounds, strict=True):
        cuts_mm = (cut_mm / interval)[:, None, None] * carried / wear_factor
        cracks = cracks.after_traffic(damage * damage_factor / wear_factor, wear + cuts_mm * ground, settings)
        deepest.append(np.maximum(deepest[-1], cracks.depth.max(axis=3)))
    by_side = 1e3 * np.transpose(deepest, (3, 1, 2, 0))
    by_side += np.minimum(by_side, cut_mm[:, None] / 2)
    found = np.zeros((*by_side.shape[:3], tonnes.size))
    for side in range(2):
        rows = rows_in_use(history, side)
        for number, variant in enumerate(variants):
            own = history.tonnes[rows] / variant.wear_factor
            found[side, :, number] = continued(tonnes, own, by_side[side, :, number, rows])
    return found
