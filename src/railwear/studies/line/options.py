"""What can be done to one curve or straight, and what its rails then meet."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from railwear.contact.settings import Lubrication
from railwear.simulation.upkeep import PreventiveGrinding
from railwear.studies.alignment.geometry import DesignRules
from railwear.studies.line.settings import Remedies
from railwear.studies.register.entries import Conditions
from railwear.studies.register.places import is_straight
from railwear.track.routes import Curve
from railwear.wear.steels import GRADES

NOTHING = "do nothing"
_CANT_STEP_MM, _LEAST_CANT_CHANGE_MM = 5, 10


class Option(NamedTuple):
    """The defaults leave each thing as it is."""

    treatment: str = ""
    cant_mm: float | None = None
    grade: str = ""
    grinding: PreventiveGrinding | None = None

    @property
    def name(self) -> str:
        grinding = self.grinding
        parts = [
            self.treatment.replace("_", " "),
            f"cant {self.cant_mm:g} mm" if self.cant_mm is not None else "",
            f"{self.grade} at renewal" if self.grade else "",
            f"grind {grinding.depth_mm:g} mm every {grinding.interval_mt:g} Mt" if grinding else "",
        ]
        return " + ".join(filter(None, parts)) or NOTHING


class Site(NamedTuple):
    """All that shapes a rail's wear but its steel and its grinding. A straight has an infinite radius."""

    radius_m: float
    cant_mm: float
    speed_km_h: float | None
    """The line's."""
    gradient_permille: float
    gauge_mm: float
    conditions: Conditions


def treated(lubrication: Sequence[Lubrication], treatment: str) -> tuple[Lubrication, ...]:
    """Of the outer and the inner rail, with the treatment added to what they have."""
    found = []
    for own, is_outer in zip(lubrication, (True, False), strict=True):
        greased = "grease" in own.kind or (is_outer and "grease" in treatment)
        kinds = ["grease"] * greased + ["friction_modifier"] * ("modifier" in own.kind + treatment)
        found.append(own.model_copy(update={"kind": "_and_".join(kinds) or "dry"}))
    return tuple(found)


def renewed(grades: Sequence[str], grade: str) -> tuple[str, ...]:
    """Of both rails, once each that is softer than `grade` is renewed in it."""
    return tuple(grade if grade and GRADES[grade] > GRADES[own] else own for own in grades)


def site_under(site: Site, option: Option) -> Site:
    lubrication = treated([own or Lubrication() for own in site.conditions.lubrication], option.treatment)
    cant_mm = site.cant_mm if option.cant_mm is None else option.cant_mm
    return site._replace(cant_mm=cant_mm, conditions=replace(site.conditions, lubrication=lubrication))


def other_cants(curve: Curve, rules: DesignRules, speeds_km_h: Sequence[float], gauge_mm: float) -> list[float]:
    """The least, middle and greatest cant that the rules allow for all these speeds on the present transitions."""
    if is_straight(curve) or curve.compound:
        return []
    radius_m, fastest = np.array(curve.radius_m), max(speeds_km_h)
    least, most = (
        rules.cant_band(radius_m, fastest, gauge_mm)[0],
        rules.cant_band(radius_m, min(speeds_km_h), gauge_mm)[1],
    )
    cants = np.arange(0, most + 1e-6, _CANT_STEP_MM)
    # A transition that is too short already may keep its cant, or have less.
    room = max(
        min(curve.entry_transition_m, curve.exit_transition_m), rules.least_transition(np.array(curve.cant_mm), fastest)
    )
    allowed = cants[(cants >= least) & (rules.least_transition(cants, fastest) <= room)].tolist()
    spread = sorted({allowed[k] for k in (0, len(allowed) // 2, -1)}) if allowed else []
    return [cant for cant in spread if abs(cant - curve.cant_mm) >= _LEAST_CANT_CHANGE_MM]


def options_for(
    site: Site, grades: Sequence[str], cant_mm: float | None, remedies: Remedies, regime: PreventiveGrinding | None
) -> list[Option]:
    """Every combination of the remedies that change something there. To do nothing comes first."""
    treatments = {site_under(site, Option(name)): name for name in reversed(["", *remedies.lubrication])}
    return [
        Option(*parts)
        for parts in product(
            sorted(treatments.values()) if np.isfinite(site.radius_m) else [""],
            dict.fromkeys([None, cant_mm]),
            ["", *dict.fromkeys(grade for grade in remedies.rail_grades if renewed(grades, grade) != tuple(grades))],
            [None, *dict.fromkeys(grinding for grinding in remedies.grinding if grinding != regime)],
        )
    ]
