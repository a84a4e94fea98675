"""The vehicle catalogue, and users' vehicle files."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from railwear.errors import InputError
from railwear.files.settings import read_yaml, validate
from railwear.vehicles.schema import BumpStop, Damper, Vehicle

_CATALOGUE = Path(__file__).with_name("catalogue")
VEHICLES = tuple(sorted(path.stem for path in _CATALOGUE.glob("*.yaml")))
# Estimates [E], well beyond any vehicle's.
_LEAST_TRAVEL_MM = 0.2
_MOST_DAMPING_KN_S_M = 20_000
_FARTHEST_FROM_AXLE_M = 0.7


def load_vehicle(name_or_path: str | Path) -> Vehicle:
    """Read and check a vehicle.

    Parameters
    ----------
    name_or_path : str or Path
        A catalogue name in any letter case, such as "metro_a", or a vehicle file.

    Returns
    -------
    Vehicle
        Its bodies and elements, under the keys and in the units of the file. A case takes it as its `vehicle`.
    """
    if (name := str(name_or_path).lower()) in VEHICLES:
        return _catalogued(name).model_copy(deep=True)
    if not Path(name_or_path).is_file():
        raise InputError(f"vehicle '{name_or_path}' is neither a file nor one of {', '.join(VEHICLES)}")
    return _read(Path(name_or_path))


@cache
def _catalogued(name: str) -> Vehicle:
    return _read(_CATALOGUE / f"{name}.yaml")


def _read(path: Path) -> Vehicle:
    vehicle = validate(Vehicle, read_yaml(path), path, folder=path.parent)
    if slips := list(_slips(vehicle)):
        raise InputError("\n".join(f"{path}: {slip}" for slip in slips))
    return vehicle


def _slips(vehicle: Vehicle) -> Iterator[str]:
    """Values that can be simulated, but that nobody means to write."""
    for name, element in vehicle.elements.items():
        if isinstance(element, BumpStop) and element.travel_mm[-1] < _LEAST_TRAVEL_MM:
            yield f"elements.{name}.travel_mm: it ends at {element.travel_mm[-1]:g}; give it in millimetres"
        if isinstance(element, Damper) and element.force_kn[-1] > _MOST_DAMPING_KN_S_M * element.speed_m_s[-1]:
            yield f"elements.{name}.force_kn: too large for a damper at these speeds; give it in kilonewtons"
    on_axle = {"wheelset"} | {name for name, body in vehicle.bodies.items() if body.carried_by == "wheelset"}
    axle = vehicle.bodies["wheelset"].centre_m[0]
    offsets = [abs(element.at_m[0] - axle) for element in vehicle.elements.values() if on_axle & set(element.between)]
    if min(offsets, default=0) > _FARTHEST_FROM_AXLE_M:
        yield (
            f"bodies.wheelset.centre_m: it is {min(offsets):g} m from its nearest element; give x from the bogie "
            "centre, which is half the wheelbase, here and in the elements' at_m"
        )
