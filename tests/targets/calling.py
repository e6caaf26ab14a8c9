"""Replies that call tools, as each chat protocol gives them, whole or streamed."""

import json

from tests.targets import protocols
from tests.targets.asking import sse, streaming

TARGETS = {
    "openai": {"type": "openai", "model": "m"},
    "responses": {"type": "openai", "api": "responses", "model": "m"},
    "anthropic": {"type": "anthropic", "model": "m"},
}
THINKING = {"type": "thinking", "thinking": "hm", "signature": "sig"}
REASONING = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"}


def _text(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def chunks(*deltas, stop="tool_calls"):
    """The events of a chat completion."""
    events = [{"model": "m-1", "choices": [{"index": 0, "delta": delta}]} for delta in deltas]
    last = {"choices": [{"delta": {}, "finish_reason": stop}], "usage": protocols.USAGE}
    return [*events, last, "[DONE]"]


def _openai(text, calls, cut):
    stop = "length" if cut else "tool_calls" if calls else "stop"
    made = [
        {"id": id, "type": "function", "function": {"name": name, "arguments": _text(arguments)}}
        for id, name, arguments in calls
    ]
    deltas = [{"content": text}]
    for index, call in enumerate(made):
        head = {"index": index, "function": call["function"] | {"arguments": ""}}
        deltas.append({"tool_calls": [call | head]})
    # The calls' fragments take turns.
    for start in range(0, 60, 3):
        for index, call in enumerate(made):
            if piece := call["function"]["arguments"][start : start + 3]:
                deltas.append({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
    return protocols.openai(text or None, stop, tool_calls=made), chunks(*deltas, stop=stop)


def _anthropic(text, calls, cut):
    stop = "max_tokens" if cut else "tool_use" if calls else "end_turn"
    uses = [{"type": "tool_use", "id": id, "name": name, "input": a} for id, name, a in calls]
    whole = protocols.anthropic("", stop)
    whole["content"] = [THINKING, {"type": "text", "text": text}, *uses]
    thought = [("thinking", "thinking", "h"), ("thinking", "thinking", "m")]
    blocks = [
        ({"type": "thinking", "thinking": ""}, [*thought, ("signature", "signature", "sig")]),
        ({"type": "text", "text": ""}, [("text", "text", text)]),
        *(
            (use | {"input": {}}, [("input_json", "partial_json", c) for c in _text(use["input"])])
            for use in uses
        ),
    ]
    events = [{"type": "message_start", "message": whole | {"content": [], "stop_reason": None}}]
    for index, (start, deltas) in enumerate(blocks):
        events.append({"type": "content_block_start", "index": index, "content_block": start})
        for kind, key, piece in deltas:
            delta = {"type": f"{kind}_delta", key: piece}
            events.append({"type": "content_block_delta", "index": index, "delta": delta})
    events += [{"type": "message_delta", "delta": {"stop_reason": stop}}, {"type": "message_stop"}]
    return whole, events


def _responses(text, calls, cut):
    items = [
        {"type": "function_call", "id": f"fc_{id}", "call_id": id, "name": n, "arguments": _text(a)}
        for id, n, a in calls
    ]
    output = [REASONING, *([protocols.said(text)] if text else []), *items]
    whole = protocols.responses(status="incomplete" if cut else "completed") | {"output": output}
    events = []
    for index, item in enumerate(output):
        at = {"output_index": index}
        start = item | ({"arguments": ""} if "arguments" in item else {})
        events.append({"type": "response.output_item.added", "item": start, **at})
        for piece in item.get("arguments", ""):
            events.append({"type": "response.function_call_arguments.delta", "delta": piece, **at})
        events.append({"type": "response.output_item.done", "item": item, **at})
    return whole, [*events, {"type": f"response.{whole['status']}", "response": whole}]


FORMS = {"openai": _openai, "anthropic": _anthropic, "responses": _responses}


def saying(protocol, text="", *calls, cut=False):
    """A reply of 10 tokens. Each call is an id, a name and arguments."""
    whole, events = FORMS[protocol](text, calls, cut)
    return lambda seen: streaming(sse(*events))(seen) if seen.body.get("stream") else whole


def in_turn(*replies):
    """Gives each reply once, and then the last for good."""
    left = list(replies)
    return lambda seen: (left.pop(0) if len(left) > 1 else left[0])(seen)
