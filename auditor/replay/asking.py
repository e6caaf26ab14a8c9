"""Asks a target one query. This is the one place where a target's exceptions become causes."""

import time

from auditor.clients.context import Meter, Target
from auditor.errors import AskError, Cause
from auditor.model import Failure, Observation, Query, Reply


async def ask(
    target: Target, query: Query, meter: Meter | None = None, *, again: bool = False
) -> Observation:
    """Ask a query, and observe what happens. Raises CapError if it may not be asked."""
    if meter:
        await meter.admit()
    asked_at, started, failure = time.time(), time.perf_counter(), None
    try:
        reply = await target.ask(query.values)
    except AskError as error:
        reply = Reply(None, tokens=error.tokens, attempts=error.attempts)
        failure = Failure.of(error)
    if meter:
        meter.charge((reply.tokens or 0) if failure else reply.tokens)
    # This process was frozen, which says nothing of the target.
    if failure and failure.cause is Cause.STALLED and not again:
        return await ask(target, query, meter, again=True)
    return Observation(query, reply, asked_at, time.perf_counter() - started, failure)
