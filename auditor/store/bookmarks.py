"""Tells which queries an audit has asked since a reader last looked, at the cost of those alone."""

from collections.abc import Mapping
from typing import NamedTuple

import sqlalchemy as sa

from auditor.model import RunStatus
from auditor.store.database import Transaction
from auditor.store.schema import runs, trials
from auditor.store.totals import read_totals


class _Progress(NamedTuple):
    """How much of a run has been read. Its trials are stored in no particular order."""

    identity: tuple[object, ...]
    is_running: bool = True
    first_missing: int = 0
    beyond: int = 0
    """How many trials were read past that position."""


class Bookmark(NamedTuple):
    trials: float
    """How many the audit had ever stored."""
    runs: Mapping[int, _Progress]
    """Its newest run, and those that were running."""


_RUNS = sa.select(*runs.c["id", "status", "started_at", "holder", "judge"])
_TRIALS = (
    sa.select(trials.c.position, trials.c.query_key)
    .where(trials.c.run_id == sa.bindparam("run"), trials.c.position >= sa.bindparam("start"))
    .order_by(trials.c.position)
)


def asked_since(
    transaction: Transaction, audit_id: int, before: Bookmark | None
) -> tuple[set[int] | None, Bookmark]:
    """Return the keys of the queries with trials since a bookmark, and perhaps more, and a new one.

    The keys are None if the runs don't account for every trial that was stored: retention dropped
    some, a run that was taken for dead went on, a run changed hands, or the database was restored.
    """
    own, known = _RUNS.filter_by(audit_id=audit_id), before.runs if before else {}
    if before:
        found = transaction.execute(own.where(runs.c.id >= min(known, default=0))).all()
    else:
        found = [*transaction.execute(own.filter_by(status=RunStatus.RUNNING))]
        found += transaction.execute(own.order_by(runs.c.id.desc()).limit(1))
    keys: set[int] = set()
    progress, new, newest_known = {}, 0, max(known, default=0)
    for run, status, *identity in found:
        is_running = status == RunStatus.RUNNING
        is_new = is_running or (before is not None and run > newest_known)
        was = known.get(run) or _Progress((), is_new)
        first_missing, beyond = was.first_missing, was.beyond
        if was.is_running:
            stored = transaction.execute(_TRIALS, {"run": run, "start": first_missing}).all()
            new += len(stored) - beyond
            for position, key in stored:
                keys.add(key)
                first_missing += position == first_missing
            beyond = len(stored) - (first_missing - was.first_missing)
        progress[run] = _Progress((*identity,), is_running, first_missing, beyond)
    total, newest = (
        sum(read_totals(transaction, audit_id).trials.values()),
        max(progress, default=0),
    )
    after = Bookmark(total, {r: p for r, p in progress.items() if p.is_running or r == newest})
    same = all(r in progress and progress[r].identity == p.identity for r, p in known.items())
    return keys if before and same and total == before.trials + new else None, after
