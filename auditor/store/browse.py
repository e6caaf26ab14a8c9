"""Reads incidents and single trials for people to look at."""

import json
from collections.abc import Collection, Iterable
from itertools import groupby
from typing import NamedTuple

import sqlalchemy as sa

from auditor.contracts.blindness import SEES_AGAIN
from auditor.model import Place, Scope, Verdict
from auditor.notice import Notice
from auditor.store.database import Transaction
from auditor.store.schema import audits, evidence, incidents, queries, trials
from auditor.store.text import storable

_POSITIONS_PER_STATEMENT = 500


class StoredIncident(NamedTuple):
    """An incident, with the notices of both its ends."""

    audit_id: int
    opened_at: float
    closed_at: float | None
    opening: Notice
    closing: Notice | None

    @property
    def recovered(self) -> bool:
        """Whether runs closed it, and not a reset or an edit of the config."""
        closing = self.closing
        return closing is not None and (closing.n is not None or closing.reason == SEES_AGAIN)


class IncidentSpan(NamedTuple):
    """When an incident was open."""

    scope: Scope
    opened_at: float
    closed_at: float | None


class Answer(NamedTuple):
    id: str | None
    query: str
    references: tuple[str, ...]
    answerable: bool
    answer: str | None
    verdict: Verdict
    reason: str
    asked_at: float
    version: str | None
    cache_hit: bool | None


def read_incident(transaction: Transaction, key: str) -> StoredIncident | None:
    return next(iter(_records(transaction, incidents.select().filter_by(key=storable(key)))), None)


def newest_incidents(
    transaction: Transaction, names: Collection[str], *, skip: int = 0, most: int
) -> list[StoredIncident]:
    """Of the audits with these names. The open ones come first."""
    own = incidents.c.audit_id.in_(sa.select(audits.c.id).where(audits.c.name.in_(names)))
    order = incidents.c.closed_at.is_not(None), incidents.c.opened_at.desc(), incidents.c.key
    found = incidents.select().where(own).order_by(*order).offset(skip).limit(most)
    return _records(transaction, found)


def _records(transaction: Transaction, found: sa.Executable) -> list[StoredIncident]:
    return [
        StoredIncident(
            row.audit_id,
            row.opened_at,
            row.closed_at,
            Notice.from_json(row.opening),
            Notice.from_json(row.closing) if row.closing else None,
        )
        for row in transaction.execute(found)
    ]


def read_spells(
    transaction: Transaction, audit_id: int, since: float, until: float
) -> list[IncidentSpan]:
    column = incidents.c
    rows = transaction.execute(
        sa.select(column.rate, column.slice, column.by, column.opened_at, column.closed_at)
        .filter_by(audit_id=audit_id)
        .where(column.opened_at <= until, column.closed_at.is_(None) | (column.closed_at >= since))
        .order_by(column.opened_at)
    )
    return [IncidentSpan(Scope(*row[:3]), row.opened_at, row.closed_at) for row in rows]


def read_evidence(transaction: Transaction, key: str) -> list[tuple[Place, Verdict]]:
    same = (trials.c.run_id == evidence.c.run_id) & (trials.c.position == evidence.c.position)
    rows = transaction.execute(
        sa.select(evidence.c.run_id, evidence.c.position, trials.c.verdict)
        .join_from(evidence, trials, same)
        .where(evidence.c.incident_key == key)
    )
    return [(Place(run, position), Verdict(verdict)) for run, position, verdict in rows]


_ANSWERS = (
    sa.select(trials, queries)
    .join_from(trials, queries, queries.c.key == trials.c.query_key)
    .where(
        queries.c.audit_id == sa.bindparam("audit"),
        trials.c.run_id == sa.bindparam("run"),
        trials.c.position.in_(sa.bindparam("positions", expanding=True)),
    )
    .order_by(trials.c.position.desc())
)


def read_answers(
    transaction: Transaction, audit_id: int, newest_first: Iterable[Place]
) -> Iterable[tuple[Place, Answer]]:
    batches = groupby(newest_first, lambda m: (m.run, m.position // _POSITIONS_PER_STATEMENT))
    for (run, _), marks in batches:
        wanted = {"audit": audit_id, "run": run, "positions": [mark.position for mark in marks]}
        for row in transaction.execute(_ANSWERS, wanted):
            query = row.file_id, row.text, tuple(json.loads(row.expected)), row.answerable
            trial = row.answer, Verdict(row.verdict), row.reason, row.asked_at, row.version
            yield Place(run, row.position), Answer(*query, *trial, row.cache_hit)
