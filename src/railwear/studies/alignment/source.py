"""Where a screening gets its traffic and rules from, and its surrogates if any were trained for just that."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from railwear.errors import InputError
from railwear.files.settings import validate
from railwear.studies.alignment.geometry import Geometry
from railwear.studies.alignment.settings import AlignmentSettings
from railwear.studies.alignment.study import WEAR_OUTPUTS, AlignmentStudy
from railwear.studies.config import PROJECT_CONFIG, read_config
from railwear.surrogates.storage import load_surrogate

_DEFAULT_STUDY = {"kind": "alignment", "samples": 64}


@dataclass(frozen=True)
class Source:
    study: AlignmentStudy
    origin: str
    """A sentence that says where its settings are from."""
    half_widths: dict[str, float]
    """Of the surrogates' prediction intervals in log W, by output. Empty if no surrogate may be used."""
    notes: list[str]

    def predict(self, curves: Geometry, outputs: Sequence[str]) -> dict[str, np.ndarray]:
        features = self.study.features(np.clip(self.study.space.points(curves), 0, 1))
        models = self.study.folder / "models"
        return {name: load_surrogate(models / f"{name}.npz").predict(features) for name in outputs}


def project_config_with(name: str) -> Path | None:
    """The config of the project in this folder, if it has an alignment study of that name."""
    return PROJECT_CONFIG if PROJECT_CONFIG.is_file() and name in _alignment_studies(PROJECT_CONFIG) else None


def open_source(name: str, results: Path, config: Path | None, vehicle: str | None) -> Source:
    """The study `name` of `config`; else as it was trained in `results`; else the project's; else the paper's case."""
    folder = results / name
    chosen, origin = _settings(name, folder, config)
    if vehicle:
        chosen = chosen | {"simulation": chosen.get("simulation", {}) | {"traffic": [{"vehicle": vehicle}]}}
    study = AlignmentStudy(name, validate(AlignmentSettings, chosen, origin), results, designing=False)

    # training.json is written with the models. After an interrupted run, summary.json describes earlier ones.
    key, half_widths = _from_results(folder / "training.json", _key_and_half_widths) or (None, {})
    notes = []
    if key is None:
        notes.append(f"No study is trained in {folder}, so every curve is simulated.")
    elif key != study.surrogate_key:
        notes.append("The surrogates were trained on other settings or another version, so every curve is simulated.")
        half_widths = {}
    vehicles = ", ".join(dict.fromkeys(run.vehicle.name for run in study.simulator.runs))
    return Source(study, f"The traffic ({vehicles}), track and rules are from {origin}.", half_widths, notes)


def _settings(name: str, folder: Path, config: Path | None) -> tuple[dict[str, Any], str]:
    """And their origin."""
    if not config and (trained := _from_results(folder / "summary.json", lambda found: found["provenance"]["config"])):
        return trained, f"the study trained in {folder}"
    if config := config or project_config_with(name):
        studies = _alignment_studies(config)
        if name not in studies:
            raise InputError(
                f"{config}: there is no alignment study named {name!r}; it has {', '.join(studies) or 'none'}"
            )
        return studies[name], f"study {name} of {config}"
    if name != "alignment":
        raise InputError(f"{folder}: no such trained study; run it, or give the config that defines it")
    return _DEFAULT_STUDY, "the defaults"


def _alignment_studies(config: Path) -> dict[str, Any]:
    return {name: study for name, study in read_config([config])["studies"].items() if study["kind"] == "alignment"}


def _key_and_half_widths(training: Any) -> tuple[str, dict[str, float]]:
    half_widths = {name: training["surrogates"][name]["interval"]["half_width"] for name in WEAR_OUTPUTS}
    return training["further"].get("surrogate_key", ""), half_widths


def _from_results(path: Path, pick: Callable[[Any], Any]) -> Any:
    """A part of a study's JSON file, or None without that file."""
    try:
        return pick(json.loads(path.read_bytes())) if path.is_file() else None
    except (KeyError, TypeError, ValueError):
        raise InputError(f"{path}: not a result of an alignment study; run that study again") from None
