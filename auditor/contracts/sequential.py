"""Wald's sequential test in mixture form, which may be looked at after every trial.

The evidence for one side of a threshold is the mean, over that side's alternatives, of the product
of L (see detector.py). While the true rate is not on that side, the evidence is a supermartingale
that starts at 1, so its chance of ever reaching 2/(1-level) is at most (1-level)/2.
"""

import math
from collections import Counter
from dataclasses import dataclass

from auditor.contracts.contract import Contract, State
from auditor.contracts.detector import LOG_ODDS_DISTANCES
from auditor.contracts.rates import NO_TRIALS, Count, Unseen, add
from auditor.stats.percent import setting_percent

_MOST_LOG = 700  # Past it a float overflows, and the test was decided long before.


def evidence(count: Count, threshold: float, *, above: bool) -> float:
    distances = (distance if above else -distance for distance in LOG_ODDS_DISTANCES)
    logs = [d * count.k - count.n * math.log1p(threshold * math.expm1(d)) for d in distances]
    return sum(math.exp(min(each, _MOST_LOG)) for each in logs) / len(logs)


@dataclass
class SequentialTest:
    """Tests one contract. A breach is final, and `count` stays as it was then.

    Holding stands only while k/n stays within the bound: a run that goes on for another contract
    may see the target break. Taking a decision back adds no error.
    """

    contract: Contract
    count: Count = NO_TRIALS
    state: State = State.UNDECIDED

    @property
    def needed(self) -> float:
        return 2 / (1 - self.contract.level)

    def feed(self, seen: bool | Unseen) -> None:
        """Count the next trial in the order drawn. The order of return may depend on the answer."""
        if self.state is not State.BREACHED and seen is not Unseen.IGNORED:
            self.count = add(self.count, Counter([seen]))
            worst = self.contract.at_worst(self.count)
            if not (self.state is State.HOLDING and self.contract.allows(worst.k / worst.n)):
                self.state = self.state_at(self.count)

    def state_at(self, count: Count) -> State:
        if count.n >= self.contract.min_queries:
            if self._for_breach(count) >= self.needed:
                return State.BREACHED
            if self._for_holding(count) >= self.needed:
                return State.HOLDING
        return State.UNDECIDED

    def decision(self) -> tuple[State, str]:
        contract, count = self.contract, self.count
        good, bad = ("under", "over") if contract.bound == "max" else ("over", "under")
        threshold, counted = setting_percent(contract.threshold), f"{count.k:,} of {count.n:,}"
        if self.state is not State.UNDECIDED:
            side = good if self.state is State.HOLDING else bad
            return (
                self.state,
                f"The sequential test found the rate {side} {threshold}, at {counted}.",
            )
        if count.n < contract.min_queries:
            return contract.decide(count)
        doubtful = {"failed queries": count.failed, "unsure answers": count.unsure}
        failed = " and ".join(f"{n:,} {what}" for what, n in doubtful.items() if n)
        failed = failed and f", with {failed} held against it"
        return self.state, (
            f"The sequential test ran out of queries at {counted}. It needs evidence of "
            f"{self.needed:.3g}, and has {self._for_breach(count):.3g} that the rate is {bad} "
            f"{threshold} and {self._for_holding(count):.3g} that it is {good}{failed}."
        )

    def _for_breach(self, count: Count) -> float:
        best = self.contract.at_best(count)
        found = evidence(best, self.contract.threshold, above=self.contract.bound == "max")
        return found / self.contract.among

    def _for_holding(self, count: Count) -> float:
        worst = self.contract.at_worst(count)
        return evidence(worst, self.contract.threshold, above=self.contract.bound == "min")
