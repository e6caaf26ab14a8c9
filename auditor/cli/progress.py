"""A progress bar, where standard error is a terminal."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from auditor.replay.run_log import RunLog


@contextmanager
def progress_bar(name: str, log: RunLog) -> Iterator[None]:
    """The bar's own thread polls the log, so a trial pays nothing for it."""
    if not sys.stderr.isatty():
        yield
        return

    from rich.console import Console
    from rich.live import Live
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    bar = Progress(*columns, console=console)
    task = bar.add_task(name, total=None)

    def draw() -> Progress:
        bar.update(task, completed=log.trials, total=log.planned or None)
        return bar

    with Live(get_renderable=draw, console=console, transient=True, refresh_per_second=8):
        yield
