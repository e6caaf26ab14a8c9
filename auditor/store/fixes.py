"""The fixes that are laid over audits' hold-outs. One stands until its action is undone."""

import json
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import sqlalchemy as sa

from auditor.store.audits import update_audit
from auditor.store.database import Transaction
from auditor.store.schema import actions, answer_aliases, answers, audits, fixes

FIRST_REVISION = "0010"
"""A database of an earlier format has no table of fixes."""
_JOINED = fixes.join(actions).join(audits, audits.c.id == fixes.c.audit_id)
_STAMPS = (
    sa.select(audits.c.name, sa.func.count(), sa.func.count(sa.case((actions.c.undone, 1))))
    .add_columns(sa.func.sum(sa.func.length(fixes.c.details)))
    .select_from(_JOINED)
    .group_by(audits.c.name)
)


class StoredFix(NamedTuple):
    id: int
    """Its action's."""
    at: float
    stands: bool
    details: Mapping[str, Any]


def save_fix(
    transaction: Transaction, action_id: int, audit_id: int, details: Mapping[str, Any]
) -> None:
    row = {"action_id": action_id, "audit_id": audit_id, "details": json.dumps(details)}
    transaction.execute(fixes.insert().values(row))


def read_fixes(transaction: Transaction, audit: str) -> list[StoredFix]:
    """Read an audit's fixes, oldest first, with those that were undone."""
    found = sa.select(*actions.c["id", "at", "undone"], fixes.c.details).select_from(_JOINED)
    rows = transaction.execute(found.where(audits.c.name == audit).order_by(actions.c.id))
    return [StoredFix(row.id, row.at, not row.undone, json.loads(row.details)) for row in rows]


def read_stamps(transaction: Transaction) -> dict[str, tuple[int, ...]]:
    """Read, for each audit that has fixes, what changes when one is made, undone or forgotten."""
    return {row[0]: tuple(row[1:]) for row in transaction.execute(_STAMPS)}


def read_origin(transaction: Transaction, audit_id: int, number: int) -> dict[str, Any]:
    """Read all that `forget` may know a live answer by. A fix outlives the answer's own row."""
    which = {"audit_id": audit_id, "number": number}
    own = transaction.execute(sa.select(*answers.c["key", "session"]).filter_by(**which)).one()
    aliases = transaction.scalars(sa.select(answer_aliases.c.key).filter_by(**which))
    return {"audit_id": audit_id, "keys": [own.key, *aliases], "session": own.session}


def forget_fixes(
    transaction: Transaction, audit_id: int, keys: Collection[int], sessions: Collection[int]
) -> set[int]:
    """Empty the fixes whose rows came from these live answers. Return those answers' keys."""
    forgotten = set()
    for row in transaction.execute(fixes.select()).all():
        details = json.loads(row.details)
        origin = details.get("origin")
        if not origin or origin["audit_id"] != audit_id:
            continue
        if origin["session"] in sessions or any(each in keys for each in origin["keys"]):
            emptied = json.dumps({name: details[name] for name in ("kind", "row_id")})
            own = fixes.update().filter_by(action_id=row.action_id)
            transaction.execute(own.values(details=emptied))
            update_audit(transaction, row.audit_id)
            forgotten.add(origin["keys"][0])
    return forgotten
