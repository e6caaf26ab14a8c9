"""Reads incidents back, for people to look at."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from auditor.contracts.blindness import BlindCause
from auditor.model import Place, Topic
from auditor.notice import Notice
from auditor.store.database import Transaction
from auditor.store.schema import audits, evidence, incidents
from auditor.store.text import storable

_OPEN_THEN_NEWEST = (
    incidents.c.closed_at.is_not(None),
    incidents.c.opened_at.desc(),
    incidents.c.key,
)


class StoredIncident(NamedTuple):
    """An incident, with the notices of both its ends."""

    audit_id: int
    opened_at: float
    closed_at: float | None
    opening: Notice
    closing: Notice | None
    recovered: bool | None
    """Runs closed it, and not a reset or an edit of the config."""
    cause: BlindCause | None
    acknowledged_by: str | None
    acknowledged_at: float | None


class IncidentSpan(NamedTuple):
    """When an incident was open."""

    topic: Topic
    opened_at: float
    closed_at: float | None


def read_incident(transaction: Transaction, key: str) -> StoredIncident | None:
    return next(iter(_read(transaction, incidents.select().filter_by(key=storable(key)))), None)


def keys_starting(transaction: Transaction, start: str, *, most: int) -> Sequence[str]:
    """List the keys of incidents that start so: the open ones first, and then the newest."""
    key = incidents.c.key
    found = sa.select(key).where(key.startswith(storable(start), autoescape=True))
    return transaction.scalars(found.order_by(*_OPEN_THEN_NEWEST).limit(most)).all()


def newest_incidents(
    transaction: Transaction, names: Collection[str], *, skip: int = 0, most: int
) -> list[StoredIncident]:
    """Read the named audits' incidents: the open ones first, and then the newest."""
    own = incidents.c.audit_id.in_(sa.select(audits.c.id).where(audits.c.name.in_(names)))
    found = incidents.select().where(own).order_by(*_OPEN_THEN_NEWEST).offset(skip).limit(most)
    return _read(transaction, found)


def read_incidents(transaction: Transaction, audit: str) -> list[StoredIncident]:
    """Read all of an audit's incidents, oldest first."""
    own = incidents.select().join(audits).where(audits.c.name == audit)
    return _read(transaction, own.order_by(incidents.c.opened_at, incidents.c.key))


def _read(transaction: Transaction, found: sa.Executable) -> list[StoredIncident]:
    return [
        StoredIncident(
            row.audit_id,
            row.opened_at,
            row.closed_at,
            Notice.from_json(row.opening),
            Notice.from_json(row.closing) if row.closing else None,
            row.recovered,
            row.cause and BlindCause(row.cause),
            row.acknowledged_by,
            row.acknowledged_at,
        )
        for row in transaction.execute(found)
    ]


def read_spells(
    transaction: Transaction, audit_id: int, since: float, until: float
) -> list[IncidentSpan]:
    column = incidents.c
    rows = transaction.execute(
        sa.select(*column["kind", "rate", "slice", "by", "opened_at", "closed_at"])
        .filter_by(audit_id=audit_id)
        .where(column.opened_at <= until, column.closed_at.is_(None) | (column.closed_at >= since))
        .order_by(column.opened_at)
    )
    return [IncidentSpan(Topic.of(*row[:4]), row.opened_at, row.closed_at) for row in rows]


def read_evidence(transaction: Transaction, key: str) -> list[Place]:
    found = sa.select(evidence.c.run_id, evidence.c.position).filter_by(incident_key=key)
    return [Place(*row) for row in transaction.execute(found)]
