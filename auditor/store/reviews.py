"""The verdicts that were drawn for review or picked out, and people's marks on them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import sqlalchemy as sa

from auditor.contracts.rates import Count
from auditor.model import Place, Query, Verdict
from auditor.store.audits import Setup
from auditor.store.database import Transaction
from auditor.store.history import QUERY_COLUMNS, stored_query
from auditor.store.marks import Given
from auditor.store.schema import queries, reviews, runs, setups, trials

_ITS_TRIAL = (trials.c.run_id == reviews.c.run_id) & (trials.c.position == reviews.c.position)
_ITS_QUERY = (queries.c.audit_id == sa.bindparam("audit")) & (queries.c.key == reviews.c.query_key)
_MARKS = (
    sa.select(reviews, trials.c.verdict.label("given"), *QUERY_COLUMNS)
    .add_columns(trials.c.answer_key, trials.c.evidence_key)
    .select_from(reviews.join(setups).join(trials, _ITS_TRIAL).join(queries, _ITS_QUERY))
    .where(setups.c.audit_id == sa.bindparam("audit"), reviews.c.marked.is_not(None))
    .order_by(reviews.c.marked_at, reviews.c.drawn_at, reviews.c.key)
)
_SETUP_OF_RUN = sa.select(runs.c.setup_id).filter_by(
    id=sa.bindparam("run"), audit_id=sa.bindparam("audit")
)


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
    key: str = ""
    picked: bool = False

    def after(self, earlier: "StoredMark | None") -> "StoredMark":
        """Replace a mark on the same answer. One that was drawn stays so, whoever picks it out."""
        return earlier._replace(marked=self.marked) if earlier and self.picked else self


def save_drawn(
    transaction: Transaction,
    setup: Setup,
    drawn: Sequence[DrawnVerdict],
    judge: str,
    window: Count,
    now: float,
    check: str | None = None,
) -> None:
    """Store a draw from a window with these counts. With none, the answers were picked out."""
    sizes = {"window_k": window.k, "window_n": window.n, "window_unsure": window.unsure}
    about = {"setup_id": setup.id, "drawn_at": now, "judge": judge, "check_name": check}
    shared = reviews.insert().values(**about, **sizes, picked=not window.n)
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


def setup_at(transaction: Transaction, audit_id: int, place: Place) -> Setup | None:
    """Return the setup of a trial's run, if that is one of this audit's."""
    setup_id = transaction.scalar(_SETUP_OF_RUN, {"run": place.run, "audit": audit_id})
    return Setup(audit_id, setup_id) if setup_id else None


def read_given(
    transaction: Transaction, audit_id: int, place: Place, check: str | None, version: str | None
) -> list[tuple[Given, bool]]:
    """List the marks on a trial's answer, oldest first, each with whether it was picked."""
    own, c = trials.alias().c, reviews.c
    alike = "query_key", "answer_key", *["evidence_key"] * bool(check)
    rows = transaction.execute(
        sa.select(*c[Given._fields], c.picked)
        .select_from(reviews.join(setups).join(trials, _ITS_TRIAL))
        .where(
            setups.c.audit_id == audit_id, own.run_id == place.run, own.position == place.position
        )
        .where(*(trials.c[name].is_not_distinct_from(own[name]) for name in alike))
        .where(c.marked.is_not(None), c.check_name.is_not_distinct_from(check))
        .where(*[c.judge == version] * bool(check))
        .order_by(c.marked_at)
    )
    return [(Given(Verdict(r.marked), r.marked_at, r.action_id), bool(r.picked)) for r in rows]


def read_marks(transaction: Transaction, audit_id: int) -> list[StoredMark]:
    """Read an audit's marks under any setup, in the order in which they were given."""
    return [*map(_stored_mark, transaction.execute(_MARKS, {"audit": audit_id}))]


@lru_cache(maxsize=2**13)  # A daemon reads them all again after each new one.
def _stored_mark(row: sa.Row[Any]) -> StoredMark:
    return StoredMark(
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
        row.key,
        bool(row.picked),
    )
