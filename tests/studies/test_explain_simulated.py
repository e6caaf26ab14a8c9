"""How often `explain` finds a change that is none, and how well it places one that is."""

import random
from functools import cache

import pytest

from auditor.model import Outcome, Place, Query, Verdict
from auditor.stats.differences import likeliest_rise
from auditor.store.spans import PastTrial
from auditor.studies.explain.contrast import shifts
from auditor.studies.explain.locate import Mark, locate
from auditor.studies.explain.onset import LEAST_EVIDENCE
from benchmarks.explain import Case, simulate

QUERIES = [Query(n, None, f"question {n}", ("fact",), True, {}) for n in range(200)]
RUNS, HISTORIES = 6, 1000


@cache
def trial(run, number, is_wrong):
    query, verdict = QUERIES[number], Verdict.WRONG if is_wrong else Verdict.CORRECT
    return PastTrial(Place(run, query.key), query, Outcome(verdict, query.expects, None))


def tells_a_story(wrong):
    """At the last run, or at any step that a search would follow up."""

    def trials(run):
        return [trial(run, n, wrong[run * len(QUERIES) + n]) for n in range(len(QUERIES))]

    step = likeliest_rise(wrong, range(len(QUERIES), len(wrong), len(QUERIES)))
    last_run = shifts(trials(RUNS - 2), trials(RUNS - 1), []).values()
    return bool(step and step.evidence >= LEAST_EVIDENCE) or any(s.is_significant for s in last_run)


@pytest.mark.slow
def test_an_unchanged_noisy_target_seldom_gets_a_story():
    draw = random.Random(1).random
    histories = ([draw() < 0.1 for _ in range(RUNS * len(QUERIES))] for _ in range(HISTORIES))
    stories = sum(map(tells_a_story, histories))
    print(f"{stories} false stories in {HISTORIES} histories")
    assert stories <= 0.01 * HISTORIES
    assert tells_a_story([draw() < (0.1 if n < 600 else 0.3) for n in range(1200)])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("case", "least_found", "by_version"),
    [
        (Case(0.07), 0.75, 0),
        (Case(0.07, "unrelated"), 0.75, 0),
        (Case(0.2, "new", ramp_runs=10), 0.9, 1),
        (Case(0.2, fixed=True, ramp_runs=10), 0.75, 0),
    ],
)
def test_the_split_is_mostly_within_a_run_of_the_truth(case, least_found, by_version):
    result = simulate(case, 16)
    assert result.explain >= least_found
    assert result.by_version == pytest.approx(by_version, abs=0.15)


@pytest.mark.parametrize(
    ("spells", "began"),
    [
        ([(10, 2), (5, 60), (6, 2), (8, 10)], Place(21, 0)),
        ([(40, 0), (40, 4), (4, 12)], Place(80, 0)),
        ([(30, 8)], None),
        ([(10, 40), (10, 8)], None),
    ],
    ids=["an older incident", "an older rise", "no change", "a fall"],
)
def test_only_the_latest_rise_is_located(spells, began):
    bad = [percent for runs, percent in spells for _ in range(runs)]
    marks = [
        Mark(Place(run, n), 100 * run + n, n * percent % 100 < percent)
        for run, percent in enumerate(bad)
        for n in range(100)
    ]
    assert locate(marks, []) == (began and (began, False))


def test_a_rise_in_the_course_of_a_run_is_located_at_its_trial():
    marks = [Mark(Place(*divmod(n, 200)), n % 200, n >= 530) for n in range(600)]
    assert locate(marks, []).place == Place(2, 130)
