"""The arithmetic of the bounds: the error that independent samples guarantee, and scaling laws.

A guarantee holds with chance 1 - delta. A finite class is given by the natural logarithm of its
size, which may be beyond any float.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

TOKENS_PER_PARAMETER = 20
PUBLIC_TOKENS = 10**13
_TINY, _HUGE = 1e-300, 1e300


class Finite(NamedTuple):
    """Bounds the error of any hypothesis in a finite class that fits every sample."""

    log_size: float

    def epsilon(self, samples: float, delta: float) -> float:
        return (self.log_size - math.log(delta)) / samples


class Vc(NamedTuple):
    """Bounds that error by the VC dimension: Blumer, Ehrenfeucht, Haussler and Warmuth (1989)."""

    dimension: float

    def epsilon(self, samples: float, delta: float) -> float:
        def is_guaranteed(epsilon: float) -> bool:
            needs = max(4 * math.log2(2 / delta), 8 * self.dimension * math.log2(13 / epsilon))
            return needs <= samples * epsilon

        return _least(is_guaranteed, _TINY, 1)


class AgnosticFinite(NamedTuple):
    """Bounds how much worse than the class's best the hypothesis with the fewest errors is."""

    log_size: float

    def epsilon(self, samples: float, delta: float) -> float:
        return math.sqrt(2 * (self.log_size + math.log(2 / delta)) / samples)


class AgnosticVc(NamedTuple):
    """Bounds that excess by twice the deviation in Shalev-Shwartz and Ben-David (2014), 28.1."""

    dimension: float

    def epsilon(self, samples: float, delta: float) -> float:
        if samples <= self.dimension + 1:  # Sauer's lemma has this form only for more.
            return 1.0
        growth = self.dimension * (1 + math.log(samples / self.dimension))
        return 2 * (math.sqrt(8 * growth) + math.sqrt(2 * math.log(4 / delta))) / math.sqrt(samples)


Bound = Finite | Vc | AgnosticFinite | AgnosticVc
"""Its `epsilon` gives the error that so many samples guarantee. From 1 up it says nothing."""


class PowerLaw(NamedTuple):
    """A published fit of a language model's loss against a size. It is no guarantee."""

    scale: float
    exponent: float
    fitted: tuple[float, float]
    """The range of sizes that was measured."""

    def loss(self, size: float) -> float:
        """Give the loss in nats a token, when nothing but this size holds the model back."""
        return float((self.scale / size) ** self.exponent)

    def covers(self, size: float) -> bool:
        return self.fitted[0] <= size <= self.fitted[1]


# Kaplan et al. (2020), equations 1.1 and 1.2.
BY_PARAMETERS = PowerLaw(8.8e13, 0.076, (768, 1.5e9))
BY_TOKENS = PowerLaw(5.4e13, 0.095, (2.2e7, 2.2e10))


def samples_needed(bound: Bound, epsilon: float, delta: float) -> float:
    """Find the fewest samples that guarantee an `epsilon` below 1."""
    return whole(_least(lambda samples: bound.epsilon(samples, delta) <= epsilon, 1, _HUGE))


def whole(count: float) -> float:
    """Round up to an int, unless that would spell out digits that a float doesn't have."""
    return math.ceil(count) if count < 2**53 else count


def network_dimension(weights: float) -> float:
    """Estimate a network's VC dimension. Its constant is taken as 1, so it is no proved bound."""
    return weights**2 * math.log2(weights)


def mcallester(risk: float, kl: float, samples: float, delta: float) -> float:
    """Give McAllester's bound: `kl_inverse`, relaxed by Pinsker's inequality. It can exceed 1."""
    return risk + math.sqrt(_divergence_allowed(kl, samples, delta) / 2)


def kl_inverse(risk: float, kl: float, samples: float, delta: float) -> float:
    """Find the highest true risk that Maurer's (2004) PAC-Bayes inequality leaves possible."""
    allowed = _divergence_allowed(kl, samples, delta)
    highest = min(1.0, mcallester(risk, kl, samples, delta))
    return _least(lambda true: _bernoulli_kl(risk, true) >= allowed, max(risk, _TINY), highest)


def _divergence_allowed(kl: float, samples: float, delta: float) -> float:
    return (kl + math.log(2 * math.sqrt(samples) / delta)) / samples


def _bernoulli_kl(seen: float, true: float) -> float:
    """Give kl(seen, true) for seen <= true < 1. With log1p, close rates don't cancel to noise."""
    gap = true - seen
    errors = seen * math.log1p(gap / seen) if seen else 0
    return (1 - seen) * math.log1p(gap / (1 - true)) - errors


def _least(holds: Callable[[float], bool], low: float, high: float) -> float:
    """Find where a monotone condition starts to hold, or `high` if it never does.

    SciPy's root finders may stop on either side, and a bound must err upward.
    """
    if low < high and holds(low):
        return low
    while True:
        middle = math.sqrt(low) * math.sqrt(high) if high > 2 * low else (low + high) / 2
        if not low < middle < high:
            return high
        low, high = (low, middle) if holds(middle) else (middle, high)
