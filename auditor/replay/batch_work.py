"""Does a worker's job: asks the batches of a run, each under its own lease."""

import asyncio
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from auditor.judges.pool import JudgePool
from auditor.model import Query, RunStatus
from auditor.replay.audit import Audit
from auditor.replay.recorder import Recorder
from auditor.replay.run_log import RunLog
from auditor.replay.runner import open_runner
from auditor.store import batches
from auditor.store.batches import Batch
from auditor.store.database import Database, Transaction
from auditor.store.history import read_drawn
from auditor.store.runs import Run
from auditor.store.writing import write

DAEMON = "the daemon"


async def work_on(
    audit: Audit,
    run: Run,
    queries: Sequence[Query],
    database: Database,
    judges: JudgePool,
    *,
    stop: asyncio.Event,
    finish: asyncio.Event,
    warn: Callable[[str], None],
    name: str = DAEMON,
) -> None:
    """Take the run's free batches one after another, until `finish`. `stop` gives them back.

    It takes the next as soon as it has room for a query, so a batch's slowest holds up no other.
    Raises InputError, and takes none, if the target can't be opened.
    """
    store = partial(write, database, patience_s=math.inf, about=audit.name)

    def take(transaction: Transaction) -> tuple[Batch, list[int]] | None:
        batch = batches.take_batch(transaction, run, just_back=database.just_back, asker=name)
        if not batch:
            return None
        span = range(batch.start, batch.stop)
        done = {trial.position for trial in read_drawn(transaction, run.id, queries, span)}
        return batch, [position for position in span if position not in done]

    async def ask(batch: Batch, positions: list[int], has_room: asyncio.Event) -> None:
        def in_turn() -> Iterator[int]:
            yield from positions
            has_room.set()

        log, renew = RunLog(stop), partial(batches.renew_batch, batch=batch)
        log.listeners.append(share.add)
        async with Recorder(database, audit, run, log, renew=renew) as recorder:
            await runner.run(queries, log, recorder=recorder, positions=in_turn())
        ended = log.trials == len(positions) or log.halt is not None
        await store(partial(batches.leave_batch, run=run, batch=batch, ended=ended, halt=log.halt))
        has_room.set()

    share = RunLog()
    async with open_runner(audit, judges) as opened, asyncio.TaskGroup() as group:
        runner = replace(opened, gives_up=False)
        while not (stop.is_set() or finish.is_set()) and (taken := await store(take)):
            group.create_task(ask(*taken, has_room := asyncio.Event()))
            await has_room.wait()
    for warning in runner.allowance.warnings() + share.warnings():
        warn(warning)
    if share.trials and share.causes.total() == share.trials:
        failure = share.summary(RunStatus.STOPPED, 0).failure
        warn(
            f"every query asked from here failed ({failure}). If other workers' don't, check this "
            "one's secrets and network."
        )
