"""Unsure answers, from a judge that says which verdict to give in the answer itself."""

import json
from contextlib import nullcontext

import pytest

from auditor.contracts.contract import Contract, State
from auditor.contracts.rates import Count
from auditor.judges import JUDGES
from auditor.model import Result, Verdict
from tests.scheduling import ends
from tests.support import counts, numbered

CONTRACT = {"falsification_rate": {"max": 0.10}}


class Obedient:
    async def judge(self, query, answer):
        return Result(Verdict(answer), "as told")

    screen = judge


@pytest.fixture(autouse=True)
def obedient_judge(monkeypatch):
    monkeypatch.setitem(JUDGES, "match", lambda *_: nullcontext(Obedient()))


def percent(wrong, unsure):
    def reply(seen):
        n = seen.number % 100
        return {"answer": "wrong" if n < wrong else "unsure" if n >= 100 - unsure else "correct"}

    return reply


@pytest.mark.parametrize(
    ("wrong", "unsure", "state"),
    [
        (20, 30, State.HOLDING),
        (20, 200, State.UNDECIDED),
        (150, 300, State.BREACHED),
        (90, 500, State.UNDECIDED),
    ],
)
def test_a_state_holds_whatever_the_unsure_answers_are(wrong, unsure, state):
    at_most = Contract("falsification_rate", "max", 0.10)
    at_least = Contract("correct_rate", "min", 0.90)
    assert at_most.decide(Count(wrong, 1000, unsure=unsure))[0] is state
    assert at_least.decide(Count(1000 - wrong - unsure, 1000, unsure=unsure))[0] is state


def test_unsure_counts_in_n_is_no_failure_and_the_report_says_what_would_settle_it(project, serve):
    project.configure({"url": serve(percent(2, 40)).url}, numbered(500), contracts=CONTRACT)
    standing = project.standing()
    assert (standing["state"], counts(standing), standing["errors"]) == ("undecided", (10, 500), {})
    unsure = {name: rate["unsure"] for name, rate in standing["rates"].items() if rate["unsure"]}
    assert unsure == {"falsification_rate": 200, "correct_rate": 200}
    marks = standing["contracts"][0]["marks_to_settle"]
    assert 50 <= marks <= 200
    for words in ("2.0% to 42.0%", f"About {marks} more marks", "`llm` judge"):
        assert words in standing["reason"]
    exported = {(trial["verdict"], trial["cause"]) for trial in project.export()}
    assert exported == {("correct", None), ("wrong", None), ("unjudged", "unsure")}
    assert project.standing("coverage", "--until-decided")["state"] == "undecided"


@pytest.mark.slow
def test_unsure_answers_at_their_usual_share_neither_page_nor_keep_a_page_open(bot):
    bot.configure(400, contracts=CONTRACT)
    assert bot.run(16, percent(2, 25)) == []
    assert ends(bot.run(4, percent(50, 13))) == [("breach", "firing")]
    assert ends(bot.run(6, percent(2, 25))) == [("breach", "resolved")]


@pytest.mark.slow
def test_wrong_answers_that_turn_unsure_are_no_recovery(bot):
    bot.configure(400, contracts=CONTRACT)
    bot.run(4, percent(2, 10))
    assert ends(bot.run(4, percent(40, 6))) == [("breach", "firing")]
    assert ("breach", "resolved") not in ends(bot.run(20, percent(2, 45)))


@pytest.mark.slow
def test_a_clear_rise_in_unsure_answers_pages_and_ends_when_it_falls(bot):
    bot.configure(400, contracts=CONTRACT)
    assert bot.run(8, percent(2, 15)) == []
    (notice,) = bot.run(6, percent(2, 45))
    assert (notice.kind, "risen from 15" in notice.reason, bool(notice.failing_ids)) == (
        "blind",
        True,
        True,
    )
    assert bot.standing().state == "blind"
    assert ends(bot.run(8, percent(2, 15))) == [("blind", "resolved")]


@pytest.mark.slow
def test_a_rise_in_unsure_answers_hides_no_breach(bot):
    bot.configure(400, contracts=CONTRACT)
    bot.run(4, percent(2, 15))
    assert ends(bot.run(6, percent(2, 45))) == [("blind", "firing")]
    assert ("breach", "firing") in ends(bot.run(3, percent(40, 45)))


@pytest.mark.parametrize(
    ("a", "b", "state", "cause"),
    [
        ((2, 10), (2, 10), "not_worse", ""),
        ((2, 10), (2, 40), "undecided", "60 answers went from right to unsure"),
        ((2, 10), (30, 10), "worse", ""),
        ((97, 0), (93, 0), "better", ""),
        ((97, 0), (97, 0), "undecided", "can't show a worsening"),
        ((45, 50), (45, 50), "undecided", "can't show a worsening"),
        ((0, 100), (100, 0), "undecided", "200 from unsure to wrong"),
    ],
)
def test_compare_passes_only_on_verdicts_that_can_show_a_difference(
    project, serve, a, b, state, cause
):
    project.configure({"url": (server := serve(percent(*a))).url}, numbered(200))
    project.run("coverage")
    server.reply = percent(*b)
    project.run("coverage")
    found = json.loads(project.run("compare", "bot", "--json").stdout)
    assert (found["state"], cause in found["reason"]) == (state, True)
    assert (found["unsure"]["a"], found["unsure"]["b"]) == (2 * a[1], 2 * b[1])
    assert found["pairs"] + found["unsure"]["pairs"] == 200


def test_compare_does_not_pass_a_move_from_unsure_to_wrong(project, serve):
    project.configure({"url": (server := serve(percent(0, 35))).url}, numbered(200))
    project.run("coverage")
    server.reply = lambda seen: {"answer": "wrong" if seen.number % 100 >= 65 else "correct"}
    project.run("coverage")
    assert [
        project.run("compare", "bot", *flags).exit_code for flags in ([], ["--margin", "2%"])
    ] == [4, 4]
