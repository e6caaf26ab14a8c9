import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import rel_entr, softmax

from auditor.studies.bounds.formulas import (
    AgnosticFinite,
    AgnosticVc,
    Finite,
    Vc,
    kl_inverse,
    mcallester,
    samples_needed,
)

shares = st.floats(1e-4, 0.99)
sizes = st.integers(1, 10**6)


@given(sizes, shares, shares)
def test_samples_agree_with_the_published_closed_forms(size, epsilon, delta):
    vc = max(4 * math.log2(2 / delta), 8 * size * math.log2(13 / epsilon))
    for bound, published in (
        (Finite(math.log(size)), math.log(size / delta) / epsilon),
        (AgnosticFinite(math.log(size)), 2 * math.log(2 * size / delta) / epsilon**2),
        (Vc(size), vc / epsilon),
    ):
        needed = samples_needed(bound, epsilon, delta)
        assert published * (1 - 1e-12) <= needed <= published * (1 + 1e-12) + 1


@given(st.integers(1, 1000), st.floats(0.01, 0.99), shares)
def test_one_sample_fewer_than_the_agnostic_vc_bound_asks_is_too_few(d, epsilon, delta):
    def deviation(n):
        return math.sqrt(8 * d * math.log(math.e * n / d) / n) + math.sqrt(
            2 * math.log(4 / delta) / n
        )

    needed = samples_needed(AgnosticVc(d), epsilon, delta)
    assert deviation(needed) <= epsilon / 2 < deviation(needed - 1)


@given(st.just(0) | st.floats(1e-50, 1), st.floats(0, 1e4), sizes, shares)
def test_the_kl_inverse_solves_its_equation_and_is_never_looser(risk, kl, n, delta):
    bound = kl_inverse(risk, kl, n, delta)
    assert risk <= bound <= min(1, mcallester(risk, kl, n, delta))
    if bound < 0.999999:
        divergence = rel_entr(risk, bound) + rel_entr(1 - risk, 1 - bound)
        assert divergence == pytest.approx((kl + math.log(2 * n**0.5 / delta)) / n, rel=1e-6)


@pytest.mark.parametrize("n", range(1, 8))
def test_maurers_constant_holds_below_the_8_samples_that_he_proves_it_for(n):
    moment = sum(math.comb(n, k) * (k / n) ** k * (1 - k / n) ** (n - k) for k in range(n + 1))
    assert moment <= 2 * math.sqrt(n)


def finite_failures(shrink):
    """The worst class: every hypothesis errs just over ε, independently of the others."""
    size, epsilon, delta = 50, 0.02, 0.1
    n = samples_needed(Finite(math.log(size)), epsilon, delta) // shrink
    errors = np.random.default_rng(1).binomial(n, epsilon * 1.001, (10_000, size))
    return (errors == 0).any(axis=1).mean()


def test_a_bad_hypothesis_fits_every_sample_no_more_often_than_delta():
    assert 0.07 < finite_failures(1) <= 0.1
    assert finite_failures(2) > 0.5


def pac_bayes_failures(bound, *, charge_kl=True):
    """The posterior chases the luckiest of 1,000 hypotheses that are all equally bad."""
    size, n, true, delta = 1000, 100, 0.3, 0.1
    seen = np.random.default_rng(2).binomial(n, true, (500, size)) / n
    posterior = softmax(-3 * n * seen, axis=1)
    risks, kls = (posterior * seen).sum(axis=1), rel_entr(posterior, 1 / size).sum(axis=1)
    pairs = zip(risks, kls * charge_kl, strict=True)
    return np.mean([bound(risk, kl, n, delta) < true for risk, kl in pairs])


def test_the_pac_bayes_bounds_fail_no_more_often_than_delta():
    assert pac_bayes_failures(mcallester) <= pac_bayes_failures(kl_inverse) <= 0.1
    assert pac_bayes_failures(kl_inverse, charge_kl=False) > 0.1
