"""The corrected rate in seeded simulations: a quick form of `benchmarks.correction`."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auditor.contracts.marking import allot
from auditor.stats.correction import Baseline, Stratum, correct
from benchmarks.correction import DOUBTING, EVASIVE, HARSH, WEAK, Case, simulate

QUICK = {"runs": 60, "size": 500, "marks": 150}


@pytest.mark.slow
@pytest.mark.parametrize(
    "case",
    [
        Case("same", DOUBTING, 0.03, 0.03),
        Case("all new", DOUBTING, 0.03, 0.03, all_new=True),
        Case("regression", DOUBTING, 0.03, 0.25),
        Case("into unsure", DOUBTING, 0.03, 0.25, judge_of_new=EVASIVE),
        Case("within unsure", DOUBTING, 0.03, 0.15, doubted_only=True),
        Case("another judge", HARSH, 0.03, 0.15, new_judge=DOUBTING),
        Case("false rejects picked out", HARSH, 0.12, 0.12, picked=0.6),
        Case("false rejects accepted", HARSH, 0.12, 0.12, accepted=0.7),
        Case("false rejects flagged", HARSH, 0.12, 0.12, flagged=0.7),
        Case("unmarked ones flagged", HARSH, 0.12, 0.12, flagged=1, flags_marked=False),
        Case("rows marked wrong flagged", HARSH, 0.3, 0.3, flags_marked=True),
    ],
    ids=lambda case: case.name,
)
def test_the_interval_holds_the_true_rate_with_three_sides(case):
    covers, holding, breached, _ = simulate(case, **QUICK)
    assert covers >= 0.9
    assert (breached if case.now < 0.1 else holding) == 0
    if case.name in ("same", "regression"):
        assert holding + breached >= 0.85


def test_a_weak_judge_seldom_holds_on_answers_that_have_changed():
    assert simulate(Case("weak", WEAK, 0.03, 0.15), **QUICK).holding <= 0.05


@pytest.mark.slow
def test_stopping_at_the_first_decision_seldom_holds_past_the_threshold():
    case = Case("stops", HARSH, 0.11, 0.11, looks_every=25)
    assert simulate(case, runs=40, size=500, marks=75).holding <= 0.05


@st.composite
def strata(draw):
    size = draw(st.integers(0, 300))
    marked = draw(st.integers(0, size))
    events = draw(st.integers(0, marked))
    picked = draw(st.integers(0, size - marked))
    return Stratum(events, marked, size, events, marked, draw(st.integers(0, picked)), picked)


SIDES = st.tuples(strata(), strata(), strata()).filter(lambda sides: any(s.size for s in sides))


@settings(max_examples=60)
@given(SIDES, st.sampled_from([(0.1, 0.2, 0.7), (0, 0, 1), (1, 0, 0), (0, 1, 0)]), st.floats(0, 1))
def test_the_count_stays_within_what_marks_prove(sides, shares, changed):
    found = correct(sides, sides, Baseline(shares, 400, changed), is_bad=True)
    proven = sum(each.marked_events + each.picked_events for each in sides)
    possible = proven + sum(each.size - each.marked - each.picked for each in sides)
    assert all(proven <= k <= possible for k in (found.k, *found.fewest, *found.most))


@given(SIDES, st.integers(0, 400))
def test_a_draw_is_as_large_as_asked_and_fills_each_side_first(sides, marks):
    order = allot(sides, marks)
    assert len(order) == min(marks, sum(each.size - each.marked for each in sides))
    for side, each in enumerate(sides):
        assert each.marked + order.count(side) <= each.size
        assert marks < 60 or each.marked + order.count(side) >= min(20, each.size)
