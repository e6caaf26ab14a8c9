"""Finds the live answers that went badly, whether or not they stand for their sessions."""

from collections.abc import Collection, Iterator, Sequence

import sqlalchemy as sa

from auditor.model import Grade, Verdict
from auditor.store.database import Transaction
from auditor.store.dialect import chunks
from auditor.store.live.marks import HAS_TEXT, of_answer
from auditor.store.schema import answer_aliases, answer_marks, answers

COMPLAINT, WRONG, FAILED_CHECK = REASONS = "complaint", "wrong", "failed-check"

_c = answers.c
_PER_STATEMENT = 200
_MARKED_WRONG = of_answer(answer_marks).where(answer_marks.c.marked == Verdict.WRONG)
_IS = {
    COMPLAINT: _c.complained,
    WRONG: (_c.verdict == Verdict.WRONG) | _MARKED_WRONG.where(answer_marks.c.check_name.is_(None)),
    FAILED_CHECK: _c.checks.contains(f":{Grade.FAIL}")
    | _c.sampled.contains(f":{Grade.FAIL}")
    | _MARKED_WRONG.where(answer_marks.c.check_name.is_not(None)),
}


def read_failures(
    transaction: Transaction, audit_id: int, reasons: Collection[str], since: float
) -> Iterator[dict[int, bool]]:
    """Yield batches of the answers that may have one of these reasons, newest first.

    Under each number is whether its text is still there.
    """
    own = sa.select(_c.number, HAS_TEXT).where(_c.audit_id == audit_id, _c.received_at >= since)
    own = own.where(sa.or_(*(_IS[each] for each in reasons)))
    rest = own = own.order_by(_c.number.desc()).limit(_PER_STATEMENT)
    while batch := dict(transaction.execute(rest).all()):
        yield batch
        rest = own.where(_c.number < min(batch))


def find_answer(transaction: Transaction, audit_id: int, key: int) -> int | None:
    """Return the number of the answer that has an id or an alias with this hash."""
    for table in (answers, answer_aliases):
        found = sa.select(table.c.number).filter_by(audit_id=audit_id, key=key)
        if number := transaction.scalar(found):
            return int(number)
    return None


def later_turns(transaction: Transaction, audit_id: int, numbers: Sequence[int]) -> set[int]:
    """Return those of these answers that came after another in their session."""
    other = answers.alias().c
    same = other.audit_id == _c.audit_id, other.session == _c.session
    own = sa.select(_c.number).where(_c.audit_id == audit_id)
    own = own.where(sa.exists().where(*same, other.number < _c.number))
    found = (transaction.scalars(own.where(_c.number.in_(some))) for some in chunks(numbers))
    return {each for some in found for each in some}
