"""Opens and closes an audit's incidents, and addresses their notices."""

from collections.abc import Collection, Iterable
from typing import Any
from uuid import uuid4

from auditor.contracts.blindness import BlindCause
from auditor.model import ClosedAs, Place, Topic
from auditor.monitor.notices import resolved, status_link
from auditor.monitor.terms import Terms
from auditor.notice import Notice
from auditor.printable import timestamp
from auditor.store import incidents
from auditor.store.database import Transaction


class Pager:
    """Changes incidents within one transaction, so each is stored together with its notices."""

    def __init__(
        self, transaction: Transaction, terms: Terms, audit_id: int, base_url: str, now: float
    ) -> None:
        self._open = incidents.read_open(transaction, audit_id)
        self.notices: list[Notice] = []
        """Those of what it has opened or closed."""
        self._transaction, self._terms, self._audit_id = transaction, terms, audit_id
        self._base_url, self._now = base_url, now

    @property
    def paging(self) -> dict[Topic, Notice]:
        """The notice that opened the first incident on each topic that has one open."""
        return {each.topic: each for each in reversed(self._open)}

    def last_on(self, topic: Topic) -> Notice:
        """Return the newest page on a topic that is open."""
        return next(each for each in reversed(self._open) if each.topic == topic)

    def open(
        self,
        topic: Topic,
        evidence: Iterable[Place],
        *,
        since: float | None = None,
        cause: BlindCause | None = None,
        **facts: Any,
    ) -> None:
        """Open an incident. It keeps its own evidence, as the window soon moves on.

        One that is told again is another on the same topic: receivers merge notices with one key.
        """
        terms, key = self._terms, uuid4().hex
        page = f"{self._base_url.rstrip('/')}/incidents/{key}"
        notice = Notice(
            status="firing",
            key=key,
            audit=terms.audit,
            repeat=sum(each.topic == topic for each in self._open),
            opened_at=timestamp(self._now),
            since=timestamp(since, "seconds") if since else None,
            link=page if terms.has_pages else status_link(self._base_url, terms.audit),
            runbook=terms.runbook,
            labels=terms.labels,
            live=terms.is_live,
            **topic.fields() | facts,
        )
        incidents.insert(self._transaction, self._audit_id, notice, cause, evidence, self._now)
        self._open.append(notice)
        self.notices.append(notice)

    def close(
        self, topic: Topic, reason: str, how: ClosedAs = ClosedAs.RECOVERED, **facts: Any
    ) -> None:
        """Close the incidents on a topic."""
        for opening in [each for each in self._open if each.topic == topic]:
            self._open.remove(opening)
            notice = resolved(opening, reason, self._now, closed_as=how, **facts)
            now, recovered = self._now, how is ClosedAs.RECOVERED
            incidents.close(self._transaction, self._audit_id, notice, now, recovered=recovered)
            self.notices.append(notice)

    def announce(self) -> list[Notice]:
        """Tell the notifiers of all that is open, so that one which was added since hears too."""
        for notice in self._open:
            names = (each.name for each in self._terms.notifiers if each.match.accepts(notice))
            incidents.announce(self._transaction, notice, names, self._now)
        return self.notices


def withdraw(
    transaction: Transaction, audit_id: int, reason: str, now: float, *, keep: Collection[Topic]
) -> list[Notice]:
    """Close an audit's incidents, but for those to `keep`, though no recovery was measured."""
    still_open = incidents.read_open(transaction, audit_id)
    leaving = (each for each in still_open if each.topic not in keep)
    notices = [resolved(each, reason, now, closed_as=ClosedAs.WITHDRAWN) for each in leaving]
    for notice in notices:
        incidents.close(transaction, audit_id, notice, now, recovered=False)
    return notices
