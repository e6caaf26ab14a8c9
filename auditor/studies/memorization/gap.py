"""What the gap in `correct_rate` between exposed and reserved queries says.

It assumes that rows are independent, and were edited without regard to how the target did. A
finding speaks only for the imports that still had a reserve.
"""

from enum import StrEnum
from typing import NamedTuple

from auditor.contracts.rates import NO_TRIALS, Count
from auditor.stats.differences import fisher, newcombe
from auditor.stats.intervals import Interval
from auditor.stats.percent import setting_percent


class Finding(StrEnum):
    MEMORIZING = "memorizing"
    UNDECIDED = "undecided"
    GENERALIZING = "generalizing"


class Gap(NamedTuple):
    """The target's `correct_rate` on exposed queries, less that on reserved ones."""

    exposed: Count
    reserved: Count
    margin: float
    level: float
    others: Count = NO_TRIALS
    """The window's trials of rows that no reserved query was imported with."""

    @property
    def difference(self) -> float | None:
        if not (self.exposed.n and self.reserved.n):
            return None
        return self.exposed.k / self.exposed.n - self.reserved.k / self.reserved.n

    @property
    def interval(self) -> Interval | None:
        if self.difference is None:
            return None
        return newcombe(self.reserved[:2], self.exposed[:2], self.level)

    def decide(self) -> tuple[Finding, str]:
        """Say whether the gap shows memorizing or rules it out, and give the reason."""
        if (interval := self.interval) is None:
            return Finding.UNDECIDED, "On one side no answer could be judged."
        low, high = (f"{end * 100:+.1f}" for end in interval)
        found = f"The gap's {setting_percent(self.level)} interval, {low} to {high} points,"
        margin = f"{self.margin * 100:g} points"
        if interval[0] > 0:
            # With unequal sides, the interval alone accuses up to 3.3% of honest targets.
            if fisher(self.reserved[:2], self.exposed[:2]) > (1 - self.level) / 2:
                return Finding.UNDECIDED, (
                    f"{found} lies above 0, but too narrowly for an exact test to agree. It takes "
                    "more reserved queries."
                )
            return Finding.MEMORIZING, (
                f"{found} lies above 0: the target does better on queries that it has been sent "
                "before, so the audit's rates flatter it."
            )
        if interval[1] > self.margin:
            return Finding.UNDECIDED, (
                f"{found} allows both no gap and one above {margin}. It takes more reserved "
                "queries, or a wider margin."
            )
        # A target that fails on just the queries that it doesn't know must not pass for honest.
        (k, n, failed, *_), reserved = self.exposed, self.reserved
        at_worst = (reserved.k, reserved.n + reserved.failed), (k + failed, n + failed)
        if newcombe(*at_worst, self.level)[1] > self.margin:
            return Finding.UNDECIDED, (
                f"{found} rules out a gap above {margin}, but not if the "
                f"{failed + reserved.failed:,} trials that failed had gone badly."
            )
        cleared = f"{found} rules out a gap above {margin}"
        if not self.others.n:
            return Finding.GENERALIZING, f"{cleared}."
        others = f"{self.others.n:,} other rows, whose imports had no reserve to compare with"
        if newcombe(reserved[:2], self.others[:2], self.level)[0] > 0:
            return Finding.UNDECIDED, (
                f"{cleared}. But the target does better on {others}: they are easier, or "
                "memorized. Replace them to be sure."
            )
        return Finding.GENERALIZING, f"{cleared}. That leaves out {others}."
