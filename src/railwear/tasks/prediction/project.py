"""The study that gives a command its traffic, track and rules: that of the config as it now stands."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from railwear.errors import InputError
from railwear.files.settings import validate
from railwear.pipeline.provenance import provenance
from railwear.pipeline.settings import StudySettings
from railwear.studies.alignment.settings import AlignmentSettings, CurveSimulation
from railwear.studies.calibration import read_calibration, with_calibration
from railwear.studies.config import PROJECT_CONFIG, read_config
from railwear.studies.kinds import settings_model
from railwear.studies.line.settings import LineSimulation
from railwear.studies.register.reading import Register
from railwear.track.routes import Route

USUAL_NAME = "alignment"
_DEFAULT_STUDY = {"kind": "alignment", "samples": 64}


@dataclass(frozen=True)
class ChosenStudy:
    name: str
    settings: StudySettings
    config: Path | None
    """None where the defaults are used."""

    @property
    def simulation(self) -> CurveSimulation:
        return self.settings.simulation

    @property
    def origin(self) -> str:
        return f"study {self.name} of {self.config}" if self.config else "the defaults"

    @property
    def files(self) -> list[Path]:
        """All that it was read from."""
        return [*([self.config] if self.config else []), *map(Path, provenance(self.settings)["input_sha256"])]

    def register(
        self, routes: dict[str, Route], tables: Sequence[str | Path], year: float | None, columns: Sequence[str]
    ) -> Register:
        """That of the routes. A line study's own route has the study's tables before these, and its year."""
        own = self.simulation
        if isinstance(own, LineSimulation) and all(
            route.files[0].resolve() == Path(own.route.file).resolve() for route in routes.values()
        ):
            tables, columns, year = [*own.register_files, *tables], columns or own.register_columns, year or own.year
        return Register(routes, tables, own, year, columns)


def choose_study(config: str | Path | None, name: str | None, vehicle: str | None = None) -> ChosenStudy:
    """The study `name` of `config`, which is by default the project's. Without a name, its only study of curves.

    `vehicle` takes the place of the study's traffic.
    """
    path = Path(config) if config else PROJECT_CONFIG if PROJECT_CONFIG.is_file() else None
    studies = read_config([path])["studies"] if path else {}
    of_curves = {key: study for key, study in studies.items() if _is_of_curves(study)}
    if not (of_curves or config) and name in (None, USUAL_NAME):
        path, of_curves = None, {USUAL_NAME: _DEFAULT_STUDY}
    if not of_curves:
        raise InputError(f"{path or PROJECT_CONFIG}: there is no alignment study here; give --config with one")
    name = name or (next(iter(of_curves)) if len(of_curves) == 1 else USUAL_NAME)
    if name not in of_curves:
        raise InputError(f"{path}: no alignment study is named {name!r}; choose --study from {', '.join(of_curves)}")
    study = of_curves[name]
    if vehicle:
        study = study | {"simulation": _with_vehicle(study.get("simulation", {}), vehicle)}
    model = settings_model(study["kind"]) if path else AlignmentSettings
    settings = validate(model, study, f"{path or 'the defaults'}: studies.{name}")
    return ChosenStudy(name, settings if path else with_calibration(settings, read_calibration(PROJECT_CONFIG)), path)


def _is_of_curves(study: dict[str, Any]) -> bool:
    model = settings_model(study["kind"]).model_fields["simulation"].annotation
    return isinstance(model, type) and issubclass(model, CurveSimulation)


def _with_vehicle(simulation: dict[str, Any], vehicle: str) -> dict[str, Any]:
    """In place of trains it carries their tonnage, and in place of a mix it makes as many passes."""
    changed = simulation | {"traffic": [{"vehicle": vehicle}], "trains": []}
    if simulation.get("trains"):
        given = validate(CurveSimulation, {key: simulation[key] for key in CurveSimulation.model_fields}, "simulation")
        a_year = given.timetable.tonnage(given, given.movements()).a_year
        changed["timetable"] = simulation["timetable"] | {"mt_per_year": a_year / 1e6}
    return changed
