"""Which targets, ground how often, give a curve's rails the longest life."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from railwear.errors import InputError
from railwear.pipeline.cache import Sample
from railwear.pipeline.simulated import SimulatedStudy
from railwear.pipeline.study import Output, Values
from railwear.simulation.cracks import CENTRAL, GROWTH_FACTORS
from railwear.simulation.history import History, Life
from railwear.simulation.operation import LONGEST_LIFE_YEARS
from railwear.simulation.request import Arrays, Request
from railwear.simulation.service import PEAKS
from railwear.simulation.stability import hunting_share
from railwear.studies.grinding.choice import typical
from railwear.studies.grinding.settings import GrindingSettings
from railwear.studies.grinding.simulation import VARIABLES, GrindingPlan, LifeSimulator
from railwear.wear.passage import SIDES

TRADE_OFFS = {
    "worn_mm2_per_mt": "worn off [mm\N{SUPERSCRIPT TWO} per Mt]",
    "damage_per_mt": "peak fatigue damage per Mt",
    "ground_mm2_per_mt": "ground off [mm\N{SUPERSCRIPT TWO} per Mt]",
}
GROWTHS = range(len(GROWTH_FACTORS))
CRACK_ROOM = "room for faster cracks"
"""A constraint that only steers the search, which runs at the central growth. Finalists meet the faster cracks."""

_CRACK_SHARE = 1 / 3  # [E] of their limit, at the central growth: the fastest cracks then stay below it
_MOST_FURTHER_INTERVALS = 2
_LEAST = 1e-3  # keeps logarithms finite
_OTHER_RAIL = 0.1  # its weight in the objective, so that it is not ground more than helps the first
_USUAL_PEAK = 0.9  # the quantile over a life's passages; their greatest would grow with the length of the life


def first_end(arrays: Arrays) -> tuple[int, Life]:
    """The side that goes first, and its life. If both outlast the simulation, that has its tonnes and no limit."""
    history = History(arrays)
    lives = [history.life(side, int(arrays["growth"])) for side in range(2)]
    side = int(lives[1].tonnes < lives[0].tonnes)
    return side, lives[side]._replace(tonnes=min(lives[side].tonnes, history.longest))


def life_mt(sample: Sample) -> float:
    """A run that failed counts as next to no life."""
    return _LEAST if sample.failure else max(first_end(sample.arrays)[1].tonnes / 1e6, _LEAST)


class GrindingStudy(SimulatedStudy[GrindingSettings]):
    def __init__(self, name: str, settings: GrindingSettings, results: Path, threads: int = 1) -> None:
        super().__init__(name, settings, results, threads)
        self.simulator = LifeSimulator(settings.simulation, self.cache)
        self.variables = list(VARIABLES)
        supporting = [*TRADE_OFFS, "crack_mm", "conicity", "safety_share", "hunting_share"]
        self.outputs = {"objective": Output("rail lives used in 100 Mt", logarithmic=True)} | {
            name: Output(name, logarithmic=True, supporting=True) for name in supporting
        }

    def describe(self, points: np.ndarray) -> dict[str, np.ndarray]:
        return self.simulator.design(points)

    def plan(self, point: np.ndarray) -> GrindingPlan:
        return GrindingPlan(point, self.settings.simulation.grinding.cut)

    def request(self, point: np.ndarray) -> Request:
        return self.simulator.request(self.plan(point), CENTRAL)

    def lives(self, plans: Sequence[GrindingPlan], growths: Sequence[int], draws: Sequence[int] = (0,)) -> np.ndarray:
        """Samples by plan, rate of crack growth and draw.

        Draw 0 is the one that is searched. Every other has irregularities and errors of its own at each rate.
        """
        cases = [(growth, draw and draw * len(GROWTHS) + growth) for growth in growths for draw in draws]
        samples = self.cache.get_all(self.simulator.request(plan, *case) for plan in plans for case in cases)
        return np.reshape(np.array(samples, object), (len(plans), len(growths), len(draws)))

    def measure(self, arrays: Arrays) -> dict[str, float]:
        history, growth, (first, life) = History(arrays), int(arrays["growth"]), first_end(arrays)
        mt, sides = max(life.tonnes / 1e6, _LEAST), range(2)
        used = [np.interp(life.tonnes, history.tonnes, history.limit_shares(s, growth)[:-1].max(axis=0)) for s in sides]
        lost = sum(history.at("area", side, life.tonnes)[0] - arrays["area"][0, 0, side] for side in sides)
        ground = sum(history.at("ground", side, life.tonnes)[0] for side in sides)
        measures = {
            "objective": 100 * (1 + _OTHER_RAIL * used[1 - first]) / mt,
            "life_mt": mt,
            **{f"{name}_limit_used_pct": 100 * used[side] for side, name in enumerate(SIDES)},
            **{f"{name}_grindings": arrays["cuts"][side] for side, name in enumerate(SIDES)},
            "worn_mm2_per_mt": max(1e6 * (lost - ground) / mt, _LEAST),
            "damage_per_mt": max(1e6 * arrays["damage"].max() / max(history.tonnes[-1], 1), _LEAST),
            "ground_mm2_per_mt": max(1e6 * ground / mt, _LEAST),
            "crack_mm": max(_LEAST, *(1e3 * history.crack(side, life.tonnes, growth) for side in sides)),
            "shakedown_index": arrays["shakedown"].max(),
            "conicity": max(np.nan_to_num(arrays["conicity"]).max(), _LEAST),
            "safety_share": self._safety_share(history),
            "hunting_share": hunting_share(arrays["decay"]),
        }
        return {name: float(value) for name, value in measures.items()}

    def _safety_share(self, history: History) -> float:
        movements = self.simulator.stock.movements
        passages = [history.peaks(entry) for entry in range(len(movements))]
        peaks = {name: np.array([np.quantile(met[name], _USUAL_PEAK) for met in passages]) for name in PEAKS}
        return self.settings.objective.safety.worst_share(peaks, [each.vehicle for each in movements])

    @cached_property
    def regrinding_scan(self) -> tuple[list[GrindingPlan], np.ndarray]:
        """Plans that grind the whole head to the new rail, across the intervals; and their lives by growth [Mt].

        Where an end of the range lasts longest, the scan goes on beyond it.
        """
        count = self.settings.objective.baseline_intervals
        intervals = np.geomspace(*self.settings.simulation.grinding.interval_mt, count).tolist()
        factor = intervals[1] / intervals[0]
        while True:
            plans = [GrindingPlan(self.simulator.new_profile(interval), "whole_head") for interval in intervals]
            samples = self.lives(plans, GROWTHS)[..., 0]
            if all(sample.failure for sample in samples.flat):
                raise InputError(f"on the new profile {samples[0, 0].failure}; check the vehicles, speeds and track")
            lives = np.vectorize(life_mt)(samples)
            best = int(typical(lives, axis=1).argmax())
            is_ground_again = intervals[best] < lives[best].max()
            if 0 < best < len(plans) - 1 or not is_ground_again or len(plans) >= count + _MOST_FURTHER_INTERVALS:
                return plans, lives
            intervals = [*intervals, factor * intervals[-1]] if best else [intervals[0] / factor, *intervals]

    @property
    def regrinding(self) -> GrindingPlan:
        """The baseline: the one of those that lasts longest over the range of growth."""
        plans, lives = self.regrinding_scan
        return plans[typical(lives, axis=1).argmax()]

    @property
    def baseline(self) -> np.ndarray:
        """The search starts from the baseline's shape and interval, cut as the designs are."""
        return np.clip(self.regrinding.point, 0, 1)

    def objective(self, candidates: np.ndarray, values: Values) -> np.ndarray:
        return values["objective"]

    @cached_property
    def _ceilings(self) -> dict[str, float]:
        """A design need not be better than regrinding is."""
        limits = {"conicity": self.settings.objective.max_conicity, "safety_share": 1, "hunting_share": 1}
        ran = [self.measure(s.arrays) for s in self.lives([self.regrinding], GROWTHS).flat if not s.failure]
        return {name: max(limit, *(row[name] for row in ran)) for name, limit in limits.items()}

    def constraints(self, candidates: np.ndarray, values: Values) -> dict[str, np.ndarray]:
        names = {"conicity": "conicity", "safety_share": "safety limits", "hunting_share": "hunting"}
        excesses = {names[name]: values[name] / ceiling - 1 for name, ceiling in self._ceilings.items()}
        return excesses | {
            CRACK_ROOM: values["crack_mm"] / (_CRACK_SHARE * self.settings.simulation.cracks.limit_mm) - 1
        }

    def headline(self, summary: dict[str, Any]) -> dict[str, Any]:
        return {name: summary["optimum"][name] for name in ("life_mt", "life_years")}

    def notes(self) -> list[str]:
        simulation, simulator = self.settings.simulation, self.simulator
        grinding, cracks = simulation.grinding, simulation.cracks
        found = [
            simulation.wear.note,
            "The default fatigue laws and wear limits are recalled, not checked against their sources. Cracks deepen "
            f"by {cracks.growth_mm:g} mm for each damage of 1 at the central rate. These are assumptions: the damaged "
            f"layer is {cracks.layer_mm:g} mm deep, a crack of {cracks.limit_mm:g} mm ends the rail's life, and a "
            f"grinding goes {grinding.least_depth_mm:g} mm below the surface or a crack's root and misses its shape "
            f"by up to {grinding.tolerance_mm:g} mm.",
            "Life counts from today, when the rails are taken to have no cracks, until the first of the two must be "
            f"renewed. Years are at {simulator.tonnage.a_year / 1e6:.3g} Mt a year today, from the trains or the "
            f"timetable. No life is followed beyond {LONGEST_LIFE_YEARS} years.",
        ]
        if grinding.worn_for_mt:
            found.append(
                f"The rails are synthetic: they were worn by {grinding.worn_for_mt:g} Mt of simulated traffic."
            )
        found += [note for rail in simulator.found for note in rail.notes]
        return list(dict.fromkeys([*found, *simulator.stock.notes()]))
