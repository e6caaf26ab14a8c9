"""Each audit's own row, and its setups."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from auditor.store.database import Transaction
from auditor.store.schema import audits, reviews, runs, setups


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
    revision: int = 0
    memorization_slot: float | None = None


_BY_NAME = sa.select(*audits.c[StoredAudit._fields]).filter_by(name=sa.bindparam("name"))
_REVISE = audits.update().filter_by(id=sa.bindparam("audit")).values(revision=audits.c.revision + 1)


def read_audit(transaction: Transaction, name: str) -> StoredAudit:
    """Read an audit's row, or a blank one if nothing is stored under that name."""
    return StoredAudit(*transaction.execute(_BY_NAME, {"name": name}).first() or ())


def update_audit(transaction: Transaction, audit_id: int, **values: Any) -> None:
    """Set these columns, and tell whoever keeps the audit's standing in memory to reread it."""
    transaction.execute(_REVISE.values(values) if values else _REVISE, {"audit": audit_id})


def ensure_audit(transaction: Transaction, name: str) -> int:
    return _ensure(transaction, audits, name=name)


FINGERPRINT = sa.func.coalesce(setups.c.asking, setups.c.fingerprint).label("fingerprint")


def find_setup(transaction: Transaction, audit_id: int, *fingerprints: str) -> Setup | None:
    """Find a setup by its fingerprint, which comes last, or else by those that it had earlier."""
    found = _find(transaction, audit_id, fingerprints)
    return Setup(audit_id, found.id) if found else None


def _find(
    transaction: Transaction, audit_id: int, fingerprints: Sequence[str]
) -> sa.Row[Any] | None:
    own = setups.select().filter_by(audit_id=audit_id).where(FINGERPRINT.in_(fingerprints))
    rows = transaction.execute(own)
    return min(
        rows, key=lambda r: -1 if r.asking else fingerprints.index(r.fingerprint), default=None
    )


def ensure_setup(
    transaction: Transaction,
    audit: str,
    *fingerprints: str,
    endpoint: str | None = None,
    paid_judge: str | None = None,
    scheduled: bool = False,
) -> Setup:
    """Find or store a setup. A `paid_judge` is taken to have judged the runs that name no judge.

    An older format's setup doesn't say what its `${...}` stood for. If a daemon ran it, only a
    `scheduled` run may name it anew: a staging run would take the daemon's window for its own.
    """
    audit_id, current = ensure_audit(transaction, audit), fingerprints[-1]
    found = _find(transaction, audit_id, fingerprints)
    setup_id = (
        found.id if found else _ensure(transaction, setups, audit_id=audit_id, fingerprint=current)
    )
    if not (found and found.asking):
        on_schedule = sa.exists().where(runs.c.setup_id == setup_id, runs.c.slot.is_not(None))
        if scheduled or not transaction.scalar(sa.select(on_schedule)):
            named = setups.update().filter_by(id=setup_id)
            transaction.execute(named.values(asking=current, endpoint=endpoint))
        if paid_judge and found and found.fingerprint != current:
            for table in (runs, reviews):
                unnamed = table.update().filter_by(setup_id=setup_id, judge=None)
                transaction.execute(unnamed.values(judge=paid_judge))
    return Setup(audit_id, setup_id)


def _ensure(transaction: Transaction, table: sa.Table, **values: Any) -> int:
    found = transaction.scalar(sa.select(table.c.id).filter_by(**values))
    return int(found or transaction.scalar(table.insert().values(values).returning(table.c.id)))
