"""Weighs people's marks on randomly drawn answers into a corrected rate.

After a change of judge, marks are sorted into the new judge's sides, and weighted by the chance
with which they were drawn. Those from a time when the sides' shares were clearly different are left
out, once later ones are enough by themselves.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import groupby
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

from auditor.contracts.contract import Contract
from auditor.contracts.rates import (
    FALSIFICATION_RATE,
    JUDGED_RATES,
    RATES,
    Count,
    Tally,
    Unseen,
    check_of,
    count,
    observe,
    tally_as_judged,
)
from auditor.model import Fixed, Outcome, Verdict
from auditor.stats.correction import Baseline, Edited, Stratum, correct, is_weak
from auditor.stats.differences import newcombe

T = TypeVar("T")

ENOUGH_ON_A_SIDE = 20
CARRIED_WITHIN = (0.001, 0.999)
WRONG, UNSURE, REST = SIDES = range(3)
VERDICT_ON = Verdict.WRONG, Verdict.UNSURE, Verdict.CORRECT
"""A verdict that falls on each side."""

_SIDE_OF: dict[bool | Unseen, int] = {True: WRONG, Unseen.UNSURE: UNSURE, False: REST}
_MOST_CHANGED_IF_FRESH = 0.1
_MOST_MOVED_IF_ALIKE = 0.05
_CLEARLY = 0.99
_LAPSED_PAST = 0.5


@cache
def side_of(outcome: Outcome) -> int | None:
    """Say on which side the judge put an answer. None if it has no verdict to review."""
    return _SIDE_OF.get(observe(FALSIFICATION_RATE, outcome.before_marks))


@cache
def _stratum_of(rate: str, outcome: Outcome) -> int | None:
    side = side_of(outcome)
    is_decline = rate != FALSIFICATION_RATE and not observe(rate, outcome.before_marks)
    return REST + 1 if side == REST and is_decline else side


def side_sizes(window: Count) -> tuple[int, int, int]:
    """Say how many of a window's answers the judge put on each side."""
    return window.k, window.unsure, window.n - window.k - window.unsure


class Review(NamedTuple):
    """An answer that was drawn at random from one side of the judge, and has been marked."""

    drawn_at: float
    judge: str | None
    """The judge from whose side it was drawn."""
    side: int
    sizes: tuple[int, int, int]
    """How many answers each side had then."""
    outcome: Outcome
    """Its mark, and what today's judge says of it."""
    changed: bool | None = None
    """Whether its query now gets another answer. None if that query is not being counted."""
    edited: tuple[Edited, Edited] = (Edited(), Edited())
    """How many rows have since left each of the first two sides."""

    def after(
        self, fixes: Iterable[Fixed], sampled: Container[str], gone: Mapping[int | None, int]
    ) -> "Review":
        """Allow for the fixes since its draw, and each side's rows that are `gone` from the file.

        A fixed row whose text was `sampled` has its own mark, so it can leave its side's size.
        """
        sizes, unseen = [*self.sizes], Counter[tuple[int, bool]]()
        for each in (each for each in fixes if each.at > self.drawn_at):
            side = VERDICT_ON.index(each.judged) if each.judged in VERDICT_ON else REST
            if side == REST or each.text in sampled:
                sizes[side] -= 1
                sizes[REST] += not each.is_flagged
            else:
                unseen[side, each.is_flagged] += 1
        wrong, unsure, rest = (max(sizes[side], side == self.side) for side in SIDES)
        first, second = (
            Edited(unseen[s, False], unseen[s, True], gone.get(s, 0)) for s in (WRONG, UNSURE)
        )
        return self._replace(sizes=(wrong, unsure, rest), edited=(first, second))


