"""Telling a user how long a job will take."""

from collections.abc import Callable


def duration(seconds: float) -> str:
    """A span of time, rounded as one would say it."""
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


Progress = Callable[[int, int], object]
"""Is given the number of simulations that are done, and of all."""


def no_progress(done: int, total: int) -> None:
    pass
