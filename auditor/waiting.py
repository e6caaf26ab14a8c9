"""A sleep that an event cuts short."""

import asyncio
from contextlib import suppress


async def wait(event: asyncio.Event, most_s: float) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), most_s)
