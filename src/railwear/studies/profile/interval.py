"""One grinding interval: rails that start as the grinder left them, and wear under the traffic until it comes back."""

from dataclasses import dataclass, replace

import numpy as np

from railwear.contact.surfaces import scan_axes
from railwear.profiles import Profile
from railwear.simulation.case import conicity_of
from railwear.simulation.evolution import Flow, Round
from railwear.simulation.request import Arrays, Request
from railwear.simulation.service import RailsInService, Service
from railwear.studies.profile.measures import by_entry, passage_figures
from railwear.studies.profile.scatter import Scatter, scattered_rails


@dataclass(frozen=True)
class GrindingInterval(Request):
    """A `service` on one design's rails, with the scatter of a real line.

    Its result has, by zone and side, the `deepest` wear [m] and the lost `area` [m2]; each zone's `share` of the
    track; the mean `rail_wear` [m] by side on `arc`; and the `passage_figures` of each entry of the traffic,
    with the `conicity` of its wheel `as_given` and the highest `worn_conicity` of its fleet. Its pressures are
    those on the freshly ground rails, but for `interval_pressure_mpa`.
    """

    code = tuple(f"studies/profile/{name}.py" for name in ("interval", "measures", "scatter"))

    service: Service
    as_given: list[Flow]
    unground: Profile
    scatter: Scatter
    fresh: int
    arc: np.ndarray

    def run(self) -> Arrays:
        scenario = self.service.scenario
        laid, zones = scenario.flows[0].run.rails[0], scenario.zones
        own = scattered_rails(laid, self.unground, self.scatter, zones.stations.size, self.fresh)
        tally = _Tally(replace(self.service, scenario=replace(scenario, own_rails=own)))
        tally.run()
        grid, share = tally.rails.grid, np.diff(zones.track_edges) / np.ptp(zones.track_edges)
        across = np.maximum.accumulate(scan_axes(laid.y - grid.origin_y, laid.z)[0])
        places = np.interp(self.arc, self.unground.arc, across)
        mean = np.tensordot(share, tally.depths, 1)
        worn_conicity = np.zeros(len(self.as_given))
        for flow in scenario.flows:
            worn_conicity[flow.entry] = max(worn_conicity[flow.entry], conicity_of(flow.run))
        # The first round meets the rails as they were ground, whatever the size of the steps.
        as_ground, figures = by_entry(tally.passages[: len(scenario.flows)]), by_entry(tally.passages)
        return figures | {
            "interval_pressure_mpa": figures["mean_pressure_mpa"],
            "mean_pressure_mpa": as_ground["mean_pressure_mpa"],
            "peak_pressure_mpa": as_ground["peak_pressure_mpa"],
            "deepest": tally.depths.max(axis=2),
            "area": grid.step * (tally.depths / tally.rails.cosine).sum(axis=2),
            "share": share,
            "conicity": np.array([conicity_of(flow.run) for flow in self.as_given]),
            "worn_conicity": worn_conicity,
            "rail_wear": np.array([np.interp(places, grid.across, side, 0, 0) for side in mean]),
        }


class _Tally(RailsInService):
    """Adds up the wear since the grinding, and keeps what each passage did to the wheels."""

    def __init__(self, service: Service) -> None:
        super().__init__(service)
        self.depths = np.zeros_like(self.rails.inward)
        self.passages: list[tuple[int, float, Arrays]] = []

    def after_round(self, done: Round) -> None:
        super().after_round(done)
        self.depths += done.depths
        for number, tonnes, passage in done.passages:
            flow = self.service.scenario.flows[number]
            self.passages.append((flow.entry, tonnes, passage_figures(passage, flow.run.wheel)))
