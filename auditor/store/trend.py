"""Each rate over time, summed up as runs end, so that a plot costs the same for any history."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite

from auditor.contracts.rates import Count
from auditor.model import RunStatus, Scope, Slice
from auditor.store.database import Transaction
from auditor.store.dialect import upsert_into
from auditor.store.runs import SCHEDULED, Run
from auditor.store.schema import changes, runs, trend

MOST_BUCKETS = 100
_BRIEF_WIDTHS_S = (2, 10, 60)
"""Only their latest buckets are kept: most schedules would put a single run in each."""
_BRIEF_BUCKETS_KEPT = 1000
_WIDTHS_S = (*_BRIEF_WIDTHS_S, 300, 1200, 3600, 7200, 14_400, 43_200, 172_800, 604_800)


class Point(NamedTuple):
    at: float
    k: int
    n: int


class Bucket(NamedTuple):
    """The runs that ended within one stretch of time. With its extremes, no spike is lost."""

    began_at: float
    low: Point
    high: Point
    last: Point


class TrendChange(NamedTuple):
    at: float
    subject: str
    """`version` or `setup`."""
    before: str
    after: str


Trend = Mapping[tuple[Scope, str], list[Bucket]]
"""By scope and kind of run, oldest first."""


def _merge(upsert: sqlite.Insert) -> sa.Insert:
    old, new = trend.c, upsert.excluded
    wide = partial(sa.cast, type_=sa.BigInteger)
    wins = {
        "low": wide(new.low_k) * old.low_n < wide(old.low_k) * new.low_n,
        "high": wide(new.high_k) * old.high_n > wide(old.high_k) * new.high_n,
        "last": new.last_at >= old.last_at,
    }
    merged = {
        name: sa.case((better, new[name]), else_=old[name])
        for point, better in wins.items()
        for name in (f"{point}_{field}" for field in Point._fields)
    }
    return upsert.on_conflict_do_update(index_elements=trend.primary_key, set_=merged)


_MERGES: dict[str, sa.Insert] = {}
"""By dialect. It takes a while to build."""


def slice_key(part: Slice | None) -> str:
    return "\n".join(part or ())


def stored_scope(rate: str, stored_slice: str) -> Scope:
    by, _, value = stored_slice.rpartition("\n")
    return Scope(rate, value or None, by or None)


def save_trend(transaction: Transaction, run: Run, counts: Mapping[Scope, Count]) -> None:
    """For a run that has ended.

    Once an audit has scheduled runs, they alone say what it is: a `coverage` run under the same
    name may have been aimed at a staging system.
    """
    ended = transaction.execute(sa.select(runs).filter_by(id=run.id)).one()
    scheduled_setup = _last_scheduled_setup(transaction, run)
    if ended.kind == SCHEDULED and scheduled_setup is None:
        _forget_other_setups(transaction, run, ended.started_at)
    if ended.kind == SCHEDULED or scheduled_setup is None:
        _save_changes(transaction, run, ended.started_at, ended.version)
    if ended.kind == SCHEDULED or scheduled_setup in (None, run.setup.id):
        _save_points(transaction, ended, counts)


def _last_scheduled_setup(transaction: Transaction, before: Run) -> int | None:
    assessed = runs.c.status.in_((RunStatus.FINISHED, RunStatus.STOPPED))
    setup_id: int | None = transaction.scalar(
        sa.select(runs.c.setup_id)
        .filter_by(audit_id=before.setup.audit_id)
        .where(runs.c.slot.is_not(None), runs.c.id != before.id, assessed)
        .order_by(runs.c.slot.desc())
        .limit(1)
    )
    return setup_id


def _forget_other_setups(transaction: Transaction, first: Run, started_at: float) -> None:
    """Of the `coverage` runs before the first scheduled one, the last stretch may be its own."""
    own = {"audit_id": first.setup.audit_id}
    last = _last_change(transaction, first, "setup")
    since = last.at if last and last.after == str(first.setup.id) else started_at
    transaction.execute(trend.delete().filter_by(**own).where(trend.c.began_at < since))
    transaction.execute(changes.delete().filter_by(**own))
    _save_changes(transaction, first, since, None)


def _last_change(transaction: Transaction, run: Run, subject: str) -> TrendChange | None:
    newest = _changes(run.setup.audit_id, subject).limit(1)
    return next((TrendChange._make(row) for row in transaction.execute(newest)), None)


def _changes(audit_id: int, subject: str) -> sa.Select[Any]:
    found = sa.select(*(changes.c[name] for name in TrendChange._fields))
    return found.filter_by(audit_id=audit_id, subject=subject).order_by(changes.c.at.desc())


def _save_changes(transaction: Transaction, run: Run, at: float, version: str | None) -> None:
    for subject, value in (("version", version), ("setup", str(run.setup.id))):
        last = _last_change(transaction, run, subject)
        if value and value != (before := last and last.after):
            which = {"audit_id": run.setup.audit_id, "subject": subject}
            change = {"at": at, "before": before, "after": value}
            transaction.execute(
                upsert_into(transaction, changes).on_conflict_do_nothing(), which | change
            )


def _save_points(
    transaction: Transaction, ended: sa.Row[Any], counts: Mapping[Scope, Count]
) -> None:
    audit_id = ended.audit_id
    shared = {"audit_id": audit_id, "kind": ended.kind, "began_at": ended.started_at}
    points = [
        {"rate": scope.rate, "slice": slice_key(scope.part)}
        | {
            f"{point}_{field}": value
            for point in Bucket._fields[1:]
            for field, value in Point(ended.ended_at, count.k, count.n)._asdict().items()
        }
        for scope, count in counts.items()
        if count.n
    ]
    buckets = [{"width_s": width, "bucket": int(ended.ended_at // width)} for width in _WIDTHS_S]
    if points:
        if (dialect := transaction.dialect.name) not in _MERGES:
            _MERGES[dialect] = _merge(upsert_into(transaction, trend))
        transaction.execute(
            _MERGES[dialect], [shared | where | each for where in buckets for each in points]
        )
    for width in _BRIEF_WIDTHS_S:
        old = trend.c.bucket < int(ended.ended_at // width) - _BRIEF_BUCKETS_KEPT
        transaction.execute(trend.delete().filter_by(audit_id=audit_id, width_s=width).where(old))


def first_run_at(transaction: Transaction, audit_id: int) -> float | None:
    first = sa.select(sa.func.min(changes.c.at)).filter_by(audit_id=audit_id, subject="setup")
    at: float | None = transaction.scalar(first)
    return at


def read_trend(
    transaction: Transaction,
    audit_id: int,
    part: Slice | None,
    since: float,
    until: float,
    now: float,
) -> Trend:
    """Read every rate of a slice, or of the whole. The end buckets may reach past the times."""
    fitting = (
        width
        for width in _WIDTHS_S
        if until - since <= width * MOST_BUCKETS
        and (width not in _BRIEF_WIDTHS_S or now - since < width * _BRIEF_BUCKETS_KEPT)
    )
    width = next(fitting, _WIDTHS_S[-1])
    points = (trend.c[f"{point}_{f}"] for point in Bucket._fields[1:] for f in Point._fields)
    rows = transaction.execute(
        sa.select(trend.c.rate, trend.c.kind, trend.c.began_at, *points)
        .filter_by(audit_id=audit_id, width_s=width, slice=slice_key(part))
        .where(trend.c.bucket.between(int(since // width), int(until // width)))
        .order_by(trend.c.bucket)
    )
    found: dict[tuple[str, str], list[Bucket]] = defaultdict(list)
    for rate, kind, began_at, *row in rows:
        found[rate, kind].append(
            Bucket(began_at, Point(*row[:3]), Point(*row[3:6]), Point(*row[6:]))
        )
    return {
        (stored_scope(rate, slice_key(part)), kind): each for (rate, kind), each in found.items()
    }


def read_changes(
    transaction: Transaction, audit_id: int, since: float, until: float, *, most: int
) -> list[TrendChange]:
    """Newest first, and up to `most` of each subject: a canary release makes one at every run."""
    found = [
        TrendChange._make(row)
        for subject in ("version", "setup")
        for row in transaction.execute(
            _changes(audit_id, subject)
            .where(changes.c.at.between(since, until), changes.c.before.is_not(None))
            .limit(most)
        )
    ]
    return sorted(found, reverse=True)
