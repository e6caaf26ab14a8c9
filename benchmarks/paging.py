"""False pages and delays of the product's paging code, beside simpler rules and a lower limit.

A simulated target is asked 100 queries every 5 minutes. Unless a table says otherwise, each
answer is bad independently of the others. Figures are means, with their standard errors.

A regression follows a healthy month and begins with a run, so no delay is under 100 trials. The
lower limit is a CUSUM that is told the new rate, and is calibrated to one false page in 30 days.
"""

import argparse
import math
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import islice
from statistics import fmean, stdev
from typing import NamedTuple, TypeVar

import numpy as np

from auditor.contracts.contract import Contract
from auditor.contracts.paging import MAX_DOUBTS, Move, Rule
from auditor.contracts.rates import FALSIFICATION_RATE
from auditor.monitor.notices import figures
from auditor.studies.plan.simulation import Trials
from benchmarks.monitored import Monitored, Target
from benchmarks.paging_rules import (
    POOL,
    RUNS_PER_DAY,
    RUNS_PER_MONTH,
    SAMPLE,
    TRIALS_PER_MONTH,
    Failing,
    InformedCusum,
    Pager,
    Posterior,
    Product,
    RawRate,
)

CONTRACT = Contract(FALSIFICATION_RATE, "max", 0.05)
HEALTHY = 0.02
REGRESSIONS = (0.075, 0.1, 0.2)
OTHER_REGRESSIONS = {0.05: (0.06, 0.15, 0.5), 0.01: (0.02, 0.04), 0.25: (0.33, 0.5)}
"""By threshold. The healthy rate is always 0.4 times the threshold."""
BUDGET = Rule(budget_trials=TRIALS_PER_MONTH)
RULES = {"No budget": Rule(), "`false_page_every: 30d`": BUDGET}
MAX_FALSE_PAGES = 1
MAX_DELAY_RATIO = 1.3
FAILING = (0.075, 0.1, 0.12, 0.2, 0.5)
STEADY = {
    "1% fail": Target(failing=0.01),
    "4% fail": Target(failing=0.04),
    "7% fail": Target(failing=0.07),
    "20% fail": Target(failing=0.2),
    "The same 12% fail": Target(failing=0.12, is_fixed=True),
    "1% of runs are down": Target(down=0.01),
    "20% of runs are down": Target(down=0.2),
    "67% of runs are down": Target(down=0.67),
    "20% wrong": Target(wrong=0.2),
}

P = TypeVar("P", bound=Pager)


class Mean(NamedTuple):
    value: float
    error: float

    @classmethod
    def of(cls, values: Sequence[float]) -> "Mean":
        return cls(fmean(values), stdev(values) / math.sqrt(len(values)))

    def __format__(self, spec: str) -> str:
        spec = spec or (",.2f" if self.value < 10 else ",.0f")
        return f"{self.value:{spec}} ± {self.error:{spec}}"


def varying(rate: float, *seed: int) -> Iterator[Trials]:
    """The runs of a target whose answers vary between asks."""
    rng = np.random.default_rng([round(rate * 10_000), *seed])
    while True:
        yield rng.random(SAMPLE) < rate


def fixed(rate: float, seed: int) -> Iterator[Trials]:
    """The runs of a target that always gets the same queries of the pool wrong."""
    rng = np.random.default_rng(seed)
    while True:
        yield from (rng.permutation(POOL) < round(rate * POOL)).reshape(-1, SAMPLE)


def play(pager: Pager, runs: Iterator[Trials], count: int) -> int:
    """Feeds `count` runs, and returns the pages."""
    pages = 0
    for bad in islice(runs, count):
        was_open = pager.is_open
        pager.end_run(bad)
        pages += pager.is_open and not was_open
    return pages


def pages_per_month(pager: Pager, runs: Iterator[Trials], months: int) -> Mean:
    return Mean.of([play(pager, runs, RUNS_PER_MONTH) for _ in range(months)])


def first_months(make: Callable[[], Pager], runs: Iterator[Trials], months: int) -> Mean:
    """Each month is a new audit's, so that the months are independent and have a first pass."""
    return Mean.of([play(make(), runs, RUNS_PER_MONTH) for _ in range(months)])


