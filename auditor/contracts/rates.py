"""Defines the rates, by name. This is the one place that says what counts toward each."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from functools import lru_cache, partial
from operator import attrgetter
from typing import NamedTuple

from auditor.model import Expectation, Grade, Outcome, Verdict
from auditor.stats.correction import Corrected

FALSIFICATION_RATE = "falsification_rate"
CORRECT_RATE = "correct_rate"
I_DONT_KNOW_RATE = "i_dont_know_rate"
CACHE_HIT_RATE = "cache_hit_rate"
ERROR_RATE = "error_rate"
COMPLAINT_RATE = "complaint_rate"
"""Only live audits have it."""
FAILURES = "failures"
"""Errors and the judge's failures. Every audit watches this rate, and no report lists it."""
MUST_PASS_RATE = "must_pass"
"""Names the incident on must-pass rows. It takes no contract, and no report lists it."""
JUDGED_RATES = (FALSIFICATION_RATE, CORRECT_RATE)
_OF_A_CHECK = "_failure_rate"

Tally = Mapping[Outcome, int]


class Unseen(Enum):
    FAILED = "an error or a judge failure hid the result"
    UNSURE = "the judge can't tell whether it is an event"
    IGNORED = "the rate says nothing of such an observation"


class Count(NamedTuple):
    k: int
    n: int
    failed: int = 0
    """Observations that might have counted, but for an error or a judge failure."""
    unsure: int = 0
    """Those among the n, and not among the k, that may be events all the same."""
    corrected: Corrected | None = None
    """What people's marks make of k."""


NO_TRIALS = Count(0, 0)


class Rate(NamedTuple):
    word: str
    """What its event is called in a table."""
    title: str
    event_is_bad: bool
    observe: Callable[[Outcome], bool | Unseen]


def has_failed(outcome: Outcome) -> bool:
    """Say whether the target gave no usable reply, or the judge no verdict where one was due."""
    return outcome.verdict is Verdict.ERROR or (
        outcome.verdict is Verdict.UNJUDGED and outcome.expects is not Expectation.UNKNOWN
    )


def _judged_as(verdict: Verdict, outcome: Outcome) -> bool | Unseen:
    if outcome.expects is Expectation.UNKNOWN:
        return Unseen.IGNORED
    if outcome.verdict is Verdict.UNSURE:
        return Unseen.UNSURE
    return Unseen.FAILED if has_failed(outcome) else outcome.verdict is verdict


def _is_wrong(outcome: Outcome) -> bool | Unseen:
    return _judged_as(Verdict.WRONG, outcome)


def _is_right(outcome: Outcome) -> bool | Unseen:
    should_decline = outcome.expects is Expectation.DECLINE
    return _judged_as(Verdict.ABSTAINED if should_decline else Verdict.CORRECT, outcome)


def _is_declined(outcome: Outcome) -> bool | Unseen:
    return Unseen.FAILED if _is_error(outcome) else outcome.verdict is Verdict.ABSTAINED


def _is_cached(outcome: Outcome) -> bool | Unseen:
    if _is_error(outcome):
        return Unseen.FAILED
    return Unseen.IGNORED if outcome.cache_hit is None else outcome.cache_hit


def _is_error(outcome: Outcome) -> bool:
    return outcome.verdict is Verdict.ERROR


RATES = {
    FALSIFICATION_RATE: Rate("wrong", "Wrong answers", True, _is_wrong),
    CORRECT_RATE: Rate("right", "Right answers", False, _is_right),
    I_DONT_KNOW_RATE: Rate("declined", "Declined answers", True, _is_declined),
    CACHE_HIT_RATE: Rate("cached", "Cache hits", False, _is_cached),
    ERROR_RATE: Rate("failed", "Errors", True, _is_error),
}
LIVE_RATES = RATES | {
    COMPLAINT_RATE: Rate("disliked", "Complaints", True, attrgetter("complained")),
}

_EVENT_OF: dict[Grade, bool | Unseen] = {
    Grade.FAIL: True,
    Grade.UNSURE: Unseen.UNSURE,
    Grade.PASS: False,
}
VERDICT_OF = {
    Grade.FAIL: Verdict.WRONG,
    Grade.UNSURE: Verdict.UNSURE,
    Grade.PASS: Verdict.CORRECT,
}
"""To people's marks, a check is a judge that gives these verdicts."""
GRADE_OF = {verdict: grade for grade, verdict in VERDICT_OF.items()}


