"""The wear of one contact patch, strip by strip.

A slipping cell loses the depth

    dz = c(angle) f(mu) k w / (mu_dry H)

where w [J/m2] is its frictional work per area, H [Pa] the hardness and k [-] Archard's coefficient. With
w = mu p s this is Archard's law, k p s / H, on a dry rail. The cells say where the work falls and which k applies, and
their sum is scaled to the patch's frictional work, which coarse cells would underestimate.

- `jendel` takes k from a chart of pressure and slip speed, and `energy` has one k.
- `usfd` gives a patch's whole loss from its work per area, which the cells share out by their work.
- The chart summarises laboratory tests as regions of constant k. Neither the other laws nor wear in track show such
  cliffs, so each step is spread out [E]. That into seizure only begins at its pressure: above it real steel flows,
  and the elastic pressure, which a bump of a few hundredths of a millimetre raises, is never reached.
- c is the field's scale on the laboratory law: one on top of the rail and one on its gauge face.
- f = min(mu / mu_dry, 1)^1.5 is the protection of a film on the surface [E]. Grease cuts side wear by far more than it
  cuts the friction, so the wear for each joule must fall too. It depends on the friction at the contact alone.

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
from railwear.wear.settings import LAWS, WearSettings
from railwear.wear.steels import REFERENCE_HARDNESS_GPA, STEEL_DENSITY

DRY_FRICTION = 0.3
"""[E] The least friction of a rail with no film on it."""
_TESTED_HARDNESS = 1e9 * REFERENCE_HARDNESS_GPA  # [E] of the steels behind the chart and the USFD law

LAW = record(
    strip_wear=("f4", MAX_STRIPS),  # depth times hardness [Pa m] for one passage of the patch
    mild="f4",
    severe="f4",
    oxidative="f4",
    seizure="f4",
    severe_start="f4",  # slip speeds [m/s] at which k starts to change, and 1 over the span of that change
    severe_rate="f4",
    oxidative_start="f4",
    oxidative_rate="f4",
    seizure_pressure="f8",
    seizure_rate="f8",
    top_scale="f8",
    face_scale="f8",
    by_work_per_area="?",
)


def make_law(settings: WearSettings) -> np.ndarray:
    """The LAW record for `settings`."""
    law, chart, form = aligned_zeros(1, LAW), settings.chart, LAWS[settings.law]
    single = 1 if form.by_work_per_area else settings.energy_coefficient
    for region in ("mild", "severe", "oxidative", "seizure"):
        law[region] = getattr(chart, region) if form.has_chart else single
    for region, speed in (("severe", chart.severe_from_m_s), ("oxidative", chart.severe_to_m_s)):
        law[f"{region}_start"] = speed * (1 - chart.step_width) if form.has_chart else 1e9
        law[f"{region}_rate"] = 1 / (2 * speed * chart.step_width)
    law["seizure_pressure"] = chart.seizure_share * _TESTED_HARDNESS
    law["seizure_rate"] = 1 / (2 * law["seizure_pressure"] * chart.step_width)
    law["top_scale"], law["face_scale"] = settings.scales
    law["by_work_per_area"] = form.by_work_per_area
    return law


@kernel
def _usfd_area(work: float, area: float) -> float:
    """Cross-section lost [m2] under a patch of `area` [m2] that does `work` [J/m]."""
    index = 1e-6 * work / area  # N/mm2
    rate = min(5.3 * index, 55.0) + 61.9 * max(index - 77.2, 0.0)  # micrograms per metre and mm2
    return 1e-3 * rate * area / STEEL_DENSITY


@kernel
def _coefficient(strip: Record, patch: Record, rules: Record, law: Record, node: np.uint64) -> Lanes:
    """The chart's k in the cells that end at a node."""
    slowest, fastest = slip_range(patch, strip, rules.middle[node])
    slip_speed = patch.rolling_speed * sqrt(0.5 * (slowest + fastest) + 1e-20)
    severe = minimum(maximum((slip_speed - law.severe_start) * law.severe_rate, 0), 1)
    oxidative = minimum(maximum((slip_speed - law.oxidative_start) * law.oxidative_rate, 0), 1)
    k = law.mild + (law.severe - law.mild) * severe
    k += (law.oxidative - k) * oxidative
    if patch.longest * patch.pressure_per_length > law.seizure_pressure:
        pressure = patch.pressure_per_length * strip.half_length * np.sqrt(1 - rules.middle[node] ** 2)
        seizing = minimum(maximum((pressure - law.seizure_pressure) * law.seizure_rate, 0), 1)
        k += (law.seizure - k) * seizing * seizing * (3 - 2 * seizing)
    return k


@kernel
def _is_mild(strip: Record, patch: Record, law: Record) -> bool:
    """Whether all the strips' cells are. Slip is fastest at the leading or the trailing edge."""
    fastest = maximum(slip_range(patch, strip, 1.0)[1], slip_range(patch, strip, -1.0)[1])
    seizes = patch.longest * patch.pressure_per_length > law.seizure_pressure
    return not (seizes or bits(fastest > (law.severe_start / patch.rolling_speed) ** 2))


@kernel
def film_factor(friction: float) -> float:
    """f(mu) of the module's equation."""
    dryness = min(friction / DRY_FRICTION, 1.0)
    return dryness * np.sqrt(dryness)


@kernel
def _field_factor(patch: Record, law: Record) -> float:
    """c(angle) f(mu) of the module's equation."""
    on_face = patch.on_face**2 * (3 - 2 * patch.on_face)
    return (law.top_scale + on_face * (law.face_scale - law.top_scale)) * film_factor(patch.friction)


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
            k = each(law.mild) if is_mild else _coefficient(strip, patch, rules, law, node)
            work = cell_work(strips, rules, before, node, j)
            strip_work += work
            strip_wear += k * work
        patch_work += strip_work * strip.half_length**2 * strip.width
        columns(law, j).strip_wear = strip_wear * strip.half_length**2

    whole = max(total(patch_work), 1e-30)
    amount = (
        _TESTED_HARDNESS * _usfd_area(patch.work, patch.area) if law.by_work_per_area else patch.work / DRY_FRICTION
    )
    amount *= _field_factor(patch, law)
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
