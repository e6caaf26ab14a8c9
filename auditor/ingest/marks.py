"""Shares marks out among live answers, suspect ones more often, and weighs them back.

A mark on an answer that someone picked counts only in place of the service's own verdict, or once
that answer is drawn.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from auditor.contracts.contract import DEFAULT_MIN_QUERIES
from auditor.contracts.rates import FALSIFICATION_RATE, GRADE_OF, Count, Tally, count, rate_of
from auditor.contracts.reviews import VERDICT_ON, Review, Sample
from auditor.model import Expectation, Grade, Outcome, Verdict
from auditor.stats.strata import Drawn, pool, weigh
from auditor.store.live.marks import THE_ANSWER, Mark

COMPLAINED, FAILED_A_CHECK, REST = STRATA = range(3)
_EXTRA_FOR_SUSPECTS = 0.25


def stratum_of(outcome: Outcome) -> int | None:
    """Say where an answer is drawn from. None if it is an error, or has the service's verdict."""
    if outcome.verdict is Verdict.ERROR or outcome.expects is not Expectation.UNKNOWN:
        return None
    if outcome.complained:
        return COMPLAINED
    grades = (each.grade for each in outcome.before_marks.checks)
    return FAILED_A_CHECK if Grade.FAIL in grades else REST


def stratum_sizes(tally: Tally) -> list[int]:
    return [sum(n for each, n in tally.items() if stratum_of(each) == s) for s in STRATA]


def allot(sizes: Sequence[int], left: Sequence[int], marks: int) -> list[int]:
    """Share marks out by the strata's sizes, with more for suspects, and none past what is left."""
    weights = [sizes[s] / sum(sizes) + _EXTRA_FOR_SUSPECTS * (s != REST) for s in STRATA]
    given = [0 for _ in STRATA]
    for _ in range(min(marks, sum(left))):
        room = (s for s in STRATA if given[s] < left[s])
        given[min(room, key=lambda s: given[s] / weights[s])] += 1
    return given


def with_mark(outcome: Outcome, mark: Mark) -> Outcome:
    """Put a mark in place of an answer's verdict, or of its check's grade."""
    if mark.about == THE_ANSWER:
        judged = outcome._replace(judged=outcome.verdict, picked=mark.picked)
        return judged._replace(verdict=mark.marked, expects=Expectation.ANSWER)
    grades = (
        each._replace(grade=GRADE_OF[mark.marked], judged=each.grade, picked=mark.picked)
        if each[:2] == mark.about
        else each
        for each in outcome.checks
    )
    return outcome._replace(checks=tuple(grades))


def check_samples(marks: Sequence[Mark], window: range) -> Sample:
    """Return the marks as a measure of each check, for a window with these answers' numbers.

    They measure the check and not the traffic, so they outlast their answers.
    """
    drawn = [each for each in marks if each.about != THE_ANSWER and not each.picked]
    newest = {each.drawn_at: each.number for each in sorted(drawn, key=lambda each: each.number)}
    reviews = defaultdict(list)
    for each in sorted(drawn, key=lambda each: each.drawn_at):
        (check, version), (wrong, unsure, rest) = each.about, each.sizes
        outcome = Outcome(each.marked, Expectation.ANSWER, None, VERDICT_ON[each.stratum])
        is_stale = (
            each.number not in window or newest[each.drawn_at] not in window[len(window) // 2 :]
        )
        review = Review(
            each.drawn_at, version, each.stratum, (wrong, unsure, rest), outcome, is_stale
        )
        reviews[rate_of(check or "")].append(review)
    return Sample((), {rate: Sample(each) for rate, each in reviews.items()})


def drawn_from(marks: Sequence[Mark], number: int) -> list[Mark]:
    """Keep the draws that lie wholly at or after an answer. The others' weights don't fit there."""
    reaching_back = {each.drawn_at for each in marks if each.number < number}
    return [each for each in marks if each.drawn_at not in reaching_back]


def marked_count(rate: str, tally: Tally, marks: Sequence[Mark]) -> Count:
    """Count a judged rate from the service's verdicts, and from marks on the other answers.

    With marks, k and n are those of a plain random sample that would say as much. A stratum with
    no mark counts as unsure. Marks too few to decide anything leave the service's verdicts alone.
    """
    judged, unjudged = count(rate, tally), sum(stratum_sizes(tally))
    if not marks:
        return judged
    share = judged.n / (judged.n + unjudged) if judged.n else 0
    marked = (each._replace(share=(1 - share) * each.share) for each in pool(_draws(rate, marks)))
    k, n, unseen = weigh([Drawn(share, judged.k, judged.n), *marked])
    if n < min(judged.n, DEFAULT_MIN_QUERIES):
        return judged
    k = round(k, 2)
    unsure = min(int(n - k), math.ceil(unseen * n))
    return Count(int(k) if k == int(k) else k, n, 0, unsure)  # type: ignore[arg-type]


def _draws(rate: str, marks: Sequence[Mark]) -> Iterator[list[Drawn]]:
    """Yield each draw's strata, with the shares that they had when it was made."""
    given = Counter((each.drawn_at, each.stratum, each.marked) for each in marks)
    event = Verdict.WRONG if rate == FALSIFICATION_RATE else Verdict.CORRECT
    for at, sizes in {each.drawn_at: each.sizes for each in marks}.items():
        yield [
            Drawn(sizes[s] / sum(sizes), given[at, s, event], sum(given[at, s, v] for v in Verdict))
            for s in STRATA
        ]
