"""Observes one request. This is the one place where a target's exceptions become causes."""

import time
from collections.abc import Sequence

from auditor.clients.context import Meter, Target
from auditor.clients.reading import token_count
from auditor.errors import AskError
from auditor.model import Failure, Observation, Query, Reply
from auditor.settings.template import Values


async def observe(target: Target, query: Query, values: Values, meter: Meter | None) -> Observation:
    """Send a query's values, once the meter admits them. Raises CapError if it doesn't."""
    if meter:
        await meter.admit()
    asked_at, started, failure = time.time(), time.perf_counter(), None
    try:
        reply = await target.ask(values)
    except AskError as error:
        reply = Reply(None, tokens=error.tokens, attempts=error.attempts)
        failure = Failure.of(error)
    if meter:
        meter.charge((reply.tokens or 0) if failure else reply.tokens)
    return Observation(query, reply, asked_at, time.perf_counter() - started, failure)


def summed(steps: Sequence[Observation]) -> Observation:
    """Return the last of several observations, with the time, cost and flags of them all."""
    replies = [step.reply for step in steps]
    hits = [each.cache_hit for each in replies if each.cache_hit is not None]
    absent = [step.reply.absent_flags for step in steps if not step.failure] or [()]
    reply = replies[-1]._replace(
        cache_hit=any(hits) if hits else None,
        version=next((each.version for each in reversed(replies) if each.version), None),
        tokens=token_count([each.tokens for each in replies]),
        attempts=sum(each.attempts for each in replies),
        cut_short=any(each.cut_short for each in replies),
        absent_flags=tuple(flag for flag in absent[0] if all(flag in each for each in absent)),
    )
    latency_s = sum(step.latency_s for step in steps)
    return steps[-1]._replace(reply=reply, asked_at=steps[0].asked_at, latency_s=latency_s)
