"""What the simulation gives for each reading, under one pair of scales."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from railwear.errors import InputError
from railwear.simulation.history import History, first_reached
from railwear.simulation.limits import WearLimits
from railwear.simulation.service import Service
from railwear.simulation.upkeep import PreventiveGrinding
from railwear.studies.alignment.measures import SIDE
from railwear.studies.alignment.simulation import CurveSimulator
from railwear.studies.register.entries import Simulators
from railwear.tasks.calibration.measured import GAUGE_ERROR_MM, Measured
from railwear.tasks.calibration.sites import MeasuredCurve

REACH = 1.5
"""Times its tonnage, as far as each reading is followed."""

_CUT_MM = 0.1  # [E] of one grinding, where only the sum is known
_WIDEST_LIMITS_MM = {"side_mm": 20, "vertical_mm": 15, "total_mm": 25}
_LONGEST_LEAD = 10  # times the tonnage between the visits: the most that is first tried before the first visit


class Growth(NamedTuple):
    """One reading's wear by traffic [mm], against a factor on its tonnage."""

    factors: np.ndarray
    wear_mm: np.ndarray


@dataclass(frozen=True)
class TrialWear:
    """Wear depends on a factor common to both scales as it does on the tonnage, so one history serves each factor."""

    top_scale: float
    face_scale: float
    growths: list[Growth]

    def wear_mm(self, factors: np.ndarray) -> np.ndarray:
        """By reading and factor. None may exceed REACH."""
        return np.maximum([np.interp(factors, *growth) for growth in self.growths], 0)


def ground_mm(readings: pd.DataFrame, regime: PreventiveGrinding | None) -> pd.Series:
    """The depth that grinding adds to each reading: as stated, or else by the regime."""
    by_regime = regime.depth_mm * _grindings(readings["tonnes"].to_numpy(), regime) if regime else 0.0
    return readings["ground_mm"].fillna(pd.Series(by_regime, readings.index)).where(readings["part"] != "side", 0.0)


class SiteHistories:
    """Simulates the measured curves. `done` is called once for each of them in each trial."""

    def __init__(self, measured: Measured, simulators: Simulators, at_middle: bool, done: Callable[[], object]) -> None:
        self._sites, self._cache, self._at_middle, self._done = measured.sites, simulators.cache, at_middle, done
        self._readings = [own for _, own in measured.readings.groupby("site")]
        self._simulators = [simulators[site.entry.conditions] for site in self._sites]
        self._services = list(map(_service, self._sites, self._readings, self._simulators))

    def trial(self, top_scale: float, face_scale: float) -> TrialWear:
        """A history that is too short to hold a rail's first visit and the traffic since is run again, for longer."""
        scales = {"top_scale": top_scale, "face_scale": face_scale}
        pending = {
            number: replace(
                service, scenario=replace(service.scenario, wear=service.scenario.wear.model_copy(update=scales))
            )
            for number, service in enumerate(self._services)
        }
        found: dict[int, list[Growth]] = {}
        while pending:
            samples = self._cache.get_all(pending.values(), (lambda: None) if found else self._done)
            services, pending = pending, {}
            for (number, service), sample in zip(services.items(), samples, strict=True):
                if sample.failure:
                    raise InputError(
                        f"curve {self._sites[number].name}: {sample.failure}; check its geometry and speed, "
                        "or leave it out"
                    )
                found[number], is_short = self._growths(History(sample.arrays), service, self._readings[number])
                if is_short and service.tonnes < self._simulators[number].longest:
                    pending[number] = replace(service, tonnes=2 * service.tonnes)
        return TrialWear(top_scale, face_scale, [growth for number in sorted(found) for growth in found[number]])

    def _growths(self, history: History, service: Service, readings: pd.DataFrame) -> tuple[list[Growth], bool]:
        """In the readings' order. Each rail starts where its history has the wear of its first visit."""
        growths, is_short = {}, False
        for rail, own in readings.groupby("rail"):
            side, span = SIDE[str(rail)], REACH * own["tonnes"].max()
            wear, start = _at_the_gauge(history, side, self._at_middle), 0.0
            first = own.groupby("part")["first_mm"].first()
            if first.sum() > 0:
                start = first_reached(history.tonnes, sum(wear[part] for part in first.index) / first.sum())
                is_short |= start + span > history.horizon and np.isinf(history.worn_out(side))
                start = min(start if np.isfinite(start) else history.worn_out(side) - span, history.horizon - span)
                start = max(start, 0.0)
            ground = _ground_in(history, side, service)
            for index, part, tonnes in zip(own.index, own["part"], own["tonnes"], strict=True):
                by_traffic = wear[part] - ground * (part != "side")
                growths[index] = Growth(
                    (history.tonnes - start) / tonnes, by_traffic - np.interp(start, history.tonnes, by_traffic)
                )
        return [growths[index] for index in readings.index], is_short


