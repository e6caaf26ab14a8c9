"""A value reaches a real server or program as it is, or the request is not made."""

import asyncio
import json
from contextlib import closing
from pathlib import Path
from urllib.parse import parse_qsl, unquote

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from auditor.clients.context import ClientContext
from auditor.errors import AskError
from auditor.settings.command import CommandSettings
from auditor.settings.secrets import Secrets
from auditor.settings.targets import HttpSettings
from auditor.targets import TARGETS
from tests.support import Server

AWKWARD = ["{{other}}", "{{uuid}}", "${HOME}", "$(id)", "%41", *"%&+#/?;=.'\"\\ \t\r\n\0\ud83d"]
TEXTS = st.lists(st.sampled_from(AWKWARD) | st.characters(), max_size=4).map("".join)
VALUES = TEXTS | st.lists(TEXTS | st.none() | st.booleans() | st.integers(), max_size=2)


@pytest.fixture(scope="module")
def server():
    with closing(Server(lambda _: {"answer": "yes"})) as server:
        yield server


def ask(target, value):
    """The reply, or None if the request was refused before it was made."""

    async def once():
        async with TARGETS[target.type](target, ClientContext(Path(), Secrets(Path()))) as opened:
            return await opened.ask({"query": value, "other": "leak"})

    try:
        return asyncio.run(once())
    except AskError as error:
        assert error.cause == "request"
        return None


def sent(server, value, path="", **target):
    server.seen.clear()
    reply = ask(HttpSettings(type="http", url=server.url + path, retries=0, **target), value)
    assert len(server.seen) == bool(reply)
    return reply and server.seen[0]


def written(value):
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def is_unicode(text):
    return not any("\ud800" <= character <= "\udfff" for character in text)


@settings(max_examples=15)
@given(VALUES)
def test_in_a_body(server, value):
    seen = sent(server, value, body={"a": [{"b": "{{query}}"}], "c": "<{{query}}|{{ query }}>"})
    whole = {"a": [{"b": value}], "c": f"<{written(value)}|{written(value)}>"}
    assert json.dumps(seen.body) == json.dumps(whole)


@settings(max_examples=20)
@given(VALUES)
@example(".")
@example("..")
@example("a;b=c/../d")
def test_in_a_url(server, value):
    text = written(value)
    if seen := sent(server, value, "/{{query}}/end?q={{query}}&n=1"):
        path, _, parameters = seen.request.raw_path.partition("?")
        assert list(map(unquote, path.split("/"))) == ["", "ask", text, "end"]
        assert parse_qsl(parameters, keep_blank_values=True) == [("q", text), ("n", "1")]
        assert ";" not in path  # Many servers would cut the value there.
    else:
        assert text in (".", "..") or not is_unicode(text)


@settings(max_examples=20)
@given(VALUES)
@example("a\ud83d")
@example("a\r\nX-Other: b")
def test_in_a_header(server, value):
    text = written(value)
    if seen := sent(server, value, headers={"X-Query": "<{{query}}>"}):
        assert seen.request.headers["X-Query"] == f"<{text}>"
    else:
        assert not text.replace("\t", "").isprintable()


@settings(max_examples=15)
@given(VALUES)
def test_in_an_argument(value):
    text = written(value)
    command = CommandSettings(type="command", command=["printf", "<%s>", "{{query}}", "-{{query}}"])
    if reply := ask(command, value):
        assert reply.answer == f"<{text}><-{text}>"
    else:
        assert "\0" in text or not is_unicode(text)
