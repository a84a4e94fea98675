"""Whether a comparison of two designs depends on the wear law."""

from collections.abc import Callable
from typing import Any, TypeVar

from railwear.pipeline.simulated import SimulatedStudy
from railwear.wear.settings import LAWS

T = TypeVar("T", bound=SimulatedStudy)


def under_other_laws(study: T, compare: Callable[[T], tuple[float, float] | None]) -> dict[str, dict[str, Any]]:
    """By each other law: the `baseline`, the `optimum`, and whether the optimum is still the lower (`survives`).

    `compare` simulates both designs in the study that it is given. It returns None if either fails.
    """
    simulation = study.settings.simulation

    def in_another_study(law: str) -> tuple[float, float] | None:
        changed = simulation.model_copy(update={"wear": simulation.wear.under(law)})
        settings = study.settings.model_copy(update={"simulation": changed})
        return compare(type(study)(study.name, settings, study.results, study.threads))

    return by_other_law(simulation.wear.law, in_another_study)


def by_other_law(own: str, compare: Callable[[str], tuple[float, float] | None]) -> dict[str, dict[str, Any]]:
    """As `under_other_laws`, where `compare` is given the name of each law but the `own`."""
    found = {}
    for law in LAWS.keys() - {own}:
        pair = compare(law)
        baseline, optimum = pair or (None, None)
        found[law] = {"baseline": baseline, "optimum": optimum, "survives": bool(pair and pair[1] < pair[0])}
    return dict(sorted(found.items()))


def law_verdict(found: dict[str, dict[str, Any]]) -> str:
    """A sentence on the result of `under_other_laws`."""
    if overturning := [law for law, row in found.items() if not row["survives"]]:
        return f"The ranking does not survive the wear law {' or '.join(overturning)}."
    return f"The ranking survives the other wear laws ({', '.join(found)})."
