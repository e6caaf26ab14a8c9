"""Caching gateways, each marking hits and refusing requests as its docs or source say."""

import re

import pytest
from aiohttp import web

from tests.recipes.systems import (
    ANSWERS,
    JUDGED,
    by_id,
    completion,
    failure,
    has_key,
    is_at,
    last_message,
)
from tests.support import counts, needs_model

UPSTREAM_FAILURE = {"message": "The model is down", "type": "invalid_request_error"}


class Gateway:
    path = "/v1/chat/completions"

    def __init__(self):
        self.cache = set()

    def __call__(self, seen):
        if not is_at(seen, self.path):
            return failure(404, message="No such route")
        if (refusal := self.refusal(seen)) is not None:
            return refusal
        if not {"model", "messages"} <= set(seen.body):
            return failure(400, error={"message": "A parameter is missing"})
        if (query := last_message(seen)) == "fails":
            return self.upstream_failure()
        state = "bypass" if self.bypasses(seen) else "hit" if query in self.cache else "miss"
        self.cache.add(query)
        return self.reply(query, state)

    def upstream_failure(self):
        return failure(400, error=UPSTREAM_FAILURE)

    def reply(self, query, state):
        return web.json_response(completion(ANSWERS[query]), headers=self.headers(query, state))


class Portkey(Gateway):
    def refusal(self, seen):
        if not has_key(seen, "x-portkey-api-key", ""):
            return failure(401, status="failure", message="Invalid API Key")
        if not any(f"x-portkey-{name}" in seen.request.headers for name in ("config", "provider")):
            return failure(400, status="failure", message="A config or a provider is required")
        return None

    def bypasses(self, seen):
        return "x-portkey-cache-force-refresh" in seen.request.headers

    def headers(self, query, state):
        # The wrong answer is one that was stored for a query like it.
        word = ("SEMANTIC " if query == "wrong" else "") + state.upper()
        return {"x-portkey-cache-status": "REFRESH" if state == "bypass" else word}


class Cloudflare(Gateway):
    path = "/v1/ours/ours/openai/chat/completions"

    def refusal(self, seen):
        allowed = has_key(seen, "cf-aig-authorization") and has_key(seen)
        return None if allowed else failure(401, error=[{"message": "Unauthorized"}])

    def bypasses(self, seen):
        return seen.request.headers.get("cf-aig-skip-cache") == "true"

    def headers(self, query, state):
        return {"cf-aig-cache-status": "HIT" if state == "hit" else "MISS"}


class Kong(Gateway):
    path = "/chat/completions"

    def refusal(self, seen):
        allowed = has_key(seen, "apikey", "")
        return None if allowed else failure(401, message="Invalid authentication credentials")

    def bypasses(self, seen):
        return seen.request.headers.get("Cache-Control") == "no-store"

    def headers(self, query, state):
        return {"X-Cache-Status": state.title()}


class LiteLlm(Gateway):
    def refusal(self, seen):
        error = {"message": "Authentication Error", "type": "auth_error", "code": "401"}
        return None if has_key(seen) else failure(401, error=error)

    def bypasses(self, seen):
        return seen.body.get("cache", {}).get("no-cache")

    def headers(self, query, state):
        return {"x-litellm-cache-key": "5d41402abc4b2a76"} if state == "hit" else {}


class GptCache(Gateway):
    def refusal(self, seen):
        return None if has_key(seen) else failure(500, detail="openai error: Invalid API Key")

    def bypasses(self, seen):
        return seen.body.get("cache_skip")

    def upstream_failure(self):
        return failure(500, detail=f"openai error: {UPSTREAM_FAILURE['message']}")

    def reply(self, query, state):
        reply = completion(ANSWERS[query])
        if state == "hit":
            del reply["model"]
            reply |= {"gptcache": True, "usage": dict.fromkeys(reply["usage"], 0)}
        return reply


GATEWAYS = {
    "portkey": Portkey,
    "cloudflare": Cloudflare,
    "kong": Kong,
    "litellm": LiteLlm,
    "gptcache": GptCache,
}

pytestmark = pytest.mark.parametrize("name", GATEWAYS)


@needs_model
def test_a_first_ask_misses_a_replay_hits_and_the_commented_line_bypasses(project, recipe, name):
    recipe(name, GATEWAYS[name](), JUDGED)
    assert counts(project.standing(), "cache_hit_rate") == (0, 2)
    replay = project.standing()
    assert (counts(replay, "cache_hit_rate"), counts(replay)) == ((0, 0), (1, 2))
    assert replay["rates"]["cache_hit_rate"]["latest"]["k"] == 2
    assert "accept_cached" in project.run("check").stdout

    text, lines = re.subn(r"# (.*# To bypass)", r"\1", project.config.read_text())
    assert lines == 1
    project.config.write_text(text)
    assert [trial["cache_hit"] for trial in project.trials()] == [False, False]
    assert "accept_cached" not in project.run("check").stdout


@needs_model
def test_a_failure_behind_the_gateway_is_an_error_and_no_miss(project, recipe, name):
    recipe(name, GATEWAYS[name](), ["right", "fails"])
    assert counts(project.standing(), "cache_hit_rate") == (0, 1)
    trials = project.export()
    assert by_id(trials) == {"right": "correct", "fails": "error"}
    assert "The model is down" in by_id(trials, "reason")["fails"]
