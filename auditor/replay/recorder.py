"""Saves a run's trials in batches, off the event loop, and outwaits a busy database."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple, TypeVar

from auditor.errors import StoreError
from auditor.model import Trial
from auditor.replay.audit import Audit
from auditor.replay.withholding import withhold
from auditor.store.database import Database, Transaction
from auditor.store.dialect import clock
from auditor.store.runs import LEASE_S, Run, renew_lease
from auditor.store.trials import save_trials

T = TypeVar("T")

_SAVE_EVERY_S = 0.5
_MOST_DURING_A_SAVE = 1_000
_RETRY_EVERY_S = 1
_CLOCKS_AGREE_WITHIN_S = 1
_log = logging.getLogger(__name__)


async def wait(event: asyncio.Event, most_s: float) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), most_s)


async def write(
    database: Database,
    work: Callable[[Transaction], T],
    patience_s: float = 0,
    *,
    about: str | None,
    landed: Callable[[Transaction, T], object] | None = None,
) -> T:
    """One transaction in a thread, so that a wait for the lock is never taken for a slow target.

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


def clock_error_s(transaction: Transaction) -> float:
    """How far this machine's clock is ahead of the database's, or 0 if that is not far."""
    # Read on both sides, so that a slow reply or a freeze isn't taken for a wrong clock.
    before, now, after = time.time(), clock(transaction), time.time()
    error_s = min(max(now, before), after) - now
    return error_s if abs(error_s) > _CLOCKS_AGREE_WITHIN_S else 0


def _by_its_clock(transaction: Transaction, batch: list[Trial]) -> list[Trial]:
    """Or the trials of a machine whose clock is behind could fall outside the window."""
    if batch and (error_s := clock_error_s(transaction)):
        return [trial._replace(asked_at=trial.asked_at - error_s) for trial in batch]
    return batch


class Recorder(NamedTuple):
    add: Callable[[Trial], None]
    keeps_up: asyncio.Event
    """Clear while asking must wait for a save.

    A busy event loop starves the writing thread, which holds the database's lock meanwhile.
    """


@asynccontextmanager
async def recording(
    database: Database,
    audit: Audit,
    run: Run,
    size: int,
    patience_s: float,
    on_failure: Callable[[], None],
    renew: Callable[[Transaction, Run], bool] = renew_lease,
) -> AsyncIterator[Recorder]:
    """On leaving, all the trials that were added are saved, or an error is raised.

    `on_failure` is called if saving is given up, or the lease is lost: then nothing more is saved.
    """
    pending: list[Trial] = []
    most_pending = math.inf
    leaving, keeps_up = asyncio.Event(), asyncio.Event()
    keeps_up.set()
    # A batch rewrites index pages all over the hold-out, so batches must grow with it.
    save_every_s = min(max(size / 40_000, _SAVE_EVERY_S), LEASE_S / 2)

    def save(transaction: Transaction) -> tuple[int, bool]:
        batch = pending.copy()
        if still_ours := renew(transaction, run):
            save_trials(transaction, run, _by_its_clock(transaction, batch))
        return len(batch), still_ours

    async def keep_saving() -> None:
        nonlocal most_pending
        saved_at = time.monotonic()
        while pending or not leaving.is_set():
            await wait(leaving, save_every_s)
            if pending or time.monotonic() - saved_at > LEASE_S / 5:
                most_pending = len(pending) + _MOST_DURING_A_SAVE
                saved, still_ours = await write(database, save, patience_s, about=audit.name)
                del pending[:saved]
                most_pending = math.inf
                keeps_up.set()
                if not still_ours:
                    on_failure()
                saved_at = time.monotonic()

    def add(trial: Trial) -> None:
        pending.append(trial if with_answers else withhold(trial, audit.settings.target))
        if len(pending) >= most_pending:
            keeps_up.clear()

    with_answers = audit.settings.store_answers
    saver = asyncio.create_task(keep_saving())
    saver.add_done_callback(lambda task: None if leaving.is_set() else on_failure())
    try:
        yield Recorder(add, keeps_up)
        leaving.set()
        await saver
    finally:
        leaving.set()
        saver.cancel()
