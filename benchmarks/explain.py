"""How often `explain` splits within a run of where a regression began, in seeded simulations.

A simulated target is asked 100 of 1,000 queries a run, under `max: 0.05`. It is 2% wrong for 9 to
40 runs and then gets worse, and the product's paging code says when it pages.

A history ends at its page. For the detector's own figure, a page with no change point is a miss.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from auditor.contracts.contract import Contract
from auditor.contracts.paging import Rule
from auditor.contracts.rates import FALSIFICATION_RATE
from auditor.model import Place
from auditor.stats.mixes import Served, version_changes
from auditor.studies.explain.locate import Mark, locate
from benchmarks.paging_rules import SAMPLE, Product

POOL, HEALTHY = 1_000, 0.02
_UNRELATED_RUNS = 5


class Case(NamedTuple):
    rate: float
    version: str = "none"
    """`none`, `new` with the regression, or `unrelated`: five runs before or after it."""
    fixed: bool = False
    """Whether a version always gets the same queries wrong."""
    ramp_runs: int = 1
    """How long the bad build takes to get all the traffic."""


class Result(NamedTuple):
    """Shares of the histories."""

    detector: float
    """The paging detector's change point was within a run."""
    explain: float
    by_version: float


CASES = [
    Case(rate, version, fixed, ramp_runs)
    for rate, ramp_runs in ((0.07, 1), (0.1, 1), (0.3, 1), (0.2, 10))
    for version, fixed in (("none", False), ("none", True), ("new", False), ("unrelated", False))
]


def _runs(case: Case, start: int, rng: np.random.Generator) -> Iterator[list[Mark]]:
    hardness = rng.permutation(POOL) / POOL
    renamed_at = start + rng.choice([-_UNRELATED_RUNS, _UNRELATED_RUNS])
    for run in count():
        if not (offset := run * SAMPLE % POOL):
            order = rng.permutation(POOL)
        queries = order[offset : offset + SAMPLE]
        is_new = rng.random(SAMPLE) < (run - start + 1) / case.ramp_runs
        luck = hardness[queries] if case.fixed else rng.random(SAMPLE)
        is_bad = luck < np.where(is_new, case.rate, HEALTHY)
        if case.version != "new":
            is_new = np.full(SAMPLE, case.version == "unrelated" and run >= renamed_at)
        yield [
            Mark(Place(run, position), query, bad, "v2" if new else "v1")
            for position, (query, bad, new) in enumerate(
                zip(queries.tolist(), is_bad.tolist(), is_new.tolist(), strict=True)
            )
        ]


def _history(case: Case, seed: int) -> tuple[bool, bool, bool]:
    rng = np.random.default_rng(seed)
    start = int(rng.integers(9, 41))
    pager = Product(Contract(FALSIFICATION_RATE, "max", 0.05), Rule(), POOL)
    marks, served = [], []
    for run, own in enumerate(_runs(case, start, rng)):
        marks += own
        replies = Counter(mark.version or "" for mark in own)
        served.append(Served(run, replies, dict.fromkeys(replies, run)))
        pager.end_run(np.array([mark.is_bad for mark in own]))
        if pager.is_open:
            break
    cut, rise = pager.watch.cut, locate(marks, version_changes(served))
    return (
        bool(cut and abs(cut.run - start) <= 1),
        bool(rise and abs(rise.place.run - start) <= 1),
        bool(rise and rise.by_version),
    )


def simulate(case: Case, histories: int) -> Result:
    return Result(*np.mean([_history(case, seed) for seed in range(histories)], axis=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--histories", type=int, default=200, help="for each row")
    histories = parser.parse_args().histories
    print("| From 2% to | Version | Answers | Detector | `explain` | Dated by version |")
    print("|---|---|---|---|---|---|")
    for case in CASES:
        rise = f"{case.rate:.0%}" + f" over {case.ramp_runs} runs" * (case.ramp_runs > 1)
        shares = " | ".join(f"{each:.0%}" for each in simulate(case, histories))
        print(f"| {rise} | {case.version} | {'fixed' if case.fixed else 'vary'} | {shares} |")


if __name__ == "__main__":
    main()
