"""Shares marks out among live answers, suspect ones more often, and weighs them back."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from auditor.contracts.contract import DEFAULT_MIN_QUERIES
from auditor.contracts.rates import FALSIFICATION_RATE, Count, Tally, count
from auditor.model import Expectation, Grade, Outcome, Verdict
from auditor.stats.strata import Drawn, pool, weigh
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
