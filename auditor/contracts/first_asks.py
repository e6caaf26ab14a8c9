"""Counts each rate on first asks, beside the latest answers to the same queries."""

from collections import Counter
from dataclasses import dataclass, field

from auditor.contracts.rates import ERROR_RATE, Count, Unseen, count, observe, rate_named
from auditor.model import Outcome
from auditor.stats.differences import mcnemar

# Far under the usual 0.05, as it is looked at for four rates after every run.
_INFLATED_BELOW_P = 0.001


@dataclass
class FirstAsks:
    pairs: Counter[tuple[Outcome, Outcome]] = field(default_factory=Counter)
    """Each query's first outcome and its latest, which are one if it has been asked once."""
    replayed: int = 0
    erred: int = 0
    """The queries whose very first trial got no reply."""

    def first(self, rate: str) -> Count:
        return Count(self.erred, self.pairs.total()) if rate == ERROR_RATE else self._count(rate, 0)

    def latest(self, rate: str) -> Count:
        return self._count(rate, 1)

    def is_inflated(self, rate: str) -> bool:
        """Say whether more replays turned out better than worse, by more than chance explains."""
        if rate == ERROR_RATE:
            return False
        became: Counter[bool | Unseen] = Counter()
        for (first, latest), queries in self.pairs.items():
            before, after = observe(rate, first), observe(rate, latest)
            if {before, after} == {True, False}:
                became[after] += queries
        bad = rate_named(rate).event_is_bad
        better, worse = became[not bad], became[bad]
        return better > worse and mcnemar(better, worse) < _INFLATED_BELOW_P

    def _count(self, rate: str, side: int) -> Count:
        tally: Counter[Outcome] = Counter()
        for pair, queries in self.pairs.items():
            tally[pair[side]] += queries
        return count(rate, tally)
