import json

import pytest

from tests.support import counts
from tests.targets.asking import AWKWARD, ONE
from tests.targets.protocols import model_saying


@pytest.fixture
def sent(project, serve):
    """The request that one query gives."""

    def sent(kind, query="q", path="/v1", **target):
        server = serve(model_saying(kind, "x"))
        url = server.url.removesuffix("/ask") + path
        rows = [{"query": query, "expected": "x", "topic": "tax"}]
        target = {"type": kind, "url": url, "model": "m", **target}
        project.configure(target, rows, holdout="h.jsonl")
        assert project.trials()[0]["verdict"] == "correct"
        return server.seen[0]

    return sent


def turn(role, content):
    return {"role": role, "content": content}


def test_by_default_only_what_the_protocol_requires_is_sent(sent):
    least = {"model": "m", "messages": [turn("user", AWKWARD)]}
    openai, anthropic = sent("openai", AWKWARD), sent("anthropic", AWKWARD, api_key="")
    assert (openai.body, anthropic.body) == (least, least | {"max_tokens": 4096})
    assert anthropic.request.headers["anthropic-version"] == "2023-06-01"
    assert "Authorization" not in openai.request.headers
    assert "x-api-key" not in anthropic.request.headers


@pytest.mark.parametrize(
    ("kind", "path", "asked"),
    [
        ("openai", "", "/v1/chat/completions"),
        ("openai", "/v1beta/openai/", "/v1beta/openai/chat/completions"),
        ("openai", "/d/a%2Fb?api-version=1", "/d/a%2Fb/chat/completions?api-version=1"),
        ("openai", "/chat/completions?v=1", "/chat/completions?v=1"),
        ("anthropic", "/", "/v1/messages"),
        ("anthropic", "/v1", "/v1/messages"),
        ("anthropic", "/gateway", "/gateway/v1/messages"),
        ("anthropic", "/v2/messages?beta=true", "/v2/messages?beta=true"),
    ],
)
def test_the_url_is_an_origin_a_base_or_the_endpoint(sent, kind, path, asked):
    assert sent(kind, path=path).request.raw_path == asked


def test_settings_are_sent_and_a_variable_is_read_once(sent, monkeypatch):
    monkeypatch.setenv("TEXT", "${TWICE}")
    settings = {"system": "${TEXT} {{topic}}", "prompt": "Q: {{query}}", "api_key": "${TEXT}"}
    seen = sent("openai", max_tokens=9, stream=True, body={"temperature": 0}, **settings)
    assert seen.request.headers["Authorization"] == "Bearer ${TWICE}"
    assert seen.body == {
        "model": "m",
        "messages": [turn("system", "${TWICE} tax"), turn("user", "Q: q")],
        "max_completion_tokens": 9,
        "temperature": 0,
        "stream": True,
        "stream_options": {"include_usage": True},
    }
    seen = sent("anthropic", max_tokens=9, **settings)
    assert seen.request.headers["x-api-key"] == "${TWICE}"
    assert (seen.body["system"], seen.body["max_tokens"]) == ("${TWICE} tax", 9)


def test_the_users_headers_and_body_keys_override_ours(sent):
    body, headers = {"stream_options": None}, {"authorization": "Basic abcd"}
    seen = sent("openai", stream=True, api_key="unused", body=body, headers=headers)
    assert "stream_options" not in seen.body
    assert seen.request.headers.getall("Authorization") == ["Basic abcd"]


CHAT = [turn("system", "Be kind."), turn("user", "a"), turn("assistant", "b"), turn("user", "c")]
PICTURE = {"type": "image_url", "image_url": {"url": "data:,"}}


@pytest.mark.parametrize("query", [CHAT, json.dumps(CHAT)])
def test_a_conversation_gets_the_system_prompt_first_and_the_prompt_last(sent, query):
    settings = {"system": "Be brief.", "prompt": "Q: {{query}}"}
    system, turns = "Be brief.\n\nBe kind.", [*CHAT[1:3], turn("user", "Q: c")]
    assert sent("openai", query).body["messages"] == CHAT
    assert sent("openai", query, **settings).body["messages"] == [turn("system", system), *turns]
    body = sent("anthropic", query, **settings).body
    assert (body["system"], body["messages"]) == (system, turns)


@pytest.mark.parametrize(
    ("kind", "query", "content"),
    [
        ("openai", '[{"role": "admin"}]', '<[{"role": "admin"}]>'),
        ("openai", "[{oops", "<[{oops>"),
        ("anthropic", [turn("system", "2+2?")], "<2+2?>"),
        (
            "openai",
            [turn("user", [{"type": "text", "text": "a"}, PICTURE])],
            [{"type": "text", "text": "<a>"}, PICTURE],
        ),
    ],
)
def test_other_queries_become_one_turn(sent, kind, query, content):
    assert sent(kind, query, prompt="<{{query}}>").body["messages"] == [turn("user", content)]


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ({"url": None}, "url"),
        ({"prompt": "{{qeury}}"}, "{{qeury}}"),
        ({"prompt": "Hello"}, "nothing from the hold-out is sent"),
        ({"system": "{{expected}}"}, "is the reference"),
        ({"api_key": "${NOT_SET_ANYWHERE}"}, "NOT_SET_ANYWHERE is not set"),
        ({"api_key": "{{KEY}}"}, "write ${NAME}"),
        ({"answer": "text"}, "the protocol says where"),
        ({"body": {"stream": True}}, "out of the body"),
    ],
)
def test_bad_settings_are_refused(project, dead_url, target, message):
    settings = {"type": "openai", "url": dead_url, "model": "m", **target}
    project.configure({key: value for key, value in settings.items() if value}, ONE)
    assert message in project.refusal("check")


def test_the_window_outlives_secrets_and_limits_but_not_what_is_asked(project, serve):
    target = {"type": "openai", "url": serve(model_saying("openai", "x")).url, "model": "m"}
    project.configure(target, ONE)
    project.run("coverage")
    kept = {"api_key": "${UNSET}", "max_tokens": 9, "stream": True, "timeout": "1s"}
    changes = [{"model": "n"}, {"system": "s"}, {"prompt": "{{query}}?"}, {"body": {"seed": 1}}]
    for change in (kept, *changes, {"url": target["url"] + "/2"}, {"type": "anthropic"}):
        project.configure(target | change)
        assert counts(project.standing("status"))[1] == (change is kept), change
