"""What `init` sends: the query's key, and credentials that it must not keep."""

import json
import os
import re
from base64 import b64encode
from pathlib import Path

import pytest
from aiohttp import web

from tests.support import Project, counts, needs_model, right

SECRET = "s3cr3t/${va+lue"
BASIC = b64encode(f"me:{SECRET}".encode()).decode()
ENCODED = "s3cr3t%2F%24%7Bva%2Blue"


def fastapi(*missing, at="body"):
    return {"detail": [{"type": "missing", "loc": [at, key], "msg": "x"} for key in missing]}


def wanting(keys, complaint, status=422):
    def reply(seen):
        given = {**seen.request.query, **(seen.body or {})}
        if missing := [key for key in keys if key not in given]:
            return web.json_response(complaint(*missing), status=status)
        return {"answer": given[keys[0]].replace("question", "fact")}

    return reply


@pytest.mark.parametrize(
    ("keys", "complaint", "requests"),
    [
        (["frage"], fastapi, 2),
        (["message", "session_id"], fastapi, 2),
        (["question", "sessionId"], fastapi, 2),
        (["q"], lambda key: fastapi(key, at="query"), 2),
        (["prompt", "user_id"], lambda key, *_: {"error": f"Missing required field: {key}"}, 3),
        (["frage"], lambda key: {"message": f"'{key}' is a required property"}, 2),
        (["frage"], lambda key: {"message": f'"{key}" is required'}, 2),
        (["text"], lambda key: {key: ["This field is required."]}, 2),
        (["query"], lambda key: {"error": f"No {key} provided"}, 2),
    ],
)
@needs_model
def test_a_refusal_that_names_the_key_is_followed(folder, serve, keys, complaint, requests):
    server = serve(wanting(keys, complaint))
    result = folder.init(server.url)
    assert f"wants `{keys[-1] if keys[0] == 'question' else keys[0]}`" in result.stderr
    assert (result.exit_code, len(server.seen)) == (0, requests), result.output
    assert counts(folder.audit(), "correct_rate") == (4, 4)


@pytest.mark.parametrize("other", ["tenant_id", "shop"])
def test_a_key_whose_value_only_the_user_knows_is_named(folder, serve, other):
    server = serve(wanting(["question", other], fastapi))
    assert f"--field {other}=VALUE" in folder.refused(server.url)
    folder.made(server.url, "--field", f"{other}=7")
    assert server.seen[-1].body == {"question": "question 0", other: 7}


def test_a_refusal_that_names_nothing_says_how_to_pass_the_key(folder, serve):
    server = serve(wanting(["frage"], lambda _: {"error": "Bad request: no way"}, 400))
    assert "--field KEY" in folder.refused(server.url)
    assert len(server.seen) == 1
    folder.made(server.url, "--field", "frage")
    folder.made(server.url, "-c", "b.yaml", "--body", '{"frage": "{{query}}", "k": 3}')
    folder.made(server.url + "?frage={{query}}", "-c", "c.yaml")
    assert [seen.request.method for seen in server.seen[1:]] == ["POST", "POST", "GET"]


def test_a_service_that_is_never_content_gets_few_requests(folder, serve):
    keys = iter(["query", "prompt", "text", "input", "message", "q"])
    server = serve(lambda _: web.json_response(fastapi(next(keys)), status=422))
    folder.refused(server.url)
    assert len(server.seen) == 4


def test_a_failed_query_is_not_repeated(folder, serve, dead_url):
    server = serve(lambda _: web.Response(status=503))
    assert "HTTP 503" in folder.refused(server.url)
    assert len(server.seen) == 1
    assert "can't connect" in folder.refused(dead_url)


def credentials(seen):
    return [*seen.request.headers.values(), *seen.request.query.values(), *seen.body.values()]


PLACES = [
    ("{}", ["-H", f"Authorization: Bearer {SECRET}"], "BOT_TOKEN", f"Bearer {SECRET}"),
    ("{}", ["-H", f"X-API-Key:{SECRET}"], "BOT_API_KEY", SECRET),
    ("{}", ["--field", f"apiKey={SECRET}"], "BOT_APIKEY", SECRET),
    (f"{{}}?lang=en&code={ENCODED}", [], "BOT_CODE_SECRET", SECRET),
    (f"me:{ENCODED}@{{}}", [], "BOT_PASSWORD", f"Basic {BASIC}"),
]


@pytest.mark.parametrize(("url", "flags", "name", "sent"), PLACES)
@needs_model
def test_a_credential_is_sent_but_never_kept(folder, serve, monkeypatch, url, flags, name, sent):
    server = serve(lambda seen: web.Response(status=401, text=f"Not {sent}"))
    url = "http://" + url.format(server.url.removeprefix("http://"))
    shown = folder.refused(url, *flags)
    server.reply = lambda seen: {sent: {"answer": "x"}, "answer": f"fact {seen.number}, {sent}"}
    shown += folder.init(url, *flags).output + Path("auditor.yaml").read_text()
    assert "s3cr3t" not in shown and sent not in shown
    assert f"export {name}=" in shown and name not in os.environ
    monkeypatch.setenv(name, SECRET)
    assert counts(folder.audit()) == (0, 4)
    assert all(sent in credentials(seen) for seen in server.seen)


