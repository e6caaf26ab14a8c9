"""Weighs a sample that was drawn unevenly from several strata back into one count."""

from collections.abc import Sequence
from typing import NamedTuple


class Drawn(NamedTuple):
    """One stratum: its share of the population, and the events in its sample."""

    share: float
    k: float
    n: int


def weigh(strata: Sequence[Drawn]) -> tuple[float, int, float]:
    """Return the k and n of a plain sample that says as much, and the share that has no sample.

    k/n is the mean of the strata's rates by their shares, with no event where there is no sample.
    n is Kish's effective size, which doesn't depend on the outcomes, and so not on when people
    choose to stop.
    """
    sampled = [each for each in strata if each.share and each.n]
    if not sampled:
        return 0, 0, 0
    n = max(1, int(1e-9 + 1 / sum(each.share**2 / each.n for each in sampled)))
    n = min(n, sum(each.n for each in sampled))
    rate = sum(each.share * each.k / each.n for each in sampled)
    return rate * n, n, sum(each.share for each in strata if not each.n)
