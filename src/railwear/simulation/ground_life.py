"""A pair of rails until the first of them is worn out or cracked, with a record of what each grinding found and did."""

from dataclasses import dataclass, replace

import numpy as np

from railwear.profiles import Profile
from railwear.simulation.case import conicity_of
from railwear.simulation.evolution import Round
from railwear.simulation.request import Arrays, Request
from railwear.simulation.service import RailsInService, Service
from railwear.simulation.stability import decay
from railwear.wear.passage import SIDES

GRINDINGS = ("first", "later")
"""Those whose shapes are kept: of all that cut a rail, the first and the one in the middle."""

_NEAR = 5e-5  # m


@dataclass(frozen=True)
class GroundLife(Request):
    """A `service` of one zone, whose cracks grow at the rate of index `growth`.

    The result is the service's, which `History` reads, and by side: the `cuts` that took metal off; the summed
    `damage` and the mean `shakedown` index at each place of the grid; and for each of GRINDINGS the rows
    `<grinding>_<side>_before` and `_after` (y, z), and `_cracks` (y, crack depth, damage). `conicity` is of the
    traffic on the rails as those grindings left them, and `decay` of its oldest wheels after the later one.
    """

    service: Service
    growth: int

    def run(self) -> Arrays:
        rails = _VisitedRails(self.service, self.growth)
        rails.run()
        return rails.arrays() | {"growth": np.array(self.growth)} | rails.grinding_arrays()


@dataclass(frozen=True)
class _Visit:
    before: Profile
    after: Profile
    found: np.ndarray
    """Rows of y, crack depth and damage, on the grid."""


class _VisitedRails(RailsInService):
    def __init__(self, service: Service, growth: int) -> None:
        self._growth = growth
        self._visits: tuple[list[_Visit], list[_Visit]] = ([], [])
        super().__init__(service)
        self._damage, self._shakedown = np.zeros((2, *self.rails.inward.shape[1:]))

    def after_round(self, done: Round) -> None:
        self._damage += done.damage[0]
        for number, tonnes, passage in done.passages:
            flow = self.service.scenario.flows[number]
            index = passage.rail_fatigue[:, :: -1 if flow.reverse else 1, 1] / flow.run.vehicle.axles
            self._shakedown += tonnes * self.rails.from_bins(index)[0]
        super().after_round(done)
        cracked = self._deepest_cracks[self._growth].max() >= 1e-3 * self.service.cracks.limit_mm
        if cracked or not self.wearing.all():
            self.wearing = np.array([False, False])

    def grind_next(self) -> None:
        before, found = self.rails.inward, [self._as_it_is(side) for side in range(2)]
        super().grind_next()
        for side in np.flatnonzero((self.rails.inward != before).any(axis=(0, 2))).tolist():
            self._visits[side].append(replace(found[side], after=self._outline(side)))

    def _as_it_is(self, side: int) -> _Visit:
        rail, y = self._outline(side), self.rails.grid.outline(self.rails.inward[0, side])[0]
        cracks = self.cracks.depth[self._growth, 0, side], self.cracks.damage[self._growth, 0, side]
        return _Visit(rail, rail, np.array([y, *cracks]))

    def _outline(self, side: int) -> Profile:
        """The grid does not go round the field side, so there the ground top is joined to the original side."""
        rail, start = self.rails.profile(0, side), self.rails.start[side]
        field = np.arange(start.y.size) > start.z.argmin()
        outside = field & (rail.y > np.interp(rail.z, np.maximum.accumulate(start.z[field]), start.y[field]) + _NEAR)
        folded = field & (np.diff(rail.z, prepend=0) < -_NEAR)
        if not (outside | folded).any():
            return rail
        top = int(np.argmax(outside | folded))
        below = field & (start.z > rail.z[top - 1] + _NEAR) & (start.y > rail.y[top - 1] - 1e-3)
        below = np.arange(start.y.size) >= below.argmax()
        return replace(rail, y=np.r_[rail.y[:top], start.y[below]], z=np.r_[rail.z[:top], start.z[below]])

    def grinding_arrays(self) -> Arrays:
        arrays = {
            "cuts": np.array([len(visits) for visits in self._visits]),
            "damage": self._damage,
            "shakedown": self._shakedown / max(self.evolution.tonnes, 1.0),
        }
        flows, conicities = self.service.scenario.flows, []
        oldest_wheels = {flow.entry: flow.run for flow in flows}.values()
        for name, share in zip(GRINDINGS, (0, 0.5), strict=True):
            left, right = (self._visit(side, share) for side in range(2))
            for side, visit in zip(SIDES, (left, right), strict=True):
                arrays[f"{name}_{side}_before"] = np.array([visit.before.y, visit.before.z])
                arrays[f"{name}_{side}_after"] = np.array([visit.after.y, visit.after.z])
                arrays[f"{name}_{side}_cracks"] = visit.found
            conicities += [conicity_of(replace(flow.run, rails=(left.after, right.after))) for flow in flows]
        decays = [decay(replace(run, rails=(left.after, right.after))) for run in oldest_wheels]
        return arrays | {"conicity": np.array(conicities), "decay": np.array(decays)}

    def _visit(self, side: int, share: float) -> _Visit:
        """A rail that was never cut is shown as it started, with the cracks that it had at the end."""
        visits, start = self._visits[side], self.rails.start[side]
        return visits[int(share * len(visits))] if visits else replace(self._as_it_is(side), before=start, after=start)
