import asyncio
from types import SimpleNamespace

import pytest
from aiohttp import web

from auditor.clients.context import ClientContext
from auditor.errors import CapError
from auditor.settings.secrets import Secrets
from auditor.settings.targets import HttpSettings
from auditor.targets import TARGETS
from tests.targets.asking import sse, streaming

OPENAI, ANTHROPIC = ({"type": kind, "model": "m"} for kind in ("openai", "anthropic"))
SPENT = {"type": "insufficient_quota", "code": None}
LIMIT = {"type": "rate_limit_error"}


def failing(status, error, **headers):
    return lambda _: web.json_response({"error": error}, status=status, headers=headers)


def gemini(quota="", wait="0.001s", message="You exceeded your current quota."):
    details = [{"violations": [{"quotaId": quota}]}, {"retryDelay": wait}]
    error = {"code": 429, "status": "RESOURCE_EXHAUSTED", "message": message, "details": details}
    return lambda _: web.json_response([{"error": error}], status=429)


@pytest.mark.parametrize(
    ("target", "reply", "named"),
    [
        (OPENAI, gemini("GenerateRequestsPerDayPerProjectPerModel-FreeTier"), "perday"),
        (OPENAI, gemini(message="Your prepayment credits are depleted."), "depleted"),
        ({}, gemini(message="Your project has exceeded its monthly spending cap."), "cap"),
        (OPENAI, failing(429, SPENT), "insufficient_quota"),
        ({}, failing(429, {"code": "credit_balance_exhausted"}), "credit_balance_exhausted"),
        (OPENAI, failing(429, {"code": "project_spend_limit_exceeded"}), "project_spend_limit"),
        (OPENAI, failing(200, SPENT), "insufficient_quota"),
        ({}, failing(200, SPENT), "insufficient_quota"),
        (OPENAI | {"stream": True}, streaming(sse({"error": SPENT})), "insufficient_quota"),
        (ANTHROPIC, failing(400, {"message": "Your credit balance is too low to go on."}), "low"),
        (ANTHROPIC, failing(429, LIMIT | {"message": "Over the spend limit."}), "spend limit"),
        (
            ANTHROPIC,
            failing(429, LIMIT | {"details": {"error_code": "enforced_spend_limit_reached"}}),
            "enforced_spend_limit_reached",
        ),
        ({}, lambda _: web.Response(status=402, text="Pay."), "HTTP 402"),
    ],
)
def test_a_spent_quota_is_named_and_never_retried(ask, target, reply, named):
    trial = ask(reply, retries=2, **target)
    detail = trial["reason"].split(" | ")[0]
    assert (detail.split(":")[0], trial["attempts"]) == ("quota", 1)
    assert named in detail


@pytest.mark.parametrize(
    ("reply", "attempts"),
    [
        (failing(429, {"code": "rate_limit_exceeded"}), 2),
        (gemini("GenerateRequestsPerMinutePerProjectPerModel"), 2),
        (gemini("GenerateRequestsPerMinutePerProjectPerModel", "45s"), 1),
        (failing(429, {"code": 429, "message": "You exceeded your current quota."}), 2),
        (failing(429, LIMIT | {"message": "See your spend limit."}, **{"Retry-After": "0"}), 2),
        (failing(400, {"message": "Bad query: your credit balance is too low"}), 1),
    ],
)
def test_a_rate_limit_is_no_spent_quota(ask, reply, attempts):
    trial = ask(reply, retries=1, **OPENAI)
    assert (trial["reason"].split(":")[0], trial["attempts"]) == ("status", attempts)


def test_each_retry_waits_for_the_meter_outside_its_timeout_and_the_cap_ends_them(serve, tmp_path):
    server = serve(failing(503, {}, **{"retry-after-ms": "1"}))

    async def admit():
        if len(server.seen) > 1:
            raise CapError("spent")
        await asyncio.sleep(0.6)

    async def main():
        settings = HttpSettings(type="http", url=server.url, retries=5, timeout="500ms")
        around = ClientContext(tmp_path, Secrets(tmp_path), meter=SimpleNamespace(admit=admit))
        async with TARGETS["http"](settings, around) as target:
            await target.ask({"query": "q"})

    with pytest.raises(CapError):
        asyncio.run(main())
    assert len(server.seen) == 2
