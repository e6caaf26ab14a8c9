"""Runs async work for a caller that blocks, whether or not its own thread has a running loop."""

import asyncio
import os
from collections.abc import Callable, Coroutine
from concurrent.futures import wait
from functools import cache
from threading import Thread
from typing import Any, TypeVar

T = TypeVar("T")


@cache
def _loop(_process: int) -> asyncio.AbstractEventLoop:
    """Start the loop that all calls share: a user's async client stays bound to its first loop."""
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, name="auditor", daemon=True).start()
    return loop


def run_blocking(work: Callable[[asyncio.Event], Coroutine[Any, Any, T]]) -> T:
    """Run work to its end. Ctrl-C sets the event that it is given, and waits for it to stop."""
    loop, stop = _loop(os.getpid()), asyncio.Event()
    outcome = asyncio.run_coroutine_threadsafe(work(stop), loop)
    try:
        return outcome.result()
    finally:
        loop.call_soon_threadsafe(stop.set)
        wait([outcome])


async def run_shielded(work: Callable[[asyncio.Event], Coroutine[Any, Any, T]]) -> T:
    """Run work on this loop. A cancellation sets the event, and waits for it to stop."""
    stop = asyncio.Event()
    task = asyncio.create_task(work(stop))
    try:
        return await asyncio.shield(task)
    finally:
        stop.set()
        await asyncio.wait([task])
