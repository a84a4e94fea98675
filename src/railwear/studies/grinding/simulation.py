"""The life of a curve's rails under one grinding design."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from railwear.dynamics.setup import Run
from railwear.errors import InputError
from railwear.pipeline.cache import Cache
from railwear.pipeline.fleet import with_worn_wheels
from railwear.profiles import Profile, load_profile
from railwear.profiles.profile import Side
from railwear.profiles.rail_wear import measure_wear
from railwear.simulation.case import conicity_of
from railwear.simulation.evolution import Evolution
from railwear.simulation.grinding import Template
from railwear.simulation.life import Life, Pair, Regime
from railwear.simulation.rails import lay_on
from railwear.simulation.request import Arrays
from railwear.simulation.stability import decay
from railwear.simulation.traffic import by_tonnage, traffic_runs
from railwear.simulation.zones import one_zone
from railwear.studies.grinding.settings import GrindingSimulation, RailInTrack
from railwear.studies.grinding.targets import Targets, with_error
from railwear.track import Track
from railwear.wear.passage import SIDES, simulate_passage

_UNITS = {"worn_share": "", "relief": "_mm", "tilt": "_mrad"}
VARIABLES = (*(f"{side}_{name}" for side in SIDES for name in _UNITS), "interval")

_LEAST_STEPS = 12
_REGISTRATION_ROUNDS = 8


class LifeSimulator:
    """Worn wheels and rails are simulated when first needed, and kept in `store`."""

    def __init__(self, settings: GrindingSimulation, cache: Cache) -> None:
        self.settings, self._cache = settings, cache
        track, grinding = settings.track, settings.grinding
        new = lay_on(track, load_profile(settings.rail, "rail"))
        self.found = _found(grinding.left, "left", new, track), _found(grinding.right, "right", new, track)
        self.unworn = _registered(new, self.found[0], grinding.left), _registered(new, self.found[1], grinding.right)
        self._check_life_is_left(self.found)
        bounds = [((0, 1), rail.relief_mm, rail.tilt_mrad) for rail in (grinding.left, grinding.right)]
        self._bounds = np.reshape(bounds, (-1, 2)).astype(float)
        self.nominal = np.abs(self._bounds[:, 0]) / np.ptp(self._bounds, axis=1)
        """The new profile, on all axes of the cube but the interval's."""
        lubrication = grinding.left.lubrication, grinding.right.lubrication
        self.new_runs = traffic_runs(settings.traffic, settings, (new, new), track, settings.speed_km_h)
        self.new_runs = [replace(run, lubrication=lubrication) for run in self.new_runs]

    def _check_life_is_left(self, rails: Pair) -> None:
        for side, unworn, rail in zip(SIDES, self.unworn, rails, strict=True):
            if self.settings.limits.used(measure_wear(unworn, rail)) >= 1:
                raise InputError(
                    f"the {side} rail is past its wear limit before any grinding; check its wear, "
                    "grinding.worn_for_mt and limits"
                )

    @cached_property
    def runs(self) -> list[Run]:
        return with_worn_wheels(self.settings.traffic, self.new_runs, self.settings.wear, self._cache)

    @cached_property
    def rails(self) -> Pair:
        """As the first grinding finds them."""
        if not self.settings.grinding.worn_for_mt:
            return self.found
        worn = self._store("the worn rails", self._wear_rails)
        left, right = (replace(r, y=worn[s][0], z=worn[s][1]) for s, r in zip(SIDES, self.found, strict=True))
        return left, right

    def _wear_rails(self) -> Arrays:
        evolution, tonnes = self._evolution(self.found), 1e6 * self.settings.grinding.worn_for_mt
        while evolution.tonnes < tonnes * (1 - 1e-9):
            evolution.step(min(tonnes - evolution.tonnes, tonnes / _LEAST_STEPS))
            self._check_life_is_left(evolution.rails[0])
        return {side: np.array([rail.y, rail.z]) for side, rail in zip(SIDES, evolution.rails[0], strict=True)}

    @cached_property
    def targets(self) -> list[Targets]:
        return [Targets(*pair, self.settings.grinding.zone) for pair in zip(self.unworn, self.rails, strict=True)]

    def design(self, points: np.ndarray) -> dict[str, np.ndarray]:
        """The cube's axes with their units. The interval's is logarithmic."""
        grinding, columns = self.settings.grinding, {}
        for name, (least, most), axis in zip(VARIABLES, self._bounds, points.T, strict=False):
            columns[name + _UNITS[name.partition("_")[2]]] = least + (most - least) * axis
        least, most = grinding.interval_mt
        return columns | {"interval_mt": least * (most / least) ** points.T[-1]}

    def templates(self, point: np.ndarray) -> list[Template]:
        design = {name: float(value) for name, value in self.design(point).items()}
        return [
            targets.template(design[f"{s}_worn_share"], design[f"{s}_relief_mm"] / 1e3, design[f"{s}_tilt_mrad"] / 1e3)
            for s, targets in zip(SIDES, self.targets, strict=True)
        ]

    def _evolution(self, rails: Pair, fresh: int = 0) -> Evolution:
        settings, track = self.settings, self.settings.track.reseeded(fresh)
        traffic = by_tonnage(settings.traffic, [replace(run, rails=rails, track=track) for run in self.runs])
        return Evolution(traffic, one_zone(track), settings.wear, settings.steps, settings.fatigue)

    def live(
        self, point: np.ndarray, fresh: int = 0, error_mm: float = 0, factors: Mapping[str, float] | None = None
    ) -> Life:
        """A life at its start. `factors` multiply the interval, the least depth or the crack constants, by name."""
        settings, templates, factors = self.settings, self.templates(point), factors or {}

        def template(number: int, side: int) -> Template:
            random = np.random.default_rng([fresh, number, side])
            return with_error(templates[side], error_mm / 1e3, random) if error_mm else templates[side]

        regime = Regime(
            template,
            1e6 * float(self.design(point)["interval_mt"]) * factors.get("interval_mt", 1),
            1e-3 * settings.grinding.least_depth_mm * factors.get("least_depth_mm", 1),
            settings.cracks.model_copy(update={name: x * factors.get(name, 1) for name, x in settings.cracks}),
            settings.limits,
        )
        return Life(self._evolution(self.rails, fresh), self.unworn, regime)

    def simulate(self, point: np.ndarray, fresh: int = 0, **variant: Any) -> Arrays:
        """A whole life: its history, its rates, how vehicles run on it, and the shapes that the report draws."""
        life = self.live(point, fresh, **variant)
        life.run()
        history = {name: np.array(rows) for name, rows in life.history.items()}
        history |= {"ground_until": np.array(life.ground_until), "grindings": np.array(len(life.grindings))}
        return history | _rates(life) | self._running(life) | _shapes(life)

    def _running(self, life: Life) -> Arrays:
        """By kind of traffic, on the newly ground rails: indices, conicity, hunting and fatigue."""
        (left, right), results = life.grindings[0].after, []
        for kind in life.evolution.traffic:
            run = kind.along(life.evolution.zones.path, (left, right))
            passage = simulate_passage(run, self.settings.wear, fatigue=self.settings.fatigue)
            index = passage.rail_fatigue[0, :: kind.order, 1] / run.vehicle.axles
            results.append(
                passage.indices.summary() | {"conicity": conicity_of(run), "decay": decay(run), "shakedown": index}
            )
        return {name: np.array([result[name] for result in results]) for name in results[0]}