def changes(
    pager: P, before: float, after: float, repeats: int, seed: int
) -> Iterator[tuple[int, P]]:
    """The trials from a change of rate until the incident opens or closes, and the pager then.

    The pager goes on at the old rate, and a copy meets the new one every few runs. Given one
    seed, all rules meet the same trials after the change, which makes their ratios precise.
    """
    history = varying(before, seed)
    for repeat in range(repeats):
        play(pager, history, 3)
        while pager.is_open != (before > after):
            play(pager, history, 1)
        copy, runs, trials = deepcopy(pager), varying(after, seed, repeat + 1), 0
        while copy.is_open == pager.is_open:
            copy.end_run(next(runs))
            trials += SAMPLE
        yield trials, copy


def delays(pager: Pager, before: float, after: float, repeats: int, seed: int) -> list[int]:
    return [trials for trials, _ in changes(pager, before, after, repeats, seed)]


def aged(pager: P, rate: float, runs: int, seed: int) -> P:
    play(pager, varying(rate, seed, 0, 1), runs)
    return pager


def informed(threshold: float, rate: float, months: int, seed: int) -> InformedCusum:
    cusum = InformedCusum(threshold, rate)
    cusum.calibrate(months, np.random.default_rng(seed))
    return cusum


def ratio(ours: Sequence[int], limit: Sequence[int]) -> Mean:
    """Of paired delays. The error leaves out that of the CUSUM's calibration, about 1%."""
    value = fmean(ours) / fmean(limit)
    residuals = [a - value * b for a, b in zip(ours, limit, strict=True)]
    return Mean(value, Mean.of(residuals).error / fmean(limit))


def row(*cells: object) -> None:
    print("|", " | ".join(map(format, cells)), "|", flush=True)


def header(title: str, *cells: str) -> None:
    print(f"\n{title}\n")
    row(*cells)
    print("|---" * len(cells) + "|")


