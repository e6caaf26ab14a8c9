"""Replies as each chat protocol gives them, whole or streamed."""

from tests.targets.asking import sse, streaming

USAGE = {"prompt_tokens": 7, "completion_tokens": 3, "prompt_tokens_details": {"cached_tokens": 4}}
INPUT = {"input_tokens": 1, "cache_creation_input_tokens": 2, "cache_read_input_tokens": 4}


def openai(content, stop="stop", **message):
    choice = {"index": 0, "message": {"content": content, **message}, "finish_reason": stop}
    return {"model": "m-1", "system_fingerprint": "fp", "choices": [choice], "usage": USAGE}


def openai_events(text, stop="stop"):
    deltas = [{"role": "assistant"}, {"reasoning_content": "hm"}, *({"content": c} for c in text)]
    head = {"model": "m-1", "system_fingerprint": "fp", "usage": None}
    return [
        {"model": "", "choices": []},
        *(head | {"choices": [{"index": 0, "delta": d, "finish_reason": None}]} for d in deltas),
        head | {"choices": [{"index": 0, "delta": {}, "finish_reason": stop}]},
        head | {"choices": [], "usage": USAGE},
        "[DONE]",
    ]


def anthropic(text, stop="end_turn"):
    content = [{"type": "thinking", "thinking": "hm"}, *({"type": "text", "text": c} for c in text)]
    usage = INPUT | {"output_tokens": 3}
    head = {"type": "message", "model": "m-1"}
    return head | {"content": content, "stop_reason": stop, "usage": usage}


def anthropic_events(text, stop="end_turn"):
    start = {"model": "m-1", "content": [], "usage": INPUT | {"output_tokens": 1}}
    start["stop_reason"] = None
    deltas = [{"type": "thinking_delta", "thinking": "hm"}]
    deltas += [{"type": "text_delta", "text": c} for c in text]
    events = [
        {"type": "message_start", "message": start},
        {"type": "ping"},
        {"type": "content_block_start", "content_block": {"type": "text", "text": ""}},
        *({"type": "content_block_delta", "delta": delta} for delta in deltas),
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": 3}},
        {"type": "message_stop"},
    ]
    return [(event["type"], event) for event in events]


def said(*parts, **item):
    parts = [{"type": "output_text", "text": p} if isinstance(p, str) else p for p in parts]
    return {"type": "message", "role": "assistant", "content": parts, **item}


def responses(*items, status="completed", why=None, error=None):
    thought = {"type": "reasoning", "content": [{"type": "reasoning_text", "text": "hm"}]}
    return {
        "object": "response",
        "model": "m-1",
        "status": status,
        "error": error,
        "incomplete_details": why and {"reason": why},
        "output": [thought, *items],
        "usage": {"input_tokens": 7, "output_tokens": 3, "total_tokens": 10},
    }


def responses_events(whole, **last):
    start = whole | {"status": "in_progress", "output": [], "usage": None, "error": None}
    events = [{"type": "response.created", "response": start | {"incomplete_details": None}}]
    for item in whole["output"]:
        events.append({"type": "response.output_item.added", "item": item | {"content": []}})
        for each in item.get("content", ()):
            kind = f"response.{each['type']}.delta"
            events += [{"type": kind, "delta": c} for c in each.get("text") or each["refusal"]]
    events.append({"type": f"response.{whole['status']}", "response": whole | last})
    return [(event["type"], event) for event in events]


def responding(whole):
    """A Responses server. It streams if it is asked to, and then leaves the connection open."""
    events = streaming(sse(*responses_events(whole)), then="hang")
    return lambda seen: events(seen) if seen.body.get("stream") else whole


WHOLE = {"openai": openai, "anthropic": anthropic}
EVENTS = {"openai": openai_events, "anthropic": anthropic_events}


def model_saying(kind, text, *stop):
    """It streams if it is asked to, and then leaves the connection open."""

    def reply(seen):
        if seen.body.get("stream"):
            return streaming(sse(*EVENTS[kind](text, *stop)), then="hang")(seen)
        return WHOLE[kind](text, *stop)

    return reply
