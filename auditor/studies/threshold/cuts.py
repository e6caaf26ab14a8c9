"""Where to cut a confidence, so that few queries are answered wrongly.

The rule is always: answer when confidence > cut. A cut of -inf declines nothing, and one of +inf
declines everything. Only the order of confidences matters, so any scale will do.
"""

import math
from bisect import bisect_left, insort
from collections import deque
from collections.abc import Sequence

RECENT_ANSWERS = 1000


def clopper_pearson_upper(k: int, n: int, delta: float) -> float:
    """Give the exact one-sided bound, which the true rate exceeds with chance at most `delta`."""
    from scipy.special import betainccinv

    return 1.0 if k == n else float(betainccinv(k + 1, n - k, delta))


def wrong_allowed(n: int, limit: float, delta: float) -> int:
    """Find the most wrong answers in n that prove the limit; -1 if even none is too many."""
    return bisect_left(range(n), True, key=lambda k: clopper_pearson_upper(k, n, delta) > limit) - 1


def queries_needed(limit: float, delta: float) -> int:
    """Find the fewest queries that can prove the limit: the least n with (1-limit)^n <= delta."""
    return bisect_left(
        range(2**62), True, key=lambda n: clopper_pearson_upper(0, n, delta) <= limit
    )


def lowest_cut(wrong_confidences: Sequence[float], allowed: int) -> float:
    """Find the lowest cut that leaves at most `allowed` (0 or more) wrong answers above it.

    The risk only falls as the cut rises. So a cut that is too low can be chosen only if the bound
    fails at one fixed point, where the true risk crosses the limit, and trying every cut costs no
    more than `delta` (Bates et al., 2021). That needs the strict rule: `>=` would let in the wrong
    answer at the cut, and all that tie with it.
    """
    if len(wrong_confidences) <= allowed:
        return -math.inf
    return sorted(wrong_confidences, reverse=True)[allowed]


class AdaptiveCut:
    """Moves the cut by adaptive conformal inference (Gibbs and Candès, 2021), from no cut.

    It steers the share of recent answers to decline, and the cut is that quantile of their
    confidences. Unlike the paper's, the share stops at 0: months of good answers would otherwise
    build up credit, and a regression would go unchecked until that was spent.
    """

    def __init__(self, limit: float, step: float) -> None:
        self._limit, self._step = limit, step
        self._share = 0.0
        self._recent: deque[float] = deque()
        self._ranked: list[float] = []

    @property
    def cut(self) -> float:
        if self._share >= 1:
            return math.inf
        declined = int(self._share * len(self._ranked))
        return self._ranked[declined - 1] if declined else -math.inf

    def update(self, confidence: float | None, *, answered_wrongly: bool) -> None:
        """Take in one trial. `confidence` is that of its answer, if it had both."""
        self._share = max(0.0, self._share + self._step * (answered_wrongly - self._limit))
        if confidence is not None:
            self._recent.append(confidence)
            insort(self._ranked, confidence)
            if len(self._recent) > RECENT_ANSWERS:
                del self._ranked[bisect_left(self._ranked, self._recent.popleft())]


def adaptive_bound(trials: int, limit: float, step: float) -> float:
    """Give the rate that `AdaptiveCut` can't exceed on any sequence (their Proposition 4.1).

    The share starts at 0, gains at least step x (wrong - limit) at each trial, and stays under
    1 + step, since from 1 on nothing is answered.
    """
    return min(1.0, limit + (1 + step) / (step * trials))
