"""Each rate over time, summed up as runs end, so that a plot costs the same for any history."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache, partial
from typing import Any, NamedTuple

import sqlalchemy as sa

from auditor.contracts.rates import Count
from auditor.model import RunStatus, Scope, Slice
from auditor.store.database import Transaction
from auditor.store.dialect import insert_if_new, upsert_into
from auditor.store.runs import SCHEDULED, Run
from auditor.store.schema import changes, runs, trend
from auditor.store.versions import save_changes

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
_POINT_COLUMNS = [f"{point}_{field}" for point in Bucket._fields[1:] for field in Point._fields]
_DROP_OLDER = (
    trend.delete()
    .filter_by(audit_id=sa.bindparam("audit"), width_s=sa.bindparam("width"))
    .where(trend.c.bucket < sa.bindparam("oldest"))
)


@cache
def _merge(dialect: str) -> sa.Insert:
    """Build the statement that adds a run to a bucket, keeping its lowest, highest and last."""
    upsert = upsert_into(dialect, trend)
    old, new = trend.c, upsert.excluded
    wide = partial(sa.cast, type_=sa.BigInteger)
    wins = {
        "low": wide(new.low_k) * old.low_n < wide(old.low_k) * new.low_n,
        "high": wide(new.high_k) * old.high_n > wide(old.high_k) * new.high_n,
        "last": new.last_at >= old.last_at,
    }
    merged = {n: sa.case((wins[n.split("_")[0]], new[n]), else_=old[n]) for n in _POINT_COLUMNS}
    return upsert.on_conflict_do_update(index_elements=trend.primary_key, set_=merged)


def slice_key(part: Slice | None) -> str:
    return "\n".join(part or ())


def stored_scope(rate: str, stored_slice: str) -> Scope:
    by, _, value = stored_slice.rpartition("\n")
    return Scope(rate, value or None, by or None)


def save_trend(transaction: Transaction, run: Run, counts: Mapping[Scope, Count]) -> None:
    """Add a run that has ended to its audit's plots.

    Once an audit has scheduled runs, they alone say what it is: a `coverage` run under the same
    name may have been aimed at a staging system.
    """
    ended = transaction.execute(sa.select(runs).filter_by(id=run.id)).one()
    scheduled_setup = _last_scheduled_setup(transaction, run)
    if ended.kind == SCHEDULED and scheduled_setup is None:
        _forget_other_setups(transaction, run, ended.started_at)
    if ended.kind == SCHEDULED or scheduled_setup is None:
        _save_setup(transaction, run, ended.started_at)
        if ended.version:
            save_changes(transaction, ended.audit_id)
    if ended.kind == SCHEDULED or scheduled_setup in (None, run.setup.id):
        _save_points(transaction, ended, counts)


def _last_scheduled_setup(transaction: Transaction, before: Run) -> int | None:
    assessed = runs.c.status.in_((RunStatus.FINISHED, RunStatus.STOPPED))
    return transaction.scalars(
        sa.select(runs.c.setup_id)
        .filter_by(audit_id=before.setup.audit_id)
        .where(runs.c.slot.is_not(None), runs.c.id != before.id, assessed)
        .order_by(runs.c.slot.desc())
        .limit(1)
    ).first()


def _forget_other_setups(transaction: Transaction, first: Run, started_at: float) -> None:
    """Forget the runs before the first scheduled one, but for a last stretch under its setup."""
    own = {"audit_id": first.setup.audit_id}
    last = _last_setup(transaction, first)
    since = last.at if last and last.after == str(first.setup.id) else started_at
    transaction.execute(trend.delete().filter_by(**own).where(trend.c.began_at < since))
    transaction.execute(changes.delete().filter_by(**own))
    _save_setup(transaction, first, since)


def _last_setup(transaction: Transaction, run: Run) -> TrendChange | None:
    newest = _changes(run.setup.audit_id, "setup").limit(1)
    return next((TrendChange._make(row) for row in transaction.execute(newest)), None)


def _changes(audit_id: int, subject: str) -> sa.Select[Any]:
    found = sa.select(*changes.c[TrendChange._fields])
    return found.filter_by(audit_id=audit_id, subject=subject).order_by(changes.c.at.desc())


def _save_setup(transaction: Transaction, run: Run, at: float) -> None:
    last = _last_setup(transaction, run)
    if (after := str(run.setup.id)) != (before := last and last.after):
        change = {"subject": "setup", "at": at, "before": before, "after": after}
        insert_if_new(transaction, changes, audit_id=run.setup.audit_id, **change)


def _save_points(
    transaction: Transaction, ended: sa.Row[Any], counts: Mapping[Scope, Count]
) -> None:
    audit_id = ended.audit_id
    shared = {"audit_id": audit_id, "kind": ended.kind, "began_at": ended.started_at}
    points = [
        {"rate": scope.rate, "slice": slice_key(scope.part)}
        | dict(zip(_POINT_COLUMNS, 3 * Point(ended.ended_at, round(count.k), count.n), strict=True))
        for scope, count in counts.items()
        if count.n
    ]
    buckets = [{"width_s": width, "bucket": int(ended.ended_at // width)} for width in _WIDTHS_S]
    if points:
        rows = [shared | where | each for where in buckets for each in points]
        transaction.execute(_merge(transaction.dialect.name), rows)
    for width in _BRIEF_WIDTHS_S:
        oldest = int(ended.ended_at // width) - _BRIEF_BUCKETS_KEPT
        transaction.execute(_DROP_OLDER, {"audit": audit_id, "width": width, "oldest": oldest})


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
    rows = transaction.execute(
        sa.select(*trend.c["rate", "kind", "began_at", *_POINT_COLUMNS])
        .filter_by(audit_id=audit_id, width_s=width, slice=slice_key(part))
        .where(trend.c.bucket.between(int(since // width), int(until // width)))
        .order_by(trend.c.bucket)
    )
    found = defaultdict(list)
    for rate, kind, began_at, *row in rows:
        bucket = Bucket(began_at, Point(*row[:3]), Point(*row[3:6]), Point(*row[6:]))
        found[stored_scope(rate, slice_key(part)), kind].append(bucket)
    return dict(found)


def read_changes(
    transaction: Transaction, audit_id: int, since: float, until: float, *, most: int
) -> list[TrendChange]:
    """Read the newest changes, up to `most` for each subject."""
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
