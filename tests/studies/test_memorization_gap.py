from collections import Counter

import numpy as np
import pytest

from auditor.contracts.rates import Count
from auditor.studies.memorization.gap import Finding, Gap

CHECKS = 4000


def findings(exposed, reserved, sizes):
    chance = np.random.default_rng(6)
    draws = (chance.binomial(n, p, CHECKS) for p, n in zip((exposed, reserved), sizes, strict=True))
    found = Counter()
    for ks, times in Counter(zip(*draws, strict=True)).items():
        sides = (Count(int(k), n) for k, n in zip(ks, sizes, strict=True))
        found[Gap(*sides, 0.1, 0.95).decide()[0]] += times / CHECKS
    return found


# Two standard errors over 2.5%.
AT_MOST = 0.025 + 2 * (0.025 * 0.975 / CHECKS) ** 0.5


@pytest.mark.parametrize("sizes", [(1200, 300), (400, 100), (100, 100)])
@pytest.mark.parametrize("rate", [0.7, 0.95, 0.98])
def test_an_honest_target_is_seldom_accused(rate, sizes):
    assert findings(rate, rate, sizes)[Finding.MEMORIZING] <= AT_MOST


def test_a_gap_at_the_margin_is_seldom_cleared_and_mostly_found():
    found = findings(0.8, 0.7, (1200, 300))
    assert found[Finding.GENERALIZING] <= AT_MOST and found[Finding.MEMORIZING] > 0.9


def test_failures_among_the_reserved_are_no_all_clear():
    finding, reason = Gap(Count(700, 1000), Count(140, 200, 100), 0.1, 0.95).decide()
    assert finding is Finding.UNDECIDED and "100 trials that failed" in reason
