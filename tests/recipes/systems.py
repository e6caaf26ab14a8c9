"""What the stand-ins for other people's systems share."""

import json
import re

from aiohttp import web

from tests.support import ROOT

RECIPES = ROOT / "config" / "recipes"
KEY = "sk-loopback-0123456789"
TOKENS = 31

# Each query names what the system is to do with it. The reference is always Oslo.
ANSWERS = {"right": "The capital is Oslo.", "wrong": "The capital is Bergen."}
JUDGED = {"right": "correct", "wrong": "wrong"}


def variables(path):
    return set(re.findall(r"\$\{(\w+)\}", path.read_text()))


def failure(status, /, **body):
    return web.json_response(body, status=status)


def is_at(seen, path):
    request = seen.request
    return (request.method, request.path, request.content_type) == (
        "POST",
        path,
        "application/json",
    )


def has_key(seen, header="Authorization", prefix="Bearer "):
    return seen.request.headers.get(header) == prefix + KEY


def pieces(text):
    """Cut inside words, as tokens are."""
    return [text[start : start + 3] for start in range(0, len(text), 3)]


def sse(events):
    """Text is sent as it is."""
    blocks = (event if isinstance(event, str) else f"data: {json.dumps(event)}" for event in events)
    return web.Response(text="".join(f"{b}\n\n" for b in blocks), content_type="text/event-stream")


def completion(text, **more):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}}
    return {
        "object": "chat.completion",
        "model": "model-0613",
        "choices": [choice | {"finish_reason": "stop"}],
        "usage": {"prompt_tokens": TOKENS - 6, "completion_tokens": 6, "total_tokens": TOKENS},
        **more,
    }


def last_message(seen):
    return seen.body["messages"][-1]["content"]


def by_id(trials, field="verdict"):
    return {trial["id"]: trial[field] for trial in trials}
