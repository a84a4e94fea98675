"""Keeping a command's results off every file that it did not write, and off those that it reads."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from railwear.errors import InputError
from railwear.files.atomic import replacing, write_json

LEDGER = ".railwear.json"
"""In each folder of results: which command wrote which file, and that file's hash."""


def file_hash(path: Path) -> str:
    """SHA-256 of a file's content."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_ledger(folder: Path) -> dict[str, list[str]]:
    """By file name, its command and hash. A missing or damaged ledger vouches for nothing."""
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / LEDGER).read_bytes()))
    return {}


class OutputFolder:
    """The files that one command may write in a folder. Make it before the work, so that a refusal costs nothing.

    A file is replaced or removed only if the same command wrote it and nobody has changed it since.
    """

    def __init__(self, folder: Path, command: str, names: Iterable[str], reading: Iterable[str | Path] = ()) -> None:
        self.folder, self._command = folder, command
        self._unwritten = dict.fromkeys(names)
        self._reading = {os.path.realpath(path) for path in reading}
        self._ledger = read_ledger(folder)
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file, not a folder; choose another --out")
        for name in self._unwritten:
            self._check(name)

    @contextmanager
    def writing(self, name: str) -> Iterator[Path]:
        """A temporary path to write, which becomes the file `name` if the block succeeds."""
        with replacing(self.folder / name) as temporary:
            yield temporary
            self._check(name)
            written = [self._command, file_hash(temporary)]
        self._unwritten.pop(name, None)
        self._ledger = read_ledger(self.folder) | {name: written}
        write_json(self._ledger, self.folder / LEDGER)

    def remove_unwritten(self) -> None:
        """Remove what an earlier run left under the names that this run has not written, since it would mislead."""
        for name in self._unwritten:
            self._check(name)
            (self.folder / name).unlink(missing_ok=True)

    def _check(self, name: str) -> None:
        path = self.folder / name
        if os.path.realpath(path) in self._reading:
            raise InputError(f"{path} is an input and would be overwritten; choose another --out")
        if os.path.lexists(path) and not (
            path.is_file() and self._ledger.get(name) == [self._command, file_hash(path)]
        ):
            raise InputError(
                f"{path} would be overwritten, but railwear {self._command} did not write it as it is now; "
                "move it, or choose another --out"
            )
