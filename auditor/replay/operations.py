"""Carries out an operator's changes to an audit: adding, removing, pausing and resetting it."""

from collections.abc import Collection, Mapping

from auditor.model import BLINDNESS, Topic
from auditor.monitor.pager import withdraw
from auditor.notice import Notice
from auditor.replay.base import BaseAudit
from auditor.settings.config import Config
from auditor.store.assessments import forget_watches
from auditor.store.audits import ensure_audit, read_audit, update_audit
from auditor.store.database import Transaction
from auditor.store.judgements import forget_judgements
from auditor.store.runs import revoke_lease
from auditor.store.survey import AuditOverview, read_overviews
from auditor.store.trials import restart_passes

_UNMEASURED = "No recovery was measured."


def adopt(
    transaction: Transaction,
    config: Config,
    audits: Mapping[str, BaseAudit],
    now: float,
    *,
    only: Collection[str] | None = None,
) -> tuple[list[Notice], dict[str, str]]:
    """Mark a config's audits as scheduled, and close the incidents of whatever has left it.

    With `only`, no incident is closed but those with these keys.
    Return the closing notices, and the audits of other configs that are paging, with their configs.
    """
    # It holds the lock on everything, so an audit that needs nothing costs no statement.
    owner, overviews = config.owner, read_overviews(transaction)
    for name in audits:
        stored = overviews.get(name, AuditOverview()).stored
        if stored.config != owner or not stored.scheduled_since:
            audit_id = stored.id or ensure_audit(transaction, name)
            since = stored.scheduled_since or now
            update_audit(transaction, audit_id, config=owner, scheduled_since=since)
    closed, strays = [], {}
    for name, (stored, paging, *_) in overviews.items():
        spared = {each.topic for each in paging if only is not None and each.key not in only}
        if name in audits and paging:
            kept = spared | {each.topic for each in paging if audits[name].watches(each.topic)}
            reason = "The contract was removed from the config, or its slice from the hold-out."
            closed += withdraw(transaction, stored.id, f"{reason} {_UNMEASURED}", now, keep=kept)
        elif name not in audits and stored.config == owner:
            if stored.scheduled_since or paging:
                closed += retire(transaction, config, stored.id, now, keep=spared)
        elif stored.config and paging:
            strays[name] = stored.config
    return closed, strays


def retire(
    transaction: Transaction,
    config: Config,
    audit_id: int,
    now: float,
    *,
    keep: Collection[Topic] = (),
) -> list[Notice]:
    """Unschedule an audit that has left the config, whose daemon then sends its last notices."""
    revoke_lease(transaction, audit_id)
    update_audit(transaction, audit_id, config=config.owner, scheduled_since=None, memory=None)
    reason = f"The audit was removed from the config. {_UNMEASURED}"
    return withdraw(transaction, audit_id, reason, now, keep=keep)


def pause(transaction: Transaction, name: str, until: float) -> None:
    """Stop scheduled runs until a time. One that is under way stops too, and decides nothing."""
    audit_id = ensure_audit(transaction, name)
    revoke_lease(transaction, audit_id)
    update_audit(transaction, audit_id, paused_until=until)


def resume(transaction: Transaction, name: str, now: float) -> bool:
    """End an audit's pause. Return False if it wasn't paused."""
    stored = read_audit(transaction, name)
    if (stored.paused_until or 0) <= now:
        return False
    update_audit(transaction, stored.id, paused_until=now)
    return True


def reset(transaction: Transaction, name: str, now: float) -> list[Notice]:
    """Start the window afresh and close its incidents. Blindness stays, until runs see again."""
    audit_id = ensure_audit(transaction, name)
    revoke_lease(transaction, audit_id)
    forget_watches(transaction, audit_id)
    forget_judgements(transaction, audit_id)
    restart_passes(transaction, audit_id)
    update_audit(transaction, audit_id, reset_at=now)
    reason = "Someone ran `auditor reset`. No recovery was measured: the window starts afresh."
    return withdraw(transaction, audit_id, reason, now, keep=[BLINDNESS])
