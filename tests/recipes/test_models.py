"""Servers of language models, as targets and as judges."""

import json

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
    pieces,
)
from tests.support import needs_model

SAID = ANSWERS | {"reworded": "The city once called Christiania."}


def ollama(seen):
    if not is_at(seen, "/api/chat"):
        return web.Response(status=404, text="404 page not found")
    if seen.body.get("model") != "llama3.2":
        return failure(404, error="model not found")
    query = last_message(seen)
    text = "The capital" if query == "cut off" else ANSWERS.get(query, ANSWERS["right"])
    messages = [{"content": "", "thinking": "Oslo?"}, *({"content": p} for p in pieces(text))]
    lines = [{"model": "llama3.2", "message": message, "done": False} for message in messages]
    last = {"model": "llama3.2", "message": {"content": ""}, "done": True}
    last |= {"done_reason": "length" if query == "cut off" else "stop"}
    last |= {"prompt_eval_count": TOKENS - 6, "eval_count": 6}
    lines.append({"error": "the runner has stopped"} if query == "fails" else last)
    body = "".join(json.dumps(line) + "\n" for line in lines)
    return web.Response(text=body, content_type="application/x-ndjson")


@needs_model
def test_ollama_is_read_from_its_lines_and_may_fail_among_them(project, recipe):
    recipe("ollama", ollama, [*JUDGED, "fails", "cut off"])
    trials = project.trials()
    assert by_id(trials) == JUDGED | {"fails": "error", "cut off": "error"}
    [right] = (trial for trial in trials if trial["id"] == "right")
    assert (right["answer"], right["version"]) == (ANSWERS["right"], "llama3.2")
    assert right["tokens"] == TOKENS


def model_says(seen):
    """As the target or, for a prompt that is no query, as the judge."""
    if (prompt := last_message(seen)) in SAID:
        return SAID[prompt]
    verdict = "correct" if "Christiania" in prompt else "wrong"
    return json.dumps({"reason": "Compared the cities.", "verdict": verdict})


def openai(seen):
    if not is_at(seen, "/v1/chat/completions"):
        return failure(404, error={"message": "Invalid URL", "type": "invalid_request_error"})
    if not has_key(seen):
        return failure(401, error={"message": "Incorrect API key", "code": "invalid_api_key"})
    if "model" not in seen.body or last_message(seen) == "fails":
        return failure(400, error={"message": "Bad request", "type": "invalid_request_error"})
    return completion(model_says(seen))


def anthropic(seen):
    if not is_at(seen, "/v1/messages"):
        return failure(404, type="error", error={"type": "not_found_error"})
    if not has_key(seen, "x-api-key", ""):
        return failure(401, type="error", error={"type": "authentication_error"})
    if (
        "anthropic-version" not in seen.request.headers
        or not {"model", "max_tokens"} <= set(seen.body)
        or {"temperature", "top_p", "top_k"} & set(seen.body)
        or any(message["role"] == "system" for message in seen.body["messages"])
        or last_message(seen) == "fails"
    ):
        return failure(400, type="error", error={"type": "invalid_request_error"})
    return {
        "type": "message",
        "model": seen.body["model"],
        "content": [{"type": "text", "text": model_says(seen)}],
        "stop_reason": "end_turn",
        "usage": {"input_tokens": TOKENS - 6, "output_tokens": 6},
    }


@pytest.mark.parametrize(
    ("name", "system"), [("openai", openai), ("llama-cpp", openai), ("anthropic", anthropic)]
)
def test_a_model_is_asked_and_another_judges_what_match_rejects(project, recipe, name, system):
    server = recipe(name, system, [*SAID, "fails"])
    assert by_id(project.trials()) == JUDGED | {"reworded": "correct", "fails": "error"}
    assert len(server.seen) == 4 + 2
