"""The two rails of a track: where they lie, their steel, and what is put on them."""

from typing import Literal, Self

from pydantic import Field, model_validator

from railwear.contact.settings import Lubrication
from railwear.errors import InputError
from railwear.files.settings import Settings
from railwear.profiles import Profile, lay_at
from railwear.profiles.worn import plain_wear
from railwear.simulation.physics import Physics
from railwear.track import Track
from railwear.wear.steels import REFERENCE_GRADE, REFERENCE_HARDNESS_GPA, Grade, Steel

Turn = Literal["left", "right", "both"]


def lay_on(track: Track, rail: Profile) -> Profile:
    """The rail at the track's gauge and inclination. What inclination it holds already is not added again."""
    return lay_at(rail, track.rail_inclination, track.gauge_mm, track.gauge_depth_mm)


def check_is_new(rail: Profile, remedy: str) -> None:
    """Wear and life count from a new rail, so a worn one in its place would get too long a life."""
    if sign := plain_wear(rail):
        raise InputError(f"rail {rail.name} is worn ({sign}), but wear and life count from a new one; {remedy}")


def turn_of(track: Track) -> Turn:
    """Which way its curves turn. Straight track counts as turning right, so that its left rail is the outer."""
    turns = {section.turn for section in track.sections if section.kind == "curve"}
    return "both" if len(turns) > 1 else next(iter(turns), "right")


class RailLubrication(Settings):
    """By rail. A name alone, such as `friction_modifier`, is for both. On straight track the left is the outer."""

    outer: Lubrication = Lubrication()
    inner: Lubrication = Lubrication()

    @model_validator(mode="before")
    @classmethod
    def _for_both(cls, value: object) -> object:
        return {"outer": value, "inner": value} if isinstance(value, str) else value

    def sides(self, turn: Turn, dry_friction: float) -> tuple[Lubrication, Lubrication]:
        """Left and right. Where curves turn both ways, each gauge face is that of the outer rail when it is touched."""
        if turn != "both":
            return (self.outer, self.inner) if turn == "right" else (self.inner, self.outer)
        if self.outer.shares(dry_friction)[0] != self.inner.shares(dry_friction)[0]:
            raise InputError("lubrication: the track turns both ways, so give both rails the same friction on top")
        return self.outer, self.outer


class RailGrades(Settings):
    """By rail. A name alone, such as `R350HT`, is for both."""

    outer: Grade = REFERENCE_GRADE
    inner: Grade = REFERENCE_GRADE

    @model_validator(mode="before")
    @classmethod
    def _for_both(cls, value: object) -> object:
        return {"outer": value, "inner": value} if isinstance(value, str) else value

    def sides(self, turn: Turn) -> tuple[Steel, Steel]:
        """Left and right."""
        if turn == "both" and self.outer != self.inner:
            raise InputError("rail_grade: the track turns both ways, so give both rails the same grade")
        outer, inner = Steel.of(self.outer), Steel.of(self.inner)
        return (inner, outer) if turn == "left" else (outer, inner)


class RailCare(Physics):
    """The models, with the rails' steel and lubrication."""

    rail_grade: RailGrades = Field(RailGrades(), description="It sets wear and fatigue together.")
    lubrication: RailLubrication = RailLubrication()

    @model_validator(mode="after")
    def _has_one_hardness(self) -> Self:
        if self.rail_grade != RailGrades() and self.wear.rail_hardness_gpa != REFERENCE_HARDNESS_GPA:
            raise ValueError("give rail_grade or wear.rail_hardness_gpa, not both")
        return self
