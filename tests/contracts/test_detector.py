import math
import subprocess
import sys

import numpy as np
import pytest

from auditor.contracts.detector import LOG_ODDS_DISTANCES, change_point, feed
from auditor.model import Place


def fed(events, *, budget=10**6, threshold=0.05, detector=(), run=1):
    return feed(detector, threshold, budget, run=run, positions=range(len(events)), events=events)


@pytest.mark.parametrize("threshold", [0.001, 0.05, 0.5, 0.95])
def test_feeding_whole_runs_equals_a_loop_over_their_trials(threshold):
    rng = np.random.default_rng(1)
    odds = [threshold / (1 - threshold) * math.exp(each) for each in LOG_ODDS_DISTANCES]
    rates = [each / (1 + each) for each in odds]
    r, c, restarts = [0.0] * 6, [0.0] * 6, [None] * 6
    detector, trips = (), set()
    for run in range(150):
        positions = np.flatnonzero(rng.random(rng.integers(1, 60)) < 0.8).tolist()
        rate = rates[3] if run % 10 == 9 else 0.8 * threshold
        events = (rng.random(len(positions)) < rate).tolist()
        peak = 0.0
        for position, event in zip(positions, events, strict=True):
            for i, q in enumerate(rates):
                likelihood = q / threshold if event else (1 - q) / (1 - threshold)
                if c[i] < 1:
                    restarts[i] = Place(run, position)
                r[i], c[i] = (r[i] + 1) * likelihood, max(c[i], 1) * likelihood
            peak = max(peak, sum(r) / 6)
        detector, tripped = feed(
            detector, threshold, 40, run=run, positions=positions, events=events
        )
        assert [math.exp(each.log_r) for each in detector] == pytest.approx(r)
        assert [math.exp(each.log_c) for each in detector] == pytest.approx(c)
        assert [each.restart for each in detector] == restarts
        assert change_point(detector) == restarts[c.index(max(c))]
        assert tripped == (peak >= 40 and sum(r) / 6 >= 4)
        trips.add(tripped)
    assert trips == {True, False}


def test_a_run_without_trials_changes_nothing():
    detector, _ = fed([True, False])
    assert fed([], detector=detector) == (detector, False)
    assert fed([]) == ((), False)


def test_reaching_the_budget_inside_a_run_trips_unless_the_evidence_fades():
    burst = [False] * 20 + [True] * 6
    detector, tripped = fed(burst + [False] * 2)
    assert tripped
    assert sum(math.exp(each.log_r) for each in detector) / 6 < 10**6
    assert not fed(burst + [False] * 30)[1]


@pytest.mark.parametrize("event", [True, False])
@pytest.mark.parametrize("threshold", [1e-9, 0.05, 1 - 1e-9])
def test_a_huge_run_stays_finite(threshold, event):
    detector, _ = fed([event] * 50_000, threshold=threshold)
    assert all(math.isfinite(each.log_r) and math.isfinite(each.log_c) for each in detector)


def test_the_mean_run_length_at_the_threshold_is_at_least_the_budget():
    rng = np.random.default_rng(2)
    detector, trips = (), 0
    for run in range(4_000):
        events = (rng.random(10) < 0.05).tolist()
        detector, tripped = fed(events, budget=100, detector=detector, run=run)
        if tripped:
            detector, trips = (), trips + 1
    assert 100 <= 40_000 / trips <= 300


def test_importing_the_rules_does_not_import_numpy():
    code = "import sys, auditor.contracts.paging; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