def _found(stated: RailInTrack, side: Side, new: Profile, track: Track) -> Profile:
    if not stated.measured and (stated.side_wear_mm or stated.vertical_wear_mm):
        raise InputError(f"grinding.{side}: wear is stated, but no profile that has it; give `measured`")
    return lay_on(track, load_profile(stated.measured, "rail", side)) if stated.measured else new


def _registered(new: Profile, found: Profile, stated: RailInTrack) -> Profile:
    """The new rail, placed so that the one found shows the wear that was stated."""
    for _ in range(_REGISTRATION_ROUNDS * bool(stated.measured)):
        new = replace(new, z=new.z + measure_wear(new, found).vertical - 1e-3 * stated.vertical_wear_mm)
        new = replace(new, y=new.y + measure_wear(new, found).side - 1e-3 * stated.side_wear_mm)
    return new


def _rates(life: Life) -> Arrays:
    """By side and per tonne, over the life: area worn, area ground and peak damage.

    A rail that wore out within its first interval counts its first grinding.
    """
    grindings = life.grindings

    def lost(before: list[Profile] | Pair, after: list[Profile] | Pair) -> np.ndarray:
        return np.array([measure_wear(*pair).area for pair in zip(before, after, strict=True)])

    tonnes = max(life.evolution.tonnes, 1.0)
    ground = np.array([lost(grinding.before, grinding.after) for grinding in grindings])
    worn = lost(grindings[0].after, life.evolution.rails[0]) - ground[1:].sum(axis=0)
    return {
        "worn": worn / tonnes,
        "ground": (ground[1:] if len(ground) > 1 else ground).mean(axis=0) / life.regime.interval,
        "damage": (sum(g.peak_damage for g in grindings) + life.peak_damage) / tonnes,
    }


def _shapes(life: Life) -> Arrays:
    """The rails before and after the first grinding and one in mid-life, with the cracks and damage found."""
    shapes = {}
    for name, grinding in (("first", life.grindings[0]), ("later", life.grindings[len(life.grindings) // 2])):
        for side, before, after, cracks in zip(SIDES, grinding.before, grinding.after, grinding.cracks, strict=True):
            shapes[f"{name}_{side}_before"] = np.array([before.y, before.z, cracks.depth, cracks.damage])
            shapes[f"{name}_{side}_after"] = np.array([after.y, after.z])
    return shapes
