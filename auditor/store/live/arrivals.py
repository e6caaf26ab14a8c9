"""Stores answers as they arrive. Writers hold the lock that `intake_of` names."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

import sqlalchemy as sa

from auditor.model import Slice, Trial
from auditor.store.database import Transaction
from auditor.store.dialect import chunks, insert_new
from auditor.store.findings import grades_text
from auditor.store.live.said import said_text
from auditor.store.schema import answer_aliases, answer_texts, answers, slice_values
from auditor.store.totals import add_totals

MAX_SLICES = 100
"""Of one column. The last is `OTHER`, which takes every value that finds no room."""
OTHER = "(other)"


class Arrival(NamedTuple):
    """An answer that has been graded and masked."""

    trial: Trial
    """Its query's key is the hash of its id. A latency or a time of 0 is unknown."""
    session: int | None
    aliases: Sequence[int]


def intake_of(audit: str) -> str:
    """Name the lock on an audit's arrivals. It is not the audit's, which an assessment holds."""
    return f"intake:{audit}"


def key_of(name: str) -> int:
    """Hash an id or a session, which may itself be private, to 64 bits."""
    digest = blake2b(name.encode(errors="backslashreplace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


_LAST = sa.select(sa.func.max(answers.c.number)).where(answers.c.audit_id == sa.bindparam("audit"))
_KNOWN = sa.select(answers.c.key).where(
    answers.c.audit_id == sa.bindparam("audit"),
    answers.c.key.in_(sa.bindparam("keys", expanding=True)),
)


def last_number(transaction: Transaction, audit_id: int) -> int:
    return transaction.scalar(_LAST, {"audit": audit_id}) or 0


def has_answer(transaction: Transaction, audit_id: int, key: int) -> bool:
    return transaction.scalar(_KNOWN, {"audit": audit_id, "keys": [key]}) is not None


def save_answers(
    transaction: Transaction, audit_id: int, batch: Sequence[Arrival], now: float
) -> int:
    """Number and store the answers whose ids are new, and return how many those are."""
    new: dict[int, Arrival] = {}
    for each in batch:
        new.setdefault(each.trial.query.key, each)
    for keys in chunks([*new]):
        for key in transaction.scalars(_KNOWN, {"audit": audit_id, "keys": keys}):
            del new[key]
    if not new:
        return 0
    first = last_number(transaction, audit_id) + 1
    numbered = [*enumerate(new.values(), first)]
    ids = _slice_ids(transaction, audit_id, [each.trial for each in new.values()], first)
    insert_new(transaction, answers, [_row(audit_id, n, each, ids, now) for n, each in numbered])
    texts = [(audit_id, n, said_text(each.trial), None, None) for n, each in numbered]
    insert_new(transaction, answer_texts, texts)
    aliases = [(audit_id, key, n) for n, each in numbered for key in each.aliases]
    insert_new(transaction, answer_aliases, aliases)
    add_totals(transaction, audit_id, [each.trial for each in new.values()])
    return len(new)


def _row(
    audit_id: int, number: int, arrival: Arrival, ids: Mapping[Slice, int], now: float
) -> tuple[Any, ...]:
    trial, session, _ = arrival
    query, reply, _, latency_s = trial.observation[:4]
    stands_alone = session is None  # Else the assessment picks the session's answer.
    return (
        audit_id,
        number,
        query.key,
        session,
        now,
        stands_alone,
        stands_alone,
        str(trial.result.verdict),
        query.is_judged,
        reply.cache_hit,
        None,
        grades_text(trial.findings) if trial.findings else None,
        None,
        f",{','.join([str(ids[each]) for each in query.slices])}," if query.slices else None,
        reply.version,
        latency_s or None,
        reply.tokens,
        None,
    )


def read_slices(transaction: Transaction, audit_id: int) -> dict[int, Slice]:
    rows = transaction.execute(sa.select(slice_values).filter_by(audit_id=audit_id))
    return {row.id: Slice(row.by, row.value) for row in rows}


def _slice_ids(
    transaction: Transaction, audit_id: int, batch: Sequence[Trial], first: int
) -> dict[Slice, int]:
    """Give each slice of these answers its id, or that of its column's `OTHER`."""
    if not (wanted := dict.fromkeys(part for each in batch for part in each.query.slices)):
        return {}
    known = {part: id_ for id_, part in read_slices(transaction, audit_id).items()}
    ids = {}
    for part in wanted:
        kept = part
        if part not in known and sum(k.column == part.column for k in known) >= MAX_SLICES - 1:
            kept = Slice(part.column, OTHER)
        if kept not in known:
            row = {"audit_id": audit_id, "by": kept.column, "value": kept.value}
            adding = slice_values.insert().values(**row, first_answer=first)
            known[kept] = transaction.execute(adding.returning(slice_values.c.id)).scalar_one()
        ids[part] = known[kept]
    return ids


def drop_slices(transaction: Transaction, ids: Sequence[int], *, before: int) -> None:
    """Make room for new values by dropping these, if they first came before an answer."""
    old = slice_values.c.id.in_(ids), slice_values.c.first_answer < before
    transaction.execute(slice_values.delete().where(*old))
