"""Simulates people who mark live answers. `python -m tests.review.marking` prints the figures."""

import random
import sys
from statistics import fmean
from typing import NamedTuple

from auditor.contracts.contract import Contract
from auditor.contracts.paging import Rule
from auditor.contracts.rates import FALSIFICATION_RATE
from auditor.ingest.marks import STRATA, allot, marked_count
from auditor.model import Expectation, Outcome, Verdict
from auditor.review.live import is_settled, would_page
from auditor.settings.live import FALSE_PAGE_EVERY_S
from auditor.settings.units import DAY_S
from auditor.store.live.marks import Mark

RULE = Rule(budget_s=FALSE_PAGE_EVERY_S)


class Traffic(NamedTuple):
    sizes: tuple
    """Of complaints, failed checks and the rest."""
    wrong: tuple
    """The share of each that is wrong."""
    judged_right: int = 0
    """More answers, which the service itself has rightly called correct."""

    @property
    def rate(self):
        wrong = sum(size * share for size, share in zip(self.sizes, self.wrong, strict=True))
        return wrong / (sum(self.sizes) + self.judged_right)

    def marks(self, chance, draws, first_at=0):
        """Marks from draws of these sizes, in the order given. The traffic is without end."""
        marks = []
        for at, size in enumerate(draws, first_at):
            shares = allot(self.sizes, self.sizes, size)
            for stratum in chance.sample(STRATA, size, counts=shares):
                verdict = (
                    Verdict.WRONG if chance.random() < self.wrong[stratum] else Verdict.CORRECT
                )
                marks.append(Mark(len(marks), at, stratum, self.sizes, verdict))
        return marks

    def count(self, marks):
        tally = {
            Outcome(Verdict.CORRECT, Expectation.ANSWER): self.judged_right,
            Outcome(Verdict.UNJUDGED, Expectation.UNKNOWN): sum(self.sizes),
        }
        return marked_count(FALSIFICATION_RATE, tally, marks)


TRAFFIC = {
    "rare complaints, mostly wrong": Traffic((1_000, 2_000, 97_000), (0.8, 0.3, 0.04)),
    "common complaints, mostly wrong": Traffic((20_000, 5_000, 75_000), (0.7, 0.3, 0.03)),
    "only complaints are wrong": Traffic((5_000, 0, 95_000), (0.9, 0, 0)),
    "no complaint is wrong": Traffic((40_000, 10_000, 50_000), (0, 0, 0.3)),
    "no suspects": Traffic((0, 0, 100_000), (0, 0, 0.1)),
    "the service judges the easy 90%": Traffic((200, 0, 9_800), (0.8, 0, 0.5), 90_000),
}


def at(threshold):
    return Contract(FALSIFICATION_RATE, "max", threshold)


def covers(traffic, count):
    low, high = at(0.5).interval(count)
    return low <= traffic.rate <= high


def after(traffic, draws, runs, stop=None):
    """The share of intervals that cover the rate, and the mean estimate, after `stop` marks."""
    chance = random.Random(1)
    counts = [traffic.count(traffic.marks(chance, draws)[:stop]) for _ in range(runs)]
    return fmean(covers(traffic, c) for c in counts), fmean(c.k / c.n for c in counts)


def across_a_change(runs):
    """The mean estimate from a draw before a regression and one after, and the true mean rate."""
    before = Traffic((1_000, 0, 99_000), (0.1, 0, 0.02))
    since = Traffic((20_000, 0, 80_000), (0.9, 0, 0.05))
    chance, estimates = random.Random(3), []
    for _ in range(runs):
        first, second = before.marks(chance, [100]), since.marks(chance, [100], 1)
        estimates.append((count := since.count(first + second)).k / count.n)
    sizes = [before.count(first).n, since.count(second).n]
    return fmean(estimates), fmean([before.rate, since.rate], sizes)


def watched(traffic, threshold, runs, marks=300):
    """Look after every mark, and give three shares of the runs.

    They are those that page, those whose interval covers the rate when people stop at "enough
    marks", and those where it does when they stop at the first state that is decided.
    """
    chance, contract, found = random.Random(2), at(threshold), []
    for _ in range(runs):
        given = traffic.marks(chance, [100] * (marks // 100))
        counts = [traffic.count(given[:n]) for n in range(10, marks + 1)]
        counts = [
            each for each in counts if each.n < traffic.judged_right or not traffic.judged_right
        ]
        decided = [each for each in counts if contract.is_decided(each)]
        settled = [each for each in decided if is_settled(contract, RULE, each, DAY_S)]
        paged = any(would_page(contract, RULE, each, DAY_S) for each in settled)
        found.append((paged, *(covers(traffic, [*s, counts[-1]][0]) for s in (settled, decided))))
    return [fmean(each) for each in zip(*found, strict=True)]


def main(runs):
    print("across a change: estimate {:.2%}, truth {:.2%}".format(*across_a_change(4 * runs)))
    for name, traffic in TRAFFIC.items():
        print(f"{name}: {traffic.rate:.2%} wrong")
        for draws, stop in (([100], None), ([50] * 6, None), ([100], 40), ([100], 8)):
            covered, mean = after(traffic, draws, 4 * runs, stop)
            print(f"  {stop or sum(draws)} marks: covers {covered:.1%}, estimate {mean:.2%}")
        for times, some in ((1, runs), (2, runs // 5), (0.5, runs // 5)):
            paged, settled, decided = watched(traffic, times * traffic.rate, some)
            print(
                f"  threshold {times} x rate: pages {paged:.1%}; covers {settled:.1%} at enough "
                f"marks, {decided:.1%} at the first decided state",
                flush=True,
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
