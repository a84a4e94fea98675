"""A case: one vehicle on one track, as a user writes it."""

from pathlib import Path

from pydantic import Field

from railwear.contact.conicity import equivalent_conicity
from railwear.dynamics.setup import Run
from railwear.files.settings import NameOrFile, read_yaml, validate
from railwear.profiles import ProfileSource, load_profile, load_rails
from railwear.simulation.physics import Physics, Speed
from railwear.simulation.rails import lay_on
from railwear.simulation.safety import SafetyLimits
from railwear.track import Track
from railwear.vehicles import load_vehicle


class Case(Physics):
    """One run. Vehicles, wheels and rails are catalogue names or files."""

    vehicle: NameOrFile
    wheel: ProfileSource | None = Field(None, description="In place of the vehicle's own.")
    rail: ProfileSource
    left_rail: ProfileSource | None = Field(None, description="Where it differs.")
    speed_km_h: Speed
    coasting: bool = Field(False, description="No axle torque: the speed is only the starting speed.")
    track: Track
    safety: SafetyLimits = SafetyLimits()
    histories: bool = Field(True, description="Write the time histories.")


def load_case(path: Path) -> Case:
    """Read a case file."""
    return validate(Case, read_yaml(path), path, folder=path.parent)


def prepare_run(case: Case) -> Run:
    """Load all that the case names."""
    vehicle = load_vehicle(case.vehicle)
    left, right = (lay_on(case.track, rail) for rail in load_rails(case.rail, case.left_rail))
    return Run(
        vehicle=vehicle,
        wheel=load_profile(case.wheel or vehicle.wheel, "wheel"),
        rails=(left, right),
        track=case.track,
        speed=case.speed_km_h / 3.6,
        coasting=case.coasting,
        contact=case.contact,
        numerics=case.numerics,
    )


def conicity_of(run: Run) -> float:
    """Equivalent conicity of the run's wheels on its rails, at an amplitude of 3 mm."""
    half_spacing, radius = run.vehicle.tape_circle_half_spacing_m, run.vehicle.wheel_radius_m
    return float(equivalent_conicity(run.wheel, *run.rails, half_spacing, radius)[0])


def notes(*runs: Run) -> list[str]:
    """What is estimated, assumed or a stand-in among the runs' inputs."""
    parts = [part for run in runs for part in (run.vehicle, run.wheel, *run.rails)]
    found = [f"{part.name}: {part.note}" for part in parts if part.note]
    return list(dict.fromkeys([*found, *(note for run in runs for note in run.track.notes)]))
