"""Reads a replayed audit's window: the latest trial of each query still in the hold-out."""

from collections.abc import Iterator
from functools import cached_property

from auditor.contracts.first_asks import FirstAsks
from auditor.model import Outcome
from auditor.monitor.window import Entry, Window
from auditor.replay.audit import Audit
from auditor.store.assessments import read_watches
from auditor.store.audits import Setup, find_setup, read_audit
from auditor.store.database import Transaction
from auditor.store.first_asks import First, read_firsts
from auditor.store.trials import read_latest


class HoldoutWindow(Window):
    """A window read from the database, at a cost that history doesn't raise.

    Use it within its transaction.
    """

    def __init__(self, transaction: Transaction, audit: Audit, setup: Setup, now: float) -> None:
        self.setup = setup
        self.reset_at = read_audit(transaction, audit.name).reset_at or 0
        self.since = max(now - audit.settings.window, self.reset_at)
        self._transaction, self._queries = transaction, audit.queries
        latest = (
            Entry(place, key, query.id, query.slices, Outcome(verdict, query.expects, cache_hit))
            for key, verdict, cache_hit, place in read_latest(transaction, setup, since=self.since)
            if (query := self._queries.get(key))
        )
        super().__init__(audit.terms, latest, self._first_entries, read_watches(transaction, setup))

    @cached_property
    def firsts(self) -> dict[int, First]:
        """Read each query's first ask, however old, by the query's key."""
        stored = read_firsts(self._transaction, self.setup)
        return {key: first for key, first in stored if first and key in self._queries}

    def first_asks(self) -> FirstAsks:
        found = FirstAsks()
        for entry in self.entries():
            if first := self.firsts.get(entry.key):
                found.pairs[first.outcome(self._queries[entry.key]), entry.outcome] += 1
                found.replayed += entry.place != first.place
                found.erred += first.erred
        return found

    def _first_entries(self) -> Iterator[Entry]:
        for key, first in self.firsts.items():
            if first.asked_at >= self.since:
                query = self._queries[key]
                yield Entry(first.place, key, query.id, query.slices, first.outcome(query))


def read_window(
    transaction: Transaction, audit: Audit, now: float, fingerprint: str | None = None
) -> HoldoutWindow | None:
    """Read the window of the current setup, or of another. None if that has never run."""
    audit_id = read_audit(transaction, audit.name).id
    setup = find_setup(transaction, audit_id, fingerprint or audit.fingerprint)
    return HoldoutWindow(transaction, audit, setup, now) if setup else None
