"""The settings of a line study."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, NonNegativeFloat

from railwear.files.settings import NameOrFile, Settings
from railwear.files.tables.setting import Columns
from railwear.pipeline.settings import StudySettings
from railwear.simulation.upkeep import PreventiveGrinding
from railwear.studies.alignment.settings import CurveSimulation
from railwear.track.routes import RouteChoice
from railwear.wear.steels import Grade

Treatment = Literal["grease", "friction_modifier", "grease_and_friction_modifier"]


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _as_file(value: Any) -> Any:
    return {"file": value} if isinstance(value, str) else value


class Remedies(Settings):
    """What may be done. Each is tried alone, and with one of each other kind."""

    lubrication: Annotated[list[Treatment], BeforeValidator(_as_list)] = Field(
        ["grease", "friction_modifier"], max_length=3, description="Grease on the outer rail; a modifier on both."
    )
    rail_grades: Annotated[list[Grade], BeforeValidator(_as_list)] = Field(
        ["R350HT"], max_length=4, description="For each rail that is softer, from its next renewal."
    )
    best_cant: bool = Field(True, description="The cant within the rules that uses up the least rail.")
    grinding: list[PreventiveGrinding] = Field(
        [PreventiveGrinding(interval_mt=30)], max_length=6, description="In place of the line's regime."
    )


class LineSimulation(CurveSimulation):
    """A route with its traffic, its rails as they are today, and what may be done to them."""

    route: Annotated[RouteChoice, BeforeValidator(_as_file)]
    register_files: Annotated[list[NameOrFile], BeforeValidator(_as_list)] = Field(
        [], max_length=100, description="Tables of today's rails, or of railwear measure. A later one overrules."
    )
    register_columns: Columns = ()
    year: int | None = Field(None, ge=1900, le=2200, description="From which lives count; by default this year.")
    options: Remedies = Remedies()


class Costs(Settings):
    """In any one currency, at today's prices. The defaults are examples, in about US dollars, and no invoices."""

    discount_rate_pct: float = Field(4, ge=0.1, le=30, description="[E] A year, without inflation.")
    renewal_per_m: NonNegativeFloat = Field(210, description="Of one rail in R260, laid. From a Dutch cost model.")
    hard_rail_extra_per_m: NonNegativeFloat = Field(15, description="[E] For R350HT; in proportion to hardness.")
    grinding_per_m: NonNegativeFloat = Field(5, description="[E] Of track, for each pass of up to 0.2 mm.")
    recanting_per_m: NonNegativeFloat = Field(40, description="[E] Of the curve, once.")
    lubricator: NonNegativeFloat = Field(25_000, description="[R] One grease unit, installed.")
    lubricator_per_year: NonNegativeFloat = Field(4000, description="[R] To run it.")
    modifier_unit: NonNegativeFloat = Field(40_000, description="[E] One unit for friction modifier, installed.")
    modifier_unit_per_year: NonNegativeFloat = Field(6000, description="[E] To run it.")
    unit_life_years: float = Field(15, ge=1, le=100, description="[E] Of either unit.")


class LineObjective(Settings):
    """The least equivalent annual cost. Nothing here changes a simulation."""

    costs: Costs = Costs()
    cost_table: NameOrFile | None = Field(None, description="With the columns item and value; it overrules `costs`.")
    columns: Columns = ()
    currency: str = Field("", max_length=10, description="Only a label.")
    budget: NonNegativeFloat | None = Field(None, description="The most that the plan's outlay may be.")
    lubricator_reach_m: float = Field(1500, ge=50, le=20_000, description="[E] Of track that one grease unit serves.")
    modifier_reach_m: float = Field(2000, ge=50, le=20_000, description="A modifier was found 2 km from its unit.")
    least_saving_pct: float = Field(1, ge=0, le=50, description="Of a place's cost; less is not worth a change.")
    cost_range_pct: float = Field(30, ge=0, le=90, description="[E] How far the prices may be off.")
    simulate_choices: Literal["first_plan", "always"] = Field(
        "first_plan", description="With first_plan, a plan that differs only in this section simulates nothing."
    )


class LineSettings(StudySettings):
    """Life, cost and the best remedy for every curve and straight of a route."""

    kind: Literal["line"]
    simulation: LineSimulation
    objective: LineObjective = LineObjective()
    samples: Annotated[int, Field(ge=1, le=2000)] | None = Field(  # type: ignore[assignment]
        None, description="Histories that the curves share; unset, 11 times the square root of the number of curves."
    )
    check_curves: int = Field(5, ge=1, le=1000, description="Picked at random, to simulate every option on.")
    law_histories: int = Field(6, ge=0, le=2000, description="Of the shared ones, repeated under each other wear law.")
