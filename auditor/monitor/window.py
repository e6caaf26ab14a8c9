"""Holds the observations that count at one moment, and adds them up."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from auditor.contracts.blindness import MUTE_MIN_QUERIES, Blindness, Latest
from auditor.contracts.contract import Contract
from auditor.contracts.paging import Watch
from auditor.contracts.rates import JUDGED_RATES, Count, Tally, count_before_marks, count_declines
from auditor.contracts.reviews import Sample
from auditor.contracts.unsure import CLEAR, MARKS_LAPSED, is_above, unsure_share, why_risen
from auditor.model import Outcome, Place, RunSummary, Scope, Slice
from auditor.monitor.terms import Terms


class Entry(NamedTuple):
    """An observation, as far as the monitor reads it."""

    place: Place
    key: int
    """Names what was asked, for whoever made the entry."""
    id: str | None
    """Names it in notices."""
    slices: tuple[Slice, ...]
    outcome: Outcome


class Window:
    """Counts the entries that it is given, from each contract's last change point on."""

    def __init__(
        self,
        terms: Terms,
        entries: Iterable[Entry],
        read_first_asks: Callable[[], Iterable[Entry]] = tuple,
        watches: Mapping[Scope, Watch] | None = None,
        sample: Sample | None = None,
    ) -> None:
        """Take the latest entries. `read_first_asks` is called only if a contract counts those."""
        self.terms = terms
        self.watches = dict(watches or {})
        self.sample = sample or Sample()
        self.stale = 0
        """How many entries still have another judge's verdict."""
        self._entries = _by_slice(entries)
        self._read_first_asks = read_first_asks
        self._contracted = {each.scope for each in terms.contracts}
        self._tallies: dict[tuple[Place | None, Slice | None, bool], Tally] = {}

    def cut(self, scope: Scope) -> Place | None:
        """Return the last change point of the contract on this scope, if there is one."""
        watch = self.watches.get(scope)
        return watch.cut if watch and scope in self._contracted else None

    def entries(
        self, cut: Place | None = None, part: Slice | None = None, *, first_ask: bool = False
    ) -> Iterator[Entry]:
        entries = self._first_asks if first_ask else self._entries
        return (entry for entry in entries[part] if not cut or entry.place >= cut)

    def entries_for(self, contract: Contract, cut: Place | None) -> Iterator[Entry]:
        return self.entries(cut, contract.slice, first_ask=contract.first_ask)

    def count(self, rate: str) -> Count:
        """Count a rate over the latest entries of the whole audit, whichever its contract takes."""
        return self.sample.count(rate, self.tally(rate))

    def tally(self, rate: str) -> Tally:
        return self._tally(self.cut(Scope(rate)), None, False)

    def tally_for(self, contract: Contract) -> Tally:
        return self._tally(self.cut(contract.scope), contract.slice, contract.first_ask)

    def count_for(self, contract: Contract, cut: Place | None) -> Count:
        return self.sample.count_for(contract, self._tally(cut, contract.slice, contract.first_ask))

    def why_in_doubt(self, contract: Contract) -> Blindness | None:
        """Say if a contract is undecided after a change behind which wrong answers may hide."""
        if contract.rate not in JUDGED_RATES:
            return None
        usual = self.watches.get(contract.scope, Watch()).usual_for(self.terms.judge)
        now = unsure_share(count_before_marks(contract.rate, self.tally_for(contract)), contract)
        if usual and is_above(now, usual, CLEAR):
            found = why_risen(contract, now, usual)
        elif contract.is_correctable and self.sample.is_enough and self.sample.has_lapsed:
            found = MARKS_LAPSED
        else:
            return None
        return (
            None
            if contract.is_decided(self.count_for(contract, self.cut(contract.scope)))
            else found
        )

    def counts(self) -> dict[Scope, Count]:
        """Count each rate, and each contract's slice."""
        return {Scope(rate): self.count(rate) for rate in self.terms.rates} | {
            each.scope: self.count_for(each, self.cut(each.scope)) for each in self.terms.contracts
        }

    def latest(self, last_run: RunSummary | None) -> Latest:
        """Tally enough of the newest entries to tell a mute target, where that run can't itself."""
        parts: set[Slice | None] = {each.slice for each in self.terms.contracts if each.slice}
        if last_run is None or last_run.answerable < MUTE_MIN_QUERIES:
            parts.add(None)
        return {part: self._newest(part) for part in parts}

    @cached_property
    def _first_asks(self) -> dict[Slice | None, list[Entry]]:
        return _by_slice(self._read_first_asks())

    def _tally(self, cut: Place | None, part: Slice | None, first_ask: bool) -> Tally:
        if (which := (cut, part, first_ask)) not in self._tallies:
            entries = self.entries(cut, part, first_ask=first_ask)
            self._tallies[which] = Counter(map(attrgetter("outcome"), entries))
        return self._tallies[which]

    def _newest(self, part: Slice | None) -> Tally:
        tally: Counter[Outcome] = Counter()
        answerable = 0
        for entry in sorted(self._entries[part], key=attrgetter("place"), reverse=True):
            tally[entry.outcome] += 1
            _, replied, failed, *_ = count_declines({entry.outcome: 1})
            # The last run shows the whole audit's errors, but too few of a slice's.
            answerable += replied + (failed if part else 0)
            if answerable == MUTE_MIN_QUERIES:
                break
        return tally


def _by_slice(entries: Iterable[Entry]) -> dict[Slice | None, list[Entry]]:
    found: dict[Slice | None, list[Entry]] = defaultdict(list)
    found[None] = list(entries)
    for entry in found[None]:
        for part in entry.slices:
            found[part].append(entry)
    return found
