"""The disk cache of compiled kernels. It takes the place of numba's, through numba's private interface.

numba's own cache does not notice an edit to a callee in another file, and it runs damaged code unchecked.
"""

import logging
import pickle
import sys
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.serialize import dumps

from railwear.files.fingerprint import KERNEL_SOURCES, code_hash, content_hash, source_hash
from railwear.files.scratch import read_scratch, scratch_folder, write_scratch
from railwear.kernels.lanes import WIDTH

LONGEST_WAIT_S = 120.0
"""For another process to compile a kernel: several times what the largest takes."""

_log = logging.getLogger(__name__)


def cache_on_disk(dispatcher: Any) -> None:
    """Make a numba dispatcher load its machine code from the disk, or else compile it and store it there."""
    function, load_or_compile = dispatcher.py_func, dispatcher.compile
    if function.__closure__:
        raise TypeError(f"{function.__name__} is a closure, whose values would be cached unseen; pass them in")
    if (folder := _kernel_folder()) is None:
        return
    dispatcher._cache = stored = _StoredKernel(function, folder)

    def compile_and_unlock(signature: Any) -> Any:
        with global_compiler_lock, stored.held_lock:
            return load_or_compile(signature)

    dispatcher.compile = compile_and_unlock


class _StoredKernel(NullCache):
    """One self-contained file for each signature, processor and compiler, so that no reader or writer needs a lock."""

    def __init__(self, function: Any, folder: Path) -> None:
        self.held_lock = ExitStack()
        self._name, self._folder = function.__name__, folder
        source = Path(function.__code__.co_filename)  # which need not be among KERNEL_SOURCES
        self._origin = function.__module__, code_hash({source.name: source.read_bytes()})

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        path = self._path(signature, context)
        code = read_scratch(path) or self._wait_for_other_process(path)
        if code is None:
            _log.info("compiling the kernel %s", self._name)
            return None
        return CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:  # addresses that hold in this process only
            write_scratch(self._path(signature, compiled.target_context), dumps(compiled._reduce()))

    def _path(self, signature: Any, context: Any) -> Path:
        compiler = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__
        key = content_hash([self._origin, str(signature), context.codegen().magic_tuple(), compiler])
        return self._folder / f"{self._name}-{key}.nbc"

    def _wait_for_other_process(self, path: Path) -> bytes | None:
        """Take the lock, and look again. The lock only saves work: without it, this process compiles too.

        It is one that the system releases when its holder is killed, never a marker file.
        """
        from filelock import FileLock  # slow to import, and seldom needed

        with suppress(OSError):  # a timeout, or a file system without locks
            lock = FileLock(path.with_suffix(".lock"), timeout=LONGEST_WAIT_S, fallback_to_soft=False)
            self.held_lock.enter_context(lock)
        return read_scratch(path)


@cache
def _kernel_folder() -> Path | None:
    if (root := scratch_folder()) is None:
        _log.warning("the cache is read-only, so every run compiles again; set NUMBA_CACHE_DIR to a writable folder")
        return None
    return root / f"{source_hash(*KERNEL_SOURCES)}-{WIDTH}"
