"""A case: one vehicle on one track, as a user writes it."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    Field,
    TypeAdapter,
    ValidationInfo,
    WrapSerializer,
    WrapValidator,
    field_validator,
    model_validator,
)

from railwear.contact.conicity import equivalent_conicity
from railwear.dynamics.settings import TrailingLoad
from railwear.dynamics.setup import Run
from railwear.files.paths import with_values
from railwear.files.settings import NameOrFile, read_yaml, validate
from railwear.profiles import Profile, ProfileSource, load_profile, register_rail
from railwear.profiles.profile import Side
from railwear.simulation.cracks import CrackSettings
from railwear.simulation.evolution import StepSettings
from railwear.simulation.limits import WearLimits
from railwear.simulation.physics import Speed, WheelAges
from railwear.simulation.rails import RailCare, lay_on, turn_of
from railwear.simulation.removal import Pair
from railwear.simulation.safety import SafetyLimits
from railwear.simulation.upkeep import PreventiveGrinding
from railwear.track import Track
from railwear.track.support import SUPPORTS
from railwear.vehicles import Vehicle, load_vehicle
from railwear.wear.fatigue import FatigueSettings
from railwear.wear.steels import Steel


def _name_or_vehicle(value: Any, handler: Callable[[Any], Any], info: ValidationInfo) -> Any:
    """Choose the branch of the union first, so that a mistake gives one message."""
    return Vehicle.model_validate(value, context=info.context) if isinstance(value, dict) else handler(value)


def _keep_profile(value: Any, handler: Callable[[Any], Any]) -> Any:
    return value if isinstance(value, Profile) else handler(value)


def _name_profile(value: Any, handler: Callable[[Any], Any]) -> Any:
    return f"<{value.name}, given in Python>" if isinstance(value, Profile) else handler(value)


VehicleChoice = Annotated[NameOrFile | Vehicle, WrapValidator(_name_or_vehicle)]
ProfileChoice = Annotated[ProfileSource, WrapValidator(_keep_profile), WrapSerializer(_name_profile)]
"""From Python, also a `Profile`."""


class Case(RailCare):
    """One vehicle on one track. Vehicles, wheels and rails are catalogue names or files."""

    vehicle: VehicleChoice
    wheel: ProfileChoice | None = Field(None, description="In place of the vehicle's own.")
    rail: ProfileChoice
    left_rail: ProfileChoice | None = Field(None, description="Where it differs.")
    new_rail: ProfileChoice | None = Field(
        None, description="The section as rolled, if the rails are worn. The gauge and their wear count from it."
    )
    speed_km_h: Speed
    coasting: bool = Field(False, description="No axle torque: the speed is only the starting speed.")
    trailing_load: TrailingLoad | None = None
    track: Track
    safety: SafetyLimits = SafetyLimits()
    fatigue: FatigueSettings | None = Field(
        None, description="Or true, for the defaults. Unset, a passage leaves it out; an evolution never does."
    )
    histories: bool = Field(True, description="Keep the time histories of a passage.")
    contact_details: bool = Field(False, description="Add creepages, contact position and angle, and T-gamma to them.")
    wheel_ages: WheelAges | None = Field(
        None, description="For evolutions and studies. Unset, `fleet`, but a wheel from a file runs as it is."
    )
    limits: WearLimits = WearLimits()
    cracks: CrackSettings = CrackSettings()
    grinding: PreventiveGrinding | None = Field(None, description="Unset, an evolution never grinds the rails.")
    steps: StepSettings = StepSettings()
    least_steps: int = Field(48, ge=1, le=10_000, description="Passages in an evolution, however slow the wear.")
    longest_circle_m: float = Field(60, ge=30, description="An evolution abridges a longer circle or straight to this.")
    overrides: dict[str, Any] = Field(
        {}, max_length=1000, description="Values by dotted path, such as `vehicle.bodies.car_body.mass_kg: 30000`."
    )

    @field_validator("fatigue", mode="before")
    @classmethod
    def _switched(cls, value: Any) -> Any:
        if isinstance(value, bool) or str(value).lower() in ("true", "yes", "on", "false", "no", "off"):
            return {} if TypeAdapter(bool).validate_python(value) else None
        return value

    @model_validator(mode="wrap")
    @classmethod
    def _apply_overrides(cls, data: Any, handler: Callable[[Any], Self]) -> Self:
        case = handler(data)
        if not case.overrides:
            return case
        changed = with_values(case.opened(*case.overrides), case.overrides)
        del changed["overrides"]
        return handler(changed)

    def opened(self, *paths: str) -> Self:
        """With its vehicle and its support written out in place of their names, where a path enters them."""
        changes: dict[str, Any] = {}
        if any(path.startswith("vehicle.") for path in paths):
            changes["vehicle"] = self.loaded_vehicle()
        support = self.track.support
        if isinstance(support, str) and any(path.startswith("track.support.") for path in paths):
            changes["track"] = self.track.model_copy(update={"support": SUPPORTS[support] or support})
        return self.model_copy(update=changes)

    def loaded_vehicle(self) -> Vehicle:
        return self.vehicle if isinstance(self.vehicle, Vehicle) else load_vehicle(self.vehicle)

    @property
    def steels(self) -> tuple[Steel, Steel]:
        """Of the left and the right rail."""
        return self.rail_grade.sides(turn_of(self.track))


CaseSource = str | os.PathLike[str] | Mapping[str, Any] | Case


def load_case(case: CaseSource, overrides: Mapping[str, Any] | None = None, *, folder: Path = Path()) -> Case:
    """Read and check a case, and change any values in it.

    Parameters
    ----------
    case : path, dict or Case
        The files that a case file names count from its folder.
    overrides : dict, optional
        New values by dotted path, in the unit that each key names: `contact.friction`, `track.sections.0.cant_mm`,
        `vehicle.elements.primary_spring.stiffness_n_m.x`.
    folder : Path
        From which the files that a dict or an override names count; by default the working folder.

    Returns
    -------
    Case
        It cannot be changed; load it again with `overrides` for a variant.

    Raises
    ------
    InputError
        For a wrong key, path or value, with the nearest keys.
    """
    if isinstance(case, str | os.PathLike):
        case = validate(Case, read_yaml(Path(case)), os.fspath(case), Path(case).parent)
    elif not isinstance(case, Case):
        case = validate(Case, _plain(case), "the case", folder)
    if not overrides:
        return case
    return validate(Case, with_values(case, {"overrides": _plain(overrides)}), "with the overrides", folder)


def _plain(value: Any) -> Any:
    """With Path objects as text, and any mapping as a dict."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def prepare_run(case: Case) -> Run:
    """Load all that the case names."""
    vehicle = case.loaded_vehicle()
    wheel = case.wheel or vehicle.wheel
    return Run(
        vehicle=vehicle,
        wheel=wheel if isinstance(wheel, Profile) else load_profile(wheel, "wheel"),
        rails=_laid_rails(case),
        track=case.track,
        speed=case.speed_km_h / 3.6,
        coasting=case.coasting,
        contact=case.contact,
        numerics=case.numerics,
        lubrication=case.lubrication.sides(turn_of(case.track), case.contact.friction),
        trailing_load=case.trailing_load,
    )


