"""The notices that wait for their notifiers."""

from collections.abc import Collection
from typing import Any, NamedTuple

import sqlalchemy as sa

from auditor.notice import Notice
from auditor.settings.config import Config
from auditor.store.database import Transaction
from auditor.store.dialect import clock
from auditor.store.schema import audits, incidents, outbox

LONGEST_HOLD_S = 60


class PendingNotice(NamedTuple):
    id: int
    notice: Notice
    is_repeat: bool
    claimed_until: float | None = None
    """It also tells one claim from the next."""


class Mailbox(NamedTuple):
    """One config's notifier. Another config on this database may have one of the same name."""

    notifier: str
    owner: str
    audits: Collection[str]

    @classmethod
    def of(cls, config: Config, notifier: str) -> "Mailbox":
        return cls(notifier, config.owner, list(config.settings.audits))

    def select(self, *columns: Any) -> sa.Select[*tuple[Any, ...]]:
        ours = audits.c.name.in_(self.audits) | (audits.c.config == self.owner)
        notices = sa.select(*columns).select_from(outbox.join(incidents).join(audits))
        return notices.where(outbox.c.notifier == self.notifier, ours)


class Backlog(NamedTuple):
    notices: int
    oldest_at: float


def next_notice(
    transaction: Transaction,
    mailbox: Mailbox,
    *,
    repeat_every_s: float | None,
    skip: Collection[str],
) -> PendingNotice | None:
    """Find the oldest undelivered notice, else one due a repeat, but none while one is held.

    `skip` holds the keys of incidents to pass over.
    """
    now = clock(transaction)
    notices = mailbox.select(outbox, incidents.c.opening, incidents.c.closing)
    notices = notices.where(outbox.c.incident_key.not_in(skip)).limit(1)
    row = transaction.execute(
        notices.where(outbox.c.delivered_at.is_(None)).order_by(outbox.c.id)
    ).first()
    if row is None and repeat_every_s:
        due = incidents.c.closed_at.is_(None) & (outbox.c.delivered_at < now - repeat_every_s)
        row = transaction.execute(notices.where(due).order_by("delivered_at")).first()
    # A hold that ends too far ahead was taken before the clock was set back.
    holding = outbox.c.claimed_until.between(now, now + 2 * LONGEST_HOLD_S)
    held = mailbox.select(outbox.c.id).where(holding)
    if row is None or transaction.scalar(held.limit(1)):
        return None
    notice = Notice.from_json(row.opening if row.status == "firing" else row.closing)
    return PendingNotice(row.id, notice, row.delivered_at is not None)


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
    if transaction.execute(ours.values(values)).rowcount or letter.notice.status != "firing":
        return
    # Its sender was frozen, and another took over: it may have arrived after the resolution. So
    # that is sent again, even if it is on its way now, whose claim the added second voids.
    notifier = transaction.scalar(sa.select(outbox.c.notifier).filter_by(id=letter.id))
    resolution = {"incident_key": letter.notice.key, "notifier": notifier, "status": "resolved"}
    again = outbox.update().filter_by(**resolution)
    transaction.execute(again.values(delivered_at=None, claimed_until=outbox.c.claimed_until + 1))


def read_backlog(transaction: Transaction, mailbox: Mailbox) -> Backlog | None:
    waiting = mailbox.select(sa.func.count(), sa.func.min(outbox.c.created_at))
    notices, oldest_at = transaction.execute(waiting.where(outbox.c.delivered_at.is_(None))).one()
    return Backlog(notices, oldest_at) if notices else None