def test_the_users_own_variables_are_used_and_never_shadowed(folder, serve, monkeypatch):
    server, flags = serve(right), ["-H", "Authorization: Bearer ${MINE}", "-H", "X-Lang: en"]
    assert "MINE is not set" in folder.refused(server.url, *flags, code=2)
    monkeypatch.setenv("MINE", SECRET)
    monkeypatch.setenv("BOT_TOKEN", "another")
    made = folder.made(server.url, *flags, "-H", f"Api-Key: {SECRET}", "-H", "X-Token: abcdef")
    assert list(made["target"]["headers"].values()) == [
        *("Bearer ${MINE}", "en", "${MINE}", "${BOT2_TOKEN}")
    ]
    assert list(made["export"]) == ["BOT2_TOKEN"]


def test_a_401_asks_for_the_token(folder, serve):
    def reply(seen):
        allowed = seen.request.headers.get("Authorization") == f"Bearer {SECRET}"
        return right(seen) if allowed else web.Response(status=401)

    made = folder.made(serve(reply).url, typing=SECRET + "\n")
    assert made["target"]["headers"] == {"Authorization": "Bearer ${BOT_TOKEN}"}


@pytest.mark.parametrize(
    ("flags", "remedy"),
    [
        (["-H", "Bearer s3cr3t"], "'Name: value'"),
        (["-H", "Authorization:", "Bearer", "s3cr3t"], "quote each --header"),
        (["--body", "{key: s3cr3t"], "--body is not JSON"),
        (["--body", '{"q": "hello"}'], "{{query}}"),
        (["--body", '{"q": "{{expected}}"}'], "is the reference"),
        (["--url", "me:s3cr3t@127.0.0.1"], "http://host:port/path"),
        (["--name", "a\nb"], "rename"),
        (["--timeout", "5"], "not a duration"),
    ],
)
def test_bad_flags_are_refused_before_any_request(folder, serve, flags, remedy):
    server = serve(right)
    message = folder.refused(server.url, *flags, code=2)
    assert remedy in message and "s3cr3t" not in message and ".auditor-init" not in message
    assert not server.seen


def test_no_credential_in_the_body_is_saved_and_ordinary_values_are(folder, serve):
    secrets = {
        "pwd": "hunter3a",
        "passphrase": "hunter3b",
        "appKey": "hunter3c",
        "password": 314159,
    }
    secrets["auth"] = {"login": {"word": "hunter3d"}}
    plain = {"passage": "x", "model": "gpt-4o-mini-2024-07-18", "max_tokens": 5, "bypass": True}
    body = json.dumps({"question": "{{query}}", **secrets, **plain})
    made = folder.made(serve(right).url, "--body", body)
    assert len(made["export"]) == 5
    assert not re.search("hunter3|314159", f"{folder.saved} {made}")
    assert folder.saved["target"]["body"].items() >= plain.items()


def test_it_asks_when_a_vaguer_key_holds_the_right_answer(folder, serve):
    server = serve(lambda seen: {"response": "Handled by tier 1", "text": right(seen)["answer"]})
    assert "--answer" in folder.refused(server.url, code=2)


@pytest.mark.parametrize(
    "text",
    [
        "postgres://me:s3cr3t@db/x",
        "Endpoint=https://a.example;AccountKey=s3cr3t==;Suffix=b",
        "host=db password=s3cr3t user=me",
    ],
)
@needs_model
def test_a_password_inside_a_text_is_sent_but_never_kept(folder, serve, monkeypatch, text):
    server = serve(right)
    made = folder.made(server.url, "--field", f"db={text}", "-H", f"X-Store: {text}")
    assert (server.seen[0].body["db"], server.seen[0].request.headers["X-Store"]) == (text, text)
    assert "s3cr3t" not in json.dumps(made) + Path("auditor.yaml").read_text()
    [name] = made["export"]
    monkeypatch.setenv(name, "s3cr3t")
    assert "s3cr3t" not in folder.run("probe", "bot").output

    # The same holds for a config that someone wrote by hand.
    Project(Path()).configure({"url": server.url, "body": {"question": "{{query}}", "db": text}})
    shown = folder.run("probe", "bot").output
    assert "[secret]" in shown and "s3cr3t" not in shown


@needs_model
def test_a_credential_can_be_rotated_without_a_new_window(folder, serve, monkeypatch):
    made = folder.made(serve(right).url + "?code=abc", "--field", "pwd=first")
    for value in ("hunter2", "swordfish"):
        for name in made["export"]:
            monkeypatch.setenv(name, value)
        assert value not in folder.run("probe", "bot").output
        folder.run("coverage")
    trials = [*map(json.loads, folder.run("export").stdout.splitlines())]
    assert (len(made["export"]), len(trials)) == (2, 8)
    assert len({trial["setup"] for trial in trials}) == 1
