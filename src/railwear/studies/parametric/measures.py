"""What can be asked of a design, by name."""

from typing import NamedTuple


class Measure(NamedTuple):
    label: str
    positive: bool = True
    """It is never zero, so its surrogate is fitted to its logarithm."""
    of_wear: bool = False
    """It depends on the wear law."""


OF_PASSAGE = {
    "rail_wear_mm2": Measure("area worn off both rails in a passage [mm2]", of_wear=True),
    "left_rail_wear_mm2": Measure("area worn off the left rail in a passage [mm2]", of_wear=True),
    "right_rail_wear_mm2": Measure("area worn off the right rail in a passage [mm2]", of_wear=True),
    "peak_rail_wear_mm": Measure("deepest rail wear of a passage [mm]", of_wear=True),
    "peak_wheel_wear_mm": Measure("deepest wheel wear of a passage [mm]", of_wear=True),
    "fatigue_damage": Measure("most fatigue damage of a passage", positive=False),
    "shakedown_sum": Measure("most shakedown index, summed over a rail's wheels", positive=False),
    "mean_friction_work_j_m": Measure("mean frictional work of a wheel [J/m]"),
    "mean_pressure_mpa": Measure("mean contact pressure [MPa]"),
    "mean_patch_area_mm2": Measure("mean contact area [mm2]"),
    "peak_pressure_mpa": Measure("peak contact pressure [MPa]"),
    "peak_patch_area_mm2": Measure("peak contact area [mm2]"),
    "peak_vertical_force_kn": Measure("peak vertical wheel force [kN]"),
    "peak_lateral_force_kn": Measure("peak lateral wheel force [kN]"),
    "peak_axle_force_kn": Measure("peak lateral axle force [kN]", positive=False),
    "peak_y_over_q": Measure("peak Y/Q"),
    "peak_unloading": Measure("peak wheel unloading", positive=False),
    "peak_body_lateral_m_s2": Measure("peak lateral body acceleration [m/s2]", positive=False),
    "peak_body_vertical_m_s2": Measure("peak vertical body acceleration [m/s2]", positive=False),
    "safety_share": Measure("highest share of a safety limit"),
    "equivalent_conicity_3mm": Measure("mean equivalent conicity at 3 mm", positive=False),
}

_OF_ONE_RAIL = {
    "wear_mm": Measure("W [mm]", positive=False),
    "side_mm": Measure("side wear [mm]", positive=False),
    "vertical_mm": Measure("vertical wear [mm]", positive=False),
    "area_mm2": Measure("area lost [mm2]"),
    "deepest_mm": Measure("deepest wear [mm]"),
    "crack_mm": Measure("deepest crack [mm]", positive=False),
    "life_mt": Measure("life, up to the tonnage [Mt]"),
}
OF_EVOLUTION = {
    f"{prefix}{name}": Measure(f"{rail} rail: {measure.label}", measure.positive, of_wear=True)
    for prefix, rail in (("", "worse"), ("left_", "left"), ("right_", "right"))
    for name, measure in _OF_ONE_RAIL.items()
}
"""After `tonnage_mt`, at a rail's worst section."""

HUNTING = "hunting_share"
MEASURES = OF_PASSAGE | OF_EVOLUTION | {HUNTING: Measure("share of the limit on hunting")}
