"""How providers say that a reply was cut off, filtered or failed, through any kind of target."""

import json

import pytest
from aiohttp import web

from tests.targets.asking import outcome, sse, streaming
from tests.targets.protocols import (
    anthropic,
    anthropic_events,
    model_saying,
    openai,
    openai_events,
    responses,
    responses_events,
    said,
)

OPENAI, ANTHROPIC = ({"type": kind, "model": "m"} for kind in ("openai", "anthropic"))
CHAT, BLOCKS = "choices[0].message.content", "content[?@.type == 'text'].text"
OUTPUT = "output[?@.type == 'message'].content[*].text"
PARTS = "candidates[0].content.parts[*].text"
DELTAS = "$[?@.type == 'response.output_text.delta'].delta"
REFUSED = responses(said({"type": "refusal", "refusal": "Not that."}))
CUT = responses(said("It is"), status="incomplete", why="max_output_tokens")


def gemini(text, stop):
    return {"candidates": [{"content": {"parts": [{"text": text}]}, "finishReason": stop}]}


def ending(server, **target):
    result = outcome(server, **target)[1]
    return result.failure.cause if result.failure else result.verdict


@pytest.mark.parametrize(
    ("answer", "document", "expected"),
    [
        (CHAT, openai("It is"), "wrong"),
        (CHAT, openai("It is", "length"), "truncated"),
        (CHAT, openai("It is", "content_filter: RECITATION"), "abstained"),
        (CHAT, {"choices": [{"message": {"refusal": "Not that."}}]}, "abstained"),
        (CHAT, openai(None, "tool_calls"), "no answer"),
        (f"data.{CHAT}", {"data": openai("It is", "length")}, "truncated"),
        (BLOCKS, anthropic("I", "max_tokens"), "truncated"),
        (BLOCKS, anthropic("", "refusal"), "abstained"),
        (OUTPUT, responses(said("It is")), "wrong"),
        (OUTPUT, CUT, "truncated"),
        (OUTPUT, REFUSED, "abstained"),
        (OUTPUT, responses(said("It is"), status="failed"), "flagged"),
        (PARTS, gemini("It is", "STOP"), "wrong"),
        (PARTS, gemini("It is", "MAX_TOKENS"), "truncated"),
        (PARTS, gemini("fact 0, a", "MAX_TOKENS"), "correct"),
        (PARTS, {"candidates": [{"finishReason": "SAFETY"}]}, "abstained"),
        (PARTS, {"promptFeedback": {"blockReason": "OTHER"}}, "abstained"),
        (f"[*].{PARTS}", [gemini("It", None), gemini("is", "MAX_TOKENS")], "truncated"),
        ("answer", {"answer": "It is", "stopReason": "guardrail_intervened"}, "abstained"),
        ("answer", {"answer": None, "error": "the index is down"}, "flagged"),
        ("answer", {"answer": "It is", "status": "incomplete", "refusal": "no"}, "wrong"),
    ],
)
def test_an_http_target_heeds_why_the_model_stopped(serve, answer, document, expected):
    assert ending(serve(lambda _: document), answer=answer) == expected


@pytest.mark.parametrize(
    ("answer", "events", "expected"),
    [
        ("delta.text", anthropic_events("It is"), "wrong"),
        ("delta.text", anthropic_events("It is", "max_tokens"), "truncated"),
        ("delta.text", anthropic_events("It is")[:-2], "truncated"),
        ("choices[0].delta.content", openai_events("It is")[:-3], "truncated"),
        ("choices[0].delta.content", openai_events("It is", None), "wrong"),
        (DELTAS, responses_events(CUT), "truncated"),
        (DELTAS, responses_events(REFUSED), "abstained"),
        (DELTAS, responses_events(responses(said("It is"))), "wrong"),
        (DELTAS, responses_events(responses(said("It is")))[:-1], "truncated"),
        (PARTS, [gemini("It", None), gemini(" is", "MAX_TOKENS")], "truncated"),
        ("text", [{"text": "It is", "done": False}], "truncated"),
        ("text", [{"text": "It is", "done": False}, {"done": True}], "wrong"),
        ("text", [{"text": "It is", "finish_reason": None}, ("end", "")], "wrong"),
        ("text", [{"text": "It is"}], "wrong"),
    ],
)
def test_so_does_its_stream_even_without_done(serve, answer, events, expected):
    assert ending(serve(streaming(sse(*events))), answer=answer, stream="sse") == expected


@pytest.mark.parametrize("target", [{}, OPENAI, OPENAI | {"stream": True}])
@pytest.mark.parametrize(("code", "expected"), [("content_filter", "abstained"), ("x", "status")])
def test_a_filtered_prompt_is_declined(serve, target, code, expected):
    error = {"error": {"code": code, "message": "content_filter", "param": "prompt"}}
    assert ending(serve(lambda _: web.json_response(error, status=400)), **target) == expected


@pytest.mark.parametrize("stream", [False, True])
def test_geminis_filter_is_declining(serve, stream):
    server = serve(model_saying("openai", "It is", "content_filter: RECITATION"))
    assert ending(server, **OPENAI, stream=stream) == "abstained"


def test_geminis_error_is_read_inside_its_list(serve):
    assert ending(serve(lambda _: [{"error": {"code": 400}}]), **OPENAI) == "flagged"


@pytest.mark.parametrize(
    ("target", "kind", "expected"),
    [
        (ANTHROPIC | {"stream": True}, "overloaded_error", ("fact 0", 2, 18)),
        ({"stream": "sse", "answer": "delta.text"}, "overloaded_error", ("fact 0", 2, None)),
        (ANTHROPIC | {"stream": True}, "invalid_request_error", (None, 1, 8)),
    ],
)
def test_a_passing_failure_inside_a_stream_is_retried(serve, target, kind, expected):
    error = ("error", {"type": "error", "error": {"type": kind}})
    texts = [sse(*anthropic_events("fact 0")), sse(*anthropic_events("No")[:-2], error)]
    reply, _ = outcome(serve(lambda seen: streaming(texts.pop())(seen)), **target, retries=1)
    assert (reply.answer, reply.attempts, reply.tokens) == expected


@pytest.mark.parametrize(("size", "reason"), [(100_000, "matches"), (200_000, "over 128 KiB")])
def test_a_reply_may_have_a_long_header(serve, size, reason):
    body = json.dumps({"answer": "fact 0"})
    server = serve(lambda _: web.Response(text=body, headers={"X-Trace": "x" * size}))
    assert reason in outcome(server)[1].reason
