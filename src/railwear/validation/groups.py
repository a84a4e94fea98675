"""Every group of comparisons, by name. A new one takes a line here and a block in docs/validation.md."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from railwear.validation import against_contact, against_orvd, convergence, manchester, profile_paper
from railwear.validation.closed_forms import compare_closed_forms
from railwear.validation.comparison import Comparison
from railwear.validation.field_trends import compare_field_trends
from railwear.validation.half_space import compare_half_space
from railwear.validation.long_steps import compare_long_steps


class Group(NamedTuple):
    """One block of the validation page."""

    compare: Callable[..., Comparison]
    """Takes no argument, or the folder of the files that it `needs`."""
    needs: tuple[str, ...] = ()
    """Files of one folder of the reference data, which are not distributed with railwear."""

    def missing(self, reference: Path) -> list[str]:
        return [name for name in self.needs if not (reference / name).is_file()]

    def run(self, reference: Path) -> Comparison:
        return self.compare((reference / self.needs[0]).parent) if self.needs else self.compare()


_CONTACT_FILES = ("mbench_a22", "mbench_a22_strips", "wheel_MBench_S1002_v3", "rail_MBench_UIC60_v3")
_ORVD_FILES = ("straight_irregular", "irregularity", "wheel_profile", "rail_profile")

GROUPS = {
    "hertz": Group(against_contact.compare_hertz),
    "manchester_contact": Group(against_contact.compare_manchester_contact),
    "manchester_own_profiles": Group(
        against_contact.compare_manchester_own_profiles, tuple(f"contact/{name}.csv" for name in _CONTACT_FILES)
    ),
    "half_space": Group(compare_half_space),
    "curving": Group(against_orvd.compare_curving),
    "irregular_straight": Group(
        against_orvd.compare_irregular_straight, tuple(f"vehicle/{name}.csv" for name in _ORVD_FILES)
    ),
    "manchester_vehicle": Group(manchester.compare_manchester_vehicle),
    "manchester_critical_speed": Group(manchester.manchester_critical_speed),
    "peak_forces": Group(profile_paper.compare_peak_forces),
    "objective": Group(profile_paper.compare_objective),
    "closed_forms": Group(compare_closed_forms),
    "convergence": Group(convergence.compare_convergence),
    "long_steps": Group(compare_long_steps),
    "field_trends": Group(compare_field_trends),
    "stability": Group(convergence.compare_stability),
    "critical_speeds": Group(convergence.critical_speeds),
}