def _fails(check: str, outcome: Outcome) -> bool | Unseen:
    if not (graded := outcome.graded_by(check)):
        return Unseen.IGNORED
    return _EVENT_OF.get(graded.grade, Unseen.FAILED if _is_error(outcome) else Unseen.IGNORED)


def rate_of(check: str) -> str:
    return check + _OF_A_CHECK


def check_of(rate: str | None) -> str | None:
    """Name the check whose rate this is, if it is a check's."""
    return rate.removesuffix(_OF_A_CHECK) if rate and rate.endswith(_OF_A_CHECK) else None


def _fails_anything(outcome: Outcome) -> bool | Unseen:
    if _is_right(outcome) is False or any(each.grade is Grade.FAIL for each in outcome.checks):
        return True
    return Unseen.FAILED if has_failed(outcome) else False


def rates_in(outcomes: Iterable[Outcome]) -> list[str]:
    """Name the five rates, and those of the checks that graded any of these outcomes."""
    return [*RATES, *sorted({rate_of(each.check) for seen in {*outcomes} for each in seen.checks})]


def rate_name(text: str) -> str:
    """Return the text if a rate may have that name, or raise ValueError."""
    if text in RATES or check_of(text):
        return text
    raise ValueError(f"`{text}` is not one of {', '.join(RATES)} or a check's {rate_of('NAME')}")


def rate_named(name: str) -> Rate:
    if name == MUST_PASS_RATE:
        return Rate("failing", "Must-pass rows", True, _fails_anything)
    if check := check_of(name):
        return Rate("failing", f"Failures of “{check}”", True, partial(_fails, check))
    return LIVE_RATES[name]


def is_graded(rate: str) -> bool:
    """Say whether a judge or a check gives its events, so that it may be unsure, or be marked."""
    return rate in JUDGED_RATES or bool(check_of(rate))


def as_judged(rate: str, outcome: Outcome) -> Outcome:
    """Recast an outcome so that `falsification_rate` counts what a check's rate does."""
    if not check_of(rate):
        return outcome
    graded = outcome.graded_by(check_of(rate))
    if graded and graded.grade in VERDICT_OF:
        judged = VERDICT_OF[graded.judged] if graded.judged else None
        verdict = VERDICT_OF[graded.grade]
        return Outcome(verdict, Expectation.ANSWER, outcome.cache_hit, judged, picked=graded.picked)
    is_hidden = observe(rate, outcome) is Unseen.FAILED
    return Outcome(Verdict.ERROR, Expectation.ANSWER if is_hidden else Expectation.UNKNOWN)


def tally_as_judged(rate: str, tally: Tally) -> Tally:
    recast: Counter[Outcome] = Counter()
    for outcome, times in tally.items():
        recast[as_judged(rate, outcome)] += times
    return recast


@lru_cache(maxsize=2**16)
def observe(rate: str, outcome: Outcome) -> bool | Unseen:
    """Say how an outcome counts toward a rate: True toward k and n, False toward n alone."""
    return has_failed(outcome) if rate == FAILURES else rate_named(rate).observe(outcome)


def count(rate: str, tally: Tally) -> Count:
    seen: Counter[bool | Unseen] = Counter()
    for outcome, times in tally.items():
        seen[observe(rate, outcome)] += times
    return add(NO_TRIALS, seen)


def count_before_marks(rate: str, tally: Tally) -> Count:
    """Count a rate by the judge's own verdicts."""
    judged: Counter[Outcome] = Counter()
    for outcome, times in tally.items():
        judged[outcome.before_marks] += times
    return count(rate, judged)


def add(before: Count, seen: Counter[bool | Unseen]) -> Count:
    """Add observations to a count."""
    k, n, failed, unsure, _ = before
    counted = seen[True] + seen[False] + seen[Unseen.UNSURE]
    return Count(
        k + seen[True], n + counted, failed + seen[Unseen.FAILED], unsure + seen[Unseen.UNSURE]
    )


def count_declines(tally: Tally) -> Count:
    """Count the declines among the replies to answerable queries."""
    answerable = {o: times for o, times in tally.items() if o.expects is not Expectation.DECLINE}
    return count(I_DONT_KNOW_RATE, answerable)
