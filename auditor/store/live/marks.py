"""The live answers that were drawn for review, and people's marks on them."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from auditor.model import Verdict
from auditor.store.audits import update_audit
from auditor.store.database import Transaction
from auditor.store.live.counting import KIND, Kind, within
from auditor.store.schema import answer_marks, answer_texts, answers

_c = answer_marks.c
_NUMBERS_PER_STATEMENT = 20_000


def of_answer(table: sa.Table) -> sa.Exists:
    """Test whether a table has a row for the answer that the enclosing query is at."""
    same = table.c.audit_id == answers.c.audit_id, table.c.number == answers.c.number
    return sa.exists().where(*same)


HAS_TEXT = of_answer(answer_texts).where(answer_texts.c.said.contains('"query":'))


class Mark(NamedTuple):
    number: int
    drawn_at: float
    stratum: int
    sizes: Sequence[int]
    """How many answers each stratum had at the draw."""
    marked: Verdict
    key: str = ""
    """Its review's."""


def read_unmarked(
    transaction: Transaction, audit_id: int, numbers: range
) -> Iterator[tuple[int, Kind]]:
    """Yield the answers that stand for their sessions, and have text and no mark, oldest first."""
    is_marked = of_answer(answer_marks).where(_c.marked.is_not(None))
    found = sa.select(answers.c.number, KIND).where(answers.c.counted, HAS_TEXT, ~is_marked)
    for at in range(0, len(numbers), _NUMBERS_PER_STATEMENT):
        some = within(audit_id, numbers[at : at + _NUMBERS_PER_STATEMENT])
        yield from transaction.execute(found.where(*some).order_by(answers.c.number)).all()


def save_drawn(
    transaction: Transaction,
    audit_id: int,
    drawn: Mapping[str, tuple[int, int]],
    sizes: Sequence[int],
    now: float,
) -> None:
    """Store a draw: under each review's key, an answer's number and its stratum."""
    adding = answer_marks.insert().values(audit_id=audit_id, drawn_at=now, sizes=json.dumps(sizes))
    rows = [{"key": key, "number": n, "stratum": stratum} for key, (n, stratum) in drawn.items()]
    transaction.execute(adding, rows)


def drawn_verdicts(
    transaction: Transaction, audit_id: int
) -> dict[str, tuple[Verdict, str | None]]:
    """Return the verdict that each drawn answer had, and no check, by its review's key."""
    same = (answers.c.audit_id == _c.audit_id) & (answers.c.number == _c.number)
    found = sa.select(_c.key, answers.c.verdict).join_from(answer_marks, answers, same)
    rows = transaction.execute(found.where(_c.audit_id == audit_id))
    return {key: (Verdict(verdict), None) for key, verdict in rows}


def save_marks(
    transaction: Transaction, audit_id: int, marks: Mapping[str, Verdict], now: float
) -> None:
    for key, marked in marks.items():
        marking = answer_marks.update().filter_by(key=key)
        transaction.execute(marking.values(marked=marked, marked_at=now))
    update_audit(transaction, audit_id)


def read_marks(transaction: Transaction, audit_id: int, *, since: float = 0) -> list[Mark]:
    """Read the marks of the draws since a time, with only the latest of an answer that has two."""
    own = sa.select(*_c[Mark._fields]).filter_by(audit_id=audit_id).order_by(_c.marked_at, _c.key)
    rows = transaction.execute(own.where(_c.marked.is_not(None), _c.drawn_at >= since))
    marks = (Mark(n, at, s, json.loads(of), Verdict(mark), key) for n, at, s, of, mark, key in rows)
    return [*{each.number: each for each in marks}.values()]
