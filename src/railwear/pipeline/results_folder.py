"""Care of the folder of results before a run: nothing of the user's is lost, and nothing old or damaged is trusted."""

import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from railwear.errors import InputError
from railwear.files.atomic import replacing
from railwear.files.outputs import file_hash, read_ledger
from railwear.pipeline.provenance import provenance
from railwear.pipeline.study import Study

STAGE_FOLDERS = {"train": "models", "verify": "optimum", "summarise": "figures"}
"""The folders that a stage empties before it runs."""
_STUDY_FILES = ("samples.csv", "dataset.csv", "verification.csv", "optimum.json", "summary.json", "report.html")
_BODY = "<body>\n"
_MARK = (
    '<p class="stressed" id="out-of-date"><strong>This report may be out of date.</strong> It was not made from the '
    "config, the files and the code of the latest run. Run its studies again.</p>\n"
)


def written_files(study: Study, stage: str) -> dict[str, str]:
    """The hash of each file in the stage's own folder, to be kept in its provenance."""
    folder = study.folder / STAGE_FOLDERS[stage] if stage in STAGE_FOLDERS else None
    paths = sorted(folder.rglob("[!.~]*")) if folder else []
    return {path.relative_to(study.folder).as_posix(): file_hash(path) for path in paths if path.is_file()}


def _record(folder: Path, stage: str) -> dict[str, Any]:
    with suppress(OSError, ValueError):
        return json.loads((folder / "provenance" / f"{stage}.json").read_bytes())
    return {}


def refuse_losses(studies: Iterable[Study]) -> None:
    """Stop if a run could overwrite or delete a file that it reads, or one that it did not write."""
    studies = list(studies)
    for name in (name for study in studies for name in provenance(study.settings)["input_sha256"]):
        for study in studies:
            if Path(name).resolve().is_relative_to(study.folder.resolve()):
                raise InputError(
                    f"{name} is an input, but lies among the results of study {study.name}, which a run replaces; "
                    "copy it beside the config and name the copy"
                )
    for study in studies:
        folder = study.folder
        ours = (folder / ".stamps").is_dir() or (folder / "provenance").is_dir()
        theirs = read_ledger(folder)
        strangers = [folder / n for n in (*_STUDY_FILES, *STAGE_FOLDERS.values()) if not ours or n in theirs]
        for stage in STAGE_FOLDERS:
            if (known := _record(folder, stage).get("files")) is not None:
                strangers += [folder / name for name in written_files(study, stage).keys() - known.keys()]
        if found := next((path for path in strangers if path.exists()), None):
            raise InputError(f"{found} was not written by study {study.name}, and a run would replace it; move it")


def has_damaged_models(study: Study) -> bool:
    """Whether a stored model is missing, or is not the file that training wrote."""
    known = _record(study.folder, "train").get("files")
    return known is not None and known != written_files(study, "train")


def mark_old_reports(results: Path, report_keys: Mapping[str, str], same_studies: bool) -> None:
    """Put a notice on every report that is not that of the config now run, and take it off those that are.

    `report_keys` are the keys of its studies' `summarise` stages. `same_studies` says that the joint report has them.
    """
    pages = {page: page.parent.name for page in results.glob("*/report.html") if (page.parent / ".stamps").is_dir()}
    current = {name for name, key in report_keys.items() if _record(results / name, "summarise").get("key") == key}
    for page, name in pages.items():
        _mark(page, old=name not in current)
    if (joint := results / "report.html").is_file():
        times = [page.stat().st_mtime for page, name in pages.items() if name in current]
        _mark(joint, old=not (same_studies and len(times) == len(report_keys) and max(times) <= joint.stat().st_mtime))


def _mark(page: Path, old: bool) -> None:
    text, status = page.read_text(encoding="utf-8", errors="replace"), page.stat()
    if (_MARK in text) != old and _BODY in text:
        with replacing(page) as temporary:
            changed = text.replace(_BODY, _BODY + _MARK, 1) if old else text.replace(_MARK, "")
            temporary.write_text(changed, encoding="utf-8")
            os.utime(temporary, ns=(status.st_atime_ns, status.st_mtime_ns))  # Snakemake goes by these times
