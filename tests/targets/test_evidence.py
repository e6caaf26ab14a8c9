import json
import sys
from pathlib import Path

import pytest
from aiohttp import web
from pydantic import ValidationError

from auditor.errors import Cause
from auditor.model import MAX_PASSAGE_CHARS, MAX_PASSAGES, MAX_TOOL_CALLS, ToolCall
from auditor.settings.secrets import Secrets
from tests.targets.asking import observed, row, settings_of, sse, streaming
from tests.targets.calling import TARGETS, chunks
from tests.targets.protocols import anthropic, openai

PATHS = {"context": "sources", "tool_calls": "calls", "keep": {"trace": "trace_id", "gone": "no"}}
FIELDS = {"sources": ["a", "b"], "calls": [{"name": "f", "arguments": {"n": 1}}], "trace_id": "t"}
EVIDENCE = ("yes", ("a", "b"), (ToolCall("f", {"n": 1}),), {"trace": "t"})
HTTP = {"type": "http", "url": "http://127.0.0.1:1/"}


def evidence(seen):
    return seen.reply.answer, seen.reply.context, seen.reply.tool_calls, seen.reply.kept


@pytest.fixture
def reading(serve):
    return lambda document, **target: observed(serve(lambda _: document), **PATHS | target)


def test_every_kind_of_target_gives_evidence(reading):
    whole = {"answer": "yes", **FIELDS}
    program = [sys.executable, "-c", "print(input())"]
    cells = {key: json.dumps(v) if isinstance(v, list) else v for key, v in whole.items()}
    command = {"command": program, "stdin": "{{query}}", "answer": "answer"}
    for seen in (
        reading(whole),
        reading(openai("yes") | FIELDS, **TARGETS["openai"]),
        reading(anthropic("yes") | FIELDS, **TARGETS["anthropic"]),
        observed(None, type="python", function=lambda _: whole, **PATHS),
        observed(None, row(json.dumps(whole)), type="command", **command, **PATHS),
        observed(None, row("q", **whole), type="recorded", answer="answer", **PATHS),
        observed(None, row("q", **cells), type="recorded", answer="answer", **PATHS),
    ):
        assert evidence(seen) == EVIDENCE


def test_a_stream_gathers_evidence_without_repeats(serve):
    first = {"sources": ["a"], "trace_id": "early", "calls": FIELDS["calls"]}
    events = [first, {"answer": "yes"}, FIELDS, {"trace_id": None}]
    assert evidence(observed(serve(streaming(sse(*events))), stream="sse", **PATHS)) == EVIDENCE
    server = serve(streaming(sse(first, FIELDS, *chunks({"content": "yes"}, stop="stop"))))
    assert evidence(observed(server, **TARGETS["openai"], stream=True, **PATHS)) == EVIDENCE


def test_a_passage_is_text_or_an_object(reading):
    sources = ["a", " ", None, ["b"], {"text": "c", "id": 1}, {"page_content": "d"}, {"url": "e"}]
    seen = reading({"answer": "x", "sources": [*sources, {"content": ""}, 7]})
    assert seen.reply.context == ("a", "b", "c", "d", '{"url": "e"}', "7")


@pytest.mark.parametrize(
    ("call", "arguments"),
    [
        ({"function": {"name": "f", "arguments": '{"n": 1}'}, "type": "function"}, {"n": 1}),
        ({"type": "tool_use", "name": "f", "input": {"n": 1}}, {"n": 1}),
        ({"name": "f", "args": {"n": 1}}, {"n": 1}),
        ({"functionCall": {"name": "f", "args": {"n": 1}}}, {"n": 1}),
        ({"tool_name": "f", "raw_input": {"n": 1}}, {"n": 1}),
        ({"tool": "f", "toolInput": {"n": 1}}, {"n": 1}),
        ({"tool": "f", "tool_input": {"f": {"n": 1}}}, {"f": {"n": 1}}),
        ({"name": "f", "arguments": None}, {}),
        ("f", {}),
        ({"name": "f", "arguments": "n=1"}, "n=1"),
        ({"name": "f", "arguments": [1]}, "[1]"),
        ({"name": "f", "arguments": {"n": float("inf")}}, '{"n": Infinity}'),
    ],
)
def test_calls_come_in_several_forms_and_need_no_answer(reading, call, arguments):
    seen = reading({"calls": [call, call], "finish_reason": "tool_calls"})
    assert (seen.failure, seen.reply.answer) == (None, None)
    assert seen.reply.tool_calls == (ToolCall("f", arguments),) * 2


