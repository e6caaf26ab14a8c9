"""The latest trial of each query that is still in the hold-out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, partial
from operator import itemgetter

from auditor.contracts.blindness import MUTE_MIN_QUERIES, Latest
from auditor.contracts.contract import Contract
from auditor.contracts.first_asks import FirstAsks
from auditor.contracts.paging import Watch
from auditor.contracts.rates import Count, Rate, Tally, count, count_declines
from auditor.contracts.reviews import Review
from auditor.model import Outcome, Place, Query, RunSummary, Scope, Slice
from auditor.replay.audit import Audit
from auditor.store.audits import Setup, StoredAudit
from auditor.store.database import Transaction
from auditor.store.first_asks import First, read_firsts
from auditor.store.reviews import read_reviews
from auditor.store.trials import read_latest

Entry = tuple[tuple[int, int], Query, Outcome]
"""It starts with the trial's mark, as a plain tuple, which is quicker to make."""


class Window:
    """Reading it costs the same however long the history is."""

    def __init__(
        self, transaction: Transaction, audit: Audit, stored: StoredAudit, setup: Setup, now: float
    ) -> None:
        self._since = max(now - audit.settings.window, stored.reset_at or 0)
        self.queries = audit.queries
        self._audit = audit
        self._read_reviews = partial(read_reviews, transaction, setup, since=stored.reset_at or 0)
        self._read_firsts = partial(read_firsts, transaction, setup)
        self._entries = _by_slice(
            ((run, position), query, Outcome(verdict, query.expects, cache_hit))
            for key, verdict, cache_hit, run, position in read_latest(
                transaction, setup, since=self._since
            )
            if (query := self.queries.get(key))
        )
        self._tallies: dict[tuple[Place | None, Slice | None, bool], Tally] = {}

    @cached_property
    def firsts(self) -> dict[int, First]:
        """By query key, however old."""
        return {key: first for key, first in self._read_firsts() if first and key in self.queries}

    @cached_property
    def _first_entries(self) -> dict[Slice | None, list[Entry]]:
        return _by_slice(
            (first[:2], self.queries[key], first.outcome(self.queries[key]))
            for key, first in self.firsts.items()
            if first.asked_at >= self._since
        )

    def entries(
        self, cut: Place | None, part: Slice | None = None, *, first_ask: bool = False
    ) -> Iterator[Entry]:
        entries = self._first_entries if first_ask else self._entries
        return (entry for entry in entries[part] if not cut or entry[0] >= cut)

    def count(
        self, rate: Rate, part: Slice | None, cut: Place | None, *, first_ask: bool = False
    ) -> Count:
        if (which := (cut, part, first_ask)) not in self._tallies:
            entries = self.entries(cut, part, first_ask=first_ask)
            self._tallies[which] = Counter(map(itemgetter(2), entries))
        return count(rate, self._tallies[which])

    def count_for(self, contract: Contract, cut: Place | None) -> Count:
        return self.count(contract.rate, contract.slice, cut, first_ask=contract.first_ask)

    def entries_for(self, contract: Contract, cut: Place | None) -> Iterator[Entry]:
        return self.entries(cut, contract.slice, first_ask=contract.first_ask)

    def first_asks(self) -> FirstAsks:
        found = FirstAsks()
        for mark, query, outcome in self._entries[None]:
            if first := self.firsts.get(query.key):
                found.pairs[first.outcome(query), outcome] += 1
                found.replayed += mark != first[:2]
                found.erred += first.erred
        return found

    def latest(self, last_run: RunSummary | None) -> Latest:
        """Enough of the newest trials to tell a mute target; none where that run can itself."""
        parts: set[Slice | None] = {each.slice for each in self._audit.contracts if each.slice}
        if last_run is None or last_run.answerable < MUTE_MIN_QUERIES:
            parts.add(None)
        return {part: self._newest(part) for part in parts}

    def cut(self, rate: Rate, watches: Mapping[Scope, Watch]) -> Place | None:
        """The last change point of the rate's contract on the whole hold-out, if it has one."""
        whole = [each for each in self._audit.contracts if each.scope == Scope(rate)]
        return _cut(whole[0], watches) if whole else None

    def counts(self, watches: Mapping[Scope, Watch]) -> dict[Scope, Count]:
        """For each rate, and each contract's slice."""
        return {Scope(rate): self.count(rate, None, self.cut(rate, watches)) for rate in Rate} | {
            each.scope: self.count_for(each, _cut(each, watches)) for each in self._audit.contracts
        }

    def reviews(self) -> list[Review]:
        """They outlast the trials that they are about, which each pass replaces."""
        return [review for review in self._read_reviews() if review.query_key in self.queries]

    def _newest(self, part: Slice | None) -> Tally:
        tally: Counter[Outcome] = Counter()
        answerable = 0
        for _, _, outcome in sorted(self._entries[part], key=itemgetter(0), reverse=True):
            tally[outcome] += 1
            _, replied, failed = count_declines({outcome: 1})
            # The last run shows the whole audit's errors, but too few of a slice's.
            answerable += replied + (failed if part else 0)
            if answerable == MUTE_MIN_QUERIES:
                break
        return tally


def _by_slice(entries: Iterable[Entry]) -> dict[Slice | None, list[Entry]]:
    found: dict[Slice | None, list[Entry]] = defaultdict(list)
    found[None] = list(entries)
    for entry in found[None]:
        for part in entry[1].slices:
            found[part].append(entry)
    return found


def _cut(contract: Contract, watches: Mapping[Scope, Watch]) -> Place | None:
    return watches.get(contract.scope, Watch()).cut
