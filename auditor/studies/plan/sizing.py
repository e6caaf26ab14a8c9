"""How many queries it takes a contract to reach a state, if the target's true rate is known.

`Contract` says which counts give the state. Their chances are exact binomial ones.
"""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

from auditor.contracts.contract import Contract, State
from auditor.contracts.rates import Count
from auditor.stats.intervals import Beta

MOST_QUERIES = 10**9

_SPARE = 2
"""Trials to spare, past which rounding to whole trials can't take the chance back under."""
_MOST_STEPS = 300


@dataclass(frozen=True)
class Proof:
    """Sizes a proof of `holding` or `breached`. A trial that speaks for the other is *against*."""

    contract: Contract
    state: State
    true_rate: float

    def chance(self, n: int) -> float:
        """Give the chance that n queries give the state."""
        return self._at_most(self._allowed(n), n)

    def queries_on_average(self) -> int | None:
        """Find the first n at which the expected count, left unrounded, gives the state."""
        n = _first(MOST_QUERIES, lambda n: self._shows(cast(int, n * self._against), n))
        return n if n <= MOST_QUERIES else None

    def queries_for(self, power: float) -> int | None:
        """Find an n from which the chance stays at or above `power`.

        The chance is a saw-tooth in n, so this starts where it is safely above, and walks down. It
        finds the least such n, unless the teeth are so fine that it stops a little short of it.
        """

        def is_safe(n: int) -> bool:
            return self._at_most(self._allowed(n) - _SPARE, n) >= power

        n = _first(MOST_QUERIES, is_safe)
        if n > MOST_QUERIES:
            return None
        for _ in range(_MOST_STEPS):
            if self.chance(n - 1) < power:
                break
            n = self._start_of_stretch(n - 1, power)
        return n

    def _start_of_stretch(self, n: int, power: float) -> int:
        """Given that n has the power, find an m such that all from m to n have it too.

        Either bound is true. The one that holds the rarer kind of trial fixed reaches further.
        """
        if self._against <= 0.5:
            against = _first(n, lambda count: self._at_most(count, n) >= power)
            return _first(n, lambda m: m >= against and self._shows(against, m))
        needed = n - self._allowed(n)
        least = _first(n, lambda m: self._at_most(m - needed, m) >= power)
        return max(least, self.contract.min_queries)

    @property
    def _events_are_against(self) -> bool:
        return (self.contract.bound == "max") == (self.state is State.HOLDING)

    @property
    def _against(self) -> float:
        return self.true_rate if self._events_are_against else 1 - self.true_rate

    def _shows(self, against: int, n: int) -> bool:
        count = Count(against if self._events_are_against else n - against, n)
        holding = self.state is State.HOLDING
        return self.contract.is_holding(count) if holding else self.contract.is_breached(count)

    def _allowed(self, n: int) -> int:
        """Find the most trials of n that may be against; -1 if even none is too many."""
        return _first(n, lambda against: not self._shows(against, n)) - 1

    def _at_most(self, against: int, n: int) -> float:
        """Give the binomial chance that at most so many of n trials are against."""
        if not 0 <= against < n:
            return float(against >= n)
        return Beta(against + 1, n - against).chance_above(self._against)


def _first(most: int, is_enough: Callable[[int], bool]) -> int:
    """Find the first number from 0 to `most` that is enough, or `most` + 1 if none is."""
    return bisect_left(range(most + 1), True, key=is_enough)
