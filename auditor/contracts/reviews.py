"""Works out which of people's reviews still describe the judge, and what they say."""

import random
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple, TypeVar

from auditor.contracts.rates import Count
from auditor.model import Verdict
from auditor.stats.correction import LEVEL, Correction, Proportion, correct
from auditor.stats.intervals import wilson

T = TypeVar("T")


class Review(NamedTuple):
    query_key: int
    verdict: Verdict
    marked: Verdict
    window: Proportion
    """`falsification_rate` when the verdict was drawn."""

    @property
    def subject(self) -> tuple[int, bool]:
        """Name what was reviewed: a query counts once on each side, however often it is marked."""
        return self.query_key, self.verdict is Verdict.WRONG


class Reviewed(NamedTuple):
    judged_wrong: Proportion
    """Of the reviews on this side, those that people marked wrong; likewise for the `rest`."""
    rest: Proportion
    outdated: int
    correction: Correction | None


def is_current(review: Review, raw: Count) -> bool:
    """Say whether a review still counts, which it does until the raw rate has clearly moved.

    When a target gets worse, more of what the judge rejects is truly wrong: old marks would
    explain the regression away.
    """
    if not raw.n:
        return False
    then, now = wilson(*review.window, LEVEL), wilson(raw.k, raw.n, LEVEL)
    return then[0] <= now[1] and now[0] <= then[1]


def weigh(oldest_first: Sequence[Review], raw: Count) -> Reviewed | None:
    """Sum up the current reviews, and correct the raw rate by them."""
    if not oldest_first:
        return None
    current = [review for review in oldest_first if is_current(review, raw)]
    counted = {review.subject: review for review in current}.values()
    wrong, rest = (
        _marked_wrong(r for r in counted if r.subject[1] is side) for side in (True, False)
    )
    outdated = len(oldest_first) - len(current)
    correction = None
    if current:
        drift = raw.k / raw.n - fmean(review.window.k / review.window.n for review in counted)
        correction = correct(Proportion(raw.k, raw.n), wrong, rest, drift)
    return Reviewed(wrong, rest, outdated, correction)


def from_both_sides(wrong: Sequence[T], rest: Sequence[T], size: int, seed: int) -> list[T]:
    """Draw half from each side, as far as it has them. Shuffle, so any first rows are random."""
    from_wrong = min(len(wrong), max(size // 2, size - len(rest)))
    draw = random.Random(seed)
    drawn = draw.sample(wrong, from_wrong) + draw.sample(rest, min(len(rest), size - from_wrong))
    draw.shuffle(drawn)
    return drawn


def _marked_wrong(reviews: Iterable[Review]) -> Proportion:
    marks = [review.marked for review in reviews]
    return Proportion(marks.count(Verdict.WRONG), len(marks))
