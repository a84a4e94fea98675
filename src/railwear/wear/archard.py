"""Archard's law, cell by cell, with the coefficient from Jendel's chart of pressure and slip speed.

A slipping cell loses k p |slip| dx / H in depth. Its traction is mu p, so that is k / (mu H) times its
frictional work per area. The cells say where the work falls and which k applies; their sum is scaled to
the patch's frictional work, which coarse cells would underestimate. The energy form is the same with one k.
Here mu is the dry friction, so that a lubricant lowers the wear as much as the work [E].

The USFD law gives a patch's whole loss from its work per area, which the cells share out by their work.

References
----------
Archard, Journal of Applied Physics 24 (1953) 981-988.
Jendel, Wear 253 (2002) 89-99.
Braghin, Lewis, Dwyer-Joyce and Bruni, Wear 261 (2006) 1253-1264; the constants are recalled [R].
"""

import numpy as np

from railwear.contact.fastsim import cell_work, slip_range
from railwear.contact.records import Contact, patch_of
from railwear.contact.settings import MAX_STRIPS
from railwear.kernels.compiled import Record, entry_point, kernel
from railwear.kernels.lanes import WIDTH, Lanes, bits, each, maximum, minimum, sqrt, total
from railwear.kernels.layout import aligned_zeros, columns, record
from railwear.wear.settings import STEEL_DENSITY, WearSettings

_USFD_HARDNESS = 2.94e9  # [E] of the steels tested; others wear in inverse proportion to their hardness

LAW = record(
    strip_wear=("f4", MAX_STRIPS),  # depth times hardness [Pa m] for one passage of the patch
    mild="f4",
    severe="f4",
    oxidative="f4",
    seizure="f4",
    severe_from="f8",
    severe_to="f8",
    seizure_pressure="f8",
    usfd_scale="f8",  # 0 under Archard's law
)


def make_law(settings: WearSettings) -> np.ndarray:
    """The LAW record for `settings`."""
    law, chart = aligned_zeros(1, LAW), settings.chart
    for region in ("mild", "severe", "oxidative", "seizure"):
        k = getattr(chart, region) if settings.law == "jendel" else settings.energy_coefficient
        law[region] = 1 if settings.law == "usfd" else settings.scale * k
    law["usfd_scale"] = settings.scale * (settings.law == "usfd")
    law["severe_from"], law["severe_to"] = chart.severe_from_m_s, chart.severe_to_m_s
    softer = 1e9 * settings.softer_hardness_gpa
    law["seizure_pressure"] = chart.seizure_share * softer
    return law


@kernel
def _share_above(level: float, least: Lanes, per_range: Lanes) -> Lanes:
    """Of values spread evenly upwards from `least` over a range of 1 / `per_range`."""
    return minimum(maximum(1 - (level - least) * per_range, 0), 1)


@kernel
def _usfd_area(work: float, area: float) -> float:
    """Cross-section lost [m2] under a patch of `area` [m2] that does `work` [J/m]."""
    index = 1e-6 * work / area  # N/mm2
    rate = min(5.3 * index, 55.0) + 61.9 * max(index - 77.2, 0.0)  # micrograms per metre and mm2
    return 1e-3 * rate * area / STEEL_DENSITY


@kernel
def _coefficient(strip: Record, patch: Record, rules: Record, law: Record, before: np.uint64, node: np.uint64) -> Lanes:
    """The chart's k in the cells between two nodes. A cell that spans two regions of the chart is shared out."""
    slowest, fastest = slip_range(patch, strip, rules.middle[node])
    per_range = 1 / (fastest - slowest + 1e-20)
    severe_from, severe_to = (law.severe_from / patch.rolling_speed) ** 2, (law.severe_to / patch.rolling_speed) ** 2
    k = law.mild + (law.severe - law.mild) * _share_above(severe_from, slowest, per_range)
    k += (law.oxidative - law.severe) * _share_above(severe_to, slowest, per_range)
    seizing_length = law.seizure_pressure / patch.pressure_per_length
    if patch.longest > seizing_length:
        reach = sqrt(maximum(1 - (seizing_length / strip.half_length) ** 2, 0))
        seized = minimum(reach, rules.node[before]) - maximum(-reach, rules.node[node])
        k += (law.seizure - k) * maximum(seized, 0) / rules.length[node]
    return k


@kernel
def _is_mild(strip: Record, patch: Record, law: Record) -> bool:
    """Whether all the strips' cells are. Slip is fastest at the leading or the trailing edge."""
    fastest = maximum(slip_range(patch, strip, 1.0)[1], slip_range(patch, strip, -1.0)[1])
    seizes = patch.longest * patch.pressure_per_length > law.seizure_pressure
    return not (seizes or bits(fastest > (law.severe_from / patch.rolling_speed) ** 2))


@kernel
def wear_strips(strips: Record, patch: Record, rules: Record, law: Record) -> None:
    """Set the law's `strip_wear` for one patch."""
    patch_work = each(0)
    for j in range(0, rules.strips, WIDTH):
        strip = columns(strips, j)
        strip_work = strip_wear = each(0)
        is_mild = _is_mild(strip, patch, law)
        for cell in range(rules.cells):
            before, node = np.uint64(cell), np.uint64(cell + 1)
            k = each(law.mild) if is_mild else _coefficient(strip, patch, rules, law, before, node)
            work = cell_work(strips, rules, before, node, j)
            strip_work += work
            strip_wear += k * work
        patch_work += strip_work * strip.half_length**2 * strip.width
        columns(law, j).strip_wear = strip_wear * strip.half_length**2

    whole = max(total(patch_work), 1e-30)
    if law.usfd_scale > 0:
        amount = law.usfd_scale * _USFD_HARDNESS * _usfd_area(patch.work, patch.area)
    else:
        amount = patch.work * (1 - patch.lubrication) / patch.friction
    for j in range(0, rules.strips, WIDTH):
        columns(law, j).strip_wear *= amount / whole


@entry_point
def _wear_patch(contact: Contact, patch: int, law: np.ndarray) -> None:
    strips = contact.strips[patch]
    wear_strips(strips, patch_of(contact, strips), contact.rules[0], law[0])


def strip_wear(contact: Contact, patch: int, law: np.ndarray) -> np.ndarray:
    """Depth times hardness [Pa m] on each strip of a solved patch, for one passage."""
    _wear_patch(contact, patch, law)
    return law["strip_wear"][0, : contact.rules["strips"][0]].astype(float)
