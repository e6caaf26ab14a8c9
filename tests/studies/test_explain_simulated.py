"""How often `explain`'s tests find a change in a target that has none."""

import random
from functools import cache

from auditor.model import Outcome, Place, Query, Verdict
from auditor.stats.differences import likeliest_rise
from auditor.store.spans import PastTrial
from auditor.studies.explain.contrast import shifts
from auditor.studies.explain.onset import LEAST_EVIDENCE

QUERIES = [Query(n, None, f"question {n}", ("fact",), True, {}) for n in range(200)]
RUNS, HISTORIES = 6, 1000


@cache
def trial(run, number, is_wrong):
    query, verdict = QUERIES[number], Verdict.WRONG if is_wrong else Verdict.CORRECT
    return PastTrial(Place(run, query.key), query, Outcome(verdict, query.expects, None))


def tells_a_story(wrong):
    """At the last run, or at a step that was searched for."""

    def trials(run):
        return [trial(run, n, wrong[run * len(QUERIES) + n]) for n in range(len(QUERIES))]

    step = likeliest_rise(wrong, range(len(QUERIES), len(wrong), len(QUERIES)))
    splits = {RUNS - 1}
    if step and step.evidence >= LEAST_EVIDENCE:
        splits.add(step.place // len(QUERIES))
    return any(
        shift.is_significant
        for split in splits
        for shift in shifts(trials(split - 1), trials(RUNS - 1), []).values()
    )


def test_an_unchanged_noisy_target_seldom_gets_a_story():
    draw = random.Random(1).random
    histories = ([draw() < 0.1 for _ in range(RUNS * len(QUERIES))] for _ in range(HISTORIES))
    stories = sum(map(tells_a_story, histories))
    print(f"{stories} false stories in {HISTORIES} histories")
    assert stories <= 0.01 * HISTORIES
    assert tells_a_story([draw() < (0.1 if n < 600 else 0.3) for n in range(1200)])
