"""Finds an audit's changes of version in its latest trials, and keeps them for the plots."""

import json
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate
from typing import Any

import sqlalchemy as sa

from auditor.model import RunStatus
from auditor.printable import one_line, timestamp
from auditor.stats.mixes import Served, VersionChange, describe_mix, version_changes
from auditor.store.audits import Setup
from auditor.store.database import Transaction
from auditor.store.dialect import insert_if_new
from auditor.store.schema import changes, runs, trials

_RECENT_RUNS, _RECENT_TRIALS, _LEAST_RUNS = 100, 5_000, 4
"""A change is looked for in so many runs or trials, whichever is less, but in at least 4 runs."""
_MOST_NOTICE_CHARS = 260


def last_change(transaction: Transaction, setup: Setup) -> dict[str, str] | None:
    """Give a notice's `version_change`: the latest one, if it came within the last 100 runs.

    It takes in every run that has ended, whether or not `save_changes` has been called since.
    """
    recent = _recent_runs(transaction, setup.audit_id)
    _, found = _revise(transaction, setup.audit_id, recent)
    stored = None if found else _last_stored(transaction, setup.audit_id)
    if not (change := found[-1] if found else stored) or not change.before:
        return None
    if len(recent) == _RECENT_RUNS and change.at < recent[-1].started_at:
        return None
    before, after = (one_line(each, _MOST_NOTICE_CHARS) for each in (change.before, change.after))
    return {"from": before, "to": after, "at": timestamp(change.at, "seconds")}


def save_changes(transaction: Transaction, audit_id: int) -> None:
    """Bring the stored changes up to date with a run that has ended."""
    recent = _recent_runs(transaction, audit_id)
    if not (newest := read_served(transaction, [run.id for run in recent[:1]])):
        return
    own: dict[str, Any] = {"audit_id": audit_id, "subject": "version"}
    mix = describe_mix(newest[0].replies)
    if (last := _last_stored(transaction, audit_id)) is None:
        insert_if_new(transaction, changes, **own, at=newest[0].began_at, after=mix)
    elif last.after != mix or len(newest[0].replies) > 1:
        settled_at, found = _revise(transaction, audit_id, recent)
        transaction.execute(changes.delete().filter_by(**own).where(changes.c.at > settled_at))
        for _, at, before, after, _ in found:
            insert_if_new(transaction, changes, **own, at=at, before=before, after=after)


def read_served(transaction: Transaction, run_ids: Iterable[int]) -> list[Served]:
    """Count these runs' replies by version, oldest run first. Runs that saw none are left out."""
    these = sa.select(*runs.c["id", "version", "started_at", "dropped", "versions"])
    these = these.order_by(runs.c.id)
    found = transaction.execute(
        these.where(runs.c.id.in_([*run_ids]), runs.c.version.is_not(None))
    ).all()
    replies, first_at = defaultdict[int, dict[str, int]](dict), defaultdict[int, Any](dict)
    counted = (
        sa.select(*trials.c["run_id", "version"], sa.func.count().label("replies"))
        .add_columns(sa.func.min(trials.c.asked_at).label("at"))
        .where(trials.c.run_id.in_([run.id for run in found if not run.dropped]))
        .where(trials.c.version.is_not(None))
        .group_by(*trials.c["run_id", "version"])
        .order_by(trials.c.version)
    )
    for row in transaction.execute(counted):
        replies[row.run_id][row.version], first_at[row.run_id][row.version] = row.replies, row.at
    for run in found:
        for version, (times, at) in json.loads(run.versions or "{}").items():
            replies[run.id][version], first_at[run.id][version] = times, at
    # What retention leaves of a run is no fair sample, but its last reply is one.
    return [
        Served(run_id, replies[run_id] or {version: 1}, first_at[run_id] or {version: at})
        for run_id, version, at, *_ in found
    ]


def _recent_runs(transaction: Transaction, audit_id: int) -> list[sa.Row[Any]]:
    """List the latest runs, newest first: the scheduled ones alone, if there are any."""
    ended = sa.select(*runs.c["id", "started_at", "trials"]).filter_by(audit_id=audit_id)
    ended = ended.where(runs.c.status.in_((RunStatus.FINISHED, RunStatus.STOPPED)))
    scheduled = ended.where(runs.c.slot.is_not(None))
    has_any = transaction.execute(scheduled.order_by(runs.c.slot.desc()).limit(1)).first()
    newest = (scheduled if has_any else ended).order_by(runs.c.id.desc())
    return [*transaction.execute(newest.limit(_RECENT_RUNS))]


def _revise(
    transaction: Transaction, audit_id: int, recent: list[sa.Row[Any]]
) -> tuple[float, list[VersionChange]]:
    """Return the time up to which the stored changes stand, and the changes since then.

    Later replies tell more of when a change came and of what it led to. So one stands only once
    it is in the older half of the replies that are read.
    """
    so_far = accumulate(run.trials or 0 for run in recent)
    reach = max(_LEAST_RUNS, sum(each <= _RECENT_TRIALS for each in so_far))
    if not (served := read_served(transaction, [run.id for run in recent[:reach]])):
        return 0, []
    sums = [*accumulate(sum(run.replies.values()) for run in served)]
    middle = served[max(0, sum(2 * each <= sums[-1] for each in sums) - 1)]
    if not (settled := _last_stored(transaction, audit_id, until=middle.began_at)):
        return middle.began_at, version_changes(served)
    index = next(i for i, run in enumerate(served) if max(run.first_at.values()) >= settled.at)
    if index == 0 and settled.before and settled.at >= served[0].began_at:
        served = served[1:]  # If it came in mid-run, that run's mix would pass for another change.
    return settled.at, version_changes(served, index)


def _last_stored(
    transaction: Transaction, audit_id: int, until: float | None = None
) -> sa.Row[Any] | None:
    stored = sa.select(changes).filter_by(audit_id=audit_id, subject="version")
    if until is not None:
        stored = stored.where(changes.c.at <= until)
    return transaction.execute(stored.order_by(changes.c.at.desc()).limit(1)).first()
