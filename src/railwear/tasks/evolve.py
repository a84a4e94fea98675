"""The rails of a case, worn over a tonnage: wear, profiles and lives."""

import math
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from railwear.errors import InputError
from railwear.files.scratch import scratch_folder
from railwear.pipeline.cache import Cache, Sample
from railwear.pipeline.case_service import case_service, case_wheels, case_zones, flows_of, in_the_field, is_aged
from railwear.pipeline.progress import Progress, no_progress
from railwear.pipeline.provenance import provenance
from railwear.profiles import Profile
from railwear.simulation.case import Case, CaseSource, load_case, notes, prepare_run
from railwear.simulation.cracks import CENTRAL
from railwear.simulation.evolution import Round
from railwear.simulation.history import History
from railwear.simulation.request import Arrays, Request
from railwear.simulation.service import RailsInService, Service
from railwear.studies.alignment.danger import PRESSURE_QUANTILE, SAFETY_QUANTILE
from railwear.studies.config import RESULTS
from railwear.tasks.simulate import safety_figures, yielding
from railwear.track import sample_alignment
from railwear.wear.passage import SIDES, RunFailed

MAX_TONNAGE_MT = 100_000
_WORK_EXPONENT = 0.7  # [E] of the tonnage: the steps on new rails are short
_SNAPSHOTS = 5  # equal steps of the tonnage at which `profiles` holds the outlines


@dataclass(frozen=True)
class WornTrack:
    """What `evolve` gives. A rail is followed until its worst section reaches a limit of wear, and no further."""

    case: Case = field(repr=False)
    """With the defaults of an evolution filled in."""
    history: History = field(repr=False)
    assumptions: list[str] = field(repr=False)

    @cached_property
    def sections(self) -> pd.DataFrame:
        """The stretches of track that each have one cross-section. `radius_m` is that in their middle."""
        edges = self.history.arrays["edges"]
        curvature = sample_alignment(self.case.track, (edges[:-1] + edges[1:]) / 2)[0]
        return pd.DataFrame(
            {
                "section": np.arange(curvature.size),
                "from_m": edges[:-1],
                "to_m": edges[1:],
                "radius_m": 1 / np.where(curvature == 0, np.nan, np.abs(curvature)),
                "outer_rail": np.select([curvature > 0, curvature < 0], SIDES, ""),
            }
        )

    @cached_property
    def wear(self) -> pd.DataFrame:
        """A row for each tonnage [Mt], rail and section. `wear_mm` is W, the vertical wear and half the side wear."""
        tables = [
            self._wear_at(side, tonnes)
            for side in range(2)
            for tonnes in np.unique([*np.minimum(self.history.tonnes, self._end(side)), *self.snapshots(side)])
        ]
        return pd.concat(tables).sort_values(["tonnage_mt", "rail", "section"], ignore_index=True)

    @cached_property
    def profiles(self) -> pd.DataFrame:
        """Each section's outline at every fifth of the tonnage: `y_mm` from the track's centre line, `z_mm` down."""
        tables = []
        for side, rail in enumerate(SIDES):
            for tonnes in self.snapshots(side):
                y, z = 1e3 * self._outlines(side, tonnes).transpose(1, 0, 2)
                section = np.repeat(np.arange(len(y)), y.shape[1])
                place = {"tonnage_mt": tonnes / 1e6, "rail": rail, "section": section}
                tables.append(pd.DataFrame(place | {"y_mm": y.ravel(), "z_mm": z.ravel()}))
        return pd.concat(tables).sort_values("tonnage_mt", kind="stable", ignore_index=True)

    @cached_property
    def lives(self) -> pd.DataFrame:
        """For each rail, its `life_mt`, the `limit` that ends it, and its worst section as it is in the end.

        A rail that outlasts the tonnage has a life of infinity and no limit.
        """
        rows = []
        for side, rail in enumerate(SIDES):
            life, last = self.history.life(side), self._wear_at(side, self._end(side))
            worst = last.iloc[self.worst_section(side)].to_dict() | {"crack_mm": last["crack_mm"].max()}
            rows.append({"rail": rail, "life_mt": life.tonnes / 1e6, "limit": life.limit} | worst)
        return pd.DataFrame(rows)

    @cached_property
    def summary(self) -> dict[str, Any]:
        """As summary.json. A life is None beyond the tonnage. The `indices` are exceeded by one passage in ten."""
        run, peaks = prepare_run(self.case), self.history.peaks(0)
        indices = {name: float(np.quantile(values, SAFETY_QUANTILE)) for name, values in peaks.items() if values.size}
        pressure_mpa = float(np.quantile(peaks["sustained_pressure_mpa"], PRESSURE_QUANTILE)) if indices else 0.0
        rails = self.lives.set_index("rail").replace(np.inf, None)
        return {
            "outcome": "completed",
            "tonnage_mt": self.history.horizon / 1e6,
            "simulated_s": float(self.history.arrays["simulated"]),
            "rails": rails.to_dict("index"),
            **safety_figures(self.case, run, indices),
            "notes": [self.case.wear.note, *yielding(self.case, pressure_mpa), *self.assumptions, *notes(run)],
            "provenance": provenance(self.case),
        }

    def profile(self, rail: str, tonnage_mt: float = math.inf, section: int | None = None) -> Profile:
        """One rail's outline, by default at its worst section in the end. A case takes it as its `rail`."""
        if rail not in SIDES:
            raise InputError(f"rail {rail!r}: choose left or right")
        side = SIDES.index(rail)
        tonnes = min(1e6 * tonnage_mt, self._end(side))
        y, z = self._outlines(side, tonnes)[self.worst_section(side) if section is None else section]
        outline = Profile.from_points(f"{rail} rail after {tonnes / 1e6:.4g} Mt", "rail", y - y.mean(), z)
        return replace(outline, inclination=None)

    def worst_section(self, side: int) -> int:
        """The one that ends nearest to a limit of wear."""
        return int(self.history.limits.used(self.history.wear(side, self._end(side))).argmax())

    def snapshots(self, side: int) -> np.ndarray:
        """The tonnes of one rail's `profiles`."""
        return np.unique(np.minimum(np.linspace(0, self.history.horizon, _SNAPSHOTS + 1), self._end(side)))

    def _end(self, side: int) -> float:
        return min(self.history.worn_out(side), self.history.horizon)

    def _outlines(self, side: int, tonnes: float) -> np.ndarray:
        """By section, y or z, and point [m]."""
        outlines = self.history.arrays["outlines"][:, :, side]
        row, share = divmod(np.interp(tonnes, self.history.tonnes, np.arange(len(outlines))), 1)
        before, after = outlines[[int(row), min(int(row) + 1, len(outlines) - 1)]].astype(float)
        return before + share * (after - before)

    def _wear_at(self, side: int, tonnes: float) -> pd.DataFrame:
        history, sections, rail = self.history, self.sections, SIDES[side]
        wear, outer = history.wear(side, tonnes), sections["outer_rail"].to_numpy()
        cracks = history.arrays["cracks"][:, CENTRAL, :, side]
        return pd.DataFrame(
            {
                "tonnage_mt": tonnes / 1e6,
                "rail": rail,
                **{name: sections[name] for name in ("section", "from_m", "to_m")},
                "position": np.select([outer == "", outer == rail], ["straight", "outer"], "inner"),
                "side_mm": 1e3 * wear.side,
                "vertical_mm": 1e3 * wear.vertical,
                "wear_mm": 1e3 * wear.total,
                "area_mm2": 1e6 * wear.area,
                "deepest_mm": 1e3 * history.at("deepest", side, tonnes),
                "crack_mm": [1e3 * np.interp(tonnes, history.tonnes, column) for column in cracks.T],
            }
        )


