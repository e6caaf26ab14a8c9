"""Drops old trials that nothing needs, and tells which runs have lost some.

A cursor passes each trial once, so a sweep costs the same however much is behind it. A trial that
is its query's latest at that moment is noted in `latest` as spared, and is looked at again when
the cursor reaches the trial that replaced it.
"""

from collections.abc import Mapping, Set
from functools import cache, partial
from itertools import groupby, takewhile
from typing import Any, NamedTuple

import sqlalchemy as sa

from auditor.model import Place, RunStatus
from auditor.store.assessments import read_watches
from auditor.store.audits import Setup
from auditor.store.database import Transaction
from auditor.store.schema import (
    TEXT_COLUMNS,
    audits,
    evidence,
    latest,
    reviews,
    runs,
    texts,
    trials,
)

TRIALS_PER_BATCH = 250
_RUNS_PER_BATCH = 20

_DROP = (
    trials.delete()
    .where(
        trials.c.run_id == sa.bindparam("run"),
        trials.c.position.in_(sa.bindparam("positions", expanding=True)),
        *(
            ~sa.exists().where(t.c.run_id == sa.bindparam("run"), t.c.position == trials.c.position)
            for t in (evidence, reviews)
        ),
    )
    .returning(*trials.c[TEXT_COLUMNS])
)
_FREE = texts.delete().where(
    texts.c.key.in_(sa.bindparam("keys", expanding=True)),
    *(~sa.exists().where(column == texts.c.key) for column in trials.c[TEXT_COLUMNS]),
)
_COUNT = (
    runs.update()
    .filter_by(id=sa.bindparam("run"))
    .values(dropped=sa.func.coalesce(runs.c.dropped, 0) + sa.bindparam("more"))
)


class Stretch(NamedTuple):
    """A run that is old enough, from the first position that the cursor has not passed."""

    setup: Setup
    start: Place


def next_stretches(transaction: Transaction, audit: str, before: float) -> list[Stretch]:
    """Empty if there is nothing to sweep. The cursor waits at a run that is newer, or running."""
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
    return [Stretch(Setup(stored.id, run.setup_id), max(cursor, Place(run.id, 0))) for run in old]


def sweep(
    transaction: Transaction, audit: str, before: float, most: int = TRIALS_PER_BATCH
) -> int | None:
    """One batch, of runs that ended before that time. Gives the number dropped, or None if done.

    The transaction must hold the audit's lock: a run or a review may be about to need a trial.
    """
    if not (stretches := next_stretches(transaction, audit, before)):
        return None
    watched, dropped = cache(partial(_watched, transaction)), 0
    for setup, (run, start) in stretches:
        rows = transaction.execute(
            sa.select(trials.c.query_key, trials.c.position)
            .where(trials.c.run_id == run, trials.c.position >= start)
            .order_by(trials.c.position)
            .limit(most)
        ).all()
        unneeded = _pass_over(transaction, setup, {key: Place(run, at) for key, at in rows})
        dropped += _drop(transaction, unneeded - watched(setup))
        most -= len(rows)
        cursor = Place(run + 1, 0) if most else Place(run, rows[-1].position + 1)
        if not most:
            break
    # Not `update_audit`: the standing is as it was, and nobody need read it again.
    moved = audits.update().filter_by(id=setup.audit_id)
    transaction.execute(moved.values(swept_run_id=cursor.run, swept_position=cursor.position))
    return dropped


def _watched(transaction: Transaction, setup: Setup) -> set[Place | None]:
    """The change points, and the trials that may become one: pages give their times."""
    watches = read_watches(transaction, setup).values()
    return {w.cut for w in watches} | {each.restart for w in watches for each in w.detector}


def _pass_over(transaction: Transaction, setup: Setup, marks: Mapping[int, Place]) -> set[Place]:
    """Of these trials, by query, and those spared before them: all but latest and first asks."""
    own = latest.c.setup_id == setup.id
    unneeded = set(marks.values())
    notes: list[dict[str, Any]] = []
    for row in transaction.execute(latest.select().where(own, latest.c.query_key.in_(marks))):
        newest = Place(row.run_id, row.position)
        is_spared = newest == marks[row.query_key]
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


def _drop(transaction: Transaction, marks: Set[Place]) -> int:
    """Drop these trials, but for evidence and reviews, and the texts that only they had."""
    total = 0
    for run, group in groupby(sorted(marks), lambda mark: mark.run):
        these = {"run": run, "positions": [mark.position for mark in group]}
        if dropped := transaction.execute(_DROP, these).all():
            transaction.execute(_COUNT, {"run": run, "more": len(dropped)})
            transaction.execute(_FREE, {"keys": [*{key for row in dropped for key in row if key}]})
            total += len(dropped)
    return total


def read_dropped(transaction: Transaction, **which: int) -> dict[int, int]:
    """By id, how many trials each run has lost, among the runs whose columns have these values.

    What is left of such a run is no fair sample: it was kept for being evidence, say.
    """
    found = sa.select(runs.c.id, runs.c.dropped).filter_by(**which).where(runs.c.dropped > 0)
    return {row.id: row.dropped for row in transaction.execute(found)}
