"""Deletes live text when it expires or someone asks, and whole answers under a `retention`."""

from collections.abc import Sequence
from itertools import takewhile

import sqlalchemy as sa

from auditor.store.database import Transaction
from auditor.store.dialect import chunks
from auditor.store.fixes import forget_fixes
from auditor.store.live.arrivals import last_number
from auditor.store.schema import (
    answer_aliases,
    answer_marks,
    answer_texts,
    answers,
    feedback,
    trace_pieces,
)

_PER_BATCH = 2_000


def expire_texts(transaction: Transaction, audit_id: int, before: float) -> int:
    """Delete a batch of the text that came in before a time. Return of how many answers."""
    oldest = sa.select(sa.func.min(answer_texts.c.number)).filter_by(audit_id=audit_id)
    first = transaction.scalar(oldest)
    last = first and _last_before(transaction, audit_id, first, before)
    old = trace_pieces.delete().filter_by(audit_id=audit_id)
    transaction.execute(old.where(trace_pieces.c.received_at < before - 3600))
    return _delete_through(transaction, answer_texts, audit_id, last) if last else 0


def drop_answers(transaction: Transaction, audit_id: int, before: float, floor: int) -> int:
    """Delete a batch of the answers that came in before a time, and before the window's first."""
    # The very last stays, as the next number follows from it.
    keep_from = min(floor, last_number(transaction, audit_id))
    if not (last := min(_last_before(transaction, audit_id, 0, before), keep_from - 1)):
        return 0
    for table in (answer_texts, answer_aliases, answer_marks):
        _delete_through(transaction, table, audit_id, last)
    return _delete_through(transaction, answers, audit_id, last)


def _last_before(transaction: Transaction, audit_id: int, first: int, before: float) -> int:
    own = sa.select(answers.c.number, answers.c.received_at).filter_by(audit_id=audit_id)
    batch = own.where(answers.c.number >= first).order_by(answers.c.number).limit(_PER_BATCH)
    old = takewhile(lambda row: row.received_at < before, transaction.execute(batch).all())
    return max((row.number for row in old), default=0)


def _delete_through(transaction: Transaction, table: sa.Table, audit_id: int, last: int) -> int:
    own = table.delete().filter_by(audit_id=audit_id)
    return transaction.execute(own.where(table.c.number <= last)).rowcount


def forget(
    transaction: Transaction, audit_id: int, *, ids: Sequence[int], sessions: Sequence[int]
) -> int:
    """Delete the text under these keys, wherever it waits. Return of how many answers."""

    def select(table: sa.Table, wanted: str, by: str, among: Sequence[int]) -> set[int]:
        own = sa.select(table.c[wanted]).filter_by(audit_id=audit_id)
        found = (transaction.scalars(own.where(table.c[by].in_(some))) for some in chunks(among))
        return {each for some in found for each in some}

    def delete(table: sa.Table, by: str, among: Sequence[int]) -> int:
        own = table.delete().filter_by(audit_id=audit_id)
        found = (transaction.execute(own.where(table.c[by].in_(some))) for some in chunks(among))
        return sum(each.rowcount for each in found)

    numbers = [
        *select(answers, "number", "key", ids)
        | select(answer_aliases, "number", "key", ids)
        | select(answers, "number", "session", sessions)
    ]
    traces = select(trace_pieces, "trace", "trace", ids)
    traces |= select(trace_pieces, "trace", "session", sessions)
    delete(trace_pieces, "trace", [*traces])
    named = select(answers, "key", "number", numbers) | {*ids, *traces}
    named |= select(answer_aliases, "key", "number", numbers)
    for some in chunks([*named]):
        waiting = feedback.update().filter_by(audit_id=audit_id).where(feedback.c.key.in_(some))
        transaction.execute(waiting.values(comment=None))
    with_text = select(
        answers, "key", "number", [*select(answer_texts, "number", "number", numbers)]
    )
    delete(answer_texts, "number", numbers)
    return len(with_text | forget_fixes(transaction, audit_id, named, sessions)) + len(traces)
