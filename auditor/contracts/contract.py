"""Defines a bound on a rate, and decides what a count says about it."""

from bisect import bisect_left
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from auditor.contracts.rates import Count
from auditor.model import Scope, Slice
from auditor.stats.intervals import Beta
from auditor.stats.percent import percent, setting_percent

DEFAULT_LEVEL = 0.95
DEFAULT_PRIOR = Beta(1, 1)
DEFAULT_MIN_QUERIES = 30


class State(StrEnum):
    """How a contract or an audit stands. The members are in order, worst first."""

    BREACHED = "breached"
    BLIND = "blind"
    UNDECIDED = "undecided"
    HOLDING = "holding"

    @property
    def rank(self) -> int:
        return list(State).index(self)


@dataclass(frozen=True)
class Contract:
    rate: str
    bound: Literal["max", "min"]
    threshold: float
    level: float = DEFAULT_LEVEL
    prior: Beta = DEFAULT_PRIOR
    min_queries: int = DEFAULT_MIN_QUERIES
    slice: Slice | None = None
    first_ask: bool = False
    """It counts each query's first reply, in place of its latest trial."""

    @property
    def scope(self) -> Scope:
        column, value = self.slice or (None, None)
        return Scope(self.rate, value, column)

    def __str__(self) -> str:
        """Describe the contract, in words that are the same for each of its slices."""
        side = "most" if self.bound == "max" else "least"
        by = f" by {self.slice.column}" if self.slice else ""
        which = " on first asks" if self.first_ask else ""
        return f"{self.rate}{which} at {side} {setting_percent(self.threshold)}{by}"

    def allows(self, share: float) -> bool:
        return share <= self.threshold if self.bound == "max" else share >= self.threshold

    def at_worst(self, count: Count) -> Count:
        """Return the count as it would be had every failed trial gone badly."""
        return Count(count.k + (count.failed if self.bound == "max" else 0), count.n + count.failed)

    def breach_probability(self, count: Count) -> float | None:
        if count.n == 0:
            return None
        posterior = self.prior.after(count.k, count.n)
        chance = posterior.chance_above if self.bound == "max" else posterior.chance_below
        return chance(self.threshold)

    def is_breached(self, count: Count) -> bool:
        return count.n >= self.min_queries and not any(
            map(self.allows, (count.k / count.n, *self._interval(count)))
        )

    def is_holding(self, count: Count) -> bool:
        return count.n >= self.min_queries and all(
            map(self.allows, self._interval(self.at_worst(count)))
        )

    def queries_needed(self) -> int:
        """Return how many queries it takes a flawless target to hold."""

        def holds(n: int) -> bool:
            return self.is_holding(Count(0 if self.bound == "max" else n, n))

        return bisect_left(range(2**48), True, key=holds)

    def decide(self, count: Count) -> tuple[State, str]:
        """Return the state that a count supports, and the reason in plain words."""
        if count.n < self.min_queries:
            failed = f", and {count.failed:,} more failed" if count.failed else ""
            return State.UNDECIDED, (
                f"Too few queries: {count.n:,} counted{failed}. It takes {self.min_queries:,} "
                f"to decide, and {self.queries_needed():,} for a flawless target to hold."
                + (" Only new rows bring more first asks." if self.first_ask else "")
            )
        low, high = (percent(end, beside=self.threshold) for end in self._interval(count))
        interval = f"{setting_percent(self.level)} interval, {low} to {high},"
        threshold = setting_percent(self.threshold)
        good, bad = ("under", "over") if self.bound == "max" else ("over", "under")
        if self.is_breached(count):
            return State.BREACHED, f"The whole {interval} is {bad} {threshold}."
        if self.is_holding(count):
            return State.HOLDING, f"The whole {interval} is {good} {threshold}."
        if self.is_holding(Count(count.k, count.n)):
            return State.UNDECIDED, (
                f"Too many errors: the {count.n:,} queries that counted would hold, "
                f"but not if the {count.failed:,} that failed had gone badly."
            )
        if self.allows(count.k / count.n) and count.n < (needed := self.queries_needed()):
            return State.UNDECIDED, (
                f"Too few queries: {count.n:,} counted, "
                f"and even a flawless target needs {needed:,} to hold."
            )
        chance = percent(self.breach_probability(count) or 0.0)
        return State.UNDECIDED, (
            f"Too close to call: the {interval} leaves a {chance} chance that the rate is "
            f"{bad} {threshold}. More distinct queries would narrow it."
        )

    def _interval(self, count: Count) -> tuple[float, float]:
        return self.prior.after(count.k, count.n).interval(self.level)
