"""The verdicts that were drawn for review, and people's marks on them."""

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from auditor.contracts.rates import Count
from auditor.contracts.reviews import Review
from auditor.model import Verdict
from auditor.stats.correction import Proportion
from auditor.store.audits import Setup, update_audit
from auditor.store.database import Transaction
from auditor.store.schema import reviews, setups


class DrawnVerdict(NamedTuple):
    key: str
    query_key: int
    run_id: int
    position: int
    verdict: Verdict


def save_drawn(
    transaction: Transaction, setup: Setup, drawn: Sequence[DrawnVerdict], raw: Count, now: float
) -> None:
    shared = reviews.insert().values(
        setup_id=setup.id, drawn_at=now, window_k=raw.k, window_n=raw.n
    )
    transaction.execute(shared, [each._asdict() for each in drawn])


def drawn_verdicts(transaction: Transaction, audit_id: int) -> dict[str, Verdict]:
    """Return each verdict that was drawn under any of the audit's setups, by its key."""
    rows = transaction.execute(
        sa.select(reviews.c.key, reviews.c.verdict).join(setups).filter_by(audit_id=audit_id)
    )
    return {key: Verdict(verdict) for key, verdict in rows}


def save_marks(
    transaction: Transaction, audit_id: int, marks: Mapping[str, Verdict], now: float
) -> None:
    for key, marked in marks.items():
        marking = reviews.update().filter_by(key=key)
        transaction.execute(marking.values(marked=marked, marked_at=now))
    update_audit(transaction, audit_id)


def read_reviews(
    transaction: Transaction, setup: Setup, query_keys: Container[int], *, since: float
) -> list[Review]:
    """Read the marked reviews of these queries, oldest first."""
    rows = transaction.execute(
        sa.select(reviews)
        .filter_by(setup_id=setup.id)
        .where(reviews.c.marked.is_not(None), reviews.c.drawn_at >= since)
        .order_by(reviews.c.drawn_at)
    )
    return [
        Review(
            r.query_key, Verdict(r.verdict), Verdict(r.marked), Proportion(r.window_k, r.window_n)
        )
        for r in rows
        if r.query_key in query_keys
    ]
