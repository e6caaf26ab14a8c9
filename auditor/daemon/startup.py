"""Waits for a database that is down, locked or full when a daemon or a worker starts."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from auditor.daemon.events import log
from auditor.store.database import OutageError
from auditor.waiting import wait

_RETRY_EVERY_S = 1


async def wait_for_database(
    attempt: Callable[[], Awaitable[None]],
    stop: asyncio.Event,
    on_wait: Callable[[], None] = lambda: None,
) -> bool:
    """Repeat the attempt until it works, or return False once `stop` is set.

    Raises the StoreError that no waiting would cure, such as a wrong password.
    """
    has_waited = False
    while not stop.is_set():
        try:
            await attempt()
        except OutageError as error:
            if not has_waited:
                log("database_down", f"waiting for the database. {error}", logging.WARNING)
                on_wait()
            has_waited = True
            await wait(stop, _RETRY_EVERY_S)
        else:
            if has_waited:
                log("database_up", "the database is up")
            return True
    return False
