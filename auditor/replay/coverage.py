"""One run now, assessed on its own trials alone."""

import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from auditor.contracts.blindness import (
    Blindness,
    Latest,
    why_blind,
    why_cached,
    why_flagless,
    why_unchecked,
)
from auditor.contracts.contract import Contract
from auditor.contracts.marking import marks_to_settle, summarise
from auditor.contracts.must_pass import stand_rows
from auditor.contracts.rates import CACHE_HIT_RATE, Count, check_of, count
from auditor.contracts.reviews import Sample
from auditor.contracts.standing import Standing, stand
from auditor.errors import StoreError
from auditor.model import Outcome, Query, RunStatus, RunSummary, Scope
from auditor.monitor.terms import Terms
from auditor.replay.audit import Audit
from auditor.replay.early_stop import EarlyStop
from auditor.replay.edits import Edits
from auditor.replay.firsts import first_asks_of
from auditor.replay.pool import Pool
from auditor.replay.recorder import Recorder
from auditor.replay.repeats import Repeats
from auditor.replay.run_log import RunLog
from auditor.replay.runner import Runner
from auditor.replay.verdicts import Verdicts
from auditor.store.audits import Setup
from auditor.store.database import Database, Transaction
from auditor.store.dialect import clock
from auditor.store.first_asks import First
from auditor.store.runs import Run, end_run, interrupt_dead_runs, start_run
from auditor.store.trend import save_trend
from auditor.store.writing import write

STORE_PATIENCE_S = 90


@dataclass
class Coverage:
    """What a run found. It lets go of the hold-out, whose memory SciPy then reuses."""

    terms: Terms
    seed: int
    log: RunLog
    started_at: float
    early_stop: EarlyStop | None
    repeats: Repeats
    summary: RunSummary
    run_id: int | None = None
    store_error: StoreError | None = None

    @property
    def decided_after(self) -> int | None:
        return self.early_stop.decided_after if self.early_stop else None

    @property
    def is_cut_off(self) -> bool:
        """Whether it was interrupted or not stored whole, which fails whatever the trials say."""
        return self.summary.status is RunStatus.INTERRUPTED or self.store_error is not None

    @property
    def note(self) -> str | None:
        if not self.decided_after or self.log.trials == self.log.planned:
            return None
        return (
            f"Every contract was decided after {self.decided_after:,} of {self.log.planned:,} "
            "queries. Stopping on the evidence makes the rates read further from their thresholds."
        )

    @property
    def counts(self) -> dict[Scope, Count]:
        sample, terms, tally = self._sample, self.terms, self.log.tally
        counts = {Scope(rate): sample.count(rate, tally) for rate in terms.rates}
        if terms.warms_cache:
            counts[Scope(CACHE_HIT_RATE)] = count(
                CACHE_HIT_RATE, tally - self.repeats.tallies[None]
            )
        for each in terms.contracts:
            own = self._tally_for(each)
            counts[each.scope] = sample.count_for(each, own, own - self._warmed(each))
        return counts

    def _warmed(self, contract: Contract) -> Counter[Outcome]:
        """Tally the replays that a cache answered."""
        replays = self.repeats.tallies[contract.slice] if self.terms.guards_cache else Counter()
        return Counter({outcome: n for outcome, n in replays.items() if outcome.cache_hit})

    def _why_blind(self, contract: Contract | None) -> Blindness | None:
        tallies: Latest = dict([(None, self.log.tally), *self.log.slices.items()])
        found = why_blind(self.summary, tallies, contract, max_errors=self.terms.max_errors)
        if found or not contract:
            return found
        tally = tallies.get(contract.slice, {})
        if contract.is_breached(self._sample.count_for(contract, self._tally_for(contract))):
            return None
        if contract.rate == CACHE_HIT_RATE:
            return why_flagless(tally)
        if check_of(contract.rate) and (
            found := why_unchecked(contract, tally, self.terms.max_errors)
        ):
            return found
        return why_cached(contract, tally, self._warmed(contract).total())

    @cached_property
    def _sample(self) -> Sample:
        return self.log.marks.sample()

    def _tally_for(self, contract: Contract) -> Counter[Outcome]:
        tally = self.log.slices.get(contract.slice, Counter()) if contract.slice else self.log.tally
        return tally - self.repeats.tallies[contract.slice] if contract.first_ask else tally

    @cached_property
    def standing(self) -> Standing:
        terms, log = self.terms, self.log
        tests = self.early_stop.tests if self.early_stop else []
        decisions = {test.contract.scope: test.decision() for test in tests}
        counts, sample = self.counts, self._sample
        wanted = {c.scope: marks_to_settle(c, sample, self._tally_for(c)) for c in terms.contracts}
        return replace(
            stand(
                terms.audit,
                [*terms.contracts],
                counts,
                self._why_blind,
                wanted,
                decisions=decisions,
                must_pass=stand_rows(
                    terms.must_pass, {k: t.outcome for k, t in log.must_pass.items()}
                ),
            ),
            reviewed=summarise(sample, log.tally),
            last_run=self.summary,
            first_asks=self.repeats.first_asks(log.tally),
            confidence=log.confidence,
        )


