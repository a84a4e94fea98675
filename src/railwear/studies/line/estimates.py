"""The course of any rail of the line under any option, interpolated between the shared histories."""

import math
import warnings
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, DotProduct, Matern, WhiteKernel

from railwear.simulation.cracks import CENTRAL
from railwear.simulation.history import History
from railwear.simulation.upkeep import PreventiveGrinding
from railwear.studies.line.options import Site
from railwear.studies.line.railway import Railway
from railwear.studies.line.shared import Variant, replayed_cracks, replayed_wear
from railwear.studies.register.course import KNOTS, Course, ground_per_tonne
from railwear.studies.register.entries import Conditions
from railwear.wear.steels import WEAR_EXPONENT, Steel

_FITTED_FROM = 12  # histories; fewer keep the kernel's first guess
_FITTED_KNOTS = [20, 30, 40]


class Assumptions(NamedTuple):
    """What is uncertain about wear and fatigue. The defaults are the study's own."""

    wear_factor: float = 1.0
    crack_growth: int = CENTRAL
    hardness_exponent: float = WEAR_EXPONENT
    law: str = ""


class Duty(NamedTuple):
    """A pair of rails in service."""

    site: Site
    grades: tuple[str, ...]
    grinding: PreventiveGrinding | None


def kriging(points: np.ndarray, values: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """For other points, the weights of the rows in a Gaussian process that suits these columns. They add up to 1."""
    centre, spread = points.mean(axis=0), values.std() or 1.0
    kernel = (
        ConstantKernel(0.5, (1e-2, 1e2)) * Matern(np.full(centre.size, 5.0), (1.5, 100), nu=2.5)
        + ConstantKernel(0.02, (1e-4, 1)) * DotProduct(5, "fixed")
        + WhiteKernel(1e-3, (1e-4, 0.3))
    )
    process = GaussianProcessRegressor(kernel, optimizer="fmin_l_bfgs_b" if len(points) >= _FITTED_FROM else None)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        process.fit(points - centre, (values - values.mean(axis=0)) / spread)
    inverse = np.linalg.inv(process.kernel_(points - centre))

    def weights(others: np.ndarray) -> np.ndarray:
        found = process.kernel_(others - centre, points - centre) @ inverse
        return found + (1 - found.sum(axis=1, keepdims=True)) / len(points)

    return weights


class Estimator:
    """`histories` are by wear law, with "" for the study's own, and then by site. Straights are kept to themselves.

    What is interpolated is the logarithm of the tonnes to each share of the wear limit, the side and vertical wear
    there, and log(1 + crack depth in mm) after fixed tonnages.
    """

    def __init__(self, railway: Railway, histories: dict[str, dict[Site, History]]) -> None:
        settings = railway.settings
        self._railway, self._histories, self.sites = railway, histories, list(histories[""])
        self._features, self._known, self._weights = (
            cache(railway.features),
            cache(self._read),
            cache(self._site_weights),
        )
        self._crack_tonnes = KNOTS * railway.simulators[Conditions()].longest
        grades = {grade for place in railway.places for grade in place.grades} | set(settings.options.rail_grades)
        regimes = dict.fromkeys([settings.grinding, *settings.options.grinding])
        self._variants = [(grade, grinding) for grade in sorted(grades) for grinding in regimes]
        self._points, self._is_straight = self._located(self.sites)
        wear, cracks = self._known(1.0, WEAR_EXPONENT, "")
        targets = [
            own[..., _FITTED_KNOTS].reshape(len(wear), 2, -1) for own in (wear[:, :, :, 0], cracks[:, :, CENTRAL])
        ]
        self._models = {
            straight: [[kriging(self._points[rows], own[rows, side]) for side in range(2)] for own in targets]
            for straight in (False, True)
            if (rows := self._is_straight == straight).any()
        }

    def nearest(self, site: Site) -> History:
        """The shared history that is most like that site's."""
        return self._histories[""][self.nearest_site(site)]

    def nearest_site(self, site: Site) -> Site:
        distances = np.linalg.norm(self._points - self._features(site), axis=1)
        distances += 1e3 * (self._is_straight != math.isinf(site.radius_m))
        return self.sites[distances.argmin()]

    def courses(self, duties: Sequence[Duty], assumed: Assumptions) -> Course:
        """By duty and side."""
        numbers = {site: number for number, site in enumerate(dict.fromkeys(duty.site for duty in duties))}
        site = np.array([numbers[duty.site] for duty in duties])
        wear, cracks = self._blended(tuple(numbers), assumed)
        variants = {variant: number for number, variant in enumerate(self._variants)}
        variant = np.array([[variants[grade, duty.grinding] for grade in duty.grades] for duty in duties])
        wear, cracks = (own[site[:, None], [0, 1], variant] for own in (wear, cracks))
        ground = np.array([ground_per_tonne(grinding) for _, grinding in self._variants])
        tonnes, side, vertical = (
            np.maximum.accumulate(np.maximum(values, 0), axis=-1) * (KNOTS > 0)
            for values in (np.exp(wear[:, :, 0]), wear[:, :, 1], wear[:, :, 2])
        )
        depths = np.maximum.accumulate(np.expm1(np.maximum(cracks, 0)), axis=-1)
        crack_tonnes = np.broadcast_to(self._crack_tonnes, depths.shape)
        return Course(tonnes, side, vertical, ground[variant], crack_tonnes, depths)

    def _located(self, sites: Sequence[Site]) -> tuple[np.ndarray, np.ndarray]:
        """Their features, and which are straight."""
        return np.array([self._features(site) for site in sites]), np.isinf([site.radius_m for site in sites])

    def _scaled(self, wear_factor: float, exponent: float) -> list[Variant]:
        steels = [(Steel.of(grade), grinding) for grade, grinding in self._variants]
        return [
            Variant(wear_factor * own.wear_factor(exponent), own.damage_factor, grinding) for own, grinding in steels
        ]

    def _read(self, wear_factor: float, exponent: float, law: str) -> tuple[np.ndarray, np.ndarray]:
        """What is interpolated of the wear and of the cracks, by history and side."""
        histories, variants = self._histories[law].values(), self._scaled(wear_factor, exponent)
        wear = np.array([[[replayed_wear(own, side, v) for v in variants] for side in range(2)] for own in histories])
        wear[..., 0, :] = np.log(np.maximum(wear[..., 0, :], 1))
        settings = self._railway.settings.cracks
        return wear, np.log1p([replayed_cracks(own, variants, settings, self._crack_tonnes) for own in histories])

    def _site_weights(self, sites: tuple[Site, ...]) -> np.ndarray:
        """For wear and for cracks, by side, site and history. With none of its kind, a site takes the others."""
        points, is_straight = self._located(sites)
        weights = np.zeros((2, 2, len(sites), len(self.sites)))
        for straight, models in self._models.items():
            if (rows := (is_straight == straight) | (len(self._models) == 1)).any():
                found = [[model(points[rows]) for model in pair] for pair in models]
                own_sites, own_histories = np.ix_(rows, self._is_straight == straight)
                weights[:, :, own_sites, own_histories] = found
        return weights

    def _blended(self, sites: tuple[Site, ...], assumed: Assumptions) -> list[np.ndarray]:
        """The wear and the cracks by site and side. Another law moves each as it moved the nearest histories."""

        def known(law: str) -> tuple[np.ndarray, np.ndarray]:
            wear, cracks = self._known(assumed.wear_factor, assumed.hardness_exponent, law)
            return wear, cracks[:, :, assumed.crack_growth]

        found = [
            np.stack([np.tensordot(weights[side], values[:, side], 1) for side in range(2)], axis=1)
            for weights, values in zip(self._weights(sites), known(""), strict=True)
        ]
        if assumed.law:
            repeated = [self.sites.index(site) for site in self._histories[assumed.law]]
            nearness = (cdist(self._located(sites)[0], self._points[repeated]) + 1e-3) ** -4
            nearness /= nearness.sum(axis=1, keepdims=True)
            for blended, own, other in zip(found, known(""), known(assumed.law), strict=True):
                blended += np.tensordot(nearness, other - own[repeated], 1)
        return found
