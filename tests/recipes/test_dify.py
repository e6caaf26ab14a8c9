"""Dify's chat API, blocking and streamed."""

from functools import partial

import pytest

from tests.recipes.systems import (
    ANSWERS,
    JUDGED,
    TOKENS,
    by_id,
    failure,
    has_key,
    is_at,
    pieces,
    sse,
)
from tests.support import needs_model

METADATA = {"usage": {"total_tokens": TOKENS}, "retriever_resources": []}
MODEL_FAILED = {"code": "completion_request_error", "message": "The model is down", "status": 400}


def events(app, query):
    text = ANSWERS.get(query, ANSWERS["right"])
    yield "event: ping"
    if app != "chat":
        yield {"event": "agent_thought", "thought": "Oslo?", "observation": "Oslo, Bergen"}
    for piece in pieces(text):
        yield {"event": "message" if app == "chat" else "agent_message", "answer": piece}
    if app == "new agent":
        yield {"event": "message", "answer": text}
    if query == "moderated":
        yield {"event": "message_replace", "answer": "I can't answer that."}
    if query == "fails":
        yield {"event": "error", **MODEL_FAILED}
    elif query != "cut off":
        yield {"event": "message_end", "metadata": METADATA}


def dify(app, seen):
    body = seen.body
    if not is_at(seen, "/v1/chat-messages"):
        return failure(404, code="not_found", status=404)
    if not has_key(seen):
        return failure(401, code="unauthorized", message="Access token is invalid", status=401)
    if not (isinstance(body.get("inputs"), dict) and body.get("query") and body.get("user")):
        return failure(400, code="invalid_param", status=400)
    if body.get("conversation_id"):
        return failure(404, code="not_found", message="Conversation Not Exists.", status=404)
    if body.get("response_mode") == "streaming":
        return sse(events(app, body["query"]))
    if app != "chat":
        return failure(400, code="invalid_param", message="No blocking mode for agents", status=400)
    if body["query"] == "fails":
        return failure(400, **MODEL_FAILED)
    return {"event": "message", "answer": ANSWERS[body["query"]], "metadata": METADATA}


@pytest.mark.parametrize(
    ("name", "app"), [("dify-chat", "chat"), ("dify-agent", "chat"), ("dify-agent", "agent")]
)
@needs_model
def test_answers_tokens_and_failures_are_read(project, recipe, name, app):
    recipe(name, partial(dify, app), [*JUDGED, "fails"])
    trials = project.trials()
    assert by_id(trials) == JUDGED | {"fails": "error"}
    assert by_id(trials, "answer")["wrong"] == ANSWERS["wrong"]
    assert by_id(trials, "tokens")["right"] == TOKENS
    assert "The model is down" in by_id(trials, "reason")["fails"]


@needs_model
def test_an_answer_that_is_taken_back_or_cut_off_is_not_correct(project, recipe):
    recipe("dify-agent", partial(dify, "agent"), ["moderated", "cut off"])
    assert by_id(project.trials()) == {"moderated": "abstained", "cut off": "error"}


@needs_model
def test_a_new_agent_is_read_once_with_the_change_that_the_recipe_names(project, recipe):
    recipe("dify-agent", partial(dify, "new agent"), JUDGED)
    changed = project.config.read_text().replace("[agent_message, message]", "[message]")
    project.config.write_text(changed)
    assert by_id(project.trials(), "answer") == ANSWERS
