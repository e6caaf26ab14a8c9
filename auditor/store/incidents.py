"""Stores incidents, and puts their notices in the outbox in the same transaction."""

from collections.abc import Iterable

import sqlalchemy as sa

from auditor.contracts.blindness import BlindCause
from auditor.model import Place
from auditor.notice import Notice
from auditor.store.audits import update_audit
from auditor.store.database import Transaction
from auditor.store.dialect import insert_if_new
from auditor.store.schema import evidence, incidents, outbox


def read_open(transaction: Transaction, audit_id: int) -> list[Notice]:
    """Return the notice that opened each open incident, oldest first."""
    openings = sa.select(incidents.c.opening).filter_by(audit_id=audit_id, closed_at=None)
    return [*map(Notice.from_json, transaction.scalars(openings.order_by(incidents.c.opened_at)))]


def insert(
    transaction: Transaction,
    audit_id: int,
    notice: Notice,
    cause: BlindCause | None,
    places: Iterable[Place],
    now: float,
) -> None:
    """Store an incident that has opened, with the places of the trials behind it."""
    values = {"key": notice.key, "cause": cause, "opened_at": now, **notice.topic.fields()}
    transaction.execute(
        incidents.insert().values(audit_id=audit_id, opening=notice.to_json()), values
    )
    if rows := [{"run_id": run, "position": position} for run, position in places]:
        transaction.execute(evidence.insert().values(incident_key=notice.key), rows)
    update_audit(transaction, audit_id)


def close(
    transaction: Transaction, audit_id: int, notice: Notice, now: float, *, recovered: bool
) -> None:
    """Close an incident, and tell whoever was to hear that it opened, whatever they match now."""
    values = {"closed_at": now, "closing": notice.to_json(), "recovered": recovered}
    transaction.execute(incidents.update().filter_by(key=notice.key).values(values))
    told = transaction.scalars(sa.select(outbox.c.notifier).filter_by(incident_key=notice.key))
    announce(transaction, notice, told.all(), now)
    update_audit(transaction, audit_id)


def announce(
    transaction: Transaction, notice: Notice, notifiers: Iterable[str], now: float
) -> None:
    """Put a notice in the outbox of each of these notifiers that doesn't have it yet."""
    values = {"incident_key": notice.key, "status": notice.status, "created_at": now}
    for notifier in notifiers:
        insert_if_new(transaction, outbox, notifier=notifier, **values)
