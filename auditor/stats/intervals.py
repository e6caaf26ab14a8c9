"""What k events in n trials say about a rate."""

import math
from statistics import NormalDist
from typing import NamedTuple

Interval = tuple[float, float]


def wilson(k: int, n: int, level: float) -> Interval:
    """Give the Wilson score interval, for n > 0."""
    z = NormalDist().inv_cdf((1 + level) / 2)
    centre = (k + z * z / 2) / (n + z * z)
    half_width = z * math.sqrt(k * (n - k) / n + z * z / 4) / (n + z * z)
    # The ends are exact in theory, and must not be left a rounding error away from k/n.
    return (0.0 if k == 0 else centre - half_width, 1.0 if k == n else centre + half_width)


def level_for_any_moment(level: float, n: int) -> float:
    """Give the level to ask of an interval on n trials, if the trials themselves chose n.

    It follows Robbins' (1970) normal mixture, whose intervals hold at every n at once.
    """
    z = math.sqrt((1 + 1 / n) * (math.log(1 + n) - 2 * math.log(1 - level)))
    return min(2 * NormalDist().cdf(z) - 1, 1 - 1e-12)


class Beta(NamedTuple):
    """A belief about a rate. SciPy is imported on use: it costs 0.4 s and 30 MiB."""

    alpha: float
    beta: float

    def after(self, k: float, n: float) -> "Beta":
        return Beta(self.alpha + k, self.beta + n - k)

    @property
    def mean(self) -> float:
        return self.alpha / (self.alpha + self.beta)

    def interval(self, level: float) -> Interval:
        """Give the equal-tailed credible interval."""
        from scipy.special import betainccinv, betaincinv

        tail = (1 - level) / 2
        return float(betaincinv(*self, tail)), float(betainccinv(*self, tail))

    def chance_below(self, rate: float) -> float:
        from scipy.special import betainc

        return float(betainc(*self, rate))

    def chance_above(self, rate: float) -> float:
        from scipy.special import betaincc

        return float(betaincc(*self, rate))


class Estimate(NamedTuple):
    """A measured rate. There is none for n = 0."""

    rate: float
    wilson: Interval
    posterior: Beta
    credible: Interval


def estimate(k: int, n: int, *, level: float, prior: Beta) -> Estimate | None:
    if n == 0:
        return None
    posterior = prior.after(k, n)
    return Estimate(k / n, wilson(k, n, level), posterior, posterior.interval(level))
