"""A progress bar, where standard error is a terminal."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from auditor.replay.run_log import RunLog


@contextmanager
def step_bar(name: str, total: int | None = None) -> Iterator[Callable[..., None]]:
    """Show a bar, and give the function that moves it, with `advance` and perhaps a `total`."""
    from rich.console import Console
    from rich.progress import Progress

    hidden = not sys.stderr.isatty()
    with Progress(console=Console(stderr=True), transient=True, disable=hidden) as bar:
        yield partial(bar.update, bar.add_task(name, total=total), advance=1)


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
