import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.studies.compare.candidates import exponential_weights, one_sided_mcnemar


@given(st.integers(0, 200), st.integers(0, 200))
def test_the_p_value_is_the_binomial_tail(agree, disagree):
    flips = agree + disagree
    tail = sum(math.comb(flips, k) for k in range(agree, flips + 1)) / 2**flips
    found = one_sided_mcnemar(agree, disagree, alpha=0.05, candidates=3)
    assert found.p_value == pytest.approx(tail)


def test_more_candidates_take_more_evidence():
    proven = [one_sided_mcnemar(7, 0, alpha=0.05, candidates=n).is_proven for n in (6, 7)]
    assert proven == [True, False]


@pytest.mark.parametrize("candidates", [2, 10])
def test_equal_candidates_are_seldom_proven_better_or_worse(candidates):
    rng, trials = np.random.default_rng(candidates), 2000
    wrong = rng.random((trials, candidates + 1, 400), dtype=np.float32) < 0.2
    baseline, others = wrong[:, :1], wrong[:, 1:]
    fixed, broken = (baseline & ~others).sum(axis=2), (~baseline & others).sum(axis=2)

    def accused(agree, disagree, among):
        families = zip(agree.tolist(), disagree.tolist(), strict=True)
        return np.mean(
            [
                any(
                    one_sided_mcnemar(*flips, alpha=0.05, candidates=among).is_proven
                    for flips in zip(*family, strict=True)
                )
                for family in families
            ]
        )

    better, worse = accused(fixed, broken, candidates), accused(broken, fixed, candidates)
    uncorrected = accused(fixed, broken, 1)
    print(f"{candidates} candidates: {better=:.4f} {worse=:.4f} {uncorrected=:.4f}")
    assert 0.01 < better <= 0.05 < uncorrected
    assert 0.01 < worse <= 0.05


def test_each_row_is_met_with_the_weights_from_before_it():
    found = exponential_weights([[0, 1], [0, 1]], 0.05)
    second = 1 / (1 + math.exp(math.sqrt(8 * math.log(2) / 2)))
    assert found.loss == pytest.approx((0.5 + second) / 2)
    assert found.weights == pytest.approx([1 - found.loss, found.loss])
    assert found.bound == pytest.approx(found.loss + math.sqrt(2 * math.log(20) / 2))
    assert found.is_vacuous


@given(st.lists(st.tuples(*[st.booleans()] * 3), min_size=1, max_size=60))
def test_the_weights_lose_little_more_than_the_best_candidate(losses):
    found, best = exponential_weights(losses, 0.05), np.mean(losses, axis=0).min()
    assert sum(found.weights) == pytest.approx(1)
    assert found.loss <= best + math.sqrt(math.log(3) / (2 * len(losses)))


def test_a_long_sorted_file_is_shuffled_and_does_not_underflow():
    found = exponential_weights([[0, 1]] * 20_000 + [[1, 0]] * 30_000, 0.05)
    assert found.weights[1] > 0.98
    assert found.loss == pytest.approx(0.4, abs=0.01)


@pytest.mark.parametrize(
    ("risks", "rows"), [([0.5] * 2, 400), ([0.5] * 50, 100), ([0.1, 0.15, 0.3, 1], 400)]
)
def test_the_bound_fails_no_more_often_than_delta(risks, rows):
    rng, risks = np.random.default_rng(rows), np.array(risks)
    tables = (rng.random((rows, len(risks))) < risks for _ in range(1000))
    found = [exponential_weights(table, 0.05) for table in tables]
    failures = sum(risks @ each.weights > each.bound for each in found)
    slack = np.mean([each.bound - risks @ each.weights for each in found])
    print(f"{len(risks)} candidates, {rows} rows: {failures} of 1000 failed, {slack=:.3f}")
    assert failures <= 50
    assert not any(each.is_vacuous for each in found)
    assert slack == pytest.approx(math.sqrt(2 * math.log(20) / rows), abs=0.005)
