"""OpenAI's Responses API."""

from pathlib import Path

import pytest

from auditor.settings.chat import OpenAISettings
from auditor.settings.secrets import Secrets
from tests.targets.asking import outcome, sse, streaming
from tests.targets.protocols import responding, responses, responses_events, said

TARGET = {"type": "openai", "api": "responses", "model": "m"}
RIGHT = responses(said("fact 0"))
REFUSAL = {"type": "refusal", "refusal": "Not that."}
CUT = {"status": "incomplete", "why": "max_output_tokens"}


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("whole", "verdict", "reason"),
    [
        (responses(said("fa", "ct 0")), "correct", ""),
        (responses({"type": "web_search_call"}, said("fact 0")), "correct", ""),
        (responses(said("fact 0?", phase="commentary"), said("fact 1")), "wrong", ""),
        (responses(), "abstained", "empty"),
        (responses(said(REFUSAL)), "abstained", "declined"),
        (responses(said("It is"), status="incomplete", why="content_filter"), "abstained", ""),
        (responses(said("fact 0, a"), **CUT), "correct", ""),
        (responses(said("It is"), **CUT), "error", "truncated"),
        (responses(**CUT), "error", "truncated"),
        (responses(said("It is"), status="incomplete", why="newly_added"), "error", "truncated"),
        (responses(said("Let me see."), {"type": "computer_call"}), "error", "called a tool"),
        (responses(said("fact 0"), status="failed", error={"code": "x"}), "error", "flagged"),
        (responses(status="failed", error={"code": "insufficient_quota"}), "error", "quota"),
        (responses(status="failed", error={"code": "content_filter"}), "abstained", ""),
    ],
)
def test_the_status_and_the_output_decide(serve, stream, whole, verdict, reason):
    reply, result = outcome(serve(responding(whole)), **TARGET, stream=stream)
    assert (result.verdict, reply.tokens) == (verdict, 10)
    assert reason in result.reason
    if reply.answer:
        assert (reply.version, "hm" in reply.answer) == ("m-1", False)


@pytest.mark.parametrize(("limit", "verdict"), [(3, "error"), (4, "wrong")])
def test_a_reply_that_used_all_its_tokens_was_cut_off_whatever_its_status(serve, limit, verdict):
    server = serve(responding(responses(said("It is"))))
    assert outcome(server, **TARGET, max_tokens=limit)[1].verdict == verdict


def test_a_last_event_without_the_output_leaves_the_pieces(serve):
    whole = responses(said("Hm. ", phase="commentary"), said("fact 0"))
    server = serve(streaming(sse(*responses_events(whole, output=[]))))
    assert outcome(server, **TARGET, stream=True)[0].answer == "fact 0"


@pytest.mark.parametrize("last", [[], ["[DONE]"]])
def test_a_stream_without_its_last_event_is_an_error(serve, last):
    server = serve(streaming(sse(*responses_events(RIGHT)[:-1], *last)))
    assert outcome(server, **TARGET, stream=True)[1].reason.startswith("truncated")


@pytest.mark.parametrize(
    ("path", "api", "asked"),
    [
        ("", "responses", "/v1/responses"),
        ("/v1/chat/completions", "responses", "/v1/responses"),
        ("/openai/responses/?api-version=1", "chat", "/openai/responses?api-version=1"),
    ],
)
def test_it_is_chosen_by_api_or_by_the_url(serve, monkeypatch, path, api, asked):
    server = serve(responding(RIGHT))
    monkeypatch.setenv("BOT_URL", server.url.removesuffix("/ask") + path)
    target = TARGET | {"url": "${BOT_URL}", "api": api}
    assert outcome(server, **target)[1].verdict == "correct"
    assert server.seen[0].request.raw_path == asked


def test_a_conversation_is_translated_and_the_provider_is_told_not_to_keep_it(serve):
    picture = {"type": "image_url", "image_url": {"url": "data:,"}}
    call = {"id": "c", "type": "function", "function": {"name": "f", "arguments": "{}"}}
    query = [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c", "content": "7"},
        {"role": "user", "content": [{"type": "text", "text": "q"}, picture]},
    ]
    server = serve(responding(RIGHT))
    outcome(server, query, **TARGET, system="Be brief.", max_tokens=20, stream=True)
    parts = [
        {"type": "input_text", "text": "q"},
        {"type": "input_image", "image_url": "data:,", "detail": "auto"},
    ]
    assert server.seen[0].body == {
        "model": "m",
        "input": [
            {"role": "system", "content": "Be brief."},
            {"type": "function_call", "call_id": "c", "name": "f", "arguments": "{}"},
            {"type": "function_call_output", "call_id": "c", "output": "7"},
            {"role": "user", "content": parts},
        ],
        "max_output_tokens": 20,
        "store": False,
        "stream": True,
    }


def test_it_is_part_of_the_setup_and_chat_is_not():
    def setup(**api):
        settings = OpenAISettings(type="openai", url="http://127.0.0.1", model="m", **api)
        return settings.setup(Secrets(Path()))

    as_released = {"type": "openai", "url": "http://127.0.0.1", "model": "m"}
    assert setup() == setup(api="chat") == as_released != setup(api="responses")
