"""Lists an audit's fixes, each with who made it and what has become of it."""

from typing import NamedTuple

from auditor.holdout.fix import FixKind, FixState
from auditor.replay.audit import Audit
from auditor.replay.fixing import as_fixed
from auditor.store.actions import Action, ActionKind, read_actions
from auditor.store.audits import read_audit
from auditor.store.database import Transaction


class ListedFix(NamedTuple):
    action: Action
    kind: FixKind
    row_id: str | None
    query: str
    """Blank if the live answer that its row came from has been forgotten."""
    reference: str | None
    turn: int | None
    state: FixState


def list_fixes(transaction: Transaction, audit: Audit) -> list[ListedFix]:
    """List the fixes, newest first."""
    overlay = as_fixed(transaction, audit).holdout.overlay
    audit_id = read_audit(transaction, audit.name).id
    made = {a.id: a for a in read_actions(transaction, kinds=[ActionKind.FIX], audit_id=audit_id)}
    return [
        ListedFix(
            made[f.id], f.kind, f.row_id, f.query, f.reference or None, f.turn, overlay.states[f.id]
        )
        for f in reversed(overlay.fixes)
    ]
