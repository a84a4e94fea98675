"""How kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from railwear.kernels.machine_code import cache_on_disk

F = TypeVar("F", bound=Callable[..., Any])

Record = Any
"""One element of a structured array. Kernels reach its fields as attributes."""

# Kernels allocate nothing, so reference counting (_nrt) is switched off.
_OPTIONS = {"fastmath": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile a function that only other kernels call."""
    return cast(F, numba.njit(function, no_cpython_wrapper=True, forceinline=True, **_OPTIONS))


def entry_point(function: F) -> F:
    """Compile a function that Python calls, and cache it on disk. Of many processes, one compiles it."""
    dispatcher = numba.njit(function, nogil=True, **_OPTIONS)
    cache_on_disk(dispatcher)
    return cast(F, dispatcher)
