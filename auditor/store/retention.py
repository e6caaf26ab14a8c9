"""Drops old trials that nothing needs, and tells which runs have lost some.

A cursor passes each trial once, so a sweep costs the same however much is behind it. A trial that
is its query's latest at that moment is noted in `latest` as spared, and is looked at again when
the cursor reaches the trial that replaced it.

It keeps each query's first and latest trial under each setup, change points, incidents' evidence,
and the trials that are marked or drawn for review. Queries, totals, runs' summaries and the plots'
history are never dropped, so the database still grows slowly.
"""

from collections.abc import Mapping
from itertools import groupby, takewhile
from typing import Any

import sqlalchemy as sa

from auditor.model import Place, RunStatus
from auditor.store.assessments import read_watches
from auditor.store.audits import Setup
from auditor.store.database import Transaction
from auditor.store.schema import (
    TEXT_COLUMNS,
    audits,
    evidence,
    judgements,
    latest,
    reviews,
    runs,
    texts,
    trials,
)

TRIALS_PER_BATCH = 250
_RUNS_PER_BATCH = 20


def next_stretches(
    transaction: Transaction, audit: str, before: float
) -> list[tuple[Setup, Place]]:
    """List the next runs to sweep, each as its setup and the place at which to go on.

    The cursor waits at a run that ended after `before`, or is running.
    """
    found = sa.select(*audits.c["id", "swept_run_id", "swept_position"]).filter_by(name=audit)
    if (stored := transaction.execute(found).first()) is None:
        return []
    cursor = Place(stored.swept_run_id or 0, stored.swept_position or 0)
    # A run that was killed has no end, but renewed its lease for as long as it wrote.
    ended_at = sa.func.coalesce(runs.c.ended_at, runs.c.lease_until).label("at")
    rows = transaction.execute(
        sa.select(runs.c.id, runs.c.setup_id, runs.c.status, ended_at)
        .where(runs.c.audit_id == stored.id, runs.c.id >= cursor.run)
        .order_by(runs.c.id)
        .limit(_RUNS_PER_BATCH)
    ).all()
    old = takewhile(lambda run: run.status != RunStatus.RUNNING and run.at < before, rows)
    return [(Setup(stored.id, run.setup_id), max(cursor, Place(run.id, 0))) for run in old]


def sweep(
    transaction: Transaction, audit: str, before: float, most: int = TRIALS_PER_BATCH
) -> int | None:
    """Sweep one batch of the runs that ended before a time. Return the number dropped, or None.

    None means that nothing is left to sweep. The transaction must hold the audit's lock: a run or
    a review may be about to need a trial or a text.
    """
    if not (stretches := next_stretches(transaction, audit, before)):
        return None
    dropped = 0
    for setup, (run, start) in stretches:
        rows = transaction.execute(
            sa.select(trials.c.query_key, trials.c.position)
            .where(trials.c.run_id == run, trials.c.position >= start)
            .order_by(trials.c.position)
            .limit(most)
        ).all()
        unneeded = _pass_over(transaction, setup, {key: Place(run, at) for key, at in rows})
        unneeded -= _watched(transaction, setup)
        for run_id, places in groupby(sorted(unneeded), lambda place: place.run):
            dropped += _drop(transaction, run_id, [place.position for place in places])
        most -= len(rows)
        cursor = Place(run + 1, 0) if most else Place(run, rows[-1].position + 1)
        if not most:
            break
    # Not `update_audit`: the standing is as it was, and nobody need read it again.
    moved = audits.update().filter_by(id=setup.audit_id)
    transaction.execute(moved.values(swept_run_id=cursor.run, swept_position=cursor.position))
    return dropped


def _watched(transaction: Transaction, setup: Setup) -> set[Place | None]:
    """Return the change points, and the trials that may become one: pages give their times."""
    watches = read_watches(transaction, setup).values()
    restarts = {each.restart for w in watches for each in (*w.detector, *w.second)}
    return {w.cut for w in watches} | restarts


def _pass_over(transaction: Transaction, setup: Setup, places: Mapping[int, Place]) -> set[Place]:
    """Return which of these trials, and of those spared earlier, are neither latest nor first."""
    own = latest.c.setup_id == setup.id
    unneeded = set(places.values())
    notes: list[dict[str, Any]] = []
    for row in transaction.execute(latest.select().where(own, latest.c.query_key.in_(places))):
        newest = Place(row.run_id, row.position)
        is_spared = newest <= places[row.query_key]
        if row.spared_run_id:
            unneeded.add(Place(row.spared_run_id, row.spared_position))
        if is_spared or row.spared_run_id:
            run, position = newest if is_spared else (None, None)
            notes.append({"key": row.query_key, "spared_run_id": run, "spared_position": position})
        unneeded -= {newest, Place(row.first_run_id, row.first_position)}
    if notes:
        noting = latest.update().where(own, latest.c.query_key == sa.bindparam("key"))
        transaction.execute(noting, notes)
    return unneeded


def _drop(transaction: Transaction, run: int, positions: list[int]) -> int:
    """Drop these trials, but for evidence and reviews, and the texts that only they had."""
    these = trials.delete().where(trials.c.run_id == run, trials.c.position.in_(positions))
    for table in (evidence, reviews):
        needs_it = (table.c.run_id == run) & (table.c.position == trials.c.position)
        these = these.where(~sa.exists().where(needs_it))
    if dropped := transaction.execute(these.returning(*trials.c[TEXT_COLUMNS])).all():
        total = sa.func.coalesce(runs.c.dropped, 0) + len(dropped)
        transaction.execute(runs.update().filter_by(id=run).values(dropped=total))
        theirs = texts.c.key.in_({key for row in dropped for key in row if key})
        unused = (~sa.exists().where(column == texts.c.key) for column in trials.c[TEXT_COLUMNS])
        freed = transaction.scalars(texts.delete().where(theirs, *unused).returning(texts.c.key))
        transaction.execute(judgements.delete().where(judgements.c.answer_key.in_(freed.all())))
    return len(dropped)


def read_dropped(transaction: Transaction, **which: int) -> dict[int, int]:
    """Return how many trials each run has lost, by id, for the runs with these column values.

    What is left of such a run is no fair sample: it was kept for being evidence, say.
    """
    found = sa.select(runs.c.id, runs.c.dropped).filter_by(**which).where(runs.c.dropped > 0)
    return {row.id: row.dropped for row in transaction.execute(found)}
