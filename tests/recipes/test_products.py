"""RAG products and bots, each answering as its own source does: see config/recipes."""

import pytest
from aiohttp import web

from tests.recipes.systems import (
    ANSWERS,
    JUDGED,
    TOKENS,
    by_id,
    completion,
    failure,
    has_key,
    is_at,
    last_message,
)
from tests.support import needs_model

RAGFLOW_ANSWERS = {
    "right": "The capital is Oslo [ID:2]. ##0$$",
    "wrong": "The capital is Bergen [ID:0].",
    "model fails": "**ERROR**: RATE_LIMIT_EXCEEDED - too many requests",
}


def ragflow_refusal(seen):
    if not has_key(seen):
        return {"code": 109, "data": False, "message": "Authentication error: API key is invalid!"}
    if "messages" not in seen.body:
        return {"code": 101, "message": "required argument are missing: messages"}
    if seen.body.get("stream", True):
        return web.Response(text="data:{}\n\n", content_type="text/event-stream")
    if last_message(seen) == "fails":
        return {"code": 100, "data": None, "message": "LookupError('Embedding model not found')"}
    return None


def ragflow(seen):
    if not is_at(seen, "/api/v1/chat/completions"):
        return failure(404, code=404, message="Not Found")
    if (refusal := ragflow_refusal(seen)) is not None:
        return refusal
    if seen.body.get("session_id") or seen.body.get("chat_id") != "CHAT_ID":
        return {"code": 102, "message": "Session not found!"}
    if last_message(seen) == "fails with an answer":
        return {"code": 500, "message": "timeout", "data": {"answer": "Oslo", "reference": []}}
    # A document that speaks of errors is no failure.
    reference = {"chunks": [{"content": "Look for **ERROR** in the log."}]}
    answer = RAGFLOW_ANSWERS[last_message(seen)]
    return {"code": 0, "message": "success", "data": {"answer": answer, "reference": reference}}


def older_ragflow(seen):
    if not is_at(seen, "/api/v1/chats_openai/CHAT_ID/chat/completions"):
        return {"code": 100, "data": None, "message": "<NotFound '404: Not Found'>"}
    if (refusal := ragflow_refusal(seen)) is not None:
        return refusal
    if "model" not in seen.body:
        return {"code": 101, "message": "required argument are missing: model"}
    return completion(RAGFLOW_ANSWERS[last_message(seen)])


@pytest.mark.parametrize(
    ("name", "system", "failures"),
    [
        ("ragflow", ragflow, ["fails", "model fails", "fails with an answer"]),
        ("ragflow-older", older_ragflow, ["fails", "model fails"]),
    ],
)
@needs_model
def test_ragflow_failing_with_status_200_is_an_error(project, recipe, name, system, failures):
    recipe(name, system, [*JUDGED, *failures])
    trials = project.trials()
    assert by_id(trials) == JUDGED | dict.fromkeys(failures, "error")
    assert "Embedding model not found" in by_id(trials, "reason")["fails"]
    assert "RATE_LIMIT_EXCEEDED" in by_id(trials, "reason")["model fails"]


class Remembering:
    """Repeats its first answer within a conversation, so that sharing one shows."""

    def __init__(self):
        self.first = {}

    def answer(self, conversation, query):
        return self.first.setdefault(conversation, ANSWERS[query])


class Rasa(Remembering):
    def __call__(self, seen):
        if not is_at(seen, "/webhooks/rest/webhook"):
            return failure(404, message="Requested URL not found")
        sender, query = seen.body.get("sender"), seen.body.get("message")
        if query not in ANSWERS:
            return []
        messages = [{"text": "One moment."}, {"image": "map.png"}]
        messages.append({"text": self.answer(sender, query), "buttons": [{"title": "Thanks"}]})
        return [{"recipient_id": sender} | message for message in messages]


@needs_model
def test_rasa_gets_a_new_sender_for_each_query_and_its_empty_list_is_an_error(project, recipe):
    recipe("rasa", Rasa(), [*JUDGED, "fails"])
    trials = project.trials()
    assert by_id(trials) == JUDGED | {"fails": "error"}
    assert by_id(trials, "answer")["right"] == "One moment.\nThe capital is Oslo."


class AnythingLlm(Remembering):
    NOTHING_FOUND = "There is no relevant information in this workspace to answer your query."

    def __call__(self, seen):
        abort = {"type": "abort", "textResponse": None, "sources": [], "close": True}
        query = seen.body.get("message")
        if not has_key(seen):
            return failure(403, error="No valid api key found.")
        if not is_at(seen, "/api/v1/workspace/ours/chat"):
            return failure(400, **abort, error="That is not a valid workspace.")
        if not query or seen.body.get("mode", "query") not in ("chat", "query"):
            return failure(400, **abort, error="That is not a valid mode.")
        if query == "fails":
            return abort | {"error": "No text completion could be completed with this input."}
        reply = abort | {"type": "textResponse", "error": None}
        if query == "unknown":
            return reply | {"textResponse": self.NOTHING_FOUND, "metrics": {}}
        answer = self.answer(seen.body.get("sessionId"), query)
        return reply | {"textResponse": answer, "metrics": {"total_tokens": TOKENS}}


@needs_model
def test_anythingllm_failing_is_told_from_its_declining(project, recipe):
    recipe("anythingllm", AnythingLlm(), [*JUDGED, "fails", "unknown"])
    trials = project.trials()
    assert by_id(trials) == JUDGED | {"fails": "error", "unknown": "abstained"}
    assert by_id(trials, "tokens")["right"] == TOKENS


def onyx(seen):
    if not is_at(seen, "/api/chat/send-chat-message"):
        return failure(404, detail="Not Found")
    if not has_key(seen):
        return failure(403, detail="Access denied. User is not authenticated.")
    if "message" not in seen.body or {"chat_session_id", "chat_session_info"} <= set(seen.body):
        return failure(422, message="Only one of chat_session_id or chat_session_info")
    if seen.body.get("stream", True):
        return web.Response(text='{"obj": {}}\n{"obj": {}}\n', content_type="text/event-stream")
    answer = ANSWERS.get(seen.body["message"], "")
    return {
        "answer": answer and f"{answer} [[1]](https://wiki.example/Oslo)",
        "answer_citationless": answer,
        "top_documents": [],
        "error_msg": None if answer else "The model's provider is unavailable",
    }


@needs_model
def test_onyx_is_judged_without_its_links_and_its_error_message_is_an_error(project, recipe):
    recipe("onyx", onyx, [*JUDGED, "fails"])
    assert by_id(project.trials()) == JUDGED | {"fails": "error"}


@pytest.mark.parametrize(
    ("name", "system"),
    [
        ("ragflow", ragflow),
        ("ragflow-older", older_ragflow),
        ("anythingllm", AnythingLlm()),
        ("onyx", onyx),
    ],
)
@needs_model
def test_a_wrong_key_leaves_the_audit_blind(project, recipe, name, system):
    recipe(name, system, JUDGED, key="sk-revoked-0123456789")
    assert project.standing()["state"] == "blind"
    assert set(by_id(project.export()).values()) == {"error"}
