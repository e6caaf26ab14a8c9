"""Keeps the pieces of each trace until it is put together."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from auditor.store.database import Transaction
from auditor.store.dialect import chunks
from auditor.store.schema import changes, trace_pieces
from auditor.store.totals import add_sums

QUIET_AFTER_ROOT_S, QUIET_S, LONGEST_S = 30, 120, 600
"""A trace that lacks something is taken as it is after such a silence, or at that age."""
_MOST_PIECES, _MOST_CHARS = 500, 4_000_000
_TEXTLESS = "textless"
_c = trace_pieces.c
_HAS_ROOT = sa.func.max(sa.case((_c.is_root, 1), else_=0))


class StoredPiece(NamedTuple):
    trace: int
    session: int | None
    is_root: bool
    piece: str


def save_pieces(
    transaction: Transaction, audit_id: int, pieces: Sequence[StoredPiece], now: float
) -> None:
    if pieces:
        adding = trace_pieces.insert().values(audit_id=audit_id, received_at=now)
        transaction.execute(adding, [each._asdict() for each in pieces])


def has_pieces(transaction: Transaction) -> bool:
    return transaction.scalar(sa.select(_c.id).limit(1)) is not None


def read_pending(transaction: Transaction, audit_id: int, traces: Sequence[int]) -> dict[int, bool]:
    """Say of each of these traces that has stored pieces whether its root is among them."""
    own = sa.select(_c.trace, _HAS_ROOT).filter_by(audit_id=audit_id).group_by(_c.trace)
    found = (transaction.execute(own.where(_c.trace.in_(some))) for some in chunks(traces))
    return {trace: bool(has_root) for rows in found for trace, has_root in rows}


def read_overdue(transaction: Transaction, audit_id: int, now: float, most: int) -> Sequence[int]:
    """List traces that are not worth waiting for any longer."""
    first, last = sa.func.min(_c.received_at), sa.func.max(_c.received_at)
    quiet_s = sa.case((_HAS_ROOT == 1, QUIET_AFTER_ROOT_S), else_=QUIET_S)
    is_due = (last + quiet_s < now) | ~first.between(now - LONGEST_S, now + LONGEST_S)
    own = sa.select(_c.trace).filter_by(audit_id=audit_id).group_by(_c.trace)
    return transaction.scalars(own.having(is_due).limit(most)).all()


def read_pieces(transaction: Transaction, audit_id: int, trace: int) -> Iterator[str]:
    """Read a trace's pieces, or the last of them if it has too many."""
    own = sa.select(_c.id, sa.func.length(_c.piece)).filter_by(audit_id=audit_id, trace=trace)
    ids, room = [], _MOST_CHARS
    for id_, chars in transaction.execute(own.order_by(_c.id.desc()).limit(_MOST_PIECES)).all():
        if room > 0:
            ids.append(id_)
        room -= chars
    yield from transaction.scalars(sa.select(_c.piece).where(_c.id.in_(ids)).order_by(_c.id)).all()


def drop_pieces(transaction: Transaction, audit_id: int, traces: Sequence[int]) -> None:
    own = trace_pieces.delete().filter_by(audit_id=audit_id)
    for some in chunks(traces):
        transaction.execute(own.where(_c.trace.in_(some)))


def note_textless(
    transaction: Transaction, audit_id: int, traces: int, remedy: str, now: float
) -> None:
    """Count traces that had no text, and keep the remedy for the last of them."""
    add_sums(transaction, audit_id, {"textless": traces})
    own = {"audit_id": audit_id, "subject": _TEXTLESS}
    transaction.execute(changes.delete().filter_by(**own))
    transaction.execute(changes.insert().values(**own, at=now, after=remedy))


def read_textless(transaction: Transaction, audit_id: int, *, since: float) -> str | None:
    """Return the remedy for the last trace that had no text, if that came since a time."""
    own = sa.select(changes.c.after).filter_by(audit_id=audit_id, subject=_TEXTLESS)
    return transaction.scalars(own.where(changes.c.at >= since)).first()
