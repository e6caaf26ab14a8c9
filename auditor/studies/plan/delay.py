"""How many runs it takes to page for a regression, by simulation, with a bound on the work."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np

from auditor.contracts.contract import Contract, State
from auditor.contracts.paging import Rule
from auditor.stats.percent import setting_percent
from auditor.studies.plan.simulation import SimulatedAudit, SimulatedHoldout
from auditor.studies.plan.sizing import Proof

ENOUGH_REPEATS = 30
_MOST_REPEATS = 400

# Work is counted in small runs and not by the clock, so that a seed fixes the figures.
_WARM_UP_WORK = 100
_HORIZON_WORK = 2_000
_USUAL_WORK = 2_500
_MOST_WORK = 8_000
"""Spent only to reach `ENOUGH_REPEATS`."""


class Delay(NamedTuple):
    """How long the simulated audits took to page, once the rate had become `rate`."""

    rate: float
    runs: Sequence[float] = ()
    """The runs that each repeat took, in rising order; infinite if the horizon came first."""
    horizon_runs: int = 0
    why_not: str | None = None
    """Why there are no repeats."""
    chance_if_fixed: float | None = None
    """The chance that a full window pages: the only one, if the same queries always fail."""
    pages_when_healthy: bool = False

    @property
    def unpaged(self) -> int:
        return self.runs.count(math.inf)

    def quantile(self, share: float) -> float | None:
        runs = self.runs[math.ceil(share * len(self.runs)) - 1] if self.runs else math.inf
        return None if runs == math.inf else runs

    @property
    def mean(self) -> float | None:
        return fmean(self.runs) if self.runs and not self.unpaged else None

    @property
    def mean_error(self) -> float | None:
        if self.mean is None or len(self.runs) < 2:
            return None
        return stdev(self.runs) / math.sqrt(len(self.runs))


def time_to_page(
    contract: Contract,
    rule: Rule,
    holdout: SimulatedHoldout,
    *,
    before: float,
    after: float,
    seed: int,
    repeats: int | None = None,
) -> Delay:
    """Simulate a regression from the rate `before` to `after`, many times over.

    One audit goes on at `before`, and after each of its runs a copy of it meets `after`.
    """
    if why_not := _why_not(contract, rule, holdout, before, after):
        return Delay(after, why_not=why_not)
    rng, cost = np.random.default_rng(seed), _run_cost(holdout)
    horizon = max(20, int(_HORIZON_WORK / cost))
    healthy = SimulatedAudit(contract, rule, holdout)
    healthy.skip_first_pass(before, rng)
    for _ in range(int(_WARM_UP_WORK / cost)):
        healthy.end_run(rng.random(holdout.sample) < before)
    runs: list[float] = []
    work, pages_when_healthy = 0.0, False
    while len(runs) < (repeats or _wanted(work, len(runs))):
        waited = _play_until(healthy, before, rng, horizon, is_open=False)
        if waited == math.inf:
            why_not = f"It pages at {setting_percent(before)} already, and stays open."
            return Delay(after, why_not=why_not)
        pages_when_healthy |= waited > 1
        runs.append(_play_until(healthy.fork(rng), after, rng, horizon, is_open=True))
        work += cost * (waited + min(runs[-1], horizon)) + holdout.queries / 10_000
    n = holdout.usual_in_window
    if rule.page_when == "unproven":
        chance = 1 - Proof(contract, State.HOLDING, after).chance(n)
    else:
        chance = Proof(contract, State.BREACHED, after).chance(n)
    return Delay(after, sorted(runs), horizon, None, chance, pages_when_healthy)


def _why_not(
    contract: Contract, rule: Rule, holdout: SimulatedHoldout, before: float, after: float
) -> str | None:
    """Say why there is nothing to simulate, if that is so."""
    most = holdout.most_in_window
    window = f"the window has at most {most:,} queries that count"
    if rule.page_when == "unproven":
        if most < contract.queries_needed():
            return f"Always pages, whatever the rate: {window}, too few ever to hold."
        worse = after > before if contract.bound == "max" else after < before
        return None if worse else f"No regression: it is no worse than {setting_percent(before)}."
    if most < contract.min_queries:
        return f"Never pages: {window}, and `min_queries` is {contract.min_queries:,}."
    if not Proof(contract, State.BREACHED, float(contract.bound == "max")).chance(most):
        return f"Never pages: {window}, too few to show a breach even if all go badly."
    if contract.allows(after):
        threshold = setting_percent(contract.threshold)
        return f"May never page: it is not past {threshold}, so a page would be a false one."
    return None


def _run_cost(holdout: SimulatedHoldout) -> float:
    touched = 1 - (1 - holdout.counted / holdout.queries) ** holdout.sample
    return 0.1 + touched * (0.7 + holdout.sample / 500 + holdout.counted / 200_000)


def _wanted(work: float, done: int) -> int:
    if work < _USUAL_WORK:
        return _MOST_REPEATS
    return ENOUGH_REPEATS if work < _MOST_WORK else done


def _play_until(
    audit: SimulatedAudit, rate: float, rng: np.random.Generator, horizon: int, *, is_open: bool
) -> float:
    """Count the runs until the incident opens or closes; infinite if the horizon comes first."""
    for runs in range(1, horizon + 1):
        audit.end_run(rng.random(audit.holdout.sample) < rate)
        if audit.is_open == is_open:
            return runs
    return math.inf
