"""`init` and then `coverage`, against the shapes in which services reply."""

import json
import re
from pathlib import Path

import pytest
from aiohttp import web
from hypothesis import given, settings
from hypothesis import strategies as st

from auditor.onboarding.init.layout import config_text
from auditor.onboarding.init.leaves import leaves
from auditor.settings.document import Document
from auditor.settings.paths import compile_path
from tests.support import counts, needs_model
from tests.targets.asking import sse, streaming
from tests.targets.protocols import WHOLE, anthropic_events, openai_events

PASSAGE = "The records list fact 0, fact 1, fact 2 and fact 3, and much else besides."


def lines(*events):
    text = "".join(json.dumps(event) + "\n" for event in events)
    return web.Response(text=text, content_type="application/json")


def events(*each):
    return streaming(sse(*each))


SHAPES = {
    "answer": lambda a: {"answer": a},
    "nested": lambda a: {"code": 0, "message": "success", "data": {"answer": a, "id": "a1"}},
    "rasa": lambda a: [{"recipient_id": "u", "text": "Hello."}, {"recipient_id": "u", "text": a}],
    "spaces": lambda a: {"the bot's words": {"Final Answer": a}, "took": 3},
    "bare": lambda a: a,
    "status": lambda a: {"response": "success", "text": a},
    "span": lambda a: {"has_answer": "yes", "answer_start": 17, "text": a},
    "echo": lambda a: {"text": "question 0", "zork": a, "request_id": "r"},
    "sources": lambda a: {"sources": [{"text": PASSAGE}], "contexts": [PASSAGE], "result": a},
    "faq": lambda a: {"hits": [{"answer": PASSAGE}], "reasoning": PASSAGE, "reply": a},
    "ranked": lambda a: {"answers": [{"answer": a, "score": 1}, {"answer": PASSAGE, "score": 0}]},
    "history": lambda a: {"messages": [{"role": "user", "content": "x"}, {"content": a}]},
    "gemini": lambda a: {"candidates": [{"content": {"parts": [{"text": a}], "role": "model"}}]},
    "openai": WHOLE["openai"],
    "anthropic": lambda a: WHOLE["anthropic"]([a]),
    "hostile": lambda a: {'${HOME} {{id}} # "x": \\': a},
    "openai stream": lambda a: streaming(sse(*openai_events([a[:4], a[4:]])), then="hang"),
    "anthropic stream": lambda a: events(*anthropic_events([a[:4], a[4:]])),
    "dify": lambda a: events(
        {"event": "agent_thought", "thought": PASSAGE},
        *({"event": "message", "answer": piece} for piece in (a[:4], a[4:])),
        {"event": "message_end"},
    ),
    "typed events": lambda a: events(
        {"type": "sources", "content": PASSAGE},
        *({"type": "token", "content": piece} for piece in (a[:4], a[4:])),
        {"type": "done", "answer": ""},
    ),
    "bare events": lambda a: events(("sources", PASSAGE), a[:4], a[4:], "[DONE]"),
    "cumulative": lambda a: events({"text": a[:2]}, {"text": a[:4]}, {"text": a}),
    "ollama": lambda a: lines(
        *({"model": "m", "response": piece, "done": False} for piece in (a[:4], a[4:])),
        {"model": "m", "response": "", "done": True},
    ),
}


def saying(shape, wrong):
    def reply(seen):
        number = int(re.search(r"question (\d)", json.dumps(seen.body))[1])
        made = shape("Something else." if number == wrong else f"It is fact {number}.")
        return made(seen) if callable(made) else made

    return reply


@pytest.mark.parametrize("wrong", [0, 1], ids=["first answer wrong", "first answer right"])
@pytest.mark.parametrize("shape", SHAPES)
@needs_model
def test_init_then_coverage_counts_the_one_wrong_answer(folder, serve, shape, wrong):
    server = serve(saying(SHAPES[shape], wrong))
    made = folder.made(server.url)
    assert len(server.seen) == 1
    said = "It is fact 0." if wrong else "Something else."
    assert made["answer"].removeprefix("Hello.\n") == said
    assert made["verdict"] == ("correct" if wrong else "wrong")
    assert counts(folder.audit()) == (1, 4)


@pytest.mark.parametrize(
    ("kind", "path"),
    [("openai", "/v1"), ("openai", "/v1/chat/completions"), ("anthropic", "/v1/messages")],
)
@needs_model
def test_the_url_tells_a_models_protocol(folder, serve, kind, path):
    def shape(text):
        return web.json_response(WHOLE[kind](text), headers={"X-Cache-Status": "Miss"})

    url = serve(saying(shape, 1)).url.replace("/ask", path)
    assert "--model is missing" in folder.refused(url, code=2)
    assert folder.made(url, typing="m-1\n")["target"]["type"] == kind
    audit = folder.audit()
    assert (counts(audit), counts(audit, "cache_hit_rate")) == ((1, 4), (0, 4))


