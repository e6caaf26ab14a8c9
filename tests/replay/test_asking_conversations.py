import asyncio
import json
import sys

import pytest
from aiohttp import web

from auditor.errors import AskError, Cause
from auditor.model import Reply, ToolCall
from auditor.replay.asking import ask
from tests.replay.test_asking_tools import CALL, SCRIPT, SENT_BACK, messages
from tests.targets.asking import observed, row, settings_of
from tests.targets.calling import TARGETS, in_turn, saying

BODY = {"q": "{{query}}", "history": "{{history}}", "session": "{{uuid}}"}


def user(text):
    return {"role": "user", "content": text}


def bot(text):
    return {"role": "assistant", "content": text}


def talk(*turns, **values):
    turns = tuple(row(turn, **values) if isinstance(turn, str) else turn for turn in turns)
    return row("all")._replace(turns=turns)


def echo(seen):
    q = seen.body["q"]
    return {"answer": f"<think>hm</think> {q}!", "n": 5, "v": q, "hit": q == "a", "sources": [q]}


def test_each_turn_follows_the_targets_own_answers_under_one_uuid(serve):
    server, query = serve(echo), talk("a", "b", "c")
    paths = {"tokens": "n", "version": "v", "cache_hit": "hit", "context": "sources"}
    seen = observed(server, query, body=BODY, keep={"v": "v"}, **paths)
    observed(server, query, body=BODY)
    history = [user("a"), bot("a!"), user("b"), bot("b!")]
    assert [each.body["history"] for each in server.seen[:3]] == [[], history[:2], history]
    sessions = [each.body["session"] for each in server.seen]
    assert sessions == [sessions[0]] * 3 + [sessions[3]] * 3 != [sessions[0]] * 6
    transcript = "user: a\nassistant: a!\nuser: b\nassistant: b!\nuser: c\nassistant: c!"
    assert seen.reply == Reply(transcript, False, True, "c", None, 15, 3, kept={"v": "c"})
    assert (seen.query, tuple(turn.query for turn in seen.turns)) == (query, query.turns)
    assert [turn.reply.context for turn in seen.turns] == [("a",), ("b",), ("c",)]
    assert seen.latency_s == sum(turn.latency_s for turn in seen.turns)


def test_a_retry_keeps_the_uuid_only_in_a_conversation(serve):
    for query, sessions in ((talk("a"), 1), (row("a"), 2)):
        server = serve(
            in_turn(lambda _: web.Response(status=503, headers={"Retry-After": "0"}), echo)
        )
        observed(server, query, body=BODY, retries=1)
        assert len({each.body["session"] for each in server.seen}) == sessions
        assert server.seen[1].body["history"] == []


def test_a_rows_own_history_comes_first(serve):
    server, own = serve(echo), [user("x"), bot("y")]
    observed(server, row("a", history="as it is"), body=BODY)
    assert server.seen[-1].body["history"] == "as it is"
    for cell, start in ((own, own), (json.dumps(own), own), ("", [])):
        observed(server, talk("a", "b", history=cell), body=BODY)
        assert server.seen[-1].body["history"] == [*start, user("a"), bot("a!")]
    assert len(own) == 2


def test_a_conversation_ends_at_the_turn_that_fails(serve):
    server = serve(in_turn(echo, lambda _: web.Response(status=500)))
    seen = observed(server, talk("a", "b", "c"), body=BODY)
    assert (seen.failure.summary, len(seen.turns)) == ("turn 2: status: HTTP 500", 2)
    assert seen.turns[1].failure.summary == "status: HTTP 500"
    assert seen.reply.answer == "user: a\nassistant: a!\nuser: b"
    assert observed(server, talk("a", "b"), body=BODY).reply.answer is None


@pytest.mark.parametrize("stalls", [1, 2])
def test_a_stalled_turn_restarts_the_conversation_once(stalls):
    asked = []

    class Frozen:
        async def ask(self, values):
            asked.append(values)
            if values["query"] == "b" and len(asked) <= 2 * stalls:
                raise AskError(Cause.STALLED, "frozen")
            return Reply("x")

    seen = asyncio.run(ask(Frozen(), talk("a", "b")))
    assert [len(values["history"]) for values in asked] == [0, 2, 0, 2]
    assert (len({values["uuid"] for values in asked}), bool(seen.failure)) == (2, stalls == 2)


def test_a_function_and_a_program_get_the_history():
    function = {"type": "python", "function": lambda history, **_: len(history), "arguments": BODY}
    program = [sys.executable, "-c", "import json; print(len(json.loads(input())['history']))"]
    for target in (function, {"type": "command", "command": program, "stdin": BODY}):
        seen = observed(None, talk("a", "b"), **target)
        assert [turn.reply.answer for turn in seen.turns] == ["0", "2"]
        assert observed(None, **target).reply.answer == "0"


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("protocol", TARGETS)
def test_a_model_is_sent_the_earlier_turns_with_their_tool_exchanges(serve, protocol, stream):
    server = serve(in_turn(saying(protocol, "", CALL), saying(protocol, "<think>hm</think>Sunny")))
    target = TARGETS[protocol] | {"system": "Be brief.", "prompt": "Q: {{query}}"}
    seen = observed(server, talk(row("a", SCRIPT), "b"), **target, stream=stream)
    sent = [user("Q: a"), *SENT_BACK[protocol], bot("Sunny"), user("Q: b")]
    assert messages(server.seen[2])[-len(sent) :] == sent
    assert json.dumps(server.seen[2].body).count("Be brief.") == 1
    assert seen.reply.answer == (
        "user: a\nassistant: (calls weather)\nassistant: Sunny\nuser: b\nassistant: Sunny"
    )
    assert (seen.reply.tool_calls, len(seen.turns[0].reply.tool_calls)) == ((), 1)


@pytest.mark.parametrize("protocol", TARGETS)
def test_a_call_without_a_result_is_closed_before_the_next_turn(serve, protocol):
    server = serve(in_turn(saying(protocol, "", CALL), saying(protocol, "Fine")))
    observed(server, talk(row("a", (ToolCall("weather", {}),)), "b"), **TARGETS[protocol])
    closed = json.loads(json.dumps(SENT_BACK[protocol]).replace("sun", "No result is available."))
    assert messages(server.seen[1]) == [user("a"), *closed, user("b")]


def test_anthropic_is_sent_no_empty_answer(serve):
    observed(server := serve(saying("anthropic")), talk("a", "b"), **TARGETS["anthropic"])
    assert messages(server.seen[1]) == [user("a"), user("b")]


def test_a_prompt_that_holds_the_history_is_its_only_copy(serve):
    server = serve(saying("openai", "x"))
    observed(server, talk("a", "b"), **TARGETS["openai"], prompt="{{history}} {{query}}")
    assert messages(server.seen[1]) == [user(json.dumps([user("a"), bot("x")]) + " b")]


@pytest.mark.parametrize(
    ("target", "can"),
    [
        ({"type": "http", "url": "http://127.0.0.1:1/"}, False),
        ({"type": "http", "url": "http://127.0.0.1:1/{{uuid}}"}, True),
        ({"type": "python", "function": "a:b"}, False),
        ({"type": "python", "function": "a:b", "arguments": {"h": "{{history}}"}}, True),
        ({"type": "anthropic", "url": "http://127.0.0.1:1/", "model": "m"}, True),
        ({"type": "recorded", "answer": "a"}, False),
    ],
)
def test_a_target_can_converse_if_it_can_tell_turns_from_queries(target, can):
    assert settings_of(**target).can_converse is can
