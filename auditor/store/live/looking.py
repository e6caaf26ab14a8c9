"""Looks up live answers for people: by name, or at given numbers. No read scans the history."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from auditor.store.database import Transaction
from auditor.store.dialect import chunks
from auditor.store.live.arrivals import key_of
from auditor.store.live.counting import KIND, Kind, within
from auditor.store.schema import answer_aliases, answer_texts, answers

_MOST_IN_A_SESSION = 1_000
_c = answers.c


class Brief(NamedTuple):
    """An answer without its text."""

    number: int
    slices: str | None
    received_at: float
    version: str | None
    kind: Kind


def read_named(transaction: Transaction, audit_id: int, name: str) -> list[int]:
    """List the answers that have this id, or are of this session, newest first."""
    key, found = key_of(name), set[int]()
    for table, column in ((answers, "key"), (answer_aliases, "key"), (answers, "session")):
        named = sa.select(table.c.number).filter_by(audit_id=audit_id, **{column: key})
        found.update(transaction.scalars(named.limit(_MOST_IN_A_SESSION)))
    return sorted(found, reverse=True)


def read_earlier(transaction: Transaction, audit_id: int, number: int, most: int) -> list[int]:
    """List the last answers before this one in its session."""
    session = sa.select(_c.session).filter_by(audit_id=audit_id, number=number)
    if (key := transaction.scalar(session)) is None:
        return []
    own = sa.select(_c.number).filter_by(audit_id=audit_id, session=key)
    # Sorted here, or SQLite would walk all of the audit's answers in order to find them.
    return sorted(each for each in transaction.scalars(own) if each < number)[-most:]


def first_number(transaction: Transaction, audit_id: int) -> int:
    """Return the number of the oldest answer that `retention` has left, or 0 if there is none."""
    return transaction.scalar(sa.select(sa.func.min(_c.number)).filter_by(audit_id=audit_id)) or 0


def read_briefs(
    transaction: Transaction, audit_id: int, numbers: Sequence[int], slice_id: int = 0
) -> Iterator[Brief]:
    """Read those of these answers that stand for their sessions, in any slice or in one."""
    own = sa.select(*_c[Brief._fields[:-1]], KIND).where(_c.audit_id == audit_id, _c.counted)
    own = own.where(*[_c.slices.contains(f",{slice_id},")] if slice_id else [])
    for some in chunks(sorted(numbers)):
        yield from map(Brief._make, transaction.execute(own.where(_c.number.in_(some))).all())


def read_sampled(transaction: Transaction, audit_id: int, numbers: range) -> Sequence[int]:
    """List the answers that the costly checks have graded."""
    graded = sa.select(_c.number).where(*within(audit_id, numbers), _c.sampled.is_not(None))
    return transaction.scalars(graded.order_by(_c.number)).all()


def read_columns(
    transaction: Transaction, audit_id: int, numbers: Sequence[int]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Read the columns of those of these answers whose text is stored."""
    own = sa.select(*answer_texts.c["number", "said"]).filter_by(audit_id=audit_id)
    for some in chunks(sorted(numbers)):
        for number, text in transaction.execute(own.where(answer_texts.c.number.in_(some))):
            if "query" in (said := json.loads(text)):
                yield number, said.get("columns", {})
