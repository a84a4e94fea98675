"""Rails in service: the one driver of an evolution, until a tonnage has passed or both rails are worn out."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np

from railwear.simulation.cracks import Cracks, CrackSettings
from railwear.simulation.evolution import Evolution, Round, Scenario
from railwear.simulation.limits import WearLimits
from railwear.simulation.removal import Pair
from railwear.simulation.request import Arrays, Request
from railwear.simulation.upkeep import Upkeep

PEAKS = (
    "peak_y_over_q",
    "peak_unloading",
    "peak_axle_force_kn",
    "peak_body_lateral_m_s2",
    "peak_body_vertical_m_s2",
    "peak_pressure_mpa",
    "sustained_pressure_mpa",
)
"""The indices that are kept of every passage."""

_OUTLINE_STEP = 8  # every so many points of a worn profile are stored
_PASSAGES_PER_E_FOLD = 24  # of the tonnage, so that a life of any length rests on many irregularities
_FINEST_SHARE = 1 / 400  # of the longest service, for one passage


@dataclass(frozen=True)
class Service(Request):
    """Traffic until `tonnes` have passed, in at least `least_steps` passages, and then on until `longest`.

    A rail that reaches a limit of wear stops there. It would be renewed again and again, so the other rail goes on
    beside one that is half worn. Cracks stop nothing: the history shows when they would have. `History` reads the
    result.
    """

    scenario: Scenario
    tonnes: float
    limits: WearLimits = field(default_factory=WearLimits)
    longest: float = 0.0
    least_steps: int = 48
    unworn: Pair | None = None
    """From which wear counts, if the rails do not start new."""
    cracks: CrackSettings = field(default_factory=CrackSettings)
    upkeep: Upkeep | None = None
    all_outlines: bool = False
    """Keep every zone's outlines after every round, and not only the middle zone's after `tonnes`."""

    def run(self) -> Arrays:
        rails = RailsInService(self)
        rails.run()
        return rails.arrays()


class RailsInService:
    """The state of a `Service` as it runs."""

    def __init__(self, service: Service) -> None:
        self.service, self.evolution = service, Evolution(service.scenario)
        self.rails = self.evolution.rails
        self.unworn = service.unworn or self.rails.start
        self.cracks = Cracks.none(self.rails.inward.shape)
        self.wearing = np.array([True, True])
        self.grindings = [0, 0]
        self._ground = np.zeros(self.rails.inward.shape[:2])  # area by zone and side
        self._deepest_cracks = self.cracks.depth.max(axis=3)
        self._half_worn = self.rails.inward.copy()
        self._rows: dict[str, list[np.ndarray]] = defaultdict(list)
        self._record()
        self._grind_all_due(0.0)

    def run(self) -> None:
        service, flows = self.service, len(self.service.scenario.flows)
        self._run_until(service.tonnes, lambda: service.tonnes * flows / service.least_steps)
        self._run_until(
            service.longest,
            lambda: flows * max(self.evolution.tonnes / _PASSAGES_PER_E_FOLD, _FINEST_SHARE * service.longest),
        )

    def arrays(self) -> Arrays:
        found = {name: np.array(rows) for name, rows in self._rows.items()}
        if not self.service.all_outlines:
            found["outlines"] = found["outlines"][-1:]
        service, limits = self.service, self.service.limits
        stated = {
            "edges": service.scenario.zones.track_edges,
            "horizon": service.tonnes,
            "longest": max(service.longest, service.tonnes),
            "limits_mm": [limits.total_mm, limits.vertical_mm, limits.side_mm, service.cracks.limit_mm],
            "simulated": self.evolution.simulated,
        }
        return found | {name: np.array(value) for name, value in stated.items()}

    def _run_until(self, tonnes: float, longest_round: Callable[[], float]) -> None:
        evolution, upkeep = self.evolution, self.service.upkeep
        while self.wearing.any() and evolution.tonnes < tonnes * (1 - 1e-9):
            stop = min(tonnes, self._next_grinding()[0]) if upkeep and upkeep.reshapes else tonnes
            self.after_round(evolution.advance(stop - evolution.tonnes, longest_round(), self.wearing.tolist()))

    def after_round(self, done: Round) -> None:
        """Grow the cracks, grind where that has fallen due, and record."""
        upkeep, end = self.service.upkeep, self.evolution.tonnes
        reached = end - done.tonnes
        # A grinding that keeps the shape need not end a round: only the cracks have to be followed to its day.
        while upkeep and not upkeep.reshapes and (due := self._next_grinding()[0]) < end:
            self._grow_cracks(done, due - reached)
            self.grind_next()
            reached = due
        self._grow_cracks(done, end - reached)
        for flow, tonnes, passage in done.passages:
            indices = passage.indices.summary() | {"sustained_pressure_mpa": passage.indices.sustained_pressure_mpa}
            self._rows["passages"].append(
                np.array([self.service.scenario.flows[flow].entry, tonnes, *(indices[name] for name in PEAKS)])
            )
        self._record()
        self._grind_all_due(end)

    def _grow_cracks(self, done: Round, tonnes: float) -> None:
        if self.service.scenario.fatigue:
            share = tonnes / done.tonnes
            self.cracks = self.cracks.after_traffic(share * done.damage, share * done.depths, self.service.cracks)
            self._deepest_cracks = np.maximum(self._deepest_cracks, self.cracks.depth.max(axis=3))

    def _next_grinding(self) -> tuple[float, int]:
        """Its tonnes and its side."""
        upkeep = self.service.upkeep
        due = [(upkeep.due(side, self.grindings[side]), side) for side in range(2) if upkeep and self.wearing[side]]
        return min(due, default=(np.inf, 0))

    def _grind_all_due(self, tonnes: float) -> None:
        while self._next_grinding()[0] <= tonnes * (1 + 1e-9):
            self.grind_next()
            self._record()

    def grind_next(self) -> None:
        """Grind the rail that falls due first."""
        upkeep, side = self.service.upkeep, self._next_grinding()[1]
        assert upkeep
        before = self.rails.lost_area
        depths = upkeep.grind(self.rails, self.cracks, side, self.grindings[side])
        self.cracks = self.cracks.after_grinding(depths, self.service.cracks)
        self._ground = self._ground + (self.rails.lost_area - before)
        self.grindings[side] += 1
        if upkeep.reshapes and depths.any():
            self.evolution.run_in(side)

    def _record(self) -> None:
        wear = self.rails.measure(self.unworn)
        row = wear._asdict() | {"deepest": self.rails.deepest(self.unworn), "ground": self._ground}
        row["cracks"] = self._deepest_cracks
        zones, everywhere = self.rails.stations.size, self.service.all_outlines
        if everywhere or self.evolution.tonnes <= self.service.tonnes * (1 + 1e-9):
            row["outlines"] = self._outlines(range(zones) if everywhere else [zones // 2])
        for name, values in row.items():
            if self._rows[name]:  # a rail that is worn out keeps its last figures
                wearing = self.wearing[:, None, None] if name == "outlines" else self.wearing
                values = np.where(wearing, values, self._rows[name][-1])
            self._rows[name].append(values)
        self._rows["tonnes"].append(np.array(self.evolution.tonnes))

        used = self.service.limits.used(wear).max(axis=0)
        self._half_worn[:, used <= 0.5] = self.rails.inward[:, used <= 0.5]
        if (ended := self.wearing & (used >= 1)).any():
            self.wearing = self.wearing & ~ended
            self.rails.move_to(np.where(ended[:, None], self._half_worn, self.rails.inward))

    def _outlines(self, zones: Iterable[int]) -> np.ndarray:
        """By zone, side, y or z, and point."""
        count = self.rails.start[0].y.size // _OUTLINE_STEP
        rails = [[self.rails.profile(zone, side) for side in range(2)] for zone in zones]
        kept = [np.linspace(0, rail.y.size - 1, count).astype(int) for rail in self.rails.start]
        return np.array([[(rail.y[k], rail.z[k]) for rail, k in zip(pair, kept, strict=True)] for pair in rails], "f4")
