"""A history that many options share: steel and grinding are replayed on it afterwards.

A harder steel wears through the same shapes more slowly, and preventive grinding keeps the shape. Both leave the
contact as it was, so the damage and the wear of each round can be scaled, and the cracks grown again.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from railwear.profiles.rail_wear import SIDE_DEPTH, gauge_face
from railwear.simulation.cracks import Cracks, CrackSettings
from railwear.simulation.evolution import Round
from railwear.simulation.history import History
from railwear.simulation.request import Arrays, Request
from railwear.simulation.service import RailsInService, Service
from railwear.simulation.upkeep import PreventiveGrinding
from railwear.studies.register.course import along, continued, ground_per_tonne, on_knots, rows_in_use, shares

_GROUND_MM = np.arange(17.0)
_PLACE_STEP = 4  # of the rails' grid; wear and damage are smooth over many of them


@dataclass(frozen=True)
class SharedHistory(Request):
    """A service in one zone, whose result also has `rounds`, by round, side and place across the head.

    Its second axis holds the damage [-], the wear [m], and the depth [m] that grinding by 1 mm would take off.
    `ground_side` is the side wear [m] by row and side, had the rail been ground down by each of _GROUND_MM.
    """

    code = ("studies/line/shared.py",)

    service: Service

    def run(self) -> Arrays:
        rails = _RecordedRails(self.service)
        rails.run()
        return rails.arrays() | {"rounds": np.array(rails.rounds, "f4"), "ground_side": np.array(rails.ground_side)}


class _RecordedRails(RailsInService):
    def __init__(self, service: Service) -> None:
        super().__init__(service)
        self.rounds: list[np.ndarray] = []
        self.ground_side = [self._ground_side()]

    def after_round(self, done: Round) -> None:
        self.rounds.append(np.array([done.damage, done.depths, 1e-3 * self.rails.upward])[:, 0, :, ::_PLACE_STEP])
        self.ground_side.append(self._ground_side())
        super().after_round(done)

    def _ground_side(self) -> list[list[np.ndarray]]:
        found = []
        for side, unworn in enumerate(self.unworn):
            rail, level = self.rails.profile(0, side), unworn.z.min() + SIDE_DEPTH
            found.append([gauge_face(rail, level - 1e-3 * mm) - gauge_face(unworn, level) for mm in _GROUND_MM])
        return found


class Variant(NamedTuple):
    """A steel, by its wear and its damage over those in the history, and a regime of grinding."""

    wear_factor: float
    damage_factor: float
    grinding: PreventiveGrinding | None


def replayed_wear(history: History, side: int, variant: Variant) -> np.ndarray:
    """Rows of tonnes, side wear and vertical wear by traffic [mm] at the KNOTS of a `Course`."""
    rows, limits = rows_in_use(history, side), history.limits
    tonnes, tops = history.tonnes[rows] / variant.wear_factor, 1e3 * history.arrays["vertical"][rows, 0, side]
    ground = ground_per_tonne(variant.grinding) * tonnes
    faces = along(ground, _GROUND_MM, 1e3 * history.arrays["ground_side"][rows, side])
    in_use = slice(np.sum(np.maximum.accumulate(shares(faces, tops + ground, limits).max(axis=0)) < 1) + 1)
    return on_knots(tonnes[in_use], faces[in_use], tops[in_use], limits)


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
