"""Marks as verdicts, and contracts on the corrected rate, as a user comes to them."""

import csv
import json
import random

import pytest

from tests.scheduling import ends
from tests.support import counts, numbered, slow_on_postgres

CONTRACT = {"falsification_rate": {"max": 0.10}}
SIZE = 600
SHUFFLED = random.Random(0).sample(range(SIZE), SIZE)
MISREAD = set(SHUFFLED[-70:])


def reply(wrong_share):
    """`match` takes 70 right answers for wrong ones, so 3% wrong reads as 14.7%."""
    wrong = set(SHUFFLED[: round(wrong_share * SIZE)])

    def answer(seen):
        if seen.number in wrong:
            return {"answer": "Something else."}
        return {"answer": "The usual one." if seen.number in MISREAD else f"fact {seen.number}"}

    return answer


def cover(project):
    """A review draws from the answers in the order asked, so its own seed is not enough."""
    return project.standing("coverage", "--seed", "0")


def mark(project, *flags, verdict=lambda row: "wrong" if "else" in row["answer"] else "right"):
    """Draw a sheet, mark it as a person would, and return what reading it back prints."""
    (path := project.folder / "sheet.csv").unlink(missing_ok=True)
    assert project.run("review", "bot", "--out", str(path), "--seed", "0", *flags).exit_code == 0
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with path.open("w", newline="") as file:
        (writer := csv.DictWriter(file, list(rows[0]))).writeheader()
        for row in rows:
            writer.writerow(row | {"your_verdict": verdict(row)})
    return json.loads(project.run("review", "bot", "--read", str(path), "--json").stdout)


@pytest.fixture(autouse=True)
def _kept_window(monkeypatch):
    """A daemon keeps the window between runs, where `bot` would read all 600 rows twice a run."""
    monkeypatch.setattr("auditor.replay.keeper.SMALL_HOLDOUT", 0)


@pytest.fixture
def server(project, serve):
    server = serve(reply(0.03))
    project.configure({"url": server.url}, numbered(SIZE), contracts=CONTRACT)
    standing = cover(project)
    assert (standing["state"], counts(standing)) == ("breached", (88, SIZE))
    return server


@slow_on_postgres
def test_a_bot_that_is_3_percent_wrong_holds_after_150_marks(project, server, engine):
    read = mark(project, "--sample", "150")
    assert (read["marked"], read["enough"]) == (150, True)
    for command in ("status", "coverage"):
        standing = project.standing(command)
        (contract,) = standing["contracts"]
        assert (standing["exit"], contract["state"], contract["corrected"]) == (0, "holding", True)
        low, high = standing["rates"]["falsification_rate"]["corrected"]["interval"]
        assert [low, high] == contract["interval"]
        assert low < 0.03 < high < 0.10


def test_review_says_when_there_are_enough_but_honours_a_sample(project, server):
    mark(project, "--sample", "150")
    out = project.folder / "more.csv"
    result = project.run("review", "bot", "--out", str(out))
    assert (result.exit_code, out.exists()) == (0, False)
    assert "enough marks" in result.stdout
    assert mark(project, "--sample", "7")["marked"] == 7


def test_once_all_are_marked_it_counts_exactly_what_was_marked(project, server):
    mark(project, "--sample", "1000")
    for standing in (project.standing("status"), cover(project)):
        rates = standing["rates"]
        assert (counts(standing), counts(standing, "correct_rate")) == ((18, SIZE), (582, SIZE))
        for rate in (rates["falsification_rate"], rates["correct_rate"]):
            assert rate["corrected"]["rate"] == rate["rate"]
            assert rate["corrected"]["interval"] == pytest.approx(rate["posterior"]["interval"])
    assert rates["falsification_rate"]["first_ask"]["k"] == 18
    assert {each["answer"] for each in standing["wrong_answers"]} == {"Something else."}


def test_a_contract_can_stay_on_the_raw_rate(project, server):
    mark(project, "--sample", "44")
    assert project.standing("status")["contracts"][0]["corrected"]
    raw = {"falsification_rate": {"max": 0.10, "corrected": False}}
    project.configure({"url": server.url}, contracts=raw)
    standing = project.standing("status")
    assert (
        standing["contracts"][0]["interval"]
        == (standing["rates"]["falsification_rate"]["posterior"]["interval"])
    )
    assert standing["rates"]["falsification_rate"]["corrected"]


