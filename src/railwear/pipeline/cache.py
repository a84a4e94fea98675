"""The cache: one file for each request that was simulated, named by the request's key.

An entry is a NumPy .npy file of one record, with a field for each array, followed by its SHA-256.
"""

import hashlib
import io
import json
import logging
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from railwear.collector import collect_as_usual
from railwear.errors import InputError
from railwear.files.atomic import replacing
from railwear.pipeline.provenance import versions
from railwear.simulation.request import Arrays, Request
from railwear.wear.passage import RunFailed

FORMAT_VERSION = 1
UNSOLVED = "not solved"
"""Starts the reason of a failure that is numerical, and so says nothing about the design."""
_FAILURE_FIELDS = ("outcome", "distance", "detail", "vehicle")
_ABOUT = "_about"
_DIGEST_BYTES = 32

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sample:
    """What a simulation gave. One that failed has its reason, and its arrays hold at most the parts of that."""

    arrays: Arrays
    failure: str = ""


def write_entry(path: Path, sample: Sample, about: Mapping[str, Any]) -> None:
    """`about` is plain JSON that says what was simulated."""
    text = json.dumps({"format_version": FORMAT_VERSION, "entry": path.stem, "failure": sample.failure, **about})
    fields = {_ABOUT: np.array(text.encode())} | sample.arrays
    record = np.array(tuple(fields.values()), [(name, array.dtype, array.shape) for name, array in fields.items()])
    np.save(content := io.BytesIO(), record, allow_pickle=False)
    with replacing(path) as temporary:
        temporary.write_bytes(content.getvalue() + hashlib.sha256(content.getvalue()).digest())


def read_entry(path: Path) -> Sample:
    """Raises ValueError unless the entry is whole, in a known format and under its own name."""
    content = path.read_bytes()
    if hashlib.sha256(content[:-_DIGEST_BYTES]).digest() != content[-_DIGEST_BYTES:]:
        raise ValueError("its checksum is wrong")
    record = np.load(io.BytesIO(content), allow_pickle=False, max_header_size=len(content))
    about = json.loads(record[_ABOUT].item())
    if (about["format_version"], about["entry"]) != (FORMAT_VERSION, path.stem):
        raise ValueError("it holds another sample or format")
    return Sample({name: record[name].copy() for name in record.dtype.names[1:]}, about["failure"])


class Cache:
    """Results by request, shared by every study and command that is given the same folder of results.

    Entries are written atomically and carry checksums, so a damaged one is simply simulated again. A derailment is
    kept like any result. A numerical failure is not, so the next run tries again.
    """

    def __init__(self, results: Path, threads: int = 1) -> None:
        self.folder, self.threads = results / "cache", threads
        self.simulated, self.cpu_s = 0, 0.0

    def __contains__(self, request: Request) -> bool:
        return self._path(request.key).is_file()

    def get(self, request: Request) -> Sample:
        """The result of one request, simulated now if it never was."""
        return self._get(request.key, request)

    def get_all(self, requests: Iterable[Request], done: Callable[[], object] = lambda: None) -> list[Sample]:
        """The results of many, simulated side by side on the threads. `done` is called once for each request."""
        keyed = [(request.key, request) for request in requests]
        pool = ThreadPoolExecutor(self.threads)
        try:
            futures = {key: pool.submit(self._get, key, request) for key, request in dict(keyed).items()}
            repeats = Counter(futures[key] for key, _ in keyed)
            for future in as_completed(repeats):
                future.result()
                for _ in range(repeats[future]):
                    done()
        finally:
            pool.shutdown(cancel_futures=True)
        return [futures[key].result() for key, _ in keyed]

    def needed(self, request: Request, what: str) -> Arrays:
        """A result without which nothing else can be simulated, such as a worn wheel. `what` names it in the error."""
        sample = self.get(request)
        if sample.failure:
            raise InputError(f"{what}: {sample.failure}; check the vehicles, speeds and track")
        return sample.arrays

    def _path(self, key: str) -> Path:
        return self.folder / "entries" / key[:2] / f"{key}.npy"

    def _get(self, key: str, request: Request) -> Sample:
        path = self._path(key)
        try:
            return read_entry(path)
        except FileNotFoundError:
            pass
        except ValueError as error:
            _log.warning("%s is damaged (%s); simulating that sample again", path, error)
        sample = self._simulate(request)
        if request.key != key:  # a measured irregularity is read while the simulation runs
            raise InputError("an input file was changed during the run; start the run again")
        if not sample.failure.startswith(UNSOLVED):
            write_entry(path, sample, {"request": type(request).__name__, "versions": versions()})
        return sample

    def _simulate(self, request: Request) -> Sample:
        collect_as_usual()
        started = time.thread_time()
        try:
            return Sample({name: np.asarray(value) for name, value in request.run().items()})
        except RunFailed as failure:
            parts = {name: np.array(getattr(failure, name)) for name in _FAILURE_FIELDS}
            return Sample(parts, str(failure) if failure.physical else f"{UNSOLVED}: {failure}")
        except InputError:
            raise
        except (ArithmeticError, ValueError) as error:
            return Sample({}, f"{UNSOLVED}: {type(error).__name__}: {error}")
        finally:
            self.simulated += 1
            self.cpu_s += time.thread_time() - started
