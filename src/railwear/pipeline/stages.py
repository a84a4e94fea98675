"""The stages after simulation: each reads the files of those before it and writes its own."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from railwear.files.atomic import write_json
from railwear.pipeline.dataset import Dataset
from railwear.pipeline.provenance import provenance
from railwear.pipeline.study import Study


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def _dataset(study: Study) -> Dataset:
    return Dataset.read(study.folder / "dataset.csv")


def write_samples(study: Study) -> None:
    study.design_table(study.points()).write(study.folder / "samples.csv")


def write_dataset(study: Study) -> None:
    study.dataset().write(study.folder / "dataset.csv")


def write_screening(study: Study) -> None:
    from railwear.pipeline.screening import screen

    training, _ = _dataset(study).split(study.settings.test_share)
    write_json(screen(study, training), study.folder / "screening.json")


def write_surrogates(study: Study) -> None:
    from railwear.pipeline.training import train

    kept = read_json(study.folder / "screening.json")["kept"] if study.screens else study.own_inputs()
    predictor, record = train(study, _dataset(study), kept)
    predictor.save(study.folder / "models")
    write_json(record, study.folder / "training.json")


def write_search(study: Study) -> None:
    from railwear.pipeline.optimum import search_surrogates
    from railwear.pipeline.training import Predictor

    settings = study.settings
    found = search_surrogates(
        Predictor.load(study), _dataset(study), settings.search, settings.seed, start=study.baseline
    )
    record = {"method": settings.search.method} | {name: np.asarray(x).tolist() for name, x in vars(found).items()}
    write_json(record, study.folder / "search.json")


def write_optimum(study: Study, conclude: Callable[..., dict[str, Any]]) -> None:
    """`conclude` is the kind's: it confirms the optimum of any search, exports it and returns its record."""
    searched: tuple[Any, ...] = ()
    if study.searches:
        from railwear.pipeline.training import Predictor

        searched = Predictor.load(study), np.array(read_json(study.folder / "search.json")["point"])
    exports = study.folder / "optimum"
    exports.mkdir(exist_ok=True)
    write_json(conclude(study, *searched, exports), study.folder / "optimum.json")


def write_sensitivity(study: Study) -> None:
    from railwear.pipeline.sobol import rank_causes
    from railwear.pipeline.training import Predictor

    scores = read_json(study.folder / "training.json")["surrogates"]
    write_json(rank_causes(Predictor.load(study), scores), study.folder / "sobol.json")


def write_summary(study: Study) -> None:
    dataset = _dataset(study)
    training = read_json(study.folder / "training.json") if study.searches else {"surrogates": {}, "further": {}}
    summary = {
        "study": study.name,
        "kind": study.settings.kind,
        "notes": study.notes(),
        "samples": {"requested": len(dataset), "simulated": len(dataset.succeeded), "failed": len(dataset.failed)},
        "surrogates": training["surrogates"],
        "optimum": read_json(study.folder / "optimum.json"),
        "sobol": read_json(study.folder / "sobol.json") if study.searches else {},
    }
    if study.screens:
        summary["screening"] = read_json(study.folder / "screening.json")
    summary |= training["further"]
    summary |= study.headline(summary) | {"provenance": provenance(study.settings)}
    write_json(summary, study.folder / "summary.json")
