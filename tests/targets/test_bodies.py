"""Requests and replies that are not JSON in UTF-8."""

import pytest
import yaml
from aiohttp import web

from tests.targets.asking import AWKWARD, ONE, outcome

FORM = "application/x-www-form-urlencoded"


@pytest.mark.parametrize("kind", [FORM, f"{FORM}; charset=UTF-8", "multipart/form-data"])
def test_a_form_is_sent_as_its_content_type_says(serve_forms, kind):
    server = serve_forms(lambda _: {"answer": "x"})
    body = {"q": "{{query}}", "k": 3, "tag": ["a", True], "none": None}
    outcome(server, AWKWARD, headers={"content-type": kind}, body=body)
    assert server.seen[0].body == [("q", AWKWARD), ("k", "3"), ("tag", "a"), ("tag", "true")]


def test_text_is_sent_as_it_is(serve_forms):
    server = serve_forms(lambda _: {"answer": "x"})
    outcome(server, AWKWARD, headers={"Content-Type": "text/plain"}, body="Q: {{query}}")
    assert server.seen[0].body == f"Q: {AWKWARD}"


def test_a_form_written_as_text_is_refused(project, dead_url):
    project.configure(
        {"url": dead_url, "headers": {"Content-Type": FORM}, "body": "q={{query}}"}, ONE
    )
    assert "as names and values" in project.refusal("check")


def replying(body, kind):
    return lambda _: web.Response(body=body, headers={"Content-Type": kind})


@pytest.mark.parametrize(
    ("body", "kind", "answer", "read"),
    [
        ("Tromsø".encode(), "text/plain", "$", "Tromsø"),
        ("Tromsø".encode("latin-1"), "text/plain; charset=ISO-8859-1", "$", "Tromsø"),
        (b"3.10", "text/plain", "$", "3.10"),
        (b"<b>Oslo</b>", "text/html", "$", "<b>Oslo</b>"),
        (b'"Troms\\u00f8"', "text/plain", "$", "Tromsø"),
        (b'{"a": "Troms\xf8"}', "application/json; charset=ISO-8859-1", "a", "Tromsø"),
        ('{"a": "Tromsø"}'.encode("utf-8-sig"), "application/json", "a", "Tromsø"),
    ],
)
def test_a_reply_is_read_as_it_is_declared(serve, body, kind, answer, read):
    assert outcome(serve(replying(body, kind)), answer=answer)[0].answer == read


@pytest.mark.parametrize(
    ("body", "kind", "answer", "reason"),
    [
        (b"Oslo", "text/plain", "answer", "set `answer: $`"),
        (b"Oslo", "application/json", "$", "not JSON"),
        (b"data: Oslo\n\n", "text/event-stream", "$", "not JSON"),
        (b"\n<!DOCTYPE html><p>Sign in", "text/html", "$", "not JSON"),
        (b"Troms\xf8", "text/plain", "$", "not text in utf-8"),
        (b"Oslo", "text/plain; charset=hex", "$", "not text in hex"),
    ],
)
def test_one_that_is_not_what_it_declares_is_an_error(serve, body, kind, answer, reason):
    result = outcome(serve(replying(body, kind)), answer=answer)[1]
    assert (result.verdict, reason in result.reason) == ("error", True)


def test_init_finds_a_text_reply_to_a_form(project, serve_forms, monkeypatch):
    server = serve_forms(lambda _: web.Response(text="It is fact 0."))
    project.write_holdout(ONE)
    monkeypatch.chdir(project.folder)
    flags = ["--url", server.url, "--header", f"Content-Type: {FORM}", "--field", "q"]
    made = project.run("init", "--holdout", "holdout.csv", *flags)
    assert made.exit_code == 0, made.output
    assert server.seen[0].body == [("q", "question 0")]
    assert yaml.safe_load(project.config.read_text())["audits"]["bot"]["target"]["answer"] == "$"
