"""Tells a recovery from a fault that has gone out of sight, or was never there.

A target that fails or declines where it was wrong would otherwise seem mended. So an incident
remembers the shares of failures and declines at its opening, and a sample of the bad queries.

- A rise in failures counts as bad, but only up to the share of those queries that has yet to be
  seen right. Failures that were there before, or that strike other queries, don't keep it open.
- Under a `max` on wrong answers, a clear rise in declines counts as wrong. If a contract on
  declining holds all the same, the incident closes, but not as recovered.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from auditor.contracts.contract import Contract
from auditor.contracts.rates import FALSIFICATION_RATE, Count, Tally, count, count_declines
from auditor.contracts.unsure import Share, is_above

_MOST_QUERIES_KEPT = 200
_CLEARLY = 0.99


class Fault(NamedTuple):
    """What was wrong when an incident opened, and how much was out of sight then."""

    usual_failed: float
    usual_declined: Share
    queries: Sequence[int]
    """The keys of a sample of the queries that went badly, less those seen to go well since."""
    share_each: float
    """The share of all queries that each of them stands for."""
    judged: Share | None = None
    """The bad answers, by the judge's or the check's own verdicts."""
    counted: float = 0
    """Their share as people's marks had it."""
    bad_marks: tuple[int, int] = (0, 0)
    """How many marks went against the contract, and how many of those were on current answers."""
    setup: int = 0

    @classmethod
    def of(cls, contract: Contract, window: Tally, bad: Sequence[int], among: int) -> "Fault":
        """Describe a fault, from the whole window and the keys of the bad queries `among` some."""
        _, n, failed, *_ = count(contract.rate, window)
        kept = sorted(bad)[:_MOST_QUERIES_KEPT]  # Keys are hashes, so these are a fair sample.
        share_each = len(bad) / among / len(kept) if kept else 0
        return cls(failed / max(n + failed, 1), count_declines(window)[:2], kept, share_each)

    def after(self, gone_well: Collection[int]) -> "Fault":
        return self._replace(queries=[key for key in self.queries if key not in gone_well])

    def is_corrected(self, most: float, judged: Share, counted: float, edited: int) -> bool:
        """Say whether people's marks and fixes brought the bad answers to `most`, not the target.

        `judged` and `counted` are today's, and `edited` of its queries have left the hold-out.
        """
        k, n = min(judged[0] + round(edited * self.share_each * judged[1]), judged[1]), judged[1]
        before = self.judged or (k, n)
        then, now = before[0] / before[1], k / n
        cleared_then, cleared_now = then - self.counted if self.judged else 0, now - counted
        if now - cleared_then <= most or cleared_now <= cleared_then:
            return False
        # It took both if the target is clearly better, and was past its bound even by these marks.
        return then - cleared_now <= most or not is_above(before, (k, n), _CLEARLY)

    @property
    def rests_on_marks(self) -> bool:
        """Whether marks made it worse than the judge did."""
        return bool(self.bad_marks[0]) and self.counted > (
            self.judged[0] / self.judged[1] if self.judged else 0
        )

    def has_lost_its_marks(self, stored: int, current: int) -> bool:
        """Say whether those marks were taken back or outweighed, while their answers stayed."""
        return stored < self.bad_marks[0] or 0 < self.bad_marks[1] <= current

    def behind_failures(self, counted: Count) -> float:
        """Return the share that new failures may hide: no more than has yet to be seen mended."""
        rise = counted.failed / max(counted.n + counted.failed, 1) - self.usual_failed
        return max(0, min(rise, len(self.queries) * self.share_each))

    def behind_declines(self, contract: Contract, tally: Tally) -> float:
        """Return the share by which declines have clearly risen, if that flatters the contract."""
        now, usual = count_declines(tally)[:2], self.usual_declined
        flatters = (contract.rate, contract.bound) == (FALSIFICATION_RATE, "max")
        if not (flatters and is_above(now, usual, _CLEARLY)):
            return 0
        return now[0] / now[1] - usual[0] / usual[1]
