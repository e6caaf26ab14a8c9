"""The live answers that were drawn for review, and people's marks on them."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from auditor.model import Verdict
from auditor.store.audits import update_audit
from auditor.store.database import Transaction
from auditor.store.schema import answer_marks, answers

_c = answer_marks.c


class Mark(NamedTuple):
    number: int
    drawn_at: float
    stratum: int
    sizes: Sequence[int]
    """How many answers each stratum had at the draw."""
    marked: Verdict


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
    """Read the marks of the draws since a time, in the order in which they were given."""
    own = sa.select(*_c[Mark._fields]).filter_by(audit_id=audit_id).order_by(_c.marked_at, _c.key)
    rows = transaction.execute(own.where(_c.marked.is_not(None), _c.drawn_at >= since))
    return [Mark(n, at, s, json.loads(sizes), Verdict(mark)) for n, at, s, sizes, mark in rows]
