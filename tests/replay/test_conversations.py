"""A conversation is one trial, judged and checked turn by turn."""

import json

import pytest
from aiohttp import web

from tests.checking import configure, grader, lookup
from tests.support import counts, on_both_databases
from tests.web.test_views import incident, words

SESSION = {"body": {"question": "{{query}}", "history": "{{history}}"}}


def echo(seen):
    """Each query is the answer that it gets."""
    query = seen.body["question"]
    if query == "error":
        return web.Response(status=400)
    return {"answer": query, "sources": [{"text": f"about {query}"}]}


RIGHT, WRONG = {"query": "Oslo", "expected": "Oslo"}, {"query": "Rome", "expected": "Paris"}
DECLINED = {"query": "I don't know.", "expected": "Oslo"}
RIGHTLY_DECLINED = {"query": "I don't know.", "answerable": False}
CASES = [
    ([RIGHT, RIGHT], "correct", None),
    ([WRONG, RIGHT], "wrong", 1),
    ([RIGHT, DECLINED, WRONG], "wrong", 3),
    ([RIGHT, DECLINED], "abstained", 2),
    (["I don't know.", RIGHT], "correct", None),
    ([RIGHTLY_DECLINED, RIGHT], "correct", None),
    (["Hello", RIGHTLY_DECLINED], "abstained", None),
    ([RIGHT, {"query": "Oslo", "answerable": False}], "wrong", 2),
    (["Hello", "Bye"], "unjudged", None),
    ([RIGHT, "error", RIGHT], "error", 2),
    ([WRONG, "error"], "wrong", 1),
]


@on_both_databases
def test_a_conversation_is_wrong_if_any_turn_is(project, serve):
    rows = [{"id": str(n), "turns": turns} for n, (turns, _, _) in enumerate(CASES)]
    configure(project, serve(echo), rows, SESSION)
    found = sorted(project.trials(), key=lambda trial: int(trial["id"]))
    assert [(t["verdict"], t["failed_turn"]) for t in found] == [case[1:] for case in CASES]
    assert [(t["query"], t["answer"], t["context"]) for t in found[1]["turns"]] == [
        ("Rome", "Rome", ["about Rome"]),
        ("Oslo", "Oslo", ["about Oslo"]),
    ]
    status = project.standing("status")
    assert (counts(status), counts(status, "correct_rate")) == ((4, 9), (4, 9))


def test_the_report_and_the_incidents_page_show_the_turn_that_failed(bot):
    bot.server.reply = echo
    rows = [{"id": f"c{n}", "turns": json.dumps([RIGHT, WRONG, f"Bye {n}"])} for n in range(30)]
    bot.configure(rows, SESSION)
    said = bot.project.run("coverage").stdout
    assert all(
        each in said for each in ("turn 2 of 3: Rome", "expected   Paris", "answer     Rome")
    )
    (page,) = bot.run(1)
    assert "Turn 2, which failed: Rome" in words(incident(bot, page)[1])
    assert "Read, turn 3" in bot.project.run("probe", "bot").stdout


def test_checks_grade_each_turn(project, serve):
    turns = ["Hi", {"query": "A gift", "checks": {"own": {"type": "text", "contains": "gift"}}}]
    checks = {"wording": {"type": "text", "not_contains": "gift"}}
    configure(project, serve(echo), [{"turns": turns}], SESSION, checks=checks)
    (trial,) = project.trials()
    assert trial["checks"] == {
        "wording": {"outcome": "fail", "reason": 'turn 2: contains "gift"', "turn": 2},
        "own": {"outcome": "pass", "reason": ""},
    }


def test_a_new_judge_judges_stored_turns_again_and_only_once(project, serve):
    server, rows = serve(echo), [{"turns": [RIGHT, WRONG]}]
    configure(project, server, rows, SESSION)
    assert counts(project.standing()) == (1, 1)
    model, endpoint = grader(serve, lambda _: ("correct", "Near enough"))
    configure(project, server, rows, SESSION, judge={"type": "llm", "endpoint": endpoint})
    assert (counts(project.standing("status")), len(server.seen)) == ((0, 1), 2)
    assert (counts(project.standing()), len(model.seen)) == ((0, 1), 2)


@pytest.mark.parametrize(
    ("row", "verdict", "tools"),
    [
        ({"expected_tools": [lookup(7)]}, "unjudged", "pass"),
        (
            {"expected_tools": [lookup(7) | {"result": "lost"}], "expected": "lost"},
            "correct",
            "pass",
        ),
        ({"expected_tools": [lookup(8) | {"result": "lost"}], "expected": "sent"}, "wrong", "fail"),
        ({"expected_tools": [], "expected": "sent"}, "unjudged", "fail"),
        ({"expected": "sent"}, "error", None),
    ],
)
def test_a_models_call_is_checked_and_its_final_answer_judged(project, serve, row, verdict, tools):
    def model(seen):
        last = seen.body["messages"][-1]
        call = {"id": "c", "function": {"name": "find_order", "arguments": '{"id": 7}'}}
        said = (
            {"content": f"It is {last['content']}."}
            if last["role"] == "tool"
            else {"tool_calls": [call]}
        )
        return {"choices": [{"message": said, "finish_reason": "stop"}]}

    target = {"type": "openai", "url": serve(model).url, "model": "m"}
    project.configure(target, [{"query": "Where is order 7?"} | row], holdout="holdout.jsonl")
    (trial,) = project.trials()
    assert (trial["verdict"], trial["checks"].get("tools", {}).get("outcome")) == (verdict, tools)
    assert trial["tool_calls"][0]["arguments"] == {"id": 7}
