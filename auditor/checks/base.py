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
EXEMPT = Finding(Grade.EXEMPT)
NO_TEXT = Finding(Grade.SKIPPED, "there is no answer to check")


def failed(reason: str) -> Finding:
    return Finding(Grade.FAIL, reason)


def text_of(seen: Observation) -> str:
    """Give what a user would read."""
    return without_reasoning(seen.reply.answer or "").strip()


def is_rightly_silent(seen: Observation) -> bool:
    """Say whether a reply has no text because its row calls for a tool, or for declining."""
    query, reply = seen.query, seen.reply
    return not reply.answer and (
        not query.answerable or bool(reply.tool_calls and query.expected_tools)
    )
