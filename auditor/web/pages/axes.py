"""Makes scales with round ticks, in percentages, so that a plot stretches but not its text."""

import math
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from auditor.stats.percent import setting_percent

_DAY_S = 86_400
_TIME_STEPS_S = (
    *(5, 10, 15, 30),
    *(60 * minutes for minutes in (1, 2, 5, 10, 15, 30, 60, 120, 240, 360, 720)),
    *(_DAY_S * days for days in (1, 2, 4, 7, 14, 28, 56, 91, 182)),
)
_MOST_TIME_TICKS = 7
_MARGIN = 3


class Tick(NamedTuple):
    place: float
    text: str


class Scale(NamedTuple):
    low: float
    high: float

    def __call__(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)

    def spelt(self, values: Iterable[float]) -> list[str]:
        """Place many values at once, spelt as a path takes them."""
        low, stretch = self.low, 100 / (self.high - self.low)
        return [f"{(value - low) * stretch:.2f}" for value in values]

    def within(self, value: float) -> float:
        return min(100, max(0, self(value)))


def share_axis(low: float, high: float, steps: int = 4) -> tuple[Scale, list[Tick]]:
    """Make an axis for shares, widened to round ends between 0 and 1."""
    low, high = max(0, min(low, 1 - 1e-6)), min(1, max(high, low + 1e-6))
    rough = (high - low) / steps
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * m for m in (1, 2, 2.5, 5, 10) if power * m >= rough * (1 - 1e-9))
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    scale = Scale(first * step, last * step)
    values = (index * step for index in range(first, last + 1))
    return scale, [Tick(scale(value), setting_percent(value)) for value in values]


def time_axis(since: float, until: float) -> tuple[Scale, list[Tick]]:
    scale, rough = Scale(since, until), (until - since) / _MOST_TIME_TICKS
    years = math.ceil(rough / (364 * _DAY_S))
    step = next((each for each in _TIME_STEPS_S if each >= rough), years * 364 * _DAY_S)
    moments = range(math.ceil(since / step) * step, math.floor(until) + 1, step)
    inside = (at for at in moments if _MARGIN <= scale(at) <= 100 - _MARGIN)
    return scale, [Tick(scale(at), _time_text(at, step)) for at in inside]


def _time_text(at: int, step_s: int) -> str:
    moment = datetime.fromtimestamp(at, UTC)
    if step_s > 28 * _DAY_S:
        return f"{moment:%b %Y}"
    if at % _DAY_S == 0:
        return f"{moment.day} {moment:%b}"
    return f"{moment:%H:%M:%S}" if step_s < 60 else f"{moment:%H:%M}"
