"""The line study. Its samples are the histories that the curves share; its conclusion is the plan."""

from pathlib import Path
from typing import Any

import numpy as np

from railwear.pipeline.simulated import SimulatedStudy
from railwear.pipeline.study import Output, Values
from railwear.simulation.history import History
from railwear.simulation.request import Arrays
from railwear.studies.alignment.measures import SIDE, paces
from railwear.studies.line.costs import example_note, read_costs
from railwear.studies.line.railway import Railway
from railwear.studies.line.sampling import shared_sites
from railwear.studies.line.settings import LineSettings
from railwear.studies.line.shared import SharedHistory
from railwear.studies.register.entries import BY_SIDE, PAST_NOTE, Conditions

PAGE_DATA = ".page.json"
"""Among the exports: the plan's tables, and what is drawn for each place."""

_NOTES = (
    "Each curve is simulated in the middle of its sharpest circle, and a rail is renewed over the whole curve. On a "
    "straight, the outer rail is the left one.",
    "Rails are renewed for wear and head checks only. Corrugation, squats, broken welds, wheel wear, noise and delays "
    "are not costed, so do not grind less on this evidence alone.",
    "The effects of grease, friction modifier and harder steel are estimates from few field figures.",
)


class LineStudy(SimulatedStudy[LineSettings]):
    """A design is a site, in the reference steel and never ground. A point stands for the nearest shared one."""

    searches = False

    def __init__(self, name: str, settings: LineSettings, results: Path, threads: int = 1) -> None:
        super().__init__(name, settings, results, threads)
        self.railway, self.costs = Railway(settings.simulation, self.cache), read_costs(settings.objective)
        self.sites = shared_sites(self.railway, settings.samples)
        self.variables = self.railway.feature_names
        self.outputs = {f"{rail}_pace": Output(f"{rail} rails used up in 100 years", True) for rail in BY_SIDE}
        features = np.array([self.railway.features(site) for site in self.sites])
        self._points = (features - features.min(axis=0)) / np.maximum(np.ptp(features, axis=0), 1e-9)

    @property
    def further_inputs(self) -> list[Path]:
        return [*self.railway.route.files, *self.railway.register.files]

    @property
    def sample_count(self) -> int:
        return len(self.sites)

    def points(self, first: int = 0, stop: int | None = None) -> np.ndarray:
        return self._points[first:stop]

    def _nearest(self, point: np.ndarray) -> int:
        return int(np.linalg.norm(self._points - point, axis=1).argmin())

    def request(self, point: np.ndarray) -> SharedHistory:
        return self.railway.shared_request(self.sites[self._nearest(point)])

    def describe(self, points: np.ndarray) -> dict[str, np.ndarray]:
        sites = [self.sites[self._nearest(point)] for point in points]
        names = ("radius_m", "cant_mm", "speed_km_h", "gradient_permille", "gauge_mm")
        return {name: np.array([getattr(site, name) for site in sites], float) for name in names} | {
            f"{rail}_lubrication": np.array([getattr(site.conditions.lubrication[side], "kind", "") for site in sites])
            for side, rail in enumerate(BY_SIDE)
        }

    def measure(self, arrays: Arrays) -> dict[str, float]:
        found = {rail: paces(History(arrays), SIDE[rail]) for rail in BY_SIDE}
        return {
            f"{rail}_pace": max(pace for end, pace in own.items() if not end.endswith("_cracks"))
            for rail, own in found.items()
        }

    @property
    def baseline(self) -> np.ndarray:
        """The most usual site."""
        return self._points[0]

    def objective(self, candidates: np.ndarray, values: Values) -> np.ndarray:
        """The rails that a site uses up."""
        return np.sum([values[name] for name in self.outputs], axis=0)

    def headline(self, summary: dict[str, Any]) -> dict[str, Any]:
        optimum = summary["optimum"]
        return {
            "annual_cost": {"baseline": optimum["baseline"], "planned": optimum["predicted"]},
            "check": optimum["check"],
        }

    def notes(self) -> list[str]:
        railway = self.railway
        return [
            *example_note(self.costs),
            PAST_NOTE.format(year=railway.register.year),
            *_NOTES,
            *railway.simulators[Conditions()].notes(),
            *dict.fromkeys(railway.register.notes),
            *(f"{railway.route.name}: {warning}" for warning in railway.route.warnings),
        ]
