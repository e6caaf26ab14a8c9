"""Starts, renews and ends runs. A scheduled run's row is also its audit's lease."""

import secrets
from typing import Any, NamedTuple

import sqlalchemy as sa

from auditor.errors import Cause
from auditor.model import Failure, RunStatus, RunSummary
from auditor.store.audits import Setup, update_audit
from auditor.store.database import Transaction
from auditor.store.dialect import clock
from auditor.store.schema import batches, draws, runs
from auditor.store.text import storable

LEASE_S = 10
SCHEDULED, COVERAGE, MEMORIZATION = "scheduled", "coverage", "memorization"


class Run(NamedTuple):
    setup: Setup
    id: int
    passes_done: int | None = None
    """For a scheduled run, the number of passes that every query is taken to have had."""
    holder: int | None = None


def _running(audit_id: int) -> sa.ColumnElement[bool]:
    return (runs.c.audit_id == audit_id) & (runs.c.status == RunStatus.RUNNING)


def _leased(audit_id: int) -> sa.ColumnElement[bool]:
    return _running(audit_id) & (runs.c.kind == SCHEDULED)


def has_lapsed(lease_until: sa.Column[float], now: float) -> sa.ColumnElement[bool]:
    # A lease that ends too far ahead was taken before the clock was set back.
    return ~lease_until.between(now, now + 6 * LEASE_S)


def lapsed_run(transaction: Transaction, audit_id: int, slot: float, now: float) -> int | None:
    """Return the id of the slot's run, if its holder is taken for dead."""
    found = sa.select(runs.c.id).where(_leased(audit_id), runs.c.slot == slot)
    return transaction.scalars(found.where(has_lapsed(runs.c.lease_until, now))).first()


def take_over(transaction: Transaction, run: Run, now: float, judge: str) -> Run:
    """Take the lease. If another judge began the run, its verdicts count as no one judge's."""
    own = sa.case((runs.c.judge == judge, judge))
    run = run._replace(holder=secrets.randbits(63))
    taken = runs.update().filter_by(id=run.id)
    transaction.execute(taken.values(holder=run.holder, judge=own, lease_until=now + LEASE_S))
    transaction.execute(batches.delete().filter_by(run_id=run.id))
    return run


def interrupt_dead_runs(
    transaction: Transaction, audit_id: int, now: float, *, scheduled_too: bool = True
) -> None:
    dead = _running(audit_id) & has_lapsed(runs.c.lease_until, now)
    _interrupt(transaction, dead if scheduled_too else dead & (runs.c.kind != SCHEDULED))


def revoke_lease(transaction: Transaction, audit_id: int) -> None:
    _interrupt(transaction, _leased(audit_id))


def _interrupt(transaction: Transaction, which: sa.ColumnElement[bool]) -> None:
    ended = runs.update().where(which).values(status=RunStatus.INTERRUPTED).returning(runs.c.id)
    for run_id in transaction.scalars(ended).all():
        _forget_draw(transaction, run_id)


def _forget_draw(transaction: Transaction, run_id: int) -> None:
    for table in (batches, draws):
        transaction.execute(table.delete().filter_by(run_id=run_id))


def is_leased(transaction: Transaction, audit_id: int) -> bool:
    leased = sa.select(runs.c.id).where(_leased(audit_id))
    return transaction.scalar(leased) is not None


def is_checking(transaction: Transaction, audit_id: int) -> bool:
    checks = sa.select(runs.c.id).where(_running(audit_id), runs.c.kind == MEMORIZATION)
    return transaction.scalar(checks) is not None


def is_slot_taken(transaction: Transaction, audit_id: int, slot: float) -> bool:
    taken = sa.select(runs.c.id).filter_by(audit_id=audit_id, slot=slot)
    return transaction.scalar(taken) is not None


