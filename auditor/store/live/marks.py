"""The live answers that were drawn for review or picked out, and people's marks on them."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from auditor.contracts.reviews import VERDICT_ON
from auditor.model import Verdict
from auditor.store.database import Transaction
from auditor.store.marks import Given
from auditor.store.schema import answer_marks, answer_texts, answers

_c = answer_marks.c


def of_answer(table: sa.Table) -> sa.Exists:
    """Test whether a table has a row for the answer that the enclosing query is at."""
    same = table.c.audit_id == answers.c.audit_id, table.c.number == answers.c.number
    return sa.exists().where(*same)


HAS_TEXT = of_answer(answer_texts).where(answer_texts.c.said.contains('"query":'))

About = tuple[str | None, str | None]
"""The name and the version of the check that a mark is about, or two Nones."""
THE_ANSWER: About = None, None


class Mark(NamedTuple):
    number: int
    drawn_at: float
    stratum: int
    sizes: Sequence[int]
    """How many answers each stratum had at the draw."""
    marked: Verdict
    key: str = ""
    """Its review's."""
    about: About = THE_ANSWER
    picked: bool = False


def save_drawn(
    transaction: Transaction,
    audit_id: int,
    drawn: Mapping[str, tuple[int, int]],
    sizes: Sequence[int],
    now: float,
    about: About = THE_ANSWER,
) -> None:
    """Store a draw: under each review's key, an answer's number and its stratum.

    With no `sizes`, the answers were picked out.
    """
    shared = {"audit_id": audit_id, "drawn_at": now, "sizes": json.dumps(sizes)}
    shared |= {"check_name": about[0], "check_version": about[1], "picked": not sizes}
    rows = [{"key": key, "number": n, "stratum": stratum} for key, (n, stratum) in drawn.items()]
    transaction.execute(answer_marks.insert().values(shared), rows)


def drawn_verdicts(
    transaction: Transaction, audit_id: int
) -> dict[str, tuple[Verdict, str | None]]:
    """Return the verdict that each drawn answer had, with its check if any, by its review's key."""
    same = (answers.c.audit_id == _c.audit_id) & (answers.c.number == _c.number)
    found = sa.select(_c.key, answers.c.verdict, _c.check_name, _c.stratum)
    rows = transaction.execute(
        found.join_from(answer_marks, answers, same).where(_c.audit_id == audit_id)
    )
    return {
        key: (VERDICT_ON[side] if check else Verdict(verdict), check)
        for key, verdict, check, side in rows
    }


def read_marks(transaction: Transaction, audit_id: int, *, since: float) -> list[Mark]:
    """Read the marks on checks, and the others since a time."""
    return _read(transaction, audit_id, (_c.drawn_at >= since) | _c.check_name.is_not(None))


def read_marks_on(transaction: Transaction, audit_id: int, numbers: Sequence[int]) -> list[Mark]:
    return _read(transaction, audit_id, _c.number.in_(numbers))


def _read(transaction: Transaction, audit_id: int, which: sa.ColumnElement[bool]) -> list[Mark]:
    """Give each answer's latest mark. One that was drawn stays so, whoever then picks it out."""
    own = answer_marks.select().filter_by(audit_id=audit_id).where(_c.marked.is_not(None), which)
    found: dict[tuple[int, About], Mark] = {}
    for row in transaction.execute(own.order_by(_c.marked_at, _c.key)):
        about, drawn = (row.check_name, row.check_version), (row.stratum, json.loads(row.sizes))
        mark = Mark(row.number, row.drawn_at, *drawn, Verdict(row.marked), row.key, about)
        if row.picked:
            earlier = found.get((row.number, about)) or mark._replace(picked=True)
            mark = earlier._replace(marked=mark.marked)
        found[row.number, about] = mark
    return [*found.values()]


def read_given(
    transaction: Transaction, audit_id: int, number: int, about: About
) -> list[tuple[Given, bool]]:
    """List the marks on one answer, oldest first, each with whether it was picked."""
    own = sa.select(*_c[Given._fields], _c.picked).where(_c.marked.is_not(None))
    own = own.filter_by(
        audit_id=audit_id, number=number, check_name=about[0], check_version=about[1]
    )
    rows = transaction.execute(own.order_by(_c.marked_at))
    return [(Given(Verdict(r.marked), r.marked_at, r.action_id), bool(r.picked)) for r in rows]
