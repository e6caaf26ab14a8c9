"""What a dialect finds in a record."""

from typing import Any, NamedTuple

from auditor.ingest.otlp.payloads import Turn
from auditor.ingest.otlp.piece import Call
from auditor.ingest.otlp.values import first, whole_number

_TOTAL = "total_tokens", "total", "totalTokens"
_INPUT = "input_tokens", "prompt_tokens", "input", "prompt", "promptTokens"
_OUTPUT = "output_tokens", "completion_tokens", "output", "completion", "completionTokens"


class Said(NamedTuple):
    """A record in our terms, before it is bounded. A field of type Any is as the client sent it."""

    kind: str
    input: Turn = Turn()
    output: Turn = Turn()
    passages: tuple[str, ...] = ()
    call: Call | None = None
    """The one that a tool's span made."""
    tokens: int | None = None
    version: Any = None
    response_id: Any = None
    finish_reason: Any = None
    error: Any = None
    is_root: bool = False
    client: str = ""


def tokens_of(total: Any, sent: Any, received: Any) -> int | None:
    """Return the total of tokens, or else the sum of those that were counted."""
    if (count := whole_number(total)) is not None:
        return count
    counts = [each for each in (whole_number(sent), whole_number(received)) if each is not None]
    return sum(counts) if counts else None


def tokens_in(usage: Any) -> int | None:
    """Return the tokens in a provider's `usage` object."""
    if not isinstance(usage, dict):
        return None
    return tokens_of(first(usage, *_TOTAL), first(usage, *_INPUT), first(usage, *_OUTPUT))
