"""The one place that says what counts toward each rate."""

from collections.abc import Mapping
from enum import Enum, StrEnum
from typing import NamedTuple

from auditor.model import Expectation, Outcome, Verdict

Tally = Mapping[Outcome, int]


class Rate(StrEnum):
    FALSIFICATION = "falsification_rate"
    CORRECT = "correct_rate"
    I_DONT_KNOW = "i_dont_know_rate"
    CACHE_HIT = "cache_hit_rate"
    ERROR = "error_rate"


JUDGED_RATES = (Rate.FALSIFICATION, Rate.CORRECT)


class Unseen(Enum):
    FAILED = "an error or a judge failure hid the result"
    IGNORED = "the rate says nothing of such a trial"


class Count(NamedTuple):
    k: int
    n: int
    failed: int = 0
    """Trials that might have counted, but for an error or a judge failure."""


NO_TRIALS = Count(0, 0)


def has_failed(outcome: Outcome) -> bool:
    """Whether the target gave no usable reply, or the judge gave no verdict where one was due."""
    return outcome.verdict is Verdict.ERROR or (
        outcome.verdict is Verdict.UNJUDGED and outcome.expects is not Expectation.UNKNOWN
    )


def observe(rate: Rate, outcome: Outcome) -> bool | Unseen:
    """True counts toward k and n, False toward n alone."""
    verdict, expects, cache_hit = outcome
    if rate is Rate.ERROR:
        return verdict is Verdict.ERROR
    if rate in JUDGED_RATES:
        if expects is Expectation.UNKNOWN:
            return Unseen.IGNORED
        if has_failed(outcome):
            return Unseen.FAILED
        if rate is Rate.FALSIFICATION:
            return verdict is Verdict.WRONG
        return verdict is (Verdict.ABSTAINED if expects is Expectation.DECLINE else Verdict.CORRECT)
    if verdict is Verdict.ERROR:
        return Unseen.FAILED
    if rate is Rate.I_DONT_KNOW:
        return verdict is Verdict.ABSTAINED
    return Unseen.IGNORED if cache_hit is None else cache_hit


def count(rate: Rate, tally: Tally) -> Count:
    seen: dict[bool | Unseen, int] = dict.fromkeys((True, False, *Unseen), 0)
    for outcome, trials in tally.items():
        seen[observe(rate, outcome)] += trials
    return Count(seen[True], seen[True] + seen[False], seen[Unseen.FAILED])


def count_declines(tally: Tally) -> Count:
    """Among the replies to answerable queries."""
    answerable = {o: trials for o, trials in tally.items() if o.expects is not Expectation.DECLINE}
    return count(Rate.I_DONT_KNOW, answerable)
