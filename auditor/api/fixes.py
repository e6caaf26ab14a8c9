"""Gives the audits of a command or a function the fixes that their database holds."""

from collections.abc import Sequence
from contextlib import closing
from typing import TypeVar, cast

from auditor.api.databases import is_missing
from auditor.replay.audit import Audit
from auditor.replay.base import BaseAudit
from auditor.replay.fixing import as_fixed
from auditor.store.database import Database, Location
from auditor.store.fixes import FIRST_REVISION

A = TypeVar("A", bound=BaseAudit)


def with_stored_fixes(audits: Sequence[A], location: Location | None) -> list[A]:
    """Return the audits with their fixes. The database is neither created nor upgraded."""
    if location is None or is_missing(location):
        return [*audits]
    with closing(Database(location)) as database, database.transaction() as transaction:
        if database.revision(transaction) < FIRST_REVISION:
            return [*audits]
        found = (as_fixed(transaction, e) if isinstance(e, Audit) else e for e in audits)
        return cast(list[A], [*found])