def test_difys_calls_are_taken_apart(serve):
    inputs = json.dumps({"f": {"n": 1}, "g": {}})
    thought = {"event": "agent_thought", "id": "a", "tool": "f;g", "tool_input": inputs}
    server = serve(streaming(sse(thought, thought | {"observation": "done"}, {"answer": "yes"})))
    calls = observed(server, stream="sse", tool_calls="$[?@.tool]").reply.tool_calls
    assert [(call.name, call.arguments) for call in calls] == [("f", {"n": 1}), ("g", {})]


def test_calls_need_no_answer_in_a_stream_or_a_recorded_row(serve):
    server = serve(streaming(sse(*({"calls": {"name": name}} for name in "gfg"))))
    for seen in (
        observed(server, stream="sse", **PATHS),
        observed(None, row("q", calls=[*"gfg"]), type="recorded", answer="answer", **PATHS),
    ):
        assert evidence(seen) == (None, (), tuple(ToolCall(name, {}) for name in "gfg"), {})


@pytest.mark.parametrize(
    ("document", "cause", "words"),
    [
        ({"calls": []}, Cause.NO_ANSWER, "matches nothing"),
        ({"finish_reason": "tool_calls"}, Cause.NO_ANSWER, "set the target's `tool_calls`"),
        ({"calls": ["f"], "finish_reason": "length"}, Cause.TRUNCATED, "while it called"),
        ({"calls": ["f"], "error": "down"}, Cause.FLAGGED, "failure"),
        ({"calls": "[{'name': 'f'}]"}, Cause.UNREADABLE, "no call"),
        ({"calls": [{"name": "f"}, {"arguments": {"n": 1}}]}, Cause.UNREADABLE, "no name"),
        ({"calls": ["f"] * (MAX_TOOL_CALLS + 1)}, Cause.TOO_LARGE, "64 tool calls"),
        ({"sources": ["p"] * (MAX_PASSAGES + 1)}, Cause.TOO_LARGE, "100 passages"),
        ({"sources": ["p" * MAX_PASSAGE_CHARS, "q"]}, Cause.TOO_LARGE, "500,000 characters"),
    ],
)
def test_bad_evidence_is_an_error(reading, document, cause, words):
    failure = reading(document).failure
    assert failure.cause is cause
    assert words in failure.summary


def test_a_stream_is_dropped_as_soon_as_it_has_too_many_passages(serve):
    events = sse(*({"sources": f"p{n}"} for n in range(MAX_PASSAGES + 1)))
    seen = observed(serve(streaming(events, then="hang")), stream="sse", **PATHS)
    assert seen.failure.cause is Cause.TOO_LARGE


def test_kept_fields_are_json_values_from_the_body_or_a_header(reading):
    body = {"answer": "x", "ids": [{"id": 1}, {"id": 2}], "score": float("nan"), "hit": False}
    keep = {"ids": "ids[*].id", "score": "score", "hit": "hit", "id": {"header": "x-request-id"}}
    seen = reading(web.json_response(body, headers={"X-Request-Id": "r"}), keep=keep)
    assert seen.reply.kept == {"ids": [1, 2], "score": "NaN", "hit": False, "id": "r"}


@pytest.mark.parametrize(
    ("target", "words"),
    [
        (HTTP | {"keep": {"api_key": "a"}}, "`api_key` names a secret"),
        (HTTP | {"keep": {"a": "session['accessToken']"}}, "`accessToken` names a secret"),
        (HTTP | {"keep": {"a": {"header": "Set-Cookie"}}}, "`Set-Cookie` names a secret"),
        (HTTP | {"keep": {"a": {}}}, "either `header` or `path`"),
        (HTTP | {"keep": {f"n{n}": "a" for n in range(21)}}, "limit of 20"),
        (HTTP | {"keep": {"a": "b["}}, "not a JSONPath"),
        (HTTP | {"context": "b["}, "not a JSONPath"),
        ({"type": "python", "function": "a:b", "keep": {"a": {"header": "b"}}}, "no headers"),
        ({"type": "command", "command": "cat", "tool_calls": "calls"}, "Set `answer` too"),
    ],
)
def test_bad_settings_are_refused(target, words):
    with pytest.raises(ValidationError, match=words):
        settings_of(**target)


def test_evidence_is_no_part_of_the_setup():
    plain, reading = settings_of(**HTTP), settings_of(**HTTP, **PATHS)
    assert plain.setup(Secrets(Path())) == reading.setup(Secrets(Path()))
    assert (plain.reports_tool_calls, reading.reports_tool_calls) == (False, True)
