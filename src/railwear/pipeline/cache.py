"""The sample cache: one file per simulated design, named by all that its result depends on.

An entry is a NumPy .npy file of one record, with a field for each array, followed by its SHA-256.
"""

import hashlib
import io
import json
import logging
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from railwear.collector import collect_as_usual
from railwear.errors import InputError
from railwear.files.atomic import replacing, write_json
from railwear.files.fingerprint import content_hash
from railwear.wear.passage import RunFailed

Arrays = dict[str, np.ndarray]

FORMAT_VERSION = 1
_ABOUT = "_about"
_DIGEST_BYTES = 32

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sample:
    """What a simulation gave. One that failed has its reason, and no numbers."""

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


class SampleCache:
    """Entries are written atomically and carry checksums, so a damaged one is simply simulated again."""

    def __init__(
        self,
        folder: Path,
        key: str,
        simulate: Callable[..., Arrays],
        threads: int = 1,
        provenance: Mapping[str, Any] | None = None,
    ) -> None:
        self._folder, self._key, self._simulate, self._threads = folder / key, key, simulate, threads
        self._provenance = provenance or {}
        self.simulated, self.cpu_s = 0, 0.0

    def get(self, point: np.ndarray, **variant: Any) -> Sample:
        """The sample for one design, simulated now if it never was."""
        request = {"point": np.asarray(point, float).tolist(), "variant": dict(sorted(variant.items()))}
        entry = content_hash([self._key, request])
        path = self._folder / entry[:2] / f"{entry}.npy"
        try:
            return read_entry(path)
        except FileNotFoundError:
            pass
        except ValueError as error:
            _log.warning("%s is damaged (%s); simulating that sample again", path, error)
        if not self.simulated:
            write_json(self._provenance, self._folder / "provenance.json")
        sample = self._compute(point, variant)
        write_entry(path, sample, request | {"versions": self._provenance.get("versions")})
        return sample

    def get_all(self, requests: Iterable[tuple[np.ndarray, dict[str, Any]]]) -> list[Sample]:
        """The samples for pairs of design and variant, side by side on the job's threads."""
        if self._threads == 1:
            return [self.get(point, **variant) for point, variant in requests]
        with ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(lambda request: self.get(request[0], **request[1]), requests))

    def _compute(self, point: np.ndarray, variant: dict[str, Any]) -> Sample:
        """A numerical fault belongs to the design and is kept. Bad input or a lack of memory is not."""
        collect_as_usual()
        started = time.thread_time()
        try:
            return Sample({name: np.asarray(value) for name, value in self._simulate(point, **variant).items()})
        except RunFailed as failure:
            return Sample({}, str(failure))
        except InputError:
            raise
        except (ArithmeticError, ValueError) as error:
            return Sample({}, f"failed: {type(error).__name__}: {error}")
        finally:
            self.simulated += 1
            self.cpu_s += time.thread_time() - started
