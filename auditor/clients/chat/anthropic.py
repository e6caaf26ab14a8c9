"""Speaks Anthropic's Messages protocol."""

from collections.abc import Sequence
from typing import Any

from auditor.clients.calls import Calls, arguments_of, joined, limit_calls
from auditor.clients.chat.base import ChatTarget
from auditor.clients.chat.completion import Completion
from auditor.clients.chat.messages import SYSTEM_ROLES, Message, objects_in, text_of
from auditor.clients.stopping import part
from auditor.model import ToolCall
from auditor.settings.chat import ChatSettings

_VERSION = "2023-06-01"
_DEFAULT_MAX_TOKENS = 4096


class _Block:
    """A block of content, with the deltas that a stream has added to it."""

    def __init__(self, start: dict[str, Any]) -> None:
        self.start = start
        self.is_call = start.get("type") == "tool_use"  # The server runs `server_tool_use` itself.
        self.deltas: list[dict[str, Any]] = []

    def whole(self) -> dict[str, Any]:
        """Put the block together. An `input` that came in pieces is left as text."""
        block = dict(self.start)
        for key in ("text", "thinking", "signature"):
            if text := self._added(key):
                block[key] = text_of(block.get(key)) + text
        if text := self._added("partial_json"):
            block["input"] = text
        if citations := [delta["citation"] for delta in self.deltas if "citation" in delta]:
            block["citations"] = citations
        return block

    def _added(self, key: str) -> str:
        return joined([text_of(delta[key]) for delta in self.deltas if key in delta])


class AnthropicCompletion(Completion):
    counted = (
        "input_tokens",
        "cache_creation_input_tokens",
        "cache_read_input_tokens",
        "output_tokens",
    )

    def __init__(self, settings: ChatSettings) -> None:
        super().__init__(settings)
        self._blocks: list[_Block] = []
        self._numbered: dict[str, _Block] = {}
        self._call_count = 0

    def take(self, document: dict[str, Any]) -> None:
        delta = part(document, "delta")
        match document.get("type"):
            case "message_start":
                self._take_message(part(document, "message"))
            case "content_block_start":
                self.text.append(text_of(part(document, "content_block")))
                self._numbered[str(document.get("index"))] = self._begin(
                    part(document, "content_block")
                )
            case "content_block_delta":
                self.has_message = True
                if delta.get("type") == "text_delta":
                    self.text.append(text_of(delta.get("text")))
                if self._blocks:
                    block = self._numbered.get(str(document.get("index")), self._blocks[-1])
                    block.deltas.append(delta)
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
        for block in objects_in(message.get("content")):
            self._begin(block)

    def _begin(self, start: dict[str, Any]) -> _Block:
        self._blocks.append(block := _Block(start))
        self._call_count += block.is_call
        limit_calls(self._call_count)
        return block

    def calls(self) -> Calls:
        calls = Calls()
        if self._call_count:
            calls.add([block.whole() for block in self._blocks if block.is_call], whole=True)
        return calls

    def with_results(self, calls: Sequence[ToolCall]) -> list[Message]:
        ids, content = (call.id for call in calls), []
        for block in self._blocks:
            whole = block.whole()
            if block.is_call:
                whole["id"] = next(ids)
            if block.is_call or "input" in whole:
                arguments = arguments_of(whole.get("input"))
                whole["input"] = arguments if isinstance(arguments, dict) else {}
            # The server sends blank text blocks, and refuses to take them back.
            if whole.get("type") != "text" or text_of(whole).strip():
                content.append(whole)
        results = [{"type": "tool_result", "tool_use_id": c.id, "content": c.result} for c in calls]
        return [{"role": "assistant", "content": content}, {"role": "user", "content": results}]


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
            and message != {"role": "assistant", "content": ""}  # The protocol has no empty answer.
        ]
        # Some benchmarks put the whole question in a system message, and a turn is required.
        turns = turns or [{"role": "user", "content": system.pop()}]
        return {
            "system": "\n\n".join(system) or None,
            "messages": turns,
            "max_tokens": self.settings.max_tokens or _DEFAULT_MAX_TOKENS,
        }
