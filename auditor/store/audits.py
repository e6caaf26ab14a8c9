"""Each audit's own row, and its setups."""

from typing import Any, NamedTuple

import sqlalchemy as sa

from auditor.store.database import Transaction
from auditor.store.schema import audits, setups


class Setup(NamedTuple):
    audit_id: int
    id: int


class StoredAudit(NamedTuple):
    id: int = 0
    config: str | None = None
    scheduled_since: float | None = None
    last_run_at: float | None = None
    paused_until: float | None = None
    reset_at: float | None = None
    blind_streak: int = 0
    revision: int = 0
    memorization_slot: float | None = None


def read_audit(transaction: Transaction, name: str) -> StoredAudit:
    """Read an audit's row, or a blank one if nothing is stored under that name."""
    row = transaction.execute(
        sa.select(*audits.c[StoredAudit._fields]).filter_by(name=name)
    ).first()
    return StoredAudit(*row or ())


def update_audit(transaction: Transaction, audit_id: int, **values: Any) -> None:
    """Set these columns, and tell whoever keeps the audit's standing in memory to reread it."""
    changes = {"revision": audits.c.revision + 1, **values}
    transaction.execute(audits.update().filter_by(id=audit_id).values(changes))


def ensure_audit(transaction: Transaction, name: str) -> int:
    return _ensure(transaction, audits, name=name)


def find_setup(transaction: Transaction, audit_id: int, fingerprint: str) -> Setup | None:
    found = transaction.scalar(
        sa.select(setups.c.id).filter_by(audit_id=audit_id, fingerprint=fingerprint)
    )
    return Setup(audit_id, found) if found else None


def ensure_setup(
    transaction: Transaction, audit: str, fingerprint: str, endpoint: str | None = None
) -> Setup:
    audit_id = ensure_audit(transaction, audit)
    setup_id = _ensure(transaction, setups, audit_id=audit_id, fingerprint=fingerprint)
    unnamed = setups.update().filter_by(id=setup_id, endpoint=None)
    transaction.execute(unnamed.values(endpoint=endpoint))
    return Setup(audit_id, setup_id)


def _ensure(transaction: Transaction, table: sa.Table, **values: Any) -> int:
    found = transaction.scalar(sa.select(table.c.id).filter_by(**values))
    return int(found or transaction.scalar(table.insert().values(values).returning(table.c.id)))