def given_rails(case: Case) -> Pair:
    """The left and the right rail, not yet laid."""
    return _rail(case.left_rail or case.rail, "left"), _rail(case.rail)


def unworn_rails(case: Case) -> Pair:
    """The laid rails from which wear counts."""
    left, right = (_rail(case.new_rail),) * 2 if case.new_rail else given_rails(case)
    return lay_on(case.track, left), lay_on(case.track, right)


def _rail(source: ProfileChoice | Profile, side: Side = "right") -> Profile:
    return source if isinstance(source, Profile) else load_profile(source, "rail", side)


def _laid_rails(case: Case) -> Pair:
    """Worn rails stand where they stood when new, so their side wear widens the gauge."""
    if not case.new_rail:
        return unworn_rails(case)
    new = _rail(case.new_rail)
    before, after = (rail.y + 1j * rail.z for rail in (new, lay_on(case.track, new)))

    def laid(worn: Profile) -> Profile:
        rail = register_rail(worn, new).rail
        points = after[0] + (rail.y + 1j * rail.z - before[0]) * (after[-1] - after[0]) / (before[-1] - before[0])
        return replace(rail, y=points.real, z=points.imag, inclination=None)

    left, right = map(laid, given_rails(case))
    return left, right


def conicity_of(run: Run) -> float:
    """Equivalent conicity of the run's wheels on its rails, at an amplitude of 3 mm."""
    half_spacing, radius = run.vehicle.tape_circle_half_spacing_m, run.vehicle.wheel_radius_m
    return float(equivalent_conicity(run.wheel, *run.rails, half_spacing, radius)[0])


def notes(*runs: Run) -> list[str]:
    """What is estimated, assumed or a stand-in among the runs' inputs."""
    parts = [part for run in runs for part in (run.vehicle, run.wheel, *run.rails)]
    found = [f"{part.name}: {part.note}" for part in parts if part.note]
    return list(dict.fromkeys([*found, *(note for run in runs for note in run.track.notes)]))
