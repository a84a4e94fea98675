"""What each stage of a study depends on, as keys that the workflow puts into file names.

Snakemake notices neither edited package code nor a changed file with an old time stamp. A file name it
cannot miss, even when its own records are gone.
"""

from collections.abc import Iterable
from pathlib import Path

from railwear.files.fingerprint import content_hash, source_hash
from railwear.files.outputs import file_hash
from railwear.pipeline.provenance import by_content
from railwear.pipeline.settings import StudySettings
from railwear.pipeline.study import Study

_MAX_BATCHES = 2000
_LEAST_BATCH = 8

# The stage before, the settings that the stage reads, and its code.
_LATER_STAGES: dict[str, tuple[str, set[str], tuple[str, ...]]] = {
    "train": ("dataset", {"test_share", "surrogate"}, ("surrogates", "sensitivity", "pipeline/training.py")),
    "optimise": ("train", {"search"}, ("search", "pipeline/optimum.py")),
    "verify": ("optimise", {"verify"}, ("pipeline/verification.py",)),
    "sensitivity": ("train", {"sensitivity"}, ("pipeline/sobol.py",)),
}
_LATER_FIELDS = {field for _, fields, _ in _LATER_STAGES.values() for field in fields}
_LATER_CODE = (*(part for _, _, parts in _LATER_STAGES.values() for part in parts), "report/", "cli/", "validation/")


def stage_keys(study: Study) -> dict[str, str]:
    """By stage, a key that changes when the stage must run again.

    Each holds the keys before it, since an earlier stage may write the same file from other settings. Whatever
    setting or code no later stage claims counts for the first.
    """
    settings = study.settings.model_dump(mode="json", exclude={"batch_size"})
    unclaimed = by_content({name: value for name, value in settings.items() if name not in _LATER_FIELDS})
    first = content_hash([unclaimed, _early_code(), *map(file_hash, study.further_inputs)])
    keys = {"sample": first, "dataset": first}
    for stage, (before, fields, code) in _LATER_STAGES.items():
        keys[stage] = content_hash([keys[before], [settings[name] for name in sorted(fields)], source_hash(*code)])
    keys["summarise"] = content_hash([keys, settings, source_hash("report")])
    return {stage: key[:12] for stage, key in keys.items()}


def sample_key(study: Study) -> str:
    """Changes when a sample's number may mean another request. Those that stay the same are still in the cache."""
    return content_hash([simulation_key(study.settings), study.settings.seed])[:12]


def simulation_key(settings: StudySettings) -> str:
    """Changes when a design may give other results, so that surrogates trained before no longer apply."""
    return content_hash([settings.kind, by_content(settings.simulation.model_dump(mode="json")), _early_code()])


def _early_code() -> list[str]:
    return [source_hash(".", without=_LATER_CODE), source_hash("search/design.py")]


def batch_markers(study: Study, workers: int) -> list[Path]:
    """The files, named <first>-<stop>, that say of all samples that they are in the cache."""
    if not study.sample_count:
        return []
    folder = study.results / "cache" / "batches" / study.name / sample_key(study)
    finished = [path.name.partition("-") for path in folder.glob("*-*")]
    done = [(int(first), int(stop)) for first, _, stop in finished if (first + stop).isdecimal()]
    spans = batches(study.sample_count, study.settings.batch_size, workers, done)
    return [folder / f"{first}-{stop}" for first, stop in spans]


def batches(samples: int, size: int | None, workers: int, done: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """The first sample of each job, and one past its last.

    Batches that are `done` stay, so that another size or core count starts nothing. The others grow where they
    would be too many to plan. Without a size there is one for each worker: every stretch of a Sobol sequence
    fills the cube, so they take about as long.
    """
    spans: list[tuple[int, int]] = []
    for first, stop in sorted(done, key=lambda span: (span[0], -span[1])):
        if (spans[-1][1] if spans else 0) <= first < stop <= samples:
            spans.append((first, stop))
    left = samples - sum(stop - first for first, stop in spans)
    size = size or max(-(-left // workers), _LEAST_BATCH)
    size = max(size, -(-left // _MAX_BATCHES))
    gaps = zip([0, *(stop for _, stop in spans)], [*(first for first, _ in spans), samples], strict=True)
    return sorted(spans + [(first, min(first + size, end)) for start, end in gaps for first in range(start, end, size)])


def names_key(names: Iterable[str]) -> str:
    """Changes when a study is added, removed or moved."""
    return content_hash(list(names))[:12]
