"""Speaks Anthropic's Messages protocol."""

from typing import Any

from auditor.clients.chat.base import ChatTarget
from auditor.clients.chat.completion import Completion
from auditor.clients.chat.messages import SYSTEM_ROLES, Message, text_of
from auditor.clients.stopping import part

_VERSION = "2023-06-01"
_DEFAULT_MAX_TOKENS = 4096


class AnthropicCompletion(Completion):
    counted = (
        "input_tokens",
        "cache_creation_input_tokens",
        "cache_read_input_tokens",
        "output_tokens",
    )

    def take(self, document: dict[str, Any]) -> None:
        delta = part(document, "delta")
        match document.get("type"):
            case "message_start":
                self._take_message(part(document, "message"))
            case "content_block_start":
                self.text.append(text_of(part(document, "content_block")))
            case "content_block_delta":
                self.has_message = True
                if delta.get("type") == "text_delta":
                    self.text.append(text_of(delta.get("text")))
            case "message_delta":
                self.stop_reason = text_of(delta.get("stop_reason")) or self.stop_reason
                self.note_usage(part(document, "usage"))
            case "message_stop":
                self.done = True
            case "message" | None:
                self._take_message(document)

    def _take_message(self, message: dict[str, Any]) -> None:
        self.has_message |= "content" in message
        self.model = text_of(message.get("model")) or self.model
        self.stop_reason = text_of(message.get("stop_reason")) or self.stop_reason
        self.text.append(text_of(message.get("content")))
        self.note_usage(part(message, "usage"))


class AnthropicTarget(ChatTarget):
    completion = AnthropicCompletion

    @staticmethod
    def structured(name: str, schema: dict[str, Any]) -> dict[str, Any]:
        return {"output_config": {"format": {"type": "json_schema", "schema": schema}}}

    def route(self, path: str) -> str:
        return path if path.endswith("/messages") else path.removesuffix("/v1") + "/v1/messages"

    def own_headers(self, key: str) -> dict[str, str]:
        return {"anthropic-version": _VERSION} | ({"x-api-key": key} if key else {})

    def own_body(self, messages: list[Message]) -> dict[str, Any]:
        system = [text_of(m.get("content")) for m in messages if m["role"] in SYSTEM_ROLES]
        turns = [
            {"role": message["role"], "content": message.get("content")}
            for message in messages
            if message["role"] not in SYSTEM_ROLES
        ]
        # Some benchmarks put the whole question in a system message, and a turn is required.
        turns = turns or [{"role": "user", "content": system.pop()}]
        return {
            "system": "\n\n".join(system) or None,
            "messages": turns,
            "max_tokens": self.settings.max_tokens or _DEFAULT_MAX_TOKENS,
        }
