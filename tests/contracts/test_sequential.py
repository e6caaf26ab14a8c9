import math
from bisect import bisect_left

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.contracts.contract import Contract, State
from auditor.contracts.rates import (
    CORRECT_RATE,
    ERROR_RATE,
    FALSIFICATION_RATE,
    Count,
    Unseen,
)
from auditor.contracts.sequential import SequentialTest, evidence

WRONG = Contract(FALSIFICATION_RATE, "max", 0.05)
QUERIES = 3000


def fed(contract, trials):
    test = SequentialTest(contract)
    for seen in trials:
        test.feed(seen)
    return test


@given(st.lists(st.booleans(), max_size=60), st.floats(0.001, 0.999), st.booleans())
def test_the_evidence_is_the_mean_of_the_products(events, t, above):
    odds = [t / (1 - t) * math.exp(d if above else -d) for d in (1 / 8, 1 / 4, 1 / 2, 1, 2, 4)]
    products = [
        math.prod(q / t if event else (1 - q) / (1 - t) for event in events)
        for q in (each / (1 + each) for each in odds)
    ]
    count = Count(sum(events), len(events))
    assert evidence(count, t, above=above) == pytest.approx(sum(products) / 6)


@given(st.lists(st.sampled_from([True, False, False, *Unseen]), max_size=200))
def test_min_mirrors_max(trials):
    opposite = [each if isinstance(each, Unseen) else not each for each in trials]
    most, least = Contract(ERROR_RATE, "max", 0.25), Contract(CORRECT_RATE, "min", 0.75)
    assert fed(most, trials).state is fed(least, opposite).state


def test_failures_can_keep_it_from_holding_and_never_make_a_breach():
    assert fed(WRONG, [False] * 200).state is State.HOLDING
    assert fed(WRONG, [*[False] * 9, Unseen.FAILED] * 300).state is State.UNDECIDED


def test_holding_is_taken_back_if_the_target_breaks_later_in_the_run():
    states = [fed(WRONG, [False] * 100 + [True] * wrong).state for wrong in (5, 6, 30)]
    assert states == [State.HOLDING, State.UNDECIDED, State.BREACHED]


def test_it_waits_for_min_queries_and_a_breach_is_final():
    assert fed(WRONG, [True] * 29).state is State.UNDECIDED
    test = fed(WRONG, [True] * 30 + [False] * 5000)
    assert (test.state, test.count) == (State.BREACHED, Count(30, 30))
    assert evidence(Count(10**6, 10**6), 1e-9, above=True) > 1e300


def first_k(says):
    """For each n, the least k of which it is true."""
    return np.array(
        [bisect_left(range(n + 1), True, key=lambda k: says(Count(k, n))) for n in range(1, 3001)]
    )


def first_look(crossed):
    return np.where(crossed.any(axis=1), crossed.argmax(axis=1) + 1, QUERIES + 1)


@pytest.mark.slow
def test_the_error_rates_in_a_simulation():
    test = SequentialTest(WRONG)
    breach = first_k(lambda count: test.state_at(count) is State.BREACHED)
    hold = first_k(lambda count: test.state_at(count) is not State.HOLDING)
    random = np.random.default_rng(0)

    def simulate(rate, runs):
        events = random.random((runs, QUERIES), dtype=np.float32) < rate
        wrong = events.cumsum(axis=1, dtype=np.int16)
        breached, held = first_look(wrong >= breach), first_look(wrong < hold)
        for run in range(20):  # These boundaries are the test's own.
            *before, last = events[run, : min(breached[run], held[run])].tolist()
            own = fed(WRONG, before)
            assert own.state is State.UNDECIDED
            own.feed(last)
            assert (own.state is State.BREACHED) == (breached[run] < held[run])
            assert (own.state is State.HOLDING) == (held[run] < breached[run])
        return wrong, breached, held

    wrong, breached, held = simulate(0.05, 10_000)
    peeking = (wrong >= first_k(WRONG.is_breached)).any(axis=1).mean()
    print(f"breached {(breached < held).mean()}, holding {(held < breached).mean()}, {peeking=}")
    assert (breached < held).mean() <= 0.025 and (held < breached).mean() <= 0.025
    assert peeking > 0.2
    for rate, most in ((0.25, 200), (0.10, QUERIES), (0.02, QUERIES), (0, 200)):
        _, breached, held = simulate(rate, 1000)
        decided = breached if rate > 0.05 else held
        print(f"at {rate}: median {np.median(decided)}, most {decided.max()}")
        assert decided.max() <= most
