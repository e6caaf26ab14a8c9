import asyncio
import json

import pytest
from aiohttp import web

from auditor.errors import Cause
from auditor.model import ToolCall
from tests.targets.asking import observed, row, sse, streaming
from tests.targets.calling import REASONING, TARGETS, THINKING, chunks, in_turn, saying
from tests.targets.protocols import openai

PARIS, ROME = {"city": "Paris"}, {"city": "Rome"}
SCRIPT = (ToolCall("weather", PARIS, "rain"), ToolCall("weather", ROME, "sun"))
ROW = row("q", SCRIPT)
CALL = ("a", "weather", ROME)
_FUNCTION = {"name": "weather", "arguments": json.dumps(ROME)}
SENT_BACK = {
    "openai": [
        {
            "role": "assistant",
            "content": None,
            "tool_calls": [{"id": "a", "type": "function", "function": _FUNCTION}],
        },
        {"role": "tool", "tool_call_id": "a", "content": "sun"},
    ],
    "responses": [
        REASONING,
        {"type": "function_call", "id": "fc_a", "call_id": "a", **_FUNCTION},
        {"type": "function_call_output", "call_id": "a", "output": "sun"},
    ],
    "anthropic": [
        {
            "role": "assistant",
            "content": [
                THINKING,
                {"type": "tool_use", "id": "a", "name": "weather", "input": ROME},
            ],
        },
        {
            "role": "user",
            "content": [{"type": "tool_result", "tool_use_id": "a", "content": "sun"}],
        },
    ],
}


class SlowMeter:
    def __init__(self):
        self.log = []

    async def admit(self):
        await asyncio.sleep(0.2)
        self.log.append("admit")

    def charge(self, tokens):
        self.log.append(tokens)


def messages(seen):
    return seen.body.get("messages") or seen.body["input"]


def rounds(serve, *replies, query=ROW, **keys):
    """Each of `replies` is a list of calls, or the text of an answer."""
    said = [saying("openai", *([r] if isinstance(r, str) else ["", *r])) for r in replies]
    server = serve(in_turn(*said))
    return observed(server, query, **TARGETS["openai"], **keys), server


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("protocol", TARGETS)
def test_a_result_goes_back_in_the_protocols_own_form(serve, protocol, stream):
    server = serve(in_turn(saying(protocol, "", CALL), saying(protocol, "Sunny")))
    seen = observed(server, ROW, **TARGETS[protocol], stream=stream)
    assert messages(server.seen[1]) == [{"role": "user", "content": "q"}, *SENT_BACK[protocol]]
    assert (seen.reply.answer, seen.reply.tokens, seen.reply.attempts) == ("Sunny", 20, 2)
    assert seen.reply.tool_calls == (ToolCall("weather", ROME, "sun", "a"),)
    assert "Paris" not in str([each.body for each in server.seen])


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("protocol", TARGETS)
def test_a_call_with_broken_arguments_and_no_id_gets_a_result(serve, protocol, stream):
    server = serve(in_turn(saying(protocol, "", ("", "weather", "{oops")), saying(protocol, "No")))
    seen = observed(server, ROW, **TARGETS[protocol], stream=stream)
    assert [call[:3] for call in seen.reply.tool_calls] == [("weather", "{oops", "rain")]
    assert "oops" not in (sent := json.dumps(server.seen[1].body))
    assert 'id": ""' not in sent


@pytest.mark.parametrize(
    ("cities", "results"),
    [
        ([["Rome", "Paris"]], ["sun", "rain"]),
        ([["Oslo", "Paris"]], ["sun", "rain"]),
        ([["Oslo"], ["Bern"], ["Riga"]], ["rain", "sun", "rain"]),
        ([["Paris"], ["Paris"], ["Rome"]], ["rain", "rain", "sun"]),
    ],
)
def test_each_call_gets_the_result_that_fits_best(serve, cities, results):
    replies = [[(city, "weather", {"city": city}) for city in each] for each in cities]
    seen, _ = rounds(serve, *replies, "Done")
    assert [call.result for call in seen.reply.tool_calls] == results


