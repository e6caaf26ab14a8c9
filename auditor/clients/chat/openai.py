"""Speaks OpenAI's chat completions protocol, which many other servers copy."""

from typing import Any, ClassVar

from auditor.clients.chat.base import ChatTarget
from auditor.clients.chat.completion import Completion
from auditor.clients.chat.messages import Message, text_of
from auditor.clients.stopping import part


class OpenAICompletion(Completion):
    counted = ("prompt_tokens", "completion_tokens")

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
        self.calls_tool |= bool(message.get("tool_calls") or message.get("function_call"))
        content = message.get("content")
        self.text.append(text_of(content))
        for holder in (message, *(content if isinstance(content, list) else ())):
            if isinstance(holder, dict) and holder.get("refusal"):
                self.refusal.append(text_of(holder["refusal"]))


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
