"""Draws live answers for people to mark, suspect ones more often, and weighs the marks back."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from auditor.contracts.rates import Count, Tally, count, observe
from auditor.model import Expectation, Grade, Outcome, Verdict
from auditor.stats.strata import Drawn, weigh
from auditor.store.live.marks import Mark

COMPLAINED, FAILED_A_CHECK, REST = STRATA = range(3)
_EXTRA_FOR_SUSPECTS = 0.25


def stratum_of(outcome: Outcome) -> int | None:
    """Say where an answer is drawn from. None if it is an error, or has the service's verdict."""
    if outcome.verdict is Verdict.ERROR or outcome.expects is not Expectation.UNKNOWN:
        return None
    if outcome.complained:
        return COMPLAINED
    return FAILED_A_CHECK if any(each.grade is Grade.FAIL for each in outcome.checks) else REST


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


def marked_count(rate: str, tally: Tally, marks: Sequence[Mark]) -> Count:
    """Count a judged rate from the service's verdicts, and from marks on the other answers.

    With marks, k and n are those of a plain random sample that would say as much.
    """
    judged, unjudged = count(rate, tally), sum(stratum_sizes(tally))
    if not marks:
        return judged
    share = judged.n / (judged.n + unjudged) if judged.n else 0
    strata = [Drawn(share, judged.k, judged.n)]
    for stratum in STRATA:
        own = Counter(
            observe(rate, Outcome(each.marked, Expectation.ANSWER))
            for each in marks
            if each.stratum == stratum
        )
        at_the_draws = fmean(each.sizes[stratum] / sum(each.sizes) for each in marks)
        strata.append(Drawn((1 - share) * at_the_draws, own[True], own.total()))
    k, n, unseen = weigh(strata)
    k = round(k, 2)
    unsure = min(int(n - k), -int(-unseen * n // 1))
    return Count(int(k) if k == int(k) else k, n, 0, unsure)  # type: ignore[arg-type]
