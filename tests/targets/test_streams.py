import json

import pytest
from aiohttp import web

from tests.support import counts
from tests.targets.asking import ONE, drip, sse, streaming

FA, CT, END = {"answer": "fa"}, {"answer": "ct 0"}, {"event": "end"}
UNTIL_END = {"format": "sse", "done": "end"}


def lines(*events):
    return "\n".join(map(json.dumps, events))


def said(event, answer):
    return {"event": event, "answer": answer}


@pytest.mark.parametrize(
    ("text", "stream", "answer"),
    [
        (sse(FA, "ping", ("ping", ""), {"answer": None}, CT), {}, "answer"),
        (sse(FA, CT, "[DONE]", FA), {"done": "[DONE]"}, "answer"),
        (sse(FA, CT) + "data: [DONE]", {"done": ["DONE"]}, "answer"),
        (sse(FA, CT, ("end", "bye"), FA), {"done": "end"}, "answer"),
        (sse(FA, CT, END), {"done": {"path": "event", "in": ["end"]}}, "answer"),
        (sse(FA, CT | {"why": "stop"}), {"done": {"path": "why", "not": []}}, "answer"),
        (lines(FA | {"done": False}, CT | {"done": True}), {"done": "done"}, "answer"),
        (sse(said("a", "fa"), said("b", "no"), ("c", CT)), {"only": ["a", "c"]}, "answer"),
        (sse(said("b", "no"), said("a", "fact 0")), {}, "$[?@.event == 'a'].answer"),
        (sse(said("a", "no"), said("r", "fact 0")), {"only": "a", "replace": "r"}, "answer"),
        (
            sse({"data": FA}, {"data": {"answer": "fact 0"}}, {"data": True}),
            {"cumulative": True, "done": "data"},
            "data.answer",
        ),
        (sse("fa", '"ct"', " 0", ("end", "bye")), {"done": "end"}, "$"),
    ],
)
def test_the_pieces_are_put_together(ask, text, stream, answer):
    stream = {"format": "ndjson" if text.startswith("{") else "sse", **stream}
    trial = ask(streaming(text), stream=stream, answer=answer)
    assert (trial["verdict"], trial["answer"]) == ("correct", "fact 0")


def test_bare_text_is_not_taken_for_an_events_name(ask):
    text = sse("week", ("ping", "12:00"), "end", " 2", ("end", ""))
    assert ask(streaming(text), stream=UNTIL_END, answer="$")["answer"] == "weekend 2"


def test_a_surrogate_pair_in_two_pieces_is_one_character(ask):
    text = sse({"answer": "\ud83d"}, {"answer": "\ude00"})
    assert ask(streaming(text), stream="sse")["answer"] == "😀"


def test_reading_stops_at_done_though_the_connection_stays_open(ask):
    assert ask(streaming(sse(FA, CT, END), then="hang"), stream=UNTIL_END)["verdict"] == "correct"


def test_facts_may_be_in_any_event_and_the_latest_wins(project, serve):
    text = sse(FA | {"hit": True, "v": "a", "n": 1}, CT | {"hit": False, "n": 7}, END | {"v": None})
    facts = {"cache_hit": "hit", "version": "v", "tokens": "n"}
    project.configure({"url": serve(streaming(text)).url, "stream": UNTIL_END, **facts}, ONE)
    assert counts(project.standing(), "cache_hit_rate") == (1, 1)
    (trial,) = project.export()
    assert (trial["version"], trial["tokens"]) == ("a", 7)


CODE = {"error": {"path": "code", "not": [0]}}


@pytest.mark.parametrize(
    ("reply", "target", "reason"),
    [
        (streaming(sse(FA, CT)), {}, "truncated: the stream ended before `done`"),
        (streaming(sse(FA, CT, "[DONE]"), then="hang"), {}, "ended before `done`"),
        (streaming(sse(FA), then="break"), {}, "truncated"),
        (streaming(sse(FA) + 'data: {"answer": "c'), {"stream": "sse"}, "inside an event"),
        (streaming(sse("a") + "data: b"), {"stream": "sse", "answer": "$"}, "inside an event"),
        (streaming(sse(FA, '{"answer": oops}', END)), {}, "unreadable"),
        (streaming(sse(FA, {"code": 5}), then="hang"), CODE, "flagged: the `error` flag is set"),
        (streaming(sse(FA, {"event": "error", "why": "oom"}, END)), {}, "oom"),
        (streaming(lines(FA, {"error": "oom"})), {"stream": "ndjson"}, "the stream failed"),
        (streaming(sse({"text": "x"}, END)), {}, "the path `answer` matches nothing"),
        (streaming(sse(FA | {"finish_reason": "length"}, END)), {}, "truncated"),
        (lambda _: {"message": "no such app"}, {}, "(application/json; charset=utf-8) holds no"),
        (lambda _: {"code": 102, "message": "no such app"}, CODE, "is set | 102 in"),
        (lambda _: web.json_response({"why": "key"}, status=401), {}, 'HTTP 401 | {"why": "key"}'),
        (lambda _: web.Response(text="<html>"), {}, "holds no events"),
        (lambda _: web.Response(text="<html>"), {"stream": "ndjson"}, "not JSON | <html>"),
        (lambda seen: drip(seen, b"x" * 65_536, 0), {}, "too large"),
        (lambda seen: drip(seen, sse(FA).encode(), 0.05), {"timeout": "300ms"}, "timeout"),
    ],
)
def test_a_stream_that_is_not_whole_is_an_error(ask, reply, target, reason):
    trial = ask(reply, **{"stream": UNTIL_END, **target})
    assert trial["verdict"] == "error"
    assert reason in trial["reason"]


def test_a_retry_starts_the_answer_afresh_and_both_attempts_are_paid_for(ask):
    replies = [streaming(sse(FA, CT, END | {"n": 5})), streaming(sse(FA | {"n": 2}), then="break")]
    trial = ask(lambda seen: replies.pop()(seen), stream=UNTIL_END, tokens="n", retries=1)
    assert (trial["answer"], trial["attempts"], trial["tokens"]) == ("fact 0", 2, 7)


@pytest.mark.parametrize("then", ["end", "hang"])
def test_probe_shows_the_raw_stream_even_of_one_that_stalls(project, serve, then):
    url = serve(streaming(sse(("delta", FA)), then=then)).url
    project.configure({"url": url, "stream": UNTIL_END, "timeout": "300ms"}, ONE)
    shown = project.run("probe", "bot").stdout
    assert "event: delta" in shown
    assert 'data: {"answer": "fa"}' in shown


@pytest.mark.parametrize(
    ("stream", "message"),
    [
        ({"format": "xml"}, "'sse' or 'ndjson'"),
        (True, "write keys and values"),
        ({"format": "sse", "done": True}, "`done: done`"),
        ({"format": "sse", "done": {"header": "x"}}, "chosen by `path`"),
        ({"format": "sse", "only": {"path": "a[["}}, "not a JSONPath"),
    ],
)
def test_bad_stream_settings_are_refused(project, dead_url, stream, message):
    project.configure({"url": dead_url, "stream": stream}, ONE)
    assert message in project.refusal("check")