def _firsts(
    transaction: Transaction, audit: Audit, setup: Setup, verdicts: Verdicts
) -> Iterator[tuple[int, First | None]]:
    """Read the first asks with the verdicts that count. Another judge's can't be compared."""
    firsts = first_asks_of(transaction, setup, audit.queries).items()
    asked = ((first, audit.queries[key]) for key, first in firsts if first)
    revised = verdicts.outcomes(
        [(first.place, query, first.outcome(query)) for first, query in asked]
    )
    for key, first in firsts:
        if first and (outcome := revised.get(first.place)):
            first = first._replace(verdict=outcome.verdict, checks=outcome.checks)
        yield key, None if first and first.place in verdicts.stale else first


def _corrects_any(marks: Sample, contracts: Sequence[Contract]) -> bool:
    return any(each.is_correctable and marks.of(each.rate).is_enough for each in contracts)


async def cover(
    runner: Runner,
    database: Database | None,
    log: RunLog,
    *,
    seed: int,
    sample: int | None = None,
    until_decided: bool = False,
) -> Coverage:
    """Ask the must-pass rows and `sample` random queries, or all, and store the trials if it can.

    If the database fails in mid-run, this sets `log.stop` and still reports the answers paid for.
    """
    audit, started_at = runner.audit, time.time()

    def start(transaction: Transaction) -> tuple[Run, Sequence[Query], Repeats]:
        setup, now = audit.ensure_setup(transaction), clock(transaction)
        interrupt_dead_runs(transaction, setup.audit_id, now, scheduled_too=False)
        pool = Pool(audit, transaction, setup.audit_id).take_in(transaction, now)
        run = start_run(transaction, setup, seed=seed, now=now, judge=audit.judge_key)
        verdicts = Verdicts(transaction, setup.audit_id, audit)
        log.marks = verdicts.marks
        log.marks.edits = Edits.read(transaction, audit, setup)
        return run, pool, Repeats(_firsts(transaction, audit, setup, verdicts))

    pool, repeats = audit.holdout.queries, Repeats()
    if database:
        run, pool, repeats = await write(database, start, about=audit.name)
        log.listeners.append(repeats.add)
    elif any(each.first_ask for each in audit.contracts):
        log.notes.append("with no database, every trial is taken for a first ask.")
    queries = random.Random(seed).sample(pool, min(sample or len(pool), len(pool)))
    queries[:0] = audit.holdout.must_pass
    log.planned = len(queries)
    concurrency = audit.settings.target.concurrency
    if until_decided and _corrects_any(log.marks.sample(), audit.contracts):
        until_decided = False
        log.notes.append(
            "it did not stop early, as marks correct the rate only once all is counted."
        )
    early_stop = EarlyStop(audit.contracts, concurrency, repeats) if until_decided else None
    found = partial(Coverage, audit.terms, seed, log, started_at, early_stop, repeats)
    if database is None:
        status = await runner.run(queries, log, early_stop=early_stop)
        return found(log.summary(status, time.time()))

    def end(transaction: Transaction) -> None:
        end_run(transaction, run, summary)
        save_trend(transaction, run, found(summary).counts)

    status = RunStatus.INTERRUPTED
    try:
        async with Recorder(database, audit, run, log, patience_s=STORE_PATIENCE_S) as recorder:
            status = await runner.run(queries, log, recorder=recorder, early_stop=early_stop)
        summary = log.summary(status, time.time())
        await write(database, end, STORE_PATIENCE_S, about=audit.name)
    except StoreError as error:
        log.stop.set()
        return found(log.summary(status, time.time()), run.id, error)
    return found(summary, run.id)
