import asyncio
import base64
import gzip
import json
import ssl
import time
from email.utils import formatdate

import pytest
from aiohttp import web

from tests.support import counts, needs_model, numbered, right
from tests.targets.asking import AWKWARD, ONE, TOKEN, drip, everything_written


def test_a_query_arrives_unchanged_in_a_body_and_in_a_url(project, serve):
    server = serve(lambda _: {"answer": "x"})
    rows = [{"query": AWKWARD, "expected": "x", "Topic": "a/b"}]
    body = {"messages": [{"content": "Q: {{query}}"}], "n": 1}
    project.configure({"url": server.url + "/{{topic}}?q={{query}}", "body": body}, rows)
    project.run("coverage")
    project.configure({"url": server.url + "?q={{query}}", "method": "get"})
    project.run("coverage")
    post, get = server.seen
    assert post.body == {"messages": [{"content": f"Q: {AWKWARD}"}], "n": 1}
    assert post.request.rel_url.raw_path == "/ask/a%2Fb"
    assert post.request.query["q"] == get.request.query["q"] == AWKWARD
    assert (get.request.method, get.body) == ("GET", None)


def test_a_whole_placeholder_keeps_its_json_type(project, serve):
    server, chat = serve(lambda _: {"answer": "x"}), [{"role": "user", "content": "hi"}]
    target = {"url": server.url, "body": {"messages": "{{query}}"}}
    project.configure(target, [{"input": chat, "ideal": "x"}], holdout="h.jsonl")
    assert project.trials()[0]["sent"] == {"query": chat}
    assert server.seen[0].body == {"messages": chat}


def test_a_query_cannot_add_a_header(project, serve):
    server = serve(right)
    target = {"url": server.url, "headers": {"X-Q": "{{query}}"}}
    project.configure(target, [{"query": "a\nX-Admin: 1"}])
    assert project.trials()[0]["reason"].startswith("request:")
    assert not server.seen


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ({"body": {"q": "{{qeury}}"}}, "{{qeury}}"),
        ({"body": {"q": "{{query}} {{expected}}"}}, "is the reference"),
        ({"headers": {"Authorization": "${NOT_SET_ANYWHERE}"}}, "NOT_SET_ANYWHERE is not set"),
        ({"headers": {"Authorization": "${file:absent}"}}, "absent: no such file"),
        ({"headers": {"X-Note": "a\nb"}}, "line break"),
        ({"tls": {"ca_file": "holdout.csv"}}, "tls.ca_file"),
        ({"url": "127.0.0.1/ask"}, "http://host"),
        ({"url": "http://127.0.0.{{id}}/ask"}, "after the host"),
    ],
)
@needs_model
def test_a_bad_target_is_refused_before_any_audit_asks(project, serve, target, message):
    server = serve(right)
    good = {"holdout": "holdout.csv", "target": {"type": "http", "url": server.url}}
    project.write_holdout(ONE)
    audits = {"good": good, "bad": good | {"target": good["target"] | target}}
    project.config.write_text(json.dumps({"audits": audits}))
    for command in ("coverage", "check"):
        assert message in project.refusal(command)
    assert not server.seen


