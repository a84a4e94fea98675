"""How kernels are compiled, and where the machine code is cached."""

import logging
import os
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from filelock import FileLock
from numba.core.caching import UserProvidedCacheLocator
from numba.core.compiler_lock import global_compiler_lock
from numba.core.event import Listener, install_listener
from platformdirs import user_cache_path

from railwear.files.fingerprint import KERNEL_SOURCES, source_hash
from railwear.kernels.lanes import WIDTH

F = TypeVar("F", bound=Callable[..., Any])

Record = Any
"""One element of a structured array. Kernels reach its fields as attributes."""

# Kernels allocate nothing, so reference counting (_nrt) is switched off.
_OPTIONS = {"fastmath": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_WORKFLOW_FOLDER = Path(".snakemake")

_log = logging.getLogger(__name__)


def kernel(function: F) -> F:
    """Compile a function that only other kernels call."""
    return cast(F, numba.njit(function, no_cpython_wrapper=True, forceinline=True, **_OPTIONS))


def entry_point(function: F) -> F:
    """Compile a function that Python calls, and cache it on disk. Of many processes, one compiles it."""
    folder = _cache_folder()
    users_locators = numba.config.CACHE_LOCATOR_CLASSES
    numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.{_Locator.__name__}"
    try:
        dispatcher = numba.njit(function, cache=folder is not None, nogil=True, **_OPTIONS)
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = users_locators
    load_or_compile, name = dispatcher.compile, function.__name__

    def in_turn(signature: Any) -> Any:
        with global_compiler_lock:
            dispatcher.targetctx.refresh()  # slow, and need not hold up other processes
        with (
            FileLock(folder / f"{name}.lock") if folder else nullcontext(),
            install_listener("numba:compile", _Announcer(dispatcher)),
        ):
            return load_or_compile(signature)

    dispatcher.compile = in_turn
    return cast(F, dispatcher)


class _Announcer(Listener):
    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher

    def on_start(self, event: Any) -> None:
        if event.data["dispatcher"] is self._dispatcher:
            _log.info("compiling the kernel %s", self._dispatcher.__name__)

    def on_end(self, event: Any) -> None:
        pass


class _Locator(UserProvidedCacheLocator):
    """Only ever the keyed folder: numba's own fallbacks would serve stale code."""

    @classmethod
    def from_function(cls, function: Any, file: str) -> "_Locator":
        return cls(function, file)

    def get_cache_path(self) -> str:
        return str(_cache_folder())


@cache
def _cache_folder() -> Path | None:
    """Keyed by all kernel sources, since numba does not notice an edit to a callee in another file.

    Where the user's cache is read-only, as on some clusters' nodes, a workflow keeps the code in its own folder.
    """
    roots = [Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("railwear"))]
    if _WORKFLOW_FOLDER.is_dir():
        roots.append(_WORKFLOW_FOLDER / "kernels")
    for root in roots:
        folder = root.absolute() / f"{source_hash(*KERNEL_SOURCES)}-{WIDTH}"
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            if os.access(folder, os.W_OK):
                return folder
    _log.warning("%s is read-only, so every run compiles again; set NUMBA_CACHE_DIR to a writable folder", roots[0])
    return None
