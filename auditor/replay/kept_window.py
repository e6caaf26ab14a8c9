"""Lets the monitor, scrapes and pages read a window that is held in memory."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import numpy as np

from auditor.contracts.blindness import MUTE_MIN_QUERIES
from auditor.contracts.confidence import ConfidenceCode
from auditor.contracts.contract import Contract
from auditor.contracts.first_asks import FirstAsks
from auditor.contracts.rates import (
    FALSIFICATION_RATE,
    Tally,
    Unseen,
    check_of,
    count_declines,
    has_failed,
    observe,
)
from auditor.model import Outcome, Place, Scope, Slice, Verdict
from auditor.monitor.memory import Memory
from auditor.monitor.window import Entry, Which, Window
from auditor.replay.audit import Audit
from auditor.replay.kept import MUST_PASS, Kept, keep_up
from auditor.replay.ledger import BIT, Ledger, Stretch, id_of, place_of
from auditor.replay.shelf import Rows
from auditor.replay.verdicts import Item, Verdicts
from auditor.stats.strata import shuffled
from auditor.store.assessments import read_memory, read_watches
from auditor.store.audits import Setup, find_setup, read_audit
from auditor.store.database import Transaction

_ENTRIES_AT_ONCE = 64


class KeptWindow(Window):
    """Gives what a `HoldoutWindow` does, at a cost that the window's size doesn't raise.

    It needs its transaction only while it is made.
    """

    def __init__(
        self, transaction: Transaction, audit: Audit, setup: Setup, now: float, before: Kept | None
    ) -> None:
        """Bring `before` up to date. It must be from no later a moment than the transaction's."""
        memory = Memory.from_json(read_memory(transaction, setup.audit_id))
        super().__init__(audit.terms, (), watches=read_watches(transaction, setup), memory=memory)
        stored = read_audit(transaction, audit.name)
        self.setup, self.reset_at, self._audit = setup, stored.reset_at or 0, audit
        since = audit.window_start(now, self.reset_at)
        self.kept = kept = keep_up(
            transaction, audit, stored, setup, before, since=since, stretches=self._stretches()
        )
        self.sample = kept.marks.sample(
            {*self._latest_of([*kept.marks.shown_keys()])["key"].tolist()}
        )
        self.must_pass = {e.key: e for e in self._made(self._latest_of([*audit.terms.must_pass]))}
        self.stale = sum(
            n for part in (None, MUST_PASS) for f, n in kept.latest.tally(None, part) if f.stale
        )

    def entries(
        self, cut: Place | None = None, part: Slice | None = None, *, first_ask: bool = False
    ) -> Iterator[Entry]:
        return self._by_key(self._ledger(first_ask=first_ask).newest(cut, part))

    def against(self, contract: Contract, cut: Place | None) -> tuple[list[Entry], int]:
        ledger, fine = (
            self._ledger(first_ask=contract.first_ask),
            (contract.bound == "min", Unseen.IGNORED),
        )
        outcomes = [each.outcome for each in ledger.facts.values]
        wanted = np.array(
            [observe(contract.rate, o) not in fine or has_failed(o) for o in outcomes]
        )
        batches = (
            rows.compress(wanted.take(rows["facts"])) for rows in ledger.newest(cut, contract.slice)
        )
        return [*self._by_key(batches)], ledger.sums(cut, contract.slice).by_code.total()

    def newest(self, part: Slice | None = None) -> Iterator[Entry]:
        batches = self.kept.latest.newest(None, part)
        return (entry for rows in batches for entry in self._made(rows[::-1]))

    def tally_since(self, cut: Place | None, part: Slice | None, which: Which = "latest") -> Tally:
        if (key := (cut, part, which)) not in self._tallies:
            tally: Counter[Outcome] = Counter()
            for facts, times in self._ledger(first_ask=which == "first").tally(cut, part):
                if not (which == "uncached" and facts.warmed):
                    tally[facts.outcome] += times
            self._tallies[key] = tally
        return self._tallies[key]

    def newest_tally(self, most: int, part: Slice | None = None) -> Tally:
        # While an incident is open, the monitor asks for as many as have come since its cut.
        tallies = (self.tally_since(cut, part) for cut, own in self._stretches() if own == part)
        ready = next((each for each in tallies if sum(each.values()) == most), None)
        return self._back_to(most, part, lambda _: True) if ready is None else ready

    def newest_checked(self, check: str, most: int, part: Slice | None = None) -> Tally:
        tally = self._back_to(most, part, lambda outcome: bool(outcome.graded_by(check)))
        return Counter({outcome: n for outcome, n in tally.items() if outcome.graded_by(check)})

    def _newest(self, part: Slice | None) -> Tally:
        def is_answerable(outcome: Outcome) -> bool:
            _, replied, failed, *_ = count_declines({outcome: 1})
            return bool(replied or (part and failed))

        return self._back_to(MUTE_MIN_QUERIES, part, is_answerable)

    def places(
        self, part: Slice | None, cuts: Mapping[Outcome, Place | None], *, first_ask: bool = False
    ) -> Iterator[Place]:
        """Yield the places that have these outcomes, each from its own cut on, newest first."""
        for ids in self._ids(part, cuts, "first" if first_ask else "latest"):
            yield from map(place_of, ids.tolist())

    def draw(
        self, cut: Place | None, is_wanted: Callable[[Outcome], bool], chance: random.Random
    ) -> Iterator[Entry]:
        wanted = dict.fromkeys(filter(is_wanted, self.tally_since(cut, None)), cut)
        ids = np.concatenate([np.empty(0, np.int64), *self._ids(None, wanted)])[::-1]
        for at in shuffled(len(ids), chance):
            yield from self._made(self.kept.latest.find([int(ids[at])]))

    def has_left(self, key: int) -> bool:
        return key not in self._audit.queries

    def bad_marks(self, rate: str) -> int:
        own = (each for each in self.kept.stored_marks if each.check == check_of(rate))
        latest = {
            (each.query.key, each.seen_key if each.check else each.answer_key): each for each in own
        }
        return sum(each.marked is not Verdict.CORRECT for each in latest.values())

    def first_asks(self) -> FirstAsks:
        found = FirstAsks()
        for facts, times in self.kept.latest.tally(None, None):
            if facts.first:
                found.pairs[facts.first, facts.outcome] += times
                found.replayed += facts.replayed * times
                found.erred += facts.erred * times
        return found

    def confidence(self) -> ConfidenceCode:
        cut, ledger = self.cut(Scope(FALSIFICATION_RATE)), self.kept.latest
        code = ConfidenceCode(bits=ledger.sums(cut, None).bits / BIT)
        for facts, times in ledger.tally(cut, None):
            code.is_probability &= facts.is_probability is not False
            if facts.is_probability and facts.outcome.verdict in (Verdict.CORRECT, Verdict.WRONG):
                code.verdicts += times
                code.right += times * (facts.outcome.verdict is Verdict.CORRECT)
        return code

    def has_unseen(self, *, firsts: bool) -> bool:
        """Say whether today's judge has yet to see a marked answer, a latest one or a first ask."""
        return self.kept.has_unseen_marks or any(
            facts.unseen or (firsts and facts.first_unseen)
            for part in (None, MUST_PASS)
            for ledger in (self.kept.latest, *[self.kept.firsts] * firsts)
            for facts, _ in ledger.tally(None, part)
        )

    def oldest_at(self) -> float:
        """Return when the oldest trial, a latest or a first ask, was asked. It may be infinity."""
        return min(self.kept.latest.oldest_at(), self.kept.firsts.oldest_at())

    def verdicts(self, transaction: Transaction) -> Verdicts:
        return Verdicts(transaction, self.setup.audit_id, self._audit, self.kept.current_marks)

    def of_run(self, transaction: Transaction, items: Sequence[Item]) -> Window:
        """Make a window of one run's stored trials, with the verdicts that count now."""
        revised = self.verdicts(transaction).outcomes(items)
        firsts = {*self.kept.asked.find(query.key for _, query, _ in items)["first"].tolist()}
        entries = [
            Entry(
                place,
                query.key,
                query.id,
                query.slices,
                revised.get(place, outcome),
                self.terms.guards_cache and bool(outcome.cache_hit) and id_of(place) not in firsts,
            )
            for place, query, outcome in items
        ]
        return Window(self.terms, entries, lambda: [e for e in entries if id_of(e.place) in firsts])

    def _stretches(self) -> set[Stretch]:
        """List what every assessment and reading tallies."""
        scopes = {each.scope: each.slice for each in (*self.terms.contracts, *self.terms.failures)}
        cuts = {(self.cut(scope), part) for scope, part in scopes.items()}
        return cuts | {(None, part) for part in (None, MUST_PASS, *scopes.values())}

    def _ledger(self, *, first_ask: bool) -> Ledger:
        return self.kept.firsts if first_ask else self.kept.latest

    def _latest_of(self, keys: Sequence[int]) -> Rows:
        return self.kept.latest.find(self.kept.asked.find(keys)["latest"])

    def _by_key(self, batches: Iterable[Rows]) -> Iterator[Entry]:
        """Put rows in the order of their keys, which are hashes: the first are a fair sample."""
        rows = self.kept.latest.shelf.joined(batches)
        return self._made(rows.take(rows["key"].argsort()))

    def _made(self, rows: Rows) -> Iterator[Entry]:
        queries, known = self._audit.queries, self.kept.latest.facts.values
        for at in range(0, len(rows), _ENTRIES_AT_ONCE):
            for row_id, key, _, _, _, code in rows[at : at + _ENTRIES_AT_ONCE].tolist():
                query, facts = queries[key], known[code]
                yield Entry(
                    place_of(row_id), key, query.id, query.slices, facts.outcome, facts.warmed
                )

    def _ids(
        self, part: Slice | None, cuts: Mapping[Outcome, Place | None], which: Which = "latest"
    ) -> Iterator[Rows]:
        """Yield what `places` does as batches of ids, and look no further once all are found."""
        left = sum(self.tally_since(cut, part, which).get(o, 0) for o, cut in cuts.items())
        limits = np.iinfo(np.int64)
        starts = {outcome: id_of(cut) if cut else limits.min for outcome, cut in cuts.items()}
        known = self.kept.latest.facts.values
        start_of = np.array([starts.get(each.outcome, limits.max) for each in known], np.int64)
        batches = self._ledger(first_ask=which == "first").newest(None, part)
        while left:
            rows = next(batches)
            ids = rows["id"][rows["id"] >= start_of.take(rows["facts"])]
            left -= len(ids)
            yield ids[::-1]

    def _back_to(self, most: int, part: Slice | None, counts: Callable[[Outcome], bool]) -> Tally:
        """Tally the newest entries, as far back as it takes to find so many that count."""
        whole = self.tally_since(None, part)
        wanted = dict.fromkeys(filter(counts, whole))
        if most > sum(whole[outcome] for outcome in wanted):
            return whole
        for ids in self._ids(part, wanted) if most else ():
            if most <= len(ids):
                return self.tally_since(place_of(int(ids[most - 1])), part)
            most -= len(ids)
        return Counter()


def keep_window(
    transaction: Transaction, audit: Audit, now: float, before: Kept | None = None
) -> KeptWindow | None:
    """Read the window of the audit's current setup. None if that has never run."""
    setup = find_setup(transaction, read_audit(transaction, audit.name).id, *audit.fingerprints)
    return KeptWindow(transaction, audit, setup, now, before) if setup else None
