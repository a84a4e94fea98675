"""What every workflow job does around its stage. Scripts import this first, and it imports little."""

import logging
import resource
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from railwear.collector import collect_as_usual, collect_less
from railwear.errors import InputError
from railwear.files.atomic import write_json

if TYPE_CHECKING:
    from railwear.pipeline.study import Study


@contextmanager
def logged(snakemake: Any, label: str) -> Iterator[None]:
    """Send progress to the job's log and the terminal, and end on bad input or a full disk without a traceback."""
    collect_less()
    log = logging.getLogger("railwear")
    log.setLevel(logging.INFO)
    log.propagate = logging.raiseExceptions = False  # a full disk takes the log file too
    terminal = logging.StreamHandler()
    for handler in (terminal, logging.FileHandler(snakemake.log[0], "w", "utf-8", delay=True)):
        handler.setFormatter(logging.Formatter(f"{label}: %(message)s"))
        log.addHandler(handler)
    try:
        yield
    except InputError as error:
        log.error("error: %s", error)
        sys.exit(1)
    except OSError as error:
        log.error("error: %s; check the free space and the permissions, then run again", error)
        sys.exit(1)
    except Exception:
        log.exception("failed")
        sys.exit(1)
    terminal.setLevel(logging.WARNING)
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    log.info("took %.1f s of CPU time and %.0f MB", time.process_time(), peak_mb)


@contextmanager
def job(snakemake: Any) -> Iterator["Study"]:
    """The study that a job belongs to. Once the stage is done, its provenance is written."""
    name, stage = snakemake.wildcards.study, snakemake.rule
    with logged(snakemake, f"{name} {stage}"):
        from threadpoolctl import threadpool_limits

        from railwear.pipeline import plan
        from railwear.pipeline.provenance import provenance
        from railwear.pipeline.results_folder import written_files
        from railwear.studies.config import open_study

        study = open_study(snakemake.config, name, threads=snakemake.threads)
        if stage == "simulate":
            planned, actual = snakemake.wildcards.key, plan.sample_key(study)
        else:
            stamped, planned = Path(snakemake.input[0]).name.split(".")
            actual = plan.stage_keys(study)[stamped]
        if planned != actual:
            raise InputError("the config, an input file or the code was changed during the run; start the run again")
        record, record_file = provenance(study.settings), study.folder / "provenance" / f"{stage}.json"
        record_file.unlink(missing_ok=True)
        collect_as_usual()
        if stage != "simulate":
            logging.getLogger(__name__).info("started")
        with threadpool_limits(1):  # no result may depend on the core count
            yield study
        if stage != "simulate":
            write_json(record | {"key": actual, "files": written_files(study, stage)}, record_file)
