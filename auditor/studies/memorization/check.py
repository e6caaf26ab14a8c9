"""One check for memorization: spend reserved queries, ask them among exposed ones, and compare."""

import math
import random
import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from auditor.contracts.blindness import why_blind
from auditor.contracts.rates import CORRECT_RATE, Count, count, observe
from auditor.errors import InputError
from auditor.model import Outcome, Place, Query, RunStatus, Trial
from auditor.replay.audit import Audit
from auditor.replay.coverage import STORE_PATIENCE_S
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


class Check(NamedTuple):
    """A check that has begun: its run, and the queries that it will ask."""

    run: runs.Run
    seed: int
    queries: Sequence[Query]
    reserved: frozenset[int]
    """The keys of the queries that it spends."""
    margin: float
    others: Count


class Memorization(NamedTuple):
    """What a check found."""

    name: str
    check: Check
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
    """Raise InputError, with the remedy, unless the audit keeps a reserve."""
    if not audit.settings.holdout.reserve:
        raise InputError(
            f"`{audit.name}` has no reserve. Write its hold-out as in "
            f"`holdout: {{path: {audit.settings.holdout.path.name}, reserve: 0.2}}`. Only queries "
            "that were never sent can be reserved, so an audit that has run needs new rows too."
        )


def begin(
    transaction: Transaction, audit: Audit, most: int | None, margin: float, seed: int
) -> Check:
    """Draw a check's queries and start its run.

    The reserved ones are spent before they are sent, so that after a crash none passes for unseen.
    """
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
    run = runs.start_run(
        transaction, setup, kind=runs.MEMORIZATION, seed=seed, now=now, judge=audit.judge_key
    )
    spent = frozenset(query.key for query in reserved)
    return Check(run, seed, queries, spent, margin, count(CORRECT_RATE, others))


async def run_check(
    runner: Runner,
    database: Database,
    log: RunLog,
    *,
    seed: int,
    sample: int | None = None,
    margin: float | None = None,
    on_end: Callable[[Transaction, Memorization], None] = lambda *_: None,
    waits_for_database: bool = False,
) -> Memorization:
    """Spend reserved queries, ask them, and store the finding in one transaction with `on_end`.

    `sample` and `margin` default to the audit's settings. Raises InputError if it can't begin.
    """
    audit, settings, terms = runner.audit, runner.audit.settings, runner.audit.settings.memorization
    check = await write(
        database,
        lambda tx: begin(tx, audit, sample or terms.sample, margin or terms.margin, seed),
        math.inf if waits_for_database else 0,
        about=audit.name,
        # A second start would spend more of the reserve.
        landed=lambda transaction, begun: runs.status_of(transaction, begun.run),
    )
    run, patience_s = check.run, math.inf if waits_for_database else STORE_PATIENCE_S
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
    gap = Gap(exposed, reserved, check.margin, terms.level, check.others)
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
            stored = StoredFinding(summary.ended_at, counts, gap.margin, gap.level)
            save_finding(transaction, run, stored)
        spent = len(check.reserved) - len(unsent)
        remaining = Pool(audit, transaction, run.setup.audit_id).remaining
        found = Memorization(audit.name, check, gap, blind, spent, remaining, missed)
        on_end(transaction, found)
        return found

    return await write(database, end, patience_s, about=audit.name)


def _texts(audit: Audit, queries: Sequence[Query]) -> list[int]:
    return [audit.holdout.text_keys[query.key] for query in queries]
