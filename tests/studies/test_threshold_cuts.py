import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.studies.threshold.cuts import (
    AdaptiveCut,
    adaptive_bound,
    clopper_pearson_upper,
    lowest_cut,
    queries_needed,
    wrong_allowed,
)


@pytest.mark.parametrize(("k", "n", "delta"), [(0, 59, 0.05), (8, 200, 0.05), (3, 10, 0.001)])
def test_at_the_bound_so_few_wrong_answers_have_probability_delta(k, n, delta):
    p = clopper_pearson_upper(k, n, delta)
    tail = sum(math.comb(n, i) * p**i * (1 - p) ** (n - i) for i in range(k + 1))
    assert tail == pytest.approx(delta)
    assert clopper_pearson_upper(n, n, delta) == 1


@pytest.mark.parametrize(("limit", "needed"), [(0.1, 29), (0.05, 59), (0.01, 299), (0.001, 2995)])
def test_the_queries_needed_are_the_fewest_that_allow_a_cut(limit, needed):
    assert queries_needed(limit, 0.05) == needed
    assert (wrong_allowed(needed - 1, limit, 0.05), wrong_allowed(needed, limit, 0.05)) == (-1, 0)


@given(st.lists(st.integers(-3, 3), max_size=20), st.integers(20, 200))
def test_the_cut_is_the_lowest_that_passes_even_with_ties(wrong, n):
    passing = [
        cut
        for cut in [-math.inf, *range(-3, 4)]
        if clopper_pearson_upper(sum(each > cut for each in wrong), n, 0.1) <= 0.12
    ]
    assert lowest_cut(wrong, wrong_allowed(n, 0.12, 0.1)) == passing[0]


@pytest.mark.parametrize(("levels", "at_least"), [(10**6, 0.035), (50, 0.01), (5, 0)])
def test_the_cut_fails_no_more_often_than_delta(levels, at_least):
    """An answer of confidence u in (0, 1) is wrong with probability (1 - u) / 2."""
    random, n, draws = np.random.default_rng(6), 400, 4000
    sure = random.random((draws, n))
    is_wrong = random.random((draws, n)) < (1 - sure) / 2
    reported, allowed = np.ceil(sure * levels) / levels, wrong_allowed(n, 0.05, 0.05)
    cuts = [lowest_cut(r[w].tolist(), allowed) for r, w in zip(reported, is_wrong, strict=True)]
    true_risk = (1 - np.array(cuts)) ** 2 / 4
    assert at_least <= np.mean(true_risk > 0.05) <= 0.05


def follow(trials, limit=0.05, step=0.02):
    """For each trial, whether it was answered, and whether wrongly."""
    adaptive, results = AdaptiveCut(limit, step), []
    for sure, is_wrong in trials:
        answered = sure > adaptive.cut
        results.append((answered, answered and is_wrong))
        adaptive.update(sure, answered_wrongly=answered and is_wrong)
    return np.array(results)


def test_the_online_cut_follows_a_drift_there_and_back():
    random = np.random.default_rng(6)
    sure = random.random(15_000)
    is_wrong = random.random(15_000) < np.repeat([0.04, 0.6, 0.04], 5000) * (1 - sure)
    results = follow(zip(sure.tolist(), is_wrong.tolist(), strict=True))
    (answered, wrong) = results.reshape(3, 5000, 2).mean(axis=1).T
    assert is_wrong[5000:10_000].mean() > 0.28
    # The good stretch before it earns no credit.
    assert 0.05 < wrong[1] <= adaptive_bound(5000, 0.05, 0.02)
    assert answered[1] == pytest.approx(math.sqrt(0.05 / 0.3), abs=0.05)
    assert answered[0] > 0.98
    assert results[-3000:, 0].mean() > 0.98


@pytest.mark.parametrize("confidence", [lambda t: t, lambda t: -t, lambda t: 7, lambda t: t % 3])
@pytest.mark.parametrize("step", [0.005, 0.02, 0.9])
def test_the_online_bound_holds_at_every_length_for_a_target_that_is_always_wrong(confidence, step):
    wrong = follow(((confidence(t), True) for t in range(1200)), step=step)[:, 1].cumsum()
    assert all(k / n <= adaptive_bound(n, 0.05, step) for n, k in enumerate(wrong, 1))


def test_the_online_bound_is_the_papers():
    assert adaptive_bound(10_000, 0.1, 0.005) == pytest.approx(0.1 + 1.005 / 50)
    assert adaptive_bound(10, 0.1, 0.005) == 1
