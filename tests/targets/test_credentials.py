"""Credentials that change during a run: a replaced token file, and OAuth's tokens."""

from base64 import b64encode

import pytest
from aiohttp import web

from tests.judging import judge, query_for
from tests.support import counts, numbered, right
from tests.targets.asking import ONE, TOKEN, everything_written, outcome
from tests.targets.protocols import openai

LOGIN = b64encode(b"me:s3cr3t%2Ft0ken%2Bvalue").decode()


def bearer(seen):
    return seen.request.headers["Authorization"].removeprefix("Bearer ")


def refused(_=None):
    return web.Response(status=401)


@pytest.mark.parametrize(
    "target",
    [
        {"headers": {"Authorization": "Bearer ${file:token}"}, "answer": "$..content"},
        {"type": "openai", "model": "m", "api_key": "${file:token}"},
    ],
)
def test_a_token_file_is_read_again_after_a_401(project, serve, target):
    def reply(seen):
        if len(server.seen) == 5:
            (project.folder / "token").write_text("s3cr3t-two")
        is_current = bearer(seen) == (project.folder / "token").read_text()
        return openai(f"You sent {bearer(seen)}") if is_current else refused()

    (project.folder / "token").write_text("s3cr3t-one")
    server = serve(reply)
    project.configure({"url": server.url, "retries": 0, "concurrency": 3, **target}, numbered(12))
    trials = project.trials()
    assert {trial["answer"] for trial in trials} == {"You sent ${file:token}"}
    assert sum(trial["attempts"] for trial in trials) == len(server.seen) > 12


@pytest.mark.parametrize("then", ["same", ""])
def test_a_401_is_final_if_the_file_has_nothing_new(serve, tmp_path, then):
    (file := tmp_path / "token").write_text("same")
    server = serve(lambda _: refused(file.write_text(then)))
    headers = {"Authorization": f"${{file:{file}}}", "X-Id": "{{uuid}}"}
    assert outcome(server, headers=headers, retries=2)[1].reason == "status: HTTP 401"
    assert len(server.seen) == 1


@pytest.fixture
def issuer(serve_forms):
    """Issues the tokens `s3cr3t-1`, `s3cr3t-2` and so on."""
    server = serve_forms(lambda _: {"access_token": f"s3cr3t-{len(server.seen)}", **server.extra})
    server.extra = {"token_type": "Bearer", "expires_in": 3600}
    server.oauth = {"token_url": server.url, "client_id": "me", "client_secret": TOKEN}
    return server


def test_queries_share_a_token_and_the_one_that_replaces_it(project, serve, issuer):
    def reply(seen):
        return refused() if len(server.seen) > 10 and bearer(seen) == "s3cr3t-1" else right(seen)

    server = serve(reply)
    project.configure({"url": server.url, "oauth": issuer.oauth, "retries": 0}, numbered(30))
    assert counts(project.standing(), "correct_rate") == (30, 30)
    assert [seen.request.headers["Authorization"] for seen in issuer.seen] == [f"Basic {LOGIN}"] * 2
    assert issuer.seen[0].body == [("grant_type", "client_credentials")]
    project.configure({"url": server.url})
    assert counts(project.standing("status"), "correct_rate") == (30, 30)


def test_an_expired_token_is_not_sent(project, serve, issuer):
    issuer.extra, server = {"expires_in": "0"}, serve(right)
    project.configure({"url": server.url, "oauth": issuer.oauth, "concurrency": 1}, numbered(2))
    project.run("coverage", "--no-store")
    assert list(map(bearer, server.seen)) == ["s3cr3t-1", "s3cr3t-2"]


def test_a_new_token_is_tried_once(serve, issuer):
    reply, result = outcome(serve(refused), oauth=issuer.oauth, retries=2)
    assert (result.reason, reply.attempts, len(issuer.seen)) == ("status: HTTP 401", 2, 2)


def test_a_secret_that_vanishes_in_mid_run_is_an_error(serve, issuer, tmp_path):
    (file := tmp_path / "secret").write_text(TOKEN)
    oauth = issuer.oauth | {"client_secret": f"${{file:{file}}}"}
    result = outcome(serve(lambda _: refused(file.unlink())), oauth=oauth)[1]
    assert result.reason.startswith("request: no token from `oauth.token_url`")


def test_a_judge_gets_a_token_and_may_post_its_secret(serve, issuer):
    server = serve(lambda _: openai('{"verdict": "wrong", "reason": "No."}'))
    oauth = issuer.oauth | {"client_auth": "post", "scope": "a b", "params": {"audience": "x"}}
    endpoint = {"type": "openai", "url": server.url, "model": "m", "oauth": oauth}
    assert judge("llm", query_for("Oslo"), "Bergen", endpoint=endpoint).verdict == "wrong"
    assert bearer(server.seen[0]) == "s3cr3t-1"
    assert dict(issuer.seen[0].body) == {
        "grant_type": "client_credentials",
        "scope": "a b",
        "audience": "x",
        "client_id": "me",
        "client_secret": TOKEN,
    }


@pytest.mark.parametrize(
    ("status", "body", "shown"),
    [
        (200, {"access_token": "s3cr3t-fetched"}, "You sent [secret]"),
        (200, {"accessToken": "s3cr3t-fetched"}, "has no `access_token`"),
        (
            401,
            {"error": "invalid_client", "error_description": f"{TOKEN} {LOGIN}"},
            "invalid_client",
        ),
    ],
)
def test_no_secret_or_token_is_written(project, serve, serve_forms, status, body, shown):
    url = serve_forms(lambda _: web.json_response(body, status=status)).url
    server = serve(lambda seen: {"answer": f"You sent {bearer(seen)}"})
    (project.folder / "secret").write_text(TOKEN)
    oauth = {"token_url": url, "client_id": "me", "client_secret": "${file:secret}"}
    project.configure({"url": server.url, "oauth": oauth}, ONE)
    written = everything_written(project)
    assert (shown in written, "s3cr3t" in written, LOGIN in written) == (True, False, False)
    assert bool(server.seen) == ("access_token" in body)


@pytest.mark.parametrize(
    ("target", "oauth", "message"),
    [
        ({"headers": {"authorization": "Basic abcd"}}, {}, "Remove yours"),
        ({"type": "openai", "model": "m", "api_key": "k"}, {}, "Remove yours"),
        ({}, {"scope": "{{query}}"}, "takes no {{placeholder}}"),
        ({}, {"token_url": "127.0.0.1/token"}, "http://host"),
    ],
)
def test_bad_oauth_settings_are_refused(project, dead_url, target, oauth, message):
    oauth = {"token_url": dead_url, "client_id": "me", "client_secret": TOKEN} | oauth
    project.configure({"url": dead_url, "oauth": oauth, **target}, ONE)
    assert message in project.refusal("check")
