"""Pairs two sets of trials by query, and counts what differs. No I/O."""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from auditor.contracts.contract import Contract
from auditor.contracts.rates import Unseen, observe, rate_named
from auditor.model import Outcome, Query
from auditor.stats.differences import mcnemar, tango
from auditor.stats.intervals import Interval
from auditor.store.spans import PastTrial

Event = Callable[[Outcome], bool | Unseen]
Pair = tuple[PastTrial, PastTrial]


class Pairing(NamedTuple):
    pairs: Sequence[Pair]
    only_a: int
    only_b: Sequence[PastTrial]
    same_trial: int
    """Queries for which both sides hold the very same trial, which is no evidence of likeness."""


class Difference(NamedTuple):
    """One kind of event, over the pairs in which both trials show whether it happened."""

    pairs: int
    k_a: int
    k_b: int
    worse: Sequence[Pair]
    better: Sequence[Pair]
    interval: Interval | None
    p_value: float | None
    level: float
    event_is_bad: bool

    @property
    def value(self) -> float | None:
        return (self.k_b - self.k_a) / self.pairs if self.pairs else None

    @property
    def is_significant(self) -> bool:
        return self.p_value is not None and self.p_value < 1 - self.level

    @property
    def is_worse(self) -> bool:
        return self.is_significant and len(self.worse) > len(self.better)

    @property
    def most_harm(self) -> float:
        """How much worse B may be: the interval's end on the bad side."""
        low, high = self.interval or (-1, 1)
        return high if self.event_is_bad else -low


def identity(query: Query) -> tuple[Hashable, ...]:
    """What a row is, whichever of its columns were sent. Its id comes first."""
    return query.id, query.text, frozenset(query.references), query.answerable


def event_is_bad(rate: str, contracts: Iterable[Contract]) -> bool:
    bounds = (each.bound == "max" for each in contracts if each.rate == rate)
    return next(bounds, rate_named(rate).event_is_bad)


def pair(a: Sequence[PastTrial], b: Sequence[PastTrial]) -> Pairing:
    """Each side holds one trial to a query. The pairs are in B's order."""
    both_have_ids = all(any(seen.query.id for seen in side) for side in (a, b))
    groups: dict[Hashable, tuple[list[PastTrial], list[PastTrial]]] = defaultdict(lambda: ([], []))
    for place, side in enumerate((a, b)):
        for seen in side:
            groups[identity(seen.query)[0 if both_have_ids else 1 :]][place].append(seen)
    found = [each for group in groups.values() for each in _pair_alike(*group)]
    pairs = sorted(
        (each for each in found if each[0].place != each[1].place), key=lambda p: p[1][0]
    )
    partnered = {theirs.place for _, theirs in found}
    only_b = [seen for seen in b if seen.place not in partnered]
    return Pairing(pairs, len(a) - len(found), only_b, len(found) - len(pairs))


def _pair_alike(a: list[PastTrial], b: list[PastTrial]) -> list[Pair]:
    """Rows that differ only in what else they send, such as a context, must agree in that."""
    if not (a and b):
        return []
    if len(a) == len(b) == 1:
        return [(a[0], b[0])]
    shared = sorted(set.intersection(*(set(seen.query.values) for seen in (*a, *b))))
    # One column may tell the rows apart where another, a recorded answer, differs by side.
    choices = [shared, *([column] for column in shared)]
    return max((list(_agreeing(a, b, columns)) for columns in choices), key=len)


def _agreeing(a: list[PastTrial], b: list[PastTrial], columns: list[str]) -> Iterator[Pair]:
    groups: dict[str, tuple[list[PastTrial], list[PastTrial]]] = defaultdict(lambda: ([], []))
    for place, side in enumerate((a, b)):
        for seen in side:
            sent = json.dumps([seen.query.values[column] for column in columns], sort_keys=True)
            groups[sent][place].append(seen)
    return (
        (ours[0], theirs[0]) for ours, theirs in groups.values() if len(ours) == len(theirs) == 1
    )


def differ(pairs: Sequence[Pair], event: Event, level: float, *, bad: bool) -> Difference:
    """`bad` says whether the event is."""
    n = both = 0
    rose: list[Pair] = []
    fell: list[Pair] = []
    events = {outcome: event(outcome) for outcome in {seen.outcome for p in pairs for seen in p}}
    for each in pairs:
        in_a, in_b = events[each[0].outcome], events[each[1].outcome]
        if isinstance(in_a, bool) and isinstance(in_b, bool):
            n += 1
            both += in_a and in_b
            if in_a != in_b:
                (rose if in_b else fell).append(each)
    interval = tango(len(rose), len(fell), n, level) if n else None
    p_value = mcnemar(len(rose), len(fell)) if n else None
    worse, better = (rose, fell) if bad else (fell, rose)
    return Difference(
        n, both + len(fell), both + len(rose), worse, better, interval, p_value, level, bad
    )


def taking(rate: str, unseen: Unseen, as_event: bool | None) -> Event:
    """Observe a rate, counting the failed or the unsure as `as_event`, or with None, not at all."""

    def event(outcome: Outcome) -> bool | Unseen:
        seen = observe(rate, outcome)
        return as_event if seen is unseen and as_event is not None else seen

    return event


def differ_in_rates(
    pairs: Sequence[Pair],
    rates: Iterable[str],
    contracts: Sequence[Contract],
    level: float,
    *,
    unsure: bool | None = None,
) -> dict[str, Difference]:
    """Compare each rate. An unsure answer counts as `unsure`, or with None, drops its pair."""

    def of(rate: str) -> Difference:
        event = taking(rate, Unseen.UNSURE, unsure)
        return differ(pairs, event, level, bad=event_is_bad(rate, contracts))

    return {rate: of(rate) for rate in rates}
