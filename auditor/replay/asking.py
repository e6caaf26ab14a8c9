"""Asks a target one row of a hold-out, be it a query or a conversation."""

from auditor.clients.chat.base import ChatTarget
from auditor.clients.chat.dialogue import Dialogue
from auditor.clients.context import Meter, Target
from auditor.errors import Cause
from auditor.model import Observation, Query
from auditor.replay.conversation import converse
from auditor.replay.observing import observe
from auditor.replay.tool_rounds import observe_rounds


async def ask(
    target: Target, query: Query, meter: Meter | None = None, *, again: bool = False
) -> Observation:
    """Ask a row, and observe what happens. Raises CapError if a request may not be sent."""
    if query.turns:
        seen = await converse(target, query, meter)
    elif query.expected_tools and isinstance(target, ChatTarget):
        seen = await observe_rounds(Dialogue(target), query, query.values, meter)
    else:
        seen = await observe(target, query, query.values, meter)
    # This process was frozen, which says nothing of the target.
    if seen.failure and seen.failure.cause is Cause.STALLED and not again:
        return await ask(target, query, meter, again=True)
    return seen
