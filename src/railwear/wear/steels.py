"""Rail steels by grade, and how hardness sets their wear and fatigue."""

from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, Field

from railwear.files.text import fold

STEEL_DENSITY = 7850.0  # kg/m3
REFERENCE_GRADE = "R260"
REFERENCE_HARDNESS_GPA = 2.94
"""300 HB, at 9.81 MPa for each."""

WEAR_EXPONENT = 2.0
WEAR_EXPONENT_RANGE = (1.1, 3.7)
"""Field ratios of wear give 1.1 (R200 to R260; Vernaillen et al. 2024), 1.7 (365 to 395 HB; TTCI TD-04-010),
about 2 (DT350 to DT400IK) and 2.3 to 3.7 (R260 to R350HT; Heyder and Girsch 2005 [R])."""
FATIGUE_EXPONENT = 2.6
"""[R] Head checks in R350HT are about half as deep as in R260 (Heyder and Girsch 2005)."""

GRADES = {
    # EN 13674-1
    "R200": 240,
    "R220": 260,
    "R260": 300,
    "R260Mn": 300,
    "R320Cr": 360,
    "R350HT": 390,
    "R350LHT": 390,
    "R370CrHT": 410,
    "R400HT": 440,
    # AREMA chapter 4 gives the least hardness only; these are 40 HB more [E]
    "AREMA_standard": 350,
    "AREMA_intermediate": 380,
    "AREMA_high_strength": 410,
    # TB/T 2344, as rolled and heat-treated
    "U71Mn": 300,
    "U71MnHT": 380,
    "U75V": 320,
    "U75VHT": 400,
    "U78CrV": 360,
    "U78CrVHT": 420,
}
"""The upper end of each grade's range of Brinell hardness, as recalled [R]: no standard's text was seen."""


def _grade_name(value: Any) -> str:
    for name in GRADES:
        if fold(name) == fold(str(value)):
            return name
    raise ValueError(f"no such rail grade; choose from {', '.join(GRADES)}")


Grade = Annotated[str, BeforeValidator(_grade_name), Field(json_schema_extra={"enum": list(GRADES)})]


class Steel(NamedTuple):
    """A rail steel, by its hardness over that of R260."""

    hardness_ratio: float = 1.0

    @classmethod
    def of(cls, grade: str) -> "Steel":
        return cls(GRADES[grade] / GRADES[REFERENCE_GRADE])

    def wear_factor(self, exponent: float = WEAR_EXPONENT) -> float:
        """Its wear over that of R260 [-]: (H / H_R260)^-n. The field ratios behind n include any change of regime."""
        return self.hardness_ratio**-exponent

    @property
    def damage_factor(self) -> float:
        """Its fatigue damage over that of R260 [-]."""
        return self.hardness_ratio**-FATIGUE_EXPONENT
