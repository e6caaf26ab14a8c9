"""The `python` check: a user's function is given the whole observation."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from auditor.checks.base import Check
from auditor.clients.context import ClientContext
from auditor.clients.function import open_function
from auditor.errors import AskError, Cause
from auditor.judges.returned import said_and_reason
from auditor.model import Finding, Grade, Observation, Query
from auditor.settings.checks import PythonCheckSettings
from auditor.settings.template import as_text


@asynccontextmanager
async def open_check(
    settings: PythonCheckSettings, context: ClientContext, _: Sequence[Query]
) -> AsyncIterator[Check]:
    # Waiting here, not in the child, keeps the queue out of a call's timeout.
    slots = asyncio.Semaphore(settings.concurrency)
    async with open_function(settings, context) as function:

        async def check(_: object, seen: Observation, earlier: Sequence[Observation]) -> Finding:
            given = _described(seen) | {"earlier_turns": [*map(_described, earlier)]}
            async with slots:
                return _read(await function.call([given], {}))

        yield check


def _described(seen: Observation) -> dict[str, Any]:
    query, reply = seen.query, seen.reply
    facts = "answer", "abstained", "cache_hit", "version", "confidence", "tokens", "context"
    return {
        "id": query.id,
        "query": query.text,
        "sent": dict(query.values),
        "expected": query.references,
        "answerable": query.answerable,
        **{name: getattr(reply, name) for name in facts},
        "tool_calls": [call.fields() for call in reply.tool_calls],
        "kept": dict(reply.kept),
        "latency_s": seen.latency_s,
    }


def _read(result: Any) -> Finding:
    said, reason = said_and_reason(result, "outcome", "pass")
    # A score or None is refused: 0.4, and a forgotten `return`, are neither a pass nor a fail.
    if isinstance(said, bool):
        grade = Grade.PASS if said else Grade.FAIL
    elif isinstance(said, str) and said.strip().lower() in {each.exported for each in Grade}:
        grade = Grade(said.strip().lower())
    else:
        detail = 'return True, False, "pass", "fail", "unsure" or "skipped", alone or with a reason'
        raise AskError(Cause.NO_GRADE, detail, as_text(result))
    return Finding(grade, reason)
