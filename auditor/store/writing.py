"""Writes from the event loop, and outwaits a database that is busy or away."""

import asyncio
import logging
import time
from collections.abc import Callable
from typing import TypeVar

from auditor.errors import StoreError
from auditor.store.database import Database, Transaction

T = TypeVar("T")

_RETRY_EVERY_S = 1
_log = logging.getLogger(__name__)


async def write(
    database: Database,
    work: Callable[[Transaction], T],
    patience_s: float = 0,
    *,
    about: str | None,
    landed: Callable[[Transaction, T], object] | None = None,
) -> T:
    """Do `work` in one transaction, trying again for `patience_s`. Raises StoreError after that.

    It runs in a thread, so that a wait for the lock is never taken for a slow target.
    A commit can succeed, and the word of it be lost. So `work` must bear being done twice, unless
    `landed` can tell from an earlier attempt's result that it was committed.
    """
    attempted: list[T] = []

    def transact() -> T:
        with database.writing(about) as transaction:
            if not (attempted and landed and landed(transaction, attempted[0])):
                attempted[:] = [work(transaction)]
            return attempted[0]

    deadline, warned = time.monotonic() + patience_s, False
    while True:
        try:
            result = await asyncio.get_running_loop().run_in_executor(database.writer, transact)
        except StoreError as error:
            database.note_write(failed=True)
            if time.monotonic() >= deadline:
                raise
            if not warned:
                _log.warning("%s What is unsaved is kept in memory until it is back.", error)
            warned = True
        else:
            database.note_write(failed=False)
            return result
        await asyncio.sleep(_RETRY_EVERY_S)
