"""Which of a hold-out's texts are still reserved, and what the checks that spent them found."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import sqlalchemy as sa

from auditor.contracts.rates import Count
from auditor.store.audits import Setup, update_audit
from auditor.store.database import Transaction
from auditor.store.dialect import chunks, insert_if_new
from auditor.store.runs import Run
from auditor.store.schema import audits, findings, imports, queries, setups
from auditor.store.totals import count_event, read_events

_MOVES = "reserve_moves"


class Import(NamedTuple):
    imported_at: float | None
    """None if it had been sent by then, and so was never eligible."""
    reserved: bool


class StoredFinding(NamedTuple):
    ended_at: float
    counts: Sequence[Count]
    """Of the exposed queries, the reserved ones and the others."""
    margin: float
    level: float


def read_imports(transaction: Transaction, audit_id: int) -> dict[int, Import]:
    columns = sa.select(*imports.c["text_key", *Import._fields])
    rows = transaction.execute(columns.filter_by(audit_id=audit_id))
    return {key: Import(at, reserved) for key, at, reserved in rows}


def save_imports(transaction: Transaction, audit_id: int, new: Mapping[int, Import]) -> None:
    if new:
        rows = [{"text_key": key, **each._asdict()} for key, each in new.items()]
        transaction.execute(imports.insert().values(audit_id=audit_id), rows)


def mark_reserved(
    transaction: Transaction, audit_id: int, text_keys: Iterable[int], *, reserved: bool
) -> None:
    if rows := [{"key": key} for key in text_keys]:
        one = imports.update().filter_by(audit_id=audit_id, text_key=sa.bindparam("key"))
        transaction.execute(one.values(reserved=reserved), rows)
        update_audit(transaction, audit_id)
        count_event(transaction, audit_id, _MOVES)


def times_moved(transaction: Transaction, audit_id: int) -> float:
    """Count the times that texts have been taken out of the audit's reserve, or put back."""
    return read_events(transaction, audit_id, _MOVES)


def find_peers(transaction: Transaction, names: Collection[str], endpoint: str) -> list[int]:
    """Return the id of each of the named audits that has asked this endpoint."""
    askers = sa.select(audits.c.id).join(setups).where(setups.c.endpoint == endpoint).distinct()
    return list(transaction.scalars(askers.where(audits.c.name.in_(names)))) if names else []


def read_sent(transaction: Transaction, audit_ids: Collection[int]) -> Iterator[tuple[int, str]]:
    """Read the key and the text of every query that these audits have asked, under any setup."""
    sent = sa.select(*queries.c["key", "text"]).where(queries.c.audit_id.in_(audit_ids))
    return ((key, text) for key, text in transaction.execute(sent))


def read_texts(transaction: Transaction, audit_id: int, keys: Sequence[int]) -> Iterator[str]:
    """Read the texts of these queries, which the audit has asked."""
    own = sa.select(queries.c.text).filter_by(audit_id=audit_id)
    for some in chunks(keys):
        yield from transaction.scalars(own.where(queries.c.key.in_(some))).all()


def save_finding(transaction: Transaction, run: Run, finding: StoredFinding) -> None:
    at, counts, margin, level = finding
    values = run.setup.id, run.id, at, *chain(*(each[:3] for each in counts)), margin, level
    # Its transaction is made again if the word of the commit is lost.
    insert_if_new(transaction, findings, **dict(zip(findings.c.keys(), values, strict=True)))


def last_finding(transaction: Transaction, setup: Setup, *, since: float) -> StoredFinding | None:
    own = findings.select().filter_by(setup_id=setup.id).where(findings.c.ended_at >= since)
    row = transaction.execute(own.order_by(findings.c.run_id.desc()).limit(1)).first()
    if row is None:
        return None
    counts = [Count(*row[at : at + 3]) for at in (3, 6, 9)]
    return StoredFinding(row.ended_at, counts, row.margin, row.level)
