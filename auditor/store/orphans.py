"""Marks the open incidents that a daemon's config lacks, so that its replicas can object."""

from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

from auditor.model import Topic
from auditor.store.database import Transaction
from auditor.store.schema import audits, incidents


class OpenIncident(NamedTuple):
    key: str
    audit: str
    owner: str | None
    is_marked: bool
    topic: Topic


def read_open_incidents(transaction: Transaction) -> list[OpenIncident]:
    about = incidents.c["kind", "rate", "slice", "by"]
    found = sa.select(incidents.c.key, audits.c.name, audits.c.config, incidents.c.orphaned, *about)
    found = found.join_from(incidents, audits).where(incidents.c.closed_at.is_(None))
    return [
        OpenIncident(key, audit, owner, bool(orphaned), Topic.of(*topic))
        for key, audit, owner, orphaned, *topic in transaction.execute(found)
    ]


def mark(transaction: Transaction, keys: Collection[str], *, is_orphan: bool) -> None:
    chosen = incidents.update().where(incidents.c.key.in_(keys), incidents.c.closed_at.is_(None))
    transaction.execute(chosen.values(orphaned=is_orphan))
