"""Shares a run among workers. The database holds the batches; the broker only announces them."""

import asyncio
import math
import time
from collections.abc import Sequence
from functools import partial
from typing import Protocol

from auditor.errors import StoreError
from auditor.judges.pool import JudgePool
from auditor.model import Query, RunStatus, Trial
from auditor.replay.audit import Audit
from auditor.replay.batch_work import work_on
from auditor.replay.blame import Blame
from auditor.replay.breaker import Breaker
from auditor.replay.recorder import Recorder
from auditor.replay.run_log import RunLog
from auditor.store import batches
from auditor.store.batches import Batch
from auditor.store.database import Database, Transaction
from auditor.store.history import read_drawn
from auditor.store.runs import Run, renew_lease
from auditor.store.writing import write
from auditor.waiting import wait

_BATCHES_IN_A_RUN = 64
_MOST_ROUNDS_IN_A_BATCH = 16
_OFFER_EVERY_S = 2
_WAIT_FOR_WORKERS_S = 2


class Broker(Protocol):
    @property
    def is_up(self) -> bool: ...

    def offer(self, run_id: int, starts: Sequence[int]) -> None:
        """Tell workers of free batches. It doesn't wait, and what it says may be lost."""


async def hand_out(
    recorder: Recorder, queries: Sequence[Query], broker: Broker, judges: JudgePool
) -> RunStatus:
    """Offer a run to the workers and follow its trials. If none takes it, ask it here."""
    audit, run, database, log = recorder.audit, recorder.run, recorder.database, recorder.log
    concurrency = audit.settings.target.concurrency
    rounds = min(math.ceil(len(queries) / concurrency / _BATCHES_IN_A_RUN), _MOST_ROUNDS_IN_A_BATCH)
    follower = _Follower(audit, run, queries, log)

    def begin(transaction: Transaction) -> None:
        if renew_lease(transaction, run):
            batches.create_batches(transaction, run, len(queries), rounds * concurrency)

    def end(transaction: Transaction) -> list[Trial]:
        if renew_lease(transaction, run):
            follower.blame.note_batches(batches.read_batches(transaction, run, just_back=False))
            batches.drop_batches(transaction, run)
        return follower.unseen(transaction, range(len(queries)))

    await write(database, begin, math.inf, about=audit.name)
    work = partial(work_on, audit, run, queries, database, judges, warn=log.notes.append)
    own_work: asyncio.Task[None] | None = None
    stop_own = asyncio.Event()
    began = last_held = time.monotonic()
    offered = -math.inf
    try:
        while not (log.stop.is_set() or _has_failed(own_work)):
            if (waiting := await follower.look(database)) == []:
                break
            now = time.monotonic()
            free = [batch.start for batch in waiting or () if batch.holder is None]
            if free and now - offered > _OFFER_EVERY_S:
                broker.offer(run.id, free)
                offered = now
            is_idle = own_work is None or (own_work.done() and not _has_failed(own_work))
            if len(free) < len(waiting or ()):
                last_held = now
            elif free and is_idle and (now - last_held > _WAIT_FOR_WORKERS_S or not broker.is_up):
                # The daemon becomes a worker, and does so again if it has lost a batch.
                stop_own = asyncio.Event()
                own_work = asyncio.create_task(work(stop=stop_own, finish=stop_own))
            await wait(log.stop, min(max((now - began) / 100, 0.05), 1))
        stop_own.set()
        if own_work:
            await asyncio.wait([own_work])
        follower.add(await write(database, end, math.inf, about=audit.name))
        if own_work:
            own_work.result()
    finally:
        if own_work:  # Don't wait for it: a daemon must be able to stop without its database.
            own_work.cancel()
    follower.blame.add_to(log)
    if log.trials == len(queries) and not log.halt:
        return RunStatus.FINISHED
    return RunStatus.STOPPED if follower.gave_up else RunStatus.INTERRUPTED


def _has_failed(task: asyncio.Task[None] | None) -> bool:
    return bool(task and task.done() and task.exception())


class _Follower:
    """Reads into the run's log the trials that workers store."""

    def __init__(self, audit: Audit, run: Run, queries: Sequence[Query], log: RunLog) -> None:
        self.gave_up = False
        self.blame = Blame()
        self._run, self._queries, self._log = run, queries, log
        self._breaker = Breaker(audit)
        self._unseen = set(range(len(queries)))

    async def look(self, database: Database) -> list[Batch] | None:
        """Take in new trials. Return the batches still wanted, or None if the database is away."""
        try:
            found, trials = await asyncio.to_thread(self._read, database)
        except StoreError:
            return None
        self.blame.note_batches(found)
        self.add(trials)
        self._log.halt = self._log.halt or next((b.halt for b in found if b.halt), None)
        waiting = [batch for batch in found if not batch.ended]
        if self._log.halt:
            self.gave_up = True
            # The answers that are on their way have been paid for.
            return [batch for batch in waiting if batch.holder is not None]
        return [] if self.gave_up else waiting

    def add(self, trials: Sequence[Trial]) -> None:
        for trial in trials:
            if trial.position in self._unseen:
                self._unseen.remove(trial.position)
                self.blame.note_trial(self._log.add(trial))
                self.gave_up |= self._breaker.trips(trial, self._log)

    def unseen(self, transaction: Transaction, span: range) -> list[Trial]:
        """Read the trials in this span that the log lacks, and perhaps some that it has."""
        if not (left := self._unseen.intersection(span)):
            return []
        return read_drawn(transaction, self._run.id, self._queries, range(min(left), max(left) + 1))

    def _read(self, database: Database) -> tuple[list[Batch], list[Trial]]:
        with database.reading() as transaction:
            found = batches.read_batches(transaction, self._run, just_back=database.just_back)
            spans = (range(b.start, b.stop) for b in found if b.holder is not None or b.ended)
            return found, [trial for span in spans for trial in self.unseen(transaction, span)]
