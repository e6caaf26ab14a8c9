"""Turns a query, be it text or a conversation, into the messages that a model is sent."""

import json
import re
from typing import Any

from auditor.settings.chat import ChatSettings
from auditor.settings.template import HISTORY, Values, compile_text, placeholders

Message = dict[str, Any]

SYSTEM_ROLES = ("system", "developer")
_ROLES = (*SYSTEM_ROLES, "user", "assistant", "tool", "function")
_LIST_OF_OBJECTS = re.compile(r"\s*\[\s*\{")


def text_of(content: Any) -> str:
    """Return the text in a message's content, which is text, null, or a list of parts."""
    if isinstance(content, list):
        return "".join(map(text_of, content))
    if isinstance(content, dict):
        is_text = content.get("type", "text") in ("text", "input_text", "output_text")
        return text_of(content.get("text")) if is_text else ""
    return "" if content is None else str(content)


def objects_in(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def messages_in(query: Any) -> list[Message] | None:
    """Return a query's messages, if it has any. A spreadsheet's cell holds them as JSON text."""
    if isinstance(query, str) and _LIST_OF_OBJECTS.match(query):
        try:
            query = json.loads(query)
        except (ValueError, RecursionError):
            return None
    if isinstance(query, list) and query and all(map(_is_message, query)):
        return [dict(message) for message in query]
    return None


def _is_message(item: Any) -> bool:
    return (
        isinstance(item, dict)
        and item.get("role") in _ROLES
        and ("content" in item or "tool_calls" in item)
    )


class Prompter:
    def __init__(self, settings: ChatSettings) -> None:
        self._system = compile_text(settings.system or "")
        self._prompt = compile_text(settings.prompt)
        self._sends_query = "query" in placeholders(settings.prompt)
        self.places_history = HISTORY in placeholders([settings.system, settings.prompt])
        """The prompts hold the earlier turns, so these aren't sent as messages too."""

    def asking(self, values: Values) -> list[Message]:
        """Return the messages that ask one query."""
        messages = messages_in(values["query"]) if self._sends_query else None
        if messages:
            last = next((m for m in reversed(messages) if m["role"] == "user"), messages[-1])
            last["content"] = self._around(last.get("content"), values)
        else:
            messages = [{"role": "user", "content": self._prompt(values)}]
        return messages

    def with_system(self, messages: list[Message], values: Values) -> list[Message]:
        if not (system := self._system(values)):
            return messages
        # Many models' chat templates refuse a second system message.
        if messages[0]["role"] == "system" and len(messages) > 1:
            system += "\n\n" + text_of(messages[0].get("content"))
            messages = messages[1:]
        return [{"role": "system", "content": system}, *messages]

    def _around(self, content: Any, values: Values) -> Any:
        """Put the prompt around the last piece of text, and leave pictures and the like alone."""
        if not isinstance(content, list):
            return self._prompt({**values, "query": text_of(content)})
        parts = list(content)
        for position, part in reversed(list(enumerate(parts))):
            if isinstance(part, dict) and part.get("type") in ("text", "input_text"):
                parts[position] = part | {"text": self._around(text_of(part), values)}
                return parts
        text = self._around("", values)
        return [*parts, {"type": "text", "text": text}] if text else parts
