"""What marks on replayed and on live answers have in common. No key is in both their tables."""

from collections.abc import Mapping
from typing import NamedTuple

import sqlalchemy as sa

from auditor.model import Verdict
from auditor.store.audits import update_audit
from auditor.store.database import Transaction
from auditor.store.schema import answer_marks, queue, reviews

_TABLES = reviews, answer_marks


class Given(NamedTuple):
    """A person's verdict, and the action by which they gave it."""

    marked: Verdict
    marked_at: float
    action_id: int | None = None


def save_marks(transaction: Transaction, audit_id: int, marks: Mapping[str, Given]) -> None:
    """Mark the answers that were drawn under these keys. A mark that is there already stays."""
    rows = [{"drawn": key, "new": each.marked, **each._asdict()} for key, each in marks.items()]
    for table in _TABLES if rows else ():
        drawn = table.update().filter_by(key=sa.bindparam("drawn"))
        transaction.execute(drawn.where(table.c.marked.is_distinct_from(sa.bindparam("new"))), rows)
    update_audit(transaction, audit_id)


def take_back(transaction: Transaction, action_id: int) -> list[str]:
    """Remove the marks that an action gave, and return the keys of those that may wait again."""
    for table in _TABLES:
        picked = table.delete().filter_by(action_id=action_id, picked=True)
        transaction.execute(picked.where(table.c.key.not_in(sa.select(queue.c.key))))
    blank = dict.fromkeys(Given._fields)
    updates = (t.update().filter_by(action_id=action_id).returning(t.c.key) for t in _TABLES)
    return [key for each in updates for key in transaction.scalars(each.values(blank))]


def drop_unmarked(transaction: Transaction, keys: sa.Select[str]) -> None:
    for table in _TABLES:
        transaction.execute(table.delete().filter_by(marked=None).where(table.c.key.in_(keys)))
