"""Showing how far a long job has come, and how long it expects to take."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_LINE_INTERVAL_S = 20


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with the number done and the total. A terminal gets a bar, and a log a few lines."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    from railwear.pipeline.progress import duration

    console = Console(stderr=True, markup=False, highlight=False)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    with Progress(
        *columns, TimeRemainingColumn(), console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task, started = bar.add_task(label, total=None, visible=False), time.monotonic()
        next_line = started + 1

        def show(done: int, total: int) -> None:
            nonlocal next_line, started
            if not done:  # what came before, such as wearing the wheels, says nothing of the pace
                started = time.monotonic()
                next_line = started + 1
            bar.update(task, completed=done, total=total, visible=True)
            if not console.is_terminal and 0 < done < total and (now := time.monotonic()) > next_line:
                next_line = now + _LINE_INTERVAL_S
                console.print(
                    f"{label}: {done} of {total}, about {duration((now - started) / done * (total - done))} to go"
                )

        yield show
