"""What every kind of check shares."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from auditor.judges.verdict import without_reasoning
from auditor.model import Finding, Grade, Observation

Check = Callable[[Any, Observation, Sequence[Observation]], Awaitable[Finding]]
"""Grades one reply, given the settings for its row and a conversation's earlier turns.

It raises AskError if it breaks.
"""

PASSED = Finding(Grade.PASS)
NO_TEXT = Finding(Grade.SKIPPED, "there is no answer to check")


def failed(reason: str) -> Finding:
    return Finding(Grade.FAIL, reason)


def text_of(seen: Observation) -> str | None:
    """Give what a user would read, or None if the reply is only a tool's call or a flag."""
    reply = seen.reply
    if not reply.answer and (reply.tool_calls or reply.abstained):
        return None
    return without_reasoning(reply.answer or "").strip()
