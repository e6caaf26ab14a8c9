"""Reads chat messages in the shapes of OpenTelemetry, OpenAI, Anthropic, LangChain and Vercel."""

import re
from typing import Any, NamedTuple

from auditor.ingest.otlp.piece import Call
from auditor.ingest.otlp.values import (
    MAX_TOOL_CHARS,
    as_text,
    clean,
    first,
    identifier,
    word,
)
from auditor.model import MAX_TOOL_CALLS

USER, ASSISTANT, TOOL, SYSTEM = "user", "assistant", "tool", "system"
MAX_MESSAGES = 4 * MAX_TOOL_CALLS
"""How many of a chat's last messages are read, and how many of a message's parts."""

_ROLES = {
    **dict.fromkeys(("user", "human"), USER),
    **dict.fromkeys(
        ("assistant", "ai", "model", "chatbot", "aimessagechunk", "generation"), ASSISTANT
    ),
    **dict.fromkeys(("tool", "function"), TOOL),
    **dict.fromkeys(("system", "developer"), SYSTEM),
}
_TEXT_PARTS = {"", "text", "input_text", "output_text"}
_CALL_PARTS = {"tool_call", "tool-call", "tool_use", "function_call"}
_RESULT_PARTS = {"tool_call_response", "tool-result", "tool_result", "function_call_output"}
_CALL_IDS = "tool_call_id", "toolCallId", "tool_use_id", "call_id", "id"
_DECLINED = {"content_filter", "content-filter", "content_filtered", "refusal", "safety"}
_PLACEHOLDER = re.compile(
    r"__redacted__|[<\[]?redacted[>\]]?|redacted[-_ ]by[-_ ]\w+|<fully masked[^>]*>", re.IGNORECASE
)


class Message(NamedTuple):
    role: str
    text: str | None = None
    calls: tuple[Call, ...] = ()
    """Those that it makes, and those whose results it gives."""
    abstained: bool = False
    is_hidden: bool = False
    """A placeholder stands for its text."""


def is_placeholder(text: Any) -> bool:
    """Tell whether a client sent this in place of text that it was told to hide."""
    return isinstance(text, str) and len(text) < 80 and bool(_PLACEHOLDER.fullmatch(text))


def has_declined(finish_reason: Any) -> bool:
    """Tell whether a finish reason, or the first in a list, is a refusal or a content filter."""
    if isinstance(finish_reason, list) and finish_reason:
        finish_reason = finish_reason[0]
    return word(finish_reason) in _DECLINED


def call_of(call_id: Any, name: Any, arguments: Any = None, result: Any = None) -> Call:
    """Return a tool call with bounded fields."""
    if isinstance(result, dict) and result.keys() == {"type", "value"}:
        result = result["value"]
    elif isinstance(result, dict) and (message := _unwrapped(result)).get("type") == TOOL:
        result = message.get("content", result)
    return Call(
        identifier(call_id) or "", identifier(name) or "", _tool_text(arguments), _tool_text(result)
    )


def read_call(fields: dict[str, Any]) -> Call:
    """Read a model's request for a tool."""
    function = inner if isinstance(inner := fields.get("function"), dict) else fields
    arguments = first(function, "arguments", "input", "args")
    return call_of(first(fields, *_CALL_IDS), first(function, "name", "toolName"), arguments)


def read_messages(items: list[Any], role: str = "") -> list[Message]:
    """Read the messages in a list. `role` is that of any which doesn't name its own."""
    if len(items) == 2 and word(items[0]) in _ROLES:
        items = [items]
    elif items and isinstance(items[0], list) and items[0] and not isinstance(items[0][0], str):
        items = items[0]  # LangChain sends a batch of chats.
    return [message for item in items[-MAX_MESSAGES:] if (message := read_message(item, role))]


def read_message(item: Any, role: str = "") -> Message | None:
    """Read one message, or return None if the item isn't one."""
    if isinstance(item, list) and len(item) == 2:
        item = {"role": item[0], "content": item[1]}
    if not isinstance(item, dict):
        return None
    finish_reason = item.get("finish_reason")
    if "role" not in item:
        kind = word(item.get("type"))
        if kind in _CALL_PARTS or kind in _RESULT_PARTS:
            return _of_parts(ASSISTANT if kind in _CALL_PARTS else TOOL, [item])
        item = _unwrapped(item)
    named = word(first(item, "role", "type"))
    if not (role := _ROLES.get(named, "" if named else role)):
        return None
    content = first(item, "parts", "content", "text")
    message = _of_parts(role, content[:MAX_MESSAGES] if isinstance(content, list) else [content])
    if role == TOOL and not message.calls:
        result = content if message.text is None and not message.is_hidden else message.text
        call = Call(identifier(first(item, *_CALL_IDS)) or "", result=_tool_text(result))
        return Message(TOOL, calls=(call,))
    if role != ASSISTANT:
        return message
    text, calls = message.text, message.calls
    if not calls and isinstance(listed := item.get("tool_calls"), list):
        calls = tuple(read_call(each) for each in listed[:MAX_TOOL_CALLS] if isinstance(each, dict))
    abstained = message.abstained or has_declined(finish_reason or item.get("stop_reason"))
    if isinstance(refusal := item.get("refusal"), str) and refusal:
        text, abstained = text or refusal, True
    return Message(role, text, calls, abstained, message.is_hidden)


def _unwrapped(item: dict[str, Any]) -> dict[str, Any]:
    """Take a message out of a choice or a generation, and out of LangChain's envelopes."""
    for key in ("message", "kwargs", "data"):
        if isinstance(inner := item.get(key), dict):
            item = {"type": item.get("type")} | inner if key == "data" else inner
    return item


def _of_parts(role: str, parts: list[Any]) -> Message:
    texts: list[str] = []
    calls: list[Call] = []
    abstained = has_media = False
    for part in parts:
        if isinstance(part, str):
            texts.append(part)
        elif isinstance(part, dict):
            kind = word(part.get("type"))
            if kind in _TEXT_PARTS or kind == "refusal":
                abstained |= kind == "refusal"
                if isinstance(text := first(part, "content", "text", "refusal"), str):
                    texts.append(text)
            elif kind in _CALL_PARTS:
                calls.append(read_call(part))
            elif kind in _RESULT_PARTS:
                result = first(part, "response", "result", "output", "content")
                calls.append(call_of(first(part, *_CALL_IDS), part.get("toolName"), None, result))
            else:
                has_media = True
    if any(map(is_placeholder, texts)):
        return Message(role, None, tuple(calls), abstained, is_hidden=True)
    if role == USER and calls and not texts:
        role = TOOL  # Anthropic sends a tool's result as the user's message.
    has_text = texts or (has_media and role == USER)
    return Message(role, "\n".join(texts) if has_text else None, tuple(calls), abstained)


def _tool_text(value: Any) -> str | None:
    if value is None or is_placeholder(value):
        return None
    return clean(as_text(value), MAX_TOOL_CHARS)
