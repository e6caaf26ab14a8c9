"""What an assessment reads and changes as it takes new answers in. It holds the audit's lock."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from auditor.model import Verdict
from auditor.store.database import Transaction
from auditor.store.dialect import chunks
from auditor.store.live.counting import within
from auditor.store.schema import answers, runs

_MOST_VERSIONS = 20
_c = answers.c


class InSession(NamedTuple):
    session: int
    key: int
    number: int


def read_in_sessions(transaction: Transaction, audit_id: int, numbers: range) -> list[InSession]:
    found = sa.select(*_c[InSession._fields]).where(*within(audit_id, numbers))
    # Sorting by number keeps the database off the index of sessions, which spans all history.
    rows = transaction.execute(found.order_by(_c.number)).all()
    return [InSession(*row) for row in rows if row[0] is not None]


def read_chosen(
    transaction: Transaction, audit_id: int, sessions: Sequence[int], floor: int
) -> dict[int, InSession]:
    """Read the answer that stands for each of these sessions, if it is no older than `floor`."""
    # Asked for more than its index of sessions holds, SQLite would read every answer instead.
    chosen = sa.select(_c.number).filter_by(audit_id=audit_id, counted=True).order_by(_c.session)
    found = (transaction.scalars(chosen.where(_c.session.in_(some))) for some in chunks(sessions))
    numbers = sorted(each for some in found for each in some if each >= floor)
    own = sa.select(*_c[InSession._fields]).filter_by(audit_id=audit_id)
    rows = (transaction.execute(own.where(_c.number.in_(some))) for some in chunks(numbers))
    return {row.session: InSession(*row) for some in rows for row in some}


def update_answers(
    transaction: Transaction, audit_id: int, numbers: Sequence[int], **values: Any
) -> None:
    own = answers.update().filter_by(audit_id=audit_id).values(values)
    for some in chunks(sorted(numbers)):
        transaction.execute(own.where(_c.number.in_(some)))


def leave_out(transaction: Transaction, audit_id: int, numbers: range) -> None:
    these = answers.update().where(*within(audit_id, numbers))
    transaction.execute(these.values(counted=False, leads=False))


class Taken(NamedTuple):
    """All the answers of one run, whether or not they stand for their sessions."""

    answers: int
    errors: int
    declined: int
    version: str | None


def note_taken(transaction: Transaction, audit_id: int, run_id: int, numbers: range) -> Taken:
    """Store with a run which answers it took, and of which versions."""
    sums = sa.func.count().label("n"), sa.func.min(_c.received_at), sa.func.max(_c.number)
    found = sa.select(_c.version, _c.verdict, *sums).where(*within(audit_id, numbers))
    rows = transaction.execute(found.group_by(_c.version, _c.verdict)).all()
    versions: dict[str, tuple[int, float]] = {}
    for version, _, times, at, _ in (row for row in rows if row.version):
        before, first_at = versions.get(version, (0, at))
        versions[version] = before + times, min(first_at, at)
    commonest = dict(sorted(versions.items(), key=lambda each: -each[1][0])[:_MOST_VERSIONS])
    noted = {"first_answer": numbers.start, "versions": json.dumps(commonest) if versions else None}
    transaction.execute(runs.update().filter_by(id=run_id).values(noted))
    errors, declined = (
        sum(row.n for row in rows if row.verdict == each)
        for each in (Verdict.ERROR, Verdict.ABSTAINED)
    )
    last = max((row for row in rows if row.version), key=lambda row: row[-1], default=None)
    return Taken(sum(row.n for row in rows), errors, declined, last.version if last else None)
