import pytest
from aiohttp import web

from tests.support import counts
from tests.targets.asking import ONE, sse, streaming
from tests.targets.protocols import EVENTS, anthropic, model_saying, openai


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("kind", "text", "stop", "verdict", "reason"),
    [
        ("openai", "fact 0", "stop", "correct", ""),
        ("openai", "", "stop", "abstained", "empty"),
        ("openai", "", "length", "error", "truncated"),
        ("openai", "It is", "length", "error", "truncated"),
        ("openai", "fact 0, a", "length", "correct", ""),
        ("openai", "", "content_filter", "abstained", ""),
        ("openai", "Let me see.", "tool_calls", "error", "called a tool"),
        ("openai", "It is", "error", "error", "`error`"),
        ("anthropic", "fact 0\0\ud83d", "end_turn", "correct", ""),
        ("anthropic", "", "max_tokens", "error", "truncated"),
        ("anthropic", "It is", "model_context_window_exceeded", "error", "truncated"),
        ("anthropic", "It is", "refusal", "abstained", ""),
        ("anthropic", "Let me see.", "tool_use", "error", "called a tool"),
        ("anthropic", "fact 1", "newly_added", "wrong", ""),
        ("anthropic", "", "newly_added", "error", "`newly_added`"),
    ],
)
def test_the_reason_for_stopping_decides(ask, stream, kind, text, stop, verdict, reason):
    trial = ask(model_saying(kind, text, stop), type=kind, model="m", stream=stream)
    assert (trial["verdict"], trial["tokens"]) == (verdict, 10)
    assert reason in trial["reason"]
    if verdict != "error":
        assert trial["version"] == {"openai": "m-1 fp", "anthropic": "m-1"}[kind]
        assert "hm" not in (trial["answer"] or "")


PARTS = [{"type": "thinking", "thinking": [{"type": "text", "text": "hm"}]}, {"text": "fact 0"}]


@pytest.mark.parametrize(
    ("reply", "verdict", "answer"),
    [
        (openai(None, refusal=None), "abstained", None),
        (openai(None, "length", reasoning_content="fact 0"), "error", None),
        (openai(None, refusal="Not that."), "abstained", "Not that."),
        (openai([{"type": "refusal", "refusal": "Not that."}]), "abstained", "Not that."),
        (openai(PARTS), "correct", "fact 0"),
        (openai("fact 0", tool_calls=[]), "correct", "fact 0"),
        (openai(None, tool_calls=[{"id": "1"}]), "error", None),
        ({"choices": [{"message": {"content": "fact 0"}}], "error": None}, "correct", "fact 0"),
    ],
)
def test_content_may_be_null_a_refusal_or_parts(ask, reply, verdict, answer):
    trial = ask(lambda _: reply, type="openai", model="m")
    assert (trial["verdict"], trial["answer"]) == (verdict, answer)
    assert trial["tokens"] == (10 if "usage" in reply else None)


@pytest.mark.parametrize(
    ("kind", "reply", "reason"),
    [
        ("openai", {"error": {"code": 500, "message": "oom"}}, "flagged: the server reported"),
        ("anthropic", {"type": "error", "error": {"type": "overloaded_error"}}, "overloaded_error"),
        ("openai", {"choices": []}, "an object with the keys choices"),
        ("openai", [None], "a list of 1 items"),
        ("openai", anthropic("fact 0"), "not in the `openai` protocol"),
        ("anthropic", openai("fact 0"), "not in the `anthropic` protocol"),
    ],
)
def test_a_200_with_no_message_is_an_error(ask, kind, reply, reason):
    assert reason in ask(lambda _: reply, type=kind, model="m")["reason"]


@pytest.mark.parametrize(("kind", "tokens"), [("openai", None), ("anthropic", 8)])
@pytest.mark.parametrize(
    ("last", "reason"), [((), "truncated"), ([{"error": {"code": 529}}], "flagged")]
)
def test_a_stream_that_stops_or_fails_midway_is_an_error(ask, kind, tokens, last, reason):
    text = sse(*EVENTS[kind]("fact 0, and")[:-4], *last)
    trial = ask(streaming(text), type=kind, model="m", stream=True)
    assert (trial["reason"].split(":")[0], trial["tokens"]) == (reason, tokens)


@pytest.mark.parametrize(
    "reply", [lambda _: openai("fact 0"), streaming(sse(*EVENTS["openai"]("fact 0")[:-1]))]
)
def test_a_server_may_ignore_stream_or_leave_out_the_sentinel(ask, reply):
    assert ask(reply, type="openai", model="m", stream=True)["verdict"] == "correct"


@pytest.mark.parametrize(
    ("flag", "expected"),
    [
        (None, (0, 0)),
        ({"header": "x-cache", "in": ["hit"]}, (1, 1)),
        ("gptcache", (1, 1)),
        ({"path": "other", "missing": False}, (0, 1)),
    ],
)
def test_only_a_flag_makes_a_cache_hit(project, serve, flag, expected):
    body = openai("x") | {"gptcache": True}
    url = serve(lambda _: web.json_response(body, headers={"X-Cache": "HIT"})).url
    project.configure({"type": "openai", "url": url, "model": "m", "cache_hit": flag}, ONE)
    assert counts(project.standing(), "cache_hit_rate") == expected
