"""What is quick to read of every audit at once: its pages, and whether anything has changed."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from auditor.model import Incident, IncidentKind, RunStatus, Scope, Topic
from auditor.notice import Notice
from auditor.store.audits import StoredAudit
from auditor.store.database import Transaction
from auditor.store.runs import SCHEDULED
from auditor.store.schema import audits, incidents, runs, spending
from auditor.store.spending import Spending


class AuditOverview(NamedTuple):
    stored: StoredAudit = StoredAudit()
    incidents: Sequence[Incident] = ()
    spent: Spending = Spending()
    last_slot: float | None = None
    running: bool = False
    """A scheduled run is under way."""


_own_runs = runs.c.audit_id == audits.c.id
_OVERVIEWS = sa.select(
    audits.c.name,
    sa.select(sa.func.max(runs.c.slot)).where(_own_runs).scalar_subquery(),
    sa.select(sa.func.count())
    .where(_own_runs, runs.c.status == RunStatus.RUNNING, runs.c.kind == SCHEDULED)
    .scalar_subquery(),
    *audits.c[StoredAudit._fields],
    *spending.c[Spending._fields],
).outerjoin_from(audits, spending)
_BLIND_OPENING = sa.case((incidents.c.kind == IncidentKind.BLIND, incidents.c.opening))
_OPEN = (
    sa.select(audits.c.name, _BLIND_OPENING)
    .add_columns(*incidents.c["key", "opened_at", "acknowledged_by", "acknowledged_at"])
    .add_columns(*incidents.c["kind", *Scope._fields])
    .join_from(incidents, audits)
    .where(incidents.c.closed_at.is_(None))
    .order_by(*incidents.c["opened_at", *Scope._fields])
)


def read_overviews(transaction: Transaction, only: str | None = None) -> dict[str, AuditOverview]:
    """Read each audit's overview by its name, in two statements however many there are."""
    which = [] if only is None else [audits.c.name == only]
    paging = defaultdict(list)
    found = transaction.execute(_OPEN.where(*which)).all()
    for name, opening, key, opened_at, who, when, *topic in found:
        why_blind = Notice.from_json(opening).reason if opening else None
        paging[name].append(Incident(key, Topic.of(*topic), opened_at, why_blind, who, when))
    overviews, split = {}, len(StoredAudit._fields)
    for name, slot, running, *rest in transaction.execute(_OVERVIEWS.where(*which)).all():
        spent = Spending() if rest[split] is None else Spending(*rest[split:])
        overviews[name] = AuditOverview(
            StoredAudit(*rest[:split]), (*paging[name],), spent, slot, running > 0
        )
    return overviews


def read_overview(transaction: Transaction, name: str) -> AuditOverview:
    """Read one audit's overview, or a blank one if nothing is stored under that name."""
    return read_overviews(transaction, name).get(name, AuditOverview())
