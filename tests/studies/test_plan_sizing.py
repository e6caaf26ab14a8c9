import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import bdtr

from auditor.contracts.contract import Contract, State
from auditor.contracts.rates import CORRECT_RATE, FALSIFICATION_RATE, Count
from auditor.stats.intervals import Beta
from auditor.studies.plan.sizing import Proof


def at_most(threshold, **terms):
    return Contract(FALSIFICATION_RATE, "max", threshold, **terms)


def at_least(threshold, **terms):
    return Contract(CORRECT_RATE, "min", threshold, **terms)


@pytest.mark.parametrize(("threshold", "queries"), [(0.05, 71), (0.01, 367), (0.001, 3_687)])
def test_a_flawless_target_needs_what_the_contract_says(threshold, queries):
    for contract, rate in ((at_most(threshold), 0), (at_least(1 - threshold), 1)):
        proof = Proof(contract, State.HOLDING, rate)
        assert proof.queries_on_average() == proof.queries_for(0.99) == queries


@settings(max_examples=40)
@given(
    bound=st.sampled_from([at_most, at_least]),
    threshold=st.floats(0.02, 0.98),
    rate=st.floats(0, 1),
    n=st.integers(0, 120),
    state=st.sampled_from([State.HOLDING, State.BREACHED]),
)
def test_the_chance_is_that_of_the_counts_that_give_the_state(bound, threshold, rate, n, state):
    contract = bound(threshold, level=0.9, prior=Beta(0.5, 2), min_queries=10)
    shows = contract.is_holding if state is State.HOLDING else contract.is_breached
    counts = [k for k in range(n + 1) if shows(Count(k, n))]
    chance = sum(math.comb(n, k) * rate**k * (1 - rate) ** (n - k) for k in counts)
    assert Proof(contract, state, rate).chance(n) == pytest.approx(chance, abs=1e-9)


@pytest.mark.parametrize("power", [0.3, 0.8, 0.95])
@pytest.mark.parametrize(
    "proof",
    [
        Proof(at_most(0.05), State.HOLDING, 0.02),
        Proof(at_most(0.05), State.BREACHED, 0.1),
        Proof(at_most(0.05), State.BREACHED, 0.9),
        Proof(at_most(0.8, level=0.8), State.HOLDING, 0.7),
        Proof(at_least(0.6, prior=Beta(20, 3)), State.HOLDING, 0.72),
        Proof(at_least(0.9), State.BREACHED, 0.8),
    ],
)
def test_the_size_is_the_least_from_which_the_chance_stays_above_the_power(proof, power):
    n = proof.queries_for(power)
    assert proof.chance(n - 1) < power <= min(map(proof.chance, range(n, 2 * n + 30)))


def test_the_first_size_to_reach_the_power_is_not_enough():
    proof = Proof(at_most(0.05), State.HOLDING, 0.02)
    assert proof.queries_for(0.8) == 337
    assert max(map(proof.chance, range(250, 336))) > 0.8


def test_the_expected_count_holds_from_its_size_on():
    contract = at_most(0.05)
    n = Proof(contract, State.HOLDING, 0.02).queries_on_average()
    assert [contract.is_holding(Count(0.02 * m, m)) for m in (n - 1, n)] == [False, True]


@pytest.mark.parametrize(("threshold", "rate"), [(0.05, 0.0499), (0.0001, 0.00009)])
def test_a_close_call_gets_a_size_that_is_enough_and_little_more(threshold, rate):
    contract = at_most(threshold)
    n = Proof(contract, State.HOLDING, rate).queries_for(0.8)
    counts = np.arange(int(n * rate), int(n * threshold))
    allowed = max(k for k in counts.tolist() if contract.is_holding(Count(k, n)))
    assert 0.8 <= bdtr(allowed, n, rate) < 0.82


def test_a_hair_from_the_threshold_has_no_size():
    proof = Proof(at_most(0.05), State.HOLDING, 0.05 - 1e-9)
    assert (proof.queries_on_average(), proof.queries_for(0.8)) == (None, None)
