"""Stores feedback as it arrives, and gives it to its answer once both are there."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from auditor.model import Thumbs
from auditor.store.database import Transaction
from auditor.store.dialect import chunks
from auditor.store.schema import answer_aliases, answer_texts, answers, feedback
from auditor.store.totals import add_sums

WAITS_S = 7 * 86_400
MOST_WAITING = 100_000
"""Feedback whose answer hasn't come is dropped after that time, or past this many, oldest first."""
MOST_AT_ONCE = 5_000


class Match(NamedTuple):
    id: int
    number: int
    is_complaint: bool
    comment: str | None


def save_feedback(
    transaction: Transaction, audit_id: int, batch: Sequence[tuple[int, Thumbs]], now: float
) -> None:
    """Store feedback in the order given, each under the key of the id that it names."""
    if rows := [{"key": key, **thumbs._asdict()} for key, thumbs in batch]:
        adding = feedback.insert().values(audit_id=audit_id, received_at=now, waits=False)
        transaction.execute(adding, rows)


def match_feedback(transaction: Transaction, audit_id: int, new: range) -> tuple[list[Match], bool]:
    """Take the feedback that has found its answer, and say whether more is left to look at.

    New feedback is looked up once, and then waits. `new` answers look for any that is waiting.
    """
    own = sa.select(feedback).filter_by(audit_id=audit_id)
    rows = transaction.execute(own.filter_by(waits=False).order_by("id").limit(MOST_AT_ONCE)).all()
    fresh, keys = [row.id for row in rows], [*{row.key for row in rows}]
    is_waiting = transaction.execute(own.filter_by(waits=True).limit(1)).first()
    numbers: dict[int, int] = {}
    for table in (answer_aliases, answers):  # An answer's own id comes before another's alias.
        named = sa.select(table.c.key, table.c.number).filter_by(audit_id=audit_id)
        for some in chunks(keys):
            numbers.update(transaction.execute(named.where(table.c.key.in_(some))).all())
        if is_waiting and new:
            awaited = own.filter_by(key=table.c.key).exists()
            arrived = named.where(table.c.number.between(new.start, new.stop - 1), awaited)
            numbers.update(transaction.execute(arrived).all())
    for some in chunks([*numbers]) if is_waiting else ():
        waiting = transaction.execute(own.where(feedback.c.key.in_(some)))
        rows = [*rows, *(row for row in waiting if row.waits)]
    found = [
        Match(row.id, numbers[row.key], row.is_complaint, row.comment)
        for row in rows
        if row.key in numbers
    ]
    for some in chunks([each.id for each in found]):
        transaction.execute(feedback.delete().where(feedback.c.id.in_(some)))
    for some in chunks(fresh):
        transaction.execute(feedback.update().where(feedback.c.id.in_(some)).values(waits=True))
    return sorted(found), len(fresh) == MOST_AT_ONCE


def apply_feedback(transaction: Transaction, audit_id: int, matches: Sequence[Match]) -> None:
    """Give each answer its latest feedback. `matches` are oldest first."""
    if matches:  # Only now is it known to be this audit's: a score from Langfuse goes to all.
        add_sums(
            transaction, audit_id, Counter(f"thumbs_{Thumbs(m.is_complaint)}" for m in matches)
        )
    latest = {each.number: each for each in matches}
    applied = defaultdict[int, int](int)
    own = sa.select(answers.c.number, answers.c.feedback_id).filter_by(audit_id=audit_id)
    for some in chunks([*latest]):
        applied.update(transaction.execute(own.where(answers.c.number.in_(some))).all())
    newer = [each for each in latest.values() if each.id > (applied[each.number] or 0)]
    thumbs = [{"at": m.number, "complained": m.is_complaint, "feedback_id": m.id} for m in newer]
    # A comment goes with the answer's text, so none is kept of one that has been forgotten.
    comments = [
        {"at": each.number, "comment": each.comment}
        for each in newer
        if each.comment or applied[each.number]
    ]
    for table, rows in ((answers, thumbs), (answer_texts, comments)):
        if rows:
            which = table.c.audit_id == audit_id, table.c.number == sa.bindparam("at")
            transaction.execute(table.update().where(*which), rows)


def drop_unmatched(transaction: Transaction, audit_id: int, before: float) -> int:
    """Drop some of the feedback that has waited since before a time, or finds no room."""
    waiting = sa.select(feedback.c.id, feedback.c.received_at).filter_by(
        audit_id=audit_id, waits=True
    )
    by_age = waiting.with_only_columns(feedback.c.id).order_by(feedback.c.id.desc())
    crowded_out = transaction.scalar(by_age.offset(MOST_WAITING).limit(1)) or 0
    oldest = transaction.execute(waiting.order_by(feedback.c.id).limit(MOST_AT_ONCE))
    due = [id_ for id_, at in oldest if at < before or id_ <= crowded_out]
    for some in chunks(due):
        transaction.execute(feedback.delete().where(feedback.c.id.in_(some)))
    return len(due)