def start_run(
    transaction: Transaction,
    setup: Setup,
    *,
    seed: int,
    now: float,
    slot: float | None = None,
    kind: str = COVERAGE,
    judge: str | None = None,
) -> Run:
    """Store a new run, and take its lease. A run with a slot is a scheduled one."""
    values = {
        "audit_id": setup.audit_id,
        "setup_id": setup.id,
        "kind": kind if slot is None else SCHEDULED,
        "slot": slot,
        "seed": seed,
        "judge": judge,
        "status": RunStatus.RUNNING,
        "started_at": now,
        "lease_until": now + LEASE_S,
        "holder": (holder := secrets.randbits(63)),
    }
    run_id = transaction.execute(runs.insert().returning(runs.c.id), values).scalar_one()
    return Run(setup, run_id, holder=holder)


def renew_lease(transaction: Transaction, run: Run) -> bool:
    """Extend the lease. Return False if a scheduled run has ended, or gone to another holder."""
    ours = (runs.c.status == RunStatus.RUNNING) | (runs.c.kind != SCHEDULED)
    held = runs.update().filter_by(id=run.id, holder=run.holder).where(ours)
    return transaction.execute(held.values(lease_until=clock(transaction) + LEASE_S)).rowcount == 1


def release_lease(transaction: Transaction, run: Run) -> None:
    """Give up the lease, so that the next daemon that looks goes on with the run."""
    held = runs.update().filter_by(id=run.id, holder=run.holder)
    # Only just past, as retention takes it for the end of a run that nobody finishes.
    transaction.execute(held.values(lease_until=clock(transaction) - LEASE_S))


def status_of(transaction: Transaction, run: Run) -> RunStatus | None:
    """Return the run's status, or None if it was never stored or has gone to another holder."""
    status = transaction.scalar(sa.select(runs.c.status).filter_by(id=run.id, holder=run.holder))
    return RunStatus(status) if status else None


def end_run(transaction: Transaction, run: Run, summary: RunSummary) -> None:
    _forget_draw(transaction, run.id)
    texts = failure_columns(summary.failure) | {"version": storable(summary.version)}
    ending = runs.update().filter_by(id=run.id).values(summary._asdict() | texts)
    kind = transaction.scalar(ending.returning(runs.c.kind))
    if summary.status is not RunStatus.INTERRUPTED:
        # Other runs page nobody, so they must not hide a schedule that has stopped.
        on_schedule = {"last_run_at": summary.ended_at} if kind == SCHEDULED else {}
        update_audit(transaction, run.setup.audit_id, **on_schedule)


def last_run(transaction: Transaction, setup: Setup, *, since: float) -> RunSummary | None:
    """Read the last run that came to its own end: a scheduled one, if there is one."""
    # The sum keeps SQLite off the index by setup, after which it would sort all of those runs.
    ended = runs.select().filter_by(audit_id=setup.audit_id).where(runs.c.setup_id + 0 == setup.id)
    # By id, which a clock that was ahead for a while can't upset.
    ended = ended.where(runs.c.ended_at >= since, runs.c.status != RunStatus.INTERRUPTED)
    ended = ended.order_by(runs.c.id.desc()).limit(1)
    row = transaction.execute(ended.filter_by(kind=SCHEDULED)).first()
    if not (row := row or transaction.execute(ended).first()):
        return None
    counts = row.trials, row.failed, row.answerable, row.declined
    findings = stored_failure(row), row.version, row.judge_down
    return RunSummary(RunStatus(row.status), row.ended_at, *counts, *findings)


def failure_columns(failure: Failure | None) -> dict[str, object]:
    """Return a failure as a run or a batch stores it, which is without its quote."""
    cause, summary, _, by_judge, _ = failure or (None,) * 5
    return {"cause": cause, "failure": storable(summary), "by_judge": by_judge}


def stored_failure(row: sa.Row[Any]) -> Failure | None:
    return Failure(Cause(row.cause), row.failure, by_judge=row.by_judge) if row.cause else None