@pytest.mark.parametrize(
    ("reply", "target", "verdict", "answer"),
    [
        ({"data": {"answer": "fact 0"}}, {"answer": "$.data.answer"}, "correct", "fact 0"),
        ([{"text": "Hi."}, {"text": "fact 0"}], {"answer": "[*].text"}, "correct", "Hi.\nfact 0"),
        ({"answer": 0}, {}, "wrong", "0"),
        ({"answer": False}, {}, "wrong", "false"),
        ({"answer": None}, {}, "abstained", None),
        ({"answer": " "}, {}, "abstained", " "),
        ({"answer": "I don't know."}, {}, "abstained", "I don't know."),
        ({"no": True}, {"abstained": "no"}, "abstained", None),
        ({"answer": "fact 0", "failed": True}, {"error": "failed"}, "error", None),
        ({"answer": "x", "code": 500}, {"error": {"path": "code", "not": [0]}}, "error", None),
        ({"answer": "x", "code": 0}, {"error": {"path": "code", "not": [0]}}, "wrong", "x"),
        ({"answer": "x", "error": None}, {"error": {"path": "error", "not": []}}, "wrong", "x"),
        ({"answer": "fact 0\0\ud83d"}, {}, "correct", "fact 0\\u0000\\ud83d"),
        ({"answer": "x " * 40_000 + "fact 0"}, {}, "correct", "x " * 32_768 + " [cut]"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_answer_is_read_from_the_reply(ask, reply, target, verdict, answer):
    trial = ask(lambda _: reply, **target)
    assert (trial["verdict"], trial["answer"]) == (verdict, answer)


def test_version_confidence_and_tokens_are_kept(ask):
    reply = {"answer": "x", "model": 3, "p": 0.25, "usage": {"total": 12}}
    trial = ask(lambda _: reply, version="model", confidence="p", tokens="usage.total")
    assert (trial["version"], trial["confidence"], trial["tokens"]) == ("3", 0.25, 12)


@pytest.mark.parametrize(
    ("flag", "expected"),
    [
        ("cached", (1, 2)),
        ({"path": "cached", "missing": False}, (1, 4)),
        ({"header": "x-cache", "in": ["HIT", "semantic hit"]}, (2, 3)),
        ({"header": "x-cache", "not": ["miss"], "missing": False}, (2, 4)),
        ({"header": "x-cache", "not": [], "missing": False}, (3, 4)),
    ],
)
def test_a_reply_without_the_flag_counts_only_if_missing_says_how(project, serve, flag, expected):
    def reply(seen):
        body = [{"cached": True}, {"cached": False}, {"cached": None}, {}][seen.number]
        word = ["Hit", "MISS", "SEMANTIC HIT", None][seen.number]
        return web.json_response(right(seen) | body, headers={"X-Cache": word} if word else {})

    project.configure({"url": serve(reply).url, "cache_hit": flag}, numbered(4))
    assert counts(project.standing(), "cache_hit_rate") == expected


async def break_off(seen):
    response = web.StreamResponse(headers={"Content-Length": "99"})
    await response.prepare(seen.request)
    await response.write(b'{"answer": "fact 0"}')
    seen.request.transport.close()
    return response


def inflating(_):
    return web.Response(body=gzip.compress(b" " * 2**26, 1), headers={"Content-Encoding": "gzip"})


def out_of_tokens(_):
    return {"choices": [{"message": {"content": None}, "finish_reason": "length"}]}


@pytest.mark.parametrize(
    ("reply", "target", "reason"),
    [
        (lambda _: {"text": "x", "data": {"a": 1}}, {}, "no answer: the path `answer`"),
        (lambda _: {"text": "x", "data": {"a": 1}}, {}, "keys text, data (a)"),
        (lambda _: {"answer": {"text": "x"}}, {}, "is not text but an object"),
        (lambda _: {"answer": "x", "c": "STALE"}, {"cache_hit": "c"}, "under `in` or `not`"),
        (lambda _: web.Response(text="<html>", content_type="text/html"), {}, "JSON (text/html"),
        (lambda _: web.Response(text="[" * 100_000), {}, "nests too deeply"),
        (lambda seen: drip(seen, b" " * 65_536, 0), {}, "too large"),
        (inflating, {}, "too large"),
        (lambda seen: drip(seen, b" ", 0.1), {"timeout": "500ms", "retries": 2}, "timeout"),
        (break_off, {}, "truncated"),
        (out_of_tokens, {"answer": "choices[0].message.content"}, "truncated"),
        (
            lambda _: web.Response(status=404, text="nope"),
            {"retries": 2},
            "status: HTTP 404 | nope",
        ),
        (
            lambda _: web.Response(status=302, headers={"Location": "/login?s=1"}),
            {},
            "| to /login",
        ),
    ],
)
def test_an_unusable_reply_is_an_error_with_its_reason(ask, reply, target, reason):
    trial = ask(reply, **target)
    assert (trial["verdict"], trial["answer"], trial["attempts"]) == ("error", None, 1)
    assert reason in trial["reason"]


def test_a_busy_target_is_asked_again_after_the_wait_it_names(ask):
    times = []

    def reply(seen):
        times.append(time.monotonic())
        return (
            web.Response(status=429, headers={"Retry-After": "1"})
            if len(times) == 1
            else right(seen)
        )

    trial = ask(reply, retries=2)
    assert (trial["verdict"], trial["attempts"]) == ("correct", 2)
    assert times[1] - times[0] > 0.9


@pytest.mark.parametrize("wait", ["86400", formatdate(4_000_000_000, usegmt=True)])
def test_a_long_wait_is_an_error_at_once(ask, wait):
    trial = ask(lambda _: web.Response(status=429, headers={"Retry-After": wait}), retries=2)
    assert (trial["verdict"], trial["attempts"]) == ("error", 1)
    assert wait in trial["reason"]


def test_retries_are_bounded_and_a_wrong_answer_gets_none(ask):
    assert ask(lambda _: web.Response(status=503), retries=2)["attempts"] == 3
    assert ask(lambda _: {"answer": "no"}, retries=2)["attempts"] == 1


def test_no_two_attempts_share_a_uuid_or_a_cookie_and_nothing_is_cached(project, serve):
    def reply(seen):
        response = web.json_response(right(seen), status=503 if len(server.seen) == 1 else 200)
        response.set_cookie("session", "1")
        return response

    server = serve(reply)
    body = {"question": "{{query}}", "session": "{{uuid}}"}
    # By name, as a client refuses cookies from a numeric address anyway.
    url = server.url.replace("127.0.0.1", "localhost")
    project.configure({"url": url, "body": body, "headers": {"X-Id": "{{uuid}}"}}, numbered(5))
    project.run("coverage")
    project.run("coverage")
    assert len({seen.body["session"] for seen in server.seen}) == len(server.seen) == 11
    assert all(seen.request.headers["X-Id"] == seen.body["session"] for seen in server.seen)
    assert not any(seen.request.cookies for seen in server.seen)
    assert counts(project.standing("status")) == (0, 5)


def test_waiting_in_our_own_queue_is_not_a_timeout(project, serve):
    in_flight = []

    async def slow(seen):
        in_flight.append(seen)
        assert len(in_flight) <= 2
        await asyncio.sleep(0.2)
        in_flight.remove(seen)
        return right(seen)

    target = {"url": serve(slow).url, "concurrency": 2, "timeout": "1s", "retries": 0}
    project.configure(target, numbered(20))
    assert counts(project.standing(), "error_rate") == (0, 20)


@pytest.mark.parametrize("status", [200, 401])
@pytest.mark.parametrize(
    "where",
    [
        lambda url: {"url": url, "headers": {"Authorization": "Bearer ${BOT_TOKEN}"}},
        lambda url: {"url": url, "headers": {"Authorization": f"Bearer {TOKEN}"}},
        lambda url: {"url": url, "headers": {"X-Custom": "${BOT_TOKEN}"}},
        lambda url: {"url": url + "?k=${BOT_TOKEN}"},
        lambda url: {"url": url.replace("//", "//me:${BOT_TOKEN}@")},
        lambda url: {"url": url, "body": {"question": "{{query}}", "api_key": TOKEN}},
    ],
)
def test_a_token_that_comes_back_is_written_nowhere(project, serve, monkeypatch, where, status):
    def echo(seen):
        headers = list(seen.request.headers.values())
        said = f"{'.' * 150} {seen.request.raw_path} {seen.body} {headers[::-1]}"
        text = json.dumps({"answer": said}).replace("/", "\\/")
        return web.Response(text=text, status=status)

    monkeypatch.setenv("BOT_TOKEN", TOKEN)
    project.configure(where(serve(echo).url) | {"version": "answer"}, ONE)
    written = everything_written(project)
    assert "question 0" in written
    assert "s3cr3t" not in written
    assert base64.b64encode(f"me:{TOKEN}".encode()).decode() not in written


def test_a_replaced_token_file_is_sent_and_the_window_stays(project, serve):
    server = serve(right)
    project.configure({"url": server.url, "headers": {"X-T": "${file:token}"}}, numbered(3))
    for token, arguments in (("first\n", ()), ("second\r\n", ("--sample", "1"))):
        (project.folder / "token").write_text(token)
        project.run("coverage", *arguments)
    assert [seen.request.headers["X-T"] for seen in server.seen] == ["first"] * 3 + ["second"]
    (project.folder / "token").unlink()
    assert counts(project.standing("status")) == (0, 3)


def test_a_private_authority_must_be_named_and_a_client_certificate_is_shown(
    project, serve, private_tls
):
    authority, context = private_tls
    authority.configure_trust(context)
    context.verify_mode = ssl.CERT_OPTIONAL
    authority.cert_pem.write_to_path(project.folder / "ca.pem")
    client = authority.issue_cert("client.example")
    client.cert_chain_pems[0].write_to_path(project.folder / "me.pem")
    client.private_key_pem.write_to_path(project.folder / "me.key")

    def reply(seen):
        return right(seen) if seen.request.get_extra_info("peercert") else {"answer": "Who?"}

    url = serve(reply, context).url
    project.configure({"url": url}, ONE)
    (trial,) = project.trials()
    assert (trial["attempts"], "tls.ca_file" in trial["reason"]) == (1, True)
    project.configure({"url": url, "tls": {"ca_file": "ca.pem"}})
    assert project.trials()[0]["answer"] == "Who?"
    tls = {"ca_file": "ca.pem", "cert_file": "me.pem", "key_file": "me.key"}
    project.configure({"url": url, "tls": tls})
    assert project.trials()[0]["verdict"] == "correct"


def test_a_proxy_carries_the_request(project, serve, dead_url):
    proxy = serve(right)
    project.configure({"url": dead_url, "proxy": proxy.url.removesuffix("/ask")}, ONE)
    assert project.trials()[0]["verdict"] == "correct"
    assert proxy.seen[0].request.raw_path == dead_url


@pytest.mark.parametrize(
    ("text", "verdict"), [("<think>So, fact", "error"), ("fact 0, a", "correct")]
)
def test_running_out_of_tokens_is_not_declining(ask, text, verdict):
    assert ask(lambda _: {"answer": text, "stop_reason": "max_tokens"})["verdict"] == verdict


def test_a_flag_that_no_reply_carries_is_warned_of(project, serve):
    server = serve(lambda seen: right(seen) | ({"cached": True} if seen.number else {}))
    flags = {"error": "eror", "cache_hit": "cached", "abstained": {"path": "no", "missing": False}}
    project.configure({"url": server.url, **flags}, numbered(5))
    (warning,) = project.run("coverage").stderr.splitlines()
    assert "no reply carried the `error` flag" in warning


@pytest.mark.parametrize("size", ["100B", "1024MiB"])
def test_any_size_limit_that_the_reply_keeps_to_will_do(ask, size):
    def gzipped(_):
        body = gzip.compress(json.dumps({"answer": ONE[0]["expected"]}).encode())
        return web.Response(body=body, headers={"Content-Encoding": "gzip"})

    assert ask(gzipped, max_reply_size=size)["verdict"] == "correct"
