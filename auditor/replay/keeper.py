"""Keeps a daemon's windows from one run to the next, and reads large ones where nobody waits."""

import asyncio
import threading
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from typing import NamedTuple

from auditor.errors import StoreError
from auditor.replay.audit import Audit
from auditor.replay.kept import Kept
from auditor.replay.kept_window import KeptWindow, keep_window
from auditor.store.database import Database, Transaction
from auditor.store.dialect import clock

SMALL_HOLDOUT = 5_000
"""The window of a hold-out with no more rows is read whole so quickly that anyone may wait."""
_QUICK_S = 0.5
_MOST_CATCH_UPS = 3


class _CatchUp(NamedTuple):
    result: Future[KeptWindow | None]
    began: float


class Keeper:
    """Holds each audit's window as some reading transaction saw it.

    That was committed, so every transaction that begins later can go on from it. A writer does so
    for itself, and hands nothing back.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._kept: dict[str, Kept] = {}
        self._catch_ups: dict[str, _CatchUp] = {}
        self._awaited: dict[str, _CatchUp] = {}
        self._lock = threading.Lock()

    def last(self, name: str) -> Kept | None:
        """Return an audit's window, for a transaction that holds the audit's lock."""
        return self._kept.get(name)

    @contextmanager
    def reading(
        self, audit: Audit, now: float | None = None
    ) -> Iterator[tuple[Transaction, KeptWindow | None]]:
        """Begin a reading transaction, and bring the audit's window up to date in it."""
        before = self._kept.get(audit.name)  # First, or it might be newer than the transaction.
        with self._database.reading() as transaction:
            if window := keep_window(transaction, audit, now or clock(transaction), before):
                self._kept[audit.name] = window.kept
            yield transaction, window

    async def catch_up(self, current: Callable[[], Audit | None]) -> KeptWindow | None:
        """Bring a large window up to date, so that little is left to do under the write lock.

        Return it, or None if it is small or can't be read just now.
        """
        window = None
        # What changes during a slow one may call for another whole reading.
        for _ in range(_MOST_CATCH_UPS):
            if not ((audit := current()) and _is_large(audit)):
                return None
            window, asked_at = None, time.monotonic()
            catch_up, began = self._start(audit)
            with suppress(StoreError):
                window = await asyncio.wrap_future(catch_up)
            if asked_at <= began and time.monotonic() < began + _QUICK_S and current() is audit:
                break
        return window

    def is_ready(self, audit: Audit) -> bool:
        """Say whether `reading` would be quick. If not, a thread is seeing to it that it will."""
        if not _is_large(audit):
            return True
        catch_up, began = awaited = self._awaited.pop(audit.name, None) or self._start(audit)
        if wait([catch_up], began + _QUICK_S - time.monotonic()).not_done:
            self._awaited[audit.name] = awaited
        return audit.name not in self._awaited

    def wait_for(self, audit: Audit) -> None:
        """Wait until `reading` would be quick, and share the work with whoever else needs it."""
        if _is_large(audit):
            wait([self._start(audit).result])

    def keep_only(self, names: Collection[str]) -> None:
        for held in (self._kept, self._catch_ups, self._awaited):
            for name in held.copy().keys() - names:
                held.pop(name, None)

    def _start(self, audit: Audit) -> _CatchUp:
        """Return the audit's catch-up that is under way, or else start one."""
        with self._lock:
            found = self._catch_ups.get(audit.name)
            if found and not found.result.done():
                return found
            started = self._catch_ups[audit.name] = _CatchUp(Future(), time.monotonic())
        started.result.set_running_or_notify_cancel()
        # Unlike a pool's, this thread has no queue, and doesn't keep the process from ending.
        threading.Thread(target=self._read, args=(audit, started.result), daemon=True).start()
        return started

    def _read(self, audit: Audit, catch_up: Future[KeptWindow | None]) -> None:
        try:
            with self.reading(audit) as (_, window):
                pass
        except BaseException as error:
            catch_up.set_exception(error)
        else:
            catch_up.set_result(window)


def _is_large(audit: Audit) -> bool:
    return len(audit.holdout.queries) + len(audit.holdout.reserve) > SMALL_HOLDOUT
