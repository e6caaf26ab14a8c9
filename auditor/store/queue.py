"""The drawn answers that wait in an audit's review queue, and who has been given each."""

from collections.abc import Iterable
from typing import NamedTuple

import sqlalchemy as sa

from auditor.model import Place
from auditor.store.database import Transaction
from auditor.store.marks import drop_unmarked
from auditor.store.schema import answer_marks, queue, reviews

_c = queue.c


class Waiting(NamedTuple):
    key: str
    place: Place
    grader: str | None
    """The judge's key or the check's version, at its draw."""
    drawn_at: float
    holder: str | None
    held_at: float | None
    skipped_by: list[str]


def add(
    transaction: Transaction, audit_id: int, check: str | None, keys: Iterable[str], now: float
) -> None:
    adding = queue.insert().values(audit_id=audit_id, check_name=check, drawn_at=now, skipped_by="")
    transaction.execute(adding, [{"key": key, "position": at} for at, key in enumerate(keys)])


def read_waiting(transaction: Transaction, audit_id: int, check: str | None) -> list[Waiting]:
    """List the answers that have no mark yet, in the order drawn."""
    replayed, live, either = reviews.c, answer_marks.c, sa.func.coalesce
    place = either(replayed.run_id, 0), either(replayed.position, live.number)
    held = _c["drawn_at", "holder", "held_at", "skipped_by"]
    rows = transaction.execute(
        sa.select(_c.key, *place, either(replayed.judge, live.check_version), *held)
        .outerjoin_from(queue, reviews, replayed.key == _c.key)
        .outerjoin(answer_marks, live.key == _c.key)
        .where(_c.audit_id == audit_id, _c.check_name.is_not_distinct_from(check))
        .where(either(replayed.marked, live.marked).is_(None), place[1].is_not(None))
        .order_by(_c.drawn_at, _c.position)
    )
    return [
        Waiting(key, Place(run, position), grader, at, holder, held_at, skipped_by.split())
        for key, run, position, grader, at, holder, held_at, skipped_by in rows
    ]


def hold(transaction: Transaction, key: str, holder: str, now: float) -> None:
    transaction.execute(queue.update().filter_by(key=key).values(holder=holder, held_at=now))


def skip(transaction: Transaction, key: str, holder: str) -> None:
    """Pass an answer on to anyone but its holder."""
    passing = queue.update().filter_by(key=key, holder=holder)
    transaction.execute(passing.values(holder=None, skipped_by=_c.skipped_by + f" {holder}"))


def drop(transaction: Transaction, key: str) -> None:
    _drop(transaction, _c.key == key)


def drop_older(transaction: Transaction, audit_id: int, before: float) -> None:
    """Forget old draws, so that retention may drop the trials that nobody marked."""
    _drop(transaction, _c.audit_id == audit_id, _c.drawn_at < before)


def _drop(transaction: Transaction, *which: sa.ColumnElement[bool]) -> None:
    drop_unmarked(transaction, sa.select(_c.key).where(*which))
    transaction.execute(queue.delete().where(*which))
