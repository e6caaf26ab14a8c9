"""Speaks OpenAI's Responses protocol."""

from typing import Any

from auditor.clients.chat.completion import Completion
from auditor.clients.chat.messages import Message, text_of
from auditor.clients.chat.openai import OpenAITarget
from auditor.clients.stopping import part, status_of

_LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed")


def _objects(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


class ResponsesCompletion(Completion):
    counted = ("input_tokens", "output_tokens")
    _in_commentary = False

    def take(self, document: dict[str, Any]) -> None:
        self.done |= document.get("type") in _LAST_EVENTS
        match document.get("type"):
            case "response.output_item.added":
                self._in_commentary = part(document, "item").get("phase") == "commentary"
            case "response.output_text.delta" if not self._in_commentary:
                self.text.append(text_of(document.get("delta")))
            case "response.refusal.delta":
                self.refusal.append(text_of(document.get("delta")))
            case _:
                self._take_response(part(document, "response") or document)

    def _take_response(self, response: dict[str, Any]) -> None:
        if "output" not in response and response.get("object") != "response":
            return
        self.has_message = True
        self.model = text_of(response.get("model")) or self.model
        self.stop_reason = status_of(response)
        self.note_usage(part(response, "usage"))
        # llama.cpp's server calls a reply completed even when it has cut it off.
        limit = self._settings.body.get("max_output_tokens", self._settings.max_tokens)
        if self.stop_reason == "completed" and self._usage.get("output_tokens", -1) == limit:
            self.stop_reason = "incomplete"
        items = [
            each for each in _objects(response.get("output")) if each.get("type") != "reasoning"
        ]
        # A stream's last event repeats the whole output, though some servers leave it empty.
        if not items:
            return
        # After a tool that the server runs itself, the model goes on to answer.
        self.calls_tool = str(items[-1].get("type")).endswith(("_call", "_request"))
        messages = [
            _objects(item.get("content"))
            for item in items
            if item.get("type", "message") == "message" and item.get("phase") != "commentary"
        ]
        self.text = ["\n".join(map(text_of, messages))]
        self.refusal = [text_of(each.get("refusal")) for parts in messages for each in parts]


class ResponsesTarget(OpenAITarget):
    completion = ResponsesCompletion
    last_step = "/responses"

    @staticmethod
    def structured(name: str, schema: dict[str, Any]) -> dict[str, Any]:
        form = {"type": "json_schema", "name": name, "strict": True, "schema": schema}
        return {"text": {"format": form}}

    def own_body(self, messages: list[Message]) -> dict[str, Any]:
        return {
            "input": [item for message in messages for item in _items(message)],
            "max_output_tokens": self.settings.max_tokens,
            "store": False,  # Otherwise the provider keeps the hold-out's queries.
        }


def _items(message: Message) -> list[dict[str, Any]]:
    """Translate a chat message. Here a tool's call and its result are items of their own."""
    role, content = message["role"], message.get("content")
    if role == "tool":
        result = {"call_id": message.get("tool_call_id"), "output": text_of(content)}
        return [{"type": "function_call_output", **result}]
    calls = [
        {"type": "function_call", "call_id": call.get("id"), **part(call, "function")}
        for call in _objects(message.get("tool_calls"))
    ]
    has_parts = role == "user" and isinstance(content, list)
    content = list(map(_input_part, _objects(content))) if has_parts else text_of(content)
    return [{"role": role, "content": content}, *calls] if content or not calls else calls


def _input_part(chat_part: dict[str, Any]) -> dict[str, Any]:
    match chat_part.get("type"):
        case "text":
            return {"type": "input_text", "text": text_of(chat_part)}
        case "image_url":
            image = part(chat_part, "image_url")
            detail = image.get("detail", "auto")
            return {"type": "input_image", "image_url": image.get("url"), "detail": detail}
        case "file":
            return {"type": "input_file", **part(chat_part, "file")}
    return chat_part