def test_too_few_marks_on_a_side_leave_the_contract_on_the_verdicts(project, server):
    mark(project, "--sample", "30")
    assert not project.standing("status")["contracts"][0]["corrected"]
    assert "answers each have 20 marks" in " ".join(project.run("status").stdout.split())


@pytest.mark.slow
@pytest.mark.parametrize("marks", ["150", "1000"])
def test_marks_never_explain_a_regression_away(project, server, marks):
    mark(project, "--sample", marks)
    server.reply = reply(0.25)
    standing = cover(project)
    low, high = standing["contracts"][0]["interval"]
    assert (standing["state"], standing["contracts"][0]["corrected"]) == ("breached", True)
    assert low < 0.25 < high
    assert standing["review"]["agreement"]["rate"] == pytest.approx(1 - 70 / SIZE, abs=0.02)


@pytest.mark.slow
@pytest.mark.parametrize("marks", ["150", "1000"])
@pytest.mark.parametrize("terms", [{}, {"false_page_every": "1d"}])
def test_the_daemon_keeps_quiet_on_false_rejects_and_still_pages(bot, marks, terms):
    bot.server.reply = reply(0.03)
    bot.configure(SIZE, contracts={"falsification_rate": {"max": 0.10, **terms}})
    cover(bot.project)
    mark(bot.project, "--sample", marks)
    assert bot.run(14) == []
    (notice,) = bot.run(6, reply(0.25))  # One pass.
    assert (notice.status, "as marks correct it" in notice.summary) == ("firing", True)
    assert notice.interval[0] > 0.10
    assert ends(bot.run(18, reply(0.03))) == [("breach", "resolved")]


@pytest.mark.slow
def test_a_page_on_false_rejects_closes_once_they_are_marked(bot):
    bot.configure(SIZE, contracts=CONTRACT)
    assert ends(bot.run(18, reply(0.03))) == [("breach", "firing")]
    mark(bot.project, "--sample", "150")
    assert ends(bot.run(13)) == [("breach", "resolved")]


@pytest.mark.parametrize("terms", [{}, {"false_page_every": "1d"}])
def test_marks_that_show_what_the_judge_misses_page(bot, terms):
    bot.server.reply = lambda seen: {
        "answer": f"fact {seen.number}" + ", or else" * (seen.number % 3 == 0)
    }
    bot.configure(200, contracts={"falsification_rate": {"max": 0.10, "confirm_runs": 2, **terms}})
    assert bot.run(3) == []
    mark(bot.project)
    assert ends(bot.run(2)) == [("breach", "firing")]


@pytest.mark.slow
def test_marks_survive_a_new_setup_a_new_judge_and_a_reset(project, server):
    mark(project, "--sample", "1000")
    body = {"question": "{{query}}", "row": "{{id}}"}
    project.configure({"url": server.url, "body": body}, contracts=CONTRACT, judge="exact")
    project.run("reset", "bot")
    assert counts(cover(project)) == counts(project.standing("status")) == (18, SIZE)


def test_a_mark_lapses_when_the_reference_changes(project, server):
    mark(project, "--sample", "1000")
    project.write_holdout([row | {"expected": "A new truth."} for row in numbered(SIZE)])
    standing = cover(project)
    assert (counts(standing), standing["review"]) == ((SIZE, SIZE), None)


@pytest.mark.slow
def test_marks_elsewhere_do_not_clear_a_slice_that_is_truly_bad(project, server):
    wrong = set(SHUFFLED[:18])
    topics = ["bad" if n in wrong or n < 30 else "good" for n in range(SIZE)]
    rows = [row | {"topic": topic} for row, topic in zip(numbered(SIZE), topics, strict=True)]
    contracts = {"falsification_rate": [{"max": 0.10}, {"max": 0.10, "by": "topic"}]}
    project.configure({"url": server.url}, rows, contracts=contracts)
    assert not mark(project, "--sample", "80")["enough"]
    read = mark(project)
    states = {each["slice"]: each["state"] for each in read["audits"][0]["contracts"]}
    assert (states, read["enough"]) == (
        {None: "holding", "bad": "breached", "good": "holding"},
        True,
    )


