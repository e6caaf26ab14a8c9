"""Stores incidents, and puts their notices in the outbox in the same transaction."""

from collections.abc import Iterable, Sequence

import sqlalchemy as sa

from auditor.contracts.blindness import BlindCause
from auditor.model import Place
from auditor.notice import Notice
from auditor.store.audits import update_audit
from auditor.store.database import Transaction
from auditor.store.dialect import insert_if_new
from auditor.store.outbox import ACKNOWLEDGED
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
    _post(transaction, notice.key, notice.status, _told(transaction, notice.key), now)
    update_audit(transaction, audit_id)


def acknowledge(transaction: Transaction, key: str, name: str, now: float) -> bool:
    """Store who has an incident, and tell those who heard of it. Return False unless it is open."""
    # The update locks the row, so a resolution can only come after this in the outbox.
    still_open = incidents.update().filter_by(key=key, closed_at=None)
    taken = transaction.execute(still_open.values(acknowledged_by=name, acknowledged_at=now))
    if is_open := taken.rowcount > 0:
        _post(transaction, key, ACKNOWLEDGED, _told(transaction, key), now)
    return is_open


def announce(
    transaction: Transaction, notice: Notice, notifiers: Iterable[str], now: float
) -> None:
    """Tell those of these notifiers that don't know yet of an open incident, and who has it."""
    if not (names := [*notifiers]):
        return
    _post(transaction, notice.key, notice.status, names, now)
    if transaction.scalar(sa.select(incidents.c.acknowledged_by).filter_by(key=notice.key)):
        _post(transaction, notice.key, ACKNOWLEDGED, names, now)


def _told(transaction: Transaction, key: str) -> Sequence[str]:
    told = sa.select(outbox.c.notifier).filter_by(incident_key=key, status="firing")
    return transaction.scalars(told).all()


def _post(
    transaction: Transaction, key: str, status: str, notifiers: Iterable[str], now: float
) -> None:
    values = {"incident_key": key, "status": status, "created_at": now}
    for notifier in notifiers:
        insert_if_new(transaction, outbox, notifier=notifier, **values)
