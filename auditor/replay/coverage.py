"""One run now, assessed on its own trials alone."""

import asyncio
import random
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from auditor.contracts.blindness import Latest
from auditor.contracts.contract import Contract
from auditor.contracts.rates import Count, Rate, Tally, count
from auditor.contracts.standing import Standing, stand
from auditor.errors import StoreError
from auditor.model import Query, RunStatus, RunSummary, Scope
from auditor.replay.asking import Asker
from auditor.replay.audit import Audit
from auditor.replay.early_stop import EarlyStop
from auditor.replay.pool import Pool
from auditor.replay.recorder import recording, write
from auditor.replay.repeats import Repeats
from auditor.replay.run_log import RunLog
from auditor.replay.runner import replay
from auditor.store.database import Database, Transaction
from auditor.store.dialect import clock
from auditor.store.first_asks import read_firsts
from auditor.store.runs import Run, end_run, interrupt_dead_runs, start_run
from auditor.store.trend import save_trend

STORE_PATIENCE_S = 90


@dataclass
class Coverage:
    """What a run found. It lets go of the hold-out, whose memory SciPy then reuses."""

    name: str
    contracts: Sequence[Contract]
    max_errors: float
    planned: int
    seed: int
    log: RunLog
    started_at: float
    referee: EarlyStop | None
    replays: Repeats
    summary: RunSummary
    run_id: int | None = None
    store_error: StoreError | None = None

    @property
    def decided_after(self) -> int | None:
        return self.referee.decided_after if self.referee else None

    @property
    def is_cut_off(self) -> bool:
        """The command fails then, whatever the trials so far say."""
        return self.summary.status is RunStatus.INTERRUPTED or self.store_error is not None

    @property
    def note(self) -> str | None:
        if not self.decided_after or self.log.trials == self.planned:
            return None
        return (
            f"Every contract was decided after {self.decided_after:,} of {self.planned:,} queries. "
            "Stopping on the evidence makes the rates read further from their thresholds."
        )

    @property
    def tallies(self) -> Latest:
        return dict([(None, self.log.tally), *self.log.slices.items()])

    @property
    def counts(self) -> dict[Scope, Count]:
        return {Scope(rate): count(rate, self.log.tally) for rate in Rate} | {
            each.scope: count(each.rate, self._tally_for(each)) for each in self.contracts
        }

    def _tally_for(self, contract: Contract) -> Tally:
        tally = self.log.slices.get(contract.slice, Counter()) if contract.slice else self.log.tally
        return tally - self.replays.tallies[contract.slice] if contract.first_ask else tally

    @cached_property
    def standing(self) -> Standing:
        tests = self.referee.tests if self.referee else []
        standing = stand(
            self.name,
            self.contracts,
            self.counts,
            self.summary,
            self.tallies,
            max_errors=self.max_errors,
            decisions={test.contract.scope: test.decision() for test in tests},
        )
        first_asks = self.replays.first_asks(self.log.tally)
        return replace(standing, first_asks=first_asks, confidence=self.log.confidence)


async def cover(
    audit: Audit,
    asker: Asker,
    database: Database | None,
    *,
    size: int | None,
    seed: int,
    log: RunLog,
    stop: asyncio.Event,
    until_decided: bool = False,
) -> Coverage:
    """Asks at most `size` queries.

    If the database fails in mid-run, sets `stop` and still reports the answers paid for.
    """
    started_at = time.time()

    def start(transaction: Transaction) -> tuple[Run, Sequence[Query], Repeats]:
        setup = audit.ensure_setup(transaction)
        interrupt_dead_runs(
            transaction, setup.audit_id, now := clock(transaction), scheduled_too=False
        )
        pool = Pool(audit, transaction, setup.audit_id).take_in(transaction, now)
        run = start_run(transaction, setup, seed=seed, now=now)
        return run, pool, Repeats(read_firsts(transaction, setup))

    pool, replays = audit.holdout.queries, Repeats()
    if database:
        run, pool, replays = await write(database, start, about=audit.name)
    elif any(each.first_ask for each in audit.contracts):
        log.notes.append("with no database, every trial is taken for a first ask.")
    log.planned = size = min(size or len(pool), len(pool))
    queries = random.Random(seed).sample(pool, size)
    concurrency = audit.settings.target.concurrency
    referee = EarlyStop(audit.contracts, concurrency, replays) if until_decided else None
    ask_all = partial(replay, audit, queries, asker, log=log, stop=stop, referee=referee)
    found = partial(
        Coverage,
        audit.name,
        audit.contracts,
        audit.settings.max_errors,
        size,
        seed,
        log,
        started_at,
        referee,
        replays,
    )
    if database is None:
        return found(log.summary(await ask_all(), time.time()))

    def end(transaction: Transaction) -> None:
        end_run(transaction, run, summary)
        save_trend(transaction, run, found(summary).counts)

    status = RunStatus.INTERRUPTED
    try:
        async with (
            recording(database, audit, run, size, STORE_PATIENCE_S, stop.set) as recorder,
            asker.allowance.stored_in(database, run.setup.audit_id, STORE_PATIENCE_S),
        ):
            status = await ask_all(on_trial=replays.add, recorder=recorder)
        summary = log.summary(status, time.time())
        await write(database, end, STORE_PATIENCE_S, about=audit.name)
    except StoreError as error:
        stop.set()
        return found(log.summary(status, time.time()), run.id, error)
    return found(summary, run.id)
