"""The rules that benchmarks.paging compares: the product's own on a simulated pool, and others."""

import math
from collections import deque
from typing import Protocol

import numpy as np

from auditor.contracts.contract import Contract
from auditor.contracts.paging import Rule
from auditor.contracts.rates import Count
from auditor.studies.plan.simulation import SimulatedAudit, SimulatedHoldout, Trials
from benchmarks.monitored import Monitored

SAMPLE = 100
POOL = 5_000
RUNS_PER_DAY = 24 * 12
RUNS_PER_MONTH = 30 * RUNS_PER_DAY
TRIALS_PER_MONTH = SAMPLE * RUNS_PER_MONTH


class Pager(Protocol):
    is_open: bool

    def end_run(self, bad: Trials, /) -> None: ...


class Product(SimulatedAudit):
    """With a pool of which every query counts, and the default `window`."""

    def __init__(self, contract: Contract, rule: Rule, pool: int = POOL) -> None:
        super().__init__(contract, rule, SimulatedHoldout(pool, SAMPLE, pool, RUNS_PER_MONTH))


class Failing(Monitored):
    """The whole monitor under default settings. A bad trial is one that fails."""

    def __init__(self, contract: Contract) -> None:
        super().__init__(contract, Rule(), pool=1_000, sample=SAMPLE)
        self.is_open = False

    def end_run(self, bad: Trials) -> None:
        self.run_failing(bad.tolist())
        self.is_open = bool(self.paging)


class RawRate:
    def __init__(self, contract: Contract) -> None:
        self.contract = contract
        self.is_open = False

    def end_run(self, bad: Trials) -> None:
        self.is_open = not self.contract.allows(int(np.count_nonzero(bad)) / SAMPLE)


class Posterior:
    """Opens when the last `runs` runs (None: all) are breached, and closes when k/n is within."""

    def __init__(self, contract: Contract, runs: int | None) -> None:
        self.contract, self.runs = contract, runs
        self.is_open = False
        self.recent: deque[int] = deque()
        self.k = self.n = 0

    def end_run(self, bad: Trials) -> None:
        k = int(np.count_nonzero(bad))
        self.k, self.n = self.k + k, self.n + SAMPLE
        if self.runs:
            self.recent.append(k)
            if len(self.recent) > self.runs:
                self.k, self.n = self.k - self.recent.popleft(), self.n - SAMPLE
        self.is_open = not self.contract.allows(self.k / self.n) and (
            self.is_open or self.contract.is_breached(Count(self.k, self.n))
        )


class InformedCusum:
    """A CUSUM that is told the new rate. It looks at each run's end, and restarts after a page."""

    def __init__(self, threshold: float, new_rate: float, limit: float = math.inf) -> None:
        self.if_bad = math.log(new_rate / threshold)
        self.if_good = math.log((1 - new_rate) / (1 - threshold))
        self.threshold, self.limit = threshold, limit
        self.is_open = False
        self.height = 0.0

    def end_run(self, bad: Trials) -> None:
        walk = np.where(bad, self.if_bad, self.if_good).cumsum()
        self.height = float(walk[-1] - min(walk.min(), -self.height))
        self.is_open = self.height >= self.limit
        if self.is_open:
            self.height = 0.0

    def calibrate(self, months: int, rng: np.random.Generator) -> None:
        """Sets the limit that a target at the threshold reaches once a month."""
        peaks = []
        for _ in range(months):
            bad = rng.random(TRIALS_PER_MONTH, dtype=np.float32) < self.threshold
            walk = np.where(bad, self.if_bad, self.if_good).cumsum().reshape(-1, SAMPLE)
            floor = np.minimum.accumulate(np.minimum(walk.min(axis=1), 0))
            # A climb lasts until the walk sets a new low, and pages once if its peak is enough.
            climbs = np.flatnonzero(np.diff(floor, prepend=1))
            peaks.append(np.sort(np.maximum.reduceat(walk[:, -1] - floor, climbs))[-months:])
        self.limit = float(np.sort(np.concatenate(peaks))[-months])
