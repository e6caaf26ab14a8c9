"""Tells why a language model stopped, in the words of any provider."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Any


class Stop(StrEnum):
    FINISHED = "finished"
    UNFINISHED = "unfinished"
    CUT_OFF = "cut off"
    DECLINED = "declined"
    WANTS_TOOL = "wants a tool"
    FAILED = "failed"
    UNKNOWN = "unknown"


_WORDS = {
    Stop.FINISHED: "stop end_turn stop_sequence eos eos_token complete completed",
    Stop.UNFINISHED: "queued in_progress",
    Stop.CUT_OFF: "length max_tokens model_length model_context_window_exceeded incomplete",
    Stop.DECLINED: """
        refusal content_filter content_filtered content_policy_violation guardrail_intervened
        responsibleaipolicyviolation bio_policy safety recitation blocklist prohibited_content
        spii model_armor
    """,
    Stop.WANTS_TOOL: "tool_calls tool_call function_call tool_use pause_turn",
    Stop.FAILED: """
        error abort failed cancelled insufficient_system_resource malformed_function_call
        malformed_response schema_enforcement_failed
    """,
}
_STOPS = {word: stop for stop, words in _WORDS.items() for word in words.split()}

_REASON_KEYS = ("finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason")
# Where providers, and the services that pass their replies on, keep the reason or a refusal.
_HOLDER_KEYS = (
    *("choices", "candidates", "promptFeedback", "message", "delta", "output", "content"),
    *("response", "response_metadata", "result", "data"),
)
_TELLING_KEYS = frozenset((*_REASON_KEYS, *_HOLDER_KEYS, "done"))
_DEEPEST = 5


def part(document: Any, key: str) -> dict[str, Any]:
    """Return the object under a key, or {}. Compatible servers omit, or null, nearly anything."""
    value = document.get(key) if isinstance(document, dict) else None
    return value if isinstance(value, dict) else {}


def stop_named(reason: str) -> Stop:
    """Sort a reason for stopping. Gemini adds a detail, as in `content_filter: RECITATION`."""
    return _STOPS.get(reason.partition(":")[0].lower().replace("-", "_"), Stop.UNKNOWN)


def status_of(response: dict[str, Any]) -> str:
    """Give the reason for stopping of a Responses API object."""
    filtered = part(response, "incomplete_details").get("reason") == "content_filter"
    return "content_filter" if filtered else str(response.get("status") or "")


def stop_in(document: Any, so_far: Stop | None = None) -> Stop | None:
    """Find why the model stopped, in a reply or an event whose protocol is not known.

    `so_far` is what a stream's earlier events gave. UNFINISHED means that the document has a
    place for the reason, which is still empty. None means that nothing tells of a model.
    """
    if type(document) is dict and _TELLING_KEYS.isdisjoint(document):
        return so_far
    for stop in _stops(document, 0):
        # A bare end adds nothing to a reason, and no later reason takes a refusal back.
        if so_far in (None, Stop.UNFINISHED) or not (
            so_far is Stop.DECLINED or stop in (Stop.UNFINISHED, Stop.UNKNOWN)
        ):
            so_far = stop
    return so_far


def _stops(value: Any, depth: int) -> Iterator[Stop]:
    if isinstance(value, list) and depth <= _DEEPEST:
        for item in value:
            # With several choices, the first is the answer.
            if isinstance(item, dict) and not (depth and item.get("index")):
                yield from _stops(item, depth)
    if not isinstance(value, dict) or depth > _DEEPEST:
        return
    for key in _HOLDER_KEYS:
        if key in value:
            yield from _stops(value[key], depth + 1)
    reasons = [value[key] for key in _REASON_KEYS if key in value]
    if value.get("object") == "response":
        reasons.append(status_of(value))
    for reason in reasons:
        yield stop_named(str(reason)) if reason else Stop.UNFINISHED
    if not depth and isinstance(done := value.get("done"), bool):
        yield Stop.UNKNOWN if done else Stop.UNFINISHED
    refusal = value.get("refusal")
    if value.get("blockReason") or (depth and isinstance(refusal, str) and refusal.strip()):
        yield Stop.DECLINED