@pytest.mark.slow
def test_compare_takes_marks_for_verdicts(project, server):
    mark(project, "--sample", "1000")
    server.reply = lambda seen: {"answer": f"fact {seen.number}"}
    cover(project)
    found = json.loads(project.run("compare", "bot", "--json").stdout)
    assert (found["better"], found["rate_a"]) == (18, 0.03)


def test_a_sequential_test_does_not_breach_on_false_rejects(project, server):
    mark(project, "--sample", "150")
    assert project.standing("coverage", "--until-decided")["state"] == "holding"


@pytest.mark.slow
def test_marks_measure_a_new_judge_even_if_the_queries_keys_have_changed(project, serve):
    server = serve(
        lambda seen: {
            "answer": f"It is fact {seen.number}." if seen.number % 20 else f"fact {seen.number}"
        }
    )
    project.configure({"url": server.url}, numbered(SIZE), contracts=CONTRACT, judge="exact")
    cover(project)
    mark(project, "--sample", "150")
    server.reply = lambda seen, before=server.reply: (
        {"answer": "Something else."} if seen.number < 130 else before(seen)
    )
    body = {"question": "{{query}}", "row": "{{id}}"}
    project.configure({"url": server.url, "body": body}, contracts=CONTRACT)
    assert cover(project)["state"] == "breached"


@pytest.mark.slow
def test_false_rejects_that_turn_truly_wrong_need_fresh_marks(project, server):
    mark(project, "--sample", "1000")
    before = server.reply
    server.reply = lambda seen: {"answer": "Or else."} if seen.number in MISREAD else before(seen)
    assert (cover(project)["state"], project.standing("status")["state"]) == (
        "undecided",
        "blind",
    )
    assert mark(project)["audits"][0]["state"] == "breached"


@pytest.mark.slow
def test_marks_on_later_answers_do_not_clear_the_first_asks(project, serve):
    server = serve(
        lambda seen: {"answer": "Something else." if seen.number < 120 else f"fact {seen.number}"}
    )
    first = {"falsification_rate": {"max": 0.10, "count": "first_ask"}}
    project.configure({"url": server.url}, numbered(SIZE), contracts=first)
    cover(project)
    server.reply = lambda seen: {
        "answer": "The usual." if seen.number < 120 else f"fact {seen.number}"
    }
    cover(project)
    assert mark(project, "--sample", "200")["audits"][0]["state"] == "breached"


@pytest.mark.slow
def test_refusals_that_only_marks_show_make_the_daemon_blind(bot):
    bot.server.reply = lambda seen: {"answer": "Pass."}
    bot.configure(100, contracts=CONTRACT)
    assert ends(bot.run()) == [("breach", "firing")]
    mark(bot.project, verdict=lambda row: "abstained")
    assert ends(bot.run(16)) == [("blind", "firing")]


@pytest.mark.slow
def test_a_page_closes_though_the_judge_rejects_every_answer(bot):
    bot.server.reply = lambda seen: {"answer": "The usual."}
    bot.configure(100, contracts=CONTRACT)
    assert ends(bot.run()) == [("breach", "firing")]
    mark(bot.project)
    assert ends(bot.run(13)) == [("breach", "resolved")]


def test_a_mark_on_no_answer_is_none_on_an_answer_that_was_withheld(project, serve):
    server = serve(lambda _: {"answer": None, "declined": True})
    target = {"url": server.url, "abstained": "declined"}
    project.configure(target, numbered(40), contracts=CONTRACT)
    cover(project)
    mark(project, verdict=lambda row: "abstained")
    server.reply = lambda _: {"answer": "Something else.", "declined": False}
    project.configure(target, contracts=CONTRACT, store_answers=False)
    assert counts(cover(project)) == counts(project.standing("status")) == (40, 40)


@pytest.mark.slow
def test_the_daemon_pages_when_the_answers_that_marks_cleared_are_replaced(bot):
    bot.server.reply = before = reply(0.03)
    bot.configure(SIZE, contracts=CONTRACT)
    cover(bot.project)
    mark(bot.project, "--sample", "150")
    (notice,) = bot.run(
        9, lambda seen: {"answer": "Or else."} if seen.number in MISREAD else before(seen)
    )
    assert (notice.kind, "Mark new ones" in notice.reason) == ("blind", True)
    mark(bot.project, "--sample", "150")
    assert set(ends(bot.run(13))) == {("blind", "resolved"), ("breach", "firing")}
