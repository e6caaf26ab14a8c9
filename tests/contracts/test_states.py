from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.contracts.blindness import why_blind
from auditor.contracts.contract import Contract, State
from auditor.contracts.rates import (
    CACHE_HIT_RATE,
    CORRECT_RATE,
    ERROR_RATE,
    FALSIFICATION_RATE,
    I_DONT_KNOW_RATE,
    RATES,
    Count,
    count,
)
from auditor.contracts.standing import stand
from auditor.errors import Cause
from auditor.model import Expectation, Failure, Outcome, RunStatus, RunSummary, Scope, Verdict
from auditor.stats.intervals import Beta

WRONG = Contract(FALSIFICATION_RATE, "max", 0.05)
ERRORS = Contract(ERROR_RATE, "max", 0.05)
DECLINES = Contract(I_DONT_KNOW_RATE, "max", 0.25)


def test_each_kind_of_trial_counts_toward_the_right_rates():
    # Powers of two, so that each sum names the kinds in it.
    tally = {
        Outcome(Verdict.CORRECT, Expectation.ANSWER, True): 1,
        Outcome(Verdict.WRONG, Expectation.ANSWER, False): 2,
        Outcome(Verdict.ABSTAINED, Expectation.ANSWER): 4,
        Outcome(Verdict.UNJUDGED, Expectation.ANSWER): 8,
        Outcome(Verdict.ERROR, Expectation.ANSWER): 16,
        Outcome(Verdict.WRONG, Expectation.DECLINE): 32,
        Outcome(Verdict.ABSTAINED, Expectation.DECLINE): 64,
        Outcome(Verdict.UNJUDGED, Expectation.UNKNOWN): 128,
        Outcome(Verdict.ABSTAINED, Expectation.UNKNOWN): 256,
        Outcome(Verdict.ERROR, Expectation.UNKNOWN): 512,
    }
    judged = 1 + 2 + 4 + 32 + 64
    assert {rate: count(rate, tally)[:3] for rate in RATES} == {
        FALSIFICATION_RATE: (2 + 32, judged, 8 + 16),
        CORRECT_RATE: (1 + 64, judged, 8 + 16),
        I_DONT_KNOW_RATE: (4 + 64 + 256, 1023 - 16 - 512, 16 + 512),
        CACHE_HIT_RATE: (1, 1 + 2, 16 + 512),
        ERROR_RATE: (16 + 512, 1023, 0),
    }


@pytest.mark.parametrize(
    ("counted", "state", "reason"),
    [
        (Count(0, 0), State.UNDECIDED, "Too few"),
        (Count(1, 1), State.UNDECIDED, "Too few"),
        (Count(0, 20), State.UNDECIDED, "Too few"),
        (Count(29, 29), State.UNDECIDED, "Too few"),
        (Count(30, 30), State.BREACHED, "is over 5%"),
        (Count(0, 70), State.UNDECIDED, "needs 71"),
        (Count(0, 71), State.HOLDING, "is under 5%"),
        (Count(8, 200), State.UNDECIDED, "Too close"),
        (Count(10, 1000), State.HOLDING, "is under 5%"),
        (Count(10, 1000, failed=40), State.UNDECIDED, "Too many errors"),
        (Count(100, 1000, failed=900), State.BREACHED, "is over 5%"),
    ],
)
def test_a_count_decides_a_contract(counted, state, reason):
    assert WRONG.decide(counted)[0] is state
    assert reason in WRONG.decide(counted)[1]


@pytest.mark.parametrize(
    ("threshold", "needed"), [(0.05, 71), (0.01, 367), (0.001, 3687), (0.5, 30)]
)
def test_a_flawless_target_needs_this_many_queries(threshold, needed):
    assert Contract(FALSIFICATION_RATE, "max", threshold).queries_needed() == needed


@given(st.integers(0, 500), st.integers(0, 500), st.integers(0, 50), st.integers(1, 63))
def test_min_mirrors_max(bad, good, failed, sixty_fourths):
    threshold = sixty_fourths / 64
    most = Contract(FALSIFICATION_RATE, "max", threshold)
    least = Contract(CORRECT_RATE, "min", 1 - threshold)
    of_bad, of_good = Count(bad, bad + good, failed), Count(good, bad + good, failed)
    assert most.decide(of_bad)[0] is least.decide(of_good)[0]
    assert most.breach_probability(of_bad) == pytest.approx(least.breach_probability(of_good))


def test_a_prior_alone_breaches_nothing():
    gloomy = Contract(FALSIFICATION_RATE, "max", 0.05, prior=Beta(500, 500))
    assert gloomy.decide(Count(0, 100))[0] is State.UNDECIDED


def states(contracts, *, status=RunStatus.FINISHED, failed=0, answerable=100, declined=0, k=0):
    failure = Failure(Cause.TIMEOUT, "timeout: none")
    run = RunSummary(status, 0, 100, failed, answerable, declined, failure)
    tally = {
        Outcome(Verdict.CORRECT, Expectation.ANSWER): 1000 - k,
        Outcome(Verdict.ERROR, Expectation.ANSWER): k,
    }
    counts = {Scope(rate): count(rate, tally) for rate in RATES}
    standing = stand(
        "bot", contracts, counts, partial(why_blind, run, {None: tally}, max_errors=0.2)
    )
    return [standing.state, *(each.state for each in standing.contracts)]


def test_over_a_fifth_of_errors_blinds_all_but_a_contract_on_errors():
    assert states([WRONG, ERRORS], failed=20) == ["holding"] * 3
    assert states([WRONG, ERRORS], failed=21) == ["blind", "blind", "holding"]
    assert states([WRONG, ERRORS], failed=21, k=210) == ["breached", "blind", "breached"]
    assert states([], failed=21) == ["blind"]
    assert states([], failed=20) == ["holding"]


def test_a_run_that_stopped_early_is_never_an_all_clear():
    assert states([WRONG, ERRORS], status=RunStatus.STOPPED, failed=5) == ["blind"] * 3


def test_a_target_that_says_nothing_blinds_the_contract_on_wrong_answers():
    assert states([WRONG, DECLINES], declined=91) == ["blind", "blind", "holding"]
    assert states([WRONG], declined=90) == ["holding"] * 2
    assert states([WRONG], answerable=29, declined=29) == ["holding"] * 2
