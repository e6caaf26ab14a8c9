"""Draws a rate's posterior: its density with the breach area, and its interval as a bar."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from auditor.contracts.contract import Contract
from auditor.stats.intervals import Estimate
from auditor.web.pages.axes import Scale, Tick, share_axis

_STEPS = 64
_DRAWN_MASS = 0.9995
_PEAK = 94


class Density(NamedTuple):
    """Holds a posterior's curve. Paths are in a box of 100 by 100, with y upward."""

    shares: list[Tick]
    area: str
    breach: str
    threshold: float


class Gauge(NamedTuple):
    low: float
    rate: float
    high: float
    threshold: float


def density(estimate: Estimate, contract: Contract) -> Density:
    belief, threshold = estimate.posterior, contract.threshold
    low, high = belief.interval(_DRAWN_MASS)
    # A density may be infinite at 0 and at 1.
    low, high = max(low, 1e-3 * high), min(high, 1 - 1e-3 * (1 - low))
    least, most = min(low, threshold), max(high, threshold)
    x, shares = share_axis(least - (most - least) / 20, most + (most - least) / 20)
    rates = {low + (high - low) * step / _STEPS for step in range(_STEPS + 1)}
    logs = {
        rate: (belief.alpha - 1) * math.log(rate) + (belief.beta - 1) * math.log1p(-rate)
        for rate in sorted(rates | ({threshold} if low < threshold < high else set()))
    }
    top = max(logs.values())

    def area(rates: list[float]) -> str:
        if len(rates) < 2:
            return ""
        curve = " ".join(f"{x(rate)} {_PEAK * math.exp(logs[rate] - top):.1f}" for rate in rates)
        return f"M{x(rates[0])} 0 {curve} {x(rates[-1])} 0Z"

    past = [rate for rate in logs if rate == threshold or not contract.allows(rate)]
    return Density(shares, area(list(logs)), area(past), x(threshold))


def gauges(
    estimates: Sequence[Estimate], contract: Contract, *, is_centred: bool = True
) -> list[Gauge]:
    """Draw intervals on one scale, by default with the threshold in the middle."""
    threshold = contract.threshold
    ends = (abs(end - threshold) for each in estimates for end in each.credible)
    reach = 1.1 * max([min(threshold, 1 - threshold), *ends])
    least, most = threshold - reach, threshold + reach
    x = Scale(least, most) if is_centred else Scale(max(least, 0), min(most, 1))
    return [
        Gauge(x(e.credible[0]), x.within(e.rate), x(e.credible[1]), x(threshold)) for e in estimates
    ]
