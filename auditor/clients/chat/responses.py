"""Speaks OpenAI's Responses protocol."""

from collections.abc import Sequence
from typing import Any

from auditor.clients.calls import Calls, joined, limit_calls
from auditor.clients.chat.completion import Completion
from auditor.clients.chat.messages import Message, objects_in, text_of
from auditor.clients.chat.openai import OpenAITarget, echoed_arguments
from auditor.clients.stopping import part, status_of
from auditor.model import ToolCall
from auditor.settings.chat import ChatSettings

_LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed")
_CALL_TYPES = ("function_call", "custom_tool_call")
_RESULT_TYPES = tuple(f"{kind}_output" for kind in _CALL_TYPES)
_OWN_ITEMS = "{items}"
"""In a message, items that are in this protocol's form already."""


class ResponsesCompletion(Completion):
    counted = ("input_tokens", "output_tokens")

    def __init__(self, settings: ChatSettings) -> None:
        super().__init__(settings)
        self._in_commentary = False
        self._output: list[dict[str, Any]] = []
        self._places: dict[str, int] = {}
        """For each `output_index` of a stream, its item's place in the output."""
        self._arguments: dict[int, list[str]] = {}
        self._call_count = 0

    def take(self, document: dict[str, Any]) -> None:
        self.done |= document.get("type") in _LAST_EVENTS
        match document.get("type"):
            case "response.output_item.added":
                self._in_commentary = part(document, "item").get("phase") == "commentary"
                self._begin_item(document)
            case "response.output_item.done":
                self._end_item(document)
            case "response.function_call_arguments.delta":
                if (place := self._place_of(document)) is not None:
                    self._arguments.setdefault(place, []).append(text_of(document.get("delta")))
            case "response.output_text.delta" if not self._in_commentary:
                self.text.append(text_of(document.get("delta")))
            case "response.refusal.delta":
                self.refusal.append(text_of(document.get("delta")))
            case _:
                self._take_response(part(document, "response") or document)

    def _place_of(self, event: dict[str, Any]) -> int | None:
        return self._places.get(str(event.get("output_index")))

    def _begin_item(self, event: dict[str, Any]) -> None:
        self._places[str(event.get("output_index"))] = len(self._output)
        self._output.append(item := part(event, "item"))
        self._call_count += item.get("type") in _CALL_TYPES
        limit_calls(self._call_count)

    def _end_item(self, event: dict[str, Any]) -> None:
        item, place = part(event, "item"), self._place_of(event)
        if "output_index" not in event:  # Then items may end in any order, and ids tell which.
            places = reversed(range(len(self._output)))
            place = next((p for p in places if _identity(self._output[p]) == _identity(item)), None)
        if place is None:
            self._begin_item(event)
        else:
            self._output[place] = item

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
        output = objects_in(response.get("output"))
        items = [each for each in output if each.get("type") != "reasoning"]
        # A stream's last event repeats the whole output, though some servers leave it empty.
        if not items:
            return
        self._output, self._places, self._arguments = output, {}, {}
        # After a tool that the server runs itself, the model goes on to answer.
        self.wants_tool = str(items[-1].get("type")).endswith(("_call", "_request"))
        messages = [
            objects_in(item.get("content"))
            for item in items
            if item.get("type", "message") == "message" and item.get("phase") != "commentary"
        ]
        self.text = ["\n".join(map(text_of, messages))]
        self.refusal = [text_of(each.get("refusal")) for parts in messages for each in parts]

    def _call_places(self) -> list[int]:
        """Find the calls in the output, but for those that the server has answered itself."""
        run = {str(e.get("call_id")) for e in self._output if e.get("type") in _RESULT_TYPES}
        return [
            place
            for place, item in enumerate(self._output)
            if item.get("type") in _CALL_TYPES and str(item.get("call_id")) not in run
        ]

    def calls(self) -> Calls:
        for place, pieces in self._arguments.items():
            self._output[place]["arguments"] = self._output[place].get("arguments") or joined(
                pieces
            )
        calls = Calls()
        calls.add([self._output[place] for place in self._call_places()], whole=True)
        return calls

    def with_results(self, calls: Sequence[ToolCall]) -> list[Message]:
        # Reasoning items go back too, each before the call that it led to.
        items, results = [dict(item) for item in self._output], []
        for place, call in zip(self._call_places(), calls, strict=True):
            item = items[place]
            item["call_id"] = call.id
            if item["type"] == "function_call":
                item["arguments"] = echoed_arguments(call)
            kind = f"{item['type']}_output"
            results.append({"type": kind, "call_id": call.id, "output": call.result})
        return [{"role": "assistant", _OWN_ITEMS: [*items, *results]}]


def _identity(item: dict[str, Any]) -> tuple[Any, Any]:
    return item.get("type"), item.get("call_id") or item.get("id")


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
    if _OWN_ITEMS in message:
        return list(message[_OWN_ITEMS])
    role, content = message["role"], message.get("content")
    if role == "tool":
        result = {"call_id": message.get("tool_call_id"), "output": text_of(content)}
        return [{"type": "function_call_output", **result}]
    calls = [
        {"type": "function_call", "call_id": call.get("id"), **part(call, "function")}
        for call in objects_in(message.get("tool_calls"))
    ]
    has_parts = role == "user" and isinstance(content, list)
    content = list(map(_input_part, objects_in(content))) if has_parts else text_of(content)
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
