"""The notices that wait for their notifiers."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

import sqlalchemy as sa

from auditor.notice import Notice
from auditor.settings.config import Config
from auditor.store.database import Transaction
from auditor.store.dialect import clock
from auditor.store.schema import audits, incidents, outbox

ACKNOWLEDGED = "acknowledged"
"""A row's status, between `firing` and `resolved`. No notice has it.

Every notifier gets the row, as whoever acknowledges may not have the daemon's config.
"""
LONGEST_HOLD_S = 60
REPEAT_RESOLVED_FOR_S = 300
"""Alertmanager asks for this: one that has just restarted may not have passed it on."""

_later = incidents.alias()
_HAS_SUCCESSOR = sa.exists().where(
    *(_later.c[c].is_not_distinct_from(incidents.c[c]) for c in ("kind", "rate", "slice")),
    _later.c.audit_id == incidents.c.audit_id,
    _later.c.closed_at.is_(None) | (_later.c.closed_at > incidents.c.closed_at),
)


class PendingNotice(NamedTuple):
    id: int
    notice: Notice
    is_repeat: bool
    claimed_until: float | None = None
    """It also tells one claim from the next."""
    is_acknowledgement: bool = False
    """It says that someone has the incident which `notice` opened."""


class Mailbox(NamedTuple):
    """One config's notifier. Another config on this database may have one of the same name."""

    notifier: str
    owner: str
    audits: Collection[str]

    @classmethod
    def of(cls, config: Config, notifier: str) -> "Mailbox":
        return cls(notifier, config.owner, list(config.settings.audits))

    def select(self, *columns: Any) -> sa.Select[*tuple[Any, ...]]:
        return _select(self.owner, self.audits, *columns).where(outbox.c.notifier == self.notifier)


def _select(owner: str, names: Collection[str], *columns: Any) -> sa.Select[*tuple[Any, ...]]:
    notices = sa.select(*columns).select_from(outbox.join(incidents).join(audits))
    return notices.where(audits.c.name.in_(names) | (audits.c.config == owner))


class Backlog(NamedTuple):
    notices: int
    oldest_at: float


def next_notice(
    transaction: Transaction,
    mailbox: Mailbox,
    *,
    repeat_every_s: float | None,
    skip: Collection[str],
    sent: Collection[int] = (),
) -> PendingNotice | None:
    """Find the oldest undelivered notice, else one due a repeat, but none while one is held.

    `skip` holds the keys of incidents to pass over, and `sent` the ids of single notices.
    """
    now = clock(transaction)
    notices = mailbox.select(outbox, incidents.c.opening, incidents.c.closing)
    notices = notices.where(outbox.c.incident_key.not_in(skip), outbox.c.id.not_in(sent)).limit(1)
    row = transaction.execute(
        notices.where(outbox.c.delivered_at.is_(None)).order_by(outbox.c.id)
    ).first()
    if row is None and repeat_every_s:
        just_closed = incidents.c.closed_at > now - REPEAT_RESOLVED_FOR_S
        # A receiver that goes by the labels would take a resolution for that of the next incident.
        resolution = (outbox.c.status == "resolved") & just_closed & ~_HAS_SUCCESSOR
        opening = (outbox.c.status == "firing") & incidents.c.closed_at.is_(None)
        due = notices.where(opening | resolution)
        due = due.where(outbox.c.delivered_at < now - repeat_every_s)
        row = transaction.execute(due.order_by("delivered_at")).first()
    # A hold that ends too far ahead was taken before the clock was set back.
    holding = outbox.c.claimed_until.between(now, now + 2 * LONGEST_HOLD_S)
    held = mailbox.select(outbox.c.id).where(holding, outbox.c.id.not_in(sent))
    if row is None or transaction.scalar(held.limit(1)):
        return None
    notice = Notice.from_json(row.closing if row.status == "resolved" else row.opening)
    is_repeat = row.delivered_at is not None
    return PendingNotice(row.id, notice, is_repeat, row.claimed_until, row.status == ACKNOWLEDGED)


def claim_notice(transaction: Transaction, letter: PendingNotice, for_s: float) -> PendingNotice:
    """Claim a notice for a time, in which no other daemon sends its notifier anything."""
    until = clock(transaction) + for_s
    transaction.execute(outbox.update().filter_by(id=letter.id).values(claimed_until=until))
    return letter._replace(claimed_until=until)


def settle_notice(
    transaction: Transaction, letter: PendingNotice, *, retry_in_s: float | None
) -> None:
    """End a claim. With no `retry_in_s`, it was delivered; else its notifier waits that long."""
    now = clock(transaction)
    values = (
        {"claimed_until": None, "delivered_at": now}
        if retry_in_s is None
        else {"claimed_until": now + min(retry_in_s, LONGEST_HOLD_S)}
    )
    ours = outbox.update().filter_by(id=letter.id, claimed_until=letter.claimed_until)
    if not letter.is_repeat:
        ours = ours.filter_by(delivered_at=None)
    if transaction.execute(ours.values(values)).rowcount or letter.notice.status != "firing":
        return
    # Its sender was frozen, and another took over: it may have arrived after the resolution. So
    # that is sent again, even if it is on its way now, whose claim the added second voids.
    notifier = transaction.scalar(sa.select(outbox.c.notifier).filter_by(id=letter.id))
    resolution = {"incident_key": letter.notice.key, "notifier": notifier, "status": "resolved"}
    again = outbox.update().filter_by(**resolution)
    transaction.execute(again.values(delivered_at=None, claimed_until=outbox.c.claimed_until + 1))


def hand_over(transaction: Transaction, config: Config) -> None:
    """Give the unfinished notices of unnamed notifiers that have gone to those in their place.

    Earlier releases stored them under the label, so that is the same notifier. Any other heir has
    a new address, which may be a new receiver: it hears of the open incidents again.
    """
    notifiers, whose = config.settings.notify, (config.owner, list(config.settings.audits))
    unfinished = _select(*whose, incidents.c.key).where(
        incidents.c.closed_at.is_(None) | outbox.c.delivered_at.is_(None)
    )
    told = _select(*whose, outbox.c.notifier, *incidents.c["key", "opening", "closed_at"])
    told = told.where(incidents.c.key.in_(unfinished.correlate(None))).distinct()
    by_incident = defaultdict(set)
    for name, *incident in transaction.execute(told).all():
        by_incident[tuple(incident)].add(name)
    for (key, opening, closed_at), names in by_incident.items():
        gone = names - {each.name for each in notifiers}
        for heir in sorted(notifiers, key=lambda each: each.label not in gone):
            left = sorted(filter(heir.may_succeed, gone))
            if heir.name in names or not left:
                continue
            name = heir.label if heir.label in left else left[0]
            if name != heir.label and not heir.match.accepts(Notice.from_json(opening)):
                continue
            gone.remove(name)
            again = {} if name == heir.label or closed_at else {"delivered_at": None}
            theirs = outbox.update().filter_by(incident_key=key, notifier=name)
            transaction.execute(theirs.values(notifier=heir.name, **again))


def read_backlog(transaction: Transaction, mailbox: Mailbox) -> Backlog | None:
    waiting = mailbox.select(sa.func.count(), sa.func.min(outbox.c.created_at))
    notices, oldest_at = transaction.execute(waiting.where(outbox.c.delivered_at.is_(None))).one()
    return Backlog(notices, oldest_at) if notices else None
