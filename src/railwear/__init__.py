"""Rail wear from vehicle-track dynamics, and the designs that reduce it.

>>> import railwear as rw
>>> run = rw.simulate("case.yaml", {"contact.friction": 0.2})
>>> worn = rw.evolve("case.yaml", tonnage_mt=50)

Each name is imported when it is first used, so that importing the package takes no time.
"""

from importlib import import_module
from typing import TYPE_CHECKING

_EXPORTS = {
    "Case": "simulation.case:Case",
    "InputError": "errors:InputError",
    "RunFailed": "wear.passage:RunFailed",
    "calibrate": "tasks.calibration.calibrate:calibrate",
    "evolve": "tasks.evolve:evolve",
    "load_case": "simulation.case:load_case",
    "load_profile": "profiles:load_profile",
    "load_route": "track.routes:read_route",
    "load_vehicle": "vehicles:load_vehicle",
    "measure": "tasks.measure:measure",
    "predict": "tasks.prediction.predict:predict",
    "run_study": "tasks.run_study:run_study",
    "simulate": "tasks.simulate:simulate",
    "wear_wheels": "tasks.wheels:wear_wheels",
    "write_profile": "profiles:write_profile",
}

if TYPE_CHECKING:  # the same names, for editors and type checkers
    from railwear.errors import InputError as InputError
    from railwear.profiles import load_profile as load_profile
    from railwear.profiles import write_profile as write_profile
    from railwear.simulation.case import Case as Case
    from railwear.simulation.case import load_case as load_case
    from railwear.tasks.calibration.calibrate import calibrate as calibrate
    from railwear.tasks.evolve import evolve as evolve
    from railwear.tasks.measure import measure as measure
    from railwear.tasks.prediction.predict import predict as predict
    from railwear.tasks.run_study import run_study as run_study
    from railwear.tasks.simulate import simulate as simulate
    from railwear.tasks.wheels import wear_wheels as wear_wheels
    from railwear.track.routes import read_route
    from railwear.vehicles import load_vehicle as load_vehicle
    from railwear.wear.passage import RunFailed as RunFailed

    load_route = read_route
else:
    __all__ = list(_EXPORTS)

    def __getattr__(name: str) -> object:
        if name not in _EXPORTS:
            raise AttributeError(f"module 'railwear' has no attribute {name!r}")
        module, attribute = _EXPORTS[name].split(":")
        return getattr(import_module(f"railwear.{module}"), attribute)

    def __dir__() -> list[str]:
        return __all__