def compare_rules(months: int, repeats: int, seed: int) -> Mean:
    """Returns the false pages per month under a budget."""
    header(
        "False pages per 30 days; trials to page after 30 days at 2%; to close after a day at 20%",
        *("Rule", "False at 5%", "False at 4.5%"),
        *(f"To {rate:.1%}" for rate in REGRESSIONS),
        "Close at 2%",
    )
    rules: dict[str, tuple[Callable[[], Pager], int]] = {
        "Each run's raw rate": (partial(RawRate, CONTRACT), repeats),
        "Posterior on all history": (partial(Posterior, CONTRACT, None), 8),
        "Posterior on the last 1,000": (partial(Posterior, CONTRACT, 10), repeats),
        **{name: (partial(Product, CONTRACT, rule), repeats) for name, rule in RULES.items()},
    }
    for name, (make, count) in rules.items():
        false_pages = first_months(make, varying(0.05, seed), months)
        healthy = aged(make(), HEALTHY, RUNS_PER_MONTH, seed)
        broken = aged(make(), 0.2, RUNS_PER_DAY, seed)
        row(
            name,
            false_pages,
            first_months(make, varying(0.045, seed), max(months // 4, 2)),
            *(Mean.of(delays(deepcopy(healthy), HEALTHY, to, count, seed)) for to in REGRESSIONS),
            Mean.of(delays(broken, 0.2, HEALTHY, count, seed)),
        )
    return false_pages


def compare_with_limit(months: int, repeats: int, seed: int) -> float:
    """Returns the largest ratio of delays."""
    header(
        "Trials to page at one false page per 30 days, and how often the interval holds the rate",
        *("Threshold", "Regression", "auditor", "Informed CUSUM", "Ratio", "Interval holds"),
    )
    ratios = []
    for threshold, rates in OTHER_REGRESSIONS.items():
        contract, healthy = Contract(FALSIFICATION_RATE, "max", threshold), 0.4 * threshold
        for rate in sorted(rates + (REGRESSIONS if contract == CONTRACT else ())):
            pager = aged(Product(contract, BUDGET), healthy, RUNS_PER_DAY, seed)
            ours, held = [], []
            for trials, paged in changes(pager, healthy, rate, repeats, seed):
                low, high = figures("", contract, paged.window(paged.watch.cut))["interval"]
                ours.append(trials)
                held.append(100 * (low <= rate <= high))
            cusum = informed(threshold, rate, 4 * months, seed)
            limit = delays(cusum, healthy, rate, repeats, seed)
            ratios.append(ratio(ours, limit))
            row(
                f"{threshold:.0%}",
                f"{healthy:.1%} to {rate:.1%}",
                *(Mean.of(ours), Mean.of(limit), ratios[-1], f"{Mean.of(held)}%"),
            )
    return max(ratios).value


def compare_failures(months: int, repeats: int, seed: int) -> float:
    """Returns the largest ratio of delays."""
    header(
        "Trials to page on failures, with no contract on them (pool of 1,000)",
        *("Failures", "auditor", "Informed CUSUM", "Ratio"),
    )
    ratios = []
    for rate in FAILING:
        ours = delays(aged(Failing(CONTRACT), 0.01, 30, seed), 0.01, rate, repeats, seed)
        limit = delays(informed(0.05, rate, 4 * months, seed), 0.01, rate, repeats, seed)
        ratios.append(ratio(ours, limit))
        row(f"1% to {rate:.1%}", Mean.of(ours), Mean.of(limit), ratios[-1])
    return max(ratios).value


def steady_pages(target: Target, runs: int, *seed: int) -> int:
    """Counts a new audit's pages, those that tell of a worsening among them."""
    audit = Monitored(CONTRACT, Rule(), pool=1_000, seed=seed)
    return sum(c.transition.move is not Move.CLOSES for _ in range(runs) for c in audit.run(target))


def measure_steady(months: int, seed: int) -> float:
    """Returns the most pages in a month of 1% failures."""
    header("Pages in a new audit's first 30 days (pool of 1,000)", "Target", "Each month")
    found = {}
    for name, target in STEADY.items():
        found[name] = [steady_pages(target, RUNS_PER_MONTH, seed, each) for each in range(months)]
        row(name, ", ".join(map(str, found[name])))
    return max(found["1% fail"])


def measure_limits(months: int, repeats: int, seed: int) -> None:
    header(
        "Near the threshold of 5%: pages per 30 days, and trials to close at 4% (pool of 1,000)",
        *("Rule", "Fixed answers, 5%", "Pool of 1,000, 5.5%", "Close, first", "After flapping"),
    )
    for name, rule in RULES.items():
        first, relapsed = (aged(Product(CONTRACT, rule, 1_000), 0.2, 30, seed) for _ in range(2))
        relapsed.watch = replace(relapsed.watch, doubts=MAX_DOUBTS)
        row(
            name,
            first_months(partial(Product, CONTRACT, rule), fixed(0.05, seed), months),
            pages_per_month(Product(CONTRACT, rule, 1_000), varying(0.055, seed), months),
            *(Mean.of(delays(pager, 0.2, 0.04, repeats, seed)) for pager in (first, relapsed)),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--months", type=int, default=24, help="per figure of false pages at 5%%")
    parser.add_argument("--repeats", type=int, default=400, help="changes of rate per delay")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.months < 2 or options.repeats < 8:
        parser.error("a standard error takes at least 2 months and 8 repeats")
    false_pages = compare_rules(options.months, options.repeats, options.seed)
    worst_ratio = compare_with_limit(options.months, options.repeats, options.seed)
    worst_ratio = max(worst_ratio, compare_failures(options.months, options.repeats, options.seed))
    at_one_percent = measure_steady(max(options.months // 8, 2), options.seed)
    measure_limits(max(options.months // 4, 2), options.repeats // 4, options.seed)
    print(f"\nFalse pages per budget period: {false_pages} (bar: {MAX_FALSE_PAGES})")
    print(f"Largest ratio of delays: {worst_ratio:.2f} (bar: {MAX_DELAY_RATIO})")
    print(f"Pages a month at 1% failures: {at_one_percent} (bar: {MAX_FALSE_PAGES})")
    if max(false_pages.value, at_one_percent) > MAX_FALSE_PAGES or worst_ratio > MAX_DELAY_RATIO:
        raise SystemExit("A bar was missed.")


if __name__ == "__main__":
    main()
