"""Finds the question, the answer and the passages in a span's input and output."""

import re
from typing import Any, NamedTuple

from auditor.ingest.otlp.messages import (
    ASSISTANT,
    SYSTEM,
    USER,
    Message,
    is_placeholder,
    read_message,
    read_messages,
)
from auditor.ingest.otlp.piece import Call
from auditor.ingest.otlp.values import as_text, first
from auditor.model import MAX_PASSAGES

QUESTION_KEYS = ("question", "query", "query_str", "user_input", "user_query", "user_message")
_INPUT_KEYS = (
    *QUESTION_KEYS,
    *("messages", "contents", "input", "inputs", "message", "prompt", "prompts", "text"),
    *("args", "kwargs"),
)
_OUTPUT_KEYS = (
    *("answer", "choices", "generations", "output", "outputs", "output_text", "response"),
    *("result", "reply", "completion", "messages", "message", "text", "content"),
)
_LIST_KEYS = "documents", "docs", "passages", "results", "nodes", "matches", "outputs", "output"
_PASSAGE_KEYS = "page_content", "pageContent", "content", "text", "document", "chunk"
_MAX_DEPTH = 4
_OBJECT = re.compile(r"<(?:[\w.]+|[\w. <>]+ at 0x[0-9a-fA-F]+)>")
"""How Python shows a value, such as a stream, that a client couldn't record."""


class Turn(NamedTuple):
    """The latest turn of a chat, as far as an input or an output shows it."""

    text: str | None = None
    calls: tuple[Call, ...] = ()
    abstained: bool = False
    is_shown: bool = False


def read_input(value: Any, depth: int = 0) -> Turn:
    """Return the user's last question, and the tool calls that followed it."""
    if isinstance(value, str):
        return _of_text(value)
    if isinstance(value, list):
        if messages := read_messages(value):
            return _asked(messages)
        texts = [each for each in value[:8] if isinstance(each, str | dict)]
        if len(texts) == 1 and depth < _MAX_DEPTH:
            return read_input(texts[0], depth + 1)
    elif isinstance(value, dict) and depth < _MAX_DEPTH:
        if message := read_message(value):
            return _asked([message])
        for key in _INPUT_KEYS:
            if key in value and (turn := read_input(value[key], depth + 1)).is_shown:
                return turn
    return Turn()


def read_output(value: Any, *, is_model: bool = False, depth: int = 0) -> Turn:
    """Return the reply. A model's list holds choices, and any other holds a chat."""
    if isinstance(value, str):
        return _of_text(value)
    if isinstance(value, list):
        if messages := read_messages(value, ASSISTANT if is_model else ""):
            return _answered(messages, is_model)
    elif isinstance(value, dict) and depth < _MAX_DEPTH:
        if message := read_message(value):
            return _answered([message], is_model)
        for key in _OUTPUT_KEYS:
            if key in value:
                are_choices = key in ("choices", "generations") or (is_model and key == "content")
                turn = read_output(value[key], is_model=are_choices, depth=depth + 1)
                if turn.is_shown:
                    return turn
    return Turn()


def read_structured(value: Any) -> Turn:
    """Return a model's reply, which is the JSON itself if that has no known shape."""
    turn = read_output(value, is_model=True)
    if turn.is_shown or not (value and isinstance(value, dict)):
        return turn
    is_envelope = any(key in value for key in ("role", "choices", "generations", "usage"))
    return turn if is_envelope else Turn(as_text(value), is_shown=True)


def read_passages(value: Any, depth: int = 0) -> list[str]:
    """Return the text of each document that a retrieval gave."""
    if isinstance(value, dict) and depth < _MAX_DEPTH:
        inner = first(value, *_LIST_KEYS)
        return read_passages([value] if inner is None else inner, depth + 1)
    items = value if isinstance(value, list) else [value]
    return [text for item in items[:MAX_PASSAGES] if (text := _passage(item))]


def _passage(item: Any) -> str | None:
    for _ in range(_MAX_DEPTH):
        if isinstance(item, dict):
            item = first(item, *_PASSAGE_KEYS, "kwargs", "node", "payload", "metadata")
        elif isinstance(item, list) and item:
            item = item[0]  # A document and its score.
    return _of_text(item).text if isinstance(item, str) else None


def _of_text(text: str) -> Turn:
    if is_placeholder(text) or (len(text) < 200 and _OBJECT.fullmatch(text)):
        return Turn()
    return Turn(text, is_shown=True)


def _since_question(messages: list[Message]) -> tuple[Message | None, list[Message]]:
    for at in reversed(range(len(messages))):
        if messages[at].role == USER:
            return messages[at], messages[at + 1 :]
    return None, messages


def _asked(messages: list[Message]) -> Turn:
    question, later = _since_question(messages)
    calls = tuple(call for message in later for call in message.calls)
    if question:
        return Turn(question.text, calls, is_shown=question.text is not None)
    # A prompt that is all instructions was recorded, and has no question that may be kept.
    is_shown = any(message.role == SYSTEM and message.text for message in messages)
    return Turn("" if is_shown else None, calls, is_shown=is_shown)


def _answered(messages: list[Message], are_choices: bool) -> Turn:
    _, later = _since_question(messages)
    replies = [message for message in later if message.role == ASSISTANT]
    if not replies:
        return Turn()
    reply = (
        next((each for each in replies if each.text), replies[0]) if are_choices else replies[-1]
    )
    calls = tuple(call for message in later for call in message.calls)
    text = reply.text or (None if calls else reply.text)
    return Turn(text, calls, reply.abstained, is_shown=not reply.is_hidden)