class Sample:
    """Reviews, as a measure of today's judge on the answers that have no mark."""

    def __init__(
        self, oldest_first: Sequence[Review] = (), checks: Mapping[str, "Sample"] | None = None
    ) -> None:
        self.reviews = oldest_first
        self.checks = checks or {}
        """By each check's rate, its own reviews, with its grades as verdicts."""
        self._sampled: dict[str, list[tuple[float, float]]] = {}

    def of(self, rate: str) -> "Sample":
        """Return the reviews of the judge or the check that gives a rate's events."""
        return self.checks.get(rate, Sample()) if check_of(rate) else self

    @property
    def is_enough(self) -> bool:
        """Whether each side has enough marks, or was wholly marked at the last draw."""
        marks = Counter(each.side for each in self.reviews)
        return bool(self._groups) and all(
            marks[side] >= min(ENOUGH_ON_A_SIDE, size)
            for side, size in enumerate(self.reviews[-1].sizes)
        )

    @cached_property
    def best(self) -> "Sample":
        """The part that describes today's answers best, as long as that part is enough."""
        if not self._groups:
            return self
        if self._is_outdated:
            part = self._fresh
        else:
            last = _share(self.reviews[-1], REST)
            part = [r for r in self.reviews if abs(_share(r, REST) - last) <= _MOST_MOVED_IF_ALIKE]
        if len(part) == len(self.reviews):
            return self
        return sample if (sample := Sample(part)).is_enough else self

    @property
    def to_build_on(self) -> "Sample":
        """The marks to which the next add."""
        return Sample(self._fresh) if self.best._is_outdated else self.best

    @property
    def has_lapsed(self) -> bool:
        """Whether most of the doubted answers that marks cleared have changed, unlike the rest."""
        return bool(self._groups) and max(self.best.baseline.excess) > _LAPSED_PAST

    def count(self, rate: str, tally: Tally) -> Count:
        """Count a rate of the whole audit, and correct it if each side has a mark."""
        if own := self.checks.get(rate):
            return own.count(FALSIFICATION_RATE, tally_as_judged(rate, tally))
        counted, sample = count(rate, tally), self.best
        if rate not in JUDGED_RATES or not (counted.n and sample._groups):
            return counted
        sides = sample.strata(FALSIFICATION_RATE, tally)
        if not (sample.is_enough or all(s.sampled or s.marked == s.size for s in sides)):
            return counted
        found = correct(
            sample.strata(rate, tally), sides, sample.baseline, is_bad=RATES[rate].event_is_bad
        )
        enough = all(s.sampled >= ENOUGH_ON_A_SIDE or s.marked == s.size for s in sides)
        return counted._replace(corrected=found._replace(in_force=enough or sample.is_enough))

    def count_for(self, contract: Contract, tally: Tally, uncached: Tally | None = None) -> Count:
        """Count a contract's rate, on the `uncached` part alone if that stands worse than all."""
        # Marks on other answers would explain a bad slice or first asks away.
        counter = count if contract.slice or contract.first_ask else self.count
        whole = counter(contract.rate, tally)
        if uncached and uncached != tally and contract.is_about_answers:
            part = counter(contract.rate, uncached)
            if part.n >= contract.min_queries:
                return min(whole, part, key=lambda each: contract.decide(each)[0].rank)
        return whole

    def strata(self, rate: str, tally: Tally) -> tuple[Stratum, ...]:
        """Describe each side. For a rate of right answers, the rest that declined come fourth."""
        if rate not in self._sampled:
            self._sampled[rate] = self._weigh(rate)
        found = [[0, 0, 0, 0, 0] for _ in self._sampled[rate]]
        for outcome, times in tally.items():
            if (stratum := _stratum_of(rate, outcome)) is not None:
                found[stratum][0] += times
                if outcome.judged:
                    at = 3 if outcome.picked else 1
                    found[stratum][at] += times * (observe(rate, outcome) is True)
                    found[stratum][at + 1] += times
        return tuple(
            Stratum(*then, *now) for then, now in zip(self._sampled[rate], found, strict=True)
        )

    def _weigh(self, rate: str) -> list[tuple[float, float]]:
        """Give each stratum's events and marks, as an evenly drawn sample would have them."""
        found = [[0.0, 0.0] for _ in range(3 if rate == FALSIFICATION_RATE else 4)]
        for weights in self._groups:
            for stratum, among in _by(
                weights, lambda each: _stratum_of(rate, each[0].outcome)
            ).items():
                total = sum(weight for _, weight in among)
                events = sum(w for each, w in among if observe(rate, each.outcome) is True)
                worth = total**2 / sum(weight**2 for _, weight in among)  # Kish's effective size.
                found[stratum][0] += worth * events / total
                found[stratum][1] += worth
        return [(round(k, 9), round(n, 9)) for k, n in found]

    @cached_property
    def baseline(self) -> Baseline:
        """The sides' shares at the draws, as today's judge would have had them."""
        marks = sum(map(len, self._groups))
        shares, variances = [0.0, 0.0, 0.0], [0.0, 0.0]
        for weights in self._groups:
            reviews = [each for each, _ in weights]
            for side in SIDES:
                share = sum(_share(each, side) for each in reviews) / marks
                today = [side_of(each.outcome) for each in reviews if each.side == side] or [side]
                for other in SIDES:
                    shares[other] += share * today.count(other) / len(today)
                for last in (WRONG, UNSURE):
                    moved = fmean(each in SIDES[: last + 1] for each in today)
                    variances[last] += share**2 * moved * (1 - moved) / len(today)
        size = fmean(sum(each.sizes) for each in self.reviews)
        counts = (
            zip(*(each.edited[s] for each in self.reviews), strict=True) for s in (WRONG, UNSURE)
        )
        edited = (Edited(*(fmean(each) / size for each in of_side)) for of_side in counts)
        changed, excess = _changed(self.reviews), _excess(self.reviews)
        return Baseline(tuple(shares), size, changed, tuple(variances), excess, tuple(edited))

    @cached_property
    def _is_outdated(self) -> bool:
        """Whether answers have changed in a way that the judge can't be trusted to follow."""
        if not self._groups or _is_fresh(self.reviews):
            return False
        weak = is_weak(self.strata(FALSIFICATION_RATE, {}), self.baseline)
        return weak or max(self.baseline.excess) > _MOST_CHANGED_IF_FRESH

    @property
    def _fresh(self) -> list[Review]:
        """The last draws, as far back as their answers have hardly changed."""
        found: list[Review] = []
        for _, draw in groupby(reversed(self.reviews), lambda each: each.drawn_at):
            if not _is_fresh(drawn := [*draw][::-1]):
                break
            found[:0] = drawn
        return found

    @cached_property
    def _groups(self) -> list[list[tuple[Review, float]]]:
        """The reviews of each judge, each with the share of all answers that it stands for."""
        groups = []
        for reviews in _by(self.reviews, lambda each: each.judge).values():
            marks = Counter(each.side for each in reviews)
            shares = [fmean(_share(each, side) for each in reviews) for side in SIDES]
            # Today's sides may cut across that judge's, and then each of those must have marks.
            if all(side_of(each.outcome) == each.side for each in reviews) or all(
                marks[side] or not shares[side] for side in SIDES
            ):
                groups.append([(each, shares[each.side] / marks[each.side]) for each in reviews])
        return groups


