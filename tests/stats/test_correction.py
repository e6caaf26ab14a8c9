import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import betaincinv

from auditor.stats.correction import Proportion, correct
from benchmarks.correction import coverage, judged_and_true
from benchmarks.labelled import evouna
from tests.support import public_data

shares = st.integers(1, 500).flatmap(lambda n: st.builds(Proportion, st.integers(0, n), st.just(n)))


def test_a_judge_known_to_be_flawless_leaves_the_raw_jeffreys_interval():
    corrected, agreement = correct(
        Proportion(30, 200), Proportion(10**7, 10**7), Proportion(0, 10**7)
    )
    assert (corrected.rate, agreement.rate) == (0.15, 1)
    assert corrected.interval == pytest.approx(betaincinv(30.5, 170.5, [0.025, 0.975]), abs=0.001)


def test_a_side_needs_marks_unless_it_is_empty():
    assert correct(Proportion(1, 100), Proportion(0, 0), Proportion(2, 50)) is None
    assert correct(Proportion(0, 100), Proportion(0, 0), Proportion(2, 50)).corrected.rate == 0.04
    assert correct(Proportion(0, 0), Proportion(1, 1), Proportion(1, 1)) is None


@settings(max_examples=30)
@given(shares, shares, shares)
def test_the_corrected_rate_lies_between_the_two_sides(f, a, b):
    rate, (low, high), _ = correct(f, a, b).corrected
    sides = sorted([a.k / a.n, b.k / b.n])
    assert sides[0] - 1e-12 <= rate <= sides[1] + 1e-12
    assert 0 <= low < high <= 1


@pytest.mark.parametrize(("f", "a", "b"), [(0.3, 0.7, 0.03), (0.05, 0.9, 0.01)])
def test_the_interval_holds_a_simulated_rate(f, a, b):
    draw, held = np.random.default_rng(1), 0
    for _ in range(200):
        counts = (Proportion(int(draw.binomial(n, p)), n) for n, p in ((1000, f), (50, a), (50, b)))
        low, high = correct(*counts).corrected.interval
        held += low <= f * a + (1 - f) * b <= high
    assert held / 200 >= 0.92


def test_the_interval_holds_the_human_rate_on_evouna():
    answers = judged_and_true(evouna(public_data("EVOUNA_NQ.json"))[::7])
    assert coverage(answers, reviews=200, draws=200).held >= 0.93
