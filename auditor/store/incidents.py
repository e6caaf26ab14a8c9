"""Opens and closes incidents, putting their notices in the outbox in the same transaction."""

from collections.abc import Iterable, Sequence

import sqlalchemy as sa

from auditor.model import Incident, Place, Scope
from auditor.notice import Notice
from auditor.store.audits import update_audit
from auditor.store.database import Transaction
from auditor.store.dialect import upsert_into
from auditor.store.schema import evidence, incidents, outbox


def open_incidents(transaction: Transaction, audit_id: int) -> list[tuple[Incident, Notice]]:
    """Each with the notice that opened it."""
    rows = transaction.execute(
        sa.select(incidents).filter_by(audit_id=audit_id, closed_at=None).order_by("opened_at")
    )
    return [
        (Incident(r.key, Scope(r.rate, r.slice, r.by), r.opened_at), Notice.from_json(r.opening))
        for r in rows
    ]


def open_incident(transaction: Transaction, audit_id: int, notice: Notice, now: float) -> None:
    values = {"key": notice.key, "kind": notice.kind, "opened_at": now, **notice.scope._asdict()}
    transaction.execute(
        incidents.insert().values(audit_id=audit_id, opening=notice.to_json()), values
    )
    update_audit(transaction, audit_id)


def save_evidence(transaction: Transaction, key: str, marks: Sequence[Place]) -> None:
    if marks:
        rows = [{"run_id": run, "position": position} for run, position in marks]
        transaction.execute(evidence.insert().values(incident_key=key), rows)


def close_incident(transaction: Transaction, audit_id: int, notice: Notice, now: float) -> None:
    """Whoever was to hear that it opened hears that it closed, whatever they match by now."""
    closing = incidents.update().filter_by(key=notice.key)
    transaction.execute(closing.values(closed_at=now, closing=notice.to_json()))
    told = transaction.scalars(sa.select(outbox.c.notifier).filter_by(incident_key=notice.key))
    announce(transaction, notice, told.all(), now)
    update_audit(transaction, audit_id)


def announce(
    transaction: Transaction, notice: Notice, notifiers: Iterable[str], now: float
) -> None:
    """A notifier that has this notice already doesn't get it again."""
    values = {"incident_key": notice.key, "status": notice.status, "created_at": now}
    for notifier in notifiers:
        transaction.execute(
            upsert_into(transaction, outbox).on_conflict_do_nothing(),
            values | {"notifier": notifier},
        )
