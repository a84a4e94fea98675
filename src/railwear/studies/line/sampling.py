"""The sites whose histories are simulated: few, and spread over all that the line's options lead to."""

import math

import numpy as np

from railwear.studies.line.options import Option, Site, site_under
from railwear.studies.line.railway import Railway

_HISTORIES_PER_ROOT = 11
_STRAIGHTS_SHARE = 0.1
_OTHER_CANT_WEIGHT = 0.6  # most curves will keep their cant


def shared_sites(railway: Railway, count: int | None) -> list[Site]:
    """`count` sites on curves, or all that there are, and then a few on straights."""
    count = count or round(_HISTORIES_PER_ROOT * math.sqrt(len(railway.curves)))
    curves: dict[Site, float] = {}
    straights: dict[Site, float] = {}
    for place in railway.places:
        if math.isinf(place.site.radius_m):
            straights[place.site] = 1.0
            continue
        for treatment in ("", *railway.settings.options.lubrication):
            for cant_mm in (None, *place.cants):
                site = site_under(place.site, Option(treatment, cant_mm))
                curves[site] = max(curves.get(site, 0.0), 1.0 if cant_mm is None else _OTHER_CANT_WEIGHT)
    return _spread(railway, curves, count) + _spread(railway, straights, math.ceil(_STRAIGHTS_SHARE * count))


def _spread(railway: Railway, weights: dict[Site, float], count: int) -> list[Site]:
    """Each next site is the farthest from those before it, so that any leading part is spread evenly too."""
    sites, weight = list(weights), np.array(list(weights.values()))
    if not sites:
        return []
    points = np.array([railway.features(site) for site in sites])
    chosen = [int((np.linalg.norm(points - points.mean(axis=0), axis=1) / weight).argmin())]
    nearest = np.full(len(sites), np.inf)
    while len(chosen) < count:
        nearest = np.minimum(nearest, np.linalg.norm(points - points[chosen[-1]], axis=1))
        if not nearest.any():
            break
        chosen.append(int((weight * nearest).argmax()))
    return [sites[index] for index in chosen]
