"""`compare` and `explain` on checks, costs and sources."""

import asyncio
import json

import pytest

from tests.checking import EVIDENCE, configure, questions
from tests.support import numbered, right

COST = {"cost": {"type": "tokens", "max": 500}}
CONTRACT = {"cost_failure_rate": {"max": 0.1}}


def using(tokens, delay_s=0):
    async def reply(seen):
        await asyncio.sleep(delay_s)
        return right(seen) | {"used": tokens}

    return reply


def compared(project, server, *replies, flags=()):
    for server.reply in replies:
        project.standing()
    result = project.run("compare", "bot", "--json", *flags)
    return json.loads(result.stdout) | {"exit": result.exit_code}


def test_latency_and_tokens_are_always_shown(project, serve):
    configure(project, server := serve(right), numbered(40), {"tokens": "used", "concurrency": 40})
    found = compared(project, server, using(100), using(1000, 0.5))
    assert (found["state"], found["tokens"]["ratio"]) == ("not_worse", 10)
    assert found["latency_s"]["b"]["median"] >= 0.5
    said = " ".join(project.run("compare", "bot").stdout.split())
    assert all(
        each in said
        for each in ("latency, median", "tokens, mean 40 100 1,000 10.00", "10.0 times A's tokens")
    )
    window = json.loads(project.run("compare", "bot@previous", "bot", "--json").stdout)
    assert window["tokens"]["ratio"] == 10


@pytest.mark.parametrize("rows", [numbered, questions])
def test_a_contracted_check_decides(project, serve, rows):
    configure(
        project,
        server := serve(right),
        rows(40),
        {"tokens": "used"},
        checks=COST,
        contracts=CONTRACT,
    )
    assert compared(project, server, using(100), using(200))["state"] == "not_worse"
    found = compared(project, server, using(1000))
    assert (found["exit"], found["decided_by"]) == (3, "cost_failure_rate")
    assert "used 1,000 tokens" in project.run("compare", "bot").stdout
    assert (
        compared(project, server, using(100), flags=("--rate", "cost_failure_rate"))["state"]
        == "better"
    )
    broken = compared(project, server, using(None))
    assert (broken["exit"], broken["reason"][:36]) == (4, "The check `cost` broke or was unsure")


def test_a_build_that_declines_everything_is_not_cheaper(project, serve):
    server = serve(right)
    configure(project, server, questions(40), {"tokens": "used"}, checks=COST, contracts=CONTRACT)
    mute = {"answer": "I don't know.", "used": 5}
    assert compared(project, server, using(100), lambda _: mute)["state"] == "blind"


def test_a_check_with_other_settings_on_one_side_decides_nothing(project, serve):
    server, audit = serve(using(1000)), {"contracts": CONTRACT}
    configure(project, server, numbered(40), {"tokens": "used"}, checks=COST, **audit)
    project.standing()
    lax = {"cost": {"type": "tokens", "max": 5000}}
    configure(project, server, numbered(40), {"tokens": "used"}, checks=lax, **audit)
    found = compared(project, server, using(2000))
    assert (found["state"], found["reason"][:35]) == (
        "undecided",
        "The check `cost` had other settings",
    )
    assert (
        "no side has the rate" in project.run("compare", "bot", "--rate", "x_failure_rate").stderr
    )


def misled(below, *, by_sources):
    def reply(seen):
        is_bad = seen.number < below
        texts = ["Old prices" if is_bad and by_sources else f"Article {seen.number}", "Terms"]
        answer = "Something else." if is_bad else right(seen)["answer"]
        return {
            "answer": answer,
            "sources": [{"text": text} for text in texts[:: -1 if below else 1]],
        }

    return reply


@pytest.mark.parametrize(
    ("by_sources", "clue"),
    [
        (
            True,
            "the sources changed for 20 of the 20 answers that got worse, against 0 of 40 others",
        ),
        (
            False,
            "the 20 answers that got worse have the same sources as before, 20 in another order",
        ),
    ],
)
def test_explain_says_whether_the_sources_of_the_failing_answers_changed(bot, by_sources, clue):
    bot.configure(60, EVIDENCE)
    bot.run(2, misled(0, by_sources=False))
    assert bot.run(1, misled(20, by_sources=by_sources))
    found = json.loads(bot.project.run("explain", "bot", "--json").stdout)
    assert clue in found["conclusion"][1].lower()
    assert found["sources"]["gained"] == [{"passage": "Old prices", "answers": 20}] * by_sources
    assert ("Old prices" in bot.project.run("explain", "bot").stdout) is by_sources


@pytest.mark.parametrize("contracts", [CONTRACT, {}])
def test_explain_finds_a_change_in_a_checks_rate(bot, contracts):
    rows = [row | {"topic": "a"} for row in questions(60)]
    bot.configure(rows, {"tokens": "used"}, checks=COST, contracts=contracts)
    bot.run(3, using(100))
    bot.run(2, using(1000))
    said = bot.project.run("explain", "bot", "--by", "topic").stdout
    assert said.startswith("cost_failure_rate rose from 0")
    assert "Failing, by topic" in said
