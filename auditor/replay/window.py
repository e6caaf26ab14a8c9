"""Reads a replayed audit's window: the latest trial of each query still in the hold-out."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from auditor.contracts.confidence import ConfidenceCode
from auditor.contracts.first_asks import FirstAsks
from auditor.contracts.rates import FALSIFICATION_RATE
from auditor.model import Outcome, Place, Scope
from auditor.monitor.memory import Memory
from auditor.monitor.window import Entry, Window
from auditor.replay.audit import Audit
from auditor.replay.edits import Edits
from auditor.replay.firsts import first_asks_of
from auditor.replay.verdicts import Item, Verdicts
from auditor.store.assessments import read_memory, read_watches
from auditor.store.audits import Setup, find_setup, read_audit
from auditor.store.confidence import latest_confidences
from auditor.store.database import Transaction
from auditor.store.first_asks import First
from auditor.store.trials import read_latest


class HoldoutWindow(Window):
    """A window read whole from the database, at a cost that history doesn't raise.

    Use it within its transaction.
    """

    def __init__(self, transaction: Transaction, audit: Audit, setup: Setup, now: float) -> None:
        self.setup = setup
        self.reset_at = read_audit(transaction, audit.name).reset_at or 0
        self.since = audit.window_start(now, self.reset_at)
        self._transaction, self._queries = transaction, audit.queries
        self._guards_cache = audit.terms.guards_cache
        self.verdicts = Verdicts(transaction, setup.audit_id, audit)
        latest = self._revised(
            (
                (place, query, Outcome(verdict, query.expects, cache_hit, None, grades))
                for key, verdict, cache_hit, grades, place in read_latest(
                    transaction, setup, since=self.since
                )
                if (query := self._queries.get(key))
            ),
            note=True,
        )
        self.verdicts.marks.edits = Edits.read(transaction, audit, setup)
        watches, sample = read_watches(transaction, setup), self.verdicts.marks.sample()
        memory = Memory.from_json(read_memory(transaction, setup.audit_id))
        super().__init__(audit.terms, latest, self._first_entries, watches, sample, memory)
        self.stale = len(self.verdicts.stale)

    def _revised(self, stored: Iterable[Item], *, note: bool = False) -> list[Entry]:
        """Make entries of stored trials, with the verdicts that count now."""
        revised = self.verdicts.outcomes(items := [*stored], note=note)
        return [
            Entry(
                place,
                query.key,
                query.id,
                query.slices,
                revised.get(place, outcome),
                self._guards_cache
                and bool(outcome.cache_hit)
                and self._is_replay(query.key, place),
            )
            for place, query, outcome in items
        ]

    def _is_replay(self, key: int, place: Place) -> bool:
        return key not in self.firsts or self.firsts[key].place != place

    @cached_property
    def firsts(self) -> dict[int, First]:
        """Each query's first ask, however old, by its key."""
        stored = first_asks_of(self._transaction, self.setup, self._queries)
        return {key: first for key, first in stored.items() if first}

    @cached_property
    def _revised_firsts(self) -> dict[int, Entry]:
        queries = self._queries
        stored = (
            (first.place, queries[key], first.outcome(queries[key]))
            for key, first in self.firsts.items()
        )
        return {entry.key: entry for entry in self._revised(stored)}

    def first_asks(self) -> FirstAsks:
        found = FirstAsks()
        revised, stale = self._revised_firsts, self.verdicts.stale
        for entry in self.entries():
            first = self.firsts.get(entry.key)
            # Verdicts from two judges would differ whatever the target did.
            if first and (first.place in stale) == (entry.place in stale):
                found.pairs[revised[entry.key].outcome, entry.outcome] += 1
                found.replayed += entry.place != first.place
                found.erred += first.erred
        return found

    def confidence(self) -> ConfidenceCode:
        """Measure the target's own confidence, on the trials that `falsification_rate` counts."""
        code, reported = ConfidenceCode(), latest_confidences(self._transaction, self.setup)
        for entry in self.entries(self.cut(Scope(FALSIFICATION_RATE))):
            code.add(entry.outcome.verdict, reported.get(entry.place))
        return code

    def _first_entries(self) -> Iterator[Entry]:
        firsts = self._revised_firsts.items()
        return (entry for key, entry in firsts if self.firsts[key].asked_at >= self.since)


def read_window(
    transaction: Transaction, audit: Audit, now: float, fingerprint: str | None = None
) -> HoldoutWindow | None:
    """Read the window of the current setup, or of another. None if that has never run."""
    audit_id = read_audit(transaction, audit.name).id
    setup = find_setup(transaction, audit_id, *[fingerprint] if fingerprint else audit.fingerprints)
    return HoldoutWindow(transaction, audit, setup, now) if setup else None
