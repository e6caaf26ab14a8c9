"""Holds the observations that count at one moment, and adds them up."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice
from operator import attrgetter
from typing import Literal, NamedTuple

from auditor.contracts.blindness import MUTE_MIN_QUERIES, Blindness, Latest
from auditor.contracts.contract import Contract
from auditor.contracts.must_pass import RowStanding, stand_rows
from auditor.contracts.rates import (
    CACHE_HIT_RATE,
    Count,
    Tally,
    count_declines,
)
from auditor.contracts.reviews import Sample
from auditor.contracts.watch import Watch
from auditor.model import Outcome, Place, RunSummary, Scope, Slice
from auditor.monitor.memory import Memory
from auditor.monitor.terms import Terms
from auditor.stats.strata import shuffled

Which = Literal["latest", "first", "uncached"]


class Entry(NamedTuple):
    """An observation, as far as the monitor reads it."""

    place: Place
    key: int
    """Names what was asked, for whoever made the entry."""
    id: str | None
    """Names it in notices."""
    slices: tuple[Slice, ...]
    outcome: Outcome
    warmed: bool = False
    """A cache answered it, and the audit had asked the same before."""


class Window:
    """Counts the entries that it is given, from each contract's last change point on."""

    def __init__(
        self,
        terms: Terms,
        entries: Iterable[Entry],
        read_first_asks: Callable[[], Iterable[Entry]] = tuple,
        watches: Mapping[Scope, Watch] | None = None,
        sample: Sample | None = None,
        memory: Memory | None = None,
    ) -> None:
        """Take the latest entries. `read_first_asks` is called only if a contract counts those."""
        self.terms = terms
        self.watches = dict(watches or {})
        self.sample = sample or Sample()
        self.memory = memory or Memory()
        self.stale = 0
        """How many entries still have another judge's verdict."""
        self.must_pass: dict[int, Entry] = {}
        """The must-pass rows' entries by their keys. They count toward no rate."""
        if terms.must_pass:
            entries = [*entries]
            self.must_pass = {each.key: each for each in entries if each.key in terms.must_pass}
            entries = (each for each in entries if each.key not in terms.must_pass)
        self._entries = _by_slice(entries)
        self._read_first_asks = read_first_asks
        self._contracted = {each.scope for each in (*terms.contracts, *terms.failures)}
        self._tallies: dict[tuple[Place | None, Slice | None, Which], Tally] = {}
        self._newest_first: dict[Slice | None, list[Entry]] = {}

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

    def against(self, contract: Contract, cut: Place | None) -> tuple[list[Entry], int]:
        """List entries that include those against a contract, and say how many they stand for."""
        entries = [*self.entries_for(contract, cut)]
        return entries, len(entries)

    def newest(self, part: Slice | None = None) -> Iterator[Entry]:
        """Yield the entries, newest first. The monitor takes only as many as it needs."""
        if part not in self._newest_first:
            self._newest_first[part] = sorted(self._entries[part], reverse=True)
        return iter(self._newest_first[part])

    def newest_tally(self, most: int, part: Slice | None = None) -> Tally:
        return tally_of(islice(self.newest(part), most))

    def newest_checked(self, check: str, most: int, part: Slice | None = None) -> Tally:
        """Tally the newest entries to which a check applies."""
        return tally_of(islice((e for e in self.newest(part) if e.outcome.graded_by(check)), most))

    def lapses(self, contract: Contract | None) -> list[Blindness]:
        """List the reasons for blindness that only the source of the entries knows."""
        return []

    def tally_since(self, cut: Place | None, part: Slice | None, which: Which = "latest") -> Tally:
        if (key := (cut, part, which)) not in self._tallies:
            entries = self.entries(cut, part, first_ask=which == "first")
            if which == "uncached":
                entries = (entry for entry in entries if not entry.warmed)
            self._tallies[key] = tally_of(entries)
        return self._tallies[key]

    def count(self, rate: str) -> Count:
        """Count a rate over the whole audit, whichever trials its contract takes."""
        return self.sample.count(rate, self.tally(rate))

    def tally(self, rate: str) -> Tally:
        """Tally the whole audit for a rate. Hits on the audit's own replays are left out."""
        first = rate == CACHE_HIT_RATE and self.terms.warms_cache
        return self.tally_since(self.cut(Scope(rate)), None, "first" if first else "latest")

    def tally_for(self, contract: Contract) -> Tally:
        which: Which = "first" if contract.first_ask else "latest"
        return self.tally_since(self.cut(contract.scope), contract.slice, which)

    def count_for(self, contract: Contract, cut: Place | None) -> Count:
        tally = self.tally_since(cut, contract.slice, "first" if contract.first_ask else "latest")
        uncached = (
            self.tally_since(cut, contract.slice, "uncached") if self.terms.guards_cache else None
        )
        return self.sample.count_for(contract, tally, uncached)

    def count_uncached(self, contract: Contract, cut: Place | None) -> Count:
        return self.sample.count_for(contract, self.tally_since(cut, contract.slice, "uncached"))

    def counts(self) -> dict[Scope, Count]:
        """Count each rate, and each contract's slice."""
        whole = {Scope(rate): self.count(rate) for rate in self.terms.rates}
        return whole | {c.scope: self.count_for(c, self.cut(c.scope)) for c in self.terms.contracts}

    def draw(
        self, cut: Place | None, is_wanted: Callable[[Outcome], bool], chance: random.Random
    ) -> Iterator[Entry]:
        """Yield the entries that have some outcomes, in a random order."""
        among = sorted(each for each in self.entries(cut) if is_wanted(each.outcome))
        return (among[at] for at in shuffled(len(among), chance))

    def has_left(self, key: int) -> bool:
        """Say whether what was asked under this key has been edited, or is no longer asked."""
        return False

    def bad_marks(self, rate: str) -> int:
        """Count the stored marks that go against a rate, even if their answers have changed."""
        return 0

    def rows(self) -> list[RowStanding]:
        """Say how each must-pass row stands."""
        return stand_rows(self.terms.must_pass, {k: e.outcome for k, e in self.must_pass.items()})

    def latest(self, last_run: RunSummary | None) -> Latest:
        """Tally enough of the newest entries to tell a mute target, where that run can't itself."""
        parts: set[Slice | None] = {each.slice for each in self.terms.contracts if each.slice}
        if last_run is None or last_run.answerable < MUTE_MIN_QUERIES:
            parts.add(None)
        return {part: self._newest(part) for part in parts}

    @cached_property
    def _first_asks(self) -> dict[Slice | None, list[Entry]]:
        return _by_slice(e for e in self._read_first_asks() if e.key not in self.terms.must_pass)

    def _newest(self, part: Slice | None) -> Tally:
        tally: Counter[Outcome] = Counter()
        answerable = 0
        for entry in self.newest(part):
            tally[entry.outcome] += 1
            _, replied, failed, *_ = count_declines({entry.outcome: 1})
            # The last run shows the whole audit's errors, but too few of a slice's.
            answerable += replied + (failed if part else 0)
            if answerable == MUTE_MIN_QUERIES:
                break
        return tally


def tally_of(entries: Iterable[Entry]) -> Tally:
    return Counter(map(attrgetter("outcome"), entries))


def _by_slice(entries: Iterable[Entry]) -> dict[Slice | None, list[Entry]]:
    found: dict[Slice | None, list[Entry]] = defaultdict(list)
    found[None] = list(entries)
    for entry in found[None]:
        for part in entry.slices:
            found[part].append(entry)
    return found
