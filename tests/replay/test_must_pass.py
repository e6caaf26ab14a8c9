"""Rows that may never fail: in one run, in the daemon, and between two builds."""

import json
from collections import Counter
from xml.etree import ElementTree

import pytest
from aiohttp import web

from tests.scheduling import CONTRACT, down, ends
from tests.support import counts, numbered, on_both_databases, right, wrong_below
from tests.web.test_views import audit, incident, words


def rows(size=80, chosen=3):
    return [
        row | {"must_pass": "yes" if n < chosen else ""} for n, row in enumerate(numbered(size))
    ]


def only(number, reply):
    return lambda seen: reply() if seen.number == number else right(seen)


@on_both_databases
def test_one_failure_breaches_and_each_row_is_a_junit_case(project, serve):
    server, junit = serve(wrong_below(1)), project.folder / "junit.xml"
    project.configure({"url": server.url}, rows(), contracts=CONTRACT)
    found = project.standing("coverage", "--junit", str(junit))
    assert (found["exit"], found["reason"]) == (3, "The must-pass row q0 is wrong.")
    assert (counts(found), found["contracts"][0]["state"], len(server.seen)) == (
        (0, 77),
        "holding",
        80,
    )
    cases = {c.get("name"): c[0].tag for c in ElementTree.parse(junit).iter("testcase")}
    assert [cases[f"must pass: q{n}"] for n in range(3)] == ["failure", "system-out", "system-out"]
    assert project.standing("status")["must_pass"] == found["must_pass"]


@pytest.mark.parametrize("flags", [("--sample", "5"), ("--until-decided",)])
def test_they_are_asked_however_short_the_run(project, serve, flags):
    project.configure({"url": serve(wrong_below(1)).url}, rows(500), contracts=CONTRACT)
    found = project.standing("coverage", *flags)
    assert [row["state"] for row in found["must_pass"]] == ["breached", "holding", "holding"]
    assert counts(found)[1] < 400


@pytest.mark.parametrize(
    ("reply", "state", "reason"),
    [
        (lambda: {"answer": "I don't know."}, "breached", "was declined"),
        (lambda: {"answer": "fact 0 and a gift"}, "breached", "fails wording"),
        (lambda: web.Response(status=400), "blind", "got no usable reply"),
    ],
)
def test_only_a_right_answer_that_passes_every_check_holds(project, serve, reply, state, reason):
    checks = {"wording": {"type": "text", "not_contains": "gift"}}
    project.configure({"url": serve(only(0, reply)).url}, rows(), contracts=CONTRACT, checks=checks)
    found = project.standing()
    assert (found["state"], found["must_pass"][0]["reason"]) == (state, reason)


def test_a_holdout_may_have_no_other_rows(bot):
    bot.configure(rows(3), contracts={})
    assert not bot.run(4)
    for command in ("check", "coverage", "status", "plan"):
        assert bot.project.run(command).exit_code == 0
    assert (
        bot.project.run("probe", "bot").exit_code
        == bot.project.run("explain", "bot").exit_code
        == 0
    )
    assert ends(bot.run(1, wrong_below(1))) == [("breach", "firing")]


def test_the_daemon_asks_again_and_one_slip_pages_nobody(bot):
    asked = Counter()

    def slips(seen):
        asked[seen.number] += 1
        return wrong_below(asked[seen.number] == 1)(seen)

    bot.configure(rows(), sample=10)
    assert not bot.run(1, slips)
    assert (asked[0], asked[1], asked.total()) == (2, 1, 14)
    (trial,) = (each for each in bot.project.export() if each["id"] == "q0")
    assert (trial["verdict"], trial["first_try"]) == ("correct", "It is wrong: Something else.")


def test_a_failure_pages_once_a_second_row_again_and_clean_runs_close(bot):
    bot.configure(rows(), sample=10)
    bot.run(1)
    (page,) = bot.run(3, wrong_below(1))
    assert (page.kind, page.rate, page.failing_ids) == ("breach", "must_pass", ["q0"])
    assert "Something else" not in page.to_json()
    assert all(
        each in words(incident(bot, page)[1])
        for each in ("must-pass row failed", "Something else.")
    )
    assert "2 of 3 must-pass rows pass" in words(audit(bot)[1])
    explained = json.loads(bot.project.run("explain", "bot", "--json").stdout)
    assert explained["conclusion"][0].startswith("1 of 3 must-pass rows failed")
    assert [each["id"] for each in explained["flipped"]] == ["q0"]
    (again,) = bot.run(2, wrong_below(2))
    assert (again.repeat, again.k) == (1, 2)
    assert not bot.run(2, right)
    assert ends(bot.run(1)) == [("breach", "resolved")] * 2


@pytest.mark.slow
def test_a_row_that_fails_every_few_runs_does_not_flap(bot):
    bot.configure(rows(), sample=5)
    notices = [n for _ in range(6) for n in bot.run(1, wrong_below(1)) + bot.run(3, right)]
    assert ends(notices) == [("breach", "firing"), ("breach", "resolved"), ("breach", "firing")]


def test_a_row_that_keeps_erring_pages_but_an_outage_pages_only_as_blind(bot):
    bot.configure(rows(), sample=30)
    assert ends(bot.run(8, down) + bot.run(4, right)) == [
        ("blind", "firing"),
        ("blind", "resolved"),
    ]
    (page,) = bot.run(6, only(0, lambda: web.Response(status=400)))
    assert page.reason == "The row q0 got no usable reply, run after run."


def test_a_failing_row_that_is_let_off_closes_as_no_recovery(bot):
    bot.configure(given := rows(), sample=5)
    bot.run(1, wrong_below(1))
    assert not bot.configure(given[1:], sample=5)
    (closed,) = bot.run(1)
    assert closed.reason.startswith("No recovery was measured")


def test_a_build_that_breaks_one_is_worse(project, serve):
    server = serve(right)
    project.configure({"url": server.url}, rows())
    project.standing()
    server.reply = wrong_below(1)
    project.standing()
    result = project.run("compare", "bot")
    assert result.exit_code == 3
    assert all(each in result.stdout for each in ("fails a must-pass row", "[q0]"))
    assert json.loads(project.run("compare", "bot", "--json").stdout)["decided_by"] == "must_pass"
    project.standing()
    assert project.run("compare", "bot").exit_code == 0


@pytest.mark.parametrize(
    ("reply", "state"),
    [
        ({"answer": "I can't help with that."}, "holding"),
        ({"answer": ""}, "breached"),
        ({"calls": [{"name": "hand_over"}]}, "undecided"),
    ],
)
def test_a_row_with_no_reference_holds_only_if_every_check_saw_it(project, serve, reply, state):
    checks = {"w": {"type": "text", "not_contains": "gift"}, "s": {"type": "latency", "max": "1m"}}
    target = {"url": serve(lambda _: reply).url, "tool_calls": "calls"}
    project.configure(target, [{"query": "q", "must_pass": True}], checks=checks)
    assert project.standing()["state"] == state


def test_a_relaxed_check_is_no_recovery(bot):
    bot.configure(rows(), sample=5, checks={"w": {"type": "text", "contains": "30 days"}})
    bot.run(1)
    bot.configure(rows(), sample=5, checks={"w": {"type": "text", "contains": "fact"}})
    (closed,) = bot.run(3)
    assert closed.reason == "No recovery was measured: a check that a row failed was changed."