@pytest.mark.parametrize("answer", [None, "", [], "I don't know."])
def test_a_declined_query_still_shows_the_path(folder, serve, answer):
    made = folder.made(serve(lambda _: {"note": PASSAGE, "data": {"answer": answer}}).url)
    assert (made["target"]["answer"], made["verdict"]) == ("data.answer", "abstained")


@pytest.mark.parametrize(
    "reply",
    [
        {"error": "index is loading"},
        {"answer": None, "error": {"message": "index is loading"}},
        {"code": 102, "message": "index is loading"},
        {"success": False, "message": "index is loading"},
        {"status": "error", "text": "index is loading"},
        {"detail": "index is loading"},
        "<html>index is loading",
    ],
)
def test_a_failure_with_status_200_writes_nothing(folder, serve, reply):
    server = serve(lambda _: web.Response(text=reply) if isinstance(reply, str) else reply)
    assert "index is loading" in folder.refused(server.url)


@pytest.mark.parametrize(
    ("key", "fine", "failed"),
    [("error", None, "down"), ("error", False, True), ("code", 0, 500), ("success", True, False)],
)
@needs_model
def test_later_failures_in_the_same_envelope_are_errors(folder, serve, key, fine, failed):
    folder.made(serve(lambda seen: {key: failed if seen.number else fine, "answer": "x"}).url)
    assert counts(folder.audit(), "error_rate") == (3, 4)


def test_flags_version_and_tokens_are_recognised_but_not_in_sources(folder, serve):
    reply = {"answer": "fact 0", "meta": {"cached": True}, "declined": False, "model": "m-2"}
    reply |= {"usage": {"total_tokens": 9}, "sources": [{"cache_hit": False, "model_version": "x"}]}
    folder.made(serve(lambda _: reply).url)
    found = [folder.saved["target"][key] for key in ("cache_hit", "abstained", "version", "tokens")]
    assert found == ["meta.cached", "declined", "model", "usage.total_tokens"]


@pytest.mark.parametrize(
    "reply",
    [
        {"left": "Something else.", "right": "Another thing."},
        {"text": "Something else.", "right": PASSAGE},
        {"text": None, "right": "Another thing."},
        {"response": "It is fact 0.", "reply": "Something else."},
    ],
)
def test_an_unclear_path_is_asked_for_and_never_guessed(folder, serve, reply):
    server, (first, second) = serve(lambda _: reply), reply
    assert f"--answer with one of: {first}, {second}" in folder.refused(server.url, code=2)
    assert folder.made(server.url, typing="9\n2\n")["target"]["answer"] == second
    assert folder.made(server.url, "-c", "b.yaml", "--answer", first)["answer"] == reply[first]
    assert "matches nothing" in folder.refused(server.url, "-c", "c.yaml", "--answer", "typo")


def test_an_unusual_code_for_success_passes_once_the_answer_is_named(folder, serve):
    server = serve(lambda _: {"code": 1, "data": "It is fact 0."})
    assert "reports a failure" in folder.refused(server.url)
    assert folder.made(server.url, "--answer", "data")["verdict"] == "correct"


def test_the_reference_settles_it_among_unknown_names(folder, serve):
    server = serve(lambda _: {"hinweis": "Have a nice day.", "antwort": "It is fact 0."})
    assert folder.made(server.url)["target"]["answer"] == "antwort"


TEXT = st.text(st.sampled_from("${}#'\"\\:, .[]*&!-\n\t\x1b\x85\u2028é東😀a0"), max_size=8)


@given(st.lists(TEXT.filter(str.isprintable), min_size=1, max_size=3))
def test_the_path_to_any_key_finds_it_and_holds_no_template(keys):
    document = "it"
    for key in keys:
        document = {key: document}
    (leaf,) = leaves(document)
    assert compile_path(leaf.path)(document) == ["it"]
    assert "{" not in leaf.path


@settings(max_examples=50)
@given(body=st.dictionaries(TEXT, TEXT | st.sampled_from(["no", "Null", "007", "1e3", 1.5, None])))
def test_any_text_is_read_back_as_it_was_written(tmp_path_factory, body):
    path = Path(tmp_path_factory.getbasetemp(), "written.yaml")
    path.write_text(config_text("bot", {"path": "h.csv"}, {"body": body}, {}))
    assert Document(path).data["audits"]["bot"]["target"] == {"body": body}
