"""What every fix goes through: its reference is checked, and it is tried before it is kept."""

import re
from dataclasses import replace

from auditor.errors import InputError
from auditor.holdout.cells import with_line_feeds
from auditor.holdout.fix import Fix, FixKind, FixState
from auditor.judges import unusable_reference
from auditor.model import Query
from auditor.replay.audit import Audit
from auditor.replay.fixing import laid_over, takes_patterns
from auditor.settings.secrets import HIDDEN
from auditor.store.actions import ActionKind, Actor, record
from auditor.store.audits import ensure_audit
from auditor.store.database import Transaction
from auditor.store.fixes import save_fix

MAX_REFERENCE_CHARS = 5_000
_REMEDIES = {
    "number": "The `number` judge finds no single number in that reference. Write just the number.",
    "choice": "That reference is none of the query's options. Write just one's letter or label.",
}


def tidy(text: str) -> str:
    """Return a text as a hold-out's file would give it back."""
    return with_line_feeds(text).strip()


def reference_for(audit: Audit, typed: str) -> str:
    """Return the reference that accepts a text, and no other. Raises InputError."""
    if not (text := tidy(typed)):
        raise InputError("The reference is blank. Write the answer that is to count as right.")
    if len(text) > MAX_REFERENCE_CHARS:
        raise InputError(
            f"The reference has {len(text):,} characters. Cut it to the part that makes it right, "
            f"and to {MAX_REFERENCE_CHARS:,} at most."
        )
    if HIDDEN in text or text.endswith(" [cut]"):
        raise InputError("Part of that answer was hidden or cut when it was stored. Leave it out.")
    return rf"(?<!\w){re.escape(text)}(?!\w)" if takes_patterns(audit.judge) else text


def require_usable(audit: Audit, part: Query, reference: str) -> None:
    """Refuse a reference that the judge can't use, or that would give it a new option."""
    if problem := unusable_reference(audit.judge, part._replace(references=(reference,))):
        raise InputError(_REMEDIES.get(audit.judge.type, f"{problem}."))


def keep(
    transaction: Transaction, audit: Audit, fix: Fix, actor: Actor, what: str, subject: str | None
) -> int:
    """Store a fix if the audit, which has the others, can run with it. Return its action's id."""
    overlay = audit.holdout.overlay
    tried = replace(fix, id=max((each.id for each in overlay.fixes), default=0) + 1)
    try:
        fixed = laid_over(audit, [*overlay.fixes, tried], overlay.left_out).holdout
    except InputError as error:
        raise error.at(f"`{audit.name}` couldn't run with that fix") from None
    left = {row.filed.key for row in fixed.overlay.rows if row.now}
    if fix.kind is FixKind.ADD:
        is_flagged = fixed.overlay.states[tried.id] is not FixState.APPLIED
    else:  # Only a twin's flag can take away a row that is given a reference.
        is_flagged = any(row.now and row.filed.key not in left for row in overlay.rows)
    if is_flagged and fix.kind is not FixKind.FLAG:
        raise InputError("That would give a row that has been flagged. Undo the flag first.")
    audit_id = ensure_audit(transaction, audit.name)
    action_id = record(transaction, audit_id, actor, ActionKind.FIX, what, subject)
    save_fix(transaction, action_id, audit_id, fix.details())
    return action_id
