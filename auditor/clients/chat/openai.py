"""Speaks OpenAI's chat completions protocol, which many other servers copy."""

from collections.abc import Sequence
from typing import Any, ClassVar

from auditor.clients.calls import Calls, joined
from auditor.clients.chat.base import ChatTarget
from auditor.clients.chat.completion import Completion
from auditor.clients.chat.messages import Message, objects_in, text_of
from auditor.clients.stopping import part
from auditor.model import ToolCall
from auditor.settings.chat import ChatSettings
from auditor.settings.template import as_text


def echoed_arguments(call: ToolCall) -> str:
    """Write a call's arguments to be sent back. Many servers refuse any but a JSON object."""
    return as_text(call.arguments) if isinstance(call.arguments, dict) else "{}"


class OpenAICompletion(Completion):
    counted = ("prompt_tokens", "completion_tokens")

    def __init__(self, settings: ChatSettings) -> None:
        super().__init__(settings)
        self._calls = Calls()
        self._is_legacy = False
        self._reasoning: list[str] = []
        self._reasoning_details: list[dict[str, Any]] = []

    def take(self, document: dict[str, Any]) -> None:
        self.model = text_of(document.get("model")) or self.model
        self.build = text_of(document.get("system_fingerprint")) or self.build
        self.note_usage(part(document, "usage"))
        choices = document.get("choices")
        for choice in choices if isinstance(choices, list) else ():
            # With `n` above 1, a stream mixes several answers.
            if isinstance(choice, dict) and not choice.get("index"):
                self._take_choice(choice)
                break

    def _take_choice(self, choice: dict[str, Any]) -> None:
        # Some servers repeat the whole message in each event, beside its delta.
        whole = {} if any(self.text) else part(choice, "message")
        message = whole if whole.get("content") else part(choice, "delta") or whole
        self.stop_reason = text_of(choice.get("finish_reason")) or self.stop_reason
        self.has_message |= "message" in choice or "delta" in choice
        if calls := message.get("tool_calls"):
            self._calls.add(objects_in(calls if isinstance(calls, list) else [calls]))
            self._is_legacy = False
        elif call := part(message, "function_call"):
            self._is_legacy |= not self._calls
            self._calls.add([call])
        if reasoning := message.get("reasoning_content"):
            self._reasoning.append(text_of(reasoning))
        if details := message.get("reasoning_details"):
            self._reasoning_details += objects_in(details)
        content = message.get("content")
        self.text.append(text_of(content))
        for holder in (message, *(content if isinstance(content, list) else ())):
            if isinstance(holder, dict) and holder.get("refusal"):
                self.refusal.append(text_of(holder["refusal"]))

    def calls(self) -> Calls:
        return self._calls

    def with_results(self, calls: Sequence[ToolCall]) -> list[Message]:
        said: Message = {"role": "assistant", "content": joined(self.text) or None}
        # DeepSeek and OpenRouter refuse a call that comes back without its reasoning.
        if self._reasoning:
            said["reasoning_content"] = joined(self._reasoning)
        if self._reasoning_details:
            said["reasoning_details"] = self._reasoning_details
        if self._is_legacy and len(calls) == 1:
            (call,) = calls
            said["function_call"] = {"name": call.name, "arguments": echoed_arguments(call)}
            return [said, {"role": "function", "name": call.name, "content": call.result}]
        said["tool_calls"] = list(map(_echoed, calls, self._calls.extras()))
        return [said, *({"role": "tool", "tool_call_id": c.id, "content": c.result} for c in calls)]


def _echoed(call: ToolCall, extra: dict[str, Any]) -> dict[str, Any]:
    if extra.get("type") == "custom":
        custom = {"name": call.name, "input": as_text(call.arguments)}
        return extra | {"id": call.id, "custom": custom}
    function = {"name": call.name, "arguments": echoed_arguments(call)}
    return extra | {"id": call.id, "type": "function", "function": function}


class OpenAITarget(ChatTarget):
    completion: ClassVar[type[Completion]] = OpenAICompletion
    last_step = "/chat/completions"

    @staticmethod
    def structured(name: str, schema: dict[str, Any]) -> dict[str, Any]:
        form = {"name": name, "strict": True, "schema": schema}
        return {"response_format": {"type": "json_schema", "json_schema": form}}

    def route(self, path: str) -> str:
        base = (path or "/v1").removesuffix(OpenAITarget.last_step).removesuffix(self.last_step)
        return base + self.last_step

    def own_headers(self, key: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {key}"} if key else {}

    def own_body(self, messages: list[Message]) -> dict[str, Any]:
        return {
            "messages": messages,
            "max_completion_tokens": self.settings.max_tokens,
            "stream_options": {"include_usage": True} if self.settings.stream else None,
        }
