import math

import pytest

from auditor.contracts.contract import Contract
from auditor.contracts.paging import Rule
from auditor.contracts.rates import CORRECT_RATE, ERROR_RATE, FALSIFICATION_RATE
from auditor.studies.plan.delay import Delay, time_to_page
from auditor.studies.plan.simulation import SimulatedHoldout

CONTRACT = Contract(FALSIFICATION_RATE, "max", 0.05)


def whole(queries, sample=100, window_runs=8_640):
    return SimulatedHoldout(queries, min(sample, queries), queries, window_runs)


def delay(pool, after, contract=CONTRACT, rule=Rule(), before=0.02, repeats=30):  # noqa: B008
    return time_to_page(contract, rule, pool, before=before, after=after, seed=1, repeats=repeats)


@pytest.mark.parametrize(
    ("case", "said"),
    [
        ({"pool": whole(29)}, "Never pages: the window has at most 29"),
        ({"pool": whole(500, 10, window_runs=2)}, "Never pages: the window has at most 20"),
        ({"pool": SimulatedHoldout(500, 100, 0, 100)}, "Never pages: the window has at most 0"),
        ({"pool": whole(40), "contract": Contract(ERROR_RATE, "max", 0.95)}, "even if all go"),
        ({"pool": whole(500), "after": 0.05}, "May never page: it is not past 5%"),
        ({"pool": whole(70), "rule": Rule(page_when="unproven")}, "Always pages"),
        ({"pool": whole(500), "rule": Rule(page_when="unproven"), "after": 0.01}, "No regression"),
    ],
)
def test_what_cannot_page_is_said_and_not_simulated(case, said):
    result = delay(**{"after": 1.0} | case)
    assert said in result.why_not
    assert (result.runs, result.mean, result.quantile(0.5)) == ((), None, None)


def test_a_slight_breach_under_a_budget_ends_at_the_horizon():
    result = delay(whole(5_000), 0.0501, rule=Rule(budget_trials=1e12), repeats=1)
    assert (result.unpaged, result.mean, result.quantile(0.5)) == (1, None, None)


def test_repeats_that_never_paged_count_as_the_slowest():
    result = Delay(0.1, [1, 2, 3, 4, math.inf])
    assert (result.quantile(0.5), result.quantile(0.9), result.mean) == (3, None, None)


def test_min_mirrors_max():
    mirrored = delay(whole(1_000), 0.85, Contract(CORRECT_RATE, "min", 0.95), before=0.98)
    assert mirrored.mean == pytest.approx(delay(whole(1_000), 0.15).mean, rel=0.25)


def test_a_tenth_of_the_trials_takes_ten_times_the_runs():
    tenth = delay(SimulatedHoldout(5_000, 100, 500, 8_640), 0.2)
    assert tenth.mean == pytest.approx(delay(whole(500, sample=10), 0.2).mean, rel=0.3)
    assert tenth.mean > 8


def test_unproven_waits_for_its_streak():
    result = delay(whole(200), 1.0, rule=Rule(5, page_when="unproven"), before=0)
    assert set(result.runs) == {5}
