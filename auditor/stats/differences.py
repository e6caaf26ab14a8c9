"""Whether a rate differs between two sets of trials, A and B. Differences are B less A."""

import math
from collections.abc import Sequence
from itertools import accumulate
from statistics import NormalDist
from typing import NamedTuple

from auditor.stats.intervals import Interval, wilson


def mcnemar(rose: int, fell: int) -> float:
    """Give the exact two-sided p-value, from the pairs with the event in B alone and in A alone."""
    from scipy.special import bdtr

    return 1.0 if rose == fell else min(1.0, 2 * float(bdtr(min(rose, fell), rose + fell, 0.5)))


def tango(rose: int, fell: int, pairs: int, level: float) -> Interval:
    """Give Tango's (1998) score interval for paired trials, for pairs > 0."""
    from scipy.optimize import bisect

    z, observed = NormalDist().inv_cdf((1 + level) / 2), (rose - fell) / pairs

    def is_plausible(difference: float) -> bool:
        slope = (2 * pairs - rose + fell) * difference - rose - fell
        root = math.sqrt(max(0, slope**2 + 8 * pairs * fell * difference * (1 - difference)))
        # The likeliest share of pairs that fall, were this the true difference.
        falling = (root - slope) / (4 * pairs)
        variance = pairs * (2 * falling + difference * (1 - difference))
        return (rose - fell - pairs * difference) ** 2 <= z * z * variance

    def end(limit: float) -> float:
        if is_plausible(limit):
            return limit
        # The score is 0/0 where no pair differs, so only its side of z is searched on.
        return float(bisect(lambda at: is_plausible(at) - 0.5, observed, limit, xtol=1e-16))

    return end(-1.0), end(1.0)


def newcombe(a: tuple[int, int], b: tuple[int, int], level: float) -> Interval:
    """Give Newcombe's (1998) score interval for independent trials, each side k of n > 0."""
    (rate_a, low_a, high_a), (rate_b, low_b, high_b) = (
        (k / n, *wilson(k, n, level)) for k, n in (a, b)
    )
    return (
        rate_b - rate_a - math.hypot(rate_b - low_b, high_a - rate_a),
        rate_b - rate_a + math.hypot(high_b - rate_b, rate_a - low_a),
    )


def fisher(a: tuple[int, int], b: tuple[int, int]) -> float:
    """Give Fisher's exact one-sided p-value that B's rate is above A's, each side k of n."""
    from scipy.stats import hypergeom

    (k_a, n_a), (k_b, n_b) = a, b
    return float(hypergeom.sf(k_b - 1, n_a + n_b, k_a + k_b, n_b))


class Step(NamedTuple):
    evidence: float
    """The log of the likelihood ratio between two rates and one."""
    place: int


def likeliest_rise(events: Sequence[bool], places: Sequence[int]) -> Step | None:
    """Pick, of the `places`, the one from which the events' rate is likeliest to be higher."""
    so_far = list(accumulate(events, initial=0))
    k, n = so_far[-1], len(events)
    one_rate = _log_likelihood(k, n)
    steps = (
        Step(
            _log_likelihood(so_far[at], at) + _log_likelihood(k - so_far[at], n - at) - one_rate, at
        )
        for at in places
        if so_far[at] * n < k * at
    )
    return max(steps, default=None)


def _log_likelihood(k: int, n: int) -> float:
    return sum(part * math.log(part / n) for part in (k, n - k) if part)
