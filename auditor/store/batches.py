"""A scheduled run's draw and its batches, which are kept only while it runs."""

import json
import secrets
from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from auditor.model import Failure, RunStatus
from auditor.store.audits import FINGERPRINT, Setup
from auditor.store.database import Transaction
from auditor.store.dialect import clock
from auditor.store.runs import LEASE_S, Run, failure_columns, has_lapsed, stored_failure
from auditor.store.schema import audits, batches, draws, runs, setups
from auditor.store.text import storable


class Draw(NamedTuple):
    run: Run
    audit: str
    fingerprint: str
    limits: str
    query_keys: list[int]
    first_pass: bool


class Batch(NamedTuple):
    """The positions from `start` up to `stop`."""

    start: int
    stop: int
    holder: int | None
    """None while it is free: nobody has taken it, or their lease has lapsed."""
    ended: bool = False
    halt: Failure | None = None
    """Why nothing more may be asked."""
    asker: str | None = None
    """Who took it last."""


def save_draw(
    transaction: Transaction, run: Run, keys: Sequence[int], limits: str, *, first_pass: bool
) -> None:
    values = run.id, json.dumps(keys), run.passes_done, first_pass, limits
    transaction.execute(draws.insert().values(values))


def read_draw(transaction: Transaction, run_id: int) -> Draw | None:
    """Read what a run is to ask, or None unless it is running."""
    row = transaction.execute(
        sa.select(draws, *runs.c["audit_id", "setup_id"], audits.c.name, FINGERPRINT)
        .select_from(draws.join(runs).join(setups).join(audits, audits.c.id == runs.c.audit_id))
        .where(runs.c.id == run_id, runs.c.status == RunStatus.RUNNING)
    ).first()
    if row is None:
        return None
    run = Run(Setup(row.audit_id, row.setup_id), run_id, row.passes_done)
    keys = json.loads(row.query_keys)
    return Draw(run, row.name, row.fingerprint, row.limits, keys, row.first_pass)


def create_batches(transaction: Transaction, run: Run, queries: int, size: int) -> None:
    drop_batches(transaction, run)
    rows = [{"start": at, "stop": min(at + size, queries)} for at in range(0, queries, size)]
    transaction.execute(batches.insert().values(run_id=run.id, lease_until=0, ended=False), rows)


def drop_batches(transaction: Transaction, run: Run) -> None:
    """Delete a run's batches, so that whoever held one can't write any more."""
    transaction.execute(batches.delete().filter_by(run_id=run.id))


def _is_free(now: float, just_back: bool) -> sa.ColumnElement[bool]:
    return batches.c.holder.is_(None) if just_back else has_lapsed(batches.c.lease_until, now)


def read_batches(transaction: Transaction, run: Run, *, just_back: bool) -> list[Batch]:
    holder = sa.case((_is_free(clock(transaction), just_back), None), else_=batches.c.holder)
    rows = transaction.execute(
        sa.select(batches, holder.label("held_by")).where(batches.c.run_id == run.id)
    )
    return [Batch(r.start, r.stop, r.held_by, r.ended, stored_failure(r), r.asker) for r in rows]


def take_batch(
    transaction: Transaction, run: Run, *, just_back: bool, asker: str | None = None
) -> Batch | None:
    """Lease the first free batch, unless one has found that nothing more may be asked.

    Those whose lease has lapsed come last, as their holders may yet come back with the answers.
    """
    now = clock(transaction)
    halted = batches.select().filter_by(run_id=run.id).where(batches.c.cause.is_not(None))
    row = transaction.execute(
        sa.select(batches.c.start, batches.c.stop)
        .filter_by(run_id=run.id, ended=False)
        .where(_is_free(now, just_back), ~halted.correlate(None).exists())
        .order_by(batches.c.holder.is_not(None), batches.c.start)
        .limit(1)
    ).first()
    if row is None:
        return None
    batch = Batch(row.start, row.stop, secrets.randbits(63))
    taken = batches.update().filter_by(run_id=run.id, start=batch.start)
    lease = {"holder": batch.holder, "lease_until": now + LEASE_S, "asker": storable(asker)}
    transaction.execute(taken.values(lease))
    return batch


def renew_batch(transaction: Transaction, run: Run, batch: Batch) -> bool:
    """Extend a batch's lease. Return False if it has gone to another, or its run has ended."""
    renewal = _held(run, batch).values(lease_until=clock(transaction) + LEASE_S)
    return transaction.execute(renewal).rowcount == 1


def leave_batch(
    transaction: Transaction, run: Run, batch: Batch, *, ended: bool, halt: Failure | None
) -> None:
    values = {"holder": None, "lease_until": 0, "ended": ended} | failure_columns(halt)
    transaction.execute(_held(run, batch).values(values))


def _held(run: Run, batch: Batch) -> sa.Update:
    return batches.update().filter_by(run_id=run.id, start=batch.start, holder=batch.holder)
