"""Quick versions of what benchmarks.paging measures."""

from dataclasses import replace

import numpy as np
import pytest

from auditor.contracts.paging import Rule
from auditor.contracts.rates import Count
from auditor.monitor.notices import figures
from benchmarks.paging import (
    BUDGET,
    CONTRACT,
    HEALTHY,
    MAX_DELAY_RATIO,
    MAX_FALSE_PAGES,
    REGRESSIONS,
    aged,
    changes,
    delays,
    fixed,
    informed,
    play,
    ratio,
    varying,
)
from benchmarks.paging_rules import RUNS_PER_MONTH, SAMPLE, Product


@pytest.mark.slow
@pytest.mark.parametrize("target", [varying, fixed])
def test_a_target_at_its_threshold_stays_within_the_budget(target):
    # A short period, so that a few seconds hold many of them.
    periods, runs = 100, 60
    pager = Product(CONTRACT, Rule(budget_trials=runs * SAMPLE))
    assert play(pager, target(0.05, 1), periods * runs) <= MAX_FALSE_PAGES * periods


@pytest.mark.slow
@pytest.mark.parametrize("rate", REGRESSIONS)
def test_a_page_comes_nearly_as_soon_as_from_a_cusum_that_knows_the_new_rate(rate):
    pager = aged(Product(CONTRACT, BUDGET), HEALTHY, 50, seed=1)
    cusum = informed(0.05, rate, months=20, seed=1)
    ours, limit = (delays(each, HEALTHY, rate, repeats=120, seed=1) for each in (pager, cusum))
    assert 1 < ratio(ours, limit).value <= MAX_DELAY_RATIO


@pytest.mark.slow
def test_a_target_just_past_its_threshold_soon_stops_flapping():
    pager = Product(CONTRACT, Rule(), pool=1_000)
    assert 1 <= play(pager, varying(0.055, 1), RUNS_PER_MONTH) <= 6


def test_the_interval_in_a_page_holds_the_rate_as_often_as_it_says():
    pager = aged(Product(CONTRACT, BUDGET), HEALTHY, 50, seed=1)
    paged = (each for _, each in changes(pager, HEALTHY, 0.075, repeats=200, seed=1))
    intervals = [figures("", CONTRACT, each.window(each.watch.cut))["interval"] for each in paged]
    assert sum(low <= 0.075 <= high for low, high in intervals) >= 0.95 * len(intervals)


@pytest.mark.parametrize(("bound", "threshold"), [("max", 0.05), ("min", 0.8)])
def test_forty_slices_at_their_threshold_share_one_chance_of_reading_breached(bound, threshold):
    alone = replace(CONTRACT, bound=bound, threshold=threshold)
    one_of_forty = replace(alone, among=40)
    counts = np.random.default_rng(1).binomial(300, threshold, (2_000, 40))
    breached, breached_alone = (
        np.array([each.is_breached(Count(k, 300)) for k in range(301)])[counts].any(axis=1).mean()
        for each in (one_of_forty, alone)
    )
    assert breached < 0.05 < 0.5 < breached_alone
    assert one_of_forty.queries_needed() == alone.queries_needed()
