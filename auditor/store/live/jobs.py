"""The answers that were drawn for the costly checks. Any process may take some, under a lease."""

import json
from collections.abc import Mapping, Sequence

import sqlalchemy as sa

from auditor.model import Finding
from auditor.store.database import Transaction
from auditor.store.findings import grades_text
from auditor.store.schema import answer_texts, check_jobs
from auditor.store.totals import add_sums

LEASE_S = 60
_c = check_jobs.c


def add_jobs(transaction: Transaction, audit_id: int, numbers: Sequence[int]) -> None:
    if numbers:
        adding = check_jobs.insert().values(audit_id=audit_id, lease_until=0)
        transaction.execute(adding, [{"number": each} for each in numbers])


def read_jobs(transaction: Transaction, audit_id: int) -> dict[int, str | None]:
    """Read the grades of each answer that was drawn, by its number. None if it has none yet."""
    own = sa.select(_c.number, _c.grades).filter_by(audit_id=audit_id)
    return dict(transaction.execute(own).all())


def drop_jobs(transaction: Transaction, audit_id: int) -> None:
    transaction.execute(check_jobs.delete().filter_by(audit_id=audit_id))


def free_jobs(transaction: Transaction, audit_id: int, now: float) -> Sequence[int]:
    """List the answers that have no grades, and that nobody is checking."""
    own = sa.select(_c.number).filter_by(audit_id=audit_id, grades=None).order_by(_c.number)
    return transaction.scalars(own.where(~_c.lease_until.between(now, now + 2 * LEASE_S))).all()


def lease_jobs(transaction: Transaction, audit_id: int, most: int, now: float) -> Sequence[int]:
    numbers = free_jobs(transaction, audit_id, now)[:most]
    these = check_jobs.update().filter_by(audit_id=audit_id).where(_c.number.in_(numbers))
    transaction.execute(these.values(lease_until=now + LEASE_S))
    return numbers


def finish_jobs(
    transaction: Transaction, audit_id: int, done: Mapping[int, tuple[Finding, ...]]
) -> None:
    """Store the findings on these answers, unless another process was quicker."""
    for number, findings in done.items():
        own = {"audit_id": audit_id, "number": number}
        job = check_jobs.update().filter_by(**own, grades=None)
        if transaction.execute(job.values(grades=grades_text(findings))).rowcount:
            reasons = json.dumps({each.check: each.reason for each in findings if each.reason})
            transaction.execute(answer_texts.update().filter_by(**own).values(reasons=reasons))
    paid = [f.paid_tokens for each in done.values() for f in each if f.paid_tokens is not None]
    add_sums(transaction, audit_id, {"judge_calls": len(paid), "judge_tokens": sum(paid)})