def test_entries_with_free_arguments_are_used_in_order(serve):
    script = (ToolCall("weather", {}, "first"), ToolCall("weather", {}, "second"))
    seen, _ = rounds(serve, [CALL], [CALL], "Done", query=row("q", script))
    assert [call.result for call in seen.reply.tool_calls] == ["first", "second"]


def test_a_call_with_no_scripted_result_ends_the_turn(serve):
    seen, server = rounds(serve, [CALL], [CALL, ("b", "book", {})], "Never asked")
    assert (seen.failure, seen.reply.answer, len(server.seen)) == (None, None, 2)
    assert [call.result for call in seen.reply.tool_calls] == ["sun", None, None]


def test_rounds_and_their_calls_have_limits(serve):
    assert rounds(serve, *[[CALL]] * 8, "Done")[0].reply.answer == "Done"
    seen, server = rounds(serve, [CALL])
    assert "too large: the model still called tools after the limit of 8" in seen.failure.summary
    assert (len(server.seen), len(seen.reply.tool_calls), seen.reply.tokens) == (9, 9, 90)
    seen, server = rounds(serve, [(f"c{n}", "weather", ROME) for n in range(40)])
    assert (seen.failure.cause, len(server.seen)) == (Cause.TOO_LARGE, 2)


def test_each_request_is_metered_and_traced_and_the_waits_are_no_latency(serve):
    meter, steps = SlowMeter(), []
    seen, _ = rounds(serve, [CALL], "Done", meter=meter, trace=lambda step, _: steps.append(step))
    assert (meter.log, steps) == (["admit", 10] * 2, ["sent", "received"] * 2)
    assert seen.latency_s < 0.2


@pytest.mark.parametrize("code", ["broken", "content_filter"])
def test_a_later_round_that_is_refused_keeps_the_calls_so_far(serve, code):
    def refuse(_):
        return web.json_response({"error": {"code": code}}, status=400)

    server = serve(in_turn(saying("openai", "", CALL), refuse))
    seen = observed(server, ROW, **TARGETS["openai"])
    assert (bool(seen.failure), seen.reply.abstained) == (code == "broken", code != "broken")
    assert (len(server.seen), len(seen.reply.tool_calls), seen.reply.tokens) == (2, 1, 10)


def test_no_round_uses_a_connection_that_a_stream_has_used(serve):
    """llama.cpp's server promises to keep such a connection open, and closes it."""
    _, server = rounds(serve, [CALL], "Done", stream=True)
    assert [seen.request.keep_alive for seen in server.seen] == [False, False]


def test_the_legacy_form_is_answered_in_kind_and_passages_are_merged(serve):
    first = openai(None, "function_call", function_call=_FUNCTION) | {"sources": ["a", "b"]}
    server = serve(in_turn(lambda _: first, lambda _: openai("Sunny") | {"sources": ["b", "c"]}))
    seen = observed(server, ROW, **TARGETS["openai"], context="sources")
    assert seen.reply.context == ("a", "b", "c")
    assert messages(server.seen[1])[1:] == [
        {"role": "assistant", "content": None, "function_call": _FUNCTION},
        {"role": "function", "name": "weather", "content": "sun"},
    ]


def test_reasoning_and_thought_signatures_go_back_with_their_call(serve):
    signed = {"extra_content": {"google": {"thought_signature": "sig"}}}
    call = {"id": "a", "type": "function", "function": _FUNCTION}
    events = chunks({"reasoning_content": "hm"}, {"tool_calls": [call]}, {"tool_calls": [signed]})
    server = serve(in_turn(streaming(sse(*events)), saying("openai", "Sunny")))
    observed(server, ROW, **TARGETS["openai"], stream=True)
    said = messages(server.seen[1])[1]
    assert (said["reasoning_content"], said["tool_calls"]) == ("hm", [call | signed])
