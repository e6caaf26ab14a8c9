"""Takes back a mark or a fix."""

from auditor.errors import InputError
from auditor.store import queue
from auditor.store.actions import Actor, find_action, record_undoing
from auditor.store.audits import read_audit
from auditor.store.database import Transaction
from auditor.store.marks import take_back


def undo(
    transaction: Transaction, name: str, action_id: int, actor: Actor, holder: str | None = None
) -> int | None:
    """Undo one of an audit's actions, once. A `holder` in the queue gets its answer back."""
    action = find_action(transaction, id=action_id, audit_id=read_audit(transaction, name).id)
    if action and action.undone:
        return None
    if not (action and action.can_be_undone):
        raise InputError("Only a mark or a fix of this audit can be undone.")
    for key in take_back(transaction, action.id):
        if holder:
            queue.hold(transaction, key, holder, actor.at)
    return record_undoing(transaction, action, actor)