def _service(site: MeasuredCurve, readings: pd.DataFrame, simulator: CurveSimulator) -> Service:
    """Without cracks, which do not change the wear, and with limits that lie beyond the readings."""
    service = simulator.request(site.stretch, whole_life=False)
    latest = readings[readings["tonnes"] == readings["tonnes"].max()]
    lead = latest["first_mm"].sum() / max((latest["measured_mm"] - latest["first_mm"]).sum(), GAUGE_ERROR_MM)
    beyond = 1.3 * float(readings["measured_mm"].max())
    limits = {name: min(max(getattr(service.limits, name), beyond), most) for name, most in _WIDEST_LIMITS_MM.items()}
    return replace(
        service,
        scenario=replace(service.scenario, fatigue=None),
        tonnes=float(REACH * latest["tonnes"].max() * (1 + min(lead, _LONGEST_LEAD))),
        longest=0.0,
        limits=WearLimits.model_validate(limits),
        upkeep=_regime(readings, simulator.settings.grinding),
    )


def _regime(readings: pd.DataFrame, usual: PreventiveGrinding | None) -> PreventiveGrinding | None:
    """Stated metal is ground off in even steps. The outer rail's counts, since it moves the side wear too."""
    stated = readings.dropna(subset="ground_mm").sort_values(["rail", "tonnes"])
    if stated.empty:
        return usual
    mm_per_mt = 1e6 * float(stated["ground_mm"].iloc[-1] / stated["tonnes"].iloc[-1])
    if mm_per_mt < _CUT_MM / 1000:
        return None
    return PreventiveGrinding(interval_mt=max(_CUT_MM / mm_per_mt, 1), depth_mm=min(max(_CUT_MM, mm_per_mt), 2))


def _grindings(tonnes: np.ndarray, regime: PreventiveGrinding) -> np.ndarray:
    return np.floor(tonnes / (1e6 * regime.interval_mt) + 1e-6)


def _ground_in(history: History, side: int, service: Service) -> np.ndarray:
    """By row, the depth [mm] that has been ground off the top. A row may precede a grinding at its own tonnage."""
    if not isinstance(service.upkeep, PreventiveGrinding):
        return np.zeros(history.tonnes.size)
    follows_one = np.diff(history.arrays["ground"][:, 0, side], prepend=0) > 0
    return service.upkeep.depth_mm * np.maximum.accumulate(follows_one * _grindings(history.tonnes, service.upkeep))


def _at_the_gauge(history: History, side: int, at_middle: bool) -> dict[str, np.ndarray]:
    """By part and row, one rail's wear [mm] in mid-curve or, as `predict` gives it, where W is greatest."""
    lateral, vertical = (1e3 * history.arrays[name][..., side] for name in ("side", "vertical"))
    total, edges = lateral / 2 + vertical, history.arrays["edges"]
    zones = np.searchsorted(edges, edges[[0, -1]].mean()) - 1 if at_middle else total.argmax(axis=1)
    places = np.arange(len(total)), zones
    return {"side": lateral[places], "vertical": vertical[places], "wear": total[places]}