def _share(review: Review, side: int) -> float:
    return review.sizes[side] / sum(review.sizes)


def _changed(reviews: Sequence[Review]) -> float:
    """Estimate the share of all answers that have changed, side by side."""
    known = _by((each for each in reviews if each.changed is not None), lambda each: each.side)
    shares = [fmean(_share(each, side) for each in among) for side, among in known.items()]
    changed = [fmean(bool(each.changed) for each in among) for among in known.values()]
    return fmean(changed, shares) if known else 1


def _excess(reviews: Sequence[Review]) -> tuple[float, ...]:
    """Say how much more of each side's answers have changed than of the rest's, if clearly more.

    Only those marked as not wrong are looked at: wrong ones change whenever a target is mended.
    """
    cleared = (
        r for r in reviews if r.changed is not None and r.outcome.verdict is not Verdict.WRONG
    )
    known = _by(cleared, lambda each: side_of(each.outcome))
    counts = [(sum(bool(r.changed) for r in known[side]), len(known[side])) for side in SIDES]
    rest = counts[REST] if counts[REST][1] else (0, 1)
    return tuple(
        k / n - rest[0] / rest[1] if n and newcombe(rest, (k, n), _CLEARLY)[0] > 0 else 0
        for k, n in counts
    )


def _is_fresh(reviews: Sequence[Review]) -> bool:
    return max(_changed(reviews), *_excess(reviews)) <= _MOST_CHANGED_IF_FRESH


def _by(items: Iterable[T], key: Callable[[T], Any]) -> dict[Any, list[T]]:
    found = defaultdict(list)
    for item in items:
        found[key(item)].append(item)
    return found


def carried_threshold(contract: Contract, corrected: Count, judged: Count) -> float | None:
    """Return the share that the judge alone would find if the true rate were at the threshold."""
    if not (corrected.corrected and contract.follows_marks(corrected)):
        return None
    room = contract.threshold - corrected.corrected.k / corrected.n
    carried = contract.at_best(judged).k / judged.n + corrected.corrected.sensitivity * room
    return min(max(carried, CARRIED_WITHIN[0]), CARRIED_WITHIN[1])
