"""Defines a bound on a rate, and decides what a count says about it."""

from bisect import bisect_left
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from auditor.contracts.rates import CACHE_HIT_RATE, ERROR_RATE, FAILURES, Count, check_of, is_graded
from auditor.model import Scope, Slice
from auditor.stats.correction import Mixture
from auditor.stats.intervals import Beta, Interval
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
    corrected: bool = True
    """It follows the corrected rate, once there are enough marks."""
    among: int = 1
    """How many slices it is one of. They share one chance of reading breached by mistake."""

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

    @property
    def is_correctable(self) -> bool:
        """Whether it will follow the corrected rate once there are enough marks."""
        return self.corrected and is_graded(self.rate) and not (self.slice or self.first_ask)

    @property
    def is_about_answers(self) -> bool:
        """Whether it counts the latest answers, for which a cache may stand in."""
        return not self.first_ask and self.rate not in (CACHE_HIT_RATE, ERROR_RATE, FAILURES)

    def follows_marks(self, count: Count) -> bool:
        """Say whether the corrected rate decides, in place of the verdicts as they stand."""
        return bool(self.corrected and count.corrected and count.corrected.in_force)

    def at_best(self, count: Count) -> Count:
        """Return the count as it would be if every unsure answer were good."""
        return Count(count.k + count.unsure * (self.bound == "min"), count.n, count.failed)

    def at_worst(self, count: Count) -> Count:
        """Return the count as it would be if every unsure answer and failed trial were bad."""
        bad = (count.unsure + count.failed) * (self.bound == "max")
        return Count(count.k + bad, count.n + count.failed)

    def estimate(self, count: Count) -> Count:
        """Return the count that the corrected rate suggests, if the contract follows that."""
        if count.corrected and self.follows_marks(count):
            return Count(round(count.corrected.k), count.n, count.failed)
        return count

    def interval(self, count: Count, *, with_failed: bool = False) -> Interval:
        """Return the interval that decides. Its ends take unsure answers each their own way."""
        failed = count.failed * with_failed
        n, more = count.n + failed, failed * (self.bound == "max")
        if count.corrected and self.follows_marks(count):
            return count.corrected.interval(n, self.level, self.prior, more)
        # Any one slice can breach an audit, while it takes all of them to hold.
        levels = self.level, 1 - (1 - self.level) / self.among
        low_level, high_level = levels[::-1] if self.bound == "max" else levels
        low, high = self.prior.after(count.k + more, n).interval(low_level)
        if count.unsure or self.among > 1:
            _, high = self.prior.after(count.k + more + count.unsure, n).interval(high_level)
        return low, high

    def breach_probability(self, count: Count) -> float | None:
        """Return the chance that the rate is past its bound, if every unsure answer is good."""
        if count.n == 0:
            return None
        if count.corrected and self.follows_marks(count):
            counts = count.corrected.fewest if self.bound == "max" else count.corrected.most
            below = Mixture(counts, count.n, self.prior).chance_below(self.threshold)
            return 1 - below if self.bound == "max" else below
        posterior = self.prior.after(self.at_best(count).k, count.n)
        chance = posterior.chance_above if self.bound == "max" else posterior.chance_below
        return chance(self.threshold)

    def is_breached(self, count: Count) -> bool:
        return count.n >= self.min_queries and not any(
            map(
                self.allows, (self.at_best(self.estimate(count)).k / count.n, *self.interval(count))
            )
        )

    def is_holding(self, count: Count) -> bool:
        return count.n >= self.min_queries and all(
            map(self.allows, self.interval(count, with_failed=True))
        )

    def is_decided(self, count: Count) -> bool:
        return self.is_breached(count) or self.is_holding(count)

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
        low, high = (percent(end, beside=self.threshold) for end in self.interval(count))
        corrected = self.follows_marks(count)
        interval = (
            f"{'corrected ' * corrected}{setting_percent(self.level)} interval, {low} to {high},"
        )
        unsure = 0 if corrected else count.unsure
        whatever = f", even allowing for {unsure:,} unsure" if unsure else ""
        threshold = setting_percent(self.threshold)
        good, bad = ("under", "over") if self.bound == "max" else ("over", "under")
        if self.is_breached(count):
            return State.BREACHED, f"The whole {interval} is {bad} {threshold}{whatever}."
        if self.is_holding(count):
            return State.HOLDING, f"The whole {interval} is {good} {threshold}{whatever}."
        if self.is_holding(count._replace(failed=0)):
            return State.UNDECIDED, (
                f"Too many errors: the {count.n:,} queries that counted would hold, "
                f"but not if the {count.failed:,} that failed had gone badly."
            )
        if self.allows(count.k / count.n) and count.n < (needed := self.queries_needed()):
            return State.UNDECIDED, (
                f"Too few queries: {count.n:,} counted, "
                f"and even a flawless target needs {needed:,} to hold."
            )
        if unsure:
            fewest, most = (percent(k / count.n) for k in (count.k, count.k + unsure))
            who = "check" if check_of(self.rate) else "judge"
            return State.UNDECIDED, (
                f"The {who} is unsure of {unsure:,} of {count.n:,} answers, which puts the rate at "
                f"{fewest} to {most}. With room for them, the {interval} includes {threshold}."
            )
        chance = percent(self.breach_probability(count) or 0.0)
        return State.UNDECIDED, (
            f"Too close to call: the {interval} leaves a {chance} chance that the rate is "
            f"{bad} {threshold}.{'' if corrected else ' More distinct queries would narrow it.'}"
        )
