"""A judged rate, corrected by people's marks on a sample from each side of the judge's verdict."""

from functools import lru_cache
from typing import Any, NamedTuple

from auditor.stats.intervals import Beta, Interval

LEVEL = 0.95
_JEFFREYS = Beta(0.5, 0.5)
_DRAWS = 40_000
_SEED = 0


class Proportion(NamedTuple):
    k: int
    n: int


class Figure(NamedTuple):
    rate: float
    interval: Interval
    level: float = LEVEL


class Correction(NamedTuple):
    corrected: Figure
    agreement: Figure


@lru_cache(maxsize=1024)
def correct(
    judged: Proportion, among_wrong: Proportion, among_rest: Proportion, drift: float = 0
) -> Correction | None:
    """Estimate the true rate, f·a + (1-f)·b, and agreement with people, f·a + (1-f)·(1-b).

    f is the share `judged` wrong; a and b are the shares truly wrong `among_wrong` and
    `among_rest`. None if a side that holds any trial has no mark.

    `drift` is how far f has moved since the sample was drawn. The formula passes on only a - b of
    that, but all of it may be real, so the corrected interval is stretched by the rest.
    """
    import numpy as np

    sides = ((judged.k, among_wrong), (judged.n - judged.k, among_rest))
    if not judged.n or any(trials and not marks.n for trials, marks in sides):
        return None
    shares = (judged, among_wrong, among_rest)
    random = np.random.default_rng(_SEED)
    draws = [random.beta(*_JEFFREYS.after(*share), _DRAWS) for share in shares]
    points = [k / n if n else 0 for k, n in shares]

    def figure(point: float, drawn: Any, stretch: float) -> Figure:
        low, high = np.quantile(drawn, [(1 - LEVEL) / 2, (1 + LEVEL) / 2]).tolist()
        return Figure(point, (max(0, low + min(0, stretch)), min(1, high + max(0, stretch))))

    _, a, b = points
    stretches = (drift * (1 - a + b), 0)
    return Correction(*map(figure, _true_and_agreed(*points), _true_and_agreed(*draws), stretches))


def _true_and_agreed(f: Any, a: Any, b: Any) -> tuple[Any, Any]:
    return f * a + (1 - f) * b, f * a + (1 - f) * (1 - b)
