"""One run now, assessed on its own trials alone."""

import asyncio
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from auditor.audit.asking import Asker
from auditor.audit.prepare import Audit
from auditor.audit.recorder import recording, write
from auditor.audit.referee import Referee
from auditor.audit.replay import replay
from auditor.audit.run_log import RunLog
from auditor.contracts.blindness import Latest
from auditor.contracts.contract import Contract
from auditor.contracts.rates import Count, Rate, count
from auditor.contracts.standing import Standing, stand
from auditor.errors import StoreError
from auditor.model import RunStatus, RunSummary, Scope
from auditor.store.audits import ensure_setup
from auditor.store.database import Database, Transaction
from auditor.store.runs import Run, end_run, interrupt_dead_runs, start_run
from auditor.store.trend import save_trend

_STORE_PATIENCE_S = 90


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
    referee: Referee | None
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
        tallies = self.tallies
        return {Scope(rate): count(rate, self.log.tally) for rate in Rate} | {
            each.scope: count(each.rate, tallies.get(each.slice, {})) for each in self.contracts
        }

    @cached_property
    def standing(self) -> Standing:
        tests = self.referee.tests if self.referee else []
        return stand(
            self.name,
            self.contracts,
            self.counts,
            self.summary,
            self.tallies,
            max_errors=self.max_errors,
            decisions={test.contract.scope: test.decision() for test in tests},
        )


async def cover(
    audit: Audit,
    asker: Asker,
    database: Database | None,
    *,
    size: int,
    seed: int,
    log: RunLog,
    stop: asyncio.Event,
    until_decided: bool = False,
) -> Coverage:
    """If the database fails in mid-run, sets `stop` and still reports the answers paid for."""
    started_at = time.time()
    queries = random.Random(seed).sample(audit.holdout.queries, size)
    referee = Referee(audit.contracts, audit.settings.target.concurrency) if until_decided else None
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
    )
    if database is None:
        return found(log.summary(await ask_all(on_trial=lambda _: None), time.time()))

    def start(transaction: Transaction) -> Run:
        setup = ensure_setup(transaction, audit.name, audit.fingerprint)
        interrupt_dead_runs(transaction, setup.audit_id, started_at)
        return start_run(transaction, setup, seed=seed, now=started_at)

    def end(transaction: Transaction) -> None:
        end_run(transaction, run, summary)
        save_trend(transaction, run, found(summary).counts)

    run, status = await write(database, start), RunStatus.INTERRUPTED
    try:
        async with (
            recording(database, run, size, _STORE_PATIENCE_S, on_failure=stop.set) as record,
            asker.allowance.stored_in(database, run.setup.audit_id, _STORE_PATIENCE_S),
        ):
            status = await ask_all(on_trial=record)
        summary = log.summary(status, time.time())
        await write(database, end, _STORE_PATIENCE_S)
    except StoreError as error:
        stop.set()
        return found(log.summary(status, time.time()), run.id, error)
    return found(summary, run.id)
