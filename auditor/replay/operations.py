"""Carries out an operator's changes: adding, removing, pausing, resetting and acknowledging."""

from collections.abc import Collection, Mapping

from auditor.errors import InputError
from auditor.model import BLINDNESS, Topic
from auditor.monitor.pager import withdraw
from auditor.notice import Notice
from auditor.printable import one_line, timestamp
from auditor.replay.base import BaseAudit
from auditor.settings.config import Config
from auditor.store import incidents
from auditor.store.actions import ActionKind, Actor, find_action, record
from auditor.store.assessments import forget_watches
from auditor.store.audits import ensure_audit, read_audit, update_audit
from auditor.store.browse import read_incident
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


def acknowledge(transaction: Transaction, key: str, actor: Actor) -> int | None:
    """Record that someone is dealing with an open incident, in place of whoever was before.

    Return the action's id, or None if it says nothing new. Raises InputError.
    """
    remedy = "`auditor status` lists those that are open."
    if not (incident := read_incident(transaction, key)):
        raise InputError(f"There is no incident `{one_line(key, 80)}`. {remedy}")
    last = find_action(transaction, kind=ActionKind.ACKNOWLEDGE, subject=key)
    if incident.closed_at is None and last and (last.who, last.note) == (actor.name, actor.note):
        return None
    if not incidents.acknowledge(transaction, key, actor.name, actor.at):
        raise InputError(f"The incident {key} has closed, so it needs nobody. {remedy}")
    what = f"acknowledged the page on {incident.opening.topic}"
    return record(transaction, incident.audit_id, actor, ActionKind.ACKNOWLEDGE, what, key)


def pause(transaction: Transaction, name: str, until: float, actor: Actor) -> int:
    """Stop scheduled runs until a time, and return the action's id.

    A run that is under way stops too, and decides nothing.
    """
    audit_id = ensure_audit(transaction, name)
    revoke_lease(transaction, audit_id)
    update_audit(transaction, audit_id, paused_until=until)
    what = f"paused the audit until {timestamp(until, 'seconds')}"
    return record(transaction, audit_id, actor, ActionKind.PAUSE, what)


def resume(transaction: Transaction, name: str, actor: Actor) -> int | None:
    """End an audit's pause. Return the action's id, or None if it wasn't paused."""
    stored = read_audit(transaction, name)
    if (stored.paused_until or 0) <= actor.at:
        return None
    update_audit(transaction, stored.id, paused_until=actor.at)
    return record(transaction, stored.id, actor, ActionKind.RESUME, "resumed the audit")


def reset(transaction: Transaction, name: str, actor: Actor) -> list[Notice]:
    """Start the window afresh and close its incidents. Blindness stays, until runs see again."""
    audit_id = ensure_audit(transaction, name)
    revoke_lease(transaction, audit_id)
    forget_watches(transaction, audit_id)
    forget_judgements(transaction, audit_id)
    restart_passes(transaction, audit_id)
    update_audit(transaction, audit_id, reset_at=actor.at)
    record(transaction, audit_id, actor, ActionKind.RESET, "started the window afresh")
    reason = "Someone ran `auditor reset`. No recovery was measured: the window starts afresh."
    return withdraw(transaction, audit_id, reason, actor.at, keep=[BLINDNESS])
