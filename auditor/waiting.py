"""A sleep that an event cuts short, and pauses in long work."""

import asyncio
import time
from contextlib import suppress

_WORK_IN_A_ROW_S = 0.01


async def wait(event: asyncio.Event, most_s: float) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), most_s)


class Pacer:
    """Lets other tasks run now and then during long work on the event loop."""

    def __init__(self) -> None:
        self._due = time.monotonic() + _WORK_IN_A_ROW_S

    async def pause(self) -> None:
        if time.monotonic() > self._due:
            await asyncio.sleep(0)
            self._due = time.monotonic() + _WORK_IN_A_ROW_S
