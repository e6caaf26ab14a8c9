"""One check for memorization: spend reserved queries, ask them among exposed ones, look once."""

import random
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from auditor.contracts.blindness import why_blind
from auditor.contracts.rates import CORRECT_RATE, Count, count, observe
from auditor.errors import InputError
from auditor.model import Outcome, Place, Query, RunStatus, RunSummary, Trial
from auditor.replay.audit import Audit
from auditor.replay.pool import Pool
from auditor.replay.recorder import Recorder
from auditor.replay.run_log import RunLog
from auditor.replay.runner import Runner
from auditor.replay.window import HoldoutWindow
from auditor.settings.audits import FEWEST_RESERVED
from auditor.store import runs
from auditor.store.database import Database, Transaction
from auditor.store.dialect import clock
from auditor.store.reserve import StoredFinding, mark_reserved, save_finding
from auditor.store.spending import read_spending
from auditor.store.writing import write
from auditor.studies.memorization.gap import Finding, Gap


@dataclass(frozen=True)
class Check:
    run: runs.Run
    seed: int
    queries: Sequence[Query]
    reserved: frozenset[int]
    """The keys of the queries that it spends."""
    margin: float
    others: Count


@dataclass(frozen=True)
class Memorization:
    name: str
    check: Check
    summary: RunSummary
    gap: Gap
    blind: str | None
    """Why the run says too little for a finding."""
    spent: int
    remaining: int
    missed: Sequence[Place]
    """The reserved queries that the target didn't get right."""

    def decide(self) -> tuple[Finding, str]:
        return (Finding.UNDECIDED, self.blind) if self.blind else self.gap.decide()


def require_reserve(audit: Audit) -> None:
    if not audit.settings.holdout.reserve:
        raise InputError(
            f"`{audit.name}` has no reserve. Write its hold-out as in "
            f"`holdout: {{path: {audit.settings.holdout.path.name}, reserve: 0.2}}`. Only queries "
            "that were never sent can be reserved, so an audit that has run needs new rows too."
        )


def begin(
    transaction: Transaction, audit: Audit, most: int | None, margin: float, seed: int
) -> Check:
    """Spends the queries before they are sent, so that after a crash none passes for unseen."""
    setup, now = audit.ensure_setup(transaction), clock(transaction)
    pool, chance = Pool(audit, transaction, setup.audit_id), random.Random(seed)
    pool.take_in(transaction, now)
    if pool.remaining < FEWEST_RESERVED:
        raise InputError(
            f"the reserve of `{audit.name}` is spent or too small: {pool.remaining} queries with "
            f"a reference are left that were never sent, and a check needs {FEWEST_RESERVED}. "
            f"Add new rows to {audit.settings.holdout.path}."
        )
    (exposed, reserved), covered = pool.draw(most, chance)
    if len(reserved) < FEWEST_RESERVED:
        raise InputError(
            f"the target of `{audit.name}` has been sent too few of the rows that came with its "
            "reserve, so there is nothing to compare. Run `auditor coverage` first. Rows that "
            "are added one at a time can't be compared."
        )
    size, cap = len(exposed) + len(reserved), audit.settings.daily_cap
    if cap and cap.requests:
        left = cap.requests - read_spending(transaction, setup.audit_id).on_day_of(now).requests
        if left < size:
            raise InputError(
                f"a check of `{audit.name}` takes {size:,} requests, and today's cap leaves "
                f"{max(left, 0):,}. Lower its `sample`, or raise `daily_cap.requests`."
            )
    window = HoldoutWindow(transaction, audit, setup, now)
    others = Counter(each.outcome for each in window.entries() if each.key not in covered)
    mark_reserved(transaction, setup.audit_id, _texts(audit, reserved), reserved=False)
    queries = chance.sample([*exposed, *reserved], size)
    run = runs.start_run(transaction, setup, kind=runs.MEMORIZATION, seed=seed, now=now)
    spent = frozenset(query.key for query in reserved)
    return Check(run, seed, queries, spent, margin, count(CORRECT_RATE, others))


async def perform_check(
    runner: Runner,
    check: Check,
    database: Database,
    log: RunLog,
    *,
    patience_s: float,
    on_end: Callable[[Transaction, Memorization], None] = lambda *_: None,
) -> Memorization:
    """Ask the check's queries, and store its finding in one transaction with `on_end`."""
    audit, run, settings = runner.audit, check.run, runner.audit.settings
    tallies: dict[bool, Counter[Outcome]] = {False: Counter(), True: Counter()}
    missed = []

    def note(trial: Trial) -> None:
        is_reserved = trial.query.key in check.reserved
        tallies[is_reserved][trial.outcome] += 1
        if is_reserved and observe(CORRECT_RATE, trial.outcome) is False:
            missed.append(Place(run.id, trial.position))

    log.planned = len(check.queries)
    log.listeners.append(note)
    async with Recorder(database, audit, run, log, patience_s=patience_s) as recorder:
        status = await runner.run(check.queries, log, recorder=recorder)
    summary = log.summary(status, time.time())
    exposed, reserved = (count(CORRECT_RATE, tallies[side]) for side in (False, True))
    gap = Gap(exposed, reserved, check.margin, settings.memorization.level, check.others)
    blindness = why_blind(summary, {}, None, max_errors=settings.max_errors)
    blind = blindness.reason if blindness else None
    if status is RunStatus.INTERRUPTED:
        blind = "The run was interrupted."
    # Queries are taken in order, and those in flight when a run stops make no trial.
    untouched = check.queries[log.trials + settings.target.concurrency :]
    unsent = [query for query in untouched if query.key in check.reserved]

    def end(transaction: Transaction) -> Memorization:
        runs.end_run(transaction, run, summary)
        mark_reserved(transaction, run.setup.audit_id, _texts(audit, unsent), reserved=True)
        if not blind:
            counts = exposed, reserved, gap.others
            save_finding(
                transaction, run, StoredFinding(summary.ended_at, counts, gap.margin, gap.level)
            )
        spent = len(check.reserved) - len(unsent)
        remaining = Pool(audit, transaction, run.setup.audit_id).remaining
        found = Memorization(audit.name, check, summary, gap, blind, spent, remaining, missed)
        on_end(transaction, found)
        return found

    return await write(database, end, patience_s, about=audit.name)


def _texts(audit: Audit, queries: Sequence[Query]) -> list[int]:
    return [audit.holdout.text_keys[query.key] for query in queries]
