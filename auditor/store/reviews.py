"""The verdicts that were drawn for review, and people's marks on them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from auditor.contracts.rates import Count
from auditor.model import Place, Query, Verdict
from auditor.store.audits import Setup, update_audit
from auditor.store.database import Transaction
from auditor.store.history import QUERY_COLUMNS, stored_query
from auditor.store.schema import queries, reviews, setups, trials


class DrawnVerdict(NamedTuple):
    key: str
    query_key: int
    run_id: int
    position: int
    verdict: Verdict


class StoredMark(NamedTuple):
    """A person's verdict on an answer, and the draw that put it before them."""

    query: Query
    answer_key: bytes | None
    marked: Verdict
    place: Place
    given: Verdict
    """The verdict that is stored with its trial."""
    drawn_at: float
    drawn_as: Verdict
    judge: str | None
    window: Count
    """`falsification_rate` by that judge's verdicts alone, at the draw."""
    check: str | None = None
    """If it is about a check, whose grades then stand as verdicts, and its version as `judge`."""
    seen_key: bytes = b""
    """Names the answer together with its evidence."""


def save_drawn(
    transaction: Transaction,
    setup: Setup,
    drawn: Sequence[DrawnVerdict],
    judge: str,
    window: Count,
    now: float,
    check: str | None = None,
) -> None:
    sizes = {"window_k": window.k, "window_n": window.n, "window_unsure": window.unsure}
    about = {"setup_id": setup.id, "drawn_at": now, "judge": judge, "check_name": check}
    shared = reviews.insert().values(**about, **sizes)
    transaction.execute(shared, [each._asdict() for each in drawn])


def drawn_verdicts(
    transaction: Transaction, audit_id: int
) -> dict[str, tuple[Verdict, str | None]]:
    """Return each verdict that was drawn for the audit, with its check if any, by its key."""
    rows = transaction.execute(
        sa.select(*reviews.c["key", "verdict", "check_name"])
        .join(setups)
        .filter_by(audit_id=audit_id)
    )
    return {key: (Verdict(verdict), check) for key, verdict, check in rows}


def save_marks(
    transaction: Transaction, audit_id: int, marks: Mapping[str, Verdict], now: float
) -> None:
    for key, marked in marks.items():
        marking = reviews.update().filter_by(key=key)
        transaction.execute(marking.values(marked=marked, marked_at=now))
    update_audit(transaction, audit_id)


def read_marks(transaction: Transaction, audit_id: int) -> list[StoredMark]:
    """Read an audit's marks under any setup, in the order in which they were given."""
    at = (trials.c.run_id == reviews.c.run_id) & (trials.c.position == reviews.c.position)
    asked = (queries.c.audit_id == audit_id) & (queries.c.key == reviews.c.query_key)
    rows = transaction.execute(
        sa.select(reviews, trials.c.verdict.label("given"), *QUERY_COLUMNS)
        .add_columns(trials.c.answer_key, trials.c.evidence_key)
        .select_from(reviews.join(setups).join(trials, at).join(queries, asked))
        .where(setups.c.audit_id == audit_id, reviews.c.marked.is_not(None))
        .order_by(reviews.c.marked_at, reviews.c.drawn_at, reviews.c.key)
    )
    return [
        StoredMark(
            stored_query(row),
            row.answer_key,
            Verdict(row.marked),
            Place(row.run_id, row.position),
            Verdict(row.given),
            row.drawn_at,
            Verdict(row.verdict),
            row.judge,
            Count(row.window_k, row.window_n, unsure=row.window_unsure or 0),
            row.check_name,
            (row.answer_key or b"") + (row.evidence_key or b""),
        )
        for row in rows
    ]