def evolve(
    case: CaseSource,
    tonnage_mt: float,
    overrides: Mapping[str, Any] | None = None,
    *,
    results: str | Path | None = None,
    progress: Progress = no_progress,
) -> WornTrack:
    """Wear the rails of one track under a case's vehicle, and follow their shape, wear and cracks.

    A passage is simulated, its wear is scaled up to a step of tonnage and taken off, and the next passage meets the
    worn rails [1]_. Where the case is silent, the wheels, friction, irregularity and time step are those of `predict`.

    Parameters
    ----------
    case : path, dict or Case
        See `load_case`. A worn `rail` needs `new_rail`, from which its wear then counts.
    tonnage_mt : float
        The traffic [million gross tonnes].
    overrides : dict, optional
        New values by dotted path, such as ``{"lubrication.outer": "grease"}``.
    results : path, optional
        A folder of results whose cache is used. By default that is `results` if it has a cache already, and
        otherwise the user's own cache folder.
    progress : callable, optional
        Is given the per cent of the work that is done, and 100.

    Returns
    -------
    WornTrack
        Its `wear`, `profiles`, `lives` and `sections` are DataFrames, and its `summary` is a dict.

    Raises
    ------
    InputError
        For a fault in the case.
    RunFailed
        If the vehicle derails, with the place and the tonnage.

    References
    ----------
    .. [1] T. Jendel, "Prediction of wheel profile wear - comparisons with field measurements", Wear 253 (2002) 89-99.
    """
    if not 0 < tonnage_mt <= MAX_TONNAGE_MT:
        raise InputError(f"tonnage_mt {tonnage_mt:g}: give million gross tonnes, above 0 and up to {MAX_TONNAGE_MT}")
    case, assumptions = in_the_field(load_case(case, overrides))
    run = prepare_run(case)
    case_zones(case)  # so that too long a track is refused before the wheels are worn
    with _cache(results) as cache:
        service = case_service(case, flows_of(run, case_wheels(case, cache)), 1e6 * tonnage_mt, all_outlines=True)
        sample = cache.get(_Watched(service, progress))
    if sample.failure:
        raise _failure(sample)
    if is_aged(case, run.wheel):
        assumptions.append("The wheels are a fleet's three ages. They are synthetic: worn by simulation, not measured.")
    if case.new_rail:
        assumptions.append("Wear counts from the new section. The rails are taken to have no cracks at the start.")
    if not case.grinding:
        assumptions.append("The rails are taken never to be ground; state `grinding` if they are.")
    return WornTrack(case, History(sample.arrays), assumptions)


@contextmanager
def _cache(results: str | Path | None) -> Iterator[Cache]:
    if folder := results or (RESULTS if Cache(RESULTS).folder.joinpath("entries").is_dir() else scratch_folder()):
        yield Cache(Path(folder))
    else:
        with tempfile.TemporaryDirectory() as temporary:
            yield Cache(Path(temporary))


def _failure(sample: Sample) -> RunFailed:
    if not sample.arrays:
        return RunFailed("diverged", 0.0, 0.0, sample.failure)
    return RunFailed(simulated=0.0, **{name: value.item() for name, value in sample.arrays.items()})


@dataclass(frozen=True)
class _Watched(Request):
    """A service that reports its progress, under the service's own key."""

    service: Service
    progress: Progress

    @property
    def key(self) -> str:
        return self.service.key

    def run(self) -> Arrays:
        progress, tonnes = self.progress, self.service.tonnes
        progress(0, 100)

        class Reporting(RailsInService):
            def after_round(self, done: Round) -> None:
                super().after_round(done)
                progress(round(100 * (self.evolution.tonnes / tonnes) ** _WORK_EXPONENT), 100)

        rails = Reporting(self.service)
        rails.run()
        return rails.arrays()
