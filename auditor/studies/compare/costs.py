"""Sets the latency and the tokens of two sides against each other, on the same queries."""

from collections.abc import Iterator, Sequence
from statistics import fmean, median
from typing import NamedTuple

from auditor.model import Verdict
from auditor.report.data import Json
from auditor.studies.compare.pairing import Pair

_MUCH_MORE = 1.5
_NOTICEABLE_S = 0.05


class Spread(NamedTuple):
    mean: float
    median: float
    p95: float

    @classmethod
    def of(cls, values: Sequence[float]) -> "Spread":
        return cls(fmean(values), median(values), sorted(values)[(95 * len(values) - 1) // 100])


class Cost(NamedTuple):
    """One kind of cost, over the pairs in which both replies have it."""

    pairs: int = 0
    a: Spread | None = None
    b: Spread | None = None

    @property
    def ratio(self) -> float | None:
        """B's mean over A's."""
        return self.b.mean / self.a.mean if self.a and self.b and self.a.mean else None

    def data(self) -> Json:
        sides = {name: each and each._asdict() for name, each in (("a", self.a), ("b", self.b))}
        return {"pairs": self.pairs, **sides, "ratio": self.ratio}


class Costs(NamedTuple):
    latency_s: Cost
    tokens: Cost

    @classmethod
    def of(cls, pairs: Sequence[Pair]) -> "Costs":
        """Leave out errors: one that came at once, or timed out, says nothing of a reply's cost."""
        replied = [p for p in pairs if all(s.outcome.verdict is not Verdict.ERROR for s in p)]

        def cost(name: str) -> Cost:
            both = ((getattr(a, name), getattr(b, name)) for a, b in replied)
            known = [each for each in both if None not in each]
            return Cost(len(known), *map(Spread.of, zip(*known, strict=True)))

        return cls(*map(cost, cls._fields))

    def data(self) -> Json:
        return {name: each.data() for name, each in self._asdict().items()}

    def rows(self) -> Iterator[tuple[str, ...]]:
        """Yield a table's header, and its rows."""
        yield "", "pairs", "A", "B", "B / A"
        for name, cost, show in (
            ("latency", self.latency_s, _time),
            ("tokens", self.tokens, _count),
        ):
            if not (cost.a and cost.b):
                yield name, "0", "-", "-", "not reported"
                continue
            for figure, a, b in zip(
                ("mean", "median", "95th percentile"), cost.a, cost.b, strict=True
            ):
                yield (
                    f"{name}, {figure}",
                    f"{cost.pairs:,}",
                    show(a),
                    show(b),
                    f"{b / a:,.2f}" if a else "-",
                )

    def risen(self) -> dict[str, float]:
        """Give the ratio of each cost that is much higher in B, by the type of its check."""
        time = self.latency_s
        is_felt = bool(time.a and time.b and time.b.mean - time.a.mean > _NOTICEABLE_S)
        ratios = {"latency": time.ratio if is_felt else None, "tokens": self.tokens.ratio}
        return {name: ratio for name, ratio in ratios.items() if ratio and ratio >= _MUCH_MORE}


def _time(seconds: float) -> str:
    return f"{seconds:,.2f} s" if seconds >= 1 else f"{seconds * 1000:,.1f} ms"


def _count(tokens: float) -> str:
    return f"{tokens:,.0f}"
